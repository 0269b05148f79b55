/* Decides which figures the trace supports, and has those worked out. */
#include "common/analyse/findings.h"
#include "common/analyse/sums.h"
#include "common/model/account.h"

enum {
    /* The path may stand if what the ranks wait for is unknown for one part in this many of their time. */
    UNKNOWN_SHARE = 100
};

static const struct flaw_kind flaw_early_collective = {
    .what = "collective calls that end before a member that they wait for begins",
    .advice = "the clocks disagree, which --fix-clocks repairs; their waits are cut short"};
static const struct flaw_kind flaw_still_early_collective = {
    .what = "collective calls that still end too early once the clocks are fixed",
    .advice = "their waits are cut short"};

static const char no_mpi[] = "the trace has no MPI calls";

static const char *either(const char *first, const char *second)
{
    return first ? first : second;
}

static void set_all_absent(struct analysis *results, const char *reason)
{
    results->path.absent = results->serialisation.absent = reason;
    for (size_t kind = 0; kind < WAIT_KINDS; kind++)
        results->waits[kind].absent = reason;
}

/* Starting and stopping MPI may take most of a short run, and says nothing of the program. */
static void measure_run(struct analyser *analyser)
{
    struct analysis *results = &analyser->results;
    struct stretch run = span_of_ranks(analyser);
    results->run_time = window_overlap(&analyser->plan.window, run.from, run.to);
    int64_t start = analyser->init.seen ? analyser->init.last_leave : run.from;
    int64_t end = analyser->finale.thread ? analyser->finale.enter : run.to;
    int64_t length = window_overlap(&analyser->plan.window, start, end);
    analyser->ranks_time = (__int128_t)(length > 0 ? length : results->run_time) * results->rank_count;
}

static bool is_tolerable(const struct analyser *analyser, __int128_t unknown)
{
    return unknown * UNKNOWN_SHARE <= (__int128_t)analyser->results.run_time * analyser->results.rank_count;
}

static __int128_t time_in_completers(const struct analyser *analyser, const struct thread *thread)
{
    const struct threads *threads = &analyser->threads;
    __int128_t time = 0;
    for (size_t i = 0; i < MIN(threads->call_value_count, thread->unexplained_capacity); i++)
        if (1 << value_at(threads->defs, threads->call_values[i])->call.kind & COMPLETERS)
            time += thread->unexplained[i].time;
    return time;
}

/* If a trace never tells which call completes an Irecv, any Wait or Test may be such a receive. But the
 * Irecvs may also have received nothing. */
static bool lacks_completions(const struct analyser *analyser)
{
    bool all_paired = analyser->messages.paired && !analyser->sides.lone_sends;
    return analyser->called & 1 << CALL_START_RECEIVE && !analyser->completes_receives && !all_paired;
}

static bool lacks_many_messages(const struct analyser *analyser)
{
    __int128_t lost = 0;
    for (size_t rank = 0; rank < analyser->results.rank_count; rank++) {
        const struct thread *thread = analyser->main_threads[rank];
        lost += thread->in_lost_receives +
                (lacks_completions(analyser) ? time_in_completers(analyser, thread) : 0);
    }
    return !is_tolerable(analyser, lost) && analyser->results.rank_count > 1;
}

/* Returns NULL, or why the run cannot be replayed. */
static const char *judge_messages(struct analyser *analyser)
{
    const struct sides *sides = &analyser->sides;
    struct waits *senders = &analyser->results.waits[WAIT_LATE_SENDER];
    struct waits *receivers = &analyser->results.waits[WAIT_LATE_RECEIVER];
    if (analyser->called & BLOCKING_RECEIVES && !analyser->messages.paired &&
        analyser->results.rank_count > 1)
        return senders->absent = receivers->absent =
                   "the program receives messages, but the trace has none with both its ends";
    bool lacks_many = lacks_many_messages(analyser);
    if (!sides->no_sender && analyser->exchanges && !analyser->recorded_exchanges &&
        !analyser->context->defs->whole_messages)
        senders->lower_bound = "the trace records no message of MPI_Sendrecv";
    else if (lacks_completions(analyser))
        senders->lower_bound = "the trace does not tell which call completes an MPI_Irecv";
    else if (sides->no_sender || lacks_many)
        senders->lower_bound = "the sends of some receives are not in the trace";
    if (sides->no_receiver)
        receivers->lower_bound =
            "the trace does not tell where every receive is posted and every send completes";
    if (sides->late)
        senders->lower_bound = receivers->lower_bound = "some messages were in flight for too many calls";
    return lacks_many ? "for over 1 % of the ranks' time, they are in receives whose messages the trace lacks"
                      : NULL;
}

/* These kinds rest on the same records as late senders and late receivers do. */
static void judge_further_waits_for_messages(struct analyser *analyser)
{
    struct waits *waits = analyser->results.waits;
    waits[WAIT_LARGE_SEND].absent = waits[WAIT_LATE_RECEIVER].absent;
    waits[WAIT_LARGE_SEND].lower_bound = waits[WAIT_LATE_RECEIVER].lower_bound;
    if (analyser->called & POLLS)
        waits[WAIT_POLLING].lower_bound =
            either(waits[WAIT_LATE_SENDER].absent, waits[WAIT_LATE_SENDER].lower_bound);
}

/* Returns NULL, or why the run cannot be replayed. */
static const char *judge_waits(struct analyser *analyser)
{
    struct analysis *results = &analyser->results;
    const struct defs *defs = analyser->context->defs;
    analyser->lost_messages = judge_messages(analyser);
    const char *no_replay = analyser->lost_messages, *no_path = no_replay;
    for (size_t kind = WAIT_BARRIER; kind < WAIT_KINDS; kind++) {
        const struct gaps *here = &analyser->instances.in_window[kind],
                          *anywhere = &analyser->instances.anywhere[kind];
        results->waits[kind].absent = either(here->members, here->root);
        no_replay = either(no_replay, kind == WAIT_NONBLOCKING ? NULL : here->members);
        if (kind != WAIT_NONBLOCKING || !is_tolerable(analyser, analyser->in_nonblocking))
            no_path = either(no_path, either(anywhere->members, anywhere->root));
    }
    judge_further_waits_for_messages(analyser);
    if (is_large_share(analyser, analyser->slow_polls.time)) {
        results->waits[WAIT_POLLING].lower_bound =
            "ranks poll with long pauses, in which they may work or sleep";
        no_path = either(no_path, results->waits[WAIT_POLLING].lower_bound);
    }
    if (defs->calls_left_out || trace_omits_calls(defs)) {
        no_replay = no_path = defs->calls_left_out ? "the tracer was told to leave out some MPI calls"
                                                   : "the tracer was in burst mode, and left out MPI calls";
        for (struct waits *waits = results->waits; waits < results->waits + WAIT_KINDS; waits++)
            waits->lower_bound = waits->absent ? NULL : no_replay;
    }
    results->path.absent = analyser->finale.thread ? no_path : "the trace has no MPI_Finalize";
    return no_replay;
}

/* The calls of a kind that is absent may have been matched wrongly, so they say nothing of the clocks. */
static void count_early_members(struct analyser *analyser)
{
    const struct settings *settings = analyser->context->settings;
    analyser->results.clocks_fixed = settings && settings->fix_clocks;
    for (size_t kind = 0; kind < WAIT_KINDS; kind++) {
        uint64_t count = analyser->results.waits[kind].absent ? 0 : analyser->early_members[kind];
        analyser->results.clock_violations += count;
        diagnostics_flaw(
            analyser->context->diagnostics,
            analyser->results.clocks_fixed ? &flaw_still_early_collective : &flaw_early_collective, count);
    }
}

static bool hosts_run_kernels(const struct analyser *analyser)
{
    bool found = false;
    for (size_t i = 0; i < analyser->threads.count; i++)
        found |= analyser->threads.items[i]->runs_kernels && !analyser->threads.items[i]->on_gpu;
    return found;
}

static void explain_waits(struct analyser *analyser)
{
    struct causes causes = {.analyser = analyser};
    struct suspects suspects;
    causes_find(&causes);
    suspects_choose(&suspects, &causes);
    suspects_find_reasons(&suspects, &causes);
    suspects_merge(&suspects);
    add_up_waits(analyser, &causes, &suspects);
    add_up_unexplained(analyser);
    make_findings(analyser, &suspects);
    causes_free(&causes);
}

static void analyse_calls(struct analyser *analyser, bool has_kernels)
{
    struct analysis *results = &analyser->results;
    measure_run(analyser);
    if (has_kernels)
        results->waits[WAIT_ALL_TO_ALL].absent = analyser->instances.in_window[WAIT_ALL_TO_ALL].members;
    else
        find_serialisation(analyser, judge_waits(analyser));
    count_early_members(analyser);
    explain_waits(analyser);
    /* Such waits show which rank is late, so the findings have used them. But they are no figure. */
    if (has_kernels && !results->waits[WAIT_ALL_TO_ALL].absent && hosts_run_kernels(analyser))
        results->waits[WAIT_ALL_TO_ALL] =
            (struct waits){.absent = "helper threads run the collectives, and the trace does not tell how "
                                     "long the program waits for them"};
}

/* Returns NULL, or why the critical path is not known. */
static const char *judge_path_without_mpi(const struct analyser *analyser)
{
    const struct analysis *results = &analyser->results;
    if (!analyser->handovers.has_waits)
        return "the trace has no MPI calls, and does not tell what its threads wait for";
    bool knows_ranks = !results->absent && !analyser->instances.anywhere[WAIT_ALL_TO_ALL].members &&
                       !hosts_run_kernels(analyser);
    return results->rank_count == 1 || knows_ranks
               ? NULL
               : "the trace does not tell when its ranks wait for each other";
}

void conclude(struct analyser *analyser)
{
    struct analysis *results = &analyser->results;
    bool has_kernels = analyser->instances.any_joined && !analyser->results.calls_mpi;
    const struct defs *defs = analyser->context->defs;
    /* SimGrid does not record Comm_split. With one clock, a member that ends early must have had other
     * partners. */
    analyser->instances.differ |= defs->simulated && (analyser->early_members[WAIT_BARRIER] ||
                                                      analyser->early_members[WAIT_ALL_TO_ALL]);
    instances_judge(&analyser->instances, list_ranks(analyser));
    if (defs->several_recordings) {
        set_all_absent(results, results->absent = "the files hold several recordings of one rank");
        return;
    }
    if (!analyser->results.calls_mpi) {
        set_all_absent(results, analyser->threads.rankless_calls
                                    ? "no timeline with MPI calls is named for a rank"
                                    : no_mpi);
        results->absent = has_kernels ? NULL : results->path.absent;
    }
    if (!results->absent)
        analyse_calls(analyser, has_kernels);
    if (!results->calls_mpi && !analyser->threads.rankless_calls)
        results->path.absent = judge_path_without_mpi(analyser);
    if (!results->path.absent)
        walk_critical_path(analyser);
}
