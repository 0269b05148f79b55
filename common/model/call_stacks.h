/*
 * Each timeline's one stack of calls. Mostly that is the timeline's own track. But a trace may have a
 * thread's functions and its MPI calls on separate side tracks (see `calls` in struct type). A writer gets
 * events in order only within a track, so such tracks are kept aside, in a temporary file if need be, and
 * merged last.
 */
#ifndef TOPAJE_CALL_STACKS_H
#define TOPAJE_CALL_STACKS_H

#include "common/model/defs.h"

enum stack_share {
    STACK_NONE,  /* The track's states are no calls. */
    STACK_WHOLE, /* The track alone is its timeline's stack, so its events can be used as they come. */
    STACK_PART,  /* Its states come out of call_stacks_replay(). */
    STACK_APART, /* The track is a whole stack too, but not of the program's calls, so it makes no paths. */
};

struct call_stacks;

/* For a writer's open(). Borrows the definitions. */
struct call_stacks *call_stacks_open(const struct defs *defs);
enum stack_share call_stacks_share(const struct call_stacks *stacks, uint32_t track);
/* Takes events as a writer gets them, and keeps the ENTERs and LEAVEs of the tracks with STACK_PART. */
void call_stacks_add(struct call_stacks *stacks, const struct event *events, size_t count);

typedef void boundary_taker(void *user, const struct event *boundary);

/*
 * Hands out what was kept, once: timeline by timeline, as balanced ENTERs and LEAVEs on the timeline's track,
 * in order of time. They have a value and a site, but no attributes. A state lies inside those that began
 * before it. If it outlasts one of them, it ends with that one and begins again.
 */
void call_stacks_replay(struct call_stacks *stacks, boundary_taker *take, void *user);
/* If the temporary file has failed, this refuses the run in `diagnostics`. */
void call_stacks_close(struct call_stacks *stacks, struct diagnostics *diagnostics);

#endif
