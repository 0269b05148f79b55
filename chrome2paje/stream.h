/* From a file's spool to events, with the definitions that their words stand for. */
#ifndef TOPAJE_CHROME_STREAM_H
#define TOPAJE_CHROME_STREAM_H

#include "chrome2paje/run.h"

/* As in struct format. The first reading has no use for attributes, so a skim only defines their keys. */
bool chrome_read(void *reader, uint32_t stream, struct events *out, size_t want);
bool chrome_skim(void *reader, uint32_t stream, struct events *out, size_t want);

#endif
