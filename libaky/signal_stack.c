#include "libaky/signal_stack.h"

#include "libaky/platform.h"

#include <signal.h>
#include <stdbool.h>
#include <sys/mman.h>

enum {
    STACK_SIZE = 1 << 20, /* The program's SA_ONSTACK handlers run on it too. Unused pages cost nothing. */
    GUARD_SIZE = 1 << 16,
};

void *signal_stack_add(void)
{
    stack_t current;
    if (SIMULATED || sigaltstack(NULL, &current) != 0 || !(current.ss_flags & SS_DISABLE))
        return NULL;
    char *stack = mmap(NULL, STACK_SIZE, PROT_READ | PROT_WRITE,
                       MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE | MAP_STACK, -1, 0);
    if (stack == MAP_FAILED)
        return NULL;
    mprotect(stack, GUARD_SIZE, PROT_NONE);
    sigaltstack(&(stack_t){.ss_sp = stack + GUARD_SIZE, .ss_size = STACK_SIZE - GUARD_SIZE}, NULL);
    return stack;
}

void signal_stack_remove(void *stack)
{
    stack_t current;
    if (!stack || sigaltstack(NULL, &current) != 0)
        return;
    bool in_use = current.ss_sp == (char *)stack + GUARD_SIZE;
    if (!in_use || sigaltstack(&(stack_t){.ss_flags = SS_DISABLE}, NULL) == 0)
        munmap(stack, STACK_SIZE);
}
