#include "common/analyse/causes.h"

#include <math.h>
#include <string.h>

#include "common/analyse/times.h"

enum {
    MOST_PICKED = 1024,
    LISTENERS_WORK =
        10, /* A listener does anything but wait for less than one part in this many of its life. */
};

/* What has been passed back to a thread. */
struct debt {
    uint32_t unread; /* The low bits of the number of its waits that are still to be read. */
    bool listens;    /* It only waits for what may come, so its own waits lose nothing. */
    double rate;     /* The cost that its next wait inherits for each nanosecond of its length. */
};

struct debts {
    struct debt *threads;
    struct map changes; /* By thread and number of a wait: how the rate changes when that one is read. */
};

static double take_change(struct debts *debts, struct key key)
{
    uint64_t bits = debts->changes.count ? map_take(&debts->changes, key) : MAP_ABSENT;
    double change = 0;
    if (bits != MAP_ABSENT)
        memcpy(&change, &bits, sizeof change);
    return change;
}

static void change_rate(struct debts *debts, uint32_t thread, uint32_t number, double change)
{
    if (number == debts->threads[thread].unread - 1) {
        debts->threads[thread].rate += change;
        return;
    }
    struct key key = {thread, number, 0};
    uint64_t bits;
    change += take_change(debts, key);
    memcpy(&bits, &change, sizeof bits);
    map_set(&debts->changes, key, bits);
}

static struct key charge_key(const struct analyser *analyser, const struct wait *wait)
{
    return (struct key){(uint64_t)wait->kind << 32 | wait->place.value, wait->place.site,
                        analyser->threads.items[wait->cause]->rank};
}

struct charge *causes_charge_of(const struct causes *causes, const struct wait *wait)
{
    uint64_t index = map_get(&causes->index, charge_key(causes->analyser, wait));
    return index == MAP_ABSENT ? NULL : &causes->charges[index];
}

static double picks_in(const struct causes *causes, const struct picked_wait *picked)
{
    return floor(picked->cost_after / causes->pick_step) - floor(picked->cost_before / causes->pick_step);
}

double causes_weight_of(const struct causes *causes, const struct picked_wait *picked)
{
    double cost = picked->cost_after - picked->cost_before;
    return causes->pick_step > 0 && cost > 0 ? picks_in(causes, picked) * causes->pick_step / cost : 1;
}

/* When the list is full, the step doubles, which leaves about half of it. */
static void offer_pick(struct causes *causes, const struct wait *wait, struct picked_wait picked)
{
    if (causes->pick_step > 0 && picks_in(causes, &picked) < 1)
        return;
    picked.wait = *wait;
    causes->picked[causes->picked_count++] = picked;
    while (causes->picked_count == MOST_PICKED) {
        size_t kept = 0;
        causes->pick_step = causes->pick_step > 0 ? 2 * causes->pick_step : 2 * causes->cost / MOST_PICKED;
        for (size_t i = 0; i < causes->picked_count; i++)
            if (picks_in(causes, &causes->picked[i]) >= 1)
                causes->picked[kept++] = causes->picked[i];
        causes->picked_count = kept;
    }
}

static void add_charge(struct causes *causes, const struct wait *wait, struct thread *waiter, int64_t direct,
                       double indirect)
{
    struct key key = charge_key(causes->analyser, wait);
    struct map_slot *slot = map_slot(&causes->index, key);
    if (slot->value == MAP_ABSENT) {
        GROW_TO(causes->charges, causes->capacity, causes->count);
        causes->charges[causes->count] = (struct charge){.rank = (uint32_t)key.c, .suspect = NONE};
        map_fill(&causes->index, slot, key, causes->count++);
    }
    struct charge *charge = &causes->charges[slot->value];
    charge->direct += direct;
    charge->indirect += indirect < (double)INT64_MAX / 2 ? llround(indirect) : (__int128_t)indirect;
    charge->count += direct > 0;
    if (direct ? direct >= charge->worst_time : !charge->worst_time && wait->direct >= charge->worst.direct) {
        charge->worst = *wait;
        charge->worst_waiter = waiter;
        charge->worst_time = direct;
    }
    double before = causes->cost;
    causes->cost += (double)direct + indirect;
    offer_pick(causes, wait,
               (struct picked_wait){.waiter = waiter,
                                    .charge = (uint32_t)slot->value,
                                    .cost_before = before,
                                    .cost_after = causes->cost});
}

/* A wait of a kind that is absent may have been matched wrongly, so nothing is charged through it. */
static void pass_back(struct causes *causes, struct debts *debts, struct thread *waiter,
                      const struct wait *wait)
{
    struct debt *debt = &debts->threads[waiter->index];
    double length = (double)wait->length, inherited = debt->rate * length >= 1 ? debt->rate * length : 0;
    debt->unread--;
    debt->rate += take_change(debts, (struct key){waiter->index, debt->unread - 1, 0});
    int64_t time = debt->listens ? 0 : wait_time(&causes->analyser->plan.window, wait);
    if ((!time && inherited == 0) || causes->analyser->results.waits[wait->kind].absent)
        return;
    double direct_share = (double)wait->direct / length;
    if (wait->passed_count) {
        double rate = ((double)time + inherited) * (1 - direct_share) / (double)wait->passed_time;
        change_rate(debts, wait->cause, wait->first_passed + wait->passed_count - 1, rate);
        change_rate(debts, wait->cause, wait->first_passed - 1, -rate);
    }
    int64_t direct = time == wait->length ? wait->direct : (int64_t)((double)time * direct_share);
    if (wait->direct)
        add_charge(causes, wait, waiter, direct, inherited * direct_share);
}

static bool only_listens(const struct analyser *analyser, const struct thread *thread)
{
    int64_t life = history_end(&thread->history) - history_start(&thread->history);
    return thread->tally.time && !thread->runs_kernels && thread != analyser->main_threads[thread->rank] &&
           life - thread->tally.time < life / LISTENERS_WORK;
}

void causes_find(struct causes *causes)
{
    struct analyser *analyser = causes->analyser;
    struct threads *threads = &analyser->threads;
    struct debts debts = {.threads = mem_zeroed(threads->count, sizeof *debts.threads)};
    causes->picked = mem_resize(NULL, MOST_PICKED, sizeof *causes->picked);
    for (size_t i = 0; i < threads->count; i++) {
        debts.threads[i].unread = (uint32_t)threads->items[i]->tally.count;
        debts.threads[i].listens = only_listens(analyser, threads->items[i]);
        journal_rewind(&analyser->file, waits_of(&analyser->waits, threads->items[i]));
    }
    journal_rewind(&analyser->file, &analyser->waits.order);
    for (const uint32_t *index;
         (index = journal_take(&analyser->file, &analyser->waits.order, sizeof *index));) {
        struct thread *waiter = threads->items[*index];
        const struct wait *wait =
            journal_take(&analyser->file, waits_of(&analyser->waits, waiter), sizeof *wait);
        if (wait)
            pass_back(causes, &debts, waiter, wait);
    }
    free(debts.threads);
    map_free(&debts.changes);

    struct analysis *results = &analyser->results;
    results->caused_directly = times_zeroed(&analyser->arena, results->rank_count);
    results->caused_indirectly = times_zeroed(&analyser->arena, results->rank_count);
    for (size_t i = 0; i < causes->count; i++) {
        const struct charge *charge = &causes->charges[i];
        results->caused_directly[charge->rank] += charge->direct;
        results->caused_indirectly[charge->rank] += charge->indirect;
    }
}

void causes_free(struct causes *causes)
{
    free(causes->charges);
    free(causes->picked);
    map_free(&causes->index);
}
