#include "common/write/perfetto/tracks.h"

#include <inttypes.h>
#include <stdio.h>

enum {
    INDEX_SLICES,
    INDEX_SAMPLES,
    INDEX_TAKEN, /* A container whose own track has slices of some type. */
};

/* Returns the new track's uuid. A parent of 0 is none. Siblings are shown in the order they come. */
static uint64_t describe(struct tracks *tracks, uint64_t parent, const char *name, bool counter)
{
    struct buffer *out = &tracks->packets->packet;
    size_t start = packets_begin(tracks->packets, PACKET_DESCRIPTOR);
    proto_varint(out, DESCRIPTOR_UUID, ++tracks->last_uuid);
    if (parent)
        proto_varint(out, DESCRIPTOR_PARENT, parent);
    proto_text(out, DESCRIPTOR_NAME, name);
    proto_varint(out, DESCRIPTOR_SIBLING_RANK, tracks->last_uuid);
    if (counter) {
        proto_text(out, DESCRIPTOR_COUNTER, "");
    } else {
        proto_varint(out, DESCRIPTOR_CHILD_ORDERING, ORDERING_EXPLICIT);
        proto_varint(out, DESCRIPTOR_SIBLING_MERGE, MERGE_NONE);
    }
    packets_end(tracks->packets, start);
    return tracks->last_uuid;
}

/* Older viewers sort tracks by name, so the rank in "rank3.1" or "task3" gets leading zeros. */
static char *sortable_name(const struct tracks *tracks, uint32_t id)
{
    const struct container *container = &tracks->layout->containers[id];
    const char *name = container->name,
               *word = strstr(name, container->kind == CONTAINER_TASK ? "task" : "rank");
    if (container->process == NONE || !word)
        return mem_printf("%s", name);
    const char *number = word + strlen("rank") + (word[strlen("rank")] == '-');
    int digits = (int)strspn(number, "0123456789"), zeros = digits ? MAX(tracks->rank_digits - digits, 0) : 0;
    return mem_printf("%.*s%.*d%s", (int)(number - name), name, zeros, 0, number);
}

static uint64_t describe_container(struct tracks *tracks, uint32_t id)
{
    char *name = sortable_name(tracks, id);
    uint64_t uuid =
        describe(tracks, id ? tracks->containers[tracks->layout->containers[id].parent] : 0, name, false);
    free(name);
    return uuid;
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
    uint64_t uuid = describe(tracks, tracks->containers[container], name, false);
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

static uint64_t describe_samples(struct tracks *tracks, uint32_t track, uint32_t id, const char *suffix)
{
    const struct type *type = type_at(tracks->layout->defs, id);
    uint32_t container = place(tracks, track);
    char *owner = sortable_name(tracks, container); /* Older viewers list all counters together. */
    char *name = mem_printf("%s %s%s", owner, type->name, suffix);
    uint64_t uuid = describe(tracks, tracks->containers[container], name, type->kind == TYPE_COUNTER);
    free(owner);
    free(name);
    return uuid;
}

uint64_t tracks_for_samples(struct tracks *tracks, uint32_t track, uint32_t type)
{
    struct key key = {INDEX_SAMPLES, track, type};
    uint64_t uuid = map_get(&tracks->index, key);
    if (UNLIKELY(uuid == MAP_ABSENT))
        map_set(&tracks->index, key, uuid = describe_samples(tracks, track, type, ""));
    return uuid;
}

uint64_t tracks_add_rates(struct tracks *tracks, uint32_t track, uint32_t type)
{
    return describe_samples(tracks, track, type, " per second");
}

void tracks_close(struct tracks *tracks)
{
    map_free(&tracks->index);
    free(tracks->containers);
}
