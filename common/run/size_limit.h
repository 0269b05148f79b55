/*
 * Makes one output fit --max-size, whatever its format. The writer first gets all events, for as long as its
 * output fits, while they are also set aside. If it does not fit, the writer is run again on fewer of them,
 * until the real size is right. So the trace is read only once.
 */
#ifndef TOPAJE_SIZE_LIMIT_H
#define TOPAJE_SIZE_LIMIT_H

#include "common/run/job.h"

struct size_limit;

/* Opens the writer. Borrows its arguments, and changes `writing` for each attempt. */
struct size_limit *size_limit_open(const struct job *job, const struct job_output *output,
                                   struct writing *writing);
/* The writer of the first attempt, for its preview(). Later attempts get no preview. */
void *size_limit_first_writer(const struct size_limit *limit);
/* As a writer's write(). */
void size_limit_write(void *limit, const struct event *events, size_t count);
/* Closes the writer of the first attempt, and gives a container to each track that it did not get to see. */
void size_limit_end_first_attempt(struct size_limit *limit);
/* Once those containers have their ends too: makes the output fit, or refuses the run. Releases the limit. */
void size_limit_close(struct size_limit *limit);

#endif
