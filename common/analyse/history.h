/* What a thread did, read back from its journals once the trace has ended. */
#ifndef TOPAJE_HISTORY_H
#define TOPAJE_HISTORY_H

#include "common/analyse/threads.h"

/* Whether the trace itself says when the thread works. */
bool history_has_activity(const struct thread *thread);
/* The start of the thread's first state, and the end of its last. Both are 0 if it has none. */
int64_t history_start(const struct thread *thread);
int64_t history_end(const struct thread *thread);

/* These read the states backwards: after a rewind, no time may be later than one that was asked for. */
void history_rewind(struct journal_file *file, struct thread *thread);
/* Adds the time of each state to `times`, at its value plus 1, or else at 0. */
void history_add_states(struct journal_file *file, struct thread *thread, int64_t from, int64_t to,
                        __int128_t *times);
/* The innermost function just before that time, or NONE. */
uint32_t history_function_before(struct journal_file *file, struct thread *thread, int64_t time);
/* When the thread's state last changed before that time, or INT64_MIN. */
int64_t history_change_before(struct journal_file *file, struct thread *thread, int64_t time);

#endif
