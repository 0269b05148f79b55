/* Paje as an input format: one file, in any order. */
#include "common/io/find.h"
#include "paje2paje/trace.h"

extern const struct format paje_format;

static enum likeness paje_probe(const char *head, size_t size)
{
    (void)size;
    scan_literal(&head, "\xef\xbb\xbf");
    for (head += strspn(head, " \t\r\n"); *head == '#'; head += strspn(head, " \t\r\n"))
        head += strcspn(head, "\r\n");
    if (!scan_literal(&head, "%"))
        return LIKENESS_NONE;
    scan_blanks(&head);
    return scan_literal(&head, "EventDef") ? LIKENESS_SURE : LIKENESS_NONE;
}

/* NULL once a fault is reported. */
static struct input *open_only_file(struct reading *reading)
{
    struct paths paths = {0};
    for (size_t i = 0; i < reading->input_count; i++) {
        if (!path_is_folder(reading->inputs[i]))
            paths_add(&paths, reading->inputs[i]);
        else
            for (const char *const *suffix = paje_format.suffixes; *suffix; suffix++)
                paths_list(&paths, reading->inputs[i], *suffix, reading->diagnostics);
    }
    if (paths.count > 1)
        refuse_two_traces(paths.items[0], paths.items[1], reading->diagnostics);
    else if (!paths.count)
        diagnostics_refuse(reading->diagnostics, "%s: no .paje or .trace file here", reading->inputs[0]);
    struct input *input = paths.count == 1 ? input_open(reading->files, paths.items[0], 1) : NULL;
    paths_free(&paths);
    return input;
}

/* For a reading that starts at another line. */
static void forget_position(struct trace *trace)
{
    forget_recent_words(trace);
    for (size_t i = 0; i < trace->series_count; i++)
        trace->series[i].latest = (struct when){INT64_MIN, 0};
    trace->horizon = trace->batch_horizon = INT64_MIN;
    trace->repeats.added = 0;
    trace->from_start = !trace->input->line;
}

static void *paje_open(struct reading *reading)
{
    static const char padding[8];
    struct input *input = open_only_file(reading);
    if (!input)
        return NULL;
    struct trace *trace = mem_zeroed(1, sizeof *trace);
    trace->reading = reading;
    trace->defs = reading->defs;
    trace->input = input;
    input->preparer = &line_preparer;
    trace->words[NO_WORD].text = padding;
    trace->last_whole = NO_WHOLE_PART;
    trace->repeats = repeats_open();
    trace->earliest = INT64_MAX;
    trace->latest = INT64_MIN;
    reading->defs->root = 0;
    reading->defs->literal_times = true;
    reading->defs->verbatim = reading->needs & NEED_VERBATIM;
    add_root_type(trace);
    add_root_container(trace);
    forget_position(trace);
    reading_add_stream(reading, STREAM_BY_TIME, NONE);
    return trace;
}

static void paje_rewind(void *reader, uint32_t stream)
{
    (void)stream;
    struct trace *trace = reader;
    input_rewind(trace->input);
    trace->lines_ended = false;
    trace->closed = 0;
    forget_position(trace);
}

static void paje_snapshot_stream(void *reader, uint32_t stream, struct snapshot *snapshot)
{
    (void)stream;
    struct trace *trace = reader;
    input_snapshot(trace->input, snapshot);
    SNAPSHOT(snapshot, trace->lines_ended);
    SNAPSHOT(snapshot, trace->closed);
    if (snapshot->loading)
        forget_position(trace);
}

static void paje_snapshot_reader(void *reader, struct snapshot *snapshot)
{
    struct trace *trace = reader;
    bindings_snapshot(&trace->bindings, snapshot);
    SNAPSHOT_ARRAY(snapshot, trace->forms, trace->form_count, trace->form_capacity);
    SNAPSHOT_ARRAY(snapshot, trace->extras, trace->extra_count, trace->extra_capacity);
    SNAPSHOT_ARRAY(snapshot, trace->types, trace->type_count, trace->type_capacity);
    SNAPSHOT_ARRAY(snapshot, trace->containers, trace->container_count, trace->container_capacity);
    SNAPSHOT_ARRAY(snapshot, trace->series, trace->series_count, trace->series_capacity);
    snapshot_map(snapshot, &trace->values);
    snapshot_map(snapshot, &trace->index);
    SNAPSHOT(snapshot, trace->learnt);
    SNAPSHOT(snapshot, trace->earliest);
    SNAPSHOT(snapshot, trace->latest);
    SNAPSHOT(snapshot, trace->end_fields);
    SNAPSHOT(snapshot, trace->settled);
    SNAPSHOT(snapshot, trace->serials.unfit);
    SNAPSHOT(snapshot, trace->defs->own_serials);
    if (snapshot->loading)
        forget_position(trace);
}

static void paje_close(void *reader)
{
    struct trace *trace = reader;
    if (trace->settled && !trace->form_count && !trace->reading->diagnostics->damage_count)
        diagnostics_damage(trace->reading->diagnostics, "%s: no %%EventDef in it, so it is not a Paje file",
                           trace->input->name);
    input_close(trace->input);
    map_free(&trace->recent_series);
    map_free(&trace->recent_ends);
    bindings_free(&trace->bindings);
    map_free(&trace->values);
    map_free(&trace->index);
    attribute_list_free(&trace->attributes);
    repeats_close(&trace->repeats);
    free(trace->forms);
    free(trace->extras);
    free(trace->types);
    free(trace->containers);
    free(trace->series);
    free(trace);
}

static const struct option_spec paje_options[] = {
    {"time-unit", 0, "UNIT", parse_time_unit, offsetof(struct paje_options, time_unit),
     .help = "of the file's times: s, ms, us or ns (default: s; StarPU, EZTrace: ms)"},
    {0},
};

const struct format paje_format = {
    .name = "Paje",
    .tool = "paje2paje",
    .inputs = "FILE",
    .summary = "Reads a Paje file, in any order of time, and writes it again.",
    .suffixes = {".paje", ".trace"},
    .usual_names = {"paje.trace"},
    .options = paje_options,
    .options_size = sizeof(struct paje_options),
    .sort_batches = true,
    .probe = paje_probe,
    .open = paje_open,
    .read = read_lines,
    .skim = skim_lines,
    .rewind = paje_rewind,
    .snapshot_stream = paje_snapshot_stream,
    .snapshot_reader = paje_snapshot_reader,
    .close = paje_close,
};
