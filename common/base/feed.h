/* A seam between two stages: a thread fills a few numbered slots in turn, ahead of their consumer. */
#ifndef TOPAJE_FEED_H
#define TOPAJE_FEED_H

#include <pthread.h>
#include <stdbool.h>

enum {
    FEED_SLOTS = 32
};

/* Fills one slot. Returns false if it is the last. */
typedef bool feed_fill(void *user, unsigned slot);

struct feed;

/* With `threaded` false, or if no thread can be had, feed_next() does the filling itself. */
struct feed *feed_open(feed_fill *fill, void *user, bool threaded);
/* Gives back the previous slot and waits for the next. Returns -1 after the last. */
int feed_next(struct feed *feed);
/* Whether feed_next() would return at once. */
bool feed_is_ready(struct feed *feed);
void feed_close(struct feed *feed);

/* Starts a thread that takes no signal meant for the process. */
bool thread_start(pthread_t *thread, void *(*run)(void *), void *user);

#endif
