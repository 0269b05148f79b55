/* What a format has to provide. A reader only decodes: it fills the definitions and yields streams. */
#ifndef TOPAJE_READER_H
#define TOPAJE_READER_H

#include <stdio.h>

#include "common/io/files.h"
#include "common/model/defs.h"
#include "common/model/option.h"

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

/* What a reader borrows from open() to close(). It is never called from two threads at once. */
struct reading {
    const char *const *inputs; /* As typed; "-" is standard input. At least one. */
    size_t input_count;
    const void *options; /* The format's own. */
    struct files *files;
    struct diagnostics *diagnostics;
    struct defs *defs;

    /* Set by open(). Streams are in an order that does not depend on that of the inputs, since the
     * earlier stream wins a tie in time. */
    struct stream_info *streams;
    size_t stream_count, stream_capacity;
    size_t max_open; /* If not 0: streams beyond this many are read to their end one at a time. */
};

void reading_add_stream(struct reading *reading, enum stream_order order, uint32_t process);
/* Adds each input, or for a folder its files that end in `suffix`. A folder with none is damage. */
void reading_list_files(const struct reading *reading, const char *suffix, struct paths *paths);
/*
 * For a trace whose files are found through one that ends in `suffix`: returns its path, for the caller to
 * free. The input may be that file, its name without the suffix, or its folder; any other file is returned as
 * it is. NULL once a fault is reported, which for a folder with no such file ends in `advice`.
 */
char *reading_find_index(const struct reading *reading, const char *suffix, const char *advice);
/* For two inputs where one is wanted. It says so if one of them does not exist. */
void reading_refuse_two_traces(const struct reading *reading, const char *one, const char *other);

struct format {
    const char *tool, *inputs, *summary; /* For --help. */
    const struct option_spec *options;   /* Ends with a zeroed entry. Its short options override others. */
    size_t options_size;                 /* Of the struct that they fill, which starts zeroed. */
    enum grouping group;                 /* Unless the user chooses. */
    bool slow; /* Decoding takes longer than all later stages, so the merge goes on their thread. */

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
     * Optional: read() for the first reading of a STREAM_BY_TIME, which looks for late events and for the
     * span of each track. Events that are in order may be replaced by a TOUCH at the latest of their times,
     * except arrows, a track's first, and those of guessed types; a TOUCH at the end gives a timeline's last.
     */
    bool (*skim)(void *reader, uint32_t stream, struct events *out, size_t want);
    void (*rewind)(void *reader, uint32_t stream);
    /* Optional: releases a stream that will not be read to its end. */
    void (*drop)(void *reader, uint32_t stream);
    /* Optional: the ticks of an ordered stream's last record, if they can be had without reading it all.
     * Called on a reader that is closed soon after. */
    bool (*last_time)(void *reader, uint32_t stream, int64_t *ticks);
    /* Optional: if it returns true, it has printed what the options ask for in place of a conversion. */
    bool (*list)(void *reader, FILE *out);
    /* May still report flaws. */
    void (*close)(void *reader);
};

#endif
