/* What was wrong with a trace, as lines of text: a refusal, then damage, then ordinary flaws. */
#ifndef TOPAJE_FINDINGS_H
#define TOPAJE_FINDINGS_H

#include "common/base/report.h"

struct findings {
    char **lines; /* Not yet printable. Files are named without their folders. */
    size_t count, capacity;
};

struct findings findings_of(const struct report *report);
void findings_free(struct findings *findings);

#endif
