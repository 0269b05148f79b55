/* Saves the trace when a signal is about to end the process. */
#ifndef LIBAKY_SIGNALS_H
#define LIBAKY_SIGNALS_H

/* Each signal keeps its effect: the program's handler runs, or the process dies of it. */
void signals_install(void);

/* Gives the calling thread a stack on which to handle the overflow of its own, unless it has one already.
 * Returns what the same thread must pass to signals_remove_stack. */
void *signals_add_stack(void);
void signals_remove_stack(void *stack);

#endif
