/* The master file, which assigns processes to streams, and the streams' files beside it. */
#include <errno.h>
#include <inttypes.h>
#include <string.h>

#include "otf2paje/fields.h"
#include "otf2paje/trace.h"

static char *find_in_folder(const char *folder, struct report *report)
{
    struct paths found = {0};
    char *path = NULL;
    if (paths_list(&found, folder, ".otf") > 1)
        report_usage(report, "%s holds several traces, such as %s and %s; name one", folder,
                     path_base(found.items[0]), path_base(found.items[1]));
    else if (found.count)
        path = mem_printf("%s", found.items[0]);
    else
        report_damage(report, "%s: no .otf file here; if the run left a .uctl file, run vtunify", folder);
    paths_free(&found);
    return path;
}

/* OTF's own tools also take a trace's name without its suffix. */
static char *find_file(const char *input, struct report *report)
{
    if (path_stem(input, ".otf") >= 0)
        return path_or_gzipped(mem_printf("%s", input));
    char *path = path_or_gzipped(mem_printf("%s.otf", input));
    if (path_exists(path))
        return path;
    free(path);
    report_damage(report, "%s: %s", input,
                  path_exists(input) ? "not the master file of an OTF trace, whose name ends in .otf"
                                     : strerror(errno));
    return NULL;
}

static char *find(struct reading *reading)
{
    const char *input = reading->inputs[0];
    if (reading->input_count > 1)
        report_usage(reading->report, "name one trace only: its .otf file, or the folder that holds it");
    else if (!strcmp(input, "-"))
        report_usage(reading->report, "an OTF trace is several files, so it cannot come from a pipe");
    else
        return (path_is_folder(input) ? find_in_folder : find_file)(input, reading->report);
    return NULL;
}

/* STREAM:PROCESS,PROCESS... */
static bool parse_stream(struct trace *trace, char *line)
{
    uint64_t id;
    if (!take_number(&line, &id) || *(line = skip_blanks(line)) != ':')
        return false;
    line++;
    struct stream_entry *stream = NULL;
    for (uint64_t process; take_number(&line, &process); line += *line == ',') {
        stream = stream ? stream : catalog_put(&trace->streams, id, sizeof *stream);
        stream->id = id;
        REACH(stream->timelines, stream->capacity, stream->count);
        stream->timelines[stream->count++] = trace_put_timeline(trace, process);
        line = skip_blanks(line);
    }
    return !*line;
}

static bool parse_master(struct trace *trace, struct input *input)
{
    for (char *line; !trace->report->refusal && (line = input_line(input));) {
        char *rest = line + (*line == 'i');
        uint64_t servers;
        if (*line == 'i' && take_number(&rest, &servers)) {
            input_line_damage(input,
                              "the trace is in the IOFSL layout; rewrite it as plain OTF with otfmerge");
            return false;
        }
        if (!*line || parse_stream(trace, line))
            continue;
        if (!trace->streams.count) {
            input_line_damage(input, "not the master file of an OTF trace");
            return false;
        }
        input_line_damage(input, "expected STREAM:PROCESS,PROCESS... in hex");
    }
    if (!trace->streams.count && !input->failed)
        report_damage(trace->report, "%s: the master file lists no stream", input->name);
    return trace->streams.count > 0;
}

static int compare_streams(const void *left, const void *right)
{
    const struct stream_entry *a = *(void *const *)left, *b = *(void *const *)right;
    return (a->id > b->id) - (a->id < b->id);
}

bool trace_read_master(struct trace *trace)
{
    char *path = find(trace->reading);
    struct input *input = path ? input_open(trace->reading->files, path, 1) : NULL;
    bool read = input && parse_master(trace, input);
    if (read) {
        trace->stem = mem_printf("%.*s", path_stem(path, ".otf"), path);
        qsort(trace->streams.entries, trace->streams.count, sizeof(void *), compare_streams);
    }
    input_close(input);
    free(path);
    return read;
}

struct input *trace_open_file(struct trace *trace, uint64_t stream, const char *kind, bool optional,
                              bool *deflated)
{
    char *plain = path_or_gzipped(mem_printf("%s.%" PRIx64 ".%s", trace->stem, stream, kind));
    char *packed = mem_printf("%s.%" PRIx64 ".%s.z", trace->stem, stream, kind);
    bool has_plain = path_exists(plain);
    *deflated = !has_plain && path_exists(packed);
    struct input *input = NULL;
    if (*deflated)
        input = input_open_zlib(trace->reading->files, packed, trace->streams.count);
    else if (has_plain || !optional)
        input = input_open(trace->reading->files, plain, trace->streams.count);
    free(plain);
    free(packed);
    return input;
}

/* A deflated file has no end mark, so a line with no end is the only sign of a cut. */
char *trace_line(struct input *input, bool deflated)
{
    char *line = input_line(input);
    if (LIKELY(!line || !input->unterminated || !deflated))
        return line;
    input_line_damage(input, "the file is cut short; was the run killed, or the disk full?");
    return NULL;
}
