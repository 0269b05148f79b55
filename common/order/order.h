/*
 * Puts a stream in order in two readings. The first sets aside the late events, those that are earlier than
 * one before them; the second skips them where they stand and takes them, sorted, where they belong. So a
 * sorted file needs no room, and a nearly sorted one little.
 */
#ifndef TOPAJE_ORDER_H
#define TOPAJE_ORDER_H

#include "common/model/reader.h"

struct order;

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
void order_close(struct order *order);

#endif
