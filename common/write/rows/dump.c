/* topaje-dump: pj_dump's options and rows, from a trace in any format. */
#include <string.h>
#include <time.h>

#include "common/io/output.h"
#include "common/write/rows/hierarchy.h"
#include "common/write/rows/rows.h"

enum {
    DEFAULT_DECIMALS = 6,
    MAX_DECIMALS = 99
};

/* Set if `given`. */
struct choice {
    bool given;
    int64_t value;
};

struct dump_options {
    struct choice decimals;
    struct moment start, end;
    bool extras, flat, header, containers, dot, quiet, time, ignored;
    const char *types, *entities;
};

static const char *parse_decimals(const char *text, void *field)
{
    uint64_t count;
    if (!scan_unsigned(&text, &count) || *text || count > MAX_DECIMALS)
        return "a number of decimals from 0 to 99";
    *(struct choice *)field = (struct choice){true, (int64_t)count};
    return NULL;
}

/* As for pj_dump, a bare number is one of the file's own, whatever its unit. */
static const char *parse_stop(const char *text, void *field)
{
    struct moment *moment = field;
    const char *expected = parse_moment(text, moment);
    char *end;
    if (!expected && strtod(text, &end) >= 0 && !*end)
        moment->unit = MOMENT_OWN_UNIT;
    return expected;
}

/* To pj_dump, -1 means that the option is not given. */
static const char *parse_edge(const char *text, void *field)
{
    struct moment *edge = field;
    bool negative = scan_literal(&text, "-");
    const char *expected = parse_duration(text, &edge->amount);
    if (!expected)
        expected = parse_stop(text, edge);
    edge->amount = negative ? -edge->amount : edge->amount;
    edge->unit = edge->amount == -1000000000 ? MOMENT_UNSET : edge->unit;
    return expected;
}

static const char *refuse_option(const char *text, void *field)
{
    (void)text;
    (void)field;
    return "pj_dump for this option, which topaje-dump does not have";
}

#define OWN(field) offsetof(struct dump_options, field)

static const struct option_spec dump_option_specs[] = {
    {"user-defined", 'u', NULL, parse_flag, OWN(extras), .help = "print the extra fields"},
    {"float-precision", 'l', "N", parse_decimals, OWN(decimals), .help = "print N decimals (default: 6)"},
    {"header", 'h', NULL, parse_flag, OWN(header), .help = "first name the columns of each kind of row"},
    {"no-imbrication", 'i', NULL, parse_flag, OWN(flat), .help = "cut a state where an inner one runs"},
    {"start", 's', "TIME", parse_edge, OWN(start), .help = "leave out the rows that end before TIME"},
    {"end", 'e', "TIME", parse_edge, OWN(end), .help = "leave out the rows that start after TIME"},
    {"stop-at", 'a', "TIME", parse_stop, offsetof(struct settings, to), "--to, in the unit of the rows",
     .common = true},
    {"entity-hierarchy", 0, "FILE", parse_path, OWN(entities),
     .help = "write the containers and their types to FILE"},
    {"type-hierarchy", 0, "FILE", parse_path, OWN(types), .help = "write the types and values to FILE"},
    {"container", 'c', NULL, parse_flag, OWN(containers), .help = "print the containers, and no rows"},
    {"dot", 'd', NULL, parse_flag, OWN(dot), .help = "print the types as a graph, and no rows"},
    {"quiet", 'q', NULL, parse_flag, OWN(quiet), .help = "print no rows"},
    {"time", 't', NULL, parse_flag, OWN(time), .help = "print the seconds of CPU time taken, last"},
    {"version", 'v', .help = "print the version"},
    {"out-of-core", 'o', NULL, parse_flag, OWN(ignored), .help = "no effect: memory is always flat"},
    {"no-strict", 'n', NULL, parse_flag, OWN(ignored), .help = "no effect: old field names are always read"},
    {"ignore-incomplete-links", 'z', NULL, parse_flag, OWN(ignored),
     .help = "no effect: they are always left out"},
    {"flex", 'f', NULL, parse_flag, OWN(ignored), .help = "no effect"},
    {"probabilistic", 'p', "TYPE", refuse_option, 0, .help = "not supported"},
    {0},
};

struct dump {
    struct writing *writing;
    const struct dump_options *options;
    struct rows *rows;           /* NULL if none are wanted. */
    struct hierarchy *hierarchy; /* The same. */
    struct output *types, *entities;
};

/* The columns as pj_dump names them, although an Event has neither a Variable nor a first Value, and a Link
 * has a key. */
static const struct heading {
    const char *columns;
    int type_kind; /* Or -1. */
    enum event_kind fields;
} headings[] = {
    {"Container, Parent, Type, Start, End, Duration, Name", -1, EVENT_TOUCH},
    {"Link, Container, Type, Start, End, Duration, Value, StartContainer, EndContainer", TYPE_LINK,
     EVENT_SEND},
    {"Event, Container, Variable, Value, Start, Value", TYPE_INSTANT, EVENT_INSTANT},
    {"State, Container, Type, Start, End, Duration, Imbrication, Value", TYPE_STATE, EVENT_ENTER},
    {"Variable, Container, Type, Start, End, Duration, Value", TYPE_COUNTER, EVENT_COUNTER},
};

static bool may_have_rows(const struct defs *defs, const struct heading *heading)
{
    bool found = !defs->declarations.count || heading->type_kind < 0;
    for (uint32_t i = 0; i < defs->declarations.count && !found; i++) {
        const struct declared_type *declaration = declared_type_at(defs, i);
        found = declaration->used && (int)type_at(defs, declaration->type)->kind == heading->type_kind;
    }
    return found;
}

/* Those of the first list that the trace has for this kind of record. */
static void write_field_names(const struct writing *writing, enum event_kind kind)
{
    const char *names = "";
    for (uint32_t i = writing->defs->field_lists.count; i--;)
        names =
            field_list_at(writing->defs, i)->kind == kind ? field_list_at(writing->defs, i)->names : names;
    for (size_t length; *names; names += length + 1) {
        length = strcspn(names, "\n");
        output_text(writing->output, ", ");
        output_bytes(writing->output, names, length);
    }
}

static void write_header(const struct writing *writing, bool extras)
{
    for (const struct heading *heading = headings; heading < headings + COUNT_OF(headings); heading++) {
        if (!may_have_rows(writing->defs, heading))
            continue;
        output_text(writing->output, heading->columns);
        if (extras)
            write_field_names(writing, heading->fields);
        output_text(writing->output, "\n");
    }
}

static struct row_style style_of(const struct writing *writing, const struct dump_options *options)
{
    bool verbatim = writing->defs->verbatim;
    int64_t time_shift = verbatim && !writing->rebased ? writing->time_shift : 0;
    int64_t unit = writing->defs->time_unit;
    return (struct row_style){
        .decimals = options->decimals.given ? (unsigned)options->decimals.value : DEFAULT_DECIMALS,
        .extras = options->extras && !writing->settings->basic,
        .verbatim = verbatim,
        .flat = options->flat,
        .from = options->start.unit ? moment_nanoseconds(options->start, unit) + time_shift : INT64_MIN,
        .to = options->end.unit ? moment_nanoseconds(options->end, unit) + time_shift : INT64_MAX,
        .time_shift = time_shift,
    };
}

static void *dump_open(struct writing *writing)
{
    const struct dump_options *options = writing->options;
    struct dump *dump = mem_zeroed(1, sizeof *dump);
    *dump = (struct dump){writing, .options = options};
    if (!options->quiet && !options->dot && !options->containers) {
        struct row_style style = style_of(writing, options);
        if (options->header)
            write_header(writing, style.extras);
        dump->rows = rows_open(writing, style);
    }
    if (options->types)
        dump->types = writing->create_file(writing->place, options->types);
    if (options->entities)
        dump->entities = writing->create_file(writing->place, options->entities);
    if (options->types || options->entities || options->dot || options->containers)
        dump->hierarchy = hierarchy_open(writing);
    return dump;
}

static void dump_write(void *writer, const struct event *events, size_t count)
{
    struct dump *dump = writer;
    if (dump->rows)
        rows_write(dump->rows, events, count);
    if (dump->hierarchy)
        hierarchy_note(dump->hierarchy, events, count);
}

static void write_hierarchies(const struct dump *dump)
{
    hierarchy_finish(dump->hierarchy);
    if (dump->types)
        hierarchy_write_types(dump->hierarchy, dump->types);
    if (dump->entities)
        hierarchy_write_entities(dump->hierarchy, dump->entities);
    if (dump->options->dot)
        hierarchy_write_dot(dump->hierarchy, dump->writing->output);
    else if (dump->options->containers)
        hierarchy_write_containers(dump->hierarchy, dump->writing->output);
    hierarchy_close(dump->hierarchy);
}

static void dump_close(void *writer)
{
    struct dump *dump = writer;
    if (dump->rows)
        rows_close(dump->rows);
    if (dump->hierarchy)
        write_hierarchies(dump);
    if (dump->options->time)
        output_printf(dump->writing->output, "%f\n", (double)clock() / CLOCKS_PER_SEC);
    free(dump);
}

const struct writer dump_writer = {
    .name = "dump",
    .needs = NEED_VERBATIM,
    .side_files = true,
    .tool = "topaje-dump",
    .summary =
        "Prints the rows that pj_dump would, in any order, from a trace in any format that topaje reads.\n"
        "With no INPUT, it reads standard input.",
    .options = dump_option_specs,
    .options_size = sizeof(struct dump_options),
    .open = dump_open,
    .write = dump_write,
    .close = dump_close,
};
