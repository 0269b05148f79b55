#include "common/model/layout.h"

#include "common/model/rank_tree.h"

static uint32_t add_container(void *tree, struct container container)
{
    struct layout *layout = tree;
    GROW_TO(layout->containers, layout->capacity, layout->count);
    container.start = container.end = layout->start;
    layout->containers[layout->count] = container;
    return (uint32_t)layout->count++;
}

/* What has no parent lies in the root. */
static uint64_t container_of_node(const struct layout *layout, uint32_t node)
{
    return node == NONE ? 0 : map_get(&layout->declared, (struct key){node, 0, 0});
}

static enum container_kind kind_of_track(const struct track *track)
{
    return track_is_timeline(track)       ? CONTAINER_PROCESS
           : track->kind == TRACK_SIDE    ? CONTAINER_TRACK
           : track->kind == TRACK_PROCESS ? CONTAINER_TASK
                                          : CONTAINER_GROUP;
}

/* `parent` is a container, or NONE if this node is the root. */
static uint32_t add_declared(struct layout *layout, uint32_t id, uint32_t parent)
{
    const struct node *node = node_at(layout->defs, id);
    const struct track *track = track_at(layout->defs, node->track);
    bool root = parent == NONE;
    uint32_t container = add_container(
        layout,
        (struct container){root ? CONTAINER_ROOT : kind_of_track(track), node->type, node->name, parent,
                           track->process, root ? NONE : node->track, id, .attributes = node->attributes});
    map_set(&layout->declared, (struct key){id, 0, 0}, container);
    if (!root && parent && track->process != NONE &&
        process_at(layout->defs, track->process)->host == node->parent)
        layout->containers[parent].kind = CONTAINER_HOST;
    return container;
}

/* Adds the missing ancestors first, from the top. A tree may be too deep for recursion. */
static uint32_t place_declared(struct layout *layout, uint32_t node)
{
    uint32_t *missing = NULL;
    size_t count = 0, capacity = 0;
    uint64_t container;
    for (; (container = container_of_node(layout, node)) == MAP_ABSENT;
         node = node_at(layout->defs, node)->parent) {
        GROW_TO(missing, capacity, count);
        missing[count++] = node;
    }
    while (count)
        container = add_declared(layout, missing[--count], (uint32_t)container);
    free(missing);
    return (uint32_t)container;
}

static uint32_t place_new_track(struct layout *layout, uint32_t id)
{
    const struct track *track = track_at(layout->defs, id);
    uint32_t node = track_node(layout->defs, track);
    if (node != NONE)
        return place_declared(layout, node);
    if (track->kind != TRACK_SIDE)
        return rank_tree_place(layout->ranks, id);
    uint32_t timeline = layout_place(layout, track->owner);
    return rank_tree_place_side(layout->ranks, id, layout->containers[timeline]);
}

uint32_t layout_place(struct layout *layout, uint32_t id)
{
    GROW_TO(layout->placed, layout->placed_capacity, id);
    if (layout->placed[id])
        return layout->placed[id];
    uint32_t container = place_new_track(layout, id);
    if (container) {
        GROW_TO(layout->late, layout->late_capacity, layout->late_count);
        layout->late[layout->late_count++] = id;
    }
    return layout->placed[id] = container;
}

void layout_snapshot(struct layout *layout, struct snapshot *snapshot)
{
    for (size_t i = 0, count = snapshot_count(snapshot, layout->late_count); i < count; i++) {
        uint32_t track = snapshot->loading ? 0 : layout->late[i];
        SNAPSHOT(snapshot, track);
        layout_place(layout, track);
    }
}

/* Tracks are drawn in the order of these numbers, the first of which counts most. */
struct drawing_order {
    uint64_t numbers[6];
    uint32_t track;
};

/* Declared containers come first, as the trace has them; then the ranks; then the counters of hosts. */
static struct drawing_order order_of(const struct defs *defs, uint32_t id)
{
    const struct track *track = track_at(defs, id);
    uint32_t node = track_node(defs, track);
    if (node != NONE || track->kind == TRACK_NODE)
        return (struct drawing_order){{node != NONE ? node : UINT64_MAX}, id};
    const struct track *owner = track_at(defs, track->owner);
    const struct process *process = process_at(defs, track->process);
    return (struct drawing_order){
        {NONE, process->application, process->rank, owner->kind, owner->number, track->type}, id};
}

static int compare_orders(const void *left, const void *right)
{
    const struct drawing_order *a = left, *b = right;
    for (size_t i = 0; i < COUNT_OF(a->numbers); i++)
        if (a->numbers[i] != b->numbers[i])
            return COMPARE(a->numbers[i], b->numbers[i]);
    return COMPARE(a->track, b->track);
}

struct layout *layout_open(const struct defs *defs, const struct settings *settings,
                           const struct hostfile *hostfile, bool (*wanted)(void *user, uint32_t track),
                           void *user)
{
    struct layout *layout = mem_zeroed(1, sizeof *layout);
    layout->defs = defs;
    layout->settings = settings;
    layout->ranks = rank_tree_open(defs, settings, hostfile, add_container, layout);
    if (defs->root == NONE)
        rank_tree_add_root(layout->ranks);
    else
        add_declared(layout, defs->root, NONE);

    uint32_t count = defs->tracks.count;
    struct drawing_order *orders = mem_zeroed(count, sizeof *orders);
    for (uint32_t i = 0; i < count; i++)
        orders[i] = order_of(defs, i);
    qsort(orders, count, sizeof *orders, compare_orders);
    for (size_t i = 0; i < count; i++) {
        rank_tree_number_device(layout->ranks, orders[i].track);
        if (wanted(user, orders[i].track))
            layout_place(layout, orders[i].track);
    }
    free(orders);
    layout->late_count = 0;
    return layout;
}

void layout_close(struct layout *layout)
{
    if (!layout)
        return;
    rank_tree_close(layout->ranks);
    map_free(&layout->declared);
    free(layout->placed);
    free(layout->late);
    free(layout->containers);
    free(layout);
}
