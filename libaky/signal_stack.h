/* A stack for signal handlers, so that the trace survives the overflow of a thread's own. */
#ifndef LIBAKY_SIGNAL_STACK_H
#define LIBAKY_SIGNAL_STACK_H

/* Gives the calling thread a stack on which to handle the overflow of its own, unless it has one already.
 * Returns what the same thread must pass to signal_stack_remove. */
void *signal_stack_add(void);
void signal_stack_remove(void *stack);

#endif
