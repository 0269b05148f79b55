/* Where the program makes its MPI calls. A site is a return address, together with the site from which its
 * function was called. Each thread numbers its own, from 1, and records each before it first uses it. */
#ifndef LIBAKY_MPI_SITES_H
#define LIBAKY_MPI_SITES_H

#include "libaky/stream.h"

/* The number of the site that this_thread.caller is in, with tracer.callers levels; 0 if it is not known. */
uint32_t site_of_call(struct stream *stream);

#endif
