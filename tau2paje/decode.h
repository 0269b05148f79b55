/* From the records of one file to events. */
#ifndef TOPAJE_TAU_DECODE_H
#define TOPAJE_TAU_DECODE_H

#include "common/io/input.h"
#include "tau2paje/find.h"
#include "tau2paje/thread.h"

enum {
    TAU_NODES = 1 << 16
};

/* What the files of a trace share. Starts zeroed, apart from `reading`. */
struct decoder {
    struct reading *reading;
    struct thread *threads; /* Each belongs to one file. */
    size_t thread_count, thread_capacity;
    struct map thread_index;
    uint32_t processes[TAU_NODES]; /* By node, plus 1. */
};

struct tau_stream {
    const struct trace_file *file;
    const struct edf *edf;
    struct input *input;
    struct record_layout layout;
    uint32_t threads; /* The last one met, or NONE. */
};

uint32_t decoder_process(struct decoder *decoder, uint32_t node);
/* Decodes `count` records that are at hand. */
void decode_records(struct decoder *decoder, struct tau_stream *stream, size_t count, struct events *out);
/* At the end of the file. */
void decode_end(struct decoder *decoder, struct tau_stream *stream, struct events *out);
void decode_rewind(struct decoder *decoder, struct tau_stream *stream);
void decode_snapshot(struct decoder *decoder, struct tau_stream *stream, struct snapshot *snapshot);
void decoder_free(struct decoder *decoder);

#endif
