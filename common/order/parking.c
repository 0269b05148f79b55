#include "common/order/parking.h"

#include <string.h>

enum {
    SHORT_BYTES = offsetof(struct event, half),
    WRITE_BYTES = 1 << 18,
    TYPICAL_BYTES = 32
};

static size_t stored_size(uint8_t kind, uint16_t flags)
{
    return kind <= EVENT_TOUCH && !flags ? SHORT_BYTES : sizeof(struct event);
}

struct parked parking_begin(const struct parking *parking)
{
    return (struct parked){parking->spill.size, parking->spill.size};
}

static void flush(struct parking *parking)
{
    if (parking->size)
        spill_write(&parking->spill, parking->bytes, parking->size);
    parking->size = 0;
}

void parking_put(struct parking *parking, const struct events *batch)
{
    GROW_TO(parking->bytes, parking->capacity, parking->size + batch->count * sizeof(struct event));
    uint8_t *at = parking->bytes + parking->size;
    for (const struct event *event = batch->items, *end = event + batch->count; event < end; event++) {
        memcpy(at, event, sizeof *event);
        at += stored_size(event->kind, event->flags);
    }
    parking->size = (size_t)(at - parking->bytes);
    if (parking->size >= WRITE_BYTES)
        flush(parking);
}

void parking_end(struct parking *parking, struct parked *parked)
{
    flush(parking);
    parked->end = parking->spill.size;
}

bool parking_read(struct parking *parking, struct parked *parked, struct events *out, size_t want)
{
    size_t size = MIN(parked->end - parked->next, want * TYPICAL_BYTES + sizeof(struct event)), at = 0;
    GROW_TO(parking->bytes, parking->capacity, size + sizeof(struct event));
    if (!size || !spill_read(&parking->spill, parked->next, parking->bytes, size))
        return false;
    struct event *event = events_room(out, want);
    for (const struct event *end = event + want; event < end && at + SHORT_BYTES <= size; event++) {
        memcpy(event, parking->bytes + at, sizeof *event); /* Nothing reads the rest of a short one. */
        size_t stored = stored_size(event->kind, event->flags);
        if (at + stored > size)
            break;
        at += stored;
    }
    out->count = (size_t)(event - out->items);
    parked->next += at;
    return parked->next < parked->end;
}

void parking_free(struct parking *parking)
{
    spill_free(&parking->spill);
    free(parking->bytes);
}
