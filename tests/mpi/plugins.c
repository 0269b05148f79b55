/* With PLUGIN, a library whose function of that name calls MPI. Without, a program that runs the libraries
 * ./first.so and ./second.so in turn. The second is loaded where the first has been. Each runs in another
 * directory than that in which it was opened. */
#include <dlfcn.h>
#include <mpi.h>
#include <stddef.h>
#include <stdlib.h>
#include <unistd.h>

#ifdef PLUGIN
int PLUGIN(void)
{
    return MPI_Barrier(MPI_COMM_WORLD) + 1;
}
#else
static void run(const char *file, const char *function)
{
    void *library = dlopen(file, RTLD_NOW);
    char folder[4096];
    if (!getcwd(folder, sizeof folder) || chdir("/") != 0)
        abort();
    ((int (*)(void))dlsym(library, function))();
    if (chdir(folder) != 0)
        abort();
    dlclose(library);
}

int main(void)
{
    MPI_Init(NULL, NULL);
    run("./first.so", "first");
    run("./second.so", "other");
    MPI_Finalize();
    return 0;
}
#endif
