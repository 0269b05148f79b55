/* The master file, which assigns processes to streams. */
#include "otf2paje/fields.h"
#include "otf2paje/trace.h"

#include "common/io/find.h"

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
        GROW_TO(stream->timelines, stream->capacity, stream->count);
        stream->timelines[stream->count++] = trace_put_timeline(trace, process);
        line = skip_blanks(line);
    }
    return !*line;
}

static bool parse_master(struct trace *trace, struct input *input)
{
    for (char *line; !trace->diagnostics->refusal && (line = trace_line(input, false));) {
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
        diagnostics_damage(trace->diagnostics, "%s: the master file lists no stream", input->name);
    return trace->streams.count > 0;
}

bool trace_read_master(struct trace *trace)
{
    char *path = find_main_file(trace->reading->inputs, trace->reading->input_count, ".otf",
                                "if the run left a .uctl file, run vtunify", trace->reading->diagnostics);
    struct input *input = path ? input_open(trace->reading->files, path, 1) : NULL;
    bool named = input && path_stem(path, ".otf") >= 0, read = named && parse_master(trace, input);
    if (input && !named)
        diagnostics_damage(trace->diagnostics,
                           "%s: not the master file of an OTF trace, whose name ends in .otf", path);
    if (read) {
        trace->stem = mem_printf("%.*s", path_stem(path, ".otf"), path);
        catalog_sort(&trace->streams);
    }
    input_close(input);
    free(path);
    return read;
}
