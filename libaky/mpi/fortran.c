#include "libaky/mpi/fortran.h"

void fortran_returned(void)
{
    uint32_t type = this_thread.expected;
    this_thread.expected = 0;
    this_thread.depth--;
    if (type)
        plain_leave(plain_enter(type), type);
}
