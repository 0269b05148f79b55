#include "common/cli/parse_command.h"

#include <sched.h>

#include "common/cli/option_texts.h"
#include "common/cli/output_requests.h"
#include "common/run/detect.h"

enum {
    MAX_DEFAULT_JOBS = 8
};

static void apply_option(struct command *command, const struct given_option *given,
                         struct diagnostics *diagnostics)
{
    const struct settings *settings = &command->settings;
    const struct option_spec *spec = &given->entry->spec;
    bool edge = spec->parse == parse_moment, slice = spec->parse == parse_slice;
    if ((edge && settings->before_to) ||
        (slice && !settings->before_to && (settings->from.unit || settings->to.unit)))
        diagnostics_usage(diagnostics, "--slice cannot go with --from or --to");
    const char *expected = spec->parse(given->argument, given->entry->field);
    if (expected)
        diagnostics_usage(diagnostics, "--%s: expected %s, not '%s'", spec->name, expected, given->argument);
    if (spec->lists)
        command->listing = spec->name;
}

static void take_inputs(struct command *command, const struct words *words, struct diagnostics *diagnostics)
{
    command->inputs = mem_zeroed(words->operand_count, sizeof *command->inputs);
    /* A pattern of the shell that names a trace's files may also name the index beside them. */
    for (size_t i = 0; i < words->operand_count; i++)
        if (words->operand_count == 1 || !is_index(words->operands[i]))
            command->inputs[command->input_count++] = words->operands[i];
    if (!command->input_count)
        diagnostics_usage(diagnostics, "no input; expected %s",
                          command->format ? command->format->inputs : "a trace's files or their folder");
}

static unsigned usable_cores(void)
{
    cpu_set_t cores;
    return sched_getaffinity(0, sizeof cores, &cores) ? MAX_DEFAULT_JOBS : (unsigned)CPU_COUNT(&cores);
}

static void check_combinations(const struct command *command, struct diagnostics *diagnostics)
{
    const struct settings *settings = &command->settings;
    if (command->listing && (settings->baselines.count || settings->index))
        diagnostics_usage(diagnostics, "--%s converts nothing, so it cannot go with --baseline or --index",
                          command->listing);
    if (settings->hostfile && settings->group && settings->group != GROUP_HOST)
        diagnostics_usage(diagnostics, "--hostfile groups by host, so it cannot go with another grouping");
    if (settings->shard.parts && (settings->from.unit || settings->to.unit || settings->during.count ||
                                  settings->analyse || settings->index))
        diagnostics_usage(diagnostics, "--shard cannot go with a window, --analyse or --index");
    if (settings->during.count && (settings->from.unit || settings->to.unit))
        diagnostics_usage(diagnostics, "--during cannot go with --from, --to or --slice");
    if (settings->max_size.text && (settings->shard.parts || settings->index))
        diagnostics_usage(diagnostics, "--max-size cannot go with --shard or --index");
    if (settings->nth.first && !settings->during.count)
        diagnostics_usage(diagnostics, "--nth needs --during");
    if (settings_have_gate(settings) && !settings->baselines.count)
        diagnostics_usage(diagnostics, "%s needs --baseline",
                          settings->fail_on_change ? "--fail-on-change" : "--fail-above");
    if (settings->baselines.count && (settings->shard.parts || settings->index))
        diagnostics_usage(diagnostics, "--baseline cannot go with --shard or --index");
}

void parse_command(struct command *command, const struct words *words, struct diagnostics *diagnostics)
{
    struct settings *settings = &command->settings;
    if (words->fault)
        diagnostics_usage(diagnostics, "%s", words->fault);
    for (size_t i = 0; i < words->option_count; i++)
        apply_option(command, &words->options[i], diagnostics);
    set_option_texts(command, words);
    take_inputs(command, words, diagnostics);
    check_combinations(command, diagnostics);
    if (!settings->group && command->format)
        settings->group = settings->hostfile ? GROUP_HOST : command->format->group;
    /* A filter shares the cores with the rest of its pipeline, and threads cost CPU time. */
    if (!settings->jobs)
        settings->jobs = command->writer ? 1 : MIN(usable_cores(), MAX_DEFAULT_JOBS);
    choose_writers(command, diagnostics);
}
