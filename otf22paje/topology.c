/* From the system tree, location groups and locations to hosts, processes and timelines. */
#include <strings.h>

#include "otf22paje/archive.h"

/* Also ends the walk where a damaged tree has a cycle. */
enum {
    TREE_DEPTH = 16 /* Levels of the system tree. The outer ones beyond are left out, with a warning. */
};

static uint32_t define_node(struct archive *archive, const struct tree_node *node)
{
    const struct tree_node *line[TREE_DEPTH];
    size_t depth = 0;
    for (; node && depth < TREE_DEPTH; node = catalog_get(&archive->nodes, node->parent_ref))
        line[depth++] = node;
    if (node)
        diagnostics_named_flaw(archive->diagnostics, &flaw_too_deep, "system tree", 1);
    uint32_t id = NONE;
    while (depth)
        id = defs_node(archive->defs, id, archive_string(archive, line[--depth]->name_ref));
    return id;
}

static bool is_marked_as_host(const struct archive *archive, const struct tree_node *node)
{
    return node->shared_memory || !strcasecmp(archive_string(archive, node->class_ref), "node");
}

/* A group may hang below its host: lo2s has nodes for cores and for processes, Score-P for devices. */
static struct tree_node *find_host(const struct archive *archive, const struct location_group *group)
{
    struct tree_node *parent = catalog_get(&archive->nodes, group->node_ref), *node = parent;
    for (size_t depth = 0; node && depth < TREE_DEPTH; depth++) {
        if (is_marked_as_host(archive, node))
            return node;
        node = catalog_get(&archive->nodes, node->parent_ref);
    }
    return parent;
}

static uint32_t define_process(struct archive *archive, const struct location_group *group, uint64_t rank)
{
    uint32_t id = defs_process(archive->defs, 0, rank);
    struct process *process = process_at(archive->defs, id);
    process->host = define_node(archive, find_host(archive, group));
    process->label = defs_label(archive->defs, archive_string(archive, group->name_ref));
    return id;
}

static void add_process(struct archive *archive, struct location_group *group, uint64_t rank)
{
    group->process = define_process(archive, group, rank);
    struct tree_node *node = find_host(archive, group);
    if (node)
        node->has_process = true;
    for (size_t depth = 0; node && depth < TREE_DEPTH; depth++)
        if ((node = catalog_get(&archive->nodes, node->parent_ref)))
            node->above_host = true;
}

static uint32_t label_timeline(struct archive *archive, const struct location *location, uint32_t id)
{
    if (!archive->diagnostics->refusal) {
        struct track *track = track_at(archive->defs, id);
        track->id = location->id;
        if (location->is_worker)
            track->type = archive_worker_type(archive);
        track->label = defs_label(archive->defs, archive_string(archive, location->name_ref));
        /* Score-P names a stream "CUDA[device:stream]". */
        const char *colon = track->kind == TRACK_DEVICE && track->label ? strrchr(track->label, ':') : NULL;
        if (colon)
            track->gpu = defs_gpu_name(archive->defs, track->label, (size_t)(colon - track->label));
        else if (track->kind == TRACK_DEVICE)
            track->gpu = track->label;
    }
    return id;
}

static void add_timeline(struct archive *archive, struct location *location)
{
    struct location_group *owner = location->owner;
    if (owner->process == NONE)
        add_process(archive, owner, archive->next_rank++);
    location->track = label_timeline(archive, location,
                                     location->type == LOCATION_DEVICE_STREAM
                                         ? defs_device(archive->defs, owner->process, owner->devices++)
                                         : defs_thread(archive->defs, owner->process, owner->threads++));
}

uint32_t archive_late_timeline(struct archive *archive, struct location *location)
{
    struct location_group *owner = location->owner;
    if (location->late_track != NONE)
        return location->late_track;
    if (!owner->late_threads)
        owner->late_process =
            owner->process != NONE ? owner->process : define_process(archive, owner, archive->next_rank++);
    uint32_t track = defs_thread(archive->defs, owner->late_process, owner->threads + owner->late_threads++);
    return location->late_track = label_timeline(archive, location, track);
}

void archive_snapshot_late_timelines(struct archive *archive, struct snapshot *snapshot)
{
    for (size_t i = 0; i < archive->locations.count; i++) {
        struct location *location = archive->locations.entries[i];
        if (location->track == NONE)
            SNAPSHOT(snapshot, location->late_track);
    }
}

static void find_owner(struct archive *archive, struct location *location)
{
    struct location_group *group = catalog_get(&archive->location_groups, location->group_ref);
    if (!group) {
        group = catalog_put(&archive->location_groups, location->group_ref, sizeof *group);
        *group = (struct location_group){location->group_ref, NONE, NONE, NONE, .process = NONE};
    }
    if (group->accelerator && !group->device && location->type == LOCATION_DEVICE_STREAM)
        group->device = location;
    struct location_group *creator = catalog_get(&archive->location_groups, group->creator_ref);
    location->owner = group->accelerator && creator ? creator : group;
}

/* The location that stands for a rank becomes the first thread of its process. */
static void add_mpi_ranks(struct archive *archive)
{
    const struct group *world = archive->worlds[PARADIGM_MPI];
    for (uint32_t rank = 0; world && rank < world->member_count && !archive->diagnostics->refusal; rank++) {
        struct location *location = catalog_get(&archive->locations, world->members[rank]);
        if (location && location->owner->process == NONE) {
            add_process(archive, location->owner, rank);
            add_timeline(archive, location);
        }
    }
    archive->next_rank = world ? world->member_count : 0;
}

static int compare_ids(const void *left, const void *right)
{
    const struct location *a = *(void *const *)left, *b = *(void *const *)right;
    return a->owner != b->owner ? COMPARE(a->owner->id, b->owner->id) : COMPARE(a->id, b->id);
}

static int compare_tracks(const void *left, const void *right)
{
    const struct location *a = *(void *const *)left, *b = *(void *const *)right;
    if (a->owner->process != b->owner->process)
        return COMPARE(a->owner->process, b->owner->process);
    return a->track != b->track ? COMPARE(a->track, b->track) : COMPARE(a->id, b->id);
}

void archive_lay_out(struct archive *archive)
{
    struct catalog *locations = &archive->locations;
    for (size_t i = 0; i < locations->count; i++)
        find_owner(archive, locations->entries[i]);
    add_mpi_ranks(archive);
    qsort(locations->entries, locations->count, sizeof(void *), compare_ids);
    for (size_t i = 0; i < locations->count && !archive->diagnostics->refusal; i++) {
        struct location *location = locations->entries[i];
        if (location->track == NONE && location->type != LOCATION_OF_METRICS)
            add_timeline(archive, location);
    }
    qsort(locations->entries, locations->count, sizeof(void *), compare_tracks);
}

/* A node that is no host: a container whose type is the node's class. lo2s names a socket just "0". */
static uint32_t define_typed_node(struct archive *archive, const struct tree_node *node, uint32_t parent)
{
    const char *name = archive_string(archive, node->name_ref),
               *class = archive_string(archive, node->class_ref);
    class = *class ? class : "node";
    char *label = strcasestr(name, class) ? mem_printf("%s", name)
                                          : mem_printf("%s%s%s", class, *name ? " " : "", name);
    uint32_t id = defs_container(archive->defs, node->id, parent, class, label);
    free(label);
    return id;
}

/* The node if it is a host or lies inside one, else NONE. */
static uint32_t define_within_host(struct archive *archive, const struct tree_node *node, unsigned depth)
{
    if (!node || depth == TREE_DEPTH)
        return NONE;
    if (node->has_process || is_marked_as_host(archive, node))
        return define_node(archive, node);
    uint32_t parent = define_within_host(archive, catalog_get(&archive->nodes, node->parent_ref), depth + 1);
    return parent == NONE ? NONE : define_typed_node(archive, node, parent);
}

uint32_t archive_node_track(struct archive *archive, uint64_t ref)
{
    const struct tree_node *node = catalog_get(&archive->nodes, ref);
    if (!node)
        return NONE;
    uint32_t id = define_within_host(archive, node, 0);
    if (id == NONE)
        id = node->above_host ? define_typed_node(archive, node, NONE) : define_node(archive, node);
    return defs_node_track(archive->defs, id);
}

uint32_t archive_group_track(struct archive *archive, uint64_t ref)
{
    const struct location_group *group = catalog_get(&archive->location_groups, ref);
    if (!group)
        return NONE;
    if (group->device)
        return group->device->track;
    if (group->process != NONE)
        return defs_process_track(archive->defs, group->process);
    return archive_node_track(archive, group->node_ref);
}

uint32_t archive_location_track(struct archive *archive, const struct location *location)
{
    if (!location)
        return NONE;
    return location->track != NONE ? location->track : archive_group_track(archive, location->group_ref);
}
