#include "common/figures/path_times.h"

struct path_times path_times_open(const struct defs *defs)
{
    return (struct path_times){call_paths_open(defs), .stacks = call_stacks_open(defs)};
}

struct replay {
    struct path_times *times;
    struct open_states states;
};

static void take_boundary(void *user, const struct event *boundary)
{
    struct replay *replay = user;
    if (boundary->kind == EVENT_ENTER)
        path_times_enter(replay->times, &replay->states, boundary, STACK_WHOLE);
    else
        path_times_leave(replay->times, &replay->states, boundary);
}

void path_times_finish(struct path_times *times)
{
    struct replay replay = {.times = times};
    call_stacks_replay(times->stacks, take_boundary, &replay);
    open_states_free(&replay.states);
    call_stacks_close(times->stacks, times->paths->defs->diagnostics);
    times->stacks = NULL;
    GROW_TO(times->items, times->capacity, times->paths->count);
    times->items[EMPTY_PATH] = (struct path_time){0};
}

void path_times_close(struct path_times *times)
{
    if (times->stacks)
        call_stacks_close(times->stacks, times->paths->defs->diagnostics);
    call_paths_close(times->paths);
    free(times->items);
}
