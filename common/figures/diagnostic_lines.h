/* What was wrong with a trace, as lines of text: a refusal, then damage, then ordinary flaws. Harmless
 * flaws make a list of their own. */
#ifndef TOPAJE_DIAGNOSTIC_LINES_H
#define TOPAJE_DIAGNOSTIC_LINES_H

#include "common/base/diagnostics.h"

struct diagnostic_lines {
    char **lines; /* Not yet printable. Files are named without their folders. */
    size_t count, capacity;
};

struct diagnostic_lines diagnostic_lines_of(const struct diagnostics *diagnostics);
struct diagnostic_lines harmless_lines_of(const struct diagnostics *diagnostics);
void diagnostic_lines_free(struct diagnostic_lines *text);

/* The message from its file's name on, so that a report does not depend on the path to the trace. */
const char *message_without_folders(const char *message);
/* The same for a flaw's name. */
const char *flaw_name_without_folders(const struct flaw *flaw);

#endif
