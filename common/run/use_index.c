#include "common/run/use_index.h"

#include <string.h>

#include "common/run/outputs.h"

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

static bool read_record(struct index_use *index, const struct index_entry *entry)
{
    bool read = index_read(index->file, entry, &index->snapshot);
    if (!read)
        refuse_changed(index->pass);
    return read;
}

static bool same_key(struct key one, struct key other)
{
    return !memcmp(&one, &other, sizeof one);
}

/* Why the index does not fit the trace, or NULL if it does. */
static const char *find_misfit(struct index_use *index, struct pass *pass)
{
    struct indexed_trace now = describe_trace(pass->job);
    if (!index_read(index->file, index_find(index->file, RECORD_TRACE), &index->snapshot))
        return "it is damaged";
    SNAPSHOT(&index->snapshot, index->trace);
    if (!same_key(index->trace.options, now.options))
        return "it was made with other options for reading the trace";
    if (!same_key(index->trace.files, now.files))
        return "it is stale, since the trace's files have changed";
    if (pass->reading.needs & NEED_SITES && !same_key(index->trace.sites, digest_sites(pass->context.defs)))
        return "it is stale, since the binaries that name the call sites have changed";
    return NULL;
}

struct index_use *index_use_open(struct pass *pass)
{
    const struct job *job = pass->job;
    char *path = index_path(job);
    if (!path || (!job->settings->index_file && !path_exists(path))) {
        free(path);
        return NULL;
    }
    const char *fault = NULL;
    struct index_use *index = mem_zeroed(1, sizeof *index);
    index->pass = pass;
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

void index_load_survey(struct index_use *index)
{
    struct pass *pass = index->pass;
    if (!read_record(index, index_find(index->file, RECORD_SURVEY)))
        return;
    defs_snapshot(pass->context.defs, &index->snapshot);
    source_survey(&pass->source, &index->snapshot);
    lend_late_events(index, pass);
}

void index_load_definitions(struct index_use *index)
{
    if (read_record(index, index_find(index->file, RECORD_DEFINITIONS)))
        snapshot_definitions(index->pass, &index->snapshot);
}

const struct index_entry *index_checkpoint_before(const struct index_use *index, int64_t time)
{
    const struct index_entry *found = index_find(index->file, RECORD_CHECKPOINT);
    for (const struct index_entry *entry = found; entry < index->file->entries + index->file->count; entry++)
        found = entry->record == RECORD_CHECKPOINT && entry->time < time ? entry : found;
    return found;
}

static bool load_pass(struct index_use *index, const struct index_entry *checkpoint)
{
    if (!read_record(index, checkpoint))
        return false;
    snapshot_pass(index->pass, &index->in_force, &index->snapshot);
    if (index->snapshot.failed)
        refuse_changed(index->pass);
    return !index->snapshot.failed;
}

void index_start_window(struct index_use *index, const struct index_entry *checkpoint)
{
    if (load_pass(index, checkpoint))
        stage_hand_on(index->pass->last_common, &index->in_force);
}

void index_start_shard(struct index_use *index, const struct index_entry *checkpoint, struct stage *outputs)
{
    if (load_pass(index, checkpoint))
        outputs_snapshot(outputs, &index->snapshot);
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
