/*
 * A member's k-th record goes with the root's k-th. A trace that does not tell communicators apart mixes
 * calls that the member had no part in among the root's, so a call that has all its members is passed over.
 */
#include "common/pair/collectives.h"

#include <string.h>

struct call {
    struct link_end root;
    uint32_t others, missing;
};

/* The calls of one kind that one process is root of, on one communicator. */
struct series {
    struct call *calls; /* Those from number `first` on. */
    size_t count, capacity;
    uint64_t first;
    struct waiter {
        int64_t since;
        uint32_t member;
    } * waiters;
    size_t waiter_count, waiter_capacity;
};

struct member {
    struct key channel;
    uint64_t seen, next; /* Its records so far; the first call that it may still be part of. */
    bool listed;
};

static struct link_end end_of(const struct event *event)
{
    return (struct link_end){.time = event->time,
                             .size = event->group.size,
                             .mark = event->group.mark,
                             .track = event->track,
                             .value = event->value,
                             .flags = event->flags,
                             .receives = event->group.to_root == (event->kind == EVENT_ROOT)};
}

static size_t find(struct collectives *all, struct key key, size_t *count)
{
    struct map_slot *slot = map_slot(&all->index, key);
    if (slot->value == MAP_ABSENT)
        map_fill(&all->index, slot, key, (*count)++);
    return slot->value;
}

static uint64_t rank_of(const struct collectives *all, uint32_t track)
{
    return process_at(all->defs, track_at(all->defs, track)->process)->rank;
}

static void add_link(struct collectives *all, const struct call *call, const struct link_end *member)
{
    if (!member->receives) {
        links_add(all->links, member, &call->root);
        return;
    }
    /* The root's serial numbers go to the members in the order of their ranks. */
    struct link_end send = call->root;
    uint64_t rank = rank_of(all, member->track);
    send.serial += MIN(rank - (rank > rank_of(all, send.track)), call->others - 1U);
    links_add(all->links, &send, member);
}

static void join(struct collectives *all, struct series *series, size_t index, struct member *member,
                 const struct link_end *half)
{
    series->calls[index].missing--;
    member->next = series->first + index + 1;
    add_link(all, &series->calls[index], half);
}

static void take_member(struct collectives *all, struct series *series, const struct event *event)
{
    struct link_end half = end_of(event), unused;
    if (!half.receives)
        half.serial = all->links->started++;
    struct key key = channel_key(event->value, event->group.comm, track_at(all->defs, event->track)->process,
                                 event->group.root, 0);
    size_t id = find(all, key, &all->member_count);
    GROW_TO(all->members, all->member_capacity, id);
    struct member *member = &all->members[id];
    member->channel = key;
    bool issued = member->seen++ < series->first + series->count;
    size_t index = MAX(member->next, series->first) - series->first;
    while (index < series->count && !series->calls[index].missing)
        index++;
    if (index < series->count && !member->listed) {
        join(all, series, index, member, &half);
    } else if (half.receives && issued && !member->listed) {
        /* Another member was quicker, and took its place in a call that it had no part in. */
        struct link_end send = series->calls[series->count - 1].root;
        send.serial = all->links->started++;
        links_add(all->links, &send, &half);
    } else {
        channels_meet(all->channels, key, &half, &unused);
        if (!member->listed) {
            GROW_TO(series->waiters, series->waiter_capacity, series->waiter_count);
            series->waiters[series->waiter_count++] = (struct waiter){half.time, (uint32_t)id};
        }
        member->listed = true;
    }
}

static int compare_waiters(const void *left, const void *right)
{
    const struct waiter *a = left, *b = right;
    if (a->since != b->since)
        return a->since < b->since ? -1 : 1;
    return a->member < b->member ? -1 : 1;
}

static void serve_waiters(struct collectives *all, struct series *series)
{
    struct call *call = &series->calls[series->count - 1];
    if (series->waiter_count > call->missing)
        qsort(series->waiters, series->waiter_count, sizeof *series->waiters, compare_waiters);
    size_t kept = 0;
    for (size_t i = 0; i < series->waiter_count; i++) {
        struct member *member = &all->members[series->waiters[i].member];
        struct link_end half;
        if (call->missing && channels_peek(all->channels, member->channel) &&
            channels_meet(all->channels, member->channel, &call->root, &half) == MEETING_PAIRED)
            join(all, series, series->count - 1, member, &half);
        const struct link_end *next = channels_peek(all->channels, member->channel);
        member->listed = next != NULL;
        if (next)
            series->waiters[kept++] = (struct waiter){next->time, series->waiters[i].member};
    }
    series->waiter_count = kept;
}

static void forget_calls(struct collectives *all, struct series *series, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (series->calls[i].missing)
            channels_count_unpaired(all->channels, &series->calls[i].root);
    series->count -= count;
    series->first += count;
    all->open_calls -= count;
    if (count)
        memmove(series->calls, series->calls + count, series->count * sizeof *series->calls);
}

static void take_root(struct collectives *all, struct series *series, const struct event *event)
{
    if (event->group.members < 2)
        return;
    if (series->count == series->capacity) {
        size_t done = all->open_calls > all->channels->limit / 4 ? series->count / 2 : 0;
        while (done < series->count && !series->calls[done].missing)
            done++;
        forget_calls(all, series, done >= series->count / 2 ? done : 0);
    }
    GROW_TO(series->calls, series->capacity, series->count);
    struct call *call = &series->calls[series->count++];
    uint32_t others = MIN(event->group.members, LIMIT_TRACKS) - 1;
    *call = (struct call){end_of(event), others, others};
    all->open_calls++;
    if (!call->root.receives) {
        call->root.serial = all->links->started;
        all->links->started += others;
    }
    serve_waiters(all, series);
}

void collectives_take(struct collectives *all, const struct event *event)
{
    if (all->series_count * 4 + all->member_count > all->channels->limit)
        collectives_finish(all); /* Only with a new communicator for each call. */
    uint32_t root =
        event->kind == EVENT_ROOT ? track_at(all->defs, event->track)->process : event->group.root;
    size_t id = find(all, channel_key(event->value, event->group.comm, NONE, root, 0), &all->series_count);
    GROW_TO(all->series, all->series_capacity, id);
    (event->kind == EVENT_ROOT ? take_root : take_member)(all, &all->series[id], event);
}

void collectives_finish(struct collectives *all)
{
    for (size_t i = 0; i < all->series_count; i++) {
        forget_calls(all, &all->series[i], all->series[i].count);
        free(all->series[i].calls);
        free(all->series[i].waiters);
    }
    free(all->series);
    free(all->members);
    map_free(&all->index);
    *all = (struct collectives){.defs = all->defs, .channels = all->channels, .links = all->links};
}
