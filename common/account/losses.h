/* Puts the time that a team loses down to causes, while a sweep goes back through it. */
#ifndef TOPAJE_LOSSES_H
#define TOPAJE_LOSSES_H

#include "common/account/team.h"

enum {
    SEVERITIES = 5 /* Of a drought. At the first, half of the team idles, and at the last all of it does. */
};

/* A stretch in which, on average, more than a certain share of a team has nothing to run. */
struct drought {
    struct loss_instance instance;
    __int128_t excess; /* A multiple of the time that is lost beyond that share. */
    size_t team_size;
};

/* The losses of one kind at one place in the program, in all teams. */
struct loss_group {
    struct loss loss;
    uint32_t caller;         /* The function around the loss's state, or NONE. */
    size_t team;             /* The last in which it has occurred. */
    __int128_t team_time;    /* In that one. */
    __int128_t most_in_team; /* In any one, which is this process. */
    uint32_t most_in;
    size_t worst_team_size;              /* The threads of the team in the worst instance. */
    struct drought droughts[SEVERITIES]; /* Of starvation: those with the greatest excess, or zeroed. */
};

enum blame_kind {
    BLAME_FUNCTION,
    BLAME_UNTRACED,  /* Code in no traced function. The culprit is the function or call that follows it. */
    BLAME_OTHER_GPU, /* The call in which the host waits for another GPU. */
    BLAME_THREAD,    /* The culprit is a thread's number. */
};

/* The part of a group that is put down to one culprit. */
struct blame {
    size_t group;
    enum blame_kind kind;
    uint64_t culprit; /* A value, which may be NONE; or a number. */
    __int128_t time;
};

/* An instance of a loss that the sweep is in the middle of. */
struct episode {
    bool open;
    size_t group;
    struct loss_instance instance;
    const struct timeline *culprit; /* Or NULL. */
};

/* Starts zeroed, apart from `defs`. */
struct losses {
    const struct defs *defs;
    struct loss_group *groups;
    size_t group_count, group_capacity;
    struct blame *blames;
    size_t blame_count, blame_capacity;
    struct map index;

    size_t team; /* How many have ended. */
    size_t team_size;
    uint32_t next_name; /* The function or MPI call that the main thread is in next, or NONE. */
    struct episode of_threads, of_serial_code, of_gpus;
    const struct team_member *idle_gpu;  /* The episode of the GPUs lasts only as long as this one idles. */
    struct drought droughts[SEVERITIES]; /* The greatest that begin where the sweep is. */
};

void losses_begin_team(struct losses *losses, const struct team *team);
/* The team stays as it is during that time. */
void losses_take_team(struct losses *losses, const struct team *team, int64_t from, int64_t to);
/* One of its timelines does the same during that time, and something else before and after it. */
void losses_take_timeline(struct losses *losses, const struct team *team, const struct doing *doing,
                          int64_t from, int64_t to);
void losses_end_team(struct losses *losses);
void losses_free(struct losses *losses);

#endif
