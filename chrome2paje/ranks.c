#include "chrome2paje/ranks.h"

#include <string.h>

#include "chrome2paje/timelines.h"

static const struct flaw_kind flaw_unclear_ranks = {
    .what = "runs whose files do not all tell different ranks",
    .advice = "the files count from 0 in the order of their names. Are they of several runs, or of several "
              "cycles of the profiler?"};

/* People often look at one file of many. With more than one, a rank may well have been lost. */
#define ABSENT_RANKS \
    .what = "ranks of the run with no file", .advice = "the figures are of the others", .harmless = true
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

/* The ranks that have kernels of one group. */
struct group_members {
    uint32_t name;
    uint32_t *processes;
    size_t count, capacity;
};

static void define_communicators(struct chrome_run *run)
{
    struct map numbers = {0};
    struct group_members *all = NULL;
    size_t capacity = 0;
    for (struct rank_file *file = run->files; file < run->files + run->file_count; file++) {
        for (size_t i = 0; i < file->group_count; i++) {
            struct process_group *group = &file->groups[i];
            if (!group->size)
                group->size = (uint32_t)(file->world_size > 0 ? (size_t)file->world_size : run->file_count);
            struct key key = {group->name, group->ranks, group->size};
            if (map_get(&numbers, key) == MAP_ABSENT)
                map_set(&numbers, key, numbers.count);
            GROW_TO(all, capacity, numbers.count);
            group->communicator = (uint32_t)map_get(&numbers, key) + 1;
            struct group_members *members = &all[group->communicator - 1];
            members->name = group->name;
            GROW_TO(members->processes, members->capacity, members->count);
            if (!members->count || members->processes[members->count - 1] != file->process)
                members->processes[members->count++] = file->process;
        }
    }
    struct defs *defs = run->reading->defs;
    for (size_t i = 0; i < numbers.count; i++) {
        const struct group_of_processes *group =
            communicators_group(&defs->communicators, all[i].processes, all[i].count);
        const char *name = defs_label(defs, vocabulary_text(&run->vocabulary, all[i].name));
        communicators_add(&defs->communicators, (struct communicator){i + 1, name, .group = group});
        free(all[i].processes);
    }
    free(all);
    map_free(&numbers);
}

void define_ranks(struct chrome_run *run)
{
    number_ranks(run);
    for (struct rank_file *file = run->files; file < run->files + run->file_count; file++) {
        file->process = defs_process(run->reading->defs, 0, (uint64_t)file->rank);
        give_lanes_tracks(run, file);
        /* It is in order, but no time in it may be taken for a wild one. */
        reading_add_stream(run->reading, STREAM_BY_TIME, file->process);
    }
    define_communicators(run);
}
