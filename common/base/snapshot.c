#include "common/base/snapshot.h"

#include <string.h>

void snapshot_bytes(struct snapshot *snapshot, void *bytes, size_t size)
{
    if (!size)
        return;
    if (!snapshot->loading) {
        GROW_TO(snapshot->bytes, snapshot->capacity, snapshot->size + size);
        memcpy(snapshot->bytes + snapshot->size, bytes, size);
        snapshot->size += size;
    } else if (size <= snapshot->size - snapshot->next) {
        memcpy(bytes, snapshot->bytes + snapshot->next, size);
        snapshot->next += size;
    } else {
        memset(bytes, 0, size);
        snapshot->failed = true;
    }
}

size_t snapshot_count(struct snapshot *snapshot, size_t count)
{
    SNAPSHOT(snapshot, count);
    snapshot->failed |= snapshot->loading && count > snapshot->size - snapshot->next;
    return snapshot->failed ? 0 : count;
}

size_t snapshot_begin_part(struct snapshot *snapshot)
{
    size_t size = snapshot_count(snapshot, 0);
    return snapshot->loading ? snapshot->next + size : snapshot->size;
}

void snapshot_end_part(struct snapshot *snapshot, size_t part)
{
    size_t size = snapshot->size - part;
    if (snapshot->loading)
        snapshot->next = part;
    else
        memcpy(snapshot->bytes + part - sizeof size, &size, sizeof size);
}

void snapshot_map(struct snapshot *snapshot, struct map *map)
{
    size_t capacity = map->capacity, count = snapshot_count(snapshot, map->count);
    SNAPSHOT(snapshot, capacity);
    if (snapshot->loading) {
        map_free(map);
        while (map->capacity < capacity)
            map_grow(map);
        map->count = count;
    }
    for (size_t at = 0; count; count--, at++) {
        while (!snapshot->loading && map->slots[at].value == MAP_ABSENT)
            at++;
        SNAPSHOT(snapshot, at);
        SNAPSHOT(snapshot, map->slots[at & (map->capacity - 1)]);
    }
}

void snapshot_text(struct snapshot *snapshot, const char **text, struct arena *arena)
{
    size_t size = snapshot_count(snapshot, !snapshot->loading && *text ? strlen(*text) + 1 : 0);
    if (snapshot->loading)
        *text = size ? arena_zeroed(arena, size + 1) : NULL;
    snapshot_bytes(snapshot, (char *)*text, size);
}
