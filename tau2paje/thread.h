/* What takes several records of one thread to tell: a counter's sample, and one end of a copy. */
#ifndef TOPAJE_TAU_THREAD_H
#define TOPAJE_TAU_THREAD_H

#include "tau2paje/record.h"

struct thread {
    uint32_t place, track, process;
    uint32_t next;       /* The stream's other threads. */
    bool opened, closed; /* A thread that only remote records name is never opened. */

    /* The last state record tells whose end of a copy comes next. */
    uint8_t state_traits;
    bool state_left;
    bool runs_on_gpu;

    /* A triggered event is written as 0, VALUE, 0. These are the records held so far. */
    uint8_t held;
    struct meaning counter;
    int64_t zero_time, value_time, value;

    struct meaning copy;
    int64_t copy_time, copy_size, copy_key;
    int64_t bytes_copied; /* By the last sample that tells, or 0. */
};

void thread_take_sample(struct thread *thread, struct meaning meaning, const struct record *record,
                        struct events *out);
/* The records held were samples by themselves. */
void thread_release_samples(struct thread *thread, struct events *out);
/* The same where the file ends, which may have cut a triple short. */
void thread_end_samples(struct thread *thread, struct events *out);
void thread_take_copy(struct thread *thread, const struct edf *edf, struct meaning meaning,
                      const struct record *record, struct diagnostics *diagnostics, struct events *out);

#endif
