#include "common/base/diagnostics.h"

#include <errno.h>
#include <inttypes.h>
#include <stdio.h>
#include <string.h>

enum {
    MESSAGE_BYTES = 8192,
    NAMED_FLAWS = 100
};

const struct flaw_kind flaw_not_drawn = {
    .what = "records not drawn", .advice = "they are understood, and have no picture", .harmless = true};
const struct flaw_kind flaw_not_converted = {
    .what = "records not converted",
    .advice = "their kind is not known. If they send or receive, other messages may be joined wrongly"};
const struct flaw_kind flaw_lost_timeline = {
    .what = LOST_TIMELINES, .advice = "was the run killed or the disk full, or were only some files copied?"};
const struct flaw_kind flaw_undefined = {.what = "definitions missing",
                                         .advice = "their ids stand in for names"};
const struct flaw_kind flaw_unknown_peer = {.what = "sends and receives whose peer is no rank of the trace",
                                            .advice = "they are left out"};
const struct flaw_kind flaw_unfinished_file = {
    .what = "files or threads with no closing record",
    .advice = "was the run killed? What the tracer had not yet written is missing",
    .hides_run_time = true};
const struct flaw_kind flaw_too_deep = {.what = "chains of parents that form a cycle or pass their limit",
                                        .advice = "the outer part is left out"};
const struct flaw_kind flaw_no_line_end = {.what = "last lines with no line end",
                                           .advice =
                                               "if the file was cut short, its last number may be wrong",
                                           .of_file = true};

void diagnostics_flaw(struct diagnostics *diagnostics, const struct flaw_kind *kind, uint64_t count)
{
    diagnostics_named_flaw(diagnostics, kind, "", count);
}

static void add_flaw(struct diagnostics *diagnostics, const struct flaw_kind *kind, const char *name,
                     uint64_t count)
{
    struct arena *arena = &diagnostics->kinds;
    struct flaw_kind *copy = arena_zeroed(arena, sizeof *copy);
    *copy = *kind;
    copy->what = arena_text(arena, kind->what, strlen(kind->what));
    copy->advice = arena_text(arena, kind->advice, strlen(kind->advice));
    GROW_TO(diagnostics->flaws, diagnostics->flaw_capacity, diagnostics->flaw_count);
    diagnostics->flaws[diagnostics->flaw_count++] =
        (struct flaw){copy, arena_text(arena, name, strlen(name)), count};
}

void diagnostics_named_flaw(struct diagnostics *diagnostics, const struct flaw_kind *kind, const char *name,
                            uint64_t count)
{
    if (diagnostics->muted || !count)
        return;
    for (size_t i = 0; i < diagnostics->flaw_count; i++) {
        if (!strcmp(diagnostics->flaws[i].name, name) &&
            !strcmp(diagnostics->flaws[i].kind->what, kind->what)) {
            diagnostics->flaws[i].count += count;
            return;
        }
    }
    if (*name && diagnostics->flaw_count >= NAMED_FLAWS) {
        diagnostics_flaw(diagnostics, kind, count);
        return;
    }
    add_flaw(diagnostics, kind, name, count);
}

uint64_t diagnostics_flaw_count(const struct diagnostics *diagnostics, const struct flaw_kind *kind)
{
    uint64_t count = 0;
    for (size_t i = 0; i < diagnostics->flaw_count; i++)
        count +=
            kind && !strcmp(diagnostics->flaws[i].kind->what, kind->what) ? diagnostics->flaws[i].count : 0;
    return count;
}

bool diagnostics_any_flaw(const struct diagnostics *diagnostics)
{
    for (size_t i = 0; i < diagnostics->flaw_count; i++)
        if (!diagnostics->flaws[i].kind->harmless)
            return true;
    return false;
}

static char *message(const char *format, va_list arguments)
{
    char text[MESSAGE_BYTES];
    vsnprintf(text, sizeof text, format, arguments);
    return mem_printf("%s", text);
}

/* Counts the damage, and returns where its message goes if there is room for one. */
static char **next_message(struct diagnostics *diagnostics)
{
    if (diagnostics->muted || diagnostics->damage_count++ >= DIAGNOSTICS_MESSAGES)
        return NULL;
    return &diagnostics->messages[diagnostics->damage_count - 1];
}

void diagnostics_damage(struct diagnostics *diagnostics, const char *format, ...)
{
    char **slot = next_message(diagnostics);
    if (!slot)
        return;
    va_list arguments;
    va_start(arguments, format);
    *slot = message(format, arguments);
    va_end(arguments);
}

void diagnostics_damage_at(struct diagnostics *diagnostics, const char *path, const char *unit,
                           uint64_t position, const char *format, va_list arguments)
{
    char **slot = next_message(diagnostics);
    if (!slot)
        return;
    char *cause = message(format, arguments);
    *slot = mem_printf("%s: %s %" PRIu64 ": %s", path, unit, position, cause);
    free(cause);
}

static void refuse(struct diagnostics *diagnostics, bool usage, const char *format, va_list arguments)
{
    if (diagnostics->refusal)
        return;
    diagnostics->refusal = message(format, arguments);
    diagnostics->usage = usage;
}

void diagnostics_refuse(struct diagnostics *diagnostics, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    refuse(diagnostics, false, format, arguments);
    va_end(arguments);
}

bool diagnostics_refuse_shortage(struct diagnostics *diagnostics, const char *place, int error)
{
    if (error != EMFILE && error != ENFILE && error != ENOMEM)
        return false;
    diagnostics_refuse(diagnostics, "%s: %s%s", place, strerror(error),
                       error == EMFILE ? "; raise ulimit -n" : "");
    return true;
}

void diagnostics_io_error(struct diagnostics *diagnostics, const char *place, int error)
{
    if (!diagnostics_refuse_shortage(diagnostics, place, error))
        diagnostics_damage(diagnostics, "%s: %s", place, strerror(error));
}

void diagnostics_usage(struct diagnostics *diagnostics, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    refuse(diagnostics, true, format, arguments);
    va_end(arguments);
}

static int compare_flaws(const void *left, const void *right)
{
    const struct flaw *a = left, *b = right;
    int order = strcmp(a->kind->what, b->kind->what);
    return order ? order : strcmp(a->name, b->name);
}

void diagnostics_absorb(struct diagnostics *into, struct diagnostics *from)
{
    for (size_t i = 0; i < from->flaw_count; i++)
        diagnostics_named_flaw(into, from->flaws[i].kind, from->flaws[i].name, from->flaws[i].count);
    if (into->flaw_count)
        qsort(into->flaws, into->flaw_count, sizeof *into->flaws, compare_flaws);
    uint64_t kept = MIN(from->damage_count, DIAGNOSTICS_MESSAGES);
    for (uint64_t i = 0; i < kept; i++)
        diagnostics_damage(into, "%s", from->messages[i]);
    into->damage_count += into->muted ? 0 : from->damage_count - kept;
    if (from->refusal)
        (from->usage ? diagnostics_usage : diagnostics_refuse)(into, "%s", from->refusal);
    diagnostics_free(from);
}

void diagnostics_forget_flaws(struct diagnostics *diagnostics)
{
    diagnostics->flaw_count = 0;
    arena_free(&diagnostics->kinds);
}

void diagnostics_snapshot(struct diagnostics *diagnostics, struct snapshot *snapshot)
{
    size_t count = snapshot_count(snapshot, diagnostics->flaw_count);
    if (snapshot->loading)
        diagnostics_forget_flaws(diagnostics);
    for (size_t i = 0; i < count; i++) {
        struct flaw flaw = snapshot->loading ? (struct flaw){0} : diagnostics->flaws[i];
        struct flaw_kind kind = flaw.kind ? *flaw.kind : (struct flaw_kind){0};
        snapshot_text(snapshot, &kind.what, &diagnostics->kinds);
        snapshot_text(snapshot, &kind.advice, &diagnostics->kinds);
        snapshot_text(snapshot, &flaw.name, &diagnostics->kinds);
        SNAPSHOT(snapshot, kind.harmless);
        SNAPSHOT(snapshot, kind.of_file);
        SNAPSHOT(snapshot, kind.hides_run_time);
        SNAPSHOT(snapshot, flaw.count);
        if (snapshot->loading && kind.what && kind.advice && flaw.name)
            add_flaw(diagnostics, &kind, flaw.name, flaw.count);
    }
}

void diagnostics_free(struct diagnostics *diagnostics)
{
    diagnostics_forget_flaws(diagnostics);
    for (size_t i = 0; i < DIAGNOSTICS_MESSAGES; i++)
        free(diagnostics->messages[i]);
    free(diagnostics->flaws);
    free(diagnostics->refusal);
    *diagnostics = (struct diagnostics){0};
}
