#include "common/run/lost_files.h"

/* People look at one rank of many on purpose, so this alone hides no time. See why_time_is_unknown(). */
static const struct flaw_kind flaw_one_rank_of_many = {
    .what = RANKS_WITHOUT_FILE, .advice = "the figures are of the one that has a file"};
static const struct flaw_kind flaw_ranks_without_file = {
    .what = RANKS_WITHOUT_FILE,
    .advice = "their timelines and messages are missing; gather the files of all hosts in one folder",
    .hides_run_time = true};
static const struct flaw_kind note_gap_in_threads = {
    .what = LOST_TIMELINES,
    .advice = "the numbers of a rank's threads have a gap; a thread that records nothing may leave no file",
    .harmless = true};

/* What the trace has of one process. */
struct holding {
    uint64_t threads, highest_thread;
    bool has_first_thread, has_file;
};

/* A file may hold records of another rank's timeline, so timelines tell only where files are merged. */
static struct holding *holdings_of(const struct reading *reading)
{
    const struct defs *defs = reading->defs;
    struct holding *holdings = mem_zeroed(defs->processes.count, sizeof *holdings);
    bool merged = false;
    for (size_t i = 0; i < reading->stream_count; i++) {
        if (reading->streams[i].process == NONE)
            merged = true;
        else
            holdings[reading->streams[i].process].has_file = true;
    }
    for (uint32_t id = 0; id < defs->tracks.count; id++) {
        const struct track *track = track_at(defs, id);
        if (!track_is_timeline(track) || track->process == NONE)
            continue;
        struct holding *holding = &holdings[track->process];
        holding->threads++;
        holding->highest_thread = MAX(holding->highest_thread, track->number);
        holding->has_first_thread |= !track->number;
        holding->has_file |= merged;
    }
    return holdings;
}

/* A damaged file may announce any number of ranks, so only as many as a trace can have are tried. */
static uint64_t count_chosen(const struct settings *settings, uint64_t ranks)
{
    uint64_t chosen = ranks;
    for (uint64_t rank = 0; settings->ranks.count && rank < MIN(ranks, LIMIT_TRACKS); rank++)
        chosen -= !settings_keep_rank(settings, rank);
    return chosen;
}

static void report_lost_ranks(const struct reading *reading, const struct settings *settings,
                              const struct holding *holdings, uint64_t peer_limit)
{
    const struct defs *defs = reading->defs;
    uint64_t ranks = reading->numbering.ranks, with_file = 0;
    for (uint32_t id = 0; id < defs->processes.count; id++) {
        with_file += holdings[id].has_file;
        if (ranks && holdings[id].has_file)
            ranks = MAX(ranks, process_at(defs, id)->rank + 1);
    }
    uint64_t lost = count_chosen(settings, ranks);
    for (uint32_t id = 0; id < defs->processes.count; id++) {
        uint64_t rank = process_at(defs, id)->rank;
        if (!settings_keep_rank(settings, rank))
            continue;
        if (holdings[id].has_file)
            lost -= rank < ranks;
        else
            lost += rank >= ranks && rank < peer_limit;
    }
    if (with_file)
        diagnostics_flaw(reading->diagnostics,
                         with_file == 1 ? &flaw_one_rank_of_many : &flaw_ranks_without_file, lost);
}

static void report_lost_threads(const struct reading *reading, const struct settings *settings,
                                const struct holding *holdings)
{
    uint64_t lost = 0;
    bool lacks_a_first = false;
    for (uint32_t id = 0; id < reading->defs->processes.count; id++) {
        const struct holding *holding = &holdings[id];
        if (!holding->has_file || !holding->threads ||
            !settings_keep_rank(settings, process_at(reading->defs, id)->rank))
            continue;
        lost += holding->highest_thread - (holding->threads - 1);
        lacks_a_first |= !holding->has_first_thread;
    }
    diagnostics_flaw(reading->diagnostics, lacks_a_first ? &flaw_lost_timeline : &note_gap_in_threads, lost);
}

void report_lost_files(const struct reading *reading, const struct settings *settings, bool read_whole)
{
    const struct numbering *numbering = &reading->numbering;
    if (reading->diagnostics->refusal || (!numbering->ranks && !numbering->peer_limit))
        return;
    struct holding *holdings = holdings_of(reading);
    report_lost_ranks(reading, settings, holdings, read_whole ? numbering->peer_limit : 0);
    if (numbering->threads)
        report_lost_threads(reading, settings, holdings);
    free(holdings);
}
