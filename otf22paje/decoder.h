/* Has the library decode the files of one location, a checked chunk at a time. */
#ifndef TOPAJE_OTF2_DECODER_H
#define TOPAJE_OTF2_DECODER_H

#include "otf22paje/archive.h"

struct decoder;

/* Borrows its arguments. Returns NULL, having reported why, if none of the location's events can be read. */
struct decoder *decoder_open(struct archive *archive, struct location *location,
                             const OTF2_EvtReaderCallbacks *callbacks);
/* As read() in reader.h. */
bool decoder_read(struct decoder *decoder, struct events *out, size_t want);
/* On a decoder that has read nothing, and can then only be closed. False if the file's end is damaged. */
bool decoder_last_time(struct decoder *decoder, int64_t *ticks);
void decoder_close(struct decoder *decoder);

#endif
