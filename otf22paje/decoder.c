#include "otf22paje/decoder.h"

#include <errno.h>

enum {
    BUFFER_DIVISOR = 4, /* Records are short, so wide archives do as well with less than the usual buffer. */
};

static const struct flaw_kind flaw_no_events = {.what = "locations with no .evt file",
                                                .advice =
                                                    "their timelines are empty; is the archive complete?",
                                                .hides_run_time = true};

void decoder_list_rules(struct archive *archive)
{
    const struct {
        const struct event_rule *rules;
        plain_test *is_plain;
    } families[] = {{state_rules, state_is_plain}, {counter_rules, counter_is_plain},
                    {message_rules, NULL},         {collective_rules, NULL},
                    {thread_rules, NULL},          {rma_rules, NULL},
                    {undrawn_rules, NULL}};
    for (size_t i = 0; i < COUNT_OF(families); i++) {
        for (const struct event_rule *rule = families[i].rules; rule->name; rule++) {
            archive->rules[rule->kind] = rule;
            archive->plain_tests[rule->kind] = families[i].is_plain;
        }
    }
}

/* Some tracers announce no number of events at all. Each of their timelines then needs a file. */
static bool expects_events(const struct archive *archive, const struct location *location)
{
    return archive->announces_events ? location->announces_events : location->track != NONE;
}

static bool open_events(struct archive *archive, const struct location *location, struct records *records)
{
    struct files *files = archive->reading->files;
    char *path = archive_location_path(archive, location, ".evt");
    int64_t size = files_check(files, path);
    if (size < 0 && errno != ENOENT)
        diagnostics_io_error(archive->diagnostics, path, errno);
    else if (size < 0 && expects_events(archive, location))
        diagnostics_flaw(archive->diagnostics, &flaw_no_events, 1);
    bool opened = size >= 0 && records_open(records, files, path, (uint64_t)size, archive->anchor.event_chunk,
                                            BUFFER_DIVISOR * archive->locations.count);
    free(path);
    return opened;
}

struct stream *decoder_open(struct archive *archive, struct location *location)
{
    struct records records;
    if (!open_events(archive, location, &records)) {
        /* Even though no event needs this file, the output must not replace it. */
        char *definitions = archive_location_path(archive, location, ".def");
        files_check(archive->reading->files, definitions);
        free(definitions);
        return NULL;
    }
    struct stream *stream = mem_zeroed(1, sizeof *stream);
    stream->archive = archive;
    stream->location = location;
    stream->local = local_of(archive, location);
    stream->records = records;
    stream->memory.track = location->track;
    stream->transfers.diagnostics = archive->diagnostics;
    return stream;
}

static inline uint64_t take_field(struct stream *stream, struct fields *fields, char letter)
{
    static const uint8_t subjects['Z' + 1] = {
        ['S'] = SUBJECT_STRING,       ['R'] = SUBJECT_REGION,    ['M'] = SUBJECT_METRIC,
        ['C'] = SUBJECT_COMMUNICATOR, ['P'] = SUBJECT_PARAMETER, ['W'] = SUBJECT_WINDOW,
        ['X'] = SUBJECT_CONTEXT,
    };
    if (letter == 'w' || letter == 'q')
        return take_packed(fields, letter == 'w' ? 4 : 8);
    if (letter <= 'Z')
        return (uint32_t)local_map(stream->local, subjects[(uint8_t)letter], take_u32(fields));
    if (letter == 'b')
        return take_byte(fields);
    return local_correct(stream->local, &stream->memory.clock, take_fixed(fields, 8));
}

static void take_event(struct stream *stream)
{
    struct record *record = &stream->event.record;
    stream->archive->rules[record->kind]->take(stream, &stream->event);
    if (UNLIKELY(record->fields.bad))
        records_reject(&stream->records, record);
}

static bool is_plain(const struct stream *stream)
{
    plain_test *test = stream->archive->plain_tests[stream->event.record.kind];
    return (!stream->event.record.attributes.at || !(stream->archive->reading->needs & NEED_ATTRIBUTES)) &&
           (!test || test(stream, &stream->event));
}

static NEVER_INLINE void decode(struct stream *stream, bool plain_only)
{
    struct decoded *event = &stream->event;
    struct record *record = &event->record;
    const struct event_rule *rule = stream->archive->rules[record->kind];
    struct fields fields = record->fields;
    fields.bad = UNLIKELY(record->attributes.at) && !attributes_are_whole(record->attributes);
    for (size_t i = 0; rule && !fields.bad && rule->fields[i]; i++)
        event->values[i] = take_field(stream, &fields, rule->fields[i]);
    record->fields = fields;
    if (UNLIKELY(fields.bad)) {
        records_reject(&stream->records, record);
    } else if (UNLIKELY(!rule)) {
        diagnostics_named_flaw(stream_diagnostics(stream), &flaw_not_converted, "Unknown", 1);
        stream_touch(stream, event);
    } else if (plain_only && !is_plain(stream)) {
        stream->postponed = true;
    } else {
        take_event(stream);
    }
}

/* Most records are plain enters and leaves. Which of the two cannot be predicted, so nothing branches on it.
 */
static inline bool decode_plain_boundary(struct stream *stream, const struct record *record, int64_t time)
{
    struct fields fields = record->fields;
    unsigned leaves = (unsigned)record->kind - KIND_ENTER;
    if (leaves > 1 || UNLIKELY(record->attributes.at))
        return false;
    const struct region *region =
        catalog_get(&stream->archive->regions, local_map(stream->local, SUBJECT_REGION, take_u32(&fields)));
    if (UNLIKELY(fields.bad || !region))
        return false;
    stream_add(stream, EVENT_ENTER + leaves, time, region->value);
    return true;
}

/* False at the end of the file. */
static bool decode_records(struct stream *stream, size_t want, bool plain_only)
{
    struct records *records = &stream->records;
    struct decoded *event = &stream->event;
    while (stream->out->count < want && !stream->postponed) {
        if (!records_next_event(records, &event->record))
            return false;
        event->time = local_record_time(stream->local, &stream->memory.clock, records->position.time);
        if (!decode_plain_boundary(stream, &event->record, event->time))
            decode(stream, plain_only);
    }
    return true;
}

static void note_last_time(struct stream *stream)
{
    if (stream->out->count)
        stream->memory.last_time = stream->out->items[stream->out->count - 1].time;
}

/* A location for metrics may yet get a timeline, and the first batch may define a track. */
void decoder_read_plain(struct stream *stream, struct events *out, size_t want,
                        struct diagnostics *diagnostics)
{
    if (stream->memory.track == NONE || !stream->records.position.chunk_end)
        return;
    stream->out = out;
    stream->records.input->diagnostics = stream->transfers.diagnostics = diagnostics;
    decode_records(stream, want, true);
    stream->records.input->diagnostics = stream->transfers.diagnostics = stream->archive->diagnostics;
    note_last_time(stream);
}

bool decoder_read(struct stream *stream, struct events *out, size_t want)
{
    stream->out = out;
    /* Defined with the first batch, so that the track is laid out beside its timeline. */
    if (!stream->records.position.chunk_end && records_have_flush(&stream->records))
        defs_flush_track(stream->archive->defs, stream_track(stream));
    if (stream->postponed)
        take_event(stream);
    stream->postponed = false;
    bool more = decode_records(stream, want, false);
    note_last_time(stream);
    if (!more) {
        states_finish(stream);
        transfers_finish(&stream->transfers, out, stream->memory.last_time);
    }
    return more;
}

void decoder_snapshot(struct stream *stream, struct snapshot *snapshot)
{
    records_snapshot(&stream->records, snapshot);
    SNAPSHOT(snapshot, stream->memory);
    transfers_snapshot(&stream->transfers, stream->archive->defs->attributes, snapshot);
    SNAPSHOT_ARRAY(snapshot, stream->shown.values, stream->shown.count, stream->shown.capacity);
    SNAPSHOT_ARRAY(snapshot, stream->enclosing, stream->enclosing_count, stream->enclosing_capacity);
    snapshot_map(snapshot, &stream->counters);
    snapshot_map(snapshot, &stream->seen_metrics);
}

/* Records cannot be found from behind, so this goes through the last chunk. */
bool decoder_last_time(struct stream *stream, int64_t *ticks)
{
    struct records *records = &stream->records;
    uint64_t time = 0;
    uint8_t kind = 0;
    records_go_to_last_chunk(records);
    for (struct record record; records_next_event(records, &record); kind = record.kind)
        time = records->position.time;
    if (!kind || !records->position.numbered || (stream->memory.track == NONE && kind != KIND_METRIC))
        return false;
    *ticks = local_record_time(stream->local, &stream->memory.clock, time);
    return true;
}

void decoder_close(struct stream *stream)
{
    if (!stream)
        return;
    for (size_t i = 0; i < stream->look_aheads.count; i++)
        records_close(stream->look_aheads.entries[i]);
    catalog_free(&stream->look_aheads);
    records_close(&stream->records);
    transfers_free(&stream->transfers);
    map_free(&stream->counters);
    map_free(&stream->seen_metrics);
    free(stream->enclosing);
    free(stream->shown.values);
    free(stream->sampled.values);
    free(stream);
}
