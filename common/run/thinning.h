/*
 * Sets aside the events that a writer gets, and gives them again without those that matter least.
 *
 * A state matters by its duration. Links, instants and counter samples are spread evenly over the time of
 * their timeline. All four kinds of item lose about the same share, but a rare kind is spared.
 */
#ifndef TOPAJE_THINNING_H
#define TOPAJE_THINNING_H

#include "common/model/defs.h"

enum item_kind {
    ITEM_STATE,
    ITEM_LINK,
    ITEM_SAMPLE,
    ITEM_INSTANT,
    ITEM_KINDS, /* Also for an event that only goes with an item. */
};

struct thinned {
    uint64_t all[ITEM_KINDS], kept[ITEM_KINDS];
    int64_t longest_dropped; /* No state that was left out lasts longer. */
};

/* The kind of item that the event begins. */
enum item_kind item_kind_of(const struct event *event);

struct thinning;

/* A failure of its temporary file refuses the run. */
struct thinning *thinning_open(const struct defs *defs, struct diagnostics *diagnostics);
void thinning_add(struct thinning *thinning, const struct event *event);
/* No more than about so many items will be asked for, so the rest need not be set aside. */
void thinning_expect_at_most(struct thinning *thinning, uint64_t items);
/* Ends the adding. Returns how many items there were. */
uint64_t thinning_finish(struct thinning *thinning);
/* Hands about that many items to `write`, in the order in which their events came. May be called again. */
struct thinned thinning_replay(struct thinning *thinning, uint64_t items,
                               void (*write)(void *writer, const struct event *events, size_t count),
                               void *writer);
/* During a replay: no event that is still to come starts before this time. */
int64_t thinning_earliest_to_come(const struct thinning *thinning);
void thinning_close(struct thinning *thinning);

#endif
