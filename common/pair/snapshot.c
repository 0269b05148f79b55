/* The pairing stage in an index. */
#include "common/pair/pairing.h"
#include "common/pair/series.h"

static void snapshot_channels(struct channels *channels, struct attribute_store *store,
                              struct snapshot *snapshot)
{
    snapshot_map(snapshot, &channels->unpaired);
    snapshot_map(snapshot, &channels->queues);
    SNAPSHOT_ARRAY(snapshot, channels->halves, channels->used, channels->capacity);
    for (size_t i = 0; i < channels->used; i++)
        attribute_store_snapshot(store, &channels->halves[i].attributes, snapshot);
    SNAPSHOT(snapshot, channels->given_up);
    SNAPSHOT(snapshot, channels->waiting);
    SNAPSHOT(snapshot, channels->free_list);
    SNAPSHOT(snapshot, channels->births);
}

/* The capacity of its calls is kept, since it decides when the old ones are forgotten. */
static void snapshot_series(struct series *series, struct attribute_store *store, struct snapshot *snapshot)
{
    struct series plain = snapshot->loading ? (struct series){0} : *series;
    plain.calls = NULL;
    plain.waiters = NULL;
    plain.waiter_capacity = 0;
    SNAPSHOT(snapshot, plain);
    if (snapshot->loading) {
        *series = plain;
        series->calls = mem_resize(NULL, series->capacity, sizeof *series->calls);
    }
    snapshot_bytes(snapshot, series->calls, series->count * sizeof *series->calls);
    for (size_t i = 0; i < series->count; i++)
        attribute_store_snapshot(store, &series->calls[i].root.attributes, snapshot);
    SNAPSHOT_ARRAY(snapshot, series->waiters, series->waiter_count, series->waiter_capacity);
}

static void snapshot_collectives(struct collectives *all, struct snapshot *snapshot)
{
    if (snapshot->loading)
        collectives_finish(all);
    snapshot_map(snapshot, &all->index);
    all->series_count = snapshot_count(snapshot, all->series_count);
    for (size_t i = 0; i < all->series_count; i++) {
        GROW_TO(all->series, all->series_capacity, i);
        snapshot_series(&all->series[i], all->defs->attributes, snapshot);
    }
    SNAPSHOT_ARRAY(snapshot, all->members, all->member_count, all->member_capacity);
    SNAPSHOT(snapshot, all->open_calls);
    SNAPSHOT(snapshot, all->weight_added);
    SNAPSHOT(snapshot, all->kept);
    size_t words = snapshot_count(snapshot, all->given_up ? GIVEN_UP_BITS / 64 : 0);
    if (words && !all->given_up)
        all->given_up = mem_zeroed(words, sizeof *all->given_up);
    snapshot_bytes(snapshot, all->given_up, words * sizeof *all->given_up);
}

static void snapshot_ring(struct pair *pair, struct snapshot *snapshot)
{
    SNAPSHOT(snapshot, pair->head);
    SNAPSHOT(snapshot, pair->tail);
    SNAPSHOT(snapshot, pair->capacity);
    if (snapshot->loading)
        pair->ring = mem_resize(pair->ring, pair->capacity, sizeof *pair->ring);
    for (uint64_t position = pair->head; position < pair->tail; position++) {
        SNAPSHOT(snapshot, *held_at(pair, position));
        attribute_store_snapshot(pair->defs->attributes, &held_at(pair, position)->event.attributes,
                                 snapshot);
    }
    snapshot_map(snapshot, &pair->requests);
    SNAPSHOT(snapshot, pair->abandoned);
    SNAPSHOT(snapshot, pair->late);
    SNAPSHOT(snapshot, pair->void_postings);
    SNAPSHOT(snapshot, pair->any_posted);
    SNAPSHOT(snapshot, pair->any_completed);
}

/* A stage that leaves out all links has no state, so it loads none. */
void pair_snapshot(struct stage *stage, struct snapshot *snapshot)
{
    struct pair *pair = (struct pair *)stage;
    size_t part = snapshot_begin_part(snapshot);
    if (!pair->plan.no_links) {
        snapshot_collectives(&pair->collectives,
                             snapshot); /* First, since dropping the old ones counts them. */
        snapshot_channels(&pair->channels, pair->defs->attributes, snapshot);
        snapshot_ring(pair, snapshot);
        SNAPSHOT(snapshot, pair->links.started);
        SNAPSHOT(snapshot, pair->links.backward);
        SNAPSHOT(snapshot, pair->links.backward_others);
        SNAPSHOT(snapshot, pair->links.renamed);
        SNAPSHOT(snapshot, pair->links.latest);
    }
    snapshot_end_part(snapshot, part);
}
