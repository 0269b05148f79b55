#include "libaky/mpi/library.h"

#include "libaky/tracer.h"

#include <dlfcn.h>
#include <link.h>
#include <mpi.h>
#include <stdlib.h>
#include <string.h>
#include <sys/auxv.h>

#define QUOTE(text) #text
#define TEXT_OF(macro) QUOTE(macro)

#if defined OPEN_MPI
#define BUILT_FOR "Open MPI " TEXT_OF(OMPI_MAJOR_VERSION) "." TEXT_OF(OMPI_MINOR_VERSION)
#elif defined I_MPI_VERSION
#define BUILT_FOR "Intel MPI " I_MPI_VERSION
#elif defined MPICH_VERSION
#define BUILT_FOR "MPICH " MPICH_VERSION
#else
#define BUILT_FOR "an MPI " TEXT_OF(MPI_VERSION) "." TEXT_OF(MPI_SUBVERSION) " library"
#endif

/* Every MPI library defines this, and libaky does not. */
#define WITNESS "PMPI_Get_processor_name"

atomic_bool library_confirmed;

/* The file of the program's MPI if that is not libaky's; else NULL. */
static const char *foreign_file;

static const char *file_of(const void *address)
{
    Dl_info info;
    return address && dladdr(address, &info) ? info.dli_fname : "";
}

/* Looks only in a library that is loaded, and in those that it needs. */
static void *find_in(const char *file, const char *name)
{
    void *library = dlopen(file, RTLD_LAZY | RTLD_NOLOAD);
    if (!library)
        return NULL;
    void *address = dlsym(library, name);
    dlclose(library);
    return address;
}

/* The first definition in a loaded MPI library that `is_wanted` accepts. The ordinary search would miss a
 * library that the program has opened for itself, as Python does. */
static void *find_in_any_mpi(const char *name, bool (*is_wanted)(const void *address))
{
    for (const struct link_map *module = _r_debug.r_map; module; module = module->l_next) {
        void *address = strstr(basename(module->l_name), "libmpi") ? find_in(module->l_name, name) : NULL;
        if (address && is_wanted(address))
            return address;
    }
    return NULL;
}

static const char *own_mpi_file(void)
{
    return file_of(find_in(file_of(&foreign_file), WITNESS));
}

static bool is_in_another_mpi(const void *address)
{
    const char *its_mpi = file_of(find_in(file_of(address), WITNESS));
    return *its_mpi && strcmp(its_mpi, own_mpi_file()) != 0;
}

/* MPICH and its descendants share one binary interface, which the end of their files' names promises. */
static bool has_mpich_interface(const char *file)
{
    return strstr(basename(file), ".so.12");
}

/* Open MPI 3, 4 and 5 give their library one name, but their inner libraries cannot share a process. */
static bool is_another_release(void)
{
#ifdef OPEN_MPI
    static const char prefix[] = "Open MPI v";
    char version[MPI_MAX_LIBRARY_VERSION_STRING] = "";
    int length;
    PMPI_Get_library_version(version, &length);
    if (strncmp(version, prefix, strlen(prefix)) == 0)
        return strtol(version + strlen(prefix), NULL, 10) != OMPI_MAJOR_VERSION;
#endif
    return false;
}

static const char *find_foreign_file(void)
{
    void *other = find_in_any_mpi(WITNESS, is_in_another_mpi);
    if (!other)
        return is_another_release() ? own_mpi_file() : NULL;
    bool stands_in = has_mpich_interface(own_mpi_file()) && has_mpich_interface(file_of(other)) &&
                     other == dlsym(RTLD_NEXT, WITNESS);
    return stands_in ? NULL : file_of(other);
}

static void tell_of_foreign(const char *file)
{
    fprintf(stderr,
            "libaky: built for " BUILT_FOR ", but the program uses %s, and goes on untraced; "
            "build libaky with the program's MPI: make MPICC=... libaky\n",
            file);
}

static void check_once(void)
{
    foreign_file = find_foreign_file();
    library_confirmed = !foreign_file;
    if (foreign_file) {
        tracer.stopped = true;
        tell_of_foreign(foreign_file);
    }
}

bool library_check_foreign(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, check_once);
    return foreign_file;
}

any_function library_find(const char *name)
{
    void *function = library_is_foreign() ? find_in_any_mpi(name, is_in_another_mpi) : NULL;
    if (!function)
        function = dlsym(RTLD_NEXT, name);
    if (!function) {
        fprintf(stderr, "libaky: the MPI library has no %s; build libaky with this program's MPI\n", name);
        abort();
    }
    return (any_function)function;
}

/* Returns whether libaky was in LD_PRELOAD, and is no longer. */
static bool remove_from_preload(void)
{
    const char *preload = getenv("LD_PRELOAD"), *own_name = basename(file_of(&foreign_file));
    if (!preload)
        return false;
    char list[strlen(preload) + 1], kept[strlen(preload) + 2], *end = kept, *rest;
    bool found = false;
    *end = '\0';
    memcpy(list, preload, sizeof list);
    for (const char *entry = strtok_r(list, " :", &rest); entry; entry = strtok_r(NULL, " :", &rest)) {
        if (strcmp(basename(entry), own_name) == 0)
            found = true;
        else
            end = stpcpy(stpcpy(end, end == kept ? "" : ":"), entry);
    }
    return found && (*kept ? setenv("LD_PRELOAD", kept, 1) : unsetenv("LD_PRELOAD")) == 0;
}

/* libaky has brought its own MPI into the process, and that can take the place of parts of the program's. So
 * if the program's is there before main, the program starts again without libaky. One that is opened later
 * gets its calls passed on by the wrappers. AT_BASE is 0 if the dynamic linker was run by name, and then the
 * arguments are no longer those of the process's executable. */
__attribute__((constructor)) static void restart_if_foreign(int argc, char **argv)
{
    (void)argc;
    char program[PATH_MAX];
    const char *file = find_foreign_file();
    if (file && getauxval(AT_BASE) && realpath("/proc/self/exe", program) && remove_from_preload()) {
        tell_of_foreign(file);
        execv(program, argv);
    }
}
