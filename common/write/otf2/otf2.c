/* An OTF2 archive. The events are gathered for each location, and written once the trace has ended. */
#include <string.h>

#include "common/base/scan.h"
#include "common/io/files.h"
#include "common/model/call_stacks.h"
#include "common/model/open_states.h"
#include "common/write/otf2/collectives.h"
#include "common/write/otf2/messages.h"

enum {
    SMALLEST_RECORD = 2 /* Bytes. */
};

static const struct flaw_kind note_no_place = {
    .what = "records with no place in OTF2", .advice = "the archive lacks them", .harmless = true};
static const struct flaw_kind flaw_cut_texts = {.what = "texts of more than 128 KiB",
                                                .advice = "in OTF2 they are cut to that length"};

struct otf2_writer {
    struct writing *writing;
    struct diagnostics diagnostics; /* Of the temporary files. */
    struct record_sources sources;
    struct call_stacks *stacks;
    bool *doubles; /* By track: see locations_find_doubles(). */
    uint32_t track_count;
    struct open_states beside; /* The states that are no calls. */
    struct out_collectives *collectives;
    struct out_messages messages;
    struct event link; /* The last message's. */
    bool has_transfers, has_preview;
    uint64_t
        unmatched_collectives; /* With no preview, as under --max-size, their members cannot be matched. */
    uint64_t *without_place;   /* How many states or links of each value are left out. */
    size_t without_place_capacity;
};

static void *open_otf2(struct writing *writing)
{
    struct otf2_writer *writer = mem_zeroed(1, sizeof *writer);
    struct record_sources *sources = &writer->sources;
    writer->writing = writing;
    sources->defs = sources->comms.defs = sources->regions.defs = sources->values.defs = writing->defs;
    sources->regions.out = sources->values.out = &sources->out;
    record_log_open(&sources->log, &writer->diagnostics);
    writer->stacks = call_stacks_open(writing->defs);
    writer->doubles = locations_find_doubles(writing->layout);
    writer->track_count = writing->defs->tracks.count;
    writer->collectives = out_collectives_open(sources, writing);
    writer->messages = (struct out_messages){sources, .writing = writing};
    return writer;
}

static void preview_otf2(void *user, const struct event *events, size_t count)
{
    struct otf2_writer *writer = user;
    writer->has_preview = true;
    out_collectives_take(writer->collectives, events, count);
}

static void count_without_place(struct otf2_writer *writer, uint32_t value)
{
    GROW_TO(writer->without_place, writer->without_place_capacity, value);
    writer->without_place[value]++;
}

/* Of the states beside the stack, OTF2 has records for a tracer's flushes and for the time that it is off. */
static void take_state_beside(struct otf2_writer *writer, const struct event *event, uint32_t timeline)
{
    if (event->kind == EVENT_ENTER) {
        open_states_enter(&writer->beside, event);
        return;
    }
    const struct defs *defs = writer->sources.defs;
    struct record_log *log = &writer->sources.log;
    struct closed_state closed = open_states_leave(&writer->beside, event);
    const struct value *value = value_at(defs, closed.state->enter.value);
    if (value->meaning.construct == CONSTRUCT_TRACING_OFF) {
        record_log_add_point(
            log, &(struct point){closed.start, .track = timeline, .kind = POINT_PAUSE, .by_kind = true});
        record_log_add_point(log, &(struct point){event->time, .track = timeline, .kind = POINT_RESUME,
                                                  .by_kind = !closed.duration});
    } else if (value->meaning.role == ROLE_TRACER && type_at(defs, value->type)->role != TYPE_IS_ACTIVITY) {
        record_log_add_point(log, &(struct point){closed.start, .amount = (uint64_t)closed.duration,
                                                  .track = timeline, .kind = POINT_FLUSH, .by_kind = true});
    } else {
        count_without_place(writer, closed.state->enter.value);
    }
}

static void take_stack_change(void *user, const struct event *event)
{
    struct otf2_writer *writer = user;
    record_log_add_change(&writer->sources.log, track_at(writer->sources.defs, event->track)->owner, event);
}

/* As in Score-P, a counter's sample comes before the calls that begin or end at its time. */
static void take_sample(struct otf2_writer *writer, const struct event *event)
{
    const struct track *track = track_at(writer->sources.defs, event->track);
    bool counts = event->kind == EVENT_COUNTER;
    if (counts)
        out_values_note_sample(&writer->sources.values, event->sample.type, event->sample.number);
    record_log_add_point(&writer->sources.log,
                         &(struct point){event->time, .amount = event->sample.number.whole,
                                         .track = track->kind == TRACK_SIDE ? track->owner : event->track,
                                         .attributes = event->attributes, .type = event->sample.type,
                                         .value = counts ? 0 : event->value,
                                         .form = event->sample.number.form,
                                         .kind = counts ? POINT_SAMPLE : POINT_INSTANT, .by_kind = !counts});
}

/* The arrows between a collective's root and its members say nothing that its own records do not. */
static void take_link(struct otf2_writer *writer, const struct event *link)
{
    const struct defs *defs = writer->sources.defs;
    if (link_is_message(defs, link)) {
        writer->link = *link;
    } else if (link->value == LINK_RMA) {
        out_messages_add_transfer(&writer->messages, link);
        writer->has_transfers = true;
    } else if (value_at(defs, link->value)->role != LINK_IS_COLLECTIVE) {
        count_without_place(writer, link->value);
    }
}

static void write_otf2(void *user, const struct event *events, size_t count)
{
    struct otf2_writer *writer = user;
    call_stacks_add(writer->stacks, events, count);
    for (size_t i = 0; i < count; i++) {
        const struct event *event = &events[i];
        if (event->kind <= EVENT_LEAVE) {
            enum stack_share share = call_stacks_share(writer->stacks, event->track);
            if (share == STACK_APART && event->track < writer->track_count && writer->doubles[event->track])
                share = STACK_NONE;
            const struct track *track = track_at(writer->sources.defs, event->track);
            if (share == STACK_WHOLE || share == STACK_APART)
                take_stack_change(writer, event);
            else if (share == STACK_NONE)
                take_state_beside(writer, event, track->kind == TRACK_SIDE ? track->owner : event->track);
            writer->writing->least_bytes += share == STACK_NONE ? 0 : SMALLEST_RECORD;
        } else if (event->kind == EVENT_COLLECTIVE && !writer->has_preview) {
            writer->unmatched_collectives++;
        } else if (event->kind == EVENT_LINK) {
            take_link(writer, event);
        } else if (event->kind == EVENT_ENVELOPE) {
            out_messages_add(&writer->messages, &writer->link, &event->envelope);
            writer->writing->least_bytes += SMALLEST_RECORD;
        } else if (event->kind == EVENT_COUNTER || event->kind == EVENT_INSTANT) {
            take_sample(writer, event);
            writer->writing->least_bytes += SMALLEST_RECORD;
        }
    }
    writer->writing->failed |= writer->diagnostics.refusal != NULL;
}

static bool uses_mpi(const struct record_sources *sources)
{
    bool found = sources->comms.count;
    for (uint32_t id = 0; id < sources->defs->values.count && !found; id++)
        found = value_is_mpi_call(value_at(sources->defs, id));
    return found && sources->locations.world_size;
}

static bool lacks_activity(const struct otf2_writer *writer)
{
    const struct defs *defs = writer->sources.defs;
    for (uint32_t id = 0; id < writer->without_place_capacity; id++) {
        const struct value *value = writer->without_place[id] ? value_at(defs, id) : NULL;
        if (value && (type_tells_activity(type_at(defs, value->type)) || value->meaning.role == ROLE_IDLE))
            return true;
    }
    return false;
}

/* A definition must follow those that it refers to, and a location's needs the number of its events. */
static void fill_archive(void *user)
{
    struct otf2_writer *writer = user;
    struct record_sources *sources = &writer->sources;
    struct locations *locations = &sources->locations;
    struct otf2_out *out = &sources->out;
    bool mpi = uses_mpi(sources);
    OTF2_GlobalDefWriter_WriteClockProperties(out->definitions, 1000000000, 0,
                                              (uint64_t)MAX(writer->writing->end, sources->log.latest),
                                              OTF2_UNDEFINED_TIMESTAMP);
    if (mpi)
        OTF2_GlobalDefWriter_WriteParadigm(out->definitions, OTF2_PARADIGM_MPI, otf2_out_string(out, "MPI"),
                                           OTF2_PARADIGM_CLASS_PROCESS);
    locations_define_groups(locations, out, mpi);
    out_regions_define_artificial(&sources->regions);
    for (uint32_t track = 0; track < sources->log.capacity; track++)
        if (record_log_has(&sources->log, track))
            write_location(sources, locations->of_track[track]);
    for (uint32_t id = 0; id < locations->count; id++)
        if (!record_log_has(&sources->log, locations->items[id].track))
            write_location(sources, id);
    locations_define(locations, out, lacks_activity(writer));
    out_values_define_metrics(&sources->values, locations);
    if (mpi)
        comm_table_define(&sources->comms, out);
    if (writer->has_transfers)
        comm_table_define_window(&sources->comms, out);
}

static void write_archive(struct otf2_writer *writer)
{
    const struct writing *writing = writer->writing;
    struct record_sources *sources = &writer->sources;
    locations_list(&sources->locations, writing->layout, &sources->log);
    comm_table_number(&sources->comms, &sources->locations);
    const char *file = path_base(writing->path);
    char *name =
        mem_printf("%.*s", (int)(strlen(file) - (text_ends_with(file, ".otf2") ? strlen(".otf2") : 0)), file);
    const char *failure = otf2_out_write(&sources->out, writing->temporary_folder, name,
                                         sources->locations.count, fill_archive, writer);
    if (failure)
        diagnostics_refuse(writing->diagnostics, "%s: %s", writing->path, failure);
    free(name);
}

static void note_what_is_left_out(const struct otf2_writer *writer)
{
    const struct defs *defs = writer->sources.defs;
    struct diagnostics *diagnostics = writer->writing->diagnostics;
    for (uint32_t id = 0; id < writer->without_place_capacity; id++) {
        if (!writer->without_place[id])
            continue;
        const struct type *type = type_at(defs, value_at(defs, id)->type);
        char *name = type->kind == TYPE_LINK ? mem_printf("%s links", value_at(defs, id)->name)
                                             : mem_printf("states of the type %s", type->name);
        diagnostics_named_flaw(diagnostics, &note_no_place, name, writer->without_place[id]);
        free(name);
    }
    diagnostics_named_flaw(diagnostics, &note_no_place,
                           "attributes that repeat a name, or are past a record's 1024th",
                           writer->sources.values.lost_attributes);
    diagnostics_flaw(diagnostics, &flaw_cut_texts, writer->sources.out.cut_texts);
}

static void close_otf2(void *user)
{
    struct otf2_writer *writer = user;
    struct record_sources *sources = &writer->sources;
    struct diagnostics *diagnostics = writer->writing->diagnostics;
    out_collectives_close(writer->collectives, writer->unmatched_collectives);
    out_messages_close(&writer->messages);
    call_stacks_replay(writer->stacks, take_stack_change, writer);
    call_stacks_close(writer->stacks, diagnostics);
    record_log_finish(&sources->log);
    if (!diagnostics->refusal && !writer->diagnostics.refusal)
        write_archive(writer);
    note_what_is_left_out(writer);
    record_log_free(&sources->log);
    diagnostics_absorb(diagnostics, &writer->diagnostics);
    locations_free(&sources->locations);
    comm_table_free(&sources->comms);
    out_values_free(&sources->values);
    open_states_free(&writer->beside);
    free(sources->regions.refs);
    free(writer->without_place);
    free(writer->doubles);
    free(writer);
}

/* The files of a location are named by its id. Snapshots are made by otf2-snapshots, and go with the events.
 */
static bool is_file_of_location(const char *name)
{
    const char *suffix = name + strspn(name, "0123456789");
    return suffix > name && (!strcmp(suffix, ".evt") || !strcmp(suffix, ".def") || !strcmp(suffix, ".snap"));
}

const struct writer otf2_writer = {
    .name = "otf2",
    .suffixes = {".otf2"},
    .parts = {".otf2", ".def", ""},
    .owns_file = is_file_of_location,
    .needs = NEED_ATTRIBUTES | NEED_SITES | NEED_COLLECTIVES | NEED_POSTINGS | NEED_ENVELOPES,
    .open = open_otf2,
    .write = write_otf2,
    .preview = preview_otf2,
    .close = close_otf2,
};
