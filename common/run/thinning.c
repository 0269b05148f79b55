#include "common/run/thinning.h"

#include <math.h>

#include "common/base/sorter.h"
#include "common/run/cutoff.h"

enum {
    RANKED_IN_MEMORY = 1 << 17,
    REPLAY_BATCH = 4096,
    RARE_SHARE = 16, /* Each kind may keep at least one in so many of all items that are kept. */
    TIE_BITS = 32,
};

/* How much an event matters is often known only later, so they are sorted back into their order. */
struct ranked_event {
    struct event event;
    importance importance;
    uint64_t order;
    double running_sum;  /* For a sample that is an amount: the sum of its counter's amounts up to it. */
    uint32_t series;     /* Of a sample. */
    enum item_kind kind; /* Whose cutoff applies. */
};

struct ranked_track {
    struct ranked_event
        *open; /* The ENTERs of the open states. Each has the importance of its longest child. */
    size_t depth, capacity;
    struct ranked_event inside; /* An event such as a COLLECTIVE, which goes with the state that ends next; if
                                   its order is not 0. */
    int64_t last_link, last_instant;
};

/* One counter on one track. */
struct series {
    struct ranked_event latest; /* It waits for the next sample. */
    double replayed_sum;
};

struct thinning {
    const struct defs *defs;
    struct sorter *sorter;
    struct cutoffs cutoffs[ITEM_KINDS];
    uint64_t counts[ITEM_KINDS], events, most_wanted;
    importance of_last_link;
    struct ranked_track *tracks;
    size_t track_capacity;
    struct series *series;
    size_t series_count, series_capacity;
    struct map series_index;
    int64_t *earliest; /* For each batch of a replay, the earliest start in it or after it. */
    size_t batch_count, batch_capacity, next_batch;
};

enum item_kind item_kind_of(const struct event *event)
{
    switch (event->kind) {
    case EVENT_ENTER:
        return ITEM_STATE;
    case EVENT_LINK:
        return ITEM_LINK;
    case EVENT_COUNTER:
        return ITEM_SAMPLE;
    case EVENT_INSTANT:
        return ITEM_INSTANT;
    default:
        return ITEM_KINDS;
    }
}

static int in_first_order(const void *left, const void *right, void *user)
{
    (void)user;
    return COMPARE(((const struct ranked_event *)left)->order, ((const struct ranked_event *)right)->order);
}

struct thinning *thinning_open(const struct defs *defs, struct diagnostics *diagnostics)
{
    struct thinning *thinning = mem_zeroed(1, sizeof *thinning);
    thinning->defs = defs;
    thinning->most_wanted = UINT64_MAX;
    thinning->sorter = sorter_open((struct sorting){sizeof(struct ranked_event), RANKED_IN_MEMORY,
                                                    in_first_order, .diagnostics = diagnostics});
    return thinning;
}

void thinning_expect_at_most(struct thinning *thinning, uint64_t items)
{
    thinning->most_wanted = items;
}

static uint64_t count_items(const struct thinning *thinning)
{
    uint64_t all = 0;
    for (enum item_kind kind = 0; kind < ITEM_KINDS; kind++)
        all += thinning->counts[kind];
    return all;
}

static uint64_t quota_of(const struct thinning *thinning, enum item_kind kind, uint64_t items)
{
    uint64_t share = (uint64_t)((__uint128_t)items * thinning->counts[kind] / MAX(count_items(thinning), 1));
    return MAX(share, items / RARE_SHARE);
}

static importance importance_of(uint64_t weight, uint64_t lot)
{
    return (importance)weight << TIE_BITS | (uint32_t)map_mix(lot * 0x9e3779b97f4a7c15U, 0xd6e8feb86659fd93U);
}

/*
 * Think of time as cut in halves, quarters and so on. The weight is that of the coarsest cut between two
 * events. So keeping all down to some weight keeps one event for each stretch of a certain length.
 */
static uint64_t weight_of_gap(int64_t one, int64_t other)
{
    return one == other ? 0 : 64 - (uint64_t)__builtin_clzll((uint64_t)(one ^ other));
}

static void set_aside(struct thinning *thinning, struct ranked_event *ranked, importance worth)
{
    struct cutoffs *cutoffs = &thinning->cutoffs[ranked->kind];
    ranked->importance = worth;
    if (worth < cutoffs->floor)
        return;
    sorter_add(thinning->sorter, ranked);
    if (item_kind_of(&ranked->event) != ITEM_KINDS && cutoffs_offer(cutoffs, worth))
        cutoffs_make_room(cutoffs, quota_of(thinning, ranked->kind, thinning->most_wanted));
}

static void settle_inside(struct thinning *thinning, struct ranked_track *track, importance worth)
{
    if (track->inside.order)
        set_aside(thinning, &track->inside, worth);
    track->inside.order = 0;
}

/* If the state does not end next, its duration so far stands in, since it matters at least that much. */
static void settle_inside_early(struct thinning *thinning, struct ranked_track *track)
{
    int64_t so_far = track->depth ? track->inside.event.time - track->open[track->depth - 1].event.time : 0;
    settle_inside(thinning, track, (importance)MAX(so_far, 0) << TIE_BITS);
}

/* A state that lasts only as long as its child must not lose the tie, or the child would stand without it. */
static void add_leave(struct thinning *thinning, struct ranked_track *track, struct ranked_event *leave)
{
    struct ranked_event *enter = &track->open[--track->depth];
    importance own = importance_of((uint64_t)(leave->event.time - enter->event.time),
                                   (uint64_t)enter->event.time * 31 + enter->event.track);
    importance worth = MAX(own, enter->importance);
    if (track->depth)
        enter[-1].importance = MAX(enter[-1].importance, worth);
    /* The ENTER comes last, since only it can raise the floor. */
    settle_inside(thinning, track, worth);
    set_aside(thinning, leave, worth);
    set_aside(thinning, enter, worth);
}

/* The last sample before a cut is kept, so that the counter has its true value there. */
static void settle_sample(struct thinning *thinning, struct ranked_event *sample, uint64_t weight)
{
    /* An amount until the next sample would be wrong without that one, so such a counter stays or goes as a
     * whole. */
    bool as_a_whole = type_at(thinning->defs, sample->event.sample.type)->samples == SAMPLE_AMOUNT_UNTIL;
    set_aside(thinning, sample,
              as_a_whole ? importance_of(0, sample->series)
                         : importance_of(weight, (uint64_t)sample->event.time * 31 + sample->series));
}

static void add_sample(struct thinning *thinning, struct ranked_event *sample)
{
    struct key key = {sample->event.track, sample->event.sample.type, 0};
    uint64_t index = map_get(&thinning->series_index, key);
    if (index == MAP_ABSENT) {
        map_set(&thinning->series_index, key, index = thinning->series_count++);
        GROW_TO(thinning->series, thinning->series_capacity, index);
    }
    struct ranked_event *latest = &thinning->series[index].latest;
    if (latest->order)
        settle_sample(thinning, latest, weight_of_gap(latest->event.time, sample->event.time));
    sample->series = (uint32_t)index;
    sample->running_sum = latest->running_sum + number_as_real(sample->event.sample.number);
    *latest = *sample;
}

/* For a link or an instant. Returns how much it matters. */
static importance add_point(struct thinning *thinning, struct ranked_event *point, int64_t *last)
{
    importance worth = importance_of(weight_of_gap(*last, point->event.time), thinning->counts[point->kind]);
    *last = point->event.time;
    set_aside(thinning, point, worth);
    return worth;
}

void thinning_add(struct thinning *thinning, const struct event *event)
{
    enum item_kind kind = item_kind_of(event);
    struct ranked_event ranked = {*event, .order = ++thinning->events,
                                  .kind = kind == ITEM_KINDS ? ITEM_STATE : kind};
    GROW_TO(thinning->tracks, thinning->track_capacity, event->track);
    struct ranked_track *track = &thinning->tracks[event->track];
    if (kind != ITEM_KINDS)
        thinning->counts[kind]++;
    if (kind == ITEM_STATE) {
        settle_inside_early(thinning, track);
        GROW_TO(track->open, track->capacity, track->depth);
        track->open[track->depth++] = ranked;
    } else if (event->kind == EVENT_LEAVE) {
        add_leave(thinning, track, &ranked);
    } else if (kind == ITEM_LINK) {
        thinning->of_last_link = add_point(thinning, &ranked, &track->last_link);
    } else if (event->kind == EVENT_ENVELOPE) {
        ranked.kind = ITEM_LINK;
        set_aside(thinning, &ranked, thinning->of_last_link);
    } else if (kind == ITEM_SAMPLE) {
        add_sample(thinning, &ranked);
    } else if (kind == ITEM_INSTANT) {
        add_point(thinning, &ranked, &track->last_instant);
    } else {
        settle_inside_early(thinning, track);
        track->inside = ranked;
    }
}

static void find_earliest_starts(struct thinning *thinning)
{
    uint64_t seen = 0;
    for (const struct ranked_event *ranked = sorter_first(thinning->sorter); ranked;
         ranked = sorter_next(thinning->sorter)) {
        if (seen++ % REPLAY_BATCH == 0) {
            GROW_TO(thinning->earliest, thinning->batch_capacity, thinning->batch_count);
            thinning->earliest[thinning->batch_count++] = INT64_MAX;
        }
        int64_t *earliest = &thinning->earliest[thinning->batch_count - 1];
        *earliest = MIN(*earliest,
                        ranked->event.kind == EVENT_LINK ? link_start(&ranked->event) : ranked->event.time);
    }
    for (size_t i = thinning->batch_count; i > 1; i--)
        thinning->earliest[i - 2] = MIN(thinning->earliest[i - 2], thinning->earliest[i - 1]);
}

uint64_t thinning_finish(struct thinning *thinning)
{
    for (size_t i = 0; i < thinning->track_capacity; i++)
        settle_inside_early(thinning, &thinning->tracks[i]);
    for (size_t i = 0; i < thinning->series_count; i++)
        settle_sample(thinning, &thinning->series[i].latest, 64);
    find_earliest_starts(thinning);
    return count_items(thinning);
}

int64_t thinning_earliest_to_come(const struct thinning *thinning)
{
    return thinning->next_batch < thinning->batch_count ? thinning->earliest[thinning->next_batch]
                                                        : INT64_MAX;
}

/* A sample that is the amount since the last one takes on the amounts of those that were left out before it.
 */
static void add_dropped_amounts(struct thinning *thinning, const struct ranked_event *ranked,
                                struct event *sample)
{
    if (type_at(thinning->defs, sample->sample.type)->samples != SAMPLE_AMOUNT_SINCE)
        return;
    double *replayed = &thinning->series[ranked->series].replayed_sum,
           amount = ranked->running_sum - *replayed;
    bool whole = amount == floor(amount) && fabs(amount) < 0x1p63;
    sample->sample.number = whole ? number_integer((int64_t)amount) : number_real(amount);
    *replayed = ranked->running_sum;
}

static void replay_one(struct thinning *thinning, const struct ranked_event *ranked, struct events *batch,
                       struct thinned *thinned)
{
    enum item_kind kind = item_kind_of(&ranked->event);
    struct event *event = events_copy(batch, &ranked->event);
    if (kind != ITEM_KINDS)
        thinned->kept[kind]++;
    if (kind == ITEM_SAMPLE)
        add_dropped_amounts(thinning, ranked, event);
}

struct thinned thinning_replay(struct thinning *thinning, uint64_t items,
                               void (*write)(void *writer, const struct event *events, size_t count),
                               void *writer)
{
    struct thinned thinned = {0};
    importance cutoffs[ITEM_KINDS];
    for (enum item_kind kind = 0; kind < ITEM_KINDS; kind++) {
        cutoffs[kind] = cutoff_for(&thinning->cutoffs[kind], quota_of(thinning, kind, items));
        thinned.all[kind] = thinning->counts[kind];
    }
    thinned.longest_dropped = (int64_t)MIN(cutoffs[ITEM_STATE] >> TIE_BITS, INT64_MAX);
    for (size_t i = 0; i < thinning->series_count; i++)
        thinning->series[i].replayed_sum = 0;
    struct events batch = {0};
    const struct ranked_event *ranked = items ? sorter_first(thinning->sorter) : NULL;
    for (thinning->next_batch = 0; ranked; thinning->next_batch++) {
        batch.count = 0;
        for (size_t i = 0; ranked && i < REPLAY_BATCH; i++, ranked = sorter_next(thinning->sorter))
            if (ranked->importance >= cutoffs[ranked->kind])
                replay_one(thinning, ranked, &batch, &thinned);
        if (batch.count)
            write(writer, batch.items, batch.count);
    }
    events_free(&batch);
    return thinned;
}

void thinning_close(struct thinning *thinning)
{
    sorter_close(thinning->sorter);
    for (enum item_kind kind = 0; kind < ITEM_KINDS; kind++)
        free(thinning->cutoffs[kind].sample);
    for (size_t i = 0; i < thinning->track_capacity; i++)
        free(thinning->tracks[i].open);
    free(thinning->tracks);
    free(thinning->series);
    map_free(&thinning->series_index);
    free(thinning->earliest);
    free(thinning);
}
