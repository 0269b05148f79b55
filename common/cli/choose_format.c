#include "common/cli/choose_format.h"

#include <errno.h>
#include <string.h>

#include "common/cli/output_requests.h"
#include "common/run/detect.h"

static bool is_named(const char *name, const char *program)
{
    return name && !strcmp(name, program);
}

/* A program that has the name of a reader or a writer keeps to it. */
static struct command command_of_program(const struct registry *registry, const char *program)
{
    struct command command = {.registry = registry};
    for (size_t i = 0; i < registry->format_count; i++)
        if (is_named(registry->formats[i]->tool, program) || is_named(registry->formats[i]->alias, program))
            command.format = registry->formats[i];
    for (size_t i = 0; i < registry->writer_count; i++)
        if (is_named(registry->writers[i]->tool, program))
            command.writer = registry->writers[i];
    return command;
}

/* The first input that is in any format, which is then stored; or NULL. */
static const char *first_known_input(const struct command *command, struct files *files,
                                     const struct format **format)
{
    for (size_t i = 0; i < command->input_count; i++)
        if ((*format = detect_format(command->registry, files, command->inputs[i], command->format)))
            return command->inputs[i];
    return NULL;
}

/*
 * Which words are inputs depends on the options, and so on the format. The format is the one whose own
 * parsing finds an input in it, and if there are several, the first that understands every option.
 */
static const struct format *find_format(struct command blank, int argc, char **argv, struct files *files)
{
    const struct format *found = NULL, *detected;
    bool understood = false;
    for (size_t i = 0; i < blank.registry->format_count && !understood; i++) {
        struct command trial = blank;
        struct diagnostics faults = {0};
        trial.format = blank.registry->formats[i];
        command_parse(&trial, argc, argv, &faults);
        if (first_known_input(&trial, files, &detected) && detected == trial.format) {
            understood = !faults.refusal;
            found = !found || understood ? trial.format : found;
        }
        command_free(&trial);
        diagnostics_free(&faults);
    }
    return found;
}

/* An input of the command's own format is no output, whatever its name. */
static bool is_misplaced_output(const struct command *command, struct files *files, const char *path)
{
    if (!strcmp(path, "/dev/null") || !strcmp(path, "/dev/stdout"))
        return true;
    if (!writer_of_path(command->registry, path))
        return false;
    const struct format *format =
        path_is_missing(path) ? NULL : detect_format(command->registry, files, path, command->format);
    return !format || (format != command->format && command->input_count > 1);
}

/* Most programs take an output after -o, which is Akypuera's --only-mpi, and some as their last argument. */
static void check_misplaced_output(const struct command *command, struct files *files)
{
    const char *next = command->after_only_mpi, *last = command->inputs[command->input_count - 1];
    if (next && next[0] != '-' &&
        (is_misplaced_output(command, files, next) ||
         (!path_exists(next) && !detect_format(command->registry, files, next, NULL))))
        diagnostics_usage(files->diagnostics, "-o means --only-mpi; to write to %s, use -O (a capital o)",
                          next);
    else if (command->input_count > 1 && is_misplaced_output(command, files, last))
        diagnostics_usage(files->diagnostics, "%s is no trace; to write to it, put -O before it", last);
}

/* A missing file of the trace is only damage. Any other word that names nothing is a slip, so nothing is
 * written. */
static void check_missing_inputs(const struct command *command, struct files *files)
{
    for (size_t i = 0;
         i < command->input_count && command->input_count > 1 && !command->settings.ignore_errors; i++) {
        const char *input = command->inputs[i];
        if (format_has_name(command->format, input) || !path_is_missing(input))
            continue;
        const char *cause = strerror(errno);
        if (writer_named(command->registry, input))
            diagnostics_refuse(files->diagnostics, "%s: %s; for that output, use --format %s", input, cause,
                               input);
        else
            diagnostics_refuse(files->diagnostics, "%s: %s", input, cause);
    }
}

static void check_one_format(const struct command *command, struct files *files)
{
    const struct format *format;
    const char *first = first_known_input(command, files, &format);
    for (size_t i = 0; i < command->input_count; i++) {
        const char *input = command->inputs[i];
        if (input != first && !format_has_name(command->format, input) &&
            (format = detect_format(command->registry, files, input, command->format)) &&
            format != command->format)
            diagnostics_usage(files->diagnostics,
                              "%s and %s are in different formats; convert one trace at a time",
                              path_shown(first), path_shown(input));
    }
}

/* For a program that reads one format. It may still know what to do with inputs that none recognises. */
static void check_own_format(const struct command *command, struct files *files)
{
    const struct format *other = NULL;
    const char *path = NULL;
    for (size_t i = 0; i < command->input_count; i++) {
        const struct format *format =
            detect_format(command->registry, files, command->inputs[i], command->format);
        if (format == command->format)
            return;
        path = format && !other ? command->inputs[i] : path;
        other = other ? other : format;
    }
    char *advice = other ? NULL : advise_on_input(command->registry, files, command->inputs[0]);
    if (other)
        diagnostics_usage(files->diagnostics, "%s is in another format; use %s, or topaje", path_shown(path),
                          other->tool);
    else if (advice)
        diagnostics_refuse(files->diagnostics, "%s: no %s trace here; %s", command->inputs[0],
                           command->format->name, advice);
    free(advice);
}

void parse_and_choose_format(struct command *command, const struct registry *registry, int argc, char **argv,
                             struct files *files)
{
    *command = command_of_program(registry, path_base(argv[0]));
    bool fixed = command->format;
    if (!fixed)
        command->format = find_format(*command, argc, argv, files);
    struct diagnostics faults = {0};
    command_parse(command, argc, argv, command->format ? files->diagnostics : &faults);
    /* An option may be that of the format meant, so the input is the likelier fault. */
    if (!command->format) {
        if (command->input_count)
            refuse_unknown_input(registry, files, command->inputs[command->input_count - 1]);
        diagnostics_absorb(files->diagnostics, &faults);
    }
    if (files->diagnostics->refusal || !command->input_count)
        return;
    for (size_t i = 0; i < command->output_count; i++)
        if (command->outputs[i].path)
            files_protect(files, command->outputs[i].path);
    check_misplaced_output(command, files);
    for (size_t i = 0; i < command->input_count; i++)
        files_check(files, command->inputs[i]);
    check_missing_inputs(command, files);
    if (!files->diagnostics->refusal)
        (fixed ? check_own_format : check_one_format)(command, files);
}
