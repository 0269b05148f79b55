/* Paraver traces: records in a .prv, labels in a .pcf, and the names of threads and nodes in a .row. */
#ifndef TOPAJE_PARAVER_H
#define TOPAJE_PARAVER_H

#include "common/io/find.h"
#include "common/model/reader.h"

struct paraver_options {
    struct ranges flat, nested, counters;
    struct ranges events; /* Empty for all. */
    bool calls, list_events;
    const char *config;

    /* From the filter file. */
    bool no_states, no_types, discard_types;
    uint16_t state_flags; /* Whether to leave out the states that span the window's start, or its end. */
    int64_t min_state_ticks;
    uint64_t min_message_bytes;
    struct paths states; /* Their labels; empty for all. */
    struct type_rule {
        struct ranges types, values; /* No values stands for all. */
    } * rules;
    size_t rule_count, rule_capacity;
};

/* Applies a cutter and filter file. What the command line has set wins. */
void paraver_read_config(struct paraver_options *options, struct settings *settings, struct files *files);

#endif
