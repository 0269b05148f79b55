#include "common/model/event.h"

#include <string.h>

const char *const link_names[LINK_KINDS] = {"PTP", "RMA", "COPY", "TASK", "FORK", "1TN", "NT1", "1TA", "AT1"};

void events_grow(struct events *events, size_t capacity)
{
    events->capacity = MAX(capacity, events->capacity + events->capacity / 2);
    events->items = mem_resize(events->items, events->capacity, sizeof *events->items);
}

void events_free(struct events *events)
{
    free(events->items);
    *events = (struct events){0};
}

void events_add_text(struct events *events, int64_t time, uint32_t track, const char *text, size_t length)
{
    while (length) {
        struct event *piece = events_add(events, EVENT_TEXT, time, track, 0);
        piece->id = (uint32_t)MIN(length, sizeof piece->text);
        memcpy(piece->text, text, piece->id);
        text += piece->id;
        length -= piece->id;
    }
}
