/*
 * A container may be destroyed anywhere in the file, at any time, or through an ancestor. So all lifetimes
 * are given after the last line, as late events that the sorter puts in their places.
 */
#include "paje2paje/paraver_names.h"
#include "paje2paje/trace.h"

const struct flaw_kind flaw_after_end = {.what = "records after their container's end",
                                         .advice = "they are left out"};

static const struct flaw_kind flaw_negative = {
    .what = "files with times before 0",
    .advice = "times then count from the earliest, since pj_dump loses such records",
    .harmless = true};

/*
 * Older releases of StarPU destroy no container, but end the program's with the event stop_profiling. A
 * program may also stop and start the profiling in mid-run, so it must come in the last thousandth.
 */
static bool ends_as_starpu_does(const struct trace *trace)
{
    for (uint32_t id = 0; id < trace->defs->values.count; id++) {
        const struct value *value = value_at(trace->defs, id);
        if (strcmp(value->name, "stop_profiling") != 0)
            continue;
        for (const struct series *series = trace->series; series < trace->series + trace->series_count;
             series++)
            if (series->type_id == value->type &&
                series->latest.time >= trace->latest - (trace->latest / 1000 - trace->earliest / 1000))
                return true;
    }
    return false;
}

/*
 * Once each container has its end. The first is the root, which no record creates. A conversion destroys them
 * all, even where the tracer never does, and must not seem more complete than its original.
 */
static enum endings count_endings(const struct trace *trace)
{
    size_t ended = 0;
    for (size_t i = 1; i < trace->container_count; i++)
        ended += trace->containers[i].end.time != INT64_MAX;
    if (ended + 1 == trace->container_count && trace->tracer == TRACER_OTHER)
        return ENDINGS_ALL;
    return ended || ends_as_starpu_does(trace) ? ENDINGS_SOME : ENDINGS_NONE;
}

static void settle(struct trace *trace)
{
    trace->settled = true;
    paraver_names_restore_meanings(trace->defs);
    trace->reading->read_again = trace->missed_container;
    trace->defs->own_serials = !trace->serials.unfit;
    for (uint32_t i = 0; i < trace->container_count; i++) {
        struct paje_container *container = &trace->containers[i];
        struct when above = i ? trace->containers[container->parent].end : container->destroyed;
        container->end = is_before(above, container->destroyed) ? above : container->destroyed;
        if (container->timeline == NONE)
            track_for_others(trace, i, false);
    }
    trace->defs->endings = count_endings(trace);
    for (size_t i = 0; i < trace->series_count; i++) {
        struct series *series = &trace->series[i];
        series->end = trace->containers[series->container].end;
        trace->reading->read_again |= !is_before(series->latest, series->end);
    }
}

/* A container that is created just before 0 is no reason to move the times of all records. */
static int64_t bounded(const struct trace *trace, int64_t time)
{
    time = MIN(time, trace->latest);
    return trace->reading->needs & NEED_VERBATIM ? time : MAX(time, MIN(trace->earliest, 0));
}

static int64_t end_of(const struct trace *trace, uint32_t container)
{
    return bounded(trace, trace->containers[container].end.time);
}

static void add_lifetime(const struct trace *trace, uint32_t index, struct events *out)
{
    const struct paje_container *container = &trace->containers[index];
    const uint32_t tracks[] = {container->timeline, container->plain};
    int64_t end = index ? end_of(trace, index) : bounded(trace, INT64_MAX);
    for (size_t i = 0; i < COUNT_OF(tracks); i++) {
        if (tracks[i] == NONE)
            continue;
        if (index)
            events_add(out, EVENT_TOUCH, MIN(bounded(trace, container->start), end), tracks[i], NONE);
        events_add(out, EVENT_TOUCH, end, tracks[i], NONE);
    }
}

bool add_lifetimes(struct trace *trace, struct events *out, size_t want)
{
    if (!trace->settled)
        settle(trace);
    if (trace->latest == INT64_MIN) /* No line has a time. */
        return false;
    if (!trace->closed)
        diagnostics_flaw(trace->reading->diagnostics, &flaw_negative,
                         trace->earliest < 0 && !(trace->reading->needs & NEED_VERBATIM));
    size_t containers = trace->container_count, all = containers + trace->series_count;
    for (; trace->closed < all && out->count < want; trace->closed++) {
        const struct series *series =
            trace->closed < containers ? NULL : &trace->series[trace->closed - containers];
        if (!series)
            add_lifetime(trace, (uint32_t)trace->closed, out);
        else if (series->kind == TYPE_STATE)
            events_add(out, EVENT_RESET, end_of(trace, series->container), series->track, NONE);
    }
    return trace->closed < all;
}
