#include "common/run/fix_clocks.h"

#include <inttypes.h>

#include "common/clocks/collectives.h"
#include "common/clocks/estimate.h"
#include "common/run/first_reading.h"

enum {
    CLOCKS_TOLD = 16,
    PAIRS_PER_READING = 1 << 18,
    EXTRA_READINGS = 4
};

static const struct flaw_kind flaw_too_many_pairs = {
    .what = "messages that the estimate of the clocks contradicts",
    .advice =
        "too many pairs of processes communicate for it to use all, so these receives are moved one by one"};

/* The last stage of the readings that come before the conversion. */
struct message_sink {
    struct stage stage;
    const struct defs *defs;
    struct first_reading reading;
    uint64_t early;         /* Receives in this reading that come more than `allowed` before their sends. */
    uint64_t early_members; /* The same for the ends of collectives. */
    int64_t allowed;
    bool assumes_all_ranks; /* As in struct collective_messages. */
    struct collective_messages collectives;
    const struct correction *correction;
    struct clock_pairs pairs;
    struct mover mover;
};

static int64_t by_estimate(const struct correction *correction, uint32_t process, int64_t time)
{
    return process < correction->process_count ? clock_line_apply(correction->processes[process], time)
                                               : time;
}

/* Returns whether it is early. Once there is an estimate, only the messages that it gets wrong can improve
 * it. */
static bool note_message(struct message_sink *sink, struct timeline_message message, enum awaited awaited)
{
    const struct source *source = &sink->reading.pass.source;
    message.start -= source->shift;
    message.end -= source->shift;
    if (source->retiming.apply) {
        mover_take(&sink->mover, message);
        return false;
    }
    uint32_t from = track_at(sink->defs, message.from)->process,
             to = track_at(sink->defs, message.to)->process;
    bool early =
        by_estimate(sink->correction, from, message.start) - by_estimate(sink->correction, to, message.end) >
        sink->allowed;
    bool first_reading = !sink->correction->process_count, has_clocks = from != NONE && to != NONE;
    if (has_clocks && (first_reading || early))
        clock_pairs_add(&sink->pairs, from, to, (struct message){message.start, message.end - message.start},
                        awaited);
    return early && (first_reading || has_clocks);
}

static void take_collective_message(void *user, struct timeline_message message, enum awaited awaited)
{
    struct message_sink *sink = user;
    sink->early_members += note_message(sink, message, awaited);
}

static void take_messages(struct stage *stage, struct events *batch)
{
    struct message_sink *sink = (struct message_sink *)stage;
    for (const struct event *event = batch->items, *end = event + batch->count; event < end; event++) {
        if (event->kind != EVENT_LINK)
            collective_messages_take(&sink->collectives, event);
        else if (link_is_message(sink->defs, event))
            sink->early += note_message(
                sink,
                (struct timeline_message){link_start(event), link_end(event), event->track, event->link.to},
                AWAITED_UNKNOWN);
    }
}

/* Returns false if it has taken all ranks for the members of collectives, and that may be wrong. */
static bool read_messages(const struct job *job, struct defs *defs, struct message_sink *sink,
                          struct retiming retiming)
{
    sink->early = sink->early_members = 0;
    sink->collectives = (struct collective_messages){defs, take_collective_message, sink,
                                                     .assumes_all_ranks = sink->assumes_all_ranks};
    sink->reading = (struct first_reading){job, defs, .retiming = retiming, .needs = NEED_COLLECTIVES};
    if (first_reading_open(&sink->reading)) {
        pass_add_stage(&sink->reading.pass, &sink->stage);
        pass_run(&sink->reading.pass);
    }
    first_reading_close(&sink->reading);
    return collective_messages_finish(&sink->collectives);
}

static void tell_lines(const struct job *job, const struct defs *defs, const struct correction *correction,
                       bool by_host)
{
    bool *told = mem_zeroed(defs->nodes.count, sizeof *told);
    size_t changed = 0;
    for (uint32_t i = 0; i < correction->process_count; i++) {
        const struct process *process = process_at(defs, i);
        struct clock_line line = correction->processes[i];
        bool host = by_host && process->host != NONE;
        if ((!line.offset && line.drift == 0) || (host && told[process->host]))
            continue;
        if (host)
            told[process->host] = true;
        char *name = host ? mem_printf("host %s", node_at(defs, process->host)->name)
                          : mem_printf("rank %" PRIu64, process->rank);
        if (changed++ < CLOCKS_TOLD)
            job_note(job, "clock of %s: offset %+.9f s, drift %+.3f ppm", name, (double)line.offset / 1e9,
                     line.drift * 1e6);
        free(name);
    }
    if (changed > CLOCKS_TOLD)
        job_note(job, "and %zu more clocks", changed - CLOCKS_TOLD);
    free(told);
}

/* If some pairs were not kept, reads the trace again for those that the estimate gets wrong. */
static bool estimate_from_all_pairs(const struct job *job, struct defs *defs, struct message_sink *sink,
                                    struct correction *correction)
{
    struct clock_estimate estimate = estimate_clocks(&sink->pairs, defs, correction);
    for (int left = EXTRA_READINGS; sink->pairs.incomplete && !job->files->diagnostics->refusal;) {
        sink->allowed = estimate.earliness + estimate.earliness / 16;
        sink->pairs.limit = sink->pairs.count + PAIRS_PER_READING;
        size_t known = sink->pairs.count;
        read_messages(job, defs, sink, (struct retiming){0});
        if (sink->pairs.count == known)
            break;
        if (!--left) {
            diagnostics_flaw(job->files->diagnostics, &flaw_too_many_pairs, sink->early);
            break;
        }
        estimate = estimate_clocks(&sink->pairs, defs, correction);
    }
    return estimate.by_host;
}

bool fix_clocks(const struct job *job, struct defs *defs, struct correction *correction)
{
    struct message_sink sink = {.stage.take = take_messages,
                                .defs = defs,
                                .assumes_all_ranks = true,
                                .correction = correction,
                                .pairs.limit = PAIRS_PER_READING,
                                .mover.correction = correction};
    sink.assumes_all_ranks = read_messages(job, defs, &sink, (struct retiming){0}) && !defs->simulated;
    if (!sink.assumes_all_ranks && (sink.early || sink.early_members)) {
        clock_pairs_free(&sink.pairs);
        sink.pairs = (struct clock_pairs){.limit = PAIRS_PER_READING};
        read_messages(job, defs, &sink, (struct retiming){0});
    }
    bool needed = (sink.early || sink.early_members) && !job->files->diagnostics->refusal;
    if (needed) {
        if (sink.early)
            job_note(job, "repairing %" PRIu64 " messages received before they were sent", sink.early);
        if (sink.early_members)
            job_note(job, "repairing collective calls that end before a member that they need begins");
        tell_lines(job, defs, correction, estimate_from_all_pairs(job, defs, &sink, correction));
    }
    clock_pairs_free(&sink.pairs);
    if (!needed)
        return false;
    const struct correction lines = *correction; /* Without the moves, which this reading is to find. */
    read_messages(job, defs, &sink, (struct retiming){correction_apply, &lines});
    job_note(job, "receives moved after that: %" PRIu64 ", by at most %.9f s", sink.mover.count,
             (double)sink.mover.farthest / 1e9);
    free(sink.mover.recent);
    return true;
}
