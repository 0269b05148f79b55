#include "rst2paje/trace.h"

#include <inttypes.h>

#include "rst2paje/partial.h"

static const struct flaw_kind flaw_empty = {
    .what = "empty files",
    .advice = "their ranks ended before saving anything, as Akypuera's tracer does when a short run aborts",
    .hides_run_time = true,
};
static const struct flaw_kind flaw_unsynchronized = {
    .what = "files from hosts that the --sync file does not name",
    .advice = "their times are unchanged; the names must be spelled as in the trace",
};

static void read_headers(struct rastro_trace *trace, const struct reading *reading)
{
    size_t empty = 0;
    for (size_t n = 0; n < trace->paths.count && !reading->diagnostics->refusal; n++) {
        struct rastro_file file;
        enum rastro_header header =
            rastro_read_header(&file, trace->paths.items[n], reading->files, &trace->arena);
        empty += header == HEADER_EMPTY;
        if (header != HEADER_READ)
            continue;
        rastro_trace_add(trace, &file);
        reading->defs->no_requests |= !file.version;
        if (file.version > RASTRO_VERSION)
            diagnostics_refuse(reading->diagnostics,
                               "%s has format version %" PRIu32
                               ", and this rst2paje reads up to %d; update it",
                               path_shown(file.path), file.version, RASTRO_VERSION);
    }
    if (empty && empty == trace->paths.count)
        diagnostics_damage(reading->diagnostics, "%s: empty%s; %s", path_shown(trace->paths.items[0]),
                           empty > 1 ? ", as are the other files" : "",
                           "the run ended before saving anything");
    else if (empty)
        diagnostics_flaw(reading->diagnostics, &flaw_empty, empty);
}

static int compare_files(const void *left, const void *right)
{
    const struct rastro_file *a = left, *b = right;
    if (a->rank != b->rank)
        return COMPARE(a->rank, b->rank);
    if (a->thread != b->thread)
        return COMPARE(a->thread, b->thread);
    return strcmp(a->path, b->path);
}

static void refuse_mixed_runs(const struct rastro_trace *trace, struct diagnostics *diagnostics)
{
    const struct rastro_file *first = NULL;
    for (const struct rastro_file *file = trace->files; file < trace->files + trace->count; file++) {
        /* A file cut inside its header has no version, and belongs to any run. */
        if (!file->version)
            continue;
        if (first && file->run != first->run) {
            diagnostics_refuse(diagnostics, "%s and %s are from different runs; convert one run at a time",
                               path_shown(first->path), path_shown(file->path));
            return;
        }
        first = first ? first : file;
    }
}

static void drop_repeats(struct rastro_trace *trace, struct diagnostics *diagnostics)
{
    size_t kept = 1;
    for (size_t n = 1; n < trace->count; n++) {
        const struct rastro_file *file = &trace->files[n], *before = &trace->files[kept - 1];
        if (file->rank != before->rank || file->thread != before->thread)
            trace->files[kept++] = *file;
        else if (strcmp(file->path, before->path) != 0)
            diagnostics_damage(diagnostics,
                               "%s: left out, since %s holds rank %" PRIu64 ", thread %" PRIu64 " too",
                               path_shown(file->path), path_shown(before->path), file->rank, file->thread);
    }
    trace->count = kept;
}

/* A thread that ended early has a header from before what its process learned later. */
static void share_within_rank(struct rastro_file *first, const struct rastro_file *end)
{
    struct rastro_clock clock = first->clock;
    bool cancels_sends = false;
    for (const struct rastro_file *file = first; file < end; file++) {
        cancels_sends |= file->cancels_sends;
        if (file->clock.drift != 0 || !clock.start)
            clock = file->clock;
    }
    for (struct rastro_file *file = first; file < end; file++) {
        file->cancels_sends = cancels_sends;
        file->clock = clock;
    }
}

static struct numbering complete_ranks(struct rastro_trace *trace)
{
    struct rastro_file *end = trace->files + trace->count;
    uint64_t found = 0, announced = 0;
    for (struct rastro_file *first = trace->files, *next; first < end; first = next, found++) {
        for (next = first; next < end && next->rank == first->rank; next++)
            announced = MAX(announced, next->ranks);
        share_within_rank(first, next);
    }
    if (announced || end[-1].version)
        return (struct numbering){announced, .threads = true};
    /* Akypuera's files do not tell the number of ranks, so only a gap or a peer shows. Other programs that
     * use its library put any numbers there, so for a gap most ranks must be present. */
    return (struct numbering){end[-1].rank < 2 * found ? end[-1].rank + 1 : 0, .peer_limit = INT32_MAX};
}

/* rastro_timesync printed microseconds while the files had the narrow layout. */
static struct rastro_sample in_nanoseconds(struct rastro_sample sample, bool narrow)
{
    uint64_t scale = narrow && MAX(sample.local, sample.reference) < UINT64_C(1) << 52 ? 1000 : 1;
    return (struct rastro_sample){sample.local * scale, sample.reference * scale};
}

static bool synchronize(struct rastro_trace *trace, const struct reading *reading, const char *path)
{
    struct rastro_sync sync = {0};
    bool opened = rastro_sync_read(&sync, reading->files, path);
    for (struct rastro_file *file = trace->files; opened && file < trace->files + trace->count; file++) {
        const struct rastro_sync_host *host = rastro_sync_find(&sync, file->host);
        file->clock = (struct rastro_clock){0};
        if (!host)
            diagnostics_flaw(reading->diagnostics, &flaw_unsynchronized, 1);
        else if (!rastro_clock_fit(&file->clock, in_nanoseconds(host->first, file->narrow),
                                   in_nanoseconds(host->last, file->narrow)))
            diagnostics_flaw(reading->diagnostics, &rastro_flaw_bad_clock, 1);
    }
    rastro_sync_free(&sync);
    return opened;
}

bool rastro_trace_open(struct rastro_trace *trace, struct reading *reading, const char *sync)
{
    rastro_list_files(trace, reading);
    read_headers(trace, reading);
    if (!trace->count || reading->diagnostics->refusal)
        return false;
    rastro_place_partial_files(trace, reading);
    qsort(trace->files, trace->count, sizeof *trace->files, compare_files);
    refuse_mixed_runs(trace, reading->diagnostics);
    if (reading->diagnostics->refusal)
        return false;
    drop_repeats(trace, reading->diagnostics);
    reading->numbering = complete_ranks(trace);
    return !sync || synchronize(trace, reading, sync);
}

void rastro_trace_free(struct rastro_trace *trace)
{
    free(trace->files);
    paths_free(&trace->paths);
    paths_free(&trace->leftovers);
    arena_free(&trace->arena);
}
