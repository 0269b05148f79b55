#include "common/cli/tool.h"

#include <errno.h>
#include <string.h>

#include "common/base/pool.h"
#include "common/baseline/baseline.h"
#include "common/baseline/gate.h"
#include "common/cli/choose_format.h"
#include "common/cli/console.h"
#include "common/cli/descriptors.h"
#include "common/cli/destination.h"
#include "common/cli/option_table.h"
#include "common/cli/output_requests.h"
#include "common/cli/read_hostfile.h"
#include "common/io/input.h"
#include "common/run/job.h"
#include "common/run/packed_files.h"

static int print_about(struct command *command)
{
    if (command->help)
        print_help(command, stdout);
    else if (command->usage)
        print_usage(command, stdout);
    else
        printf("%s (topaje) %s\n", command_tool(command), TOPAJE_VERSION);
    if (!ferror(stdout) && !fclose(stdout))
        return 0;
    fprintf(stderr, "%s: standard output: %s\n", command_tool(command), strerror(errno));
    return 1;
}

static char *read_comment(const struct settings *settings, struct files *files)
{
    char *text = NULL;
    size_t size;
    if (!settings->comment && !settings->comment_file)
        return NULL;
    FILE *stream = open_memstream(&text, &size);
    if (!stream)
        mem_exhausted();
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

static void open_destination(struct job_output *output)
{
    struct destination_folder *folder = output->place;
    if (output->writer->folder)
        destination_open_folder(folder, output->path);
    else if (folder->writer && folder->writer->parts[0])
        destination_open_archive(folder, output->path);
    else
        output->output = destination_open(folder, output->path);
    output->temporary_folder = folder->build;
}

static bool start_output_again(struct job_output *output)
{
    struct destination_folder *folder = output->place;
    destination_discard(folder);
    open_destination(output);
    return !folder->destinations->error && !folder->destinations->files->diagnostics->refusal;
}

static struct job_output open_output(const struct command *command, const struct output_request *request,
                                     struct destination_folder *folder)
{
    struct job_output output = {request->writer,
                                command_writer_options(command, request->writer),
                                .create_file = destination_open_inside,
                                .rewrite_file = destination_rewrite,
                                .place = folder,
                                .path = request->path};
    folder->may_start_again = command->settings.max_size.text && can_be_thinned(request->writer);
    if (folder->may_start_again) {
        output.measure = destination_measure;
        output.start_again = start_output_again;
    }
    open_destination(&output);
    return output;
}

/* Returns whether the input held anything. */
static bool write_outputs(const struct command *command, struct job *job, struct destinations *destinations,
                          struct gathered_run *run)
{
    const struct diagnostics *diagnostics = job->files->diagnostics;
    size_t count = command->settings.dummy || command->settings.index ? 0 : command->output_count;
    struct job_output *outputs = mem_zeroed(count + 1, sizeof *outputs);
    struct destination_folder *folders = mem_zeroed(count, sizeof *folders);
    for (size_t i = 0; i < count; i++) {
        char *warning = output_name_warning(&command->outputs[i]);
        if (warning)
            job_note(job, "%s", warning);
        free(warning);
        folders[i] = (struct destination_folder){
            destinations, .writer = command->listing ? NULL : command->outputs[i].writer};
        outputs[i] = open_output(command, &command->outputs[i], &folders[i]);
    }
    if (job->baseline)
        outputs[count++] = gather_totals(run);
    job->outputs = outputs;
    job->output_count = count;
    struct destination_folder here = {.destinations = destinations};
    struct job_output index = {.create_file = destination_open_inside, .place = &here};
    bool converted = !destinations->error && !diagnostics->refusal &&
                     (command->settings.index ? job_make_index(job, command->registry, index) : job_run(job));
    destinations_close(destinations, !diagnostics->refusal && (converted || !diagnostics->damage_count));
    free(folders);
    free(outputs);
    return converted;
}

static int exit_status(const struct settings *settings, const struct diagnostics *diagnostics, bool converted)
{
    if (diagnostics->refusal)
        return diagnostics->usage ? 2 : 1;
    bool forgiven = settings->ignore_errors && converted && !settings->strict;
    return (diagnostics->damage_count && !forgiven) ||
           (settings->strict && diagnostics_any_flaw(diagnostics));
}

/* Where they explain an error, they are named even under --quiet. */
static void tell_packed_files(const struct command *command, struct console *console,
                              const struct diagnostics *diagnostics)
{
    if (console->quiet && !diagnostics->damage_count && !diagnostics->refusal)
        return;
    char *advice = advise_on_packed_files(command->format, command->inputs[0], diagnostics);
    if (advice)
        console_error(console, "%s", advice);
    free(advice);
}

/* What a report shows anyway is told only if it fails a gate. */
static void tell_failure(void *console, bool failure, const char *line)
{
    if (failure)
        console_error(console, "%s", line);
}

static void tell_verdict(void *console, bool failure, const char *line)
{
    if (failure)
        console_error(console, "%s", line);
    else
        console_note(console, line);
}

static bool shows_comparison(const struct command *command)
{
    for (size_t i = 0; i < command->output_count && !command->settings.dummy; i++)
        if (command->outputs[i].writer->compares)
            return true;
    return false;
}

/* Returns the exit status. */
static int judge_by_baselines(const struct command *command, const struct gathered_run *current,
                              const struct gathered_run *baselines, struct console *console,
                              const struct diagnostics *diagnostics)
{
    verdict_taker *tell = shows_comparison(command) ? tell_failure : tell_verdict;
    bool passes = true;
    for (size_t i = 0; i < command->settings.baselines.count; i++)
        passes &= gate_passes(current, &baselines[i], &command->settings, tell, console);
    if (diagnostics->refusal) /* The temporary file of the pairs has failed. */
        console_error(console, "%s", diagnostics->refusal);
    return diagnostics->refusal ? 1 : passes ? 0 : 3;
}

static int run(struct command *command, struct files *files)
{
    struct settings *settings = &command->settings;
    struct diagnostics *diagnostics = files->diagnostics;
    struct console console = console_open(command_tool(command), settings->quiet);
    if (!diagnostics->refusal) { /* In a wrong command line, the words that seem to be inputs need not be. */
        console.inputs = command->inputs;
        console.input_count = command->input_count;
    }
    struct job job = {command->format,
                      command->options,
                      settings,
                      command->inputs,
                      command->input_count,
                      files,
                      .progress = {console_progress, &console},
                      .note = console_note,
                      .reader_options = command->reader_options};
    files->pool =
        pool_open((unsigned)MIN(settings->jobs, files_spare_descriptors())); /* Each may open one. */
    if (!diagnostics->refusal && command->format->configure)
        command->format->configure(command->options, settings, files);
    if (!diagnostics->refusal && settings->hostfile)
        read_hostfile(&job.hostfile, files, settings->hostfile);
    char *comment = diagnostics->refusal ? NULL : read_comment(settings, files);
    job.comment = comment;
    struct gathered_run current = gathered_run_open(&job),
                        *baselines = baselines_load(&job, &current, command->registry);
    struct destinations destinations = {command->registry, files, .jobs = settings->jobs};
    bool tried = !diagnostics->refusal;
    bool converted = tried && write_outputs(command, &job, &destinations, &current);
    if (!destinations.error)
        console_diagnostics(&console, diagnostics, settings->strict);
    else if (destinations.error != EPIPE)
        console_error(&console, "%s: %s", destinations.failed, strerror(destinations.error));
    if (tried && !destinations.error && !diagnostics->usage)
        tell_packed_files(command, &console, diagnostics);
    free(destinations.failed);
    free(comment);
    hostfile_free(&job.hostfile);
    int status = MAX(exit_status(settings, diagnostics, converted), destinations.error != 0);
    if (!status && job.baseline)
        status = judge_by_baselines(command, &current, baselines, &console, diagnostics);
    baselines_free(baselines, settings);
    gathered_run_free(&current);
    pool_close(files->pool);
    return status;
}

int tool_main(int argc, char **argv, const struct registry *registry)
{
    struct diagnostics diagnostics = {0};
    struct files files = {.diagnostics = &diagnostics};
    struct command command;
    hold_standard_descriptors();
    parse_and_choose_format(&command, registry, argc, argv, &files);
    int status =
        command.help || command.usage || command.version ? print_about(&command) : run(&command, &files);
    command_free(&command);
    files_free(&files);
    diagnostics_free(&diagnostics);
    return status;
}
