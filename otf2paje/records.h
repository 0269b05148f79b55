/* The lines of an .events file. */
#ifndef TOPAJE_OTF_RECORDS_H
#define TOPAJE_OTF_RECORDS_H

#include "common/model/transfers.h"
#include "otf2paje/trace.h"

/* Records inherit the time and the process from the lines above them. */
struct stream {
    struct trace *trace;
    struct input *input;
    bool deflated;
    struct events *out;
    int64_t time;
    bool timed; /* A line has given the time. */
    struct timeline *timeline;
    struct transfers transfers;
    struct events collectives; /* Those that have begun, at most one for a timeline. */
    struct map sample_times;   /* For each timeline and counter that looks back: that of its last value. */
    bool plain_only;           /* See read_plain() in reader.h. */
    char *line;                /* The one being decoded. */
    char *postponed;           /* A line that is not plain, and is yet to be decoded; or NULL. */
};

/* Appends events until `out` holds `want`, or a line is postponed. An undecodable line is reported. False
 * once the lines have ended, or the run is refused. */
bool records_read(struct stream *stream, struct events *out, size_t want);

/* Postpones the line if it must be plain. A parser asks before it changes anything. */
static inline bool postpone(struct stream *stream)
{
    if (stream->plain_only)
        stream->postponed = stream->line;
    return stream->plain_only;
}

static inline bool postpone_unless_defined(struct stream *stream, const struct catalog *catalog, uint64_t id)
{
    return stream->plain_only && UNLIKELY(!catalog_get(catalog, id)) && postpone(stream);
}

/* collectives.c. Each parser takes the text after the keyword, and is false if that is undecodable. */
bool parse_collective(struct stream *stream, char *text);
bool parse_collective_begin(struct stream *stream, char *text);
bool parse_collective_end(struct stream *stream, char *text);
/* Ends the timeline's collective, if its record was of the kind that has no end of its own. */
void collectives_leave(struct stream *stream);

#endif
