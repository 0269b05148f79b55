/* Saves the trace when a signal is about to end the process. */
#ifndef LIBAKY_SIGNALS_H
#define LIBAKY_SIGNALS_H

/* Each signal keeps its effect: the program's handler runs, or the process dies of it. */
void signals_install(void);

#endif
