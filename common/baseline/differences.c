#include "common/baseline/differences.h"

#include <inttypes.h>
#include <string.h>

#include "common/model/names.h"

static __uint128_t gap(__uint128_t a, __uint128_t b)
{
    return a < b ? b - a : a - b;
}

/* Counts the difference. Returns its place in the list, for the caller to give it a text; or NULL if it is
 * too small. */
static struct difference *add_difference(struct differences *all, __uint128_t count_change,
                                         __uint128_t bytes_change)
{
    struct difference *listed = all->listed;
    size_t at = all->listed_count;
    all->count++;
    while (at && (listed[at - 1].count_change != count_change ? listed[at - 1].count_change < count_change
                                                              : listed[at - 1].bytes_change < bytes_change))
        at--;
    if (at == LISTED_DIFFERENCES)
        return NULL;
    if (all->listed_count == LISTED_DIFFERENCES)
        free(listed[--all->listed_count].text);
    memmove(listed + at + 1, listed + at, (all->listed_count++ - at) * sizeof *listed);
    listed[at] = (struct difference){count_change, bytes_change, NULL};
    return &listed[at];
}

/* Bytes count only if both runs know them. Returns the place for the text, as add_difference() does, or NULL
 * if they are equal. */
static struct difference *compare_counts(struct differences *all, const struct total *before,
                                         const struct total *after, bool with_bytes)
{
    __uint128_t bytes =
        with_bytes ? gap(before->amount, after->amount) + gap(before->received, after->received) : 0;
    return before->count != after->count || bytes
               ? add_difference(all, gap(before->count, after->count), bytes)
               : NULL;
}

/* Takes the allocated subject. */
static char *describe_counts(char *subject, const struct total *before, const struct total *after,
                             bool with_bytes)
{
    bool received = before->amount == after->amount && before->received != after->received;
    char *bytes = mem_printf("; bytes%s: %s before, %s now", received ? " received" : "",
                             show_whole(received ? before->received : before->amount).text,
                             show_whole(received ? after->received : after->amount).text);
    char *text = mem_printf("%s: %s before, %s now%s", subject, show_whole(before->count).text,
                            show_whole(after->count).text, with_bytes ? bytes : "");
    free(bytes);
    free(subject);
    return text;
}

static bool matches_name(const struct patterns *patterns, const char *name)
{
    char plain[NAME_BUFFER];
    plain[name_plain(plain, name, strlen(name))] = '\0';
    return patterns_match(patterns, name, plain);
}

/* The totals of collectives ignore the filters on states, but a call that the user excludes must not fail the
 * gate. */
static bool excludes_collective(const struct settings *settings, const char *operation)
{
    char *call = mem_printf("MPI_%s", operation), *as_in_tau = mem_printf("MPI_%s()", operation);
    bool excluded = patterns_match(&settings->exclude, call, as_in_tau);
    free(call);
    free(as_in_tau);
    return excluded;
}

static bool excludes_links(const struct settings *settings, const char *kind)
{
    enum operation operation = collective_link_operation(kind);
    return settings->no_links ||
           (operation != OPERATION_OTHER && excludes_collective(settings, operation_names[operation]));
}

/* A report may have been saved without this run's filters, so those that go by names are applied to it here.
 */
static bool is_left_out(const struct settings *settings, enum total_kind kind, const struct change *change)
{
    if (kind != TOTALS_OF_STATES)
        return kind == TOTALS_OF_MESSAGES ? excludes_links(settings, change->name)
                                          : excludes_collective(settings, change->name);
    if (change->before->bookkeeping || change->after->bookkeeping)
        return true;
    return !change->after->count &&
           (settings->no_states || (settings->only_mpi && !change->before->mpi) ||
            matches_name(&settings->exclude, change->name) ||
            (settings->match.count && !matches_name(&settings->match, change->name)));
}

static void compare_totals(struct differences *all, const struct change_list *list, enum total_kind kind,
                           const struct settings *settings)
{
    static const char *const subjects[] = {[TOTALS_OF_STATES] = "state",
                                           [TOTALS_OF_MESSAGES] = "messages",
                                           [TOTALS_OF_COLLECTIVES] = "collective"};
    for (const struct change *change = list->items; change < list->items + list->count; change++) {
        bool with_bytes = kind != TOTALS_OF_STATES && !change->before->unknown && !change->after->unknown;
        struct difference *difference = is_left_out(settings, kind, change)
                                            ? NULL
                                            : compare_counts(all, change->before, change->after, with_bytes);
        if (difference)
            difference->text = describe_counts(mem_printf("%s %s", subjects[kind], change->name),
                                               change->before, change->after, with_bytes);
    }
}

/* NULL stands for a pair that the run does not have. */
static struct total total_of_pair(const struct named_pair *pair)
{
    return pair ? (struct total){.count = pair->volume.count,
                                 .amount = pair->volume.bytes,
                                 .unknown = !pair->volume.sized}
                : (struct total){0};
}

static void compare_pairs(struct differences *all, struct pair_list *before, struct pair_list *after,
                          const struct settings *settings)
{
    struct named_pair old, new;
    pair_list_rewind(before);
    pair_list_rewind(after);
    bool has_old = pair_list_next(before, &old), has_new = pair_list_next(after, &new);
    while (has_old || has_new) {
        int order = !has_old ? 1 : !has_new ? -1 : named_pair_compare(&old, &new);
        const struct total was = total_of_pair(order <= 0 ? &old : NULL),
                           is = total_of_pair(order >= 0 ? &new : NULL);
        bool with_bytes = !was.unknown && !is.unknown;
        const struct pair_list *list = order < 0 ? before : after;
        const struct named_pair *pair = order < 0 ? &old : &new;
        struct difference *difference = excludes_links(settings, pair_list_kind(list, pair))
                                            ? NULL
                                            : compare_counts(all, &was, &is, with_bytes);
        if (difference)
            difference->text = describe_counts(pair_list_describe(list, pair), &was, &is, with_bytes);
        if (order <= 0)
            has_old = pair_list_next(before, &old);
        if (order >= 0)
            has_new = pair_list_next(after, &new);
    }
}

struct differences differences_of(const struct gathered_run *before, const struct gathered_run *after,
                                  const struct comparison *comparison, const struct settings *settings)
{
    struct differences all = {0};
    if (before->totals.ranks != after->totals.ranks)
        add_difference(&all, ~(__uint128_t)0, 0)->text = mem_printf(
            "ranks: %" PRIu64 " before, %" PRIu64 " now", before->totals.ranks, after->totals.ranks);
    for (enum total_kind kind = 0; kind <= TOTALS_OF_COLLECTIVES; kind++)
        compare_totals(&all, &comparison->lists[kind], kind, settings);
    if (!settings->no_links)
        compare_pairs(&all, before->pairs, after->pairs, settings);
    return all;
}

void differences_free(struct differences *differences)
{
    for (size_t i = 0; i < differences->listed_count; i++)
        free(differences->listed[i].text);
}
