#include "common/write/otf2/locations.h"

#include <inttypes.h>
#include <string.h>

/* The first word of a key in `defined`. */
enum {
    DEFINED_NODE,
    DEFINED_GPU,
};

static OTF2_LocationType location_type_of(const struct track *track)
{
    return !track_is_timeline(track) ? OTF2_LOCATION_TYPE_METRIC
           : track_is_on_gpu(track)  ? OTF2_LOCATION_TYPE_ACCELERATOR_STREAM
                                     : OTF2_LOCATION_TYPE_CPU_THREAD;
}

/* Those of no process come last, and the workers are the first of them. The types are numbered as they should
 * be listed: threads, streams, recorders. */
static int compare_locations(const void *left, const void *right, void *user)
{
    const struct out_location *a = left, *b = right;
    const struct defs *defs = user;
    if (a->process != b->process && (a->process == NONE || b->process == NONE))
        return COMPARE(a->process, b->process);
    if (a->process != b->process) {
        const struct process *one = process_at(defs, a->process), *other = process_at(defs, b->process);
        return one->application != other->application ? COMPARE(one->application, other->application)
                                                      : COMPARE(one->rank, other->rank);
    }
    if (a->process == NONE && a->is_worker != b->is_worker)
        return a->is_worker ? -1 : 1;
    if (a->type != b->type)
        return COMPARE(a->type, b->type);
    uint64_t one = track_at(defs, a->track)->number, other = track_at(defs, b->track)->number;
    return a->process != NONE && one != other ? COMPARE(one, other) : COMPARE(a->track, b->track);
}

static void add_location(struct locations *locations, struct out_location location)
{
    GROW_TO(locations->items, locations->capacity, locations->count);
    locations->items[locations->count++] = location;
}

/* A rank is represented by a thread. So a process that shows only streams or counters gets an empty one. */
static void add_missing_threads(struct locations *locations, const struct defs *defs)
{
    bool *has_thread = mem_zeroed(defs->processes.count, sizeof *has_thread);
    size_t count = locations->count;
    for (size_t i = 0; i < count; i++)
        if (locations->items[i].process != NONE && locations->items[i].type == OTF2_LOCATION_TYPE_CPU_THREAD)
            has_thread[locations->items[i].process] = true;
    for (size_t i = 0; i < count; i++) {
        struct out_location other = locations->items[i];
        if (other.process == NONE || has_thread[other.process])
            continue;
        has_thread[other.process] = true;
        add_location(locations, (struct out_location){NONE, other.process, other.container,
                                                      .type = OTF2_LOCATION_TYPE_CPU_THREAD});
    }
    free(has_thread);
}

static void number_ranks(struct locations *locations, const struct defs *defs)
{
    locations->of_track = mem_zeroed(defs->tracks.count, sizeof *locations->of_track);
    locations->world = mem_zeroed(defs->processes.count, sizeof *locations->world);
    locations->rank_of_process = mem_zeroed(defs->processes.count, sizeof *locations->rank_of_process);
    memset(locations->rank_of_process, 0xff, defs->processes.count * sizeof *locations->rank_of_process);
    for (uint32_t id = 0; id < locations->count; id++) {
        struct out_location *location = &locations->items[id];
        if (location->track != NONE)
            locations->of_track[location->track] = id;
        location->leads = location->process != NONE && locations->rank_of_process[location->process] == NONE;
        if (location->leads) {
            locations->rank_of_process[location->process] = locations->world_size;
            locations->world[locations->world_size++] = id;
        }
    }
}

static bool is_laid_out(const struct layout *layout, uint32_t track)
{
    return track < layout->placed_capacity && layout->placed[track];
}

bool *locations_find_doubles(const struct layout *layout)
{
    const struct defs *defs = layout->defs;
    bool *holds_worker = mem_zeroed(layout->count, sizeof *holds_worker);
    bool *doubles = mem_zeroed(defs->tracks.count + 1, sizeof *doubles);
    for (uint32_t id = 0; id < defs->tracks.count; id++)
        if (is_laid_out(layout, id) && track_is_worker(defs, track_at(defs, id)))
            holds_worker[layout->containers[layout->placed[id]].parent] = true;
    for (uint32_t id = 0; id < defs->tracks.count; id++)
        doubles[id] = is_laid_out(layout, id) && holds_worker[layout->placed[id]] &&
                      !track_is_worker(defs, track_at(defs, id));
    free(holds_worker);
    return doubles;
}

void locations_list(struct locations *locations, struct layout *layout, const struct record_log *log)
{
    const struct defs *defs = layout->defs;
    bool *doubles = locations_find_doubles(layout);
    *locations = (struct locations){.layout = layout};
    for (uint32_t id = 0; id < defs->tracks.count; id++) {
        const struct track *track = track_at(defs, id);
        if (record_log_has(log, id) || (is_laid_out(layout, id) && track_is_timeline(track) && !doubles[id]))
            add_location(locations, (struct out_location){id, track->process, layout_place(layout, id),
                                                          .type = location_type_of(track),
                                                          .is_worker = track_is_worker(defs, track)});
    }
    free(doubles);
    add_missing_threads(locations, defs);
    if (!locations->count) /* The library's readers refuse an archive with no location. */
        add_location(locations, (struct out_location){NONE, NONE, .type = OTF2_LOCATION_TYPE_CPU_THREAD});
    qsort_r(locations->items, locations->count, sizeof *locations->items, compare_locations, (void *)defs);
    number_ranks(locations, defs);
}

static OTF2_SystemTreeNodeRef define_tree_node(struct locations *locations, struct otf2_out *out,
                                               OTF2_SystemTreeNodeRef parent, const char *name,
                                               const char *class)
{
    struct key key = key_of_text((uint64_t)parent << 1 | DEFINED_NODE, name, strlen(name));
    uint64_t known = map_get(&locations->defined, key);
    if (known != MAP_ABSENT)
        return (OTF2_SystemTreeNodeRef)known;
    OTF2_SystemTreeNodeRef node = locations->node_count++;
    map_set(&locations->defined, key, node);
    OTF2_StringRef name_ref = otf2_out_string(out, name);
    OTF2_GlobalDefWriter_WriteSystemTreeNode(out->definitions, node, name_ref, otf2_out_string(out, class),
                                             parent);
    if (!node || !strcmp(class, "node"))
        OTF2_GlobalDefWriter_WriteSystemTreeNodeDomain(out->definitions, node,
                                                       node ? OTF2_SYSTEM_TREE_DOMAIN_SHARED_MEMORY
                                                            : OTF2_SYSTEM_TREE_DOMAIN_MACHINE);
    return node;
}

/* Hosts and groups become nodes. Any other container stands for the node that it lies in. */
static void define_system_tree(struct locations *locations, struct otf2_out *out)
{
    const struct layout *layout = locations->layout;
    uint32_t *nodes = locations->node_of_container = mem_zeroed(layout->count, sizeof *nodes);
    define_tree_node(locations, out, OTF2_UNDEFINED_SYSTEM_TREE_NODE, "machine", "machine");
    for (size_t id = 1; id < layout->count; id++) {
        const struct container *container = &layout->containers[id];
        nodes[id] = nodes[container->parent];
        if (container->kind == CONTAINER_HOST || container->kind == CONTAINER_GROUP)
            nodes[id] = define_tree_node(locations, out, nodes[id], container->name,
                                         container->kind == CONTAINER_HOST ? "node" : container->type);
    }
}

/* An archive names the hosts even if the layout does not group by them. */
static OTF2_SystemTreeNodeRef node_of_location(struct locations *locations, struct otf2_out *out,
                                               const struct out_location *location)
{
    const struct defs *defs = locations->layout->defs;
    uint32_t node = locations->node_of_container[location->container];
    uint32_t host = location->process == NONE ? NONE : process_at(defs, location->process)->host;
    return node || host == NONE ? node
                                : define_tree_node(locations, out, 0, node_at(defs, host)->name, "node");
}

static OTF2_LocationGroupRef define_process_group(struct locations *locations, struct otf2_out *out,
                                                  const struct out_location *location, bool uses_mpi)
{
    const struct layout *layout = locations->layout;
    const struct process *process =
        location->process == NONE ? NULL : process_at(layout->defs, location->process);
    OTF2_SystemTreeNodeRef node = node_of_location(locations, out, location);
    OTF2_StringRef name =
        !process ? otf2_out_string(out, location->is_worker ? "Workers"
                                                            : layout->containers[location->container].name)
        : process->label
            ? otf2_out_string(out, process->label)
            : otf2_out_printf(out, "%s %" PRIu64, uses_mpi ? "MPI Rank" : "Process", process->rank);
    OTF2_GlobalDefWriter_WriteLocationGroup(out->definitions, locations->group_count, name,
                                            OTF2_LOCATION_GROUP_TYPE_PROCESS, node,
                                            OTF2_UNDEFINED_LOCATION_GROUP);
    return locations->group_count++;
}

static const char *gpu_name_of(const struct track *track)
{
    return track->gpu ? track->gpu : "GPU";
}

static OTF2_LocationGroupRef define_gpu_group(struct locations *locations, struct otf2_out *out,
                                              const struct out_location *location,
                                              OTF2_LocationGroupRef creator)
{
    const char *name = gpu_name_of(track_at(locations->layout->defs, location->track));
    struct key key = key_of_text((uint64_t)creator << 1 | DEFINED_GPU, name, strlen(name));
    uint64_t known = map_get(&locations->defined, key);
    if (known != MAP_ABSENT)
        return (OTF2_LocationGroupRef)known;
    OTF2_SystemTreeNodeRef node = node_of_location(locations, out, location);
    OTF2_GlobalDefWriter_WriteLocationGroup(out->definitions, locations->group_count,
                                            otf2_out_string(out, name), OTF2_LOCATION_GROUP_TYPE_ACCELERATOR,
                                            node, creator);
    map_set(&locations->defined, key, locations->group_count);
    return locations->group_count++;
}

/*
 * The workers of no process are one process, and each other thread of no process is one by itself. Other
 * streams and recorders of no process go with the first.
 */
void locations_define_groups(struct locations *locations, struct otf2_out *out, bool uses_mpi)
{
    struct out_location *first = locations->items, *end = first + locations->count;
    define_system_tree(locations, out);
    for (struct out_location *location = first; location < end; location++) {
        bool joins = location->is_worker && location > first && location[-1].process == NONE;
        bool alone = location->process == NONE && !joins &&
                     (location->is_worker || location->type == OTF2_LOCATION_TYPE_CPU_THREAD);
        if (location->leads || alone || location == first)
            location->group = define_process_group(locations, out, location, uses_mpi);
        else
            location->group = location->process == NONE && !joins ? 0 : location[-1].group;
    }
    for (struct out_location *location = first; location < end; location++) {
        bool of_node = location->process == NONE;
        location->scope = of_node ? OTF2_SCOPE_SYSTEM_TREE_NODE : OTF2_SCOPE_LOCATION_GROUP;
        location->scope_ref = of_node ? locations->node_of_container[location->container] : location->group;
        if (location->type == OTF2_LOCATION_TYPE_ACCELERATOR_STREAM)
            location->group = define_gpu_group(locations, out, location, location->group);
    }
}

/* As in Score-P, the names of one GPU's streams are the same up to their last colon. */
static OTF2_StringRef name_location(const struct locations *locations, struct otf2_out *out,
                                    const struct out_location *location)
{
    if (location->track == NONE)
        return otf2_out_string(out, "Master thread");
    const struct track *track = track_at(locations->layout->defs, location->track);
    const char *name = track->label ? track->label : locations->layout->containers[location->container].name;
    if (location->type != OTF2_LOCATION_TYPE_ACCELERATOR_STREAM)
        return otf2_out_string(out, name);
    const char *colon = strrchr(name, ':');
    return otf2_out_printf(out, "%s:%s", gpu_name_of(track), colon ? colon + 1 : name);
}

/* These say what OTF2 has no word for. otf22paje/definitions.c reads them. */
static void define_property(struct otf2_out *out, OTF2_LocationRef location, const char *name)
{
    OTF2_StringRef ref = otf2_out_string(out, name);
    OTF2_AttributeValue value = {.stringRef = otf2_out_string(out, "true")};
    OTF2_GlobalDefWriter_WriteLocationProperty(out->definitions, location, ref, OTF2_TYPE_STRING, value);
}

/* With one thread in each rank, the MPI calls tell enough about the time. */
static bool has_several_threads(const struct locations *locations)
{
    for (size_t id = 0; id < locations->count; id++) {
        const struct out_location *location = &locations->items[id];
        if (location->process != NONE && !location->leads && location->type != OTF2_LOCATION_TYPE_METRIC)
            return true;
    }
    return false;
}

void locations_define(const struct locations *locations, struct otf2_out *out, bool lacks_activity)
{
    for (size_t id = 0; id < locations->count; id++) {
        const struct out_location *location = &locations->items[id];
        OTF2_GlobalDefWriter_WriteLocation(out->definitions, id, name_location(locations, out, location),
                                           location->type, location->event_count, location->group);
        if (location->is_worker)
            define_property(out, id, "TOPAJE::WORKER");
        if (locations->layout->defs->only_on_cpu)
            define_property(out, id, "TOPAJE::ONLY_ON_CPU");
    }
    if (locations->layout->defs->activity_left_out || (lacks_activity && has_several_threads(locations)))
        define_property(out, 0, "TOPAJE::ACTIVITY_LEFT_OUT");
}

void locations_free(struct locations *locations)
{
    free(locations->items);
    free(locations->of_track);
    free(locations->world);
    free(locations->rank_of_process);
    free(locations->node_of_container);
    map_free(&locations->defined);
}
