#include "common/cli/output_requests.h"

#include <string.h>
#include <unistd.h>

#include "common/base/scan.h"
#include "common/cli/descriptors.h"
#include "common/run/detect.h"
#include "common/run/format_names.h"

static const char *const other_packings[] = {".zst", ".zstd", ".xz", ".bz2", ".lz4", ".lzma",
                                             ".z",   ".zip",  ".7z", ".tar", ".tgz"};

static const char *const other_formats[] = {
    ".parquet", ".arrow", ".feather", ".h5",  ".hdf5", ".nc",  ".db",   ".sqlite", ".duckdb",
    ".rds",     ".rdata", ".pkl",     ".tsv", ".tab",  ".xls", ".xlsx", ".ods",    ".jsonl",
    ".ndjson",  ".xml",   ".yaml",    ".yml", ".md",   ".pb",  ".ctf",  ".svg",    ".png",
    ".jpg",     ".jpeg",  ".gif",     ".pdf", ".ps",   ".eps", ".dot",  ".cubex",  ".slog2"};

const struct writer *writer_named(const struct registry *registry, const char *name)
{
    for (size_t i = 0; i < registry->writer_count; i++)
        if (!registry->writers[i]->tool && !strcmp(registry->writers[i]->name, name))
            return registry->writers[i];
    return NULL;
}

char *writer_names(const struct registry *registry)
{
    size_t last = registry->writer_count - 1;
    while (registry->writers[last]->tool)
        last--;
    char *names = NULL;
    for (size_t i = 0; i <= last; i++)
        if (!registry->writers[i]->tool)
            names = text_add_choice(names, registry->writers[i]->name, i == last);
    return names;
}

bool can_be_thinned(const struct writer *writer)
{
    return !writer->totals_only && !writer->compares;
}

static void add_request(struct command *command, const char *path)
{
    GROW_TO(command->outputs, command->output_capacity, command->output_count);
    command->outputs[command->output_count++] = (struct output_request){path, .writer = command->next_writer};
    command->next_writer = NULL;
}

const char *parse_output(const char *text, void *field)
{
    add_request(field, text);
    return *text ? NULL : "a file name";
}

const char *parse_format(const char *text, void *field)
{
    struct command *command = field;
    command->next_writer = writer_named(command->registry, text);
    return command->next_writer ? NULL : command->format_choices;
}

/* The name may lack its suffix, but it cannot be that of a stream, a device or a packed file. */
static void check_archive_name(const struct output_request *request, struct diagnostics *diagnostics)
{
    const char *path = request->path, *suffix = request->writer->parts[0];
    const char *name = descriptor_named(path) < 0 ? path_base(path) : "";
    size_t stem = strlen(name) - (text_ends_with(name, suffix) ? strlen(suffix) : 0);
    if (strspn(name, ".") >= stem || text_ends_with(name, ".gz") ||
        (path_exists(path) && !path_is_regular(path) && !path_is_folder(path)))
        diagnostics_usage(diagnostics, "the format %s is an archive of several files; name it with -O NAME%s",
                          request->writer->name, suffix);
}

static void check_request(const struct command *command, const struct output_request *request,
                          struct diagnostics *diagnostics)
{
    int descriptor = descriptor_named(request->path);
    if (request->writer->lacks)
        diagnostics_usage(diagnostics,
                          "the format %s needs %s, which was missing when this program was built",
                          request->writer->name, request->writer->lacks);
    if (request->writer->parts[0] && !command->settings.dummy)
        check_archive_name(request, diagnostics);
    if (request->writer->folder && descriptor >= 0 && !command->settings.dummy)
        diagnostics_usage(diagnostics, "--format %s writes a folder; name it with -O", request->writer->name);
    if (command->settings.shard.parts && (command->output_count > 1 || !request->writer->snapshot))
        diagnostics_usage(
            diagnostics,
            "--shard takes one output, in a format whose parts can be joined; for others use --slice");
    for (const struct output_request *other = command->outputs; other < request; other++)
        if (descriptor >= 0 && descriptor_named(other->path) == descriptor)
            diagnostics_usage(diagnostics, "only one output can go to %s",
                              descriptor == STDOUT_FILENO ? "standard output" : request->path);
}

/* An option of a writer that no output has would do nothing. */
static void check_writer_options(const struct command *command, const struct writer *writer,
                                 struct diagnostics *diagnostics)
{
    for (size_t i = 0; i < command->output_count; i++)
        if (command->outputs[i].writer == writer)
            return;
    const char *options = command_writer_options(command, writer);
    for (const struct option_spec *spec = writer->options; spec && spec->name; spec++)
        if (spec->parse == parse_flag && !spec->common && options[spec->offset])
            diagnostics_usage(diagnostics, "--%s goes with --format %s", spec->name, writer->name);
}

/* The next step of a script would take the file for what its name says. */
static void check_unknown_name(const struct command *command, const char *path,
                               struct diagnostics *diagnostics)
{
    const struct registry *registry = command->registry;
    bool other = path_has_suffix(path, other_formats, COUNT_OF(other_formats));
    for (size_t i = 0; i < registry->format_count; i++)
        other |= format_has_name(registry->formats[i], path);
    if (path_has_suffix(path, other_packings, COUNT_OF(other_packings)))
        diagnostics_usage(diagnostics,
                          "-O %s: only a name in .gz is compressed; for another packing, use a pipe", path);
    else if (other && (command->writer || command->listing))
        diagnostics_usage(diagnostics, "-O %s: the name promises a format that is not written", path);
    else if (other)
        diagnostics_usage(diagnostics,
                          "-O %s: the name promises a format that is not written; if you mean that name, add "
                          "--format with %s",
                          path, command->format_choices);
}

/* For an output with no --format. */
static void choose_writer(const struct command *command, struct output_request *request,
                          struct diagnostics *diagnostics)
{
    const struct writer *named = request->path ? writer_of_path(command->registry, request->path) : NULL;
    if (request->path && !named)
        check_unknown_name(command, request->path, diagnostics);
    request->writer = command->writer ? command->writer : named ? named : command->registry->writers[0];
}

/* A list is plain text, which must not take the place of a report or a trace. */
static void check_listing(const struct command *command, const struct output_request *request,
                          struct diagnostics *diagnostics)
{
    const char *path = request->path;
    if (request->writer || (path && path_stem(path, ".txt") < 0 && writer_of_path(command->registry, path)))
        diagnostics_usage(diagnostics, "--%s prints plain text, which goes to standard output or a .txt file",
                          command->listing);
}

void choose_writers(struct command *command, struct diagnostics *diagnostics)
{
    if (command->settings.index && (command->output_count || command->next_writer))
        diagnostics_usage(diagnostics, "--index writes nothing but the index; --index-file says where");
    if (!command->output_count)
        add_request(command, NULL);
    struct output_request *last = &command->outputs[command->output_count - 1];
    if (command->next_writer && last->writer && command->output_count > 1)
        diagnostics_usage(diagnostics, "%s has two formats; put each --format before its -O", last->path);
    if (command->next_writer)
        last->writer = command->next_writer;
    bool commented = false, thinned = false;
    for (struct output_request *request = command->outputs; request <= last; request++) {
        if (command->listing)
            check_listing(command, request, diagnostics);
        if (!request->writer)
            choose_writer(command, request, diagnostics);
        thinned |= can_be_thinned(request->writer);
        commented |= request->writer->comments;
        check_request(command, request, diagnostics);
    }
    for (size_t i = 0; i < command->registry->writer_count; i++)
        check_writer_options(command, command->registry->writers[i], diagnostics);
    if (!thinned && command->settings.max_size.text)
        diagnostics_usage(diagnostics, "--max-size does not apply to the format %s, which sums up the events",
                          last->writer->name);
    if (!commented && (command->settings.comment || command->settings.comment_file))
        diagnostics_usage(diagnostics, "the format %s has no place for a comment", last->writer->name);
}

char *output_name_warning(const struct output_request *request)
{
    if (!request->path || !path_has_suffix(request->path, other_packings, COUNT_OF(other_packings)))
        return NULL;
    return mem_printf("warning: %s is written in the format %s, not packed; only a name in .gz is compressed",
                      request->path, request->writer->name);
}
