/* Decodes the events of one location. */
#ifndef TOPAJE_OTF2_DECODER_H
#define TOPAJE_OTF2_DECODER_H

#include "otf22paje/stream.h"

/* Fills archive.rules. */
void decoder_list_rules(struct archive *archive);

/* Borrows its arguments. Returns NULL, having reported why, if none of the location's events can be read. */
struct stream *decoder_open(struct archive *archive, struct location *location);
/* These are as in reader.h. */
bool decoder_read(struct stream *stream, struct events *out, size_t want);
void decoder_read_plain(struct stream *stream, struct events *out, size_t want,
                        struct diagnostics *diagnostics);
void decoder_snapshot(struct stream *stream, struct snapshot *snapshot);
/* The stream can then only be closed. False if the file's end is damaged. */
bool decoder_last_time(struct stream *stream, int64_t *ticks);
void decoder_close(struct stream *stream);

#endif
