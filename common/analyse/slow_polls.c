#include "common/analyse/slow_polls.h"

struct thread_polls {
    int64_t own, until;                   /* How long it has polled, and when it last did. */
    __int128_t awaited;                   /* How long others have polled for it. */
    struct worst_instance worst;          /* The longest of those rows, */
    struct call_place place, cause_place; /* with its last poll, and this thread's call. */
};

void slow_polls_add(struct slow_polls *polls, const struct call *call, const struct call *cause)
{
    if (call->slowly_since == call->since)
        return;
    const struct time_window *window = &polls->threads->window;
    GROW_TO(polls->items, polls->capacity, polls->threads->count);
    struct thread_polls *waiter = &polls->items[call->thread->index],
                        *other = &polls->items[cause->thread->index];
    int64_t from = window_clip(window, MAX(call->slowly_since, waiter->until));
    int64_t until = window_clip(window, MIN(cause->enter, call->since)), time = until - from;
    if (time <= 0)
        return;
    polls->time += time;
    polls->count += waiter->until <= call->slowly_since;
    waiter->own += time;
    waiter->until = until;
    other->awaited += time;
    if (time <= other->worst.time)
        return;
    other->worst = (struct worst_instance){.from = from,
                                           .to = window_clip(window, call->leave),
                                           .wait_from = from,
                                           .time = time,
                                           .waiter = call->thread->process,
                                           .cause = cause->thread->process,
                                           .caller = call->place.caller};
    other->place = call->place;
    other->cause_place = cause->place;
}

struct finding slow_polls_finding(const struct slow_polls *polls, struct thread *const *sorted)
{
    struct thread_polls most = {0};
    size_t ranks = 0;
    uint32_t counted = NONE;
    for (size_t i = 0; i < polls->threads->count; i++) {
        if (sorted[i]->index >= polls->capacity)
            continue;
        const struct thread_polls *one = &polls->items[sorted[i]->index];
        if (one->awaited && (!most.awaited || one->awaited - one->own > most.awaited - most.own))
            most = *one;
        if (one->own && sorted[i]->rank != counted) {
            counted = sorted[i]->rank;
            ranks++;
        }
    }
    return (struct finding){.kind = WAIT_POLLING,
                            .cause = most.worst.cause,
                            .call = most.place.value,
                            .site = most.place.site,
                            .cause_call = most.cause_place.value,
                            .cause_site = most.cause_place.site,
                            .function = NONE,
                            .causing_ranks = 1,
                            .waiting_ranks = ranks,
                            .count = polls->count,
                            .direct = polls->time,
                            .time = polls->time,
                            .worst = most.worst};
}
