#include "common/analyse/sums.h"

#include "common/analyse/times.h"

/* The waits of one kind at one place. */
struct place_sums {
    struct place_sum {
        enum wait_kind kind;
        struct call_place place;
        __int128_t time;
    } * items;
    size_t count, capacity;
    struct map index;
};

uint32_t caller_of_wait(struct thread *thread, const struct wait *wait)
{
    if (wait->place.caller == NONE && thread->layers_taken & 1 << LAYER_CALLS)
        return history_function_before(&thread->history, wait->enter + 1);
    return wait->place.caller;
}

static void add_to_place(struct place_sums *sums, struct place_sum sum)
{
    struct key key = {(uint64_t)sum.kind << 32 | sum.place.value, sum.place.site, sum.place.caller};
    struct map_slot *slot = map_slot(&sums->index, key);
    if (slot->value != MAP_ABSENT) {
        sums->items[slot->value].time += sum.time;
        return;
    }
    GROW_TO(sums->items, sums->capacity, sums->count);
    sums->items[sums->count] = sum;
    map_fill(&sums->index, slot, key, sums->count++);
}

static void count_waiter(const struct causes *causes, struct suspects *suspects, const struct wait *wait,
                         uint32_t rank)
{
    const struct charge *charge = wait->direct ? causes_charge_of(causes, wait) : NULL;
    if (!charge || charge->suspect == NONE)
        return;
    struct suspect *suspect = &suspects->items[charge->suspect];
    suspect->waiting_ranks += suspect->last_waiter != rank;
    suspect->last_waiter = rank;
}

/* A wait of a kind that is absent turns out to explain nothing. */
static void add_up_thread(struct thread *thread, const struct causes *causes, struct suspects *suspects,
                          struct place_sums *places)
{
    struct analyser *analyser = causes->analyser;
    struct journal *journal = waits_of(&analyser->waits, thread);
    journal_rewind(&analyser->file, journal);
    for (const struct wait *wait; (wait = journal_take(&analyser->file, journal, sizeof *wait));) {
        struct waits *waits = &analyser->results.waits[wait->kind];
        int64_t time = wait_time(&analyser->plan.window, wait);
        if (time && waits->absent)
            threads_add_unexplained(&analyser->threads, thread, wait->place.value,
                                    (struct call_time){time, wait->enter, wait->leave, wait->place.site});
        if (!time || waits->absent)
            continue;
        waits->time += time;
        waits->count++;
        waits->by_rank[thread->rank] += time;
        waits->by_cause[analyser->threads.items[wait->cause]->rank] += time;
        add_to_place(places,
                     (struct place_sum){wait->kind,
                                        {wait->place.value, wait->place.site, caller_of_wait(thread, wait)},
                                        time});
        count_waiter(causes, suspects, wait, thread->rank);
    }
}

static void name_places(struct analyser *analyser, const struct place_sums *places, enum wait_kind kind)
{
    const struct defs *defs = analyser->context->defs;
    struct time_sums calls = {0}, callers = {0}, sites = {0};
    for (size_t i = 0; i < places->count; i++) {
        const struct place_sum *sum = &places->items[i];
        if (sum->kind != kind)
            continue;
        const char *call = name_of_value(defs, sum->place.value);
        const char *caller = sum->place.caller != NONE ? name_of_value(defs, sum->place.caller)
                                                       : site_at(defs, sum->place.site)->function;
        time_sums_add(&calls, (struct named_time){call, NO_SITE, sum->time});
        time_sums_add(&callers, (struct named_time){caller, NO_SITE, sum->time});
        if (sum->place.site != NO_SITE)
            time_sums_add(&sites, (struct named_time){call, sum->place.site, sum->time});
    }
    struct waits *waits = &analyser->results.waits[kind];
    waits->by_call = time_sums_sorted(&calls, &analyser->arena);
    waits->by_caller = time_sums_sorted(&callers, &analyser->arena);
    waits->by_site = time_sums_sorted(&sites, &analyser->arena);
}

void add_up_waits(struct analyser *analyser, const struct causes *causes, struct suspects *suspects)
{
    struct analysis *results = &analyser->results;
    struct place_sums places = {0};
    for (struct waits *waits = results->waits; waits < results->waits + WAIT_KINDS; waits++) {
        if (!waits->absent) {
            waits->by_rank = times_zeroed(&analyser->arena, results->rank_count);
            waits->by_cause = times_zeroed(&analyser->arena, results->rank_count);
        }
    }
    for (size_t i = 0; i < analyser->threads.count; i++)
        add_up_thread(analyser->sorted_threads[i], causes, suspects, &places);
    for (enum wait_kind kind = 0; kind < WAIT_KINDS; kind++)
        name_places(analyser, &places, kind);
    free(places.items);
    map_free(&places.index);
}

/* Another thread may sit in a call for the whole run, only to listen, so only main threads count. */
void add_up_unexplained(struct analyser *analyser)
{
    struct unexplained *unexplained = &analyser->results.unexplained;
    struct time_sums calls = {0};
    unexplained->by_rank = times_zeroed(&analyser->arena, analyser->results.rank_count);
    for (size_t rank = 0; analyser->results.calls_mpi && rank < analyser->results.rank_count; rank++) {
        const struct thread *thread = analyser->main_threads[rank];
        for (size_t i = 0; i < MIN(thread->unexplained_capacity, analyser->threads.call_value_count); i++) {
            int64_t time = thread->unexplained[i].time;
            unexplained->time += time;
            unexplained->by_rank[rank] += time;
            time_sums_add(&calls, (struct named_time){name_of_value(analyser->context->defs,
                                                                    analyser->threads.call_values[i]),
                                                      NO_SITE, time});
        }
    }
    unexplained->by_call = time_sums_sorted(&calls, &analyser->arena);
}
