/* The files of the streams, which lie beside the master file, plain or compressed. */
#include <inttypes.h>

#include "common/io/find.h"
#include "otf2paje/trace.h"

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
    if (LIKELY(!line || !input->unterminated))
        return line;
    if (!deflated) {
        input_check_last_number(input, line);
        return line;
    }
    input_line_damage(input, "the file is cut short; was the run killed, or the disk full?");
    return NULL;
}
