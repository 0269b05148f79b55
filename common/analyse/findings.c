#include "common/analyse/findings.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

#include "common/analyse/history.h"

enum {
    LEAST_SHARE = 1000, /* A finding costs at least one part in this many of all ranks' run time. */
    EXPLAINS = 5,       /* A reason is given if it accounts for one part in this many of a rank's wait. */
};

struct group {
    struct finding finding;
    uint32_t cause_rank;
    uint32_t last_rank; /* The one that waited last, and its time here. */
    __int128_t last_time;
};

/* The largest part that a rank has in any group. */
struct own_wait {
    __int128_t time;
    uint32_t cause;
};

struct words {
    char text[64];
};

static void note_worst(struct finding *finding, const struct analyser *analyser, const struct thread *waiter,
                       const struct wait *wait, int64_t time)
{
    finding->worst.from = clip(analyser, wait->enter);
    finding->worst.to = clip(analyser, wait->leave);
    finding->worst.time = time;
    finding->worst.waiter = waiter->process;
    finding->worst.caller = wait->caller;
}

void findings_add(struct findings *findings, const struct thread *waiter, const struct thread *cause,
                  const struct wait *wait, int64_t time)
{
    struct key key = {wait->kind, cause->rank, wait->call};
    struct map_slot *slot = map_slot(&findings->index, key);
    if (slot->value == MAP_ABSENT) {
        GROW_TO(findings->groups, findings->capacity, findings->count);
        findings->groups[findings->count] = (struct group){
            {.kind = wait->kind, .cause = cause->process, .call = wait->call, .function = NONE},
            cause->rank,
            NONE,
            0};
        map_fill(&findings->index, slot, key, findings->count++);
    }
    struct group *group = &findings->groups[slot->value];
    struct finding *finding = &group->finding;
    bool new_rank = group->last_rank != waiter->rank;
    group->last_rank = waiter->rank;
    group->last_time = (new_rank ? 0 : group->last_time) + time;
    finding->waiting_ranks += new_rank;
    finding->count++;
    finding->time += time;
    if (time > finding->worst.time)
        note_worst(finding, findings->analyser, waiter, wait, time);
    if (!findings->own_waits)
        findings->own_waits = mem_zeroed(findings->analyser->results.rank_count, sizeof *findings->own_waits);
    if (group->last_time > findings->own_waits[waiter->rank].time)
        findings->own_waits[waiter->rank] = (struct own_wait){group->last_time, cause->process};
}

static struct words rank_words(const struct defs *defs, uint32_t id)
{
    const struct process *process = process_at(defs, id);
    struct words words;
    snprintf(words.text, sizeof words.text,
             process->application ? "rank %" PRIu64 " of application %" PRIu32 : "rank %" PRIu64,
             process->rank, process->application + 1);
    return words;
}

/* With three digits, or more above 1000 s. */
static struct words time_words(__int128_t nanoseconds)
{
    static const char *const units[] = {"ns", "us", "ms", "s"};
    double amount = (double)nanoseconds;
    size_t unit = 0;
    for (; amount >= 999.5 && unit + 1 < COUNT_OF(units); unit++)
        amount /= 1000;
    struct words words;
    snprintf(words.text, sizeof words.text, "%.*f %s",
             !unit || amount >= 99.95 ? 0
             : amount >= 9.995        ? 1
                                      : 2,
             amount, units[unit]);
    return words;
}

static void add_states_of_rank(struct analyser *analyser, size_t rank, __int128_t *times)
{
    struct thread *thread = analyser->ranks[rank].thread;
    history_rewind(&analyser->file, thread);
    history_add_states(&analyser->file, thread, clip(analyser, history_start(thread)),
                       clip(analyser, history_end(thread)), times);
}

/* How much longer than the mean a rank spends in one state. */
struct excess {
    uint32_t value;
    double time, mean;
};

/* Of the states that are no MPI calls, and have time in `among`. `all` has the times of all ranks. */
static struct excess largest_excess(const struct analyser *analyser, const __int128_t *own,
                                    const __int128_t *all, const __int128_t *among)
{
    const struct defs *defs = analyser->context->defs;
    struct excess largest = {NONE, 0, 0};
    for (uint32_t i = 0; i <= defs->values.count; i++) {
        double mean = (double)all[i] / (double)analyser->results.rank_count, time = (double)own[i] - mean;
        if (among[i] && time > largest.time &&
            !(i && (value_is_mpi_call(value_at(defs, i - 1)) ||
                    value_at(defs, i - 1)->meaning.construct == CONSTRUCT_NOT_CREATED)))
            largest = (struct excess){i - 1, time, mean};
    }
    return largest;
}

/* A state that the cause is in during the worst wait comes first, if it accounts for `enough`. */
static struct excess choose_excess(struct analyser *analyser, const struct group *group,
                                   const __int128_t *all, double enough)
{
    struct thread *thread = analyser->ranks[group->cause_rank].thread;
    __int128_t *own = times_by_value(analyser), *during = times_by_value(analyser);
    add_states_of_rank(analyser, group->cause_rank, own);
    history_rewind(&analyser->file, thread);
    history_add_states(&analyser->file, thread, group->finding.worst.from, group->finding.worst.to, during);
    struct excess excess = largest_excess(analyser, own, all, during);
    if (excess.time < enough)
        excess = largest_excess(analyser, own, all, own);
    free(own);
    free(during);
    return excess;
}

/* Why the cause is late, as the end of a sentence; to be freed. */
static char *explain(struct findings *findings, struct group *group, const __int128_t *all)
{
    const struct defs *defs = findings->analyser->context->defs;
    struct finding *finding = &group->finding;
    double least = (double)finding->time / (double)finding->waiting_ranks / EXPLAINS;
    struct excess excess = choose_excess(findings->analyser, group, all, 2 * least);
    if (excess.time >= least) {
        double percent = 100 * excess.time / excess.mean;
        finding->function = excess.value;
        return mem_printf("; it spends %.*f %% longer than the mean %s%s", percent < 9.95, percent,
                          excess.value == NONE ? "outside any traced call" : "in ",
                          excess.value == NONE ? "" : value_at(defs, excess.value)->name);
    }
    struct own_wait own = findings->own_waits[group->cause_rank];
    if ((double)own.time < least)
        return mem_printf("%s", "");
    return mem_printf("; it waits %s itself, for %s", time_words(own.time).text,
                      rank_words(defs, own.cause).text);
}

/* Frees the text. */
static const char *keep(struct analyser *analyser, char *text)
{
    const char *copy = arena_text(&analyser->arena, text, strlen(text));
    free(text);
    return copy;
}

static char *options_of(const struct defs *defs, const struct finding *finding)
{
    const int64_t second = 1000000000, from = finding->worst.from, to = finding->worst.to;
    uint64_t waiter = process_at(defs, finding->worst.waiter)->rank,
             cause = process_at(defs, finding->cause)->rank;
    return mem_printf(
        "--from %" PRId64 ".%09" PRId64 " --to %" PRId64 ".%09" PRId64 " --ranks %" PRIu64 ",%" PRIu64,
        from / second, from % second, to / second, to % second, MIN(waiter, cause), MAX(waiter, cause));
}

static void put_in_words(struct findings *findings, struct group *group, const __int128_t *all)
{
    struct analyser *analyser = findings->analyser;
    const struct defs *defs = analyser->context->defs;
    struct finding *finding = &group->finding;
    struct words waiters = rank_words(defs, finding->worst.waiter);
    if (finding->waiting_ranks > 1)
        snprintf(waiters.text, sizeof waiters.text, "%zu ranks", finding->waiting_ranks);
    const char *call;
    size_t length = call_name(value_at(defs, finding->call), &call);
    char *reason = explain(findings, group, all);
    finding->text =
        keep(analyser, mem_printf("%s makes %s wait %s in %.*s%s%s", rank_words(defs, finding->cause).text,
                                  waiters.text, time_words(finding->time).text, (int)length, call,
                                  finding->kind == WAIT_LATE_RECEIVER ? " by receiving late" : "", reason));
    finding->options = keep(analyser, options_of(defs, finding));
    free(reason);
}

static int compare_groups(const void *left, const void *right)
{
    const struct group *a = left, *b = right;
    if (a->finding.time != b->finding.time)
        return COMPARE(b->finding.time, a->finding.time);
    if (a->finding.worst.from != b->finding.worst.from)
        return COMPARE(a->finding.worst.from, b->finding.worst.from);
    return COMPARE(a->cause_rank, b->cause_rank);
}

void findings_finish(struct findings *findings)
{
    struct analyser *analyser = findings->analyser;
    struct analysis *results = &analyser->results;
    __int128_t least = (__int128_t)results->run_time * (__int128_t)results->rank_count / LEAST_SHARE;
    if (findings->count)
        qsort(findings->groups, findings->count, sizeof *findings->groups, compare_groups);
    size_t count = 0;
    while (count < MIN(findings->count, MAX_FINDINGS) && findings->groups[count].finding.time >= least)
        count++;
    __int128_t *all = times_by_value(analyser);
    for (size_t rank = 0; count && rank < results->rank_count; rank++)
        add_states_of_rank(analyser, rank, all);
    for (size_t i = 0; i < count; i++) {
        put_in_words(findings, &findings->groups[i], all);
        results->findings[results->finding_count++] = findings->groups[i].finding;
    }
    free(all);
    free(findings->groups);
    free(findings->own_waits);
    map_free(&findings->index);
}
