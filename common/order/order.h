/*
 * Puts a stream in order in two readings. The first sets aside the late events, those that are earlier than
 * one before them; the second skips them where they stand and takes them, sorted, where they belong. So a
 * sorted file needs no room, and a nearly sorted one little.
 */
#ifndef TOPAJE_ORDER_H
#define TOPAJE_ORDER_H

#include "common/model/reader.h"

struct order;

struct keyed_event {
    int64_t key; /* The time at which it belongs in the order. */
    struct event event;
};

/* Replaces the batch with the stream's next events, at least one. False at the end. */
typedef bool order_fetch(void *user, struct events *batch);

struct order *order_open(enum stream_order kind, struct diagnostics *diagnostics, order_fetch *fetch,
                         void *user);
/* The first reading, batch by batch. Leaves only the late events in the batch. */
void order_sift(struct order *order, struct events *batch);
/* Starts a later reading, once the stream is rewound. */
void order_start(struct order *order);
/* Replaces `out` with the next events in order, about `want` of them. False at the end. */
bool order_read(struct order *order, struct events *out, size_t want);
/* How far an event's time may lie before its place in the order. */
int64_t order_step_back(const struct order *order);

/* The late events in order, by their position from 0. NULL past the last. Each is valid until the next call.
 */
struct late_list {
    const struct keyed_event *(*at)(void *user, uint64_t position);
    void *user;
};

/* After the first reading: its late events. Positions must be asked for in turn; then order_start() again. */
struct late_list order_late_list(struct order *order);
/* Takes the place of the first reading. */
void order_borrow_late_list(struct order *order, struct late_list list);
/* Saves or loads the place in a later reading, apart from the stream's own. Loading needs a borrowed list. */
void order_snapshot(struct order *order, struct attribute_store *store, struct snapshot *snapshot);
void order_close(struct order *order);

#endif
