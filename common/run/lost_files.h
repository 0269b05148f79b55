/* Notices the ranks and threads that a run had, and its trace lacks. See struct numbering. */
#ifndef TOPAJE_LOST_FILES_H
#define TOPAJE_LOST_FILES_H

#include "common/model/reader.h"
#include "common/model/settings.h"

/* Counts them as flaws, among the ranks that the settings choose. The peers of messages count only if the
 * trace was `read_whole`, since an index would else know of more than a reading that stops early. */
void report_lost_files(const struct reading *reading, const struct settings *settings, bool read_whole);

#endif
