#include "common/base/report.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

enum {
    MESSAGE_BYTES = 8192,
    NAMED_FLAWS = 100
};

const struct flaw_kind flaw_not_converted = {"records not converted", "Paje has no counterpart for them"};
const struct flaw_kind flaw_undefined = {"definitions missing", "their ids stand in for names"};
const struct flaw_kind flaw_unknown_peer = {"sends and receives whose peer is no rank of the trace",
                                            "they are left out"};
const struct flaw_kind flaw_unfinished_file = {
    "files or threads with no closing record",
    "was the run killed? What the tracer had not yet written is missing"};

void report_flaw(struct report *report, const struct flaw_kind *kind, uint64_t count)
{
    report_named_flaw(report, kind, "", count);
}

void report_named_flaw(struct report *report, const struct flaw_kind *kind, const char *name, uint64_t count)
{
    if (report->muted || !count)
        return;
    for (size_t i = 0; i < report->flaw_count; i++) {
        if (report->flaws[i].kind == kind && !strcmp(report->flaws[i].name, name)) {
            report->flaws[i].count += count;
            return;
        }
    }
    if (*name && report->flaw_count >= NAMED_FLAWS) {
        report_flaw(report, kind, count);
        return;
    }
    REACH(report->flaws, report->flaw_capacity, report->flaw_count);
    report->flaws[report->flaw_count++] = (struct flaw){kind, mem_printf("%s", name), count};
}

uint64_t report_flaw_count(const struct report *report, const struct flaw_kind *kind)
{
    uint64_t count = 0;
    for (size_t i = 0; i < report->flaw_count; i++)
        count += report->flaws[i].kind == kind ? report->flaws[i].count : 0;
    return count;
}

static char *message(const char *format, va_list arguments)
{
    char text[MESSAGE_BYTES];
    vsnprintf(text, sizeof text, format, arguments);
    return mem_printf("%s", text);
}

/* Counts the damage, and returns where its message goes if there is room for one. */
static char **next_message(struct report *report)
{
    if (report->muted || report->damage_count++ >= REPORT_MESSAGES)
        return NULL;
    return &report->messages[report->damage_count - 1];
}

void report_damage(struct report *report, const char *format, ...)
{
    char **slot = next_message(report);
    if (!slot)
        return;
    va_list arguments;
    va_start(arguments, format);
    *slot = message(format, arguments);
    va_end(arguments);
}

void report_damage_at(struct report *report, const char *path, const char *unit, uint64_t position,
                      const char *format, va_list arguments)
{
    char **slot = next_message(report);
    if (!slot)
        return;
    char *cause = message(format, arguments);
    *slot = mem_printf("%s: %s %" PRIu64 ": %s", path, unit, position, cause);
    free(cause);
}

static void refuse(struct report *report, bool usage, const char *format, va_list arguments)
{
    if (report->refusal)
        return;
    report->refusal = message(format, arguments);
    report->usage = usage;
}

void report_refusal(struct report *report, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    refuse(report, false, format, arguments);
    va_end(arguments);
}

void report_usage(struct report *report, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    refuse(report, true, format, arguments);
    va_end(arguments);
}

static int compare_flaws(const void *left, const void *right)
{
    const struct flaw *a = left, *b = right;
    int order = strcmp(a->kind->what, b->kind->what);
    return order ? order : strcmp(a->name, b->name);
}

void report_absorb(struct report *into, struct report *from)
{
    for (size_t i = 0; i < from->flaw_count; i++)
        report_named_flaw(into, from->flaws[i].kind, from->flaws[i].name, from->flaws[i].count);
    if (into->flaw_count)
        qsort(into->flaws, into->flaw_count, sizeof *into->flaws, compare_flaws);
    uint64_t kept = MIN(from->damage_count, REPORT_MESSAGES);
    for (uint64_t i = 0; i < kept; i++)
        report_damage(into, "%s", from->messages[i]);
    into->damage_count += from->damage_count - kept;
    if (from->refusal)
        (from->usage ? report_usage : report_refusal)(into, "%s", from->refusal);
    report_free(from);
}

void report_free(struct report *report)
{
    for (size_t i = 0; i < report->flaw_count; i++)
        free(report->flaws[i].name);
    for (size_t i = 0; i < REPORT_MESSAGES; i++)
        free(report->messages[i]);
    free(report->flaws);
    free(report->refusal);
    *report = (struct report){0};
}
