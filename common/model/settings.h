/* What the user asked for, in every tool. All zero is the default, apart from `jobs`. */
#ifndef TOPAJE_SETTINGS_H
#define TOPAJE_SETTINGS_H

#include <regex.h>

#include "common/base/scan.h"

enum grouping {
    GROUP_DEFAULT,
    GROUP_NONE,
    GROUP_PROCESS,
    GROUP_HOST,
};

enum naming {
    NAMES_RANK,
    NAMES_TRACE,
    NAMES_ID,
};

/* An edge of the window. */
struct moment {
    enum {
        MOMENT_UNSET,
        MOMENT_TIME,     /* Nanoseconds, as the output counts them. */
        MOMENT_OWN_UNIT, /* The same, but in billionths of the unit of the trace's own numbers. */
        MOMENT_TICKS,    /* The trace's own ticks, since its tick 0. */
        MOMENT_SHARE,    /* amount / whole of the trace's span. */
    } unit;
    int64_t amount, whole;
};

/* For a MOMENT_TIME or a MOMENT_OWN_UNIT. `time_unit` is that of struct defs. */
static inline int64_t moment_nanoseconds(struct moment moment, int64_t time_unit)
{
    return moment.unit == MOMENT_OWN_UNIT ? moment.amount / (1000000000 / time_unit) : moment.amount;
}

struct patterns {
    regex_t *items;
    size_t count, capacity;
    const char *last; /* As typed. */
};

/* A pattern may spell a name as the trace does, or in its plain form, as Paje and the summary do. */
bool patterns_match(const struct patterns *patterns, const char *name, const char *plain);

struct path_list {
    const char **items;
    size_t count, capacity;
};

struct byte_limit {
    const char *text; /* As typed; NULL if it is not given. */
    uint64_t bytes;
};

/* The K-th of N, from 1. */
struct shard {
    int64_t part, parts;
};

#define PERCENTAGE_WHOLE 100000000000

struct percentage {
    const char *text; /* As typed; NULL if it is not given. */
    int64_t parts;    /* Of PERCENTAGE_WHOLE. */
};

/* NOLINTNEXTLINE(clang-analyzer-optin.performance.Padding): there is one, and its order is by subject. */
struct settings {
    const char *comment, *comment_file, *hostfile;
    char *shaping_options; /* Those that change what an output says, quoted for a shell; or NULL. */

    enum grouping group;
    enum naming names;
    bool dummy, ignore_errors, quiet, strict, basic, normalize_mpi, fix_clocks, analyse;
    unsigned jobs;

    bool index, no_index;
    const char *index_file;
    unsigned index_every;
    struct shard shard; /* Zero for the whole output. */

    struct path_list baselines;
    struct percentage fail_above;
    bool fail_on_change;

    struct byte_limit max_size;

    char *selection; /* The options that set the fields below, as a text; or NULL. */
    struct moment from, to;
    bool before_to; /* What happens at the very instant `to` belongs to the next slice. */
    struct patterns
        during;       /* The window is that of the states that match; a first reading sets `from` and `to`. */
    struct range nth; /* Of those states on each timeline, from 1. Zero for all. */
    bool rebase;
    struct ranges ranks; /* Empty for all. */
    bool no_states, no_links, no_counters, no_events, only_mpi;
    struct patterns containers, match, exclude;
    unsigned max_depth;
    int64_t min_duration;
};

static inline const char *settings_selection(const struct settings *settings)
{
    return settings->selection ? settings->selection : "";
}

static inline bool settings_have_gate(const struct settings *settings)
{
    return settings->fail_above.text || settings->fail_on_change;
}

static inline bool settings_keep_rank(const struct settings *settings, uint64_t rank)
{
    return !settings->ranks.count || ranges_have(&settings->ranks, rank);
}

#endif
