/* What went wrong in a run, kept until the command-line layer prints it. One thread writes to a report. */
#ifndef TOPAJE_REPORT_H
#define TOPAJE_REPORT_H

#include <stdarg.h>
#include <stdbool.h>

#include "common/base/mem.h"

/* An ordinary flaw of a trace, as a static constant. The user sees "warning: WHAT: COUNT; ADVICE". */
struct flaw_kind {
    const char *what, *advice;
};

struct flaw {
    const struct flaw_kind *kind;
    char *name; /* Printed after WHAT; may be empty. */
    uint64_t count;
};

enum {
    REPORT_MESSAGES = 10
};

/* Starts zeroed. */
struct report {
    struct flaw *flaws;
    size_t flaw_count, flaw_capacity;
    char *messages[REPORT_MESSAGES]; /* About the first damage found. */
    uint64_t damage_count;
    char *refusal; /* Why the run cannot go on, or NULL. */
    bool usage;    /* The refusal is about the command line. */
    bool muted;    /* Set while records are read that will be read again: only a refusal is kept. */
};

/* What several readers find. The first two are named by the kind of record or definition. */
extern const struct flaw_kind flaw_not_converted, flaw_undefined;
extern const struct flaw_kind flaw_unfinished_file, flaw_unknown_peer;

void report_flaw(struct report *report, const struct flaw_kind *kind, uint64_t count);
void report_named_flaw(struct report *report, const struct flaw_kind *kind, const char *name, uint64_t count);
uint64_t report_flaw_count(const struct report *report, const struct flaw_kind *kind);

/* Some input is lost, and the rest is still converted. The text gives file, position and cause. */
void report_damage(struct report *report, const char *format, ...) PRINTF_LIKE(2);
/* The same, as "PATH: UNIT POSITION: text", where the unit is "byte" or "line". */
void report_damage_at(struct report *report, const char *path, const char *unit, uint64_t position,
                      const char *format, va_list arguments);
/* A limit is passed or a temporary file fails: reading stops, and the status is 1 even with -i. */
void report_refusal(struct report *report, const char *format, ...) PRINTF_LIKE(2);
/* A refusal with status 2. */
void report_usage(struct report *report, const char *format, ...) PRINTF_LIKE(2);

/* Moves all of `from` into `into`, and sorts the flaws by their text. */
void report_absorb(struct report *into, struct report *from);
void report_free(struct report *report);

#endif
