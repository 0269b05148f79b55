#include "common/cli/main.h"

#include <errno.h>
#include <string.h>

#include "common/cli/command.h"
#include "common/cli/console.h"
#include "common/cli/destination.h"
#include "common/io/input.h"
#include "common/run/job.h"

static int print_about(const struct command *command, const struct format *format)
{
    if (command->help)
        command_print_help(format, stdout);
    else if (command->usage)
        command_print_usage(format, stdout);
    else
        printf("%s (topaje) %s\n", format->tool, TOPAJE_VERSION);
    if (!fflush(stdout) && !ferror(stdout))
        return 0;
    fprintf(stderr, "%s: standard output: %s\n", format->tool, strerror(errno));
    return 1;
}

static bool looks_like_output(const char *path)
{
    static const char *const outputs[] = {".paje", ".trace",    ".csv",       ".html",
                                          ".txt",  "/dev/null", "/dev/stdout"};
    for (size_t i = 0; i < COUNT_OF(outputs); i++)
        if (path_stem(path, outputs[i]) >= 0)
            return true;
    return false;
}

/* Most programs take an output after -o, which is Akypuera's --only-mpi, and some as their last argument. */
static void check_misplaced_output(const struct command *command, struct files *files, const char *tool,
                                   tool_detector *detect)
{
    const char *next = command->after_only_mpi, *last = command->inputs[command->input_count - 1];
    if (next && next[0] != '-' && !detect(files, next, tool) &&
        (!path_exists(next) || looks_like_output(next)))
        diagnostics_usage(files->diagnostics, "-o means --only-mpi; to write to %s, use -O (a capital o)",
                          next);
    else if (command->input_count > 1 && looks_like_output(last) && !detect(files, last, tool))
        diagnostics_usage(files->diagnostics, "%s is no trace; to write to it, put -O before it", last);
}

static void check_tool(const struct command *command, struct files *files, const char *tool,
                       tool_detector *detect)
{
    const char *other = NULL, *path = NULL;
    for (size_t i = 0; i < command->input_count; i++) {
        const char *found = detect(files, command->inputs[i], tool);
        if (found && !strcmp(found, tool))
            return;
        if (found && !other) {
            other = found;
            path = command->inputs[i];
        }
    }
    if (other)
        diagnostics_usage(files->diagnostics, "%s is in another format; use %s, or topaje", path_shown(path),
                          other);
}

static char *read_comment(const struct settings *settings, struct files *files)
{
    char *text = NULL;
    size_t size;
    FILE *stream = settings->comment || settings->comment_file ? open_memstream(&text, &size) : NULL;
    if (!stream)
        return NULL;
    if (settings->comment)
        fprintf(stream, "%s\n", settings->comment);
    struct input *input = settings->comment_file ? input_open(files, settings->comment_file, 1) : NULL;
    for (const char *line; input && (line = input_line(input));)
        fprintf(stream, "%s\n", line);
    if (settings->comment_file && (!input || input->failed))
        diagnostics_refuse(files->diagnostics, "%s: no comment to be had from this file",
                           settings->comment_file);
    input_close(input);
    if (fclose(stream))
        mem_exhausted();
    return text;
}

/* Returns 0, or the errno of the output's failure. */
static int run_into(const struct job *job, bool *converted)
{
    const struct settings *settings = job->settings;
    const struct diagnostics *diagnostics = job->files->diagnostics;
    if (settings->dummy) {
        *converted = job_run(job, NULL);
        return 0;
    }
    struct destination destination;
    int error = destination_open(&destination, settings->output);
    if (error)
        return error;
    bool gzip = settings->output && text_ends_with(settings->output, ".gz");
    struct output *output = output_open(destination.descriptor, gzip, settings->jobs);
    *converted = job_run(job, output);
    error = output_close(output);
    int closing = destination_close(&destination, !error && !diagnostics->refusal &&
                                                      (*converted || !diagnostics->damage_count));
    return error ? error : closing;
}

static int run(struct command *command, const struct format *format, struct files *files)
{
    struct settings *settings = &command->settings;
    struct diagnostics *diagnostics = files->diagnostics;
    struct console console = console_open(format->tool, settings->quiet);
    struct job job = {format,
                      command->options,
                      settings,
                      command->inputs,
                      command->input_count,
                      files,
                      .progress = {console_progress, &console},
                      .note = console_note};
    if (!diagnostics->refusal && format->configure)
        format->configure(command->options, settings, files);
    if (!diagnostics->refusal && settings->hostfile)
        hostfile_read(&job.hostfile, files, settings->hostfile);
    char *comment = diagnostics->refusal ? NULL : read_comment(settings, files);
    job.comment = comment;
    bool converted = false;
    int error = diagnostics->refusal ? 0 : run_into(&job, &converted);
    if (!error)
        console_diagnostics(&console, diagnostics);
    else if (error != EPIPE)
        console_error(&console, "%s: %s", settings->output ? settings->output : "standard output",
                      strerror(error));
    free(comment);
    hostfile_free(&job.hostfile);
    if (diagnostics->usage)
        return 2;
    bool forgiven = settings->ignore_errors && converted && !settings->strict;
    return error || diagnostics->refusal || (diagnostics->damage_count && !forgiven) ||
           (settings->strict && diagnostics->flaw_count);
}

int tool_main(int argc, char **argv, const struct format *format, tool_detector *detect)
{
    struct diagnostics diagnostics = {0};
    struct files files = {.diagnostics = &diagnostics};
    struct command command = {0};
    command_parse(&command, format, argc, argv, &diagnostics);
    int status;
    if (command.help || command.usage || command.version) {
        status = print_about(&command, format);
    } else {
        files.read_ahead = command.settings.jobs > 1;
        if (command.settings.output)
            files_protect(&files, command.settings.output);
        if (!diagnostics.refusal)
            check_misplaced_output(&command, &files, format->tool, detect);
        for (size_t i = 0; i < command.input_count; i++)
            files_check(&files, command.inputs[i]);
        if (!diagnostics.refusal)
            check_tool(&command, &files, format->tool, detect);
        status = run(&command, format, &files);
    }
    command_free(&command, format);
    files_free(&files);
    diagnostics_free(&diagnostics);
    return status;
}
