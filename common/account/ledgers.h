/* Adds up the time of each timeline by role. */
#ifndef TOPAJE_LEDGERS_H
#define TOPAJE_LEDGERS_H

#include "common/account/losses.h"

/* The part of the run that is in the window. */
struct run_span {
    int64_t from, to;
};

/*
 * Fills the `whole` ledgers, and gathers the losses unless `losses` is NULL. Returns the accounts of the GPUs
 * by process, to be freed, or NULL if no GPU of a process does anything.
 */
struct gpu_account *ledgers_add_up(struct timelines *timelines, struct track_logs *logs, struct run_span span,
                                   struct losses *losses);

/* Fills the `undisturbed` ledgers from the instants at which no main thread is in the tracer, and returns
 * their length. */
int64_t ledgers_add_up_undisturbed(struct timelines *timelines, struct journal_file *file,
                                   struct run_span span);

#endif
