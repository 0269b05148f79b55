#include "common/cli/command.h"

#include <getopt.h>
#include <sched.h>
#include <string.h>

enum {
    MAX_OPTIONS = 64,
    LONG_ONLY = 256,
    MAX_DEFAULT_JOBS = 8,
    HELP_COLUMN = 27,
    USAGE_WIDTH = 79
};

#define SETTING(field) offsetof(struct command, settings.field)

/* An entry with no name is a heading of the help. */
static const struct option_spec common_options[] = {
    {.help = "Output"},
    {"output", 'O', "FILE", parse_path, SETTING(output),
     .help = "write to FILE; a name in .gz is compressed"},
    {"format", 0, "FORMAT", parse_format, SETTING(format),
     .help = "paje, csv, summary or html (default: by FILE)"},
    {"dummy", 'd', NULL, parse_flag, SETTING(dummy), .help = "read and check, but write nothing"},
    {"basic", 'b', NULL, parse_flag, SETTING(basic), .help = "write no extra fields"},
    {"comment", 'm', "TEXT", parse_text, SETTING(comment), .help = "add TEXT as a comment"},
    {"commentfile", 'n', "FILE", parse_path, SETTING(comment_file),
     .help = "add the lines of FILE as comments"},
    {"normalize-mpi", 'z', NULL, parse_flag, SETTING(normalize_mpi), .help = "write MPI_Send() as MPI_Send"},
    {"names", 0, "STYLE", parse_naming, SETTING(names), .help = "name timelines by rank, trace or id"},
    {"group", 0, "LEVEL", parse_grouping, SETTING(group), .help = "group timelines by none, process or host"},
    {"hostfile", 0, "FILE", parse_path, SETTING(hostfile), .help = "group by the hosts of an MPI hostfile"},
    {.help = "Selection"},
    {"from", 0, "TIME", parse_moment, SETTING(from), .help = "start at TIME: 1.5 (seconds), 250ms or 10%"},
    {"to", 0, "TIME", parse_moment, SETTING(to), .help = "end at TIME"},
    {"slice", 0, "K/N", parse_slice, offsetof(struct command, settings),
     .help = "keep the K-th of N equal spans of time"},
    {"rebase", 0, NULL, parse_flag, SETTING(rebase), .help = "count time from the window's start"},
    {"ranks", 0, "LIST", parse_ranges, SETTING(ranks), .help = "keep these ranks, such as 0-3,8"},
    {"match", 0, "REGEX", parse_pattern, SETTING(match), .help = "keep the states whose names match"},
    {"exclude", 0, "REGEX", parse_pattern, SETTING(exclude),
     .help = "leave out the states whose names match"},
    {"max-depth", 0, "N", parse_count, SETTING(max_depth), .help = "keep N levels of nested states"},
    {"min-duration", 0, "TIME", parse_duration, SETTING(min_duration), .help = "leave out shorter states"},
    {"only-mpi", 'o', NULL, parse_flag, SETTING(only_mpi), .help = "keep no states but MPI calls"},
    {"no-states", 's', NULL, parse_flag, SETTING(no_states), .help = "leave out states"},
    {"no-links", 'l', NULL, parse_flag, SETTING(no_links), .help = "leave out messages and other arrows"},
    {"no-counters", 0, NULL, parse_flag, SETTING(no_counters), .help = "leave out counters"},
    {"no-events", 0, NULL, parse_flag, SETTING(no_events), .help = "leave out instants"},
    {.help = "Flaws and damage"},
    {"fix-clocks", 0, NULL, parse_flag, SETTING(fix_clocks),
     .help = "shift clocks until no message arrives early"},
    {"strict", 0, NULL, parse_flag, SETTING(strict), .help = "exit with 1 if the trace has any flaw"},
    {"ignore-errors", 'i', NULL, parse_flag, SETTING(ignore_errors),
     .help = "exit with 0 even if part of it is damaged"},
    {"quiet", 'q', NULL, parse_flag, SETTING(quiet), .help = "print errors only"},
    {.help = "Other"},
    {"jobs", 0, "N", parse_count, SETTING(jobs), .help = "use N cores (default: all, up to 8)"},
    {"help", '?', NULL, parse_flag, offsetof(struct command, help),
     .help = "print this help; so does -h alone"},
    {"usage", 0, NULL, parse_flag, offsetof(struct command, usage), .help = "list the options briefly"},
    {"version", 'V', NULL, parse_flag, offsetof(struct command, version), .help = "print the version"},
};

/* The format's options, then the common ones that it does not replace. */
struct table_of_options {
    struct option_spec specs[MAX_OPTIONS];
    size_t count, own;
};

static void gather(struct table_of_options *table, const struct format *format)
{
    table->count = 0;
    for (const struct option_spec *spec = format->options; spec && spec->name; spec++)
        table->specs[table->count++] = *spec;
    table->own = table->count;
    for (size_t i = 0; i < COUNT_OF(common_options); i++) {
        struct option_spec spec = common_options[i];
        bool replaced = false;
        for (size_t k = 0; spec.name && k < table->own; k++) {
            replaced |= !strcmp(spec.name, table->specs[k].name);
            if (spec.letter == table->specs[k].letter)
                spec.letter = 0;
        }
        if (!replaced)
            table->specs[table->count++] = spec;
    }
}

static void describe(const struct table_of_options *table, struct option *longs, char *letters)
{
    *letters++ = ':';
    for (size_t i = 0; i < table->count; i++) {
        const struct option_spec *spec = &table->specs[i];
        if (spec->name)
            *longs++ = (struct option){spec->name, spec->argument != NULL, NULL, LONG_ONLY + (int)i};
        if (!spec->letter || spec->letter == '?') /* To getopt, -? is what an unknown option becomes. */
            continue;
        *letters++ = spec->letter;
        if (spec->argument)
            *letters++ = ':';
    }
}

static const struct option_spec *find(const struct table_of_options *table, int code)
{
    for (size_t i = 0; i < table->count; i++)
        if (code == LONG_ONLY + (int)i || (code && code == table->specs[i].letter))
            return &table->specs[i];
    return NULL;
}

static void apply(struct command *command, const struct table_of_options *table,
                  const struct option_spec *spec, struct diagnostics *diagnostics)
{
    bool own = spec < table->specs + table->own;
    char *base = !own ? (char *)command : spec->common ? (char *)&command->settings : command->options;
    bool edge = spec->parse == parse_moment, slice = spec->parse == parse_slice;
    if ((edge && command->settings.before_to) ||
        (slice && !command->settings.before_to && (command->settings.from.unit || command->settings.to.unit)))
        diagnostics_usage(diagnostics, "--slice cannot go with --from or --to");
    const char *expected = spec->parse(optarg, base + spec->offset);
    if (expected)
        diagnostics_usage(diagnostics, "--%s: expected %s, not '%s'", spec->name, expected, optarg);
}

static void complain(const struct table_of_options *table, int code, const char *word,
                     struct diagnostics *diagnostics)
{
    const struct option_spec *spec = find(table, optopt);
    if (spec)
        diagnostics_usage(diagnostics, "--%s %s", spec->name,
                          code == ':' ? "needs a value" : "takes no value");
    else if (optopt)
        diagnostics_usage(diagnostics, "unknown option -%c", optopt);
    else
        diagnostics_usage(diagnostics, "unknown or ambiguous option %s", word);
}

static unsigned usable_cores(void)
{
    cpu_set_t cores;
    return sched_getaffinity(0, sizeof cores, &cores) ? MAX_DEFAULT_JOBS : (unsigned)CPU_COUNT(&cores);
}

static void settle(struct settings *settings, const struct format *format, struct diagnostics *diagnostics)
{
    const char *output = settings->output ? settings->output : "";
    if (!settings->format)
        settings->format = path_stem(output, ".csv") >= 0                                      ? FORMAT_CSV
                           : path_stem(output, ".html") >= 0 || path_stem(output, ".htm") >= 0 ? FORMAT_HTML
                           : path_stem(output, ".summary") >= 0 || path_stem(output, ".txt") >= 0
                               ? FORMAT_SUMMARY
                               : FORMAT_PAJE;
    if (settings->hostfile && settings->group && settings->group != GROUP_HOST)
        diagnostics_usage(diagnostics, "--hostfile groups by host, so it cannot go with another grouping");
    if (settings->format == FORMAT_CSV && (settings->comment || settings->comment_file))
        diagnostics_usage(diagnostics, "CSV has no place for a comment");
    if (!settings->group)
        settings->group = settings->hostfile ? GROUP_HOST : format->group;
    if (!settings->jobs)
        settings->jobs = MIN(usable_cores(), MAX_DEFAULT_JOBS);
}

void command_parse(struct command *command, const struct format *format, int argc, char **argv,
                   struct diagnostics *diagnostics)
{
    struct table_of_options table;
    struct option longs[MAX_OPTIONS + 1] = {0};
    char letters[2 * MAX_OPTIONS + 2] = "";
    gather(&table, format);
    describe(&table, longs, letters);
    command->options = mem_zeroed(1, format->options_size);
    command->help = argc == 2 && !strcmp(argv[1], "-h");
    optind = 0;
    for (int code;
         !command->help && (optopt = 0, code = getopt_long(argc, argv, letters, longs, NULL)) != -1;) {
        bool wrong = code == ':' || (code == '?' && optopt != '?');
        if (wrong)
            complain(&table, code, argv[optind - 1], diagnostics);
        else
            apply(command, &table, find(&table, code), diagnostics);
        if (code == 'o' && optind < argc && text_ends_with(argv[optind - 1], "o"))
            command->after_only_mpi = argv[optind];
    }
    command->inputs = (const char *const *)argv + optind;
    command->input_count = command->help ? 0 : (size_t)(argc - optind);
    if (!command->input_count)
        diagnostics_usage(diagnostics, "no input; expected %s", format->inputs);
    settle(&command->settings, format, diagnostics);
}

bool command_takes_value(const struct format *format, const char *word)
{
    struct table_of_options table;
    gather(&table, format);
    for (const struct option_spec *spec = table.specs; spec < table.specs + table.count; spec++)
        if (spec->argument &&
            (word[1] == '-' ? !strcmp(word + 2, spec->name) : word[1] == spec->letter && !word[2]))
            return true;
    return false;
}

void command_print_help(const struct format *format, FILE *out)
{
    struct table_of_options table;
    gather(&table, format);
    fprintf(out, "Usage: %s [OPTION]... %s\n%s\n%s", format->tool, format->inputs, format->summary,
            table.own ? "\nThis format:\n" : "");
    for (const struct option_spec *spec = table.specs; spec < table.specs + table.count; spec++) {
        if (!spec->name) {
            fprintf(out, "\n%s:\n", spec->help);
            continue;
        }
        int width = spec->letter ? fprintf(out, "  -%c, ", spec->letter) : fprintf(out, "      ");
        width += fprintf(out, "--%s%s%s", spec->name, spec->argument ? "=" : "",
                         spec->argument ? spec->argument : "");
        fprintf(out, "%*s %s\n", MAX(HELP_COLUMN - width, 1), "", spec->help);
    }
    fprintf(out,
            "\nExit status: 0 converted, 1 damaged input or failed output, 2 wrong usage.\nSee man %s.\n",
            format->tool);
}

void command_print_usage(const struct format *format, FILE *out)
{
    struct table_of_options table;
    gather(&table, format);
    int width = fprintf(out, "Usage: %s", format->tool);
    for (const struct option_spec *spec = table.specs; spec < table.specs + table.count; spec++) {
        if (!spec->name)
            continue;
        char *text = mem_printf(" [--%s%s%s]", spec->name, spec->argument ? "=" : "",
                                spec->argument ? spec->argument : "");
        if (width + (int)strlen(text) > USAGE_WIDTH)
            width = fprintf(out, "\n      ") - 1;
        width += fprintf(out, "%s", text);
        free(text);
    }
    fprintf(out, "\n       %s\n", format->inputs);
}

void command_free(struct command *command, const struct format *format)
{
    if (format->free_options)
        format->free_options(command->options);
    free(command->options);
    settings_free(&command->settings);
}
