/* Decides which figures the trace supports, and has those worked out. */
#include "common/analyse/analyser.h"

static const char *either(const char *first, const char *second)
{
    return first ? first : second;
}

static void set_all_absent(struct analysis *results, const char *reason)
{
    *results = (struct analysis){.absent = reason, .path.absent = reason};
    for (size_t kind = 0; kind < WAIT_KINDS; kind++)
        results->waits[kind].absent = reason;
    for (size_t kind = 0; kind < EFFICIENCY_KINDS; kind++)
        results->efficiencies[kind].absent = reason;
}

static bool calls_mpi(const struct threads *threads)
{
    for (size_t i = 0; i < threads->count; i++)
        if (threads->items[i]->call_count)
            return true;
    return false;
}

/* Returns NULL, or why nothing can be said of messages. */
static const char *judge_messages(struct analyser *analyser)
{
    const struct messages *messages = &analyser->messages;
    struct waits *senders = &analyser->results.waits[WAIT_LATE_SENDER];
    struct waits *receivers = &analyser->results.waits[WAIT_LATE_RECEIVER];
    if (analyser->receives && !messages->paired && analyser->results.rank_count > 1)
        return senders->absent = receivers->absent =
                   "the program receives messages, but the trace has none with both its ends";
    if (messages->no_sender)
        senders->lower_bound = "the sends of some receives are not in the trace";
    else if (analyser->exchanges && !analyser->recorded_exchanges && !analyser->context->defs->whole_messages)
        senders->lower_bound = "the trace records no message of MPI_Sendrecv";
    if (messages->no_receiver)
        receivers->lower_bound =
            "the trace does not tell where every receive is posted and every send completes";
    if (messages->late)
        senders->lower_bound = receivers->lower_bound = "some messages were in flight for too many calls";
    return NULL;
}

/* The calls of a kind that is absent may have been matched wrongly, so they say nothing of the clocks. */
static void count_early_members(struct analyser *analyser)
{
    for (size_t kind = 0; kind < WAIT_KINDS; kind++) {
        uint64_t count = analyser->results.waits[kind].absent ? 0 : analyser->early_members[kind];
        analyser->results.clock_violations += count;
        diagnostics_flaw(analyser->context->diagnostics, &flaw_early_collective, count);
    }
}

void conclude(struct analyser *analyser)
{
    struct analysis *results = &analyser->results;
    if (!calls_mpi(&analyser->threads)) {
        set_all_absent(results, analyser->threads.rankless_calls
                                    ? "no timeline with MPI calls is named for a rank"
                                    : "the trace has no MPI calls");
        return;
    }
    instances_finish(&analyser->instances, list_ranks(analyser));
    const char *no_replay = judge_messages(analyser), *no_path = no_replay;
    for (size_t kind = WAIT_BARRIER; kind <= WAIT_KINDS; kind++) {
        const struct gaps *here = &analyser->instances.in_window[kind];
        const struct gaps *anywhere = &analyser->instances.anywhere[kind];
        if (kind < WAIT_KINDS)
            results->waits[kind].absent = either(here->members, here->root);
        no_replay = either(no_replay, here->members);
        no_path = either(no_path, either(anywhere->members, anywhere->root));
    }
    count_early_members(analyser);
    results->path.absent = analyser->finale.thread ? no_path : "the trace has no MPI_Finalize";
    find_efficiencies(analyser, no_replay);
    add_up_waits(analyser);
    if (!results->path.absent)
        walk_critical_path(analyser);
}
