#include "libaky/mpi/fortran.h"

void fortran_returned(void)
{
    uint32_t type = this_thread.expected;
    this_thread.expected = 0;
    if (open_calls_returned(0))
        open_calls_pop(open_calls_top()->time);
    if (type)
        plain_leave(plain_enter(type), type);
}
