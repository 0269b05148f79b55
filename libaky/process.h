/* Starts the tracer in this process, and has it save the trace when the process ends. */
#ifndef LIBAKY_PROCESS_H
#define LIBAKY_PROCESS_H

/* Reads the environment and makes the folder, which may be slow. Only the first call does anything. */
void process_prepare(void);

/* Prepares, and arranges for the trace to be saved at any end. Only the first call does anything.
 * It must come before a thread asks for a stream. */
void process_start(void);

#endif
