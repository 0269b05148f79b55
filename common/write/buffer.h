/* Bytes that a writer gathers before it writes them. Starts zeroed, and `bytes` is released with free(). */
#ifndef TOPAJE_BUFFER_H
#define TOPAJE_BUFFER_H

#include <string.h>

#include "common/base/mem.h"

struct buffer {
    char *bytes;
    size_t size, capacity;
};

/* Room for `more` bytes at the end. The caller tells buffer_end_at() where it stopped. */
static inline char *buffer_room(struct buffer *buffer, size_t more)
{
    GROW_TO(buffer->bytes, buffer->capacity, buffer->size + more);
    return buffer->bytes + buffer->size;
}

static inline void buffer_end_at(struct buffer *buffer, const char *end)
{
    buffer->size = (size_t)(end - buffer->bytes);
}

static inline void buffer_add(struct buffer *buffer, const void *bytes, size_t size)
{
    if (size)
        buffer_end_at(buffer, mempcpy(buffer_room(buffer, size), bytes, size));
}

#endif
