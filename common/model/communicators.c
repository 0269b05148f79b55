#include "common/model/communicators.h"

#include <string.h>

/* What a key of the index stands for. */
enum {
    KEY_OF_COMMUNICATOR,
    KEY_OF_GROUP
};

const struct group_of_processes *communicators_group(struct communicators *all, const uint32_t *processes,
                                                     size_t size)
{
    size_t bytes = size * sizeof *processes;
    struct key key = key_of_text(KEY_OF_GROUP, size ? (const char *)processes : "", bytes);
    struct group_of_processes *group = map_get_pointer(&all->index, key);
    if (group)
        return group;
    group = arena_zeroed(&all->arena, sizeof *group + bytes);
    group->size = (uint32_t)size;
    if (size)
        memcpy(group->processes, processes, bytes);
    map_set(&all->index, key, (uintptr_t)group);
    return group;
}

void communicators_add(struct communicators *all, struct communicator communicator)
{
    struct key key = {KEY_OF_COMMUNICATOR, communicator.number, 0};
    if (map_get(&all->index, key) != MAP_ABSENT)
        return;
    const char *name = communicator.name;
    communicator.name = name && *name ? arena_text(&all->arena, name, strlen(name)) : NULL;
    map_set(&all->index, key, all->count);
    GROW_TO(all->items, all->capacity, all->count);
    all->items[all->count++] = communicator;
}

const struct communicator *communicators_find(const struct communicators *all, uint64_t number)
{
    uint64_t index = map_get(&all->index, (struct key){KEY_OF_COMMUNICATOR, number, 0});
    return index == MAP_ABSENT ? NULL : &all->items[index];
}

void communicators_free(struct communicators *all)
{
    free(all->items);
    map_free(&all->index);
    arena_free(&all->arena);
}
