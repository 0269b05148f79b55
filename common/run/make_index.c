/* --index: one pass that writes nothing but checkpoints. */
#include <errno.h>
#include <string.h>
#include <unistd.h>

#include "common/index/in_force.h"
#include "common/run/checkpoint.h"
#include "common/run/first_reading.h"
#include "common/run/outputs.h"
#include "common/run/relay.h"
#include "common/select/select.h"

/* Between two checkpoints, unless the user chooses. */
enum {
    FEWEST_EVENTS = 1 << 16,
    MOST_EVENTS = 1 << 20,
    SHARE_OF_PAST = 256,  /* The gaps widen as the trace goes on, from the fewest to the most. */
    EVENTS_PER_BYTE = 16, /* Of the last checkpoint: the index stays below a hundredth of the trace. */
};

struct indexing {
    struct stage watcher; /* Sees the events as the reader gives them. */
    struct pass pass;
    struct stage *in_force, *select, *outputs;
    struct indexed_trace trace;
    struct index_writer writer;
    struct snapshot snapshot;
    struct events events;
};

static void watch(struct stage *stage, struct events *batch)
{
    struct indexed_trace *trace = &((struct indexing *)stage)->trace;
    for (const struct event *event = batch->items, *end = event + batch->count;
         event < end && !trace->has_halves; event++)
        trace->has_halves =
            event->kind == EVENT_MEMBER ||
            ((event->kind == EVENT_SEND || event->kind == EVENT_RECEIVE) && event->half.peer != NONE);
    stage_hand_on(stage, batch);
}

static void write_late_events(struct indexing *indexing, uint32_t stream, struct order *order)
{
    struct keyed_event *events = mem_zeroed(LATE_PER_RECORD, sizeof *events);
    struct late_list list = order_late_list(order);
    const struct keyed_event *next = list.at(list.user, 0);
    for (uint64_t position = 0; next;) {
        size_t count = 0;
        for (; next && count < LATE_PER_RECORD; next = list.at(list.user, ++position)) {
            indexing->trace.late_states |= next->event.kind != EVENT_LINK;
            events[count++] = *next;
        }
        snapshot_late(indexing->pass.context.defs->attributes, events, &count, &indexing->snapshot);
        index_write(&indexing->writer, (struct index_entry){RECORD_LATE, .stream = stream},
                    &indexing->snapshot);
    }
    free(events);
    order_start(order);
}

static void write_survey(struct indexing *indexing)
{
    struct pass *pass = &indexing->pass;
    defs_snapshot(pass->context.defs, &indexing->snapshot);
    source_snapshot_survey(&pass->source, &indexing->snapshot);
    index_write(&indexing->writer, (struct index_entry){.record = RECORD_SURVEY}, &indexing->snapshot);
    for (uint32_t stream = 0; stream < pass->reading.stream_count; stream++)
        if (source_order(&pass->source, stream))
            write_late_events(indexing, stream, source_order(&pass->source, stream));
}

/* Returns how many events are to come before the next. */
static uint64_t write_checkpoint(struct indexing *indexing)
{
    struct pass *pass = &indexing->pass;
    indexing->events.count = 0;
    in_force_list(indexing->in_force, &indexing->events);
    snapshot_pass(pass, &indexing->events, &indexing->snapshot);
    outputs_snapshot(indexing->outputs, &indexing->snapshot);
    struct index_entry entry = {RECORD_CHECKPOINT, .events = pass->merged,
                                .time = pass->merged ? MAX(pass->reached, in_force_latest(indexing->in_force))
                                                     : INT64_MIN};
    size_t size = index_write(&indexing->writer, entry, &indexing->snapshot);
    if (pass->job->settings->index_every)
        return pass->job->settings->index_every;
    return MAX(MAX(MIN(pass->merged / SHARE_OF_PAST, MOST_EVENTS), FEWEST_EVENTS), size * EVENTS_PER_BYTE);
}

static void add_index_stages(struct indexing *indexing)
{
    struct pass *pass = &indexing->pass;
    struct time_window whole = {INT64_MIN, .to = INT64_MAX};
    indexing->select = select_open(&pass->context, whole, &pass->job->hostfile);
    pass_add_stage(pass, &indexing->watcher);
    pass_add_common_stages(pass, true);
    pass_add_stage(pass, indexing->in_force = in_force_open());
    pass->open_states = in_force_states(indexing->in_force);
    pass_add_stage(pass, indexing->outputs = outputs_open(pass, indexing->select, whole));
    outputs_skip(indexing->outputs, true);
}

/* Damage is told by whoever reads it, so there is no checkpoint after any. */
static void write_records(struct indexing *indexing)
{
    struct pass *pass = &indexing->pass;
    write_survey(indexing);
    add_index_stages(indexing);
    bool possible = pass->job->format->snapshot_stream;
    pass->source.being_indexed = possible && pass->reading.stream_count > 1;
    pass_start(pass, false);
    uint64_t due = 0;
    do {
        if (possible && pass->merged >= due && !pass->merged_all && !pass->reading.diagnostics->damage_count)
            due = pass->merged + write_checkpoint(indexing);
    } while (pass_step(pass));
    indexing->trace.has_checkpoints = due > 0;
    if (!due)
        job_note(pass->job, "the index has only the trace's span, and no checkpoint: %s",
                 possible ? "the trace is damaged from its start"
                          : "this format cannot be read from the middle");
    snapshot_definitions(pass, &indexing->snapshot);
    index_write(&indexing->writer, (struct index_entry){.record = RECORD_DEFINITIONS}, &indexing->snapshot);
    SNAPSHOT(&indexing->snapshot, indexing->trace);
    index_write(&indexing->writer, (struct index_entry){.record = RECORD_TRACE}, &indexing->snapshot);
    index_write_end(&indexing->writer);
    pass_finish(pass);
    outputs_close_writers(indexing->outputs);
    indexing->select->close(indexing->select);
}

/* NULL once the run is refused. */
static struct output *create_index(const struct job *job, const char *path, struct job_output destination)
{
    struct files *files = job->files;
    char *folder = path_folder(path);
    if (access(folder, W_OK))
        diagnostics_refuse(files->diagnostics, "%s: %s; --index-file puts the index elsewhere", path,
                           strerror(errno));
    free(folder);
    if (text_ends_with(path, ".gz"))
        diagnostics_usage(files->diagnostics, "%s: an index cannot be gzipped; it is packed already", path);
    return files->diagnostics->refusal ? NULL : destination.create_file(destination.place, path);
}

static bool index_trace(const struct job *job, struct job_output destination)
{
    struct diagnostics *diagnostics = job->files->diagnostics;
    struct indexing indexing = {.watcher.take = watch};
    struct defs *defs = defs_open(diagnostics, job->settings->normalize_mpi);
    int64_t end = first_reading_find_end((struct first_reading){.job = job});
    if (pass_open(&indexing.pass, job, defs, INDEXED_NEEDS)) {
        source_peek(&indexing.pass.source);
        indexing.trace = describe_trace(job);
        indexing.trace.sites = digest_sites(defs);
        indexing.trace.end = end;
        indexing.trace.layout = indexing.pass.reading.hides ? (struct key){0} : indexing.trace.layout;
        char *path = index_path(job);
        if (path)
            indexing.writer.output = create_index(job, path, destination);
        else
            diagnostics_usage(diagnostics,
                              "what comes from a pipe cannot have an index; save it in a file first");
        free(path);
    }
    if (indexing.writer.output && !diagnostics->refusal)
        source_survey(&indexing.pass.source, NULL);
    if (indexing.writer.output && !diagnostics->refusal)
        write_records(&indexing);
    bool any = indexing.pass.source.events > 0;
    pass_free(&indexing.pass);
    defs_close(defs);
    events_free(&indexing.events);
    free(indexing.snapshot.bytes);
    return any;
}

bool job_make_index(const struct job *job, const struct registry *registry, struct job_output destination)
{
    const struct settings *given = job->settings;
    struct settings settings = {.group = given->group,
                                .names = given->names,
                                .basic = given->basic,
                                .normalize_mpi = given->normalize_mpi,
                                .index_file = given->index_file,
                                .index_every = given->index_every,
                                .jobs = 1};
    struct job_output *outputs = mem_zeroed(registry->writer_count, sizeof *outputs);
    struct relay nowhere;
    struct job whole = *job;
    relay_open(&nowhere, NULL);
    whole.settings = &settings;
    whole.outputs = outputs;
    whole.output_count = 0;
    for (size_t i = 0; i < registry->writer_count; i++)
        if (registry->writers[i]->snapshot)
            outputs[whole.output_count++] =
                (struct job_output){registry->writers[i], .output = &nowhere.output};
    bool any = index_trace(&whole, destination);
    relay_free(&nowhere);
    free(outputs);
    return any;
}
