#include "common/analyse/waits.h"

#include <string.h>

enum {
    KEPT_MEETINGS = 6
};

struct thread_waits {
    struct journal journal;
    struct attended_meeting {
        struct meeting meeting;
        struct tally tally;
    } meetings[KEPT_MEETINGS]; /* The latest comes first. */
};

/* When two threads last met, and how much each had waited by then. */
struct pair_meeting {
    int64_t time;
    struct tally tallies[2];
};

static struct thread_waits *waits_of_thread(struct waits_log *log, const struct thread *thread)
{
    GROW_TO(log->items, log->capacity, thread->index);
    return &log->items[thread->index];
}

struct journal *waits_of(struct waits_log *log, const struct thread *thread)
{
    return &waits_of_thread(log, thread)->journal;
}

/* The last two of a communicator are kept, since others may still be settling the last. Else the meeting with
 * the fewest members makes room. */
void waits_meet(struct waits_log *log, const struct thread *thread, struct meeting meeting)
{
    struct attended_meeting *meetings = waits_of_thread(log, thread)->meetings;
    size_t dropped = 0;
    for (size_t i = 0, alike = 0; i < KEPT_MEETINGS && alike < 2; i++) {
        alike += meetings[i].meeting.series == meeting.series;
        if (alike == 2 || meetings[i].meeting.size <= meetings[dropped].meeting.size)
            dropped = i;
    }
    memmove(meetings + 1, meetings, dropped * sizeof *meetings);
    meetings[0] = (struct attended_meeting){meeting, thread->tally};
}

/* The latest collective operation that both were in before the cause's call. The waiter's tally comes first.
 */
static struct pair_meeting last_common_meeting(struct waits_log *log, const struct thread *waiter,
                                               const struct call *cause)
{
    GROW_TO(log->items, log->capacity, MAX(waiter->index, cause->thread->index));
    const struct attended_meeting *own = log->items[waiter->index].meetings,
                                  *other = log->items[cause->thread->index].meetings;
    for (size_t i = 0; i < KEPT_MEETINGS && own[i].meeting.size; i++)
        for (size_t k = 0;
             k < KEPT_MEETINGS && other[k].meeting.serial && own[i].meeting.time <= cause->enter; k++)
            if (other[k].meeting.serial == own[i].meeting.serial)
                return (struct pair_meeting){own[i].meeting.time, {own[i].tally, other[k].tally}};
    return (struct pair_meeting){.time = log->first_meeting};
}

/* Returns the last wait of one for the other, with the tally of the lower index first. If there is none, it
 * returns room for one if `adding`, and else NULL. */
static struct pair_meeting *find_pair(struct waits_log *log, const struct thread *one,
                                      const struct thread *other, bool adding)
{
    struct key key = {MIN(one->index, other->index), MAX(one->index, other->index), 0};
    uint64_t index = map_get(&log->pair_index, key);
    if (index != MAP_ABSENT || !adding)
        return index == MAP_ABSENT ? NULL : &log->pairs[index];
    if (log->pair_index.count >= log->limit) {
        map_free(&log->pair_index);
        log->pair_index = (struct map){0};
    }
    index = log->pair_index.count;
    map_set(&log->pair_index, key, index);
    GROW_TO(log->pairs, log->pair_capacity, index);
    log->pairs[index].time = INT64_MIN;
    return &log->pairs[index];
}

void waits_add(struct waits_log *log, struct call *call, struct holdup holdup)
{
    struct thread *thread = call->thread;
    const struct call *cause = holdup.cause;
    struct tally of_cause = cause->state >= CALL_IS_SETTLED ? cause->before : cause->thread->tally;
    struct pair_meeting met = last_common_meeting(log, thread, cause);
    struct pair_meeting *pair = find_pair(log, thread, cause->thread, !holdup.all_meet);
    bool own = thread->index > cause->thread->index;
    if (pair && pair->time > met.time && pair->tallies[!own].count <= of_cause.count)
        met = (struct pair_meeting){pair->time, {pair->tallies[own], pair->tallies[!own]}};

    int64_t length = holdup.until - holdup.from, cause_waited = of_cause.time - met.tallies[1].time;
    int64_t passed = MAX(MIN(cause_waited - (thread->tally.time - met.tallies[0].time), length), 0);
    struct wait *wait = journal_add(log->threads->file, waits_of(log, thread), sizeof *wait);
    *wait = (struct wait){.enter = call->since,
                          .leave = call->leave,
                          .start = holdup.from,
                          .length = length,
                          .direct = length - passed,
                          .met = met.time,
                          .cause_enter = cause->enter,
                          .place = call->place,
                          .cause_call = cause->place.value,
                          .cause_site = cause->place.site,
                          .cause = cause->thread->index,
                          .first_passed = (uint32_t)met.tallies[1].count,
                          .passed_count = passed ? (uint32_t)(of_cause.count - met.tallies[1].count) : 0,
                          .passed_time = (float)cause_waited,
                          .kind = (uint8_t)holdup.kind,
                          .counts = holdup.counts};
    *(uint32_t *)journal_add(log->threads->file, &log->order, sizeof thread->index) = thread->index;

    /* The pauses of a polling loop are part of the wait, but were never part of its calls. */
    int64_t explained = wait_time(&log->threads->window, wait);
    int64_t whole = window_overlap(&log->threads->window, call->since, call->leave);
    if (call->since < call->enter && whole)
        explained = (int64_t)((__int128_t)explained * call->unexplained / whole);
    call->unexplained -= explained;
    thread->tally = (struct tally){thread->tally.time + length, thread->tally.count + 1};
    thread->waited_until = holdup.until;
    if (pair && !holdup.all_meet) {
        pair->time = holdup.until;
        pair->tallies[own] = thread->tally;
        pair->tallies[!own] = of_cause;
    }
}

void waits_free(struct waits_log *log)
{
    for (size_t i = 0; i < log->capacity; i++)
        journal_free(&log->items[i].journal);
    journal_free(&log->order);
    map_free(&log->pair_index);
    free(log->items);
    free(log->pairs);
}
