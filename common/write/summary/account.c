/* The summary's sections on the account of time: the roles, the efficiencies and the GPUs. */
#include <inttypes.h>

#include "common/write/summary/sections.h"

enum {
    LISTED_TIMELINES = 32,
    LISTED_EXTREME_TIMELINES = 8,
};

static const struct account *account_of(const struct summary *summary)
{
    return summary->figures->writing->account;
}

static const char *ending(size_t count)
{
    return count == 1 ? "" : "s";
}

/* A table with a column for each role that has any time, which `shown` then tells. */
static struct text_table start_role_table(const struct account *account, const char *name, bool shown[ROLES])
{
    const char *heads[ROLES + 1] = {0};
    size_t count = 0;
    for (enum time_role role = 0; role < ROLES; role++) {
        shown[role] =
            role == ROLE_WORK || account_total(account, role, false) || account_total(account, role, true);
        if (shown[role])
            heads[count++] = role_words[role];
    }
    struct text_table table = {.name_first = true};
    table_heads(&table, name, heads);
    return table;
}

static void add_shares(struct text_table *table, const struct account *account, const bool shown[ROLES],
                       bool of_gpus)
{
    size_t count = of_gpus ? account->gpu_count : account->thread_count;
    if (!count)
        return;
    table_row(table, short_printf("%zu %s%s", count, of_gpus ? "GPU" : "thread", ending(count)).text);
    for (enum time_role role = 0; role < ROLES; role++)
        if (shown[role])
            table_cell(table, show_percent((__uint128_t)account_total(account, role, of_gpus),
                                           (__uint128_t)account->run_time * count));
}

void summary_put_account(const struct summary *summary)
{
    const struct account *account = account_of(summary);
    if (!account)
        return;
    if (account->absent) {
        output_printf(summary->output, "Time by role: absent: %s\n\n", account->absent);
        return;
    }
    bool shown[ROLES];
    struct text_table table = start_role_table(account, "of", shown);
    add_shares(&table, account, shown, false);
    add_shares(&table, account, shown, true);
    output_printf(summary->output, "Time by role, in a run of %s s\n",
                  summary_seconds(summary, account->run_time).text);
    table_write(&table, summary->output);
    for (size_t reason = 0; reason < OMISSIONS; reason++)
        if (account->omitted[reason])
            output_printf(summary->output, "  Left out: %zu of the threads, those %s.\n",
                          account->omitted[reason], omission_names[reason].words);
    if (account->disturbed)
        output_printf(
            summary->output,
            "  The tracer works or is switched off during %s of the run, which the efficiencies leave out.\n",
            show_percent((uint64_t)account->disturbed, (uint64_t)account->run_time).text);
    if (account->caveat)
        output_printf(summary->output, "  %s\n", account->caveat);
    output_text(summary->output, "\n");
}

void summary_put_loss(const struct summary *summary, const struct loss *loss)
{
    summary_put_name(summary, "", loss->text, "\n");
    output_printf(summary->output, "     The worst of %" PRIu64 " (%s s): %s\n", loss->count,
                  summary_seconds(summary, loss->worst.time).text, loss->options);
}

/* Each factor is the product of those that are indented below it. */
static void put_level(const struct summary *summary, enum efficiency_level level, size_t factors)
{
    static const int depths[EFFICIENCY_FACTORS] = {0, 1, 1, 2, 2, 1, 0};
    for (size_t factor = 0; factor < factors; factor++) {
        struct efficiency efficiency = account_of(summary)->levels[level].factors[factor];
        if (!level_has_factor(level, factor))
            continue;
        output_printf(summary->output, "  %*s%-*s", 2 * depths[factor], "", 19 - 2 * depths[factor],
                      factor_name(factor).words);
        if (efficiency.absent)
            output_printf(summary->output, "absent: %s\n", efficiency.absent);
        else
            output_printf(summary->output, "%5.1f %%\n", 100 * efficiency.value);
    }
}

/* Whether MPI and the threads each have their own part in the losses. */
static bool has_both_parts(const struct account *account)
{
    const struct efficiencies *threads = &account->levels[LEVEL_THREADS_ALONE];
    return !account->levels[LEVEL_MPI].absent && !threads->absent;
}

static void put_host_efficiencies(const struct summary *summary)
{
    const struct account *account = account_of(summary);
    bool of_ranks = !account->levels[LEVEL_MPI].absent && !has_both_parts(account);
    output_printf(summary->output, "\nEfficiency of %zu %s%s\n", account->thread_count,
                  of_ranks ? "rank" : "thread", ending(account->thread_count));
    put_level(summary, LEVEL_ALL_THREADS, of_ranks ? EFFICIENCY_KINDS : EFFICIENCY_SERIALISATION);
    if (!has_both_parts(account))
        return;
    output_text(summary->output, "\nIts factor for MPI\n");
    put_level(summary, LEVEL_MPI, EFFICIENCY_FACTORS);
    output_text(summary->output, "\nIts factor for the threads, with every other loss\n");
    put_level(summary, LEVEL_THREADS_ALONE, EFFICIENCY_FACTORS);
}

static void put_efficiency_levels(const struct summary *summary)
{
    const struct account *account = account_of(summary);
    if (account->levels[LEVEL_ALL_THREADS].absent) {
        output_printf(summary->output, "\nEfficiency: absent: %s\n",
                      account->levels[LEVEL_ALL_THREADS].absent);
        return;
    }
    if (account->thread_count)
        put_host_efficiencies(summary);
    if (!account->levels[LEVEL_DEVICE].absent) {
        output_printf(summary->output, "\nEfficiency of %zu GPU%s\n", account->gpu_count,
                      ending(account->gpu_count));
        put_level(summary, LEVEL_DEVICE, EFFICIENCY_FACTORS);
    }
}

/* Threads, then GPUs, each by falling work. */
static int compare_work(const void *left, const void *right)
{
    const struct timeline_account *a = *(void *const *)left, *b = *(void *const *)right;
    if (a->gpu != b->gpu)
        return a->gpu ? 1 : -1;
    return a->times[ROLE_WORK] != b->times[ROLE_WORK] ? COMPARE(b->times[ROLE_WORK], a->times[ROLE_WORK])
                                                      : COMPARE(a, b);
}

/* Whether that place in the sorted list is near an end of the threads, or of the GPUs. */
static bool is_extreme(const struct account *account, size_t place)
{
    size_t count = place < account->thread_count ? account->thread_count : account->gpu_count;
    place -= place < account->thread_count ? 0 : account->thread_count;
    return place < LISTED_EXTREME_TIMELINES || place + LISTED_EXTREME_TIMELINES >= count;
}

static void put_timelines(const struct summary *summary)
{
    const struct account *account = account_of(summary);
    size_t count = account->thread_count + account->gpu_count;
    const struct timeline_account **order = mem_zeroed(count, sizeof(void *));
    for (size_t i = 0; i < count; i++)
        order[i] = &account->timelines[i];
    if (count > LISTED_TIMELINES)
        qsort(order, count, sizeof(void *), compare_work);
    bool shown[ROLES];
    struct text_table table = start_role_table(account, "timeline", shown);
    for (size_t i = 0; i < count; i++) {
        if (count > LISTED_TIMELINES && !is_extreme(account, i))
            continue;
        table_row(&table, order[i]->name);
        for (enum time_role role = 0; role < ROLES; role++)
            if (shown[role])
                table_cell(&table, summary_seconds(summary, order[i]->times[role]));
    }
    size_t unlisted = count - (table.count - 1);
    output_text(summary->output, "\nTime by role and timeline (seconds)\n");
    table_write(&table, summary->output);
    if (unlisted)
        output_printf(summary->output,
                      "These have the most and the least work; --format json lists the other %zu too.\n",
                      unlisted);
    free(order);
}

static void put_gpus(const struct summary *summary)
{
    const struct writing *writing = summary->figures->writing;
    size_t count = writing->analysis->rank_count;
    struct text_table table = {.name_first = true};
    table_heads(
        &table, "rank",
        (const char *[]){"compute", "exposed communication", "exposed copies", "idle", "overlap", NULL});
    for (size_t i = 0; i < MIN(count, LISTED_TIMELINES); i++) {
        uint32_t process = writing->analysis->processes[i];
        const struct gpu_account *gpus = &writing->account->gpus[process];
        const int64_t times[] = {gpus->compute, gpus->communication, gpus->copy, gpus->idle};
        table_row(&table, rank_name(process_at(writing->defs, process)).text);
        for (size_t column = 0; column < COUNT_OF(times); column++)
            table_cell(&table, summary_seconds(summary, times[column]));
        table_cell(&table, show_percent((uint64_t)gpus->hidden_communication,
                                        (uint64_t)(gpus->hidden_communication + gpus->communication)));
    }
    output_text(summary->output, "\nEach rank's GPUs, from their first work to their last (seconds)\n");
    table_write(&table, summary->output);
    if (count > LISTED_TIMELINES)
        output_printf(summary->output, "Not listed: %zu more; --format json has all.\n",
                      count - LISTED_TIMELINES);
}

void summary_put_efficiencies(const struct summary *summary)
{
    const struct account *account = account_of(summary);
    if (!account || account->absent)
        return;
    put_efficiency_levels(summary);
    put_timelines(summary);
    if (account->gpus && summary->figures->writing->analysis->rank_count)
        put_gpus(summary);
}
