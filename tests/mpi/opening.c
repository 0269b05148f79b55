/* Opens an MPI program that was built as a library, and runs its main. Python opens its modules like this.
 * usage: opening LIBRARY */
#include <dlfcn.h>
#include <stdio.h>

int main(int argc, char **argv)
{
    puts("opening");
    fflush(stdout);
    void *library = argc == 2 ? dlopen(argv[1], RTLD_NOW | RTLD_LOCAL) : NULL;
    int (*its_main)(int, char **) = library ? (int (*)(int, char **))dlsym(library, "main") : NULL;
    return its_main ? its_main(1, argv) : 2;
}
