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
};

/* Appends the line's events to `out`. An undecodable line is reported. */
void records_decode(struct stream *stream, char *line);

#endif
