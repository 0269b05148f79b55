/* The time on each call path, summed over the timelines, as the events pass. Times are nanoseconds. */
#ifndef TOPAJE_PATH_TIMES_H
#define TOPAJE_PATH_TIMES_H

#include "common/model/call_paths.h"
#include "common/model/call_stacks.h"

struct path_time {
    __uint128_t exclusive;
    uint64_t calls;
};

struct path_times {
    struct call_paths *paths;
    struct call_stacks *stacks;
    struct path_time *items; /* By path. That of EMPTY_PATH gathers the states that have no path. */
    size_t capacity;
};

/* For a writer's open(). Borrows the definitions. */
struct path_times path_times_open(const struct defs *defs);

/* Does what open_states_enter() does. `share` is what call_stacks_share() says of the event's track. */
static inline struct open_state *path_times_enter(struct path_times *times, struct open_states *states,
                                                  const struct event *enter, enum stack_share share)
{
    return share == STACK_WHOLE ? call_paths_enter(times->paths, states, enter)
                                : open_states_enter(states, enter);
}

/* Does what open_states_leave() does, and adds the state to its path. */
static inline struct closed_state path_times_leave(struct path_times *times, struct open_states *states,
                                                   const struct event *leave)
{
    struct closed_state closed = open_states_leave(states, leave);
    GROW_TO(times->items, times->capacity, closed.state->path);
    times->items[closed.state->path].exclusive += (uint64_t)closed.exclusive;
    times->items[closed.state->path].calls++;
    return closed;
}

/* Adds the states that call_stacks_add() has kept in `stacks`. Every path then has an item.
 * A failure of its temporary file refuses the run. */
void path_times_finish(struct path_times *times);
void path_times_close(struct path_times *times);

#endif
