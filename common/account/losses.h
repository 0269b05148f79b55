/* Puts the time that a team loses down to causes, while a sweep goes back through it. */
#ifndef TOPAJE_LOSSES_H
#define TOPAJE_LOSSES_H

#include "common/account/team.h"

/* The losses of one kind at one place in the program, in all teams. */
struct loss_group {
    struct loss loss;
    uint32_t caller;         /* The function around the loss's state, or NONE. */
    size_t team;             /* The last in which it has occurred. */
    size_t worst_team_size;  /* Of starvation: the workers of the team in the worst instance. */
    __int128_t worst_excess; /* And by how much more than half of them starve in it; 0 if they never do. */
};

/* The part of a group that is put down to one function, or to the threads with one number. */
struct blame {
    size_t group;
    bool of_thread;
    uint64_t culprit; /* A value, which may be NONE, or a thread's number. */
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
    struct episode of_threads, of_gpus;
    /* The stretch, up to where the sweep is, in which starvation exceeds half of the team by the most. */
    struct loss_instance drought;
    __int128_t drought_excess;
};

/* The team stays as it is during that time. */
void losses_take_team(struct losses *losses, const struct team *team, int64_t from, int64_t to);
/* One of its timelines does the same during that time, and something else before and after it. */
void losses_take_timeline(struct losses *losses, const struct team *team, const struct doing *doing,
                          int64_t from, int64_t to);
void losses_end_team(struct losses *losses);
void losses_free(struct losses *losses);

#endif
