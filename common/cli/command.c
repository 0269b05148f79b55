#include "common/cli/command.h"

#include <getopt.h>
#include <sched.h>
#include <string.h>
#include <unistd.h>

#include "common/cli/option_texts.h"
#include "common/cli/output_requests.h"
#include "common/run/detect.h"

enum {
    LONG_ONLY = 256,
    MAX_DEFAULT_JOBS = 8,
};

static void fill_getopt_tables(const struct option_table *table, struct option *longs, char *letters)
{
    *letters++ = ':';
    for (size_t i = 0; i < table->count; i++) {
        const struct option_spec *spec = &table->entries[i].spec;
        if (spec->name)
            *longs++ = (struct option){spec->name, spec->argument != NULL, NULL, LONG_ONLY + (int)i};
        for (size_t k = 0; k < COUNT_OF(spec->abbreviations) && spec->abbreviations[k]; k++)
            *longs++ =
                (struct option){spec->abbreviations[k], spec->argument != NULL, NULL, LONG_ONLY + (int)i};
        if (!spec->letter || spec->letter == '?') /* To getopt, -? is what an unknown option becomes. */
            continue;
        *letters++ = spec->letter;
        if (spec->argument)
            *letters++ = ':';
    }
}

static const struct option_entry *entry_of_code(const struct option_table *table, int code)
{
    for (size_t i = 0; i < table->count; i++)
        if (code == LONG_ONLY + (int)i || (code && code == table->entries[i].spec.letter))
            return &table->entries[i];
    return NULL;
}

static void apply_option(struct command *command, const struct option_entry *entry,
                         struct diagnostics *diagnostics)
{
    const struct settings *settings = &command->settings;
    bool edge = entry->spec.parse == parse_moment, slice = entry->spec.parse == parse_slice;
    if ((edge && settings->before_to) ||
        (slice && !settings->before_to && (settings->from.unit || settings->to.unit)))
        diagnostics_usage(diagnostics, "--slice cannot go with --from or --to");
    const char *expected = entry->spec.parse(optarg, entry->field);
    if (expected)
        diagnostics_usage(diagnostics, "--%s: expected %s, not '%s'", entry->spec.name, expected, optarg);
}

static void refuse_word(const struct option_table *table, int code, const char *word,
                        struct diagnostics *diagnostics)
{
    const struct option_entry *entry = entry_of_code(table, optopt);
    if (entry)
        diagnostics_usage(diagnostics, "--%s %s", entry->spec.name,
                          code == ':' ? "needs a value" : "takes no value");
    else if (optopt)
        diagnostics_usage(diagnostics, "unknown option -%c", optopt);
    else
        diagnostics_usage(diagnostics, "unknown or ambiguous option %s", word);
}

/* A pattern of the shell that names a trace's files may also name the index beside them. */
static void take_inputs(struct command *command, char **words, size_t count)
{
    command->inputs = (const char *const *)words;
    command->input_count = 0;
    for (size_t i = 0; i < count; i++)
        if (count == 1 || !is_index(words[i]))
            words[command->input_count++] = words[i];
}

static void parse_words(struct command *command, int count, struct diagnostics *diagnostics)
{
    struct option_table table = option_table_of(command);
    struct option *longs =
        mem_zeroed(table.count * (1 + COUNT_OF(table.entries->spec.abbreviations)) + 1, sizeof *longs);
    char *letters = mem_zeroed(table.count + 1, 2), **words = command->words;
    fill_getopt_tables(&table, longs, letters);
    struct given_options given = {0};
    optind = 0;
    for (int code; (optopt = 0, code = getopt_long(count, words, letters, longs, NULL)) != -1;) {
        const struct option_entry *entry =
            code == ':' || (code == '?' && optopt != '?') ? NULL : entry_of_code(&table, code);
        if (!entry) {
            refuse_word(&table, code, words[optind - 1], diagnostics);
            continue;
        }
        apply_option(command, entry, diagnostics);
        GROW_TO(given.items, given.capacity, given.count);
        given.items[given.count++] = (struct given_option){entry, entry->spec.argument ? optarg : NULL};
        if (code == 'o' && entry->field == &command->settings.only_mpi && optind < count &&
            text_ends_with(words[optind - 1], "o"))
            command->after_only_mpi = words[optind];
    }
    set_option_texts(command, &given);
    take_inputs(command, words + optind, (size_t)(count - optind));
    free(given.items);
    free(letters);
    free(longs);
    free(table.entries);
}

static unsigned usable_cores(void)
{
    cpu_set_t cores;
    return sched_getaffinity(0, sizeof cores, &cores) ? MAX_DEFAULT_JOBS : (unsigned)CPU_COUNT(&cores);
}

static void check_combinations(const struct settings *settings, struct diagnostics *diagnostics)
{
    if (settings->hostfile && settings->group && settings->group != GROUP_HOST)
        diagnostics_usage(diagnostics, "--hostfile groups by host, so it cannot go with another grouping");
    if (settings->shard.parts &&
        (settings->from.unit || settings->to.unit || settings->analyse || settings->index))
        diagnostics_usage(diagnostics, "--shard cannot go with a window, --analyse or --index");
    if (settings->fail_above.text && !settings->baseline)
        diagnostics_usage(diagnostics, "--fail-above needs --baseline");
    if (settings->baseline && (settings->shard.parts || settings->index))
        diagnostics_usage(diagnostics, "--baseline cannot go with --shard or --index");
}

void command_parse(struct command *command, int argc, char **argv, struct diagnostics *diagnostics)
{
    const struct registry *registry = command->registry;
    command->options = mem_zeroed(1, command->format ? command->format->options_size : 0);
    command->writer_options = mem_zeroed(registry->writer_count, sizeof(void *));
    for (size_t i = 0; i < registry->writer_count; i++)
        command->writer_options[i] = mem_zeroed(1, registry->writers[i]->options_size);
    command->format_choices = writer_names(registry);
    command->words =
        memcpy(mem_zeroed((size_t)argc + 1, sizeof(char *)), argv, (size_t)argc * sizeof(char *));
    command->help = !command->writer && argc == 2 && !strcmp(argv[1], "-h");
    if (!command->help)
        parse_words(command, argc, diagnostics);
    /* A writer's own program is a filter. */
    if (command->writer && !command->input_count && !isatty(STDIN_FILENO) &&
        !(command->help || command->usage || command->version || diagnostics->refusal)) {
        static const char *const standard_input[] = {"-"};
        command->inputs = standard_input;
        command->input_count = 1;
    }
    if (!command->input_count)
        diagnostics_usage(diagnostics, "no input; expected %s",
                          command->format ? command->format->inputs : "a trace's files or their folder");
    struct settings *settings = &command->settings;
    check_combinations(settings, diagnostics);
    if (!settings->group && command->format)
        settings->group = settings->hostfile ? GROUP_HOST : command->format->group;
    /* A filter shares the cores with the rest of its pipeline, and threads cost CPU time. */
    if (!settings->jobs)
        settings->jobs = command->writer ? 1 : MIN(usable_cores(), MAX_DEFAULT_JOBS);
    choose_writers(command, diagnostics);
}

const char *command_tool(const struct command *command)
{
    return command->writer ? command->writer->tool : command->format ? command->format->tool : "topaje";
}

void *command_writer_options(const struct command *command, const struct writer *writer)
{
    size_t index = 0;
    while (command->registry->writers[index] != writer)
        index++;
    return command->writer_options[index];
}

void command_free(struct command *command)
{
    if (command->format && command->format->free_options)
        command->format->free_options(command->options);
    for (size_t i = 0; i < command->registry->writer_count; i++)
        free(command->writer_options[i]);
    free(command->writer_options);
    free(command->options);
    free(command->outputs);
    free(command->format_choices);
    free(command->words);
    free(command->reader_options);
    settings_free(&command->settings);
}
