#include "rst2paje/partial.h"

static const struct flaw_kind flaw_later_run = {
    .what = ".part files of a later run that was killed",
    .advice = "they are left out; name them to convert that run",
};
static const struct flaw_kind flaw_unknown_rank = {
    .what = "processes that were killed before they knew their rank",
    .advice = "their numbers are not those of MPI, and they may be from several runs",
    .hides_run_time = true,
};

static bool is_partial(const char *path)
{
    return path_stem(path, ".part") >= 0;
}

/* Other programs end the names of unfinished files in .part too. */
static size_t list_partial_files(struct paths *paths, const char *folder, struct diagnostics *diagnostics)
{
    struct paths found = {0};
    size_t before = paths->count;
    paths_list(&found, folder, ".part", diagnostics);
    for (size_t n = 0; n < found.count; n++)
        if (strncmp(path_base(found.items[n]), "rastro-", strlen("rastro-")) == 0)
            paths_add(paths, found.items[n]);
    paths_free(&found);
    return paths->count - before;
}

void rastro_list_files(struct rastro_trace *trace, const struct reading *reading)
{
    for (size_t n = 0; n < reading->input_count; n++) {
        const char *input = reading->inputs[n];
        if (!path_is_folder(input))
            paths_add(&trace->paths, input);
        else if (paths_list(&trace->paths, input, ".rst", reading->diagnostics))
            list_partial_files(&trace->leftovers, input, reading->diagnostics);
        else if (!list_partial_files(&trace->paths, input, reading->diagnostics))
            diagnostics_damage(reading->diagnostics, "%s: no .rst file in this folder", input);
    }
}

static struct key thread_key(const struct rastro_file *file)
{
    return (struct key){file->rank, file->thread, 0};
}

/* A run may be killed when only some of its files have their names. A new run moves the .rst files of an
 * earlier one away, but cannot tell its .part files from its own; those are passed over. */
static void add_leftovers(struct rastro_trace *trace, const struct reading *reading)
{
    struct map threads = {0};
    const struct rastro_file named = trace->files[0];
    int64_t start = named.start;
    for (size_t n = 0; n < trace->count; n++) {
        map_set(&threads, thread_key(&trace->files[n]), n);
        start = MIN(start, trace->files[n].start);
    }
    size_t later = 0;
    bool muted = reading->diagnostics->muted;
    reading->diagnostics->muted = true;
    for (size_t n = 0; n < trace->leftovers.count; n++) {
        struct rastro_file file;
        if (rastro_read_header(&file, trace->leftovers.items[n], reading->files, &trace->arena) !=
            HEADER_READ)
            continue;
        bool same_run = file.version == named.version && file.run == named.run && file.ranks == named.ranks;
        if (same_run && map_get(&threads, thread_key(&file)) == MAP_ABSENT)
            rastro_trace_add(trace, &file);
        else
            later += file.start > start;
    }
    reading->diagnostics->muted = muted;
    diagnostics_flaw(reading->diagnostics, &flaw_later_run, later);
    map_free(&threads);
}

/* Before MPI starts, each process takes itself for a run of one rank. */
static void number_processes(struct rastro_trace *trace, struct diagnostics *diagnostics)
{
    struct rastro_file *end = trace->files + trace->count;
    uint64_t first_free = 0, run = 0;
    bool several_runs = false;
    for (const struct rastro_file *file = trace->files; file < end; file++) {
        if (!is_partial(file->path))
            return;
        several_runs |= file->run != trace->files->run;
        if (file->ranks > 1) {
            first_free = file->ranks;
            run = file->run;
        }
    }
    struct map numbers = {0};
    for (struct rastro_file *file = trace->files; several_runs && file < end; file++) {
        struct key key = {file->run, 0, 0};
        if (file->ranks != 1)
            continue;
        if (map_get(&numbers, key) == MAP_ABSENT)
            map_set(&numbers, key, first_free + numbers.count);
        file->rank = map_get(&numbers, key);
        file->run = run;
    }
    diagnostics_flaw(diagnostics, &flaw_unknown_rank, numbers.count);
    map_free(&numbers);
}

void rastro_place_partial_files(struct rastro_trace *trace, const struct reading *reading)
{
    if (trace->leftovers.count)
        add_leftovers(trace, reading);
    number_processes(trace, reading->diagnostics);
}
