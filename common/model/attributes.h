/*
 * Typed values by name, which an event or a container may carry. Their lists are kept aside, the older ones
 * in a temporary file, and an event holds only a handle. So no stage has to know of them, and memory stays
 * flat.
 */
#ifndef TOPAJE_ATTRIBUTES_H
#define TOPAJE_ATTRIBUTES_H

#include "common/base/diagnostics.h"
#include "common/base/snapshot.h"
#include "common/model/event.h"

struct attribute {
    uint32_t key;     /* See defs_key(). */
    bool at_end;      /* In a link's list: it came with the RECEIVE. */
    const char *text; /* With a closing NUL; or NULL, and then it is `number`. */
    size_t length;
    struct number number;
};

/* A list being made or read. Starts zeroed, and may be used again. */
struct attribute_list {
    uint8_t *bytes;
    size_t size, capacity, next;
};

void attribute_list_add(struct attribute_list *list, const struct attribute *attribute);
/* False after the last. A text is valid until the list changes. */
bool attribute_list_next(struct attribute_list *list, struct attribute *attribute);
void attribute_list_free(struct attribute_list *list);

static inline void attribute_list_add_text(struct attribute_list *list, uint32_t key, const char *text,
                                           size_t length)
{
    attribute_list_add(list, &(struct attribute){.key = key, .text = text, .length = length});
}

static inline void attribute_list_add_number(struct attribute_list *list, uint32_t key, struct number number)
{
    attribute_list_add(list, &(struct attribute){.key = key, .number = number});
}

/* All lists of a run. Any thread may use it. */
struct attribute_store;

struct attribute_store *attribute_store_open(void);
/* Empties the list, and returns its handle: 0 if it held nothing. */
uint32_t attribute_store_put(struct attribute_store *store, struct attribute_list *list);
/* Replaces the list by the one of that handle, which is empty for 0. */
void attribute_store_get(struct attribute_store *store, uint32_t handle, struct attribute_list *list);
/* After the handle itself is saved or loaded: saves its list, or stores the list again and changes the
 * handle. */
void attribute_store_snapshot(struct attribute_store *store, uint32_t *handle, struct snapshot *snapshot);
/* Saves or loads a batch with its attributes. */
void events_snapshot(struct events *events, struct attribute_store *store, struct snapshot *snapshot);
/* Refuses the run if the store is full, or its file has failed. */
void attribute_store_check(struct attribute_store *store, struct diagnostics *diagnostics);
void attribute_store_close(struct attribute_store *store);

#endif
