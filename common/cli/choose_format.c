#include "common/cli/choose_format.h"

#include <errno.h>
#include <string.h>

#include "common/cli/output_requests.h"
#include "common/cli/parse_command.h"
#include "common/run/detect.h"
#include "common/run/format_names.h"

/* The first input that is in any format, which is then stored; or NULL. */
static const char *first_known_input(const struct command *command, struct files *files,
                                     const struct format **format)
{
    for (size_t i = 0; i < command->input_count; i++)
        if ((*format = detect_format(command->registry, files, command->inputs[i], command->format)))
            return command->inputs[i];
    return NULL;
}

static bool has_operand(const struct words *words, const char *word)
{
    for (size_t i = 0; i < words->operand_count; i++)
        if (!strcmp(words->operands[i], word))
            return true;
    return false;
}

/*
 * Looks for a format that the word is in, and whose options leave the word an operand. A folder may suit
 * several formats, and then the first that knows every option wins. Sets the command's format, which may be
 * NULL, and returns the words as they are split for it.
 */
static struct words split_for_input(struct command *command, const char *word, int argc, char **argv,
                                    struct files *files)
{
    const struct registry *registry = command->registry;
    const struct format *detected = detect_format(registry, files, word, NULL), *best = NULL;
    struct words words = {0};
    for (size_t i = 0; detected && i < registry->format_count && (!best || words.fault); i++) {
        const struct format *format = command->format = registry->formats[i];
        if (format != detected && detect_format(registry, files, word, format) != format)
            continue;
        struct words trial = split_words(command, argc, argv);
        bool better = has_operand(&trial, word) && (!best || !trial.fault);
        words_free(better ? &words : &trial);
        if (better) {
            words = trial;
            best = format;
        }
    }
    command->format = best;
    return words;
}

/* Whether the options of some format leave a filter with no operand, so that it reads standard input. */
static bool may_filter(struct command *command, int argc, char **argv)
{
    bool filters = false;
    for (size_t i = 0; command->writer && !filters && i < command->registry->format_count; i++) {
        command->format = command->registry->formats[i];
        struct words trial = split_words(command, argc, argv);
        filters = has_operand(&trial, "-");
        words_free(&trial);
    }
    command->format = NULL;
    return filters;
}

/*
 * Which words are inputs depends on the options, and so on the format. Split by the common options alone, the
 * operands are the inputs and perhaps the values of a format's options. The first true input gives the
 * format.
 */
static struct words split_and_find_format(struct command *command, int argc, char **argv, struct files *files)
{
    struct words common = split_words(command, argc, argv), own = {0};
    if (command->format)
        return common;
    for (size_t i = 0; !command->format && i < common.operand_count; i++)
        own = split_for_input(command, common.operands[i], argc, argv, files);
    if (!command->format && common.fault && may_filter(command, argc, argv))
        own = split_for_input(command, "-", argc, argv, files);
    words_free(command->format ? &common : &own);
    return command->format ? own : common;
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

/* Most programs take an output after -o, which is Akypuera's --only-mpi, and some as their last argument.
 * `next` is the word after a -o, or NULL. */
static void check_misplaced_output(const struct command *command, const char *next, struct files *files)
{
    const char *last = command->inputs[command->input_count - 1];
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
    command_open(command, registry, path_base(argv[0]));
    command->format_choices = writer_names(registry);
    command->help = !command->writer && argc == 2 && !strcmp(argv[1], "-h");
    if (command->help)
        return;
    bool fixed = command->format;
    struct diagnostics faults = {0};
    struct words words = split_and_find_format(command, argc, argv, files);
    const char *after_only_mpi = words.after_only_mpi;
    parse_command(command, &words, command->format ? files->diagnostics : &faults);
    words_free(&words);
    /* An option may be that of the format meant, so the input is the likelier fault. */
    if (!command->format) {
        if (command->input_count)
            refuse_unknown_input(registry, files, command->inputs[command->input_count - 1]);
        diagnostics_absorb(files->diagnostics, &faults);
    }
    if (files->diagnostics->refusal || !command->input_count)
        return;
    check_misplaced_output(command, after_only_mpi, files);
    for (size_t i = 0; i < command->input_count; i++)
        files_check(files, command->inputs[i]);
    check_missing_inputs(command, files);
    if (!files->diagnostics->refusal)
        (fixed ? check_own_format : check_one_format)(command, files);
}
