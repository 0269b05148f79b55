/* The containers of an output: their tree, types, order, names and lifetimes. */
#ifndef TOPAJE_LAYOUT_H
#define TOPAJE_LAYOUT_H

#include "common/model/defs.h"
#include "common/model/hostfile.h"
#include "common/model/settings.h"

enum container_kind {
    CONTAINER_ROOT,
    CONTAINER_GROUP, /* Of hosts, or a part of one; in a trace's own tree, anything that is no timeline. */
    CONTAINER_HOST,
    CONTAINER_TASK,
    CONTAINER_PROCESS, /* A timeline. */
    CONTAINER_TRACK,   /* States of another type, beside a timeline. */
};

struct container {
    enum container_kind kind;
    const char *type;
    const char *name; /* Unique, unless the tree is the trace's own. */
    uint32_t parent;  /* An earlier container; NONE for the root, which is container 0. */
    uint32_t process; /* Which gives its rank; or NONE. */
    uint32_t track;   /* The one that gives it its lifetime; NONE if it lasts as long as the root. */
    uint32_t attributes;
    uint32_t node; /* In a trace's own tree. */
    int64_t start;
    int64_t end;   /* Known when the writer is closed. */
    bool recorded; /* Known then too: its track has a record. If not, it only borrows the root's lifetime. */
};

struct layout {
    struct container *containers; /* In drawing order, then those of tracks that were defined late. */
    size_t count, capacity;
    int64_t start; /* Of a container that is added from now on. */
    /* For each track, its container, or 0 if it has none yet. In a trace's own tree, side tracks share their
     * timeline's container, and the root may have tracks. */
    uint32_t *placed;
    size_t placed_capacity;
    uint32_t *late; /* The tracks that got their containers after layout_open(), in that order. */
    size_t late_count, late_capacity;

    const struct defs *defs;
    const struct settings *settings;
    struct hosts *hosts;
    bool by_host, by_task;
    uint32_t numbered; /* The devices among so many tracks have their numbers. */
    struct map index;
    struct names names;
};

/* Lays out the tracks defined so far, except those that `wanted` turns down. Borrows its arguments. */
struct layout *layout_open(const struct defs *defs, const struct settings *settings,
                           const struct hostfile *hostfile, bool (*wanted)(void *user, uint32_t track),
                           void *user);
/* The container that holds a link: the root, unless the trace's own tree names one that is laid out. */
uint32_t layout_own_holder(const struct layout *layout, const struct event *link);

static inline uint32_t layout_holder(const struct layout *layout, const struct event *link)
{
    return layout->defs->own_tree ? layout_own_holder(layout, link) : 0;
}

/* The track's container. It is added, with its parents, if need be; `containers` may then move. */
uint32_t layout_place(struct layout *layout, uint32_t track);
/* Saves which tracks were placed late, or places them. */
void layout_snapshot(struct layout *layout, struct snapshot *snapshot);
void layout_close(struct layout *layout);

#endif
