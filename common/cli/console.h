/* What a tool says on standard error. */
#ifndef TOPAJE_CONSOLE_H
#define TOPAJE_CONSOLE_H

#include "common/base/diagnostics.h"

struct console {
    const char *tool;
    const char *const *inputs; /* Each line names them, for those who run a batch. There may be none. */
    size_t input_count;
    bool quiet, progress_shown;
    double next_progress;
};

struct console console_open(const char *tool, bool quiet);
/* One line. Control bytes, which may come from a trace, are shown as question marks. */
void console_error(struct console *console, const char *format, ...) PRINTF_LIKE(2);
/* These two take a console, and say nothing if it is quiet. Progress shows on a terminal, after a second. */
void console_note(void *console, const char *text);
void console_progress(void *console, uint64_t events);
/* If `strict`, flaws are errors, which even a quiet console tells. */
void console_diagnostics(struct console *console, const struct diagnostics *diagnostics, bool strict);

#endif
