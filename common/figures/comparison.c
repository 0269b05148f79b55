#include "common/figures/comparison.h"

#include <math.h>
#include <string.h>

#include "common/figures/matching.h"

static const struct total no_total = {.type = "", .name = ""};

static __int128_t size_of(__int128_t change)
{
    return change < 0 ? -change : change;
}

static bool is_bookkeeping(const struct change *change)
{
    return change->before->bookkeeping || change->after->bookkeeping;
}

static int compare_changes(const void *left, const void *right)
{
    const struct change *a = left, *b = right;
    if (is_bookkeeping(a) != is_bookkeeping(b))
        return is_bookkeeping(a) ? 1 : -1;
    __int128_t excess = size_of(b->amount) - size_of(a->amount);
    if (!excess)
        excess = size_of((__int128_t)b->after->count - (__int128_t)b->before->count) -
                 size_of((__int128_t)a->after->count - (__int128_t)a->before->count);
    if (excess)
        return excess < 0 ? -1 : 1;
    int order = strcmp(a->name, b->name);
    return order ? order : strcmp(a->type, b->type);
}

static struct change change_of(const struct total *before, const struct total *after)
{
    const struct total *named = after == &no_total ? before : after;
    bool unknown = before->unknown || after->unknown;
    return (struct change){named->type, named->name, before, after,
                           unknown ? 0 : (__int128_t)after->amount - (__int128_t)before->amount};
}

static struct change_list list_changes(const struct total_list *before, const struct total_list *after)
{
    struct change_list list = {.items = mem_zeroed(before->count + after->count, sizeof *list.items)};
    struct matching matching = matching_of(before, after);
    for (size_t i = 0; i < after->count; i++)
        list.items[list.count++] =
            change_of(matching.partners[i] ? matching.partners[i] : &no_total, &after->items[i]);
    for (size_t i = 0; i < before->count; i++)
        if (!matching.taken[i])
            list.items[list.count++] = change_of(&before->items[i], &no_total);
    matching_free(&matching);
    qsort(list.items, list.count, sizeof *list.items, compare_changes);
    return list;
}

static double efficiency_change(const struct comparison *comparison, enum efficiency_kind kind)
{
    return fabs(comparison->after->efficiencies[kind] - comparison->before->efficiencies[kind]);
}

static void list_efficiencies(struct comparison *comparison)
{
    enum efficiency_kind *list = comparison->efficiencies;
    for (enum efficiency_kind kind = 0; kind < EFFICIENCY_KINDS; kind++) {
        if (!comparison->before->has_efficiency[kind] || !comparison->after->has_efficiency[kind])
            continue;
        size_t at = comparison->efficiency_count++;
        for (; at && efficiency_change(comparison, list[at - 1]) < efficiency_change(comparison, kind); at--)
            list[at] = list[at - 1];
        list[at] = kind;
    }
}

static void add_time_change(struct time_changes *list, struct figure_name name, struct analysed_time before,
                            struct analysed_time after)
{
    if (!before.known || !after.known)
        return;
    size_t at = list->count++;
    for (; at && size_of(list->items[at - 1].after - list->items[at - 1].before) <
                     size_of(after.time - before.time);
         at--)
        list->items[at] = list->items[at - 1];
    list->items[at] =
        (struct time_change){name, before.time, after.time, before.lower_bound || after.lower_bound};
}

/* Saved reports name a flaw by its text. */
static __uint128_t count_of_flaw(const struct run_totals *run, const char *what)
{
    const struct total_list *lists[] = {&run->flaws, &run->notes};
    for (size_t k = 0; k < COUNT_OF(lists); k++)
        for (size_t i = 0; i < lists[k]->count; i++)
            if (!strcmp(lists[k]->items[i].name, what))
                return lists[k]->items[i].count;
    return 0;
}

static bool has_more_per_rank(const struct run_totals *run, const struct run_totals *other, const char *what)
{
    return count_of_flaw(run, what) * MAX(other->ranks, 1) > count_of_flaw(other, what) * MAX(run->ranks, 1);
}

/*
 * In a format with no closing record, only what is left open shows a killed run. But some tracers always
 * leave a few states open, end no container, or write no file for an idle thread. And one rank's file may be
 * compared with another's on purpose. So these signs count only against a run that has more of them than the
 * other.
 */
const char *why_time_is_unknown(const struct run_totals *run, const struct run_totals *other)
{
    if (run->time_unknown)
        return run->time_unknown;
    if (count_of_flaw(run, RANKS_WITHOUT_FILE) && !count_of_flaw(other, RANKS_WITHOUT_FILE))
        return "there are " RANKS_WITHOUT_FILE;
    if (has_more_per_rank(run, other, LOST_TIMELINES))
        return "there are " LOST_TIMELINES;
    if (run->endings != ENDINGS_UNTOLD && run->endings < other->endings)
        return "it ends fewer of its containers than the other run, as if it was cut short";
    return has_more_per_rank(run, other, "states open at the end")
               ? "it leaves more states open at its end than the other run, as if it was killed"
               : NULL;
}

struct comparison *comparison_open(const struct run_totals *before, const struct run_totals *after)
{
    struct comparison *comparison = mem_zeroed(1, sizeof *comparison);
    comparison->before = before;
    comparison->after = after;
    for (size_t kind = 0; kind < TOTAL_KINDS; kind++)
        comparison->lists[kind] = list_changes(&before->lists[kind], &after->lists[kind]);
    list_efficiencies(comparison);
    for (size_t kind = 0; kind < WAIT_KINDS; kind++)
        add_time_change(&comparison->waits, wait_names[kind], before->waits[kind], after->waits[kind]);
    for (size_t role = 0; role < ROLES; role++)
        add_time_change(&comparison->roles, (struct figure_name){role_keys[role], role_words[role]},
                        before->roles[role], after->roles[role]);
    comparison->before_unknown = why_time_is_unknown(before, after);
    comparison->after_unknown = why_time_is_unknown(after, before);
    bool timed = !comparison->before_unknown && !comparison->after_unknown;
    comparison->speedup = timed ? (double)before->time / (double)after->time : NAN;
    bool scaled = before->ranks && after->ranks && before->ranks != after->ranks;
    comparison->scaling_efficiency =
        scaled ? comparison->speedup * (double)before->ranks / (double)after->ranks : NAN;
    return comparison;
}

void comparison_close(struct comparison *comparison)
{
    for (size_t kind = 0; comparison && kind < TOTAL_KINDS; kind++)
        free(comparison->lists[kind].items);
    free(comparison);
}

struct short_text show_change(__uint128_t before, __uint128_t after)
{
    if (!before)
        return SHORT_DASH;
    return short_printf("%c%s", after < before ? '-' : '+',
                        show_percent(after < before ? before - after : after - before, before).text);
}
