#include "rst2paje/header.h"

/* Only the first bytes of each file are wanted, so ask for the smallest buffer. */
enum {
    HEADER_WIDTH = 1 << 16
};

const struct flaw_kind rastro_flaw_bad_clock = {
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
    if (!rastro_clock_fit_measured(&file->clock, first, last.local ? last : first))
        diagnostics_flaw(diagnostics, &rastro_flaw_bad_clock, 1);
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
        file->skips_calls = record.i_count > 2 && record.i[2] & RASTRO_FLAG_SKIPS_CALLS;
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

static bool read_first_records(struct rastro_file *file, struct input *input, struct arena *arena)
{
    struct rastro_decoder decoder;
    struct rastro_record init;
    struct rastro_fields fields;
    if (!rastro_decoder_start(&decoder, input)) {
        refuse_bytes(input);
        return false;
    }
    if (!rastro_decode(&decoder, &init, &fields))
        return false;
    const char *host = (const char *)fields.values[2];
    file->host = arena_text(arena, host, strlen(host));
    file->rank = init.l[0];
    file->thread = init.l[1];
    file->start = init.time;
    file->narrow = decoder.narrow;
    read_format(file, &decoder, input->diagnostics);
    return true;
}

enum rastro_header rastro_read_header(struct rastro_file *file, const char *path, struct files *files,
                                      struct arena *arena)
{
    *file = (struct rastro_file){.path = path};
    struct input *input = input_open(files, path, HEADER_WIDTH);
    enum rastro_header header = HEADER_DAMAGED;
    if (input && !input_fill(input, 1))
        header = input->failed ? HEADER_DAMAGED : HEADER_EMPTY;
    else if (input && read_first_records(file, input, arena))
        header = HEADER_READ;
    input_close(input);
    return header;
}

bool rastro_file_ended(const struct rastro_file *file, bool stopped)
{
    struct input *input = file->decoder.input;
    if (stopped && input_fill(input, 1))
        input_damage(input, "the file goes on after its STOP record; the rest is lost");
    else if (!stopped && !input->failed)
        diagnostics_flaw(input->diagnostics, &flaw_unfinished_file, 1);
    return false;
}
