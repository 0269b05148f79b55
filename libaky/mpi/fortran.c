#include "libaky/mpi/fortran.h"

#include <dlfcn.h>
#include <stdlib.h>

any_function fortran_find_hidden(const char *name)
{
    any_function function = (any_function)dlsym(RTLD_NEXT, name);
    if (!function) {
        fprintf(stderr, "libaky: the MPI library has no %s; build libaky with this program's MPI\n", name);
        abort();
    }
    return function;
}

void fortran_returned(void)
{
    uint32_t type = this_thread.expected;
    this_thread.expected = 0;
    this_thread.depth--;
    if (type)
        plain_leave(plain_enter(type), type);
}
