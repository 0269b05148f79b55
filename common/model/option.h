/* One entry of the tables that feed getopt_long, --help and --usage, and the parsers of their values. */
#ifndef TOPAJE_OPTION_H
#define TOPAJE_OPTION_H

#include "common/model/settings.h"

/* Stores the value in `field`. Returns NULL, or what was expected in its place. */
typedef const char *option_parser(const char *text, void *field);

/* NOLINTNEXTLINE(clang-analyzer-optin.performance.Padding): the order is that of a line of --help. */
struct option_spec {
    const char *name;
    char letter;          /* Or 0. */
    const char *argument; /* Or NULL. */
    option_parser *parse; /* NULL for a common option that only gets another letter and help. */
    size_t offset;        /* Of the field. */
    const char *help;
    bool common;     /* In a reader's or a writer's table: the field is one of struct settings. */
    bool selects;    /* It chooses the part of the trace that is kept, so a saved report records it. */
    bool incidental; /* It changes nothing in what a report says, so the page does not list it. */
    bool lists;      /* It makes the format's list() print a text in place of the conversion. */
};

/* In each comment, the field's type. */
option_parser parse_flag;       /* bool */
option_parser parse_text;       /* const char * */
option_parser parse_path;       /* const char *, not empty */
option_parser parse_paths;      /* struct path_list, added to */
option_parser parse_count;      /* unsigned, from 1 */
option_parser parse_rate;       /* double: ticks per second */
option_parser parse_ranges;     /* struct ranges, added to */
option_parser parse_pattern;    /* struct patterns, added to */
option_parser parse_duration;   /* int64_t: nanoseconds */
option_parser parse_moment;     /* struct moment */
option_parser parse_slice;      /* struct settings */
option_parser parse_shard;      /* struct shard */
option_parser parse_percentage; /* struct percentage */
option_parser parse_size;       /* struct byte_limit */
option_parser parse_ordinals;   /* struct range */
option_parser parse_flat;       /* enum grouping */
option_parser parse_grouping;   /* enum grouping */
option_parser parse_naming;     /* enum naming */

void settings_free(struct settings *settings);

#endif
