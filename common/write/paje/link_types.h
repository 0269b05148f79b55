/*
 * Paje's types for links. Each joins two types of container. pj_dump also wants the links of one type in the
 * order of their later ends, so the rare link that steps back goes to a copy of its type.
 */
#ifndef TOPAJE_LINK_TYPES_H
#define TOPAJE_LINK_TYPES_H

#include "common/write/paje/paje_defs.h"

struct link_type {
    int64_t latest;
    struct slot type;  /* " HOLDER LINK-TYPE" */
    struct slot value; /* " VALUE ", of the last link. */
    uint32_t value_id;
};

/* Starts zeroed. */
struct link_types {
    struct link_copies {
        struct link_type *items;
        size_t count, capacity;
    } * copies;
    size_t count, capacity;
    struct map index;
    struct slot *values;
    size_t value_count, value_capacity;
    struct key last_key; /* Of the last link, and where its copies are. */
    size_t last_copies;
};

/* The type to write the link in, with its value. Both of its tracks must be defined. */
const struct link_type *link_types_choose(struct link_types *types, struct paje_defs *defs,
                                          const struct event *link);
void link_types_snapshot(struct link_types *types, struct snapshot *snapshot);
void link_types_free(struct link_types *types);

#endif
