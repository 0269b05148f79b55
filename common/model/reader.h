/* What an input format has to provide. A reader only decodes: it fills the definitions and yields streams. */
#ifndef TOPAJE_READER_H
#define TOPAJE_READER_H

#include <stdio.h>

#include "common/base/snapshot.h"
#include "common/model/defs.h"
#include "common/model/option.h"

struct files;

enum stream_order {
    /* One timeline's records, in about the order of time. */
    STREAM_ORDERED,
    /* Any timelines, in any order. Such a stream is read twice, and needs rewind(). */
    STREAM_BY_TRACK, /* The order of the file holds within each track, even where time steps back. */
    STREAM_BY_TIME,  /* Time decides, and the order of the file only breaks ties. */
};

struct stream_info {
    enum stream_order order;
    uint32_t process; /* The only one that it speaks for, so that --ranks can skip it; or NONE. */
};

/* Where each rank writes files of its own, their numbers show which are lost. All zero in other formats. */
struct numbering {
    uint64_t ranks;      /* The run has at least so many, numbered from 0. */
    uint64_t peer_limit; /* A message's peer is a rank of the run, unless its number is this or more. */
    bool threads;        /* The threads of each rank are numbered from 0. */
};

/* What a reader borrows from open() to close(). Only read_plain() is called on several threads at once. */
struct reading {
    const char *const *inputs; /* As typed; "-" is standard input. At least one. */
    size_t input_count;
    const void *options; /* The format's own. */
    struct files *files;
    struct diagnostics *diagnostics;
    struct defs *defs;
    unsigned needs; /* See enum need. */

    /* Set by open(). Streams are in an order that does not depend on that of the inputs, since the
     * earlier stream wins a tie in time. */
    struct stream_info *streams;
    size_t stream_count, stream_capacity;
    bool hides; /* It may mark values or events as hidden, or as not to be cut. */
    struct numbering numbering;

    /* Set at the end of the first reading of a lone unordered stream: what that has taught the reader changes
     * the events, so it is to be done again. */
    bool read_again;
};

static inline void reading_add_stream(struct reading *reading, enum stream_order order, uint32_t process)
{
    GROW_TO(reading->streams, reading->stream_capacity, reading->stream_count);
    reading->streams[reading->stream_count++] = (struct stream_info){order, process};
}

enum likeness {
    LIKENESS_NONE,
    LIKENESS_WEAK, /* Another format that is sure wins. */
    LIKENESS_SURE,
};

enum {
    PROBE_BYTES = 1 << 16
};

struct format {
    const char *name;             /* As people say it. */
    const char *tool, *alias;     /* The program that reads this format alone; its older name, or NULL. */
    const char *inputs, *summary; /* For --help. */
    const char *suffixes[3];      /* Of the files that make a folder a trace. */
    const char *shared_suffix;    /* Or NULL. The same, but other files have it too, so the probe decides. */
    const char *usual_names[3];   /* What tracers call the main file of every run. Ends with NULL. */
    const char *companions[4];    /* Of its other files. */
    const char *side_suffixes[4]; /* Of yet other files, whose names do not tell the format. */
    bool no_gzip;                 /* Its files cannot be read gzipped. */
    const struct option_spec *options; /* NULL, or ends with a zeroed entry. Its letters override others. */
    size_t options_size;               /* Of the struct that they fill, which starts zeroed. */
    enum grouping group;               /* Unless the user chooses. */
    /* For a STREAM_BY_TIME with many small steps back: each batch is sorted first, so that only an event
     * earlier than one of an earlier batch is late. skim() must end its batches where read() does. */
    bool sort_batches;

    /* Optional: judges a file by up to PROBE_BYTES from its start, unpacked and followed by a NUL. */
    enum likeness (*probe)(const char *head, size_t size);
    /* Optional: for a file or folder that no format recognises, what to do if this format's tracer left it.
     * Else NULL. */
    const char *(*advise)(const char *path);

    /* Optional: runs once, after the command line is parsed, and may change the settings. */
    void (*configure)(void *options, struct settings *settings, struct files *files);
    void (*free_options)(void *options);

    /* Returns NULL, having reported why, if nothing can be read. A run may open its inputs several times. */
    void *(*open)(struct reading *reading);
    /*
     * Appends the stream's next events until `out` holds about `want`: a record's events are never split.
     * Returns false once the stream has ended or is damaged beyond repair, and should then release what the
     * stream holds. The earliest time in the streams' first batches is the trace's origin.
     */
    bool (*read)(void *reader, uint32_t stream, struct events *out, size_t want);
    /*
     * Optional: the start of a read(), which finishes the batch if it is short. It stops before the first
     * record that is not plain, which is one that adds a definition or touches anything that streams share
     * and change. So it may run on any thread, at the same time as any call for another stream. It does
     * nothing for a stream that is not open, and reports to `diagnostics`.
     */
    void (*read_plain)(void *reader, uint32_t stream, struct events *out, size_t want,
                       struct diagnostics *diagnostics);
    /*
     * Optional: read() for the first reading of a STREAM_BY_TIME, which looks for late events and for the
     * span of each track. Events that are in order may be replaced by a TOUCH at the latest of their times,
     * except links, a track's first, and those of types that may nest. At the end, a TOUCH with FLAG_SURVEY
     * gives a timeline's last time.
     */
    bool (*skim)(void *reader, uint32_t stream, struct events *out, size_t want);
    void (*rewind)(void *reader, uint32_t stream);
    /* Optional: releases a stream that will not be read to its end. */
    void (*drop)(void *reader, uint32_t stream);
    /* Optional: the ticks of an ordered stream's last record, if they can be had without reading it all.
     * Called on a reader that is closed soon after. */
    bool (*last_time)(void *reader, uint32_t stream, int64_t *ticks);
    /*
     * For an index: saves or loads all that the stream's next read() depends on. It is saved often, so it
     * must be small and quick, and only between two reads of a stream that has not ended. It may be loaded at
     * any time, also into a stream that has ended or was never read, and read() then gives the very same
     * batches. The definitions that were made by then, or later, have the same ids.
     */
    void (*snapshot_stream)(void *reader, uint32_t stream, struct snapshot *snapshot);
    /* Optional, for an index: saves what the reader has learnt from the whole trace and keeps for itself. It
     * is loaded once, before any stream is, and then takes the place of the first reading of unordered
     * streams. */
    void (*snapshot_reader)(void *reader, struct snapshot *snapshot);
    /* Optional: if it returns true, it has printed what the options ask for in place of a conversion. */
    bool (*list)(void *reader, FILE *out);
    /* May still report flaws. */
    void (*close)(void *reader);
};

#endif
