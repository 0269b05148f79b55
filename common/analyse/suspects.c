#include "common/analyse/suspects.h"

enum {
    /* A rank stands out at a call if it causes this part of the waits there, or so many times an even share.
     */
    OUTSTANDING_PART = 3,
    OUTSTANDING_SHARES = 4,
};

/* Charges that lie side by side in the sorted list. */
struct charge_run {
    struct charge **first;
    size_t count;
    __int128_t time;
};

struct charge_runs {
    struct charge_run *items;
    size_t count, capacity;
};

static int compare_calls(const struct charge *a, const struct charge *b)
{
    if (a->worst.kind != b->worst.kind)
        return COMPARE(a->worst.kind, b->worst.kind);
    if (a->worst.place.value != b->worst.place.value)
        return COMPARE(a->worst.place.value, b->worst.place.value);
    return COMPARE(a->worst.place.site, b->worst.place.site);
}

static int compare_charges(const void *left, const void *right)
{
    const struct charge *a = *(struct charge *const *)left, *b = *(struct charge *const *)right;
    if (compare_calls(a, b))
        return compare_calls(a, b);
    return charge_time(a) != charge_time(b) ? COMPARE(charge_time(b), charge_time(a))
                                            : COMPARE(a->rank, b->rank);
}

static int compare_runs(const void *left, const void *right)
{
    const struct charge_run *a = left, *b = right;
    if (a->time != b->time)
        return COMPARE(b->time, a->time);
    const struct charge *of_a = *a->first, *of_b = *b->first;
    return of_a->worst.enter != of_b->worst.enter ? COMPARE(of_a->worst.enter, of_b->worst.enter)
                                                  : COMPARE(of_a->rank, of_b->rank);
}

static void add_run(struct charge_runs *runs, struct charge_run run)
{
    GROW_TO(runs->items, runs->capacity, runs->count);
    runs->items[runs->count++] = run;
}

/* Takes all the charges at one call. Those that stand out get a run each, and the others share one. */
static void split_run(struct charge_runs *runs, const struct analyser *analyser, struct charge_run rest)
{
    const __int128_t all = rest.time, ranks = analyser->results.rank_count;
    while (rest.count) {
        __int128_t time = charge_time(*rest.first);
        bool stands_out = time * OUTSTANDING_PART > all || time * ranks >= all * OUTSTANDING_SHARES;
        if (!stands_out || time * LEAST_SHARE < analyser->ranks_time)
            break;
        add_run(runs, (struct charge_run){rest.first, 1, time});
        rest = (struct charge_run){rest.first + 1, rest.count - 1, rest.time - time};
    }
    if (rest.time > 0)
        add_run(runs, rest);
}

static void add_to_suspect(struct suspects *suspects, size_t index, struct charge *charge)
{
    struct suspect *suspect = &suspects->items[index];
    charge->suspect = (uint32_t)index;
    suspect->direct += charge->direct;
    suspect->indirect += charge->indirect;
    suspect->count += charge->count;
    if (!suspect->with_worst || charge->worst_time > suspect->with_worst->worst_time)
        suspect->with_worst = charge;
}

void suspects_choose(struct suspects *suspects, struct causes *causes)
{
    struct charge **sorted = mem_zeroed(causes->count + 1, sizeof(struct charge *));
    for (size_t i = 0; i < causes->count; i++)
        sorted[i] = &causes->charges[i];
    qsort(sorted, causes->count, sizeof(struct charge *), compare_charges);
    struct charge_runs runs = {0};
    for (size_t i = 0; i < causes->count;) {
        struct charge_run run = {.first = &sorted[i]};
        for (; i < causes->count && !compare_calls(sorted[i], *run.first); i++, run.count++)
            run.time += charge_time(sorted[i]);
        split_run(&runs, causes->analyser, run);
    }
    if (runs.count)
        qsort(runs.items, runs.count, sizeof *runs.items, compare_runs);
    suspects->count = MIN(runs.count, MAX_SUSPECTS);
    for (size_t i = 0; i < suspects->count; i++) {
        suspects->items[i] =
            (struct suspect){*runs.items[i].first, .ranks = runs.items[i].count, .last_waiter = NONE};
        for (size_t k = 0; k < runs.items[i].count; k++)
            add_to_suspect(suspects, i, runs.items[i].first[k]);
    }
    free(runs.items);
    free(sorted);
}

static bool tell_the_same(const struct suspect *a, const struct suspect *b)
{
    return a->largest && a->ranks == 1 && b->ranks == 1 && a->largest->rank == b->largest->rank &&
           a->reason.found == b->reason.found && a->reason.starts_late == b->reason.starts_late &&
           a->reason.value == b->reason.value;
}

/* The one that is kept goes on to tell of the call at which most of the waiting is. */
void suspects_merge(struct suspects *suspects)
{
    for (struct suspect *later = suspects->items; later < suspects->items + suspects->count; later++) {
        struct suspect *first = suspects->items;
        while (first < later && !tell_the_same(first, later))
            first++;
        if (first == later)
            continue;
        add_to_suspect(suspects, (size_t)(first - suspects->items), later->largest);
        first->with_worst = first->largest =
            later->largest->direct > first->largest->direct ? later->largest : first->largest;
        first->at_several_calls = true;
        first->reason.exact &= later->reason.exact;
        first->reason.own_time += later->reason.own_time;
        first->reason.waiters_time += later->reason.waiters_time;
        later->largest = NULL;
    }
}
