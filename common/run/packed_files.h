/* Notices the files of a trace that are there, but packed, so that its reader takes them for missing. */
#ifndef TOPAJE_PACKED_FILES_H
#define TOPAJE_PACKED_FILES_H

#include "common/model/reader.h"

/*
 * Once the trace that `input` names has been read, with these diagnostics: which files to unpack, for the
 * caller to free; or NULL. A file counts only if it has no unpacked twin.
 */
char *advise_on_packed_files(const struct format *format, const char *input, const struct diagnostics *found);

#endif
