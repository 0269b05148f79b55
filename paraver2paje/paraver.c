#include "paraver2paje/paraver.h"

#include <inttypes.h>
#include <string.h>

#include "paraver2paje/records.h"

static const struct flaw_kind flaw_no_pcf = {
    .what = "traces with no .pcf file",
    .advice = "Extrae's standard numbering is assumed; put the file beside the trace, or name it"};

static const struct flaw_kind flaw_unknown_state = {.what = "states of the configuration that the .pcf lacks",
                                                    .advice = "spell them as it does"};

/* Owned paths; NULL where there is none. */
struct trace_paths {
    char *prv, *pcf, *row;
};

static void set_path(struct reading *reading, char **slot, const char *path)
{
    if (*slot && strcmp(*slot, path) != 0)
        refuse_two_traces(*slot, path, reading->diagnostics);
    else if (!*slot)
        *slot = mem_printf("%s", path);
}

static char *find_beside(const char *prv, const char *suffix)
{
    int stem = path_stem(prv, ".prv");
    char *path = path_or_gzipped(mem_printf("%.*s%s", stem < 0 ? path_stem(prv, "") : stem, prv, suffix));
    if (strcmp(prv, "-") != 0 && path_exists(path))
        return path;
    free(path);
    return NULL;
}

static struct trace_paths find_paths(struct reading *reading)
{
    struct trace_paths paths = {0};
    struct paths listed = {0};
    find_files(reading->inputs, reading->input_count, ".prv", &listed, reading->diagnostics);
    for (size_t i = 0; i < listed.count; i++) {
        const char *path = listed.items[i];
        set_path(reading,
                 path_stem(path, ".pcf") >= 0   ? &paths.pcf
                 : path_stem(path, ".row") >= 0 ? &paths.row
                                                : &paths.prv,
                 path);
    }
    paths_free(&listed);
    if (!paths.prv && (paths.pcf || paths.row))
        diagnostics_usage(reading->diagnostics, "%s holds only names; give its .prv file too",
                          paths.pcf ? paths.pcf : paths.row);
    if (paths.prv && !paths.pcf)
        paths.pcf = find_beside(paths.prv, ".pcf");
    if (paths.prv && !paths.row)
        paths.row = find_beside(paths.prv, ".row");
    return paths;
}

static void read_companions(struct paraver *paraver, const struct trace_paths *paths)
{
    struct reading *reading = paraver->reading;
    struct input *pcf = paths->pcf ? input_open(reading->files, paths->pcf, 2) : NULL;
    if (pcf)
        labels_read(&paraver->labels, pcf);
    else
        extrae_assume_labels(&paraver->labels);
    diagnostics_flaw(reading->diagnostics, &flaw_no_pcf, !paths->pcf);
    input_close(pcf);
    const struct paths *states = &paraver->types.options->states;
    for (size_t i = 0; i < states->count; i++)
        if (!labels_name_a_state(&paraver->labels, states->items[i]))
            diagnostics_named_flaw(reading->diagnostics, &flaw_unknown_state, states->items[i], 1);
    struct input *row = paths->row ? input_open(reading->files, paths->row, 2) : NULL;
    objects_read_names(&paraver->objects, row, reading->defs);
    input_close(row);
}

static void paraver_close(void *reader)
{
    struct paraver *paraver = reader;
    input_close(paraver->lines.input);
    types_free(&paraver->types);
    callers_free(&paraver->callers);
    labels_free(&paraver->labels);
    objects_free(&paraver->objects);
    map_free(&paraver->operations.lone_sides);
    map_free(&paraver->operations.aliases);
    free(paraver->skim.lasts);
    free(paraver);
}

static void *paraver_open(struct reading *reading)
{
    struct paraver *paraver = mem_zeroed(1, sizeof *paraver);
    paraver->reading = reading;
    const struct paraver_options *options = reading->options;
    reading->hides = options->config || (options->events.count && reading->needs & NEED_POSTINGS);
    paraver->types =
        (struct types){reading->defs, &paraver->labels, reading->options, .needs = reading->needs};
    struct trace_paths paths = find_paths(reading);
    struct input *input =
        paths.prv && !reading->diagnostics->refusal ? input_open(reading->files, paths.prv, 1) : NULL;
    if (input)
        lines_open(&paraver->lines, input);
    if (input && objects_read_header(&paraver->objects, input, reading->defs)) {
        paraver->header_bytes = input_offset(input);
        paraver->header_lines = input->line;
        paraver->extent.announced = paraver->objects.end;
        read_companions(paraver, &paths);
        types_open(&paraver->types);
        callers_open(&paraver->callers, &paraver->labels);
        reading_add_stream(reading, STREAM_BY_TIME, NONE);
    } else {
        paraver_close(paraver);
        paraver = NULL;
    }
    free(paths.prv);
    free(paths.pcf);
    free(paths.row);
    return paraver;
}

static void paraver_rewind(void *reader, uint32_t stream)
{
    struct paraver *paraver = reader;
    (void)stream;
    lines_seek(&paraver->lines, paraver->header_bytes, paraver->header_lines);
}

static void snapshot_stream(void *reader, uint32_t stream, struct snapshot *snapshot)
{
    (void)stream;
    lines_snapshot(&((struct paraver *)reader)->lines, snapshot);
}

/* The order in which the types were met gives each its index. */
static void snapshot_reader(void *reader, struct snapshot *snapshot)
{
    struct paraver *paraver = reader;
    for (size_t i = 0, count = snapshot_count(snapshot, paraver->types.count); i < count; i++) {
        uint64_t number = snapshot->loading ? 0 : paraver->types.items[i]->number;
        SNAPSHOT(snapshot, number);
        types_find(&paraver->types, number);
    }
    SNAPSHOT(snapshot, paraver->extent);
}

static int compare_types(const void *left, const void *right)
{
    const struct event_type *a = *(struct event_type *const *)left, *b = *(struct event_type *const *)right;
    return COMPARE(a->number, b->number);
}

static bool paraver_list(void *reader, FILE *out)
{
    struct paraver *paraver = reader;
    struct types *types = &paraver->types;
    if (!types->options->list_events)
        return false;
    for (size_t i = 0; i < types->count; i++) /* The first reading has met them all. */
        types->items[i]->uses = 0;
    struct events batch = {0};
    while (paraver_read(paraver, 0, &batch, 1024) && !paraver->reading->diagnostics->refusal)
        batch.count = 0;
    if (types->count)
        qsort(types->items, types->count, sizeof(struct event_type *), compare_types);
    fprintf(out, "%10s  %-8s  %12s  %s\n", "TYPE", "CLASS", "COUNT", "LABEL");
    for (size_t i = 0; i < types->count; i++) {
        const struct event_type *type = types->items[i];
        char label[NAME_BUFFER];
        name_plain(label, type->label, strlen(type->label));
        fprintf(out, "%10" PRIu64 "  %-8s  %12" PRIu64 "  %s\n", type->number, types_class_name(types, type),
                type->uses, label);
    }
    events_free(&batch);
    return true;
}

static void configure(void *options, struct settings *settings, struct files *files)
{
    if (((struct paraver_options *)options)->config)
        paraver_read_config(options, settings, files);
}

static void free_options(void *user)
{
    struct paraver_options *options = user;
    ranges_free(&options->flat);
    ranges_free(&options->nested);
    ranges_free(&options->counters);
    ranges_free(&options->events);
    paths_free(&options->states);
    for (size_t i = 0; i < options->rule_count; i++) {
        ranges_free(&options->rules[i].types);
        ranges_free(&options->rules[i].values);
    }
    free(options->rules);
}

static enum likeness probe(const char *head, size_t size)
{
    (void)size;
    scan_literal(&head, "\xef\xbb\xbf");
    scan_blanks(&head);
    return strncasecmp(head, "#Paraver", 8) ? LIKENESS_NONE : LIKENESS_SURE;
}

static bool is_unmerged(const char *path)
{
    return path_stem(path, ".mpits") >= 0 || path_stem(path, ".mpit") >= 0;
}

static const char *advise(const char *path)
{
    return path_or_entry_matches(path, is_unmerged)
               ? "Extrae's files are not merged yet; run mpi2prv -f TRACE.mpits -o run.prv"
               : NULL;
}

#define OPTION(field) offsetof(struct paraver_options, field)

static const struct option_spec paraver_options[] = {
    {"calls", 0, NULL, parse_flag, OPTION(calls), .help = "nest functions, OpenMP and MPI calls on STATE"},
    {"list-events", 0, NULL, parse_flag, OPTION(list_events),
     .help = "print each event type, its class and its count", .lists = true},
    {"events", 0, "LIST", parse_ranges, OPTION(events),
     .help = "keep these event types, such as 50000001-50000005"},
    {"flat-type", 0, "LIST", parse_ranges, OPTION(flat), .help = "these types' values follow one another"},
    {"nested-type", 0, "LIST", parse_ranges, OPTION(nested),
     .help = "these types' values nest, and 0 ends one"},
    {"counter-type", 0, "LIST", parse_ranges, OPTION(counters), .help = "these types' values are numbers"},
    {"config", 0, "FILE", parse_path, OPTION(config), .help = "apply Paraver's XML cutter and filter file"},
    {0},
};

const struct format paraver_format = {
    .name = "Paraver",
    .tool = "paraver2paje",
    .inputs = "FILE.prv[.gz] [FILE.pcf] [FILE.row]",
    .summary = "Converts a Paraver trace to Paje. - reads standard input.",
    .suffixes = {".prv"},
    .companions = {".pcf", ".row"},
    .options = paraver_options,
    .options_size = sizeof(struct paraver_options),
    .probe = probe,
    .advise = advise,
    .configure = configure,
    .free_options = free_options,
    .open = paraver_open,
    .read = paraver_read,
    .skim = paraver_skim,
    .rewind = paraver_rewind,
    .snapshot_stream = snapshot_stream,
    .snapshot_reader = snapshot_reader,
    .list = paraver_list,
    .close = paraver_close,
};
