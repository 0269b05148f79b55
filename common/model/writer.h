/* What an output format has to provide. */
#ifndef TOPAJE_WRITER_H
#define TOPAJE_WRITER_H

#include "common/io/output.h"
#include "common/model/layout.h"

/* What a writer borrows from open() to close(). */
struct writing {
    struct output *output;
    const struct defs *defs; /* Its tables' counts may be read in open() and close() only. */
    struct layout *layout;
    const struct settings *settings;
    const char *tool;
    const char *const *inputs;
    size_t input_count;
    const char *comment; /* Lines of text from the user, or NULL. */
    int64_t rebased;     /* What --rebase took from every time. */

    /* Known when close() is called. The root container then spans the trace, and a tick more. */
    const struct diagnostics *diagnostics;
    int64_t end; /* Of the trace, without that tick. */
};

struct writer {
    void *(*open)(struct writing *writing);
    /* Times are at least the root's start. Events are in order on each track, but not from one track to
     * the next: a state may come long after later ones of other tracks. A LEAVE has no `id`. */
    void (*write)(void *writer, const struct event *events, size_t count);
    void (*close)(void *writer);
};

extern const struct writer paje_writer, csv_writer, summary_writer, html_writer;

#endif
