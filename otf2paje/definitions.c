/* Definitions may be in any stream and in any order, so references are followed once all are read. */
#include <inttypes.h>
#include <string.h>

#include "otf2paje/fields.h"
#include "otf2paje/trace.h"

/* Also ends the walk where damaged parents form a cycle. */
enum {
    GENERATIONS = 16 /* A timeline with so many ancestors becomes a process of its own, with a warning. */
};

/* The bits of a counter's properties that tell whether a value is accumulated, and which time it is for. */
enum {
    KIND_BITS = 3,
    KIND_ACCUMULATED = 0,
    SCOPE_BITS = 12,
    SCOPE_LAST = 8,
    SCOPE_NEXT = 12,
};

static const struct keyword key_name = {"NM", "NAME"}, key_group = {"G", "GROUP"};

static const struct flaw_kind flaw_no_resolution = {.what = "traces with no timer resolution",
                                                    .advice = "a tick is taken for a microsecond",
                                                    .hides_run_time = true};

struct timeline *trace_put_timeline(struct trace *trace, uint64_t id)
{
    struct timeline *timeline = catalog_put(&trace->timelines, id, sizeof *timeline);
    timeline->id = id;
    timeline->track = NONE;
    if (trace->timelines.count > LIMIT_TRACKS)
        diagnostics_refuse(trace->diagnostics, "the trace has more than %d timelines, which is the limit",
                           LIMIT_TRACKS);
    return timeline;
}

static bool parse_resolution(struct trace *trace, char *text)
{
    uint64_t ticks;
    if (!take_number(&text, &ticks) || !ticks || ticks > UINT64_C(1000000000000000000))
        return false;
    trace->defs->ticks_per_second = (double)ticks;
    return true;
}

static bool parse_process_definition(struct trace *trace, char *text)
{
    uint64_t id, parent = 0;
    const char *name = "";
    if (!take_number(&text, &id) || (take_keyword(&text, key_name) && !take_string(&text, NULL, &name)))
        return false;
    take_field(&text, (struct keyword){"PT", "PARENT"}, &parent);
    struct timeline *timeline = trace_put_timeline(trace, id);
    timeline->parent_id = parent;
    timeline->name = defs_label(trace->defs, name);
    return true;
}

static bool parse_function(struct trace *trace, char *text)
{
    uint64_t id, group;
    const char *name;
    if (!take_number(&text, &id) || !take_field(&text, key_group, &group) || !take_keyword(&text, key_name) ||
        !take_string(&text, NULL, &name))
        return false;
    struct function *function = catalog_put(&trace->functions, id, sizeof *function);
    *function = (struct function){group, defs_value(trace->defs, MAIN_TYPE, name)};
    return true;
}

static bool parse_function_group(struct trace *trace, char *text)
{
    uint64_t id;
    const char *name;
    if (!take_number(&text, &id) || !take_keyword(&text, key_name) || !take_string(&text, NULL, &name))
        return false;
    struct function_group *group = catalog_put(&trace->function_groups, id, sizeof *group);
    group->mpi = !strcmp(name, "MPI");
    return true;
}

/* Counters of one name stay apart: all but the first get a mark. */
static uint32_t define_counter(struct trace *trace, uint64_t id, const char *name)
{
    uint32_t type = defs_type(trace->defs, TYPE_COUNTER, name);
    struct key key = {type, 0, 0};
    if (map_get(&trace->first_counters, key) == MAP_ABSENT)
        map_set(&trace->first_counters, key, id & INT64_MAX);
    return map_get(&trace->first_counters, key) == id
               ? type
               : defs_numbered_type(trace->defs, TYPE_COUNTER, name, id + 1);
}

static bool parse_counter_definition(struct trace *trace, char *text)
{
    static const struct keyword key_properties = {"P", "PROPERTIES"};
    uint64_t id, group, properties;
    const char *name;
    if (!take_number(&text, &id) || !take_field(&text, key_group, &group) || !take_keyword(&text, key_name) ||
        !take_string(&text, &key_properties, &name) || !take_field(&text, key_properties, &properties))
        return false;
    struct counter *counter = catalog_put(&trace->counters, id, sizeof *counter);
    *counter = (struct counter){properties, define_counter(trace, id, name),
                                .looks_back = (properties & SCOPE_BITS) == SCOPE_LAST};
    trace->looks_back |= counter->looks_back;
    /* A value that looks back is moved to the start of its interval. */
    if ((properties & KIND_BITS) == KIND_ACCUMULATED &&
        (counter->looks_back || (properties & SCOPE_BITS) == SCOPE_NEXT))
        type_at(trace->defs, counter->type)->samples = SAMPLE_AMOUNT_UNTIL;
    return true;
}

/* Only collectives need this record and the next, so a malformed one is no damage. */
static bool parse_process_group(struct trace *trace, char *text)
{
    uint64_t id, member;
    if (!take_number(&text, &id) || !take_keyword(&text, (struct keyword){"M", "MEMBERS"}))
        return true;
    struct process_group *group = catalog_put(&trace->process_groups, id, sizeof *group);
    group->id = id;
    for (group->count = 0; take_number(&text, &member); text += *text == ',') {
        GROW_TO(group->members, group->capacity, group->count);
        group->members[group->count++] = member;
    }
    const char *name;
    if (take_keyword(&text, key_name) && take_string(&text, NULL, &name))
        group->name = defs_label(trace->defs, name);
    return true;
}

static bool parse_collective_kind(struct trace *trace, char *text)
{
    uint64_t id;
    const char *name;
    if (!take_number(&text, &id) || !take_keyword(&text, key_name) || !take_string(&text, NULL, &name))
        return true;
    struct collective_kind *kind = catalog_put(&trace->collective_kinds, id, sizeof *kind);
    kind->operation = mpi_call_named(name).operation;
    return true;
}

static const struct {
    struct keyword keyword;
    bool (*parse)(struct trace *trace, char *text);
} definition_kinds[] = {
    {{"DF", "DEFFUNCTION"}, parse_function},
    {{"DP", "DEFPROCESS"}, parse_process_definition},
    {{"DFG", "DEFFUNCTIONGROUP"}, parse_function_group},
    {{"DCNT", "DEFCOUNTER"}, parse_counter_definition},
    {{"DPG", "DEFPROCESSGROUP"}, parse_process_group},
    {{"DCO", "DEFCOLLOP"}, parse_collective_kind},
    {{"DTR", "DEFTIMERRESOLUTION"}, parse_resolution},
};

static void read_file(struct trace *trace, uint64_t stream)
{
    bool deflated;
    struct input *input = trace_open_file(trace, stream, "def", stream != 0, &deflated);
    for (char *line; input && !trace->diagnostics->refusal && (line = trace_line(input, deflated));) {
        size_t kind = 0;
        while (kind < COUNT_OF(definition_kinds) && !take_keyword(&line, definition_kinds[kind].keyword))
            kind++;
        if (kind < COUNT_OF(definition_kinds) && !definition_kinds[kind].parse(trace, line))
            input_line_damage(input, "undecodable %s record", definition_kinds[kind].keyword.full);
    }
    input_close(input);
}

static struct timeline *first_of_process(const struct trace *trace, struct timeline *timeline)
{
    struct timeline *ancestor = timeline;
    for (unsigned i = 0; i < GENERATIONS; i++) {
        struct timeline *parent =
            ancestor->parent_id ? catalog_get(&trace->timelines, ancestor->parent_id) : NULL;
        if (!parent)
            return ancestor;
        ancestor = parent;
    }
    diagnostics_named_flaw(trace->diagnostics, &flaw_too_deep, "processes", 1);
    return timeline;
}

/* VampirTrace names a GPU stream "CUDA[device:stream] rank:thread". */
static bool is_device(const struct timeline *timeline)
{
    return timeline->name && !strncmp(timeline->name, "CUDA", 4);
}

static void add_track(struct trace *trace, struct timeline *timeline, struct timeline *first)
{
    struct defs *defs = trace->defs;
    if (timeline == first) {
        timeline->process = defs_process(defs, 0, trace->next_rank++);
        process_at(defs, timeline->process)->label = timeline->name;
    }
    timeline->process = first->process;
    timeline->number = first->threads + first->devices;
    timeline->track = timeline != first && is_device(timeline)
                          ? defs_device(defs, first->process, first->devices++)
                          : defs_thread(defs, first->process, first->threads++);
    if (trace->diagnostics->refusal)
        return;
    track_at(defs, timeline->track)->id = timeline->id;
    track_at(defs, timeline->track)->label = timeline->name;
}

static void lay_out(struct trace *trace)
{
    struct catalog *timelines = &trace->timelines;
    catalog_sort(timelines);
    for (size_t i = 0; i < timelines->count; i++)
        if (first_of_process(trace, timelines->entries[i]) == timelines->entries[i])
            add_track(trace, timelines->entries[i], timelines->entries[i]);
    for (size_t i = 0; i < timelines->count; i++) {
        struct timeline *timeline = timelines->entries[i];
        if (timeline->track == NONE)
            add_track(trace, timeline, first_of_process(trace, timeline));
    }
}

/* OTF does not say which of its groups are communicators, so all become one. */
static void define_communicator(struct trace *trace, const struct process_group *group)
{
    struct communicators *all = &trace->defs->communicators;
    uint32_t *processes = mem_zeroed(group->count + 1, sizeof *processes);
    for (size_t i = 0; i < group->count; i++) {
        const struct timeline *member = catalog_get(&trace->timelines, group->members[i]);
        processes[i] = member ? member->process : NONE;
    }
    communicators_add(all, (struct communicator){group->id, group->name,
                                                 communicators_group(all, processes, group->count), NULL});
    free(processes);
}

void trace_read_definitions(struct trace *trace)
{
    trace->defs->ticks_per_second = 0;
    read_file(trace, 0);
    for (size_t i = 0; i < trace->streams.count; i++) {
        const struct stream_entry *stream = trace->streams.entries[i];
        if (stream->id)
            read_file(trace, stream->id);
    }
    if (trace->defs->ticks_per_second == 0) {
        trace->defs->ticks_per_second = 1e6;
        diagnostics_flaw(trace->diagnostics, &flaw_no_resolution, 1);
    }
    if (trace->diagnostics->refusal)
        return;
    for (size_t i = 0; i < trace->functions.count; i++) {
        const struct function *function = trace->functions.entries[i];
        const struct function_group *group = catalog_get(&trace->function_groups, function->group_id);
        if (group && group->mpi)
            meaning_set_mpi_call(&value_at(trace->defs, function->value)->meaning);
    }
    lay_out(trace);
    for (size_t i = 0; i < trace->process_groups.count; i++)
        define_communicator(trace, trace->process_groups.entries[i]);
}

/* This happens once for an id, possibly while a stream is read for the first of two times. */
static void report_undefined(struct trace *trace, const char *what)
{
    bool muted = trace->diagnostics->muted;
    trace->diagnostics->muted = false;
    diagnostics_named_flaw(trace->diagnostics, &flaw_undefined, what, 1);
    trace->diagnostics->muted = muted;
}

const struct timeline *trace_find_timeline(const struct trace *trace, uint64_t id)
{
    const struct timeline *timeline = catalog_get(&trace->timelines, id);
    return timeline ? timeline : catalog_get(&trace->undefined_timelines, id);
}

struct timeline *trace_undefined_timeline(struct trace *trace, uint64_t id)
{
    struct timeline *timeline = catalog_get(&trace->undefined_timelines, id);
    if (timeline)
        return timeline;
    timeline = catalog_put(&trace->undefined_timelines, id, sizeof *timeline);
    timeline->id = id;
    add_track(trace, timeline, timeline);
    report_undefined(trace, "process");
    return timeline;
}

struct function *trace_undefined_function(struct trace *trace, uint64_t id)
{
    struct function *function = catalog_get(&trace->undefined_functions, id);
    if (function)
        return function;
    function = catalog_put(&trace->undefined_functions, id, sizeof *function);
    char *name = mem_printf("function %" PRIu64, id);
    function->value = defs_value(trace->defs, MAIN_TYPE, name);
    free(name);
    report_undefined(trace, "function");
    return function;
}

struct counter *trace_undefined_counter(struct trace *trace, uint64_t id)
{
    struct counter *counter = catalog_get(&trace->undefined_counters, id);
    if (counter)
        return counter;
    counter = catalog_put(&trace->undefined_counters, id, sizeof *counter);
    char *name = mem_printf("counter %" PRIu64, id);
    counter->type = defs_type(trace->defs, TYPE_COUNTER, name);
    free(name);
    report_undefined(trace, "counter");
    return counter;
}

void trace_free(struct trace *trace)
{
    for (size_t i = 0; i < trace->streams.count; i++)
        free(((struct stream_entry *)trace->streams.entries[i])->timelines);
    catalog_free(&trace->streams);
    catalog_free(&trace->timelines);
    catalog_free(&trace->functions);
    catalog_free(&trace->undefined_timelines);
    catalog_free(&trace->undefined_functions);
    catalog_free(&trace->undefined_counters);
    catalog_free(&trace->function_groups);
    catalog_free(&trace->counters);
    for (size_t i = 0; i < trace->process_groups.count; i++)
        free(((struct process_group *)trace->process_groups.entries[i])->members);
    catalog_free(&trace->process_groups);
    catalog_free(&trace->collective_kinds);
    map_free(&trace->first_counters);
    free(trace->stem);
}
