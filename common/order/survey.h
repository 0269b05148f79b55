/* What is learnt of the tracks before the conversion starts: when they live, and whether their values
 * nest. */
#ifndef TOPAJE_SURVEY_H
#define TOPAJE_SURVEY_H

#include "common/model/defs.h"

struct track_survey {
    int64_t first, last; /* first > last if nothing was seen. */
    uint32_t depth;      /* How many values would be open now, if each value is a push and each 0 a pop. */
    bool used;           /* It has more than values of 0. */
    bool deep;           /* That depth has been more than 1. */
    bool disordered;     /* Some of its values came late, so the depths may be wrong. */
};

/* Starts as SURVEY_EMPTY. */
struct survey {
    struct track_survey *tracks;
    size_t count, capacity;
    int64_t first_link, last_link;
};

#define SURVEY_EMPTY ((struct survey){.first_link = INT64_MAX, .last_link = INT64_MIN})

void survey_note(struct survey *survey, const struct defs *defs, const struct events *batch);
/* These were noted out of their order. */
void survey_note_late(struct survey *survey, const struct events *late);
/* Whether the events must be noted again, in order, to tell if a type nests. If so, it forgets the depths. */
bool survey_must_repeat(struct survey *survey, const struct defs *defs);
/* Starts each timeline with the first of its side tracks, and settles which types nest: one does if it
 * reaches depth 2 somewhere and leaves every stack empty. */
void survey_finish(struct survey *survey, struct defs *defs);
/* Of all that was noted; both are 0 if nothing was. */
void survey_span(const struct survey *survey, int64_t *first, int64_t *last);
void survey_free(struct survey *survey);

#endif
