#include "tau2paje/find.h"

#include <errno.h>
#include <inttypes.h>
#include <string.h>

#include "common/io/input.h"

#include "common/io/find.h"

struct found {
    struct paths listed, traces, edfs;
    struct map edf_of_node; /* Into `edfs`. */
    const char *general_edf;
};

static bool is_edf(struct reading *reading, const char *path)
{
    if (path_stem(path, ".edf") >= 0 || path_stem(path, ".trc") >= 0 || path_is_missing(path))
        return path_stem(path, ".edf") >= 0;
    struct input *input = input_open(reading->files, path, SIZE_MAX);
    size_t size = input ? input_fill(input, 64) : 0;
    bool edf = size && memmem(input->at, MIN(size, 64), "dynamic_trace", 13);
    input_close(input);
    return edf;
}

static struct trace_file describe(const char *path)
{
    struct trace_file file = {0};
    const char *name = path_base(path);
    file.unmerged = scan_literal(&name, "tautrace.") && scan_unsigned(&name, &file.node) &&
                    scan_literal(&name, ".") && scan_unsigned(&name, &file.context) &&
                    scan_literal(&name, ".") && scan_unsigned(&name, &file.thread) &&
                    path_stem(name, ".trc") == 0;
    return file.unmerged ? file : (struct trace_file){0};
}

static bool node_of_edf(const char *path, uint64_t *node)
{
    const char *name = path_base(path);
    return scan_literal(&name, "events.") && scan_unsigned(&name, node) && path_stem(name, ".edf") == 0;
}

static char *beside(const char *path, const char *name)
{
    return path_or_gzipped(mem_printf("%.*s%s", (int)(path_base(path) - path), path, name));
}

/* NAME.edf for NAME.trc, else tau.edf. */
static char *edf_of_merged(const char *path)
{
    int stem = path_stem(path, ".trc");
    char *own = path_or_gzipped(mem_printf("%.*s.edf", stem < 0 ? (int)strlen(path) : stem, path));
    char *usual = beside(path, "tau.edf");
    bool use_usual = !path_exists(own) && path_exists(usual);
    free(use_usual ? own : usual);
    return use_usual ? usual : own;
}

static char *edf_for(const struct found *found, const struct trace_file *file)
{
    uint64_t given =
        file->unmerged ? map_get(&found->edf_of_node, (struct key){file->node, 0, 0}) : MAP_ABSENT;
    if (given != MAP_ABSENT)
        return mem_printf("%s", found->edfs.items[given]);
    if (!file->unmerged && (found->general_edf || found->edfs.count == 1))
        return mem_printf("%s", found->general_edf ? found->general_edf : found->edfs.items[0]);
    if (!file->unmerged)
        return strcmp(file->path, "-") != 0 ? edf_of_merged(file->path) : NULL;
    char name[64];
    snprintf(name, sizeof name, "events.%" PRIu64 ".edf", file->node);
    char *own = beside(file->path, name);
    if (path_exists(own) || !found->general_edf || found->traces.count > 1)
        return own;
    free(own);
    return mem_printf("%s", found->general_edf);
}

static void gather(struct reading *reading, struct found *found)
{
    find_files(reading->inputs, reading->input_count, ".trc", &found->listed, reading->diagnostics);
    for (size_t i = 0; i < found->listed.count; i++) {
        const char *path = found->listed.items[i];
        uint64_t node;
        if (!is_edf(reading, path)) {
            paths_add(&found->traces, path);
        } else {
            if (node_of_edf(path, &node))
                map_set(&found->edf_of_node, (struct key){node, 0, 0}, found->edfs.count);
            else if (!found->general_edf)
                found->general_edf = path;
            else if (strcmp(found->general_edf, path) != 0)
                refuse_two_traces(found->general_edf, path, reading->diagnostics);
            paths_add(&found->edfs, path);
        }
    }
}

static int compare_files(const void *left, const void *right)
{
    const struct trace_file *a = left, *b = right;
    const uint64_t keys[][2] = {
        {!a->unmerged, !b->unmerged}, {a->node, b->node}, {a->context, b->context}, {a->thread, b->thread}};
    for (size_t i = 0; i < COUNT_OF(keys); i++)
        if (keys[i][0] != keys[i][1])
            return COMPARE(keys[i][0], keys[i][1]);
    return strcmp(a->path, b->path);
}

static bool same_file(const char *a, const char *b)
{
    struct stat first, second;
    return !strcmp(a, b) || (!stat(a, &first) && !stat(b, &second) && first.st_dev == second.st_dev &&
                             first.st_ino == second.st_ino);
}

/* People keep both forms side by side. The unmerged one is the original, if it still has its event files. */
static size_t keep_one_trace(struct reading *reading, struct trace_file *files, size_t count)
{
    bool unmerged = files[0].unmerged && (files[count - 1].unmerged || path_exists(files[0].edf));
    size_t kept = 0;
    for (size_t i = 0; i < count; i++) {
        const struct trace_file *last = kept ? &files[kept - 1] : NULL, *file = &files[i];
        bool again = last && last->node == file->node && last->context == file->context &&
                     last->thread == file->thread;
        files_check(reading->files, file->path);
        if (file->unmerged == unmerged && again && !same_file(last->path, file->path))
            refuse_two_traces(last->path, file->path, reading->diagnostics);
        if (unmerged && !file->unmerged && (path_stem(file->path, ".trc") < 0 || path_is_missing(file->path)))
            refuse_two_traces(files[0].path, file->path, reading->diagnostics);
        if (file->unmerged == unmerged && !again) {
            files[kept++] = *file;
        } else {
            free(file->path);
            free(file->edf);
        }
    }
    return kept;
}

/* TAU writes an event file for each node, so those tell of ranks whose trace is lost. */
static uint64_t count_nodes_with_edf(const struct reading *reading, const char *trace)
{
    uint64_t last = 0, node;
    struct paths edfs = {0};
    char *folder = beside(trace, ".");
    paths_list(&edfs, folder, ".edf", reading->diagnostics);
    for (size_t i = 0; i < edfs.count; i++)
        last = node_of_edf(edfs.items[i], &node) ? MAX(last, node) : last;
    paths_free(&edfs);
    free(folder);
    return last + 1;
}

size_t tau_find(struct reading *reading, struct trace_file **result)
{
    struct found found = {0};
    gather(reading, &found);
    size_t count = found.traces.count;
    struct trace_file *files = *result = mem_zeroed(count, sizeof *files);
    for (size_t i = 0; i < count; i++) {
        files[i] = describe(found.traces.items[i]);
        files[i].path = mem_printf("%s", found.traces.items[i]);
        files[i].edf = edf_for(&found, &files[i]);
        if (!files[i].edf)
            diagnostics_usage(reading->diagnostics,
                              "a trace on standard input needs its event file: - FILE.edf");
    }
    if (!count && found.edfs.count)
        diagnostics_usage(reading->diagnostics, "%s holds only definitions; give its .trc file too",
                          found.edfs.items[0]);
    qsort(files, count, sizeof *files, compare_files);
    if (count && !reading->diagnostics->refusal)
        count = keep_one_trace(reading, files, count);
    /* A peer with all its upper bits set is a negative number, or tau_multimerge's mark for a GPU's copy. */
    reading->numbering = (struct numbering){.ranks = 1, .peer_limit = 0xff00, .threads = true};
    if (count && files[0].unmerged && !reading->diagnostics->refusal)
        reading->numbering.ranks = count_nodes_with_edf(reading, files[0].path);
    for (size_t i = 0; i < found.edfs.count; i++)
        if (path_is_missing(found.edfs.items[i]))
            diagnostics_refuse(reading->diagnostics, "%s: %s", found.edfs.items[i], strerror(errno));
    paths_free(&found.listed);
    paths_free(&found.traces);
    paths_free(&found.edfs);
    map_free(&found.edf_of_node);
    return count;
}

void tau_files_free(struct trace_file *files, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        free(files[i].path);
        free(files[i].edf);
    }
    free(files);
}
