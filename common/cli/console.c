#include "common/cli/console.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

#include "common/base/scan.h"
#include "common/figures/text.h"
#include "common/io/files.h"

enum {
    LINE_BYTES = 16384
};

static double now(void)
{
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec + (double)time.tv_nsec / 1e9;
}

struct console console_open(const char *tool, bool quiet)
{
    return (struct console){tool, .quiet = quiet,
                            .next_progress = !quiet && isatty(STDERR_FILENO) ? now() + 1 : INFINITY};
}

static void clear_progress(struct console *console)
{
    if (console->progress_shown)
        fputs("\r\033[K", stderr);
    console->progress_shown = false;
}

/* A message about damage starts with the path of a file, which is often an input or lies in one. */
static bool starts_with_input(const struct console *console, const char *text)
{
    for (size_t i = 0; i < console->input_count; i++) {
        const char *input = path_shown(console->inputs[i]), *rest = text;
        if (scan_literal(&rest, input) && (*rest == ':' || *rest == '/' || text_ends_with(input, "/")))
            return true;
    }
    return false;
}

static char *with_trace_name(const struct console *console, const char *text)
{
    if (!console->input_count || starts_with_input(console, text))
        return mem_printf("%s", text);
    if (console->input_count == 1)
        return mem_printf("%s: %s", path_shown(console->inputs[0]), text);
    return mem_printf("%s and %zu more: %s", path_shown(console->inputs[0]), console->input_count - 1, text);
}

void console_error(struct console *console, const char *format, ...)
{
    char text[LINE_BYTES];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    char *line = with_trace_name(console, text);
    for (char *at = line, *end = line + strlen(line); at < end;) {
        uint32_t code;
        size_t length = text_character(at, (size_t)(end - at), &code);
        if (length && !text_is_harmless(code))
            memset(at, '?', length);
        at += MAX(length, 1);
    }
    clear_progress(console);
    fprintf(stderr, "%s: %s\n", console->tool, line);
    free(line);
}

void console_note(void *console, const char *text)
{
    if (!((struct console *)console)->quiet)
        console_error(console, "%s", text);
}

void console_progress(void *user, uint64_t events)
{
    struct console *console = user;
    if (now() < console->next_progress)
        return;
    console->next_progress = now() + 0.25;
    console->progress_shown = true;
    fprintf(stderr, "\r%s: %" PRIu64 " million events read\033[K", console->tool, events / 1000000);
}

void console_diagnostics(struct console *console, const struct diagnostics *diagnostics, bool strict)
{
    clear_progress(console);
    if (diagnostics->usage) {
        console_error(console, "%s", diagnostics->refusal);
        fprintf(stderr, "Try '%s --help' for more.\n", console->tool);
        return;
    }
    for (size_t i = 0; i < diagnostics->flaw_count; i++) {
        const struct flaw *flaw = &diagnostics->flaws[i];
        if (console->quiet && (!strict || flaw->kind->harmless))
            continue;
        console_error(console, "%s: %s%s%s%s: %" PRIu64 "; %s", flaw->kind->harmless ? "note" : "warning",
                      flaw->kind->what, *flaw->name ? " (" : "", flaw->name, *flaw->name ? ")" : "",
                      flaw->count, flaw->kind->advice);
    }
    for (size_t i = 0; i < MIN(diagnostics->damage_count, DIAGNOSTICS_MESSAGES); i++)
        console_error(console, "%s", diagnostics->messages[i]);
    if (diagnostics->damage_count > DIAGNOSTICS_MESSAGES)
        console_error(console, "and %" PRIu64 " more errors",
                      diagnostics->damage_count - DIAGNOSTICS_MESSAGES);
    if (diagnostics->refusal)
        console_error(console, "%s", diagnostics->refusal);
}
