/* One file on its way from JSON to its spool: parse.c, records.c, pairs.c and flows.c, then lanes.c. */
#ifndef TOPAJE_CHROME_PARSING_H
#define TOPAJE_CHROME_PARSING_H

#include <string.h>

#include "chrome2paje/run.h"
#include "common/base/sorter.h"
#include "common/io/input.h"

/* An element of traceEvents, as it is written. */
struct json_event {
    unsigned members;
    char phase; /* 0 if it has none, and '?' if it is not one letter. */
    bool has_time, has_duration, id_is_global;
    int64_t time, duration;
    struct word name, cat, pid, tid;
    struct key id;
    struct attribute_list args; /* See raw_key(). */
};

/* What is sorted. */
struct record {
    int64_t time;
    union {
        int64_t duration; /* Of a span; or of a link, whose time is that of its earlier end. */
        double value;     /* Of a counter. */
        uint64_t id_rest; /* More of the digest in `id`. */
    };
    uint64_t id;     /* A digest of what joins the halves of an async span, or the points of a flow. */
    uint64_t number; /* Of its event in the file. */
    uint32_t thread; /* NONE for a counter of the whole file. */
    union {
        uint32_t name;
        uint32_t to; /* The thread at which a link ends. */
    };
    uint32_t attributes;
    uint32_t group; /* Of a collective's kernel, from 1; else 0. */
    char
        phase; /* As in the file. Among the whole events: X, b for an async span, i, C, s for a link, or T. */
    uint8_t category, operation;
};

/* T is for a time at which a timeline must exist, since a link starts or ends there. */
enum {
    PHASE_TOUCH = 'T'
};

/* What is only needed of a thread while its file is parsed. */
struct thread_times {
    int64_t last;                  /* Of all its events. */
    int64_t first_link, last_link; /* The first is after the last if it has no end of a link. */
};

struct parsing {
    struct chrome_run *run;
    struct rank_file *file;
    struct diagnostics *diagnostics;
    struct word_cache words;
    bool keeps_attributes;

    uint64_t event_count;
    int64_t earliest, latest; /* Of the events' times. */
    double sum_of_times;
    struct map index; /* Of the threads, the names of processes, the groups and the owners of counters. */
    struct thread_times *times;
    size_t time_capacity;
    struct attribute_store *attributes;
    struct sorter *halves;      /* B, E, b and e. */
    struct sorter *flow_points; /* s, t and f. */
    struct sorter *whole;       /* All that is to be spooled. */
};

/* parse.c. Reads the file's own members, and hands each event to take_event(). */
void parse_json(struct parsing *parsing, struct input *input);

/* records.c */
/* Whether the args of an event may be needed, given the members that came before them. */
bool event_needs_args(const struct parsing *parsing, const struct json_event *event);
void take_event(struct parsing *parsing, struct json_event *event);
/* Gives each thread the name of its process, which may have come after it. */
void name_processes(struct parsing *parsing);

/* collectives.c. For the record of a span that communicates: sets its group and operation, if it is a
 * collective.
 */
void note_collective(struct parsing *parsing, struct json_event *event, struct record *record);

/* pairs.c. Turns the halves into whole spans. */
int compare_halves(const void *left, const void *right, void *user);
void pair_halves(struct parsing *parsing);

/* flows.c. Turns the points into links. */
int compare_flow_points(const void *left, const void *right, void *user);
void join_flows(struct parsing *parsing);

/* lanes.c. Gives each whole event its lane, and writes the spool. */
int compare_whole_events(const void *left, const void *right, void *user);
void place_events(struct parsing *parsing);

/* What a key of the index stands for. */
enum {
    INDEX_THREAD,
    INDEX_PROCESS_NAME,
    INDEX_GROUP,
    INDEX_COUNTER_OWNER
};

/* Finds a member of the event's args. Its text is NULL if there is none. */
static inline struct attribute find_arg(struct parsing *parsing, struct json_event *event, const char *name)
{
    uint32_t word = word_of_text(&parsing->words, name, strlen(name)).id;
    event->args.next = 0;
    for (struct attribute arg; attribute_list_next(&event->args, &arg);)
        if (arg.key / 2 == word)
            return arg;
    return (struct attribute){0};
}

static inline uint32_t word_of_arg(struct parsing *parsing, struct json_event *event, const char *name)
{
    struct attribute arg = find_arg(parsing, event, name);
    return arg.text ? word_of_text(&parsing->words, arg.text, arg.length).id : 0;
}

#endif
