#include "common/cli/option_table.h"

#include <string.h>

#include "common/cli/output_requests.h"
#include "common/run/detect.h"

enum {
    HELP_COLUMN = 27,
    USAGE_WIDTH = 79
};

#define SETTING(field) offsetof(struct command, settings.field)

static const struct option_spec common_options[] = {
    {.help = "Output"},
    {"output", 'O', "FILE", parse_output, 0, .help = "write to FILE, compressed if in .gz; may be repeated",
     .incidental = true},
    {"format", 0, "FORMAT", parse_format, 0, .help = "the format of the next -O (default: by its name)",
     .incidental = true},
    {"dummy", 'd', NULL, parse_flag, SETTING(dummy), .help = "read and check, but write nothing"},
    {"basic", 'b', NULL, parse_flag, SETTING(basic), .help = "write no extra fields"},
    {"comment", 'm', "TEXT", parse_text, SETTING(comment), .help = "add TEXT as a comment",
     .incidental = true},
    {"commentfile", 'n', "FILE", parse_path, SETTING(comment_file),
     .help = "add the lines of FILE as comments", .incidental = true},
    {"normalize-mpi", 'z', NULL, parse_flag, SETTING(normalize_mpi), .help = "write MPI_Send() as MPI_Send"},
    {"names", 0, "STYLE", parse_naming, SETTING(names), .help = "name timelines by rank, trace or id"},
    {"group", 0, "LEVEL", parse_grouping, SETTING(group), .help = "group timelines by none, process or host"},
    {"hostfile", 0, "FILE", parse_path, SETTING(hostfile), .help = "group by the hosts of an MPI hostfile"},
    {"analyse", 0, NULL, parse_flag, SETTING(analyse),
     .help = "add waits, efficiencies and the critical path"},
    {"analyze", 0, NULL, parse_flag, SETTING(analyse), .help = "the same as --analyse"},
    {.help = "Selection"},
    {"from", 0, "TIME", parse_moment, SETTING(from), .help = "start at TIME: 1.5 (seconds), 250ms or 10%",
     .selects = true},
    {"to", 0, "TIME", parse_moment, SETTING(to), .help = "end at TIME", .selects = true},
    {"slice", 0, "K/N", parse_slice, offsetof(struct command, settings),
     .help = "keep the K-th of N equal spans of time", .selects = true},
    {"during", 0, "REGEX", parse_pattern, SETTING(during),
     .help = "keep the time that the matching states span", .selects = true},
    {"nth", 0, "N[-M]", parse_ordinals, SETTING(nth),
     .help = "with --during, take only those calls of each timeline", .selects = true},
    {"rebase", 0, NULL, parse_flag, SETTING(rebase), .help = "count time from the window's start",
     .selects = true},
    {"ranks", 0, "LIST", parse_ranges, SETTING(ranks), .help = "keep these ranks, such as 0-3,8",
     .selects = true},
    {"containers", 0, "REGEX", parse_pattern, SETTING(containers),
     .help = "keep the containers whose names match, and all in them", .selects = true},
    {"match", 0, "REGEX", parse_pattern, SETTING(match), .help = "keep the states whose names match",
     .selects = true},
    {"exclude", 0, "REGEX", parse_pattern, SETTING(exclude), .help = "leave out the states whose names match",
     .selects = true},
    {"max-depth", 0, "N", parse_count, SETTING(max_depth), .help = "keep N levels of nested states",
     .selects = true},
    {"min-duration", 0, "TIME", parse_duration, SETTING(min_duration), .help = "leave out shorter states",
     .selects = true},
    {"only-mpi", 'o', NULL, parse_flag, SETTING(only_mpi), .help = "keep no states but MPI calls",
     .selects = true},
    {"no-states", 's', NULL, parse_flag, SETTING(no_states), .help = "leave out states", .selects = true},
    {"no-links", 'l', NULL, parse_flag, SETTING(no_links), .help = "leave out messages and other arrows",
     .selects = true},
    {"no-counters", 0, NULL, parse_flag, SETTING(no_counters), .help = "leave out counters", .selects = true},
    {"no-events", 0, NULL, parse_flag, SETTING(no_events), .help = "leave out instants", .selects = true},
    {.help = "Flaws and damage"},
    {"fix-clocks", 0, NULL, parse_flag, SETTING(fix_clocks),
     .help = "shift clocks until no message arrives early"},
    {"strict", 0, NULL, parse_flag, SETTING(strict), .help = "exit with 1 if the trace has any flaw"},
    {"ignore-errors", 'i', NULL, parse_flag, SETTING(ignore_errors),
     .help = "exit with 0 even if part of it is damaged"},
    {"quiet", 'q', NULL, parse_flag, SETTING(quiet), .help = "print errors only", .incidental = true},
    {.help = "Comparison"},
    {"baseline", 0, "OTHER", parse_paths, SETTING(baselines),
     .help = "compare with a trace or a saved JSON; may be repeated", .incidental = true},
    {"fail-above", 0, "PERCENT", parse_percentage, SETTING(fail_above),
     .help = "exit with 3 if the run is slower by more"},
    {"fail-on-change", 0, NULL, parse_flag, SETTING(fail_on_change),
     .help = "exit with 3 if anything but time differs"},
    {.help = "Big traces"},
    {"max-size", 0, "SIZE", parse_size, SETTING(max_size),
     .help = "leave out the least to fit in SIZE, such as 100MB", .incidental = true},
    {"index", 0, NULL, parse_flag, SETTING(index), .help = "write an index for later windows and shards",
     .incidental = true},
    {"index-file", 0, "FILE", parse_path, SETTING(index_file),
     .help = "the index is FILE, not beside the trace", .incidental = true},
    {"index-every", 0, "N", parse_count, SETTING(index_every),
     .help = "put a checkpoint after about N events", .incidental = true},
    {"no-index", 0, NULL, parse_flag, SETTING(no_index), .help = "use no index", .incidental = true},
    {"shard", 0, "K/N", parse_shard, SETTING(shard), .help = "write the K-th of N parts that cat joins"},
    {.help = "Other"},
    {"jobs", 0, "N", parse_count, SETTING(jobs), .help = "use N cores (default: all, up to 8)",
     .incidental = true},
    {"help", '?', NULL, parse_flag, offsetof(struct command, help),
     .help = "print this help; so does -h alone"},
    {"usage", 0, NULL, parse_flag, offsetof(struct command, usage), .help = "list the options briefly"},
    {"version", 'V', NULL, parse_flag, offsetof(struct command, version), .help = "print the version"},
};

static void add_option(struct option_table *table, struct option_spec spec, void *base)
{
    for (size_t i = 0; spec.name && i < table->count; i++) {
        const struct option_spec *earlier = &table->entries[i].spec;
        if (earlier->name && !strcmp(earlier->name, spec.name))
            return;
        if (earlier->letter == spec.letter)
            spec.letter = 0;
    }
    GROW_TO(table->entries, table->capacity, table->count);
    table->entries[table->count++] = (struct option_entry){spec, .field = (char *)base + spec.offset};
}

static void add_own_options(struct option_table *table, struct command *command, const char *heading,
                            const struct option_spec *specs, void *options)
{
    if (specs && specs->name)
        add_option(table, (struct option_spec){.help = heading}, command);
    size_t first = table->count;
    for (const struct option_spec *spec = specs; spec && spec->name; spec++) {
        if (spec->parse) {
            add_option(table, *spec, spec->common ? &command->settings : options);
            continue;
        }
        const struct option_spec *common = common_options;
        while (!common->name || strcmp(common->name, spec->name) != 0)
            common++;
        struct option_spec renamed = *common;
        renamed.letter = spec->letter;
        renamed.help = spec->help;
        add_option(table, renamed, command);
    }
    for (size_t i = first; i < table->count; i++)
        table->entries[i].of_reader = options == command->options && !table->entries[i].spec.common;
}

struct option_table option_table_of(struct command *command)
{
    struct option_table table = {0};
    if (command->writer)
        add_own_options(&table, command, "This program", command->writer->options,
                        command_writer_options(command, command->writer));
    if (command->format)
        add_own_options(&table, command, "This format", command->format->options, command->options);
    for (size_t i = 0; i < COUNT_OF(common_options); i++)
        if (!command->writer || common_options[i].parse != parse_format)
            add_option(&table, common_options[i], command);
    for (size_t i = 0; i < command->registry->writer_count && !command->writer; i++) {
        const struct writer *writer = command->registry->writers[i];
        if (!writer->tool)
            add_own_options(&table, command, writer->name, writer->options, command->writer_options[i]);
    }
    return table;
}

static const char *inputs_of(const struct command *command)
{
    return command->format ? command->format->inputs : "INPUT...";
}

static void print_summary(const struct command *command, FILE *out)
{
    if (command->writer || command->format) {
        fprintf(out, "%s\n", command->writer ? command->writer->summary : command->format->summary);
        return;
    }
    char *names = format_names(command->registry);
    fprintf(out, "Converts a %s trace.\nWith an INPUT, --help also lists the options of its format.\n",
            names);
    free(names);
}

void print_help(struct command *command, FILE *out)
{
    struct option_table table = option_table_of(command);
    fprintf(out, "Usage: %s [OPTION]... %s\n", command_tool(command), inputs_of(command));
    print_summary(command, out);
    for (size_t i = 0; i < table.count; i++) {
        const struct option_spec *spec = &table.entries[i].spec;
        if (!spec->name) {
            fprintf(out, "\n%s:\n", spec->help);
            continue;
        }
        int width = spec->letter ? fprintf(out, "  -%c, ", spec->letter) : fprintf(out, "      ");
        width += fprintf(out, "--%s%s%s", spec->name, spec->argument ? "=" : "",
                         spec->argument ? spec->argument : "");
        fprintf(out, "%*s %s\n", MAX(HELP_COLUMN - width, 1), "", spec->help);
    }
    if (!command->writer)
        fprintf(out, "\nFORMAT is %s.", command->format_choices);
    fprintf(out,
            "\nExit status: 0 converted, 1 damaged input or failed output, 2 wrong usage,\n"
            "3 failed by --fail-above or --fail-on-change.\nSee man %s.\n",
            command_tool(command));
    free(table.entries);
}

void print_usage(struct command *command, FILE *out)
{
    struct option_table table = option_table_of(command);
    int width = fprintf(out, "Usage: %s", command_tool(command));
    for (size_t i = 0; i < table.count; i++) {
        const struct option_spec *spec = &table.entries[i].spec;
        if (!spec->name)
            continue;
        char *text = mem_printf(" [--%s%s%s]", spec->name, spec->argument ? "=" : "",
                                spec->argument ? spec->argument : "");
        if (width + (int)strlen(text) > USAGE_WIDTH)
            width = fprintf(out, "\n      ") - 1;
        width += fprintf(out, "%s", text);
        free(text);
    }
    fprintf(out, "\n       %s\n", inputs_of(command));
    free(table.entries);
}
