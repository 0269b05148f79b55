/* What each event type means, which the format does not say, and the definitions of its values. */
#ifndef TOPAJE_PARAVER_TYPES_H
#define TOPAJE_PARAVER_TYPES_H

#include "paraver2paje/extrae.h"
#include "paraver2paje/paraver.h"

enum {
    SMALL_VALUES = 256
};

struct event_type {
    enum type_class kind;
    uint32_t type;   /* Of the definitions. */
    uint32_t index;  /* In the order of first use. */
    unsigned traits; /* See struct extrae_type. */
    bool mpi;
    bool of_collectives; /* It goes to operations_take() too. */
    bool filtered;       /* Only some of its values are kept. */
    bool plain_counter;  /* With no filter and no decimals. */
    double divisor;      /* For a counter with decimals; else 0. */
    uint64_t number, uses;
    const char *label;
    const struct declaration *declaration;
    uint32_t *small;  /* Values below SMALL_VALUES, plus 1; 0 until they are met. */
    uint32_t *tracks; /* By timeline, likewise. */
    size_t track_capacity;
};

/* Starts zeroed, apart from the first four fields. */
struct types {
    struct defs *defs;
    const struct labels *labels;
    const struct paraver_options *options;
    unsigned needs;

    bool unnamed; /* For events that will not be kept: a new value is not defined, and gets any id. */
    struct event_type **items;
    size_t count, capacity;
    bool of_compss;           /* The trace is of that task runtime. */
    struct event_type states; /* Those of record 1. */
    size_t tracks_kept;       /* The capacities of all types' `tracks`. */
    struct map by_number, values;
    struct arena arena;
};

void types_open(struct types *types);
/* Adds the type if it is new. */
struct event_type *types_find(struct types *types, uint64_t number);
/* The value's definition, or NONE for an instant with no label. `negative` tells how to spell it. */
uint32_t types_define_value(struct types *types, struct event_type *type, uint64_t value, bool negative);
uint32_t types_define_track(struct types *types, struct event_type *type, uint32_t timeline);
bool types_keep_value(const struct types *types, const struct event_type *type, uint64_t value);
/* For --list-events. */
const char *types_class_name(const struct types *types, const struct event_type *type);
void types_free(struct types *types);

/* Quicker, but NULL if the type is new or shares its slot with an earlier one. */
static inline struct event_type *types_peek(const struct types *types, uint64_t number)
{
    const struct map_slot *slot =
        &types->by_number.slots[map_home(&types->by_number, (struct key){number, 0, 0})];
    return LIKELY(slot->key.a == number && slot->value != MAP_ABSENT) ? types->items[slot->value] : NULL;
}

static inline uint32_t types_value(struct types *types, struct event_type *type, uint64_t value,
                                   bool negative)
{
    if (LIKELY(value < SMALL_VALUES && type->small[value]))
        return type->small[value] - 1;
    return types_define_value(types, type, value, negative);
}

/* Where the timeline's states of that type go. */
static inline uint32_t types_track(struct types *types, struct event_type *type, uint32_t timeline)
{
    if (LIKELY(timeline < type->track_capacity && type->tracks[timeline]))
        return type->tracks[timeline] - 1;
    return types_define_track(types, type, timeline);
}

#endif
