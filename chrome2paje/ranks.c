#include "chrome2paje/ranks.h"

#include "chrome2paje/cycles.h"
#include "chrome2paje/groups.h"
#include "chrome2paje/timelines.h"

static const struct flaw_kind flaw_unclear_ranks = {
    .what = "runs whose files do not all tell different ranks",
    .advice = "the files count from 0 in the order of their names. Are they of several runs?"};
static const struct flaw_kind flaw_later_cycle = {
    .what = "files with a later recording of the same rank",
    .advice = "each counts as a rank of its own. Name the files of one cycle of the profiler alone",
    .hides_run_time = true};

/* People often look at one file of many. With more than one, a rank may well have been lost. */
#define ABSENT_RANKS .what = RANKS_WITHOUT_FILE, .advice = "the figures are of the others", .harmless = true
static const struct flaw_kind note_one_rank_of_many = {ABSENT_RANKS};
static const struct flaw_kind note_absent_ranks = {ABSENT_RANKS, .hides_run_time = true};

static int compare_ranks(const void *left, const void *right)
{
    return COMPARE(((const struct rank_file *)left)->rank, ((const struct rank_file *)right)->rank);
}

static void number_ranks(struct chrome_run *run)
{
    struct map told = {0};
    int64_t world_size = 0;
    for (const struct rank_file *file = run->files; file < run->files + run->file_count; file++) {
        if (file->rank >= 0)
            map_set(&told, (struct key){(uint64_t)file->rank, 0, 0}, 0);
        world_size = MAX(world_size, MAX(file->world_size, file->rank + 1));
    }
    struct diagnostics *diagnostics = run->reading->diagnostics;
    if (told.count == run->file_count) {
        qsort(run->files, run->file_count, sizeof *run->files, compare_ranks);
        diagnostics_flaw(diagnostics, run->file_count == 1 ? &note_one_rank_of_many : &note_absent_ranks,
                         (uint64_t)world_size - run->file_count);
    } else {
        diagnostics_flaw(diagnostics, &flaw_unclear_ranks, told.count > 0);
        for (size_t i = 0; i < run->file_count; i++)
            run->files[i].rank = (int64_t)i;
    }
    map_free(&told);
}

void define_ranks(struct chrome_run *run)
{
    size_t later_cycles = count_later_cycles(run);
    diagnostics_flaw(run->reading->diagnostics, &flaw_later_cycle, later_cycles);
    run->reading->defs->several_recordings = later_cycles > 0;
    number_ranks(run);
    for (struct rank_file *file = run->files; file < run->files + run->file_count; file++) {
        file->process = defs_process(run->reading->defs, 0, (uint64_t)file->rank);
        give_lanes_tracks(run, file);
        /* It is in order, but no time in it may be taken for a wild one. */
        reading_add_stream(run->reading, STREAM_BY_TIME, file->process);
    }
    define_process_groups(run);
}
