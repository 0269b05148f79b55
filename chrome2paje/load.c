#include "chrome2paje/load.h"

#include <errno.h>
#include <stdatomic.h>
#include <unistd.h>

#include "chrome2paje/parsing.h"
#include "common/base/pool.h"

static const struct flaw_kind flaw_no_trace = {.what = "JSON files with no traceEvents",
                                               .advice = "they are left out",
                                               .harmless = true,
                                               .of_file = true};

enum {
    RECORDS_IN_MEMORY = 1 << 15 /* For each of the three sorters of each thread. */
};

struct loading {
    struct chrome_run *run;
    atomic_size_t next_file;
};

static int compare_naturally(const void *left, const void *right)
{
    const char *a = ((const struct rank_file *)left)->path, *b = ((const struct rank_file *)right)->path;
    for (const char *x = a, *y = b; *x && *y;) {
        size_t x_digits = strspn(x, "0123456789"), y_digits = strspn(y, "0123456789");
        if (!x_digits || !y_digits) {
            if (*x++ != *y++)
                return COMPARE((unsigned char)x[-1], (unsigned char)y[-1]);
            continue;
        }
        uint64_t x_number = strtoull(x, NULL, 10), y_number = strtoull(y, NULL, 10);
        if (x_number != y_number)
            return COMPARE(x_number, y_number);
        x += x_digits;
        y += y_digits;
    }
    return strcmp(a, b);
}

/* A file that is named twice, under any spelling, is still one rank. */
static bool is_new_file(struct map *known, const char *path)
{
    struct stat status;
    if (stat(path, &status) || !S_ISREG(status.st_mode))
        return true;
    size_t count = known->count;
    map_set(known, (struct key){status.st_dev, status.st_ino, 0}, 0);
    return known->count > count;
}

static void list_files(struct chrome_run *run)
{
    const struct reading *reading = run->reading;
    struct map known = {0};
    size_t capacity = 0;
    for (size_t i = 0; i < reading->input_count; i++) {
        struct paths paths = {0};
        bool named = !path_is_folder(reading->inputs[i]);
        if (named)
            paths_add(&paths, reading->inputs[i]);
        else if (!paths_list(&paths, reading->inputs[i], ".json", reading->diagnostics))
            diagnostics_damage(reading->diagnostics, "%s: no .json file in this folder", reading->inputs[i]);
        for (size_t k = 0; k < paths.count; k++) {
            if ((!named && path_is_folder(paths.items[k])) || !is_new_file(&known, paths.items[k]))
                continue;
            GROW_TO(run->files, capacity, run->file_count);
            run->files[run->file_count++] = (struct rank_file){
                mem_printf("%s", paths.items[k]), named, .rank = -1, .world_size = -1, .all_groups = -1};
        }
        paths_free(&paths);
    }
    map_free(&known);
    if (run->file_count)
        qsort(run->files, run->file_count, sizeof *run->files, compare_naturally);
}

static struct sorter *open_sorter(struct parsing *parsing, int (*compare)(const void *, const void *, void *))
{
    return sorter_open(
        (struct sorting){sizeof(struct record), RECORDS_IN_MEMORY, compare, NULL, parsing->diagnostics});
}

static void parse_into_spool(struct chrome_run *run, struct rank_file *file, struct input *input)
{
    struct parsing parsing = {run,
                              file,
                              &file->diagnostics,
                              {&run->vocabulary, .diagnostics = &file->diagnostics},
                              .earliest = INT64_MAX,
                              .latest = INT64_MIN,
                              .keeps_attributes = run->reading->needs & NEED_ATTRIBUTES,
                              .attributes = attribute_store_open()};
    parsing.halves = open_sorter(&parsing, compare_halves);
    parsing.flow_points = open_sorter(&parsing, compare_flow_points);
    parsing.whole = open_sorter(&parsing, compare_whole_events);
    parse_json(&parsing, input);
    /* A file that is cut has lost Kineto's span over the recording, which comes last. */
    if (file->diagnostics.damage_count && parsing.event_count) {
        file->start = parsing.earliest;
        file->end = parsing.latest;
    }
    name_processes(&parsing);
    pair_halves(&parsing);
    sorter_close(parsing.halves);
    join_flows(&parsing);
    sorter_close(parsing.flow_points);
    place_events(&parsing);
    sorter_close(parsing.whole);
    attribute_store_check(parsing.attributes, parsing.diagnostics);
    attribute_store_close(parsing.attributes);
    map_free(&parsing.words.words);
    map_free(&parsing.index);
    free(parsing.times);
}

/* The run's files are for one thread, so this one has its own. It only borrows the copies of pipes. */
static bool load_next_file(void *user)
{
    struct loading *loading = user;
    struct chrome_run *run = loading->run;
    size_t index = loading->next_file++;
    if (index >= run->file_count)
        return false;
    struct rank_file *file = &run->files[index];
    const struct files *shared = run->reading->files;
    struct files files = {&file->diagnostics, run->file_count == 1 ? shared->pool : NULL,
                          .spools = shared->spools, .spool_count = shared->spool_count};
    struct input *input = file->diagnostics.damage_count ? NULL : input_open(&files, file->path, 1);
    if (input)
        parse_into_spool(run, file, input);
    input_close(input);
    file->damaged = file->diagnostics.damage_count && !file->foreign;
    files.spools = NULL;
    files.spool_count = 0;
    files_free(&files);
    return true;
}

static void copy_pipes(struct chrome_run *run)
{
    for (struct rank_file *file = run->files; file < run->files + run->file_count; file++) {
        int descriptor = file->named ? files_open(run->reading->files, file->path) : -1;
        if (descriptor >= 0)
            close(descriptor);
        else if (file->named)
            diagnostics_io_error(&file->diagnostics, path_shown(file->path), errno);
    }
}

/* Kineto may write the base last, so a file that is cut has lost it. The ranks of a run mostly share one. */
static void lend_base(struct chrome_run *run)
{
    struct rank_file *end = run->files + run->file_count, *lender = run->files;
    while (lender < end && !lender->tells_base)
        lender++;
    for (struct rank_file *file = run->files; file < end && lender < end; file++)
        if (file->damaged && !file->tells_base)
            file->base = lender->base;
}

/* A report that an earlier run has left in the folder is no input, so an output may replace it. */
static void keep_files_with_events(struct chrome_run *run)
{
    struct reading *reading = run->reading;
    size_t kept = 0;
    for (size_t i = 0; i < run->file_count; i++) {
        struct rank_file *file = &run->files[i];
        if (file->has_events || file->damaged)
            files_check(reading->files, file->path);
        else if (file->named)
            diagnostics_named_flaw(reading->diagnostics, &flaw_no_trace, path_shown(file->path), 1);
        if (!file->has_events)
            diagnostics_forget_flaws(&file->diagnostics);
        if (file->foreign)
            diagnostics_free(&file->diagnostics);
        else
            diagnostics_absorb(reading->diagnostics, &file->diagnostics);
        if (file->has_events)
            run->files[kept++] = *file;
        else
            rank_file_free(file);
    }
    run->file_count = kept;
}

void load_files(struct chrome_run *run)
{
    list_files(run);
    if (!run->file_count)
        return;
    copy_pipes(run);
    struct loading loading = {.run = run};
    struct pool *pool = run->reading->files->pool;
    bool helped = pool && run->file_count > 1 && pool_offer(pool, load_next_file, &loading);
    if (helped)
        pool_wake(pool);
    while (load_next_file(&loading))
        continue;
    if (helped)
        pool_withdraw(pool);
    lend_base(run);
    keep_files_with_events(run);
    attribute_store_check(run->spools, run->reading->diagnostics);
}

void rank_file_free(struct rank_file *file)
{
    free(file->path);
    free(file->threads);
    free(file->lanes);
    free(file->groups);
    free(file->blocks);
    attribute_list_free(&file->block);
}
