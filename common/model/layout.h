/*
 * The containers of an output: their tree, types, order, names and lifetimes.
 *
 * Every track is drawn in a container of this one tree. A reader may declare that container itself, as a node
 * (see `node` in struct track). Any other track gets the usual container of its rank, from rank_tree.h.
 */
#ifndef TOPAJE_LAYOUT_H
#define TOPAJE_LAYOUT_H

#include "common/model/container.h"
#include "common/model/defs.h"
#include "common/model/hostfile.h"
#include "common/model/settings.h"

struct layout {
    struct container *containers; /* In drawing order, then those of tracks that were defined late. */
    size_t count, capacity;
    int64_t start; /* Of a container that is added from now on. */
    /* For each track, its container, or 0 if it has none yet. A declared container may have several tracks,
     * and that may be the root. */
    uint32_t *placed;
    size_t placed_capacity;
    uint32_t *late; /* The tracks that got their containers after layout_open(), in that order. */
    size_t late_count, late_capacity;

    const struct defs *defs;
    const struct settings *settings;
    struct rank_tree *ranks;
    struct map declared; /* From a node to its container. */
};

/* Lays out the tracks defined so far, except those that `wanted` turns down. Borrows its arguments. */
struct layout *layout_open(const struct defs *defs, const struct settings *settings,
                           const struct hostfile *hostfile, bool (*wanted)(void *user, uint32_t track),
                           void *user);
/* The track's container. It is added, with its parents, if need be; `containers` may then move. */
uint32_t layout_place(struct layout *layout, uint32_t track);
/* Saves which tracks were placed late, or places them. */
void layout_snapshot(struct layout *layout, struct snapshot *snapshot);
void layout_close(struct layout *layout);

/* The container that holds a link. That is the root, unless the link names one that is laid out. */
static inline uint32_t layout_holder(const struct layout *layout, const struct event *link)
{
    if (!layout->declared.count || !type_at(layout->defs, value_at(layout->defs, link->value)->type)->held)
        return 0;
    uint64_t container = map_get(&layout->declared, (struct key){link->link.tag, 0, 0});
    return container == MAP_ABSENT ? 0 : (uint32_t)container;
}

#endif
