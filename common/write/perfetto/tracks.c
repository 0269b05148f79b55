#include "common/write/perfetto/tracks.h"

#include <inttypes.h>
#include <stdio.h>

enum {
    INDEX_PROCESS,
    INDEX_PID,
    INDEX_SLICES,
    INDEX_SAMPLES,
    INDEX_TAKEN, /* A container whose own track has slices of some type. */
};

/* Starts the descriptor of a new track, whose uuid is then `last_uuid`. A parent of 0 is none. */
static size_t begin_descriptor(struct tracks *tracks, uint64_t parent)
{
    struct buffer *out = &tracks->packets->packet;
    size_t start = packets_begin(tracks->packets, PACKET_DESCRIPTOR);
    proto_varint(out, DESCRIPTOR_UUID, ++tracks->last_uuid);
    if (parent)
        proto_varint(out, DESCRIPTOR_PARENT, parent);
    proto_varint(out, DESCRIPTOR_SIBLING_RANK, tracks->last_uuid);
    return start;
}

static uint64_t describe_plain(struct tracks *tracks, uint64_t parent, const char *name, bool counter)
{
    struct buffer *out = &tracks->packets->packet;
    size_t start = begin_descriptor(tracks, parent);
    proto_text(out, DESCRIPTOR_NAME, name);
    if (counter) {
        proto_text(out, DESCRIPTOR_COUNTER, "");
    } else {
        proto_varint(out, DESCRIPTOR_CHILD_ORDERING, ORDERING_EXPLICIT);
        proto_varint(out, DESCRIPTOR_SIBLING_MERGE, MERGE_NONE);
    }
    packets_end(tracks->packets, start);
    return tracks->last_uuid;
}

/* Viewers sort processes by name, and put none inside a host. So the rank is padded, and the host follows. */
static char *name_process(const struct tracks *tracks, const struct container *first)
{
    const struct process *process = process_at(tracks->layout->defs, first->process);
    const struct container *host = &tracks->layout->containers[first->parent];
    bool labelled = process->label && tracks->layout->settings->names == NAMES_TRACE;
    bool hosted = host->kind == CONTAINER_HOST;
    char application[32] = "";
    if (tracks->applications)
        sprintf(application, "app %" PRIu32 " ", process->application + 1);
    return mem_printf("%srank %0*" PRIu64 "%s%s%s%s", application, tracks->rank_digits, process->rank,
                      labelled ? ": " : "", labelled ? process->label : "", hosted ? " on " : "",
                      hosted ? host->name : "");
}

/* The process of a container. Its pid is the id of its first container, and a tid that of the thread's. */
static uint64_t describe_process(struct tracks *tracks, uint32_t id)
{
    const struct container *container = &tracks->layout->containers[id];
    struct key key = {INDEX_PROCESS, container->process, 0};
    if (map_get(&tracks->index, key) != MAP_ABSENT)
        return map_get(&tracks->index, key);
    struct buffer *out = &tracks->packets->packet;
    size_t start = begin_descriptor(tracks, 0), process = proto_begin(out, DESCRIPTOR_PROCESS);
    char *name = name_process(tracks, container);
    proto_varint(out, PROCESS_PID, id);
    proto_text(out, PROCESS_NAME, name);
    free(name);
    proto_end(out, process);
    packets_end(tracks->packets, start);
    map_set(&tracks->index, (struct key){INDEX_PID, container->process, 0}, id);
    map_set(&tracks->index, key, tracks->last_uuid);
    return tracks->last_uuid;
}

static uint64_t describe_thread(struct tracks *tracks, uint32_t id)
{
    const struct container *container = &tracks->layout->containers[id];
    struct buffer *out = &tracks->packets->packet;
    size_t start = begin_descriptor(tracks, describe_process(tracks, id));
    size_t thread = proto_begin(out, DESCRIPTOR_THREAD);
    proto_varint(out, THREAD_PID, map_get(&tracks->index, (struct key){INDEX_PID, container->process, 0}));
    proto_varint(out, THREAD_TID, id);
    proto_text(out, THREAD_NAME, container->name);
    proto_end(out, thread);
    packets_end(tracks->packets, start);
    return tracks->last_uuid;
}

static uint64_t describe_container(struct tracks *tracks, uint32_t id)
{
    const struct container *container = &tracks->layout->containers[id];
    if (container->process == NONE) {
        uint64_t parent = id && container->parent ? tracks->containers[container->parent] : 0;
        return describe_plain(tracks, parent, container->name, false);
    }
    return container->kind == CONTAINER_TASK ? describe_process(tracks, id) : describe_thread(tracks, id);
}

static void describe_new_containers(struct tracks *tracks)
{
    for (; tracks->count < tracks->layout->count; tracks->count++) {
        GROW_TO(tracks->containers, tracks->capacity, tracks->count);
        tracks->containers[tracks->count] = describe_container(tracks, (uint32_t)tracks->count);
    }
}

static uint32_t place(struct tracks *tracks, uint32_t track)
{
    uint32_t container = layout_place(tracks->layout, track);
    describe_new_containers(tracks);
    return container;
}

void tracks_open(struct tracks *tracks, struct packets *packets, struct layout *layout)
{
    *tracks = (struct tracks){packets, layout, .rank_digits = 1};
    for (uint32_t i = 0; i < layout->defs->processes.count; i++) {
        const struct process *process = process_at(layout->defs, i);
        tracks->rank_digits = MAX(tracks->rank_digits, snprintf(NULL, 0, "%" PRIu64, process->rank));
        tracks->applications |= process->application > 0;
    }
    describe_new_containers(tracks);
}

/* Slices of two types need not nest, so only the first type of a container gets its track. */
static uint64_t describe_slices(struct tracks *tracks, uint32_t track, unsigned level)
{
    const struct defs *defs = tracks->layout->defs;
    uint32_t container = place(tracks, track);
    struct key taken = {INDEX_TAKEN, container, 0};
    if (!level && map_get(&tracks->index, taken) == MAP_ABSENT) {
        map_set(&tracks->index, taken, 0);
        return tracks->containers[container];
    }
    const char *type = type_at(defs, track_at(defs, track)->type)->name;
    char *name = level ? mem_printf("%s from depth %u", type, level * TRACK_DEPTH) : mem_printf("%s", type);
    uint64_t uuid = describe_plain(tracks, tracks->containers[container], name, false);
    free(name);
    return uuid;
}

uint64_t tracks_for_slices(struct tracks *tracks, uint32_t track, unsigned level)
{
    struct key key = {INDEX_SLICES, track, level};
    uint64_t uuid = map_get(&tracks->index, key);
    if (uuid == MAP_ABSENT)
        map_set(&tracks->index, key, uuid = describe_slices(tracks, track, level));
    return uuid;
}

uint64_t tracks_for_samples(struct tracks *tracks, uint32_t track, uint32_t id)
{
    struct key key = {INDEX_SAMPLES, track, id};
    uint64_t uuid = map_get(&tracks->index, key);
    if (LIKELY(uuid != MAP_ABSENT))
        return uuid;
    const struct type *type = type_at(tracks->layout->defs, id);
    uint32_t container = place(tracks, track);
    uuid = describe_plain(tracks, tracks->containers[container], type->name, type->kind == TYPE_COUNTER);
    map_set(&tracks->index, key, uuid);
    return uuid;
}

void tracks_close(struct tracks *tracks)
{
    map_free(&tracks->index);
    free(tracks->containers);
}
