#include "rst2paje/survey.h"

#include <inttypes.h>

#include "common/io/find.h"

/* Only the first bytes of each file are wanted, so ask for the smallest buffer. */
enum {
    SURVEY_WIDTH = 1 << 16
};

static const struct flaw_kind flaw_empty = {
    .what = "empty files",
    .advice = "their ranks ended before saving anything, as Akypuera's tracer does when a short run aborts",
};
static const struct flaw_kind flaw_missing_ranks = {
    .what = "ranks of the run with no file",
    .advice = "their messages have no arrows; gather the files of all hosts in one folder",
};
static const struct flaw_kind flaw_unsynchronized = {
    .what = "files from hosts that the --sync file does not name",
    .advice = "their times are unchanged; the names must be spelled as in the trace",
};
static const struct flaw_kind flaw_bad_clock = {
    .what = "files with impossible clock samples",
    .advice = "their times are unchanged; was a clock set during the run?",
};

static bool is_signed_by_libaky(const struct rastro_record *record, const struct rastro_fields *fields)
{
    if (record->type != RASTRO_FORMAT || !record->i_count || !record->i[0])
        return false;
    uint32_t last = fields->count - 1;
    return fields->codes[last] == RASTRO_S &&
           strcmp((const char *)fields->values[last], RASTRO_SIGNATURE) == 0;
}

static void read_clock(struct rastro_file *file, const struct rastro_record *record,
                       struct diagnostics *diagnostics)
{
    struct rastro_sample first = {record->l[0], record->l[1]}, last = {record->l[2], record->l[3]};
    if (!rastro_clock_fit(&file->clock, first, last.local ? last : first))
        diagnostics_flaw(diagnostics, &flaw_bad_clock, 1);
}

/* What follows INIT in libaky's files. Damage here is met again, and reported, when the file is read. */
static void read_format(struct rastro_file *file, struct rastro_decoder *decoder,
                        struct diagnostics *diagnostics)
{
    struct rastro_record record;
    struct rastro_fields fields;
    bool muted = diagnostics->muted;
    diagnostics->muted = true;
    bool found = rastro_decode(decoder, &record, &fields);
    file->mpi = found && record.type == RASTRO_MPI_START;
    if (file->mpi)
        found = rastro_decode(decoder, &record, &fields);
    if (found && is_signed_by_libaky(&record, &fields)) {
        file->mpi = true;
        file->version = record.i[0];
        file->run = record.l_count ? record.l[0] : 0;
        file->ranks = record.i_count > 1 ? record.i[1] : 0;
        file->cancels_sends = record.i_count > 2 && record.i[2] & RASTRO_FLAG_CANCELS_SENDS;
        found = file->version <= RASTRO_VERSION && rastro_decode(decoder, &record, &fields);
    }
    diagnostics->muted = muted;
    if (file->version && found && record.type == RASTRO_CLOCK && record.l_count == 4)
        read_clock(file, &record, diagnostics);
}

static void refuse_bytes(struct input *input)
{
    uint32_t swapped = input_fill(input, 4) < 4 ? 0 : __builtin_bswap32(rastro_load32(input->at));
    if ((swapped & ~(uint32_t)RASTRO_NEW_BASE) == RASTRO_HEADER(RASTRO_INIT, RASTRO_FIELDS_LLS))
        input_damage(input, "written with the other byte order; convert it on a machine of that kind");
    else
        input_damage(input, "not a rastro file: it does not start with an INIT record");
}

static void add_file(struct rastro_survey *survey, struct input *input, const char *path,
                     struct diagnostics *diagnostics)
{
    struct rastro_decoder decoder;
    struct rastro_record init;
    struct rastro_fields fields;
    if (!rastro_decoder_start(&decoder, input)) {
        refuse_bytes(input);
        return;
    }
    if (!rastro_decode(&decoder, &init, &fields))
        return;
    const char *host = (const char *)fields.values[2];
    GROW_TO(survey->files, survey->capacity, survey->count);
    struct rastro_file *file = &survey->files[survey->count++];
    *file = (struct rastro_file){
        .path = path,
        .host = arena_text(&survey->arena, host, strlen(host)),
        .rank = init.l[0],
        .thread = init.l[1],
        .narrow = decoder.narrow,
    };
    read_format(file, &decoder, diagnostics);
    if (file->version > RASTRO_VERSION)
        diagnostics_refuse(diagnostics,
                           "%s has format version %" PRIu32 ", and this rst2paje reads up to %d; update it",
                           path_shown(path), file->version, RASTRO_VERSION);
}

static void read_headers(struct rastro_survey *survey, const struct reading *reading)
{
    size_t empty = 0;
    for (size_t n = 0; n < survey->paths.count && !reading->diagnostics->refusal; n++) {
        struct input *input = input_open(reading->files, survey->paths.items[n], SURVEY_WIDTH);
        if (input && input_fill(input, 1))
            add_file(survey, input, survey->paths.items[n], reading->diagnostics);
        else if (input && !input->failed)
            empty++;
        input_close(input);
    }
    if (empty && empty == survey->paths.count)
        diagnostics_damage(reading->diagnostics, "%s: empty%s; %s", path_shown(survey->paths.items[0]),
                           empty > 1 ? ", as are the other files" : "",
                           "the run ended before saving anything");
    else if (empty)
        diagnostics_flaw(reading->diagnostics, &flaw_empty, empty);
}

static int compare_files(const void *left, const void *right)
{
    const struct rastro_file *a = left, *b = right;
    if (a->rank != b->rank)
        return a->rank < b->rank ? -1 : 1;
    if (a->thread != b->thread)
        return a->thread < b->thread ? -1 : 1;
    return strcmp(a->path, b->path);
}

static void refuse_mixed_runs(const struct rastro_survey *survey, struct diagnostics *diagnostics)
{
    const struct rastro_file *first = NULL;
    for (const struct rastro_file *file = survey->files; file < survey->files + survey->count; file++) {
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

static void drop_repeats(struct rastro_survey *survey, struct diagnostics *diagnostics)
{
    size_t kept = 1;
    for (size_t n = 1; n < survey->count; n++) {
        const struct rastro_file *file = &survey->files[n], *before = &survey->files[kept - 1];
        if (file->rank != before->rank || file->thread != before->thread)
            survey->files[kept++] = *file;
        else if (strcmp(file->path, before->path) != 0)
            diagnostics_damage(diagnostics,
                               "%s: left out, since %s holds rank %" PRIu64 ", thread %" PRIu64 " too",
                               path_shown(file->path), path_shown(before->path), file->rank, file->thread);
    }
    survey->count = kept;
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

static void complete_ranks(struct rastro_survey *survey, struct diagnostics *diagnostics)
{
    struct rastro_file *end = survey->files + survey->count;
    uint64_t found = 0, announced = 0;
    for (struct rastro_file *first = survey->files, *next; first < end; first = next, found++) {
        for (next = first; next < end && next->rank == first->rank; next++)
            announced = MAX(announced, next->ranks);
        share_within_rank(first, next);
    }
    if (announced > found)
        diagnostics_flaw(diagnostics, &flaw_missing_ranks, announced - found);
}

/* rastro_timesync printed microseconds while the files had the narrow layout. */
static struct rastro_sample in_nanoseconds(struct rastro_sample sample, bool narrow)
{
    uint64_t scale = narrow && MAX(sample.local, sample.reference) < UINT64_C(1) << 52 ? 1000 : 1;
    return (struct rastro_sample){sample.local * scale, sample.reference * scale};
}

static bool synchronize(struct rastro_survey *survey, const struct reading *reading, const char *path)
{
    struct rastro_sync sync = {0};
    bool opened = rastro_sync_read(&sync, reading->files, path);
    for (struct rastro_file *file = survey->files; opened && file < survey->files + survey->count; file++) {
        const struct rastro_sync_host *host = rastro_sync_find(&sync, file->host);
        file->clock = (struct rastro_clock){0};
        if (!host)
            diagnostics_flaw(reading->diagnostics, &flaw_unsynchronized, 1);
        else if (!rastro_clock_fit(&file->clock, in_nanoseconds(host->first, file->narrow),
                                   in_nanoseconds(host->last, file->narrow)))
            diagnostics_flaw(reading->diagnostics, &flaw_bad_clock, 1);
    }
    rastro_sync_free(&sync);
    return opened;
}

bool rastro_survey(struct rastro_survey *survey, const struct reading *reading, const char *sync)
{
    find_files(reading->inputs, reading->input_count, ".rst", &survey->paths, reading->diagnostics);
    read_headers(survey, reading);
    if (!survey->count || reading->diagnostics->refusal)
        return false;
    qsort(survey->files, survey->count, sizeof *survey->files, compare_files);
    refuse_mixed_runs(survey, reading->diagnostics);
    if (reading->diagnostics->refusal)
        return false;
    drop_repeats(survey, reading->diagnostics);
    complete_ranks(survey, reading->diagnostics);
    return !sync || synchronize(survey, reading, sync);
}

void rastro_survey_free(struct rastro_survey *survey)
{
    free(survey->files);
    paths_free(&survey->paths);
    arena_free(&survey->arena);
}
