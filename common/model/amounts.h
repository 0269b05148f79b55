/* The intervals of a counter whose samples are amounts. See enum sample_meaning. */
#ifndef TOPAJE_AMOUNTS_H
#define TOPAJE_AMOUNTS_H

#include "common/model/defs.h"

/* What was spent between two samples. */
struct amount {
    struct number number;
    int64_t from, to;
    int64_t length; /* Of the whole interval, which may have begun before the window and so before `from`. */
};

/* The latest sample of one counter on one track. It starts zeroed. */
struct latest_sample {
    bool known;
    int64_t time, age;
    struct number number;
};

/* Takes the next sample. Returns whether that ends an interval, which is then put in `amount`. */
static inline bool amount_ends(struct latest_sample *latest, enum sample_meaning meaning,
                               const struct event *sample, struct amount *amount)
{
    bool ends = latest->known && !sample->sample.restarts;
    *amount = (struct amount){meaning == SAMPLE_AMOUNT_SINCE ? sample->sample.number : latest->number,
                              latest->time, sample->time, sample->time - latest->time + latest->age};
    *latest = (struct latest_sample){true, sample->time, sample->sample.age, sample->sample.number};
    return ends;
}

#endif
