#include "common/order/sorter.h"

#include "common/base/spill.h"
#include "common/order/tickets.h"
#include "common/order/tournament.h"

enum {
    MIN_READ = 16
};

struct run {
    uint64_t start, next, end; /* In the spill. */
    struct keyed_event *buffer, *at, *stop;
};

struct sorter {
    struct spill spill;
    size_t run_events, read_events;
    struct keyed_event *held; /* The run being gathered; then the only run, or the buffers of all. */
    size_t count, capacity;
    struct run *runs;
    size_t run_count, run_capacity;
    struct tournament tournament;
    size_t winner;
    bool finished;
};

struct sorter *sorter_open(struct diagnostics *diagnostics, size_t run_events)
{
    struct sorter *sorter = mem_zeroed(1, sizeof *sorter);
    sorter->spill.diagnostics = diagnostics;
    sorter->run_events = run_events;
    return sorter;
}

static void sort_held(struct sorter *sorter)
{
    struct ticket *room = mem_resize(NULL, 2 * sorter->count, sizeof *room);
    for (size_t i = 0; i < sorter->count; i++)
        room[i] = (struct ticket){sorter->held[i].key, i};
    struct ticket *tickets = tickets_sort(room, sorter->count);
    for (size_t start = 0; start < sorter->count; start++) { /* Moves them in place, cycle by cycle. */
        struct keyed_event first = sorter->held[start];
        for (size_t at = start, from; (from = tickets[at].index) != at; at = from) {
            sorter->held[at] = from == start ? first : sorter->held[from];
            tickets[at].index = at;
        }
    }
    free(room);
}

static void end_run(struct sorter *sorter, bool spill)
{
    sort_held(sorter);
    GROW_TO(sorter->runs, sorter->run_capacity, sorter->run_count);
    struct run *run = &sorter->runs[sorter->run_count++];
    if (!spill)
        return;
    run->start = sorter->spill.size;
    spill_write(&sorter->spill, sorter->held, sorter->count * sizeof *sorter->held);
    run->end = sorter->spill.size;
    sorter->count = 0;
}

void sorter_add(struct sorter *sorter, int64_t key, const struct event *event)
{
    if (sorter->count == sorter->run_events)
        end_run(sorter, true);
    GROW_TO(sorter->held, sorter->capacity, sorter->count);
    sorter->held[sorter->count++] = (struct keyed_event){key, *event};
}

/* The key of the run's next event, which is read in if need be. */
static uint64_t head(struct sorter *sorter, struct run *run)
{
    if (run->at == run->stop) {
        size_t size = MIN(run->end - run->next, sorter->read_events * sizeof *run->at);
        if (!size || !spill_read(&sorter->spill, run->next, run->buffer, size))
            return KEY_OUT;
        run->next += size;
        run->at = run->buffer;
        run->stop = run->buffer + size / sizeof *run->at;
    }
    return (uint64_t)run->at->key + (1ULL << 63);
}

static const struct keyed_event *current(const struct sorter *sorter)
{
    return sorter->winner == NO_WINNER ? NULL : sorter->runs[sorter->winner].at;
}

const struct keyed_event *sorter_first(struct sorter *sorter)
{
    if (!sorter->finished) {
        sorter->finished = true;
        end_run(sorter, sorter->run_count > 0);
        sorter->read_events =
            sorter->run_count > 1 ? MAX(sorter->run_events / sorter->run_count, MIN_READ) : 0;
        GROW_TO(sorter->held, sorter->capacity, MAX(sorter->read_events * sorter->run_count, 1) - 1);
    }
    tournament_open(&sorter->tournament, sorter->run_count);
    for (size_t i = 0; i < sorter->run_count; i++) {
        struct run *run = &sorter->runs[i];
        run->next = run->start;
        run->at = run->buffer = sorter->held + i * sorter->read_events;
        run->stop = run->at + sorter->count;
        sorter->tournament.keys[i] = head(sorter, run);
    }
    sorter->winner = tournament_start(&sorter->tournament);
    return current(sorter);
}

const struct keyed_event *sorter_next(struct sorter *sorter)
{
    struct run *run = &sorter->runs[sorter->winner];
    run->at++;
    sorter->winner = tournament_replay(&sorter->tournament, sorter->winner, head(sorter, run));
    if (sorter->winner == NO_WINNER)
        sorter->winner = tournament_start(&sorter->tournament);
    return current(sorter);
}

void sorter_close(struct sorter *sorter)
{
    spill_free(&sorter->spill);
    tournament_free(&sorter->tournament);
    free(sorter->held);
    free(sorter->runs);
    free(sorter);
}
