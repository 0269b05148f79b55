/* Paraver traces: records in a .prv, labels in a .pcf, and the names of threads and nodes in a .row. */
#ifndef TOPAJE_PARAVER_H
#define TOPAJE_PARAVER_H

#include "common/model/reader.h"

extern const struct format paraver_format;

struct paraver_options {
    struct ranges flat, nested, counters;
    struct ranges events; /* Empty for all. */
    bool calls, list_events;
    const char *config;

    /* From the filter file. */
    bool no_states, no_types, discard_types;
    struct paths states; /* Their labels; empty for all. */
    struct type_rule {
        struct ranges types, values; /* No values stands for all. */
    } * rules;
    size_t rule_count, rule_capacity;
};

/* Applies a cutter and filter file. What the command line has set wins. */
void paraver_read_config(struct paraver_options *options, struct settings *settings, struct files *files);

#endif
