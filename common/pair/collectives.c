/*
 * A member's k-th record goes with the root's k-th. A trace that does not tell communicators apart mixes
 * calls that the member had no part in among the root's, so a call that has all its members is passed over.
 */
#include "common/pair/series.h"

static struct link_end group_end_of(const struct event *event)
{
    return (struct link_end){.time = event->time,
                             .size = event->group.size,
                             .mark = event->group.mark,
                             .track = event->track,
                             .value = event->value,
                             .flags = event->flags,
                             .receives = event->group.to_root == (event->kind == EVENT_ROOT)};
}

static uint64_t rank_of(const struct collectives *all, uint32_t track)
{
    return process_at(all->defs, track_at(all->defs, track)->process)->rank;
}

static void add_link(struct collectives *all, const struct root_call *call, const struct link_end *member)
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

/* `half` is a placeholder if the member's record was given up. */
static void join_member(struct collectives *all, struct series *series, size_t index,
                        struct series_member *member, const struct link_end *half)
{
    series->calls[index].missing--;
    member->next = series->first + index + 1;
    if (!half->placeholder)
        add_link(all, &series->calls[index], half);
}

/* Whether the member's next call is one that was forgotten while it still missed members. It then passes it.
 */
static bool passes_lost_call(struct collectives *all, struct series *series, struct series_member *member)
{
    if (!series->lost_places || member->waiting || member->next >= series->lost_end)
        return false;
    member->next = MAX(member->next, series->lost_start) + 1;
    series->lost_places--;
    all->channels->given_up++;
    return true;
}

static void take_member(struct collectives *all, struct series *series, const struct event *event)
{
    struct link_end half = group_end_of(event), unused;
    if (!half.receives)
        half.serial = all->links->started++;
    struct key key = channel_key(event->value, event->group.comm, track_at(all->defs, event->track)->process,
                                 event->group.root, 0);
    size_t id = series_find_member(all, series, key);
    struct series_member *member = &all->members[id];
    bool issued = member->seen++ < series->first + series->count;
    if (UNLIKELY(passes_lost_call(all, series, member)))
        return;
    size_t index = MAX(member->next, series->first) - series->first;
    while (index < series->count && !series->calls[index].missing)
        index++;
    member->next = series->first + index;
    if (index < series->count && !member->waiting) {
        join_member(all, series, index, member, &half);
    } else if (half.receives && issued && !member->waiting) {
        /* Another member was quicker, and took its place in a call that it had no part in. */
        struct link_end send = series->calls[series->count - 1].root;
        send.serial = all->links->started++;
        links_add(all->links, &send, &half);
    } else {
        half.tag = (uint32_t)member->seen;
        channels_meet(all->channels, key, &half, &unused);
        if (!member->waiting++) {
            GROW_TO(series->waiters, series->waiter_capacity, series->waiter_count);
            series->waiters[series->waiter_count++] = (struct waiter){half.time, (uint32_t)id};
        }
    }
}

static int compare_waiters(const void *left, const void *right)
{
    const struct waiter *a = left, *b = right;
    if (a->since != b->since)
        return COMPARE(a->since, b->since);
    return COMPARE(a->member, b->member);
}

/* The first record that waits. Its `tag` is its number, which shows whether the channels have dropped some.
 */
static struct link_end take_waiting(struct collectives *all, struct series_member *member,
                                    const struct root_call *call)
{
    uint32_t number = (uint32_t)(member->seen - --member->waiting);
    const struct link_end *first = channels_peek(all->channels, member->channel);
    struct link_end half = {.placeholder = true};
    if (first && (int32_t)(first->tag - number) <= 0)
        channels_meet(all->channels, member->channel, &call->root, &half);
    half.tag = 0;
    return half;
}

static void serve_waiters(struct collectives *all, struct series *series)
{
    struct root_call *call = &series->calls[series->count - 1];
    if (series->waiter_count > call->missing)
        qsort(series->waiters, series->waiter_count, sizeof *series->waiters, compare_waiters);
    size_t kept = 0;
    for (size_t i = 0; i < series->waiter_count; i++) {
        struct series_member *member = &all->members[series->waiters[i].member];
        if (call->missing) {
            struct link_end half = take_waiting(all, member, call);
            join_member(all, series, series->count - 1, member, &half);
        }
        const struct link_end *next = channels_peek(all->channels, member->channel);
        if (member->waiting)
            series->waiters[kept++] = (struct waiter){next ? next->time : 0, series->waiters[i].member};
    }
    series->waiter_count = kept;
}

static void take_root(struct collectives *all, struct series *series, const struct event *event)
{
    if (event->group.members < 2)
        return;
    if (series->count == series->capacity) {
        size_t done = all->open_calls > all->channels->limit / 4 ? series->count / 2 : 0;
        while (done < series->count && !series->calls[done].missing)
            done++;
        series_forget_calls(all, series, done >= series->count / 2 ? done : 0);
    }
    if (series->count == series->capacity) { /* Not GROW_TO: many series only ever have one call. */
        series->capacity = MAX(2 * series->capacity, 1);
        series->calls = mem_resize(series->calls, series->capacity, sizeof *series->calls);
    }
    struct root_call *call = &series->calls[series->count++];
    uint32_t others = MIN(event->group.members, LIMIT_TRACKS) - 1;
    *call = (struct root_call){group_end_of(event), others, others};
    all->open_calls++;
    if (!call->root.receives) {
        call->root.serial = all->links->started;
        all->links->started += others;
    }
    serve_waiters(all, series);
}

void collectives_take(struct collectives *all, const struct event *event)
{
    uint32_t root =
        event->kind == EVENT_ROOT ? track_at(all->defs, event->track)->process : event->group.root;
    struct series *series = series_find(all, channel_key(event->value, event->group.comm, NONE, root, 0));
    if (series)
        (event->kind == EVENT_ROOT ? take_root : take_member)(all, series, event);
    else
        all->channels->given_up++;
}

void collectives_finish(struct collectives *all)
{
    for (size_t i = 0; i < all->series_count; i++)
        series_free(all, &all->series[i]);
    free(all->series);
    free(all->members);
    free(all->given_up);
    map_free(&all->index);
    *all = (struct collectives){.defs = all->defs, .channels = all->channels, .links = all->links};
}
