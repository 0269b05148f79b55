#include "common/run/use_index.h"

#include <string.h>

#include "common/run/shards.h"
#include "common/select/select.h"

/* One stream's late events, a record at a time. */
struct late_reader {
    struct pass *pass;
    const struct index_file *file;
    const struct index_entry *first;
    uint64_t records, loaded; /* The number of the record at hand, plus 1. */
    struct keyed_event *events;
    size_t count;
};

static void refuse_changed(struct pass *pass)
{
    diagnostics_refuse(pass->reading.diagnostics,
                       "the trace or its index changed while it was read; try --no-index");
}

static const struct keyed_event *late_at(void *user, uint64_t position)
{
    struct late_reader *late = user;
    uint64_t record = position / LATE_PER_RECORD;
    if (record >= late->records)
        return NULL;
    if (late->loaded != record + 1) {
        struct snapshot snapshot = {0};
        late->events = mem_resize(late->events, LATE_PER_RECORD, sizeof *late->events);
        late->loaded = record + 1;
        late->count = 0;
        if (index_read(late->file, late->first + record, &snapshot))
            snapshot_late(late->pass->context.defs->attributes, late->events, &late->count, &snapshot);
        else
            refuse_changed(late->pass);
        free(snapshot.bytes);
    }
    return position % LATE_PER_RECORD < late->count ? &late->events[position % LATE_PER_RECORD] : NULL;
}

static void lend_late_events(struct index_use *index, struct pass *pass)
{
    size_t streams = pass->reading.stream_count;
    index->late = mem_zeroed(streams + 1, sizeof *index->late);
    for (const struct index_entry *entry = index->file->entries;
         entry < index->file->entries + index->file->count; entry++)
        if (entry->record == RECORD_LATE && entry->stream < streams && !index->late[entry->stream].records++)
            index->late[entry->stream].first = entry;
    for (uint32_t stream = 0; stream < streams; stream++) {
        index->late[stream].pass = pass;
        index->late[stream].file = index->file;
        if (source_order(&pass->source, stream))
            order_borrow_late_list(source_order(&pass->source, stream),
                                   (struct late_list){late_at, &index->late[stream]});
    }
}

static bool read_record(struct index_use *index, struct pass *pass, const struct index_entry *entry)
{
    bool read = index_read(index->file, entry, &index->snapshot);
    if (!read)
        refuse_changed(pass);
    return read;
}

static bool same_key(struct key one, struct key other)
{
    return !memcmp(&one, &other, sizeof one);
}

/* As those of the run that made the index did. --no-links takes its events out before the selection. */
static bool writers_see_all_events(const struct settings *settings)
{
    return !select_needed(settings) && !settings->no_links;
}

/* NULL if it fits. */
static const char *find_misfit(struct index_use *index, struct pass *pass)
{
    struct indexed_trace now = describe_trace(pass->job);
    if (!index_read(index->file, index_find(index->file, RECORD_TRACE), &index->snapshot))
        return "it is damaged";
    SNAPSHOT(&index->snapshot, index->trace);
    index->writers_fit =
        same_key(index->trace.layout, now.layout) && writers_see_all_events(pass->job->settings);
    if (!same_key(index->trace.options, now.options))
        return "it was made with other options for reading the trace";
    return same_key(index->trace.files, now.files) ? NULL
                                                   : "it is stale, since the trace's files have changed";
}

static bool would_gain(const struct pass *pass)
{
    const struct settings *settings = pass->job->settings;
    bool scanned = false;
    for (size_t i = 0; i < pass->reading.stream_count; i++)
        scanned |= pass->reading.streams[i].order != STREAM_ORDERED;
    return scanned || settings->from.unit || settings->to.unit || settings->shard.parts ||
           shards_suit(pass->job);
}

/* NULL if there is none that fits. */
static struct index_use *open_index(struct pass *pass)
{
    const struct job *job = pass->job;
    char *path =
        job->settings->no_index || job->settings->analyse || !would_gain(pass) ? NULL : index_path(job);
    if (!path || (!job->settings->index_file && !path_exists(path))) {
        free(path);
        return NULL;
    }
    const char *fault = NULL;
    struct index_use *index = mem_zeroed(1, sizeof *index);
    index->borrowed = job->index;
    index->file = job->index ? job->index : index_open(path, &fault);
    if (index->file)
        fault = find_misfit(index, pass);
    if (fault) {
        job_note(job, "the index %s is not used: %s; --index makes a new one", path, fault);
        index_use_close(index);
    }
    free(path);
    return fault ? NULL : index;
}

/* Whether a pass of this run is, at each checkpoint, in the state that the index has. */
static bool may_start_at_checkpoints(const struct index_use *index, const struct pass *pass)
{
    const struct reading *reading = &pass->reading;
    if (pass->job->settings->analyse || reading->diagnostics->damage_count ||
        !index_find(index->file, RECORD_CHECKPOINT))
        return false;
    if (pass->source.ranks &&
        (reading->stream_count > 1 || reading->streams[0].process != NONE || index->trace.has_halves))
        return false;
    return !(reading->needs & ~(unsigned)(INDEXED_NEEDS | (index->trace.late_states ? 0 : NEED_COLLECTIVES)));
}

bool survey_with_index(struct conversion *conversion)
{
    struct pass *pass = &conversion->pass;
    struct index_use *index = conversion->retiming.apply ? NULL : open_index(pass);
    if (index)
        conversion->trace_end = index->trace.end;
    if (!index || pass->reading.needs & NEED_VERBATIM || !may_start_at_checkpoints(index, pass) ||
        !read_record(index, pass, index_find(index->file, RECORD_SURVEY))) {
        source_survey(&pass->source, NULL);
        index_use_close(index);
        return index != NULL;
    }
    defs_snapshot(conversion->defs, &index->snapshot);
    source_survey(&pass->source, &index->snapshot);
    lend_late_events(index, pass);
    conversion->index = index;
    return true;
}

void index_load_definitions(struct conversion *conversion)
{
    struct index_use *index = conversion->index;
    if (read_record(index, &conversion->pass, index_find(index->file, RECORD_DEFINITIONS)))
        snapshot_definitions(&conversion->pass, &index->snapshot);
}

const struct index_entry *index_checkpoint_before(const struct index_use *index, int64_t time)
{
    const struct index_entry *found = index_find(index->file, RECORD_CHECKPOINT);
    for (const struct index_entry *entry = found; entry < index->file->entries + index->file->count; entry++)
        found = entry->record == RECORD_CHECKPOINT && entry->time < time ? entry : found;
    return found;
}

static bool load_pass(struct conversion *conversion, const struct index_entry *checkpoint)
{
    struct index_use *index = conversion->index;
    if (!read_record(index, &conversion->pass, checkpoint))
        return false;
    snapshot_pass(&conversion->pass, &index->in_force, &index->snapshot);
    if (index->snapshot.failed)
        refuse_changed(&conversion->pass);
    return !index->snapshot.failed;
}

void index_start_window(struct conversion *conversion, const struct index_entry *checkpoint)
{
    if (load_pass(conversion, checkpoint))
        stage_hand_on(conversion->pass.last_common, &conversion->index->in_force);
}

void index_start_shard(struct conversion *conversion, const struct index_entry *checkpoint)
{
    if (load_pass(conversion, checkpoint))
        outputs_snapshot(conversion->outputs, &conversion->index->snapshot);
}

void index_use_close(struct index_use *index)
{
    if (!index)
        return;
    if (!index->borrowed)
        index_close(index->file);
    for (struct late_reader *late = index->late; late && late->pass; late++)
        free(late->events);
    free(index->late);
    free(index->snapshot.bytes);
    events_free(&index->in_force);
    free(index);
}
