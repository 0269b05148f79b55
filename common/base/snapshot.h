/* State as bytes. One function both saves and loads a thing, so that the two cannot disagree. */
#ifndef TOPAJE_SNAPSHOT_H
#define TOPAJE_SNAPSHOT_H

#include "common/base/map.h"

/* Starts zeroed for saving. For loading, `bytes` and `size` are what was saved. */
struct snapshot {
    uint8_t *bytes;
    size_t size, capacity, next;
    bool loading;
    bool failed; /* Loading went past the end, and gave zeros. */
};

/* Plain bytes only: no pointers. */
void snapshot_bytes(struct snapshot *snapshot, void *bytes, size_t size);
#define SNAPSHOT(snapshot, thing) snapshot_bytes(snapshot, &(thing), sizeof(thing))

/* Returns the count that was saved or loaded. Each thing counted must take at least a byte after it. */
size_t snapshot_count(struct snapshot *snapshot, size_t count);

/* An array of GROW_TO(), with `count` items in use. */
#define SNAPSHOT_ARRAY(snapshot, items, count, capacity)           \
    do {                                                           \
        size_t in_use = snapshot_count(snapshot, count);           \
        if (in_use)                                                \
            GROW_TO(items, capacity, in_use - 1);                  \
        if (&(count) != (void *)&(capacity))                       \
            (count) = (__typeof__(count))in_use;                   \
        snapshot_bytes(snapshot, items, in_use * sizeof *(items)); \
    } while (0)

/* Around a part that loading may pass over. snapshot_end_part() takes what snapshot_begin_part() returned. */
size_t snapshot_begin_part(struct snapshot *snapshot);
void snapshot_end_part(struct snapshot *snapshot, size_t part);

/* Loading replaces the map, by one whose slots are in the same order. */
void snapshot_map(struct snapshot *snapshot, struct map *map);
/* A text or NULL. A loaded one lives in the arena. */
void snapshot_text(struct snapshot *snapshot, const char **text, struct arena *arena);

#endif
