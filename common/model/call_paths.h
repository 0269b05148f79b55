/*
 * The tree of call paths. A path is a list of frames from the outermost: states, and the functions that a
 * tracer has recorded as their callers. Frames with the same name are the same frame.
 *
 * Callers are left out if the trace has its functions as states, since the two would make separate trees.
 */
#ifndef TOPAJE_CALL_PATHS_H
#define TOPAJE_CALL_PATHS_H

#include "common/model/defs.h"
#include "common/model/open_states.h"

enum {
    EMPTY_PATH = 0, /* The root of the tree, which has no frame. */
    LIMIT_PATHS = 1 << 17,
    LIMIT_PATH_FRAMES = 2048, /* A listing of all paths grows with the square of their length. */
    PATH_CACHE_BITS = 13,
};

/* Past either limit, one frame of this name stands for all the calls that a known path makes. */
#define OTHER_CALLS "(other calls)"

struct call_path {
    const char *name; /* Of its innermost frame. */
    uint32_t parent;  /* The path without that frame. Its id is lower. */
    uint32_t value;   /* A state with that name, or NONE if the frame is only known as a caller. */
    uint32_t frames;
    bool unique; /* No outer frame has that name. It is false for long paths, which are not searched. */
    bool cut;    /* Its innermost frame is OTHER_CALLS. */
};

/* Where a call with this value and site leads from the path `parent`. */
struct path_step {
    uint32_t parent, value, site, path;
};

struct call_paths {
    const struct defs *defs;
    struct call_path *items; /* By id. */
    size_t count, capacity;
    bool with_callers;
    struct map by_name;
    struct path_step recent[1 << PATH_CACHE_BITS]; /* They spare the common call the look-up of its name. */
};

/* For a writer's open(). Borrows the definitions. */
struct call_paths *call_paths_open(const struct defs *defs);
void call_paths_close(struct call_paths *paths);

/* Returns the path that has one more frame than `parent`, and adds it if it is new. Borrows the name. */
uint32_t call_paths_child(struct call_paths *paths, uint32_t parent, const char *name);
/* The slow part of call_paths_enter(). */
uint32_t call_paths_find(struct call_paths *paths, uint32_t parent, uint32_t value, uint32_t site);

/* Does what open_states_enter() does, and also gives the state its path. Use it for all of a track or none.
 */
static inline struct open_state *call_paths_enter(struct call_paths *paths, struct open_states *states,
                                                  const struct event *enter)
{
    struct open_state *state = open_states_enter(states, enter);
    uint32_t parent = states->tracks[enter->track].depth > 1 ? state[-1].path : EMPTY_PATH;
    uint32_t value = enter->value, site = event_site(enter);
    uint32_t hash = parent * 0x9e3779b1U + value * 0x85ebca77U + site * 0xc2b2ae3dU;
    struct path_step *step = &paths->recent[hash >> (32 - PATH_CACHE_BITS)];
    if (UNLIKELY(step->parent != parent || step->value != value || step->site != site || !step->path))
        *step = (struct path_step){parent, value, site, call_paths_find(paths, parent, value, site)};
    state->path = step->path;
    return state;
}

#endif
