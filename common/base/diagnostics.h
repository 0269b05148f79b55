/* What went wrong in a run, kept until the command-line layer prints it. One thread writes to each. */
#ifndef TOPAJE_DIAGNOSTICS_H
#define TOPAJE_DIAGNOSTICS_H

#include <stdarg.h>
#include <stdbool.h>

#include "common/base/snapshot.h"

/* An ordinary flaw of a trace, as a static constant. The user sees "warning: WHAT: COUNT; ADVICE". */
struct flaw_kind {
    const char *what, *advice;
    bool harmless; /* Nothing is wrong with the trace: the user sees a note, and --strict passes. */
    bool of_file;  /* Its name starts with a file's path. */
    /* A part of the run is missing or its clock cannot be trusted, so the run's time is not known. */
    bool hides_run_time;
};

struct flaw {
    const struct flaw_kind *kind; /* A copy, since an index has the texts of kinds and not their addresses. */
    const char *name;             /* Printed after WHAT; may be empty. */
    uint64_t count;
};

enum {
    DIAGNOSTICS_MESSAGES = 10
};

/* Starts zeroed. */
struct diagnostics {
    struct flaw *flaws;
    size_t flaw_count, flaw_capacity;
    struct arena kinds;
    char *messages[DIAGNOSTICS_MESSAGES]; /* About the first damage found. */
    uint64_t damage_count;
    char *refusal; /* Why the run cannot go on, or NULL. */
    bool usage;    /* The refusal is about the command line. */
    bool muted;    /* Set while records are read that will be read again: only a refusal is kept. */
};

/* Flaws that a comparison looks for. A saved report knows them only by these texts. */
#define RANKS_WITHOUT_FILE "ranks of the run with no file"
#define LOST_TIMELINES "timelines whose file is missing or empty"

/* What several readers find. The first three are named by the kind of record or definition. A record that is
 * understood is "not drawn", which is harmless; one that is not understood is "not converted". */
extern const struct flaw_kind flaw_not_drawn, flaw_not_converted, flaw_undefined;
extern const struct flaw_kind flaw_unfinished_file, flaw_lost_timeline, flaw_unknown_peer;
/* Named by what is too deep. */
extern const struct flaw_kind flaw_too_deep;
/* Named by the file. */
extern const struct flaw_kind flaw_no_line_end;

void diagnostics_flaw(struct diagnostics *diagnostics, const struct flaw_kind *kind, uint64_t count);
void diagnostics_named_flaw(struct diagnostics *diagnostics, const struct flaw_kind *kind, const char *name,
                            uint64_t count);
uint64_t diagnostics_flaw_count(const struct diagnostics *diagnostics, const struct flaw_kind *kind);

/* Whether any was found that is not harmless. */
bool diagnostics_any_flaw(const struct diagnostics *diagnostics);

/* Some input is lost, and the rest is still converted. The text gives file, position and cause. */
void diagnostics_damage(struct diagnostics *diagnostics, const char *format, ...) PRINTF_LIKE(2);
/* The same, as "PATH: UNIT POSITION: text", where the unit is "byte" or "line". */
void diagnostics_damage_at(struct diagnostics *diagnostics, const char *path, const char *unit,
                           uint64_t position, const char *format, va_list arguments);
/* A limit is passed or a temporary file fails: reading stops, and the status is 1 even with -i. */
void diagnostics_refuse(struct diagnostics *diagnostics, const char *format, ...) PRINTF_LIKE(2);
/* An input fails with that errno, and `place` names it. That is damage, unless descriptors or memory ran out.
 */
void diagnostics_io_error(struct diagnostics *diagnostics, const char *place, int error);
/* Refuses the run if that errno means that descriptors or memory ran out, and returns whether it does. */
bool diagnostics_refuse_shortage(struct diagnostics *diagnostics, const char *place, int error);
/* A refusal with status 2. */
void diagnostics_usage(struct diagnostics *diagnostics, const char *format, ...) PRINTF_LIKE(2);

/* Moves all of `from` into `into`, and sorts the flaws by their text. */
void diagnostics_absorb(struct diagnostics *into, struct diagnostics *from);
/* Saves the flaws, or replaces them. */
void diagnostics_snapshot(struct diagnostics *diagnostics, struct snapshot *snapshot);
void diagnostics_forget_flaws(struct diagnostics *diagnostics);
void diagnostics_free(struct diagnostics *diagnostics);

#endif
