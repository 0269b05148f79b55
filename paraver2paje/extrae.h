/* What Extrae's numbers mean, which its traces do not say. */
#ifndef TOPAJE_PARAVER_EXTRAE_H
#define TOPAJE_PARAVER_EXTRAE_H

#include "paraver2paje/labels.h"

enum type_class {
    CLASS_FLAT, /* Any value ends a state, and one that is not 0 starts the next. */
    CLASS_NESTED,
    CLASS_FLAT_OR_NESTED, /* One of those two, as its values will show. */
    CLASS_COUNTER,
    CLASS_INSTANT,
    CLASS_LEFT_OUT,
};

enum {
    EXTRAE_RUNNING = 1, /* A state. The others are types. */
    EXTRAE_COUNTER_SET = 41999999,
    EXTRAE_FIRST_MPI = 50000001,
    EXTRAE_COLLECTIVE = 50000002,
    EXTRAE_LAST_MPI = 50000005,
    EXTRAE_BYTES_SENT = 50100001,
    EXTRAE_BYTES_RECEIVED,
    EXTRAE_IS_ROOT,
    EXTRAE_COMMUNICATOR,
    EXTRAE_USER_FUNCTION = 60000019,
    EXTRAE_FIRST_CALLER = 70000001,
};

struct extrae_type {
    uint32_t first, last;
    enum type_class kind;
    enum {
        TRAIT_CALL = 1,        /* --calls puts it on the timeline. */
        TRAIT_BOOKKEEPING = 2, /* See struct type. */
        TRAIT_OPEN_ENDED = 4,  /* See struct value. */
    } traits;
};

/* NULL if the type is none of Extrae's. */
const struct extrae_type *extrae_type(uint64_t number);
/* Whether each value of that counter is an amount since its thread's previous reading. */
bool extrae_counts_amounts(uint64_t number);
/* For a trace that has lost its .pcf. */
void extrae_assume_labels(struct labels *labels);

#endif
