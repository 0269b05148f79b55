/* A conversion whose writer only queues the events, for the caller to pull. */
#include <locale.h>

#include "common/figures/diagnostic_lines.h"
#include "common/model/open_states.h"
#include "common/run/conversion.h"
#include "common/run/detect.h"
#include "common/write/digits.h"
#include "libtopaje/topaje.h"
#include "topaje/registry.h"

struct topaje_trace {
    char *path;
    locale_t numbers; /* The C locale, whatever the program's own. */
    struct diagnostics diagnostics;
    struct files files;
    struct settings settings;
    struct job_output output;
    struct job job;
    struct conversion *conversion; /* NULL once it has ended. */
    bool more;                     /* It may give more events. */

    const struct defs *defs;
    struct layout *layout;
    struct events queue;
    struct place {
        const char *name;
        int64_t rank;
    } * places; /* By track. The layout is gone before the last events are pulled. */
    size_t place_capacity, next;
    struct arena names;
    struct open_states states;

    struct topaje_event event;
    char number[96];
    struct diagnostic_lines errors, notes;
};

static void *open_queue(struct writing *writing)
{
    struct topaje_trace *trace = writing->place;
    trace->defs = writing->defs;
    trace->layout = writing->layout;
    return trace;
}

static void learn_place(struct topaje_trace *trace, uint32_t track)
{
    GROW_TO(trace->places, trace->place_capacity, track);
    if (trace->places[track].name)
        return;
    uint32_t id = layout_place(trace->layout, track);
    const struct container *container = &trace->layout->containers[id];
    const struct process *process =
        container->process == NONE ? NULL : process_at(trace->defs, container->process);
    trace->places[track] = (struct place){arena_text(&trace->names, container->name, strlen(container->name)),
                                          process ? (int64_t)process->rank : -1};
}

static void add_to_queue(void *writer, const struct event *events, size_t count)
{
    struct topaje_trace *trace = writer;
    for (const struct event *event = events; event < events + count; event++) {
        if (event->kind > EVENT_LEAVE && event->kind != EVENT_COUNTER && event->kind != EVENT_INSTANT &&
            event->kind != EVENT_LINK)
            continue;
        learn_place(trace, event->track);
        if (event->kind == EVENT_LINK)
            learn_place(trace, event->link.to);
        events_copy(&trace->queue, event);
    }
}

static void close_queue(void *writer)
{
    ((struct topaje_trace *)writer)->layout = NULL;
}

static const struct writer queue_writer = {
    .name = "library", .open = open_queue, .write = add_to_queue, .close = close_queue};

static void start_conversion(struct topaje_trace *trace, const struct format *format)
{
    trace->settings = (struct settings){.group = format->group, .jobs = 1};
    trace->output = (struct job_output){&queue_writer, .place = trace};
    trace->job = (struct job){format,
                              mem_zeroed(1, format->options_size),
                              &trace->settings,
                              (const char *const *)&trace->path,
                              1,
                              &trace->files,
                              &trace->output,
                              .output_count = 1};
    trace->conversion = conversion_prepare(&trace->job);
    conversion_start(trace->conversion);
    trace->more = true;
}

struct topaje_trace *topaje_open(const char *path)
{
    struct topaje_trace *trace = mem_zeroed(1, sizeof *trace);
    trace->path = mem_printf("%s", path);
    trace->files.diagnostics = &trace->diagnostics;
    if (!(trace->numbers = newlocale(LC_ALL_MASK, "C", (locale_t)0)))
        mem_exhausted();
    locale_t before = uselocale(trace->numbers);
    const struct format *format = detect_format(&topaje_registry, &trace->files, path, NULL);
    if (format)
        start_conversion(trace, format);
    else
        refuse_unknown_input(&topaje_registry, &trace->files, path);
    uselocale(before);
    return trace;
}

static void describe_link(const struct topaje_trace *trace, const struct event *link,
                          struct topaje_event *event)
{
    event->kind = TOPAJE_LINK;
    event->start = link_start(link);
    event->end = link_end(link);
    event->to = trace->places[link->link.to].name;
    event->to_rank = trace->places[link->link.to].rank;
    event->size = link->flags & FLAG_SIZE ? (int64_t)MIN(link->link.size, INT64_MAX) : -1;
    event->tag = link->flags & FLAG_TAG ? (int64_t)link->link.tag : -1;
}

static void describe_number(struct topaje_trace *trace, const struct sample *sample,
                            struct topaje_event *event)
{
    locale_t before = uselocale(trace->numbers);
    *put_number(trace->number, sample->number) = 0;
    uselocale(before);
    event->name = trace->number;
    event->value = number_as_real(sample->number);
    event->type = type_at(trace->defs, sample->type)->name;
}

static const struct topaje_event *describe(struct topaje_trace *trace, const struct event *from)
{
    struct topaje_event *event = &trace->event;
    struct place place = trace->places[from->track];
    *event = (struct topaje_event){TOPAJE_INSTANT,     from->time,    from->time, .container = place.name,
                                   .rank = place.rank, .to_rank = -1, .size = -1, .tag = -1};
    if (from->kind == EVENT_ENTER) {
        event->kind = TOPAJE_ENTER;
        open_states_enter(&trace->states, from);
    } else if (from->kind == EVENT_LEAVE) {
        event->kind = TOPAJE_LEAVE;
        from = &open_states_leave(&trace->states, from).state->enter;
        event->start = from->time;
    } else if (from->kind == EVENT_LINK) {
        describe_link(trace, from, event);
    } else if (from->kind == EVENT_COUNTER || from->value == NONE) {
        event->kind = from->kind == EVENT_COUNTER ? TOPAJE_COUNTER : TOPAJE_INSTANT;
        describe_number(trace, &from->sample, event);
        return event;
    }
    const struct value *value = value_at(trace->defs, from->value);
    event->name = value->name;
    event->type = type_at(trace->defs, value->type)->name;
    return event;
}

static void end_conversion(struct topaje_trace *trace)
{
    locale_t before = uselocale(trace->numbers);
    if (trace->conversion)
        conversion_close(trace->conversion);
    uselocale(before);
    trace->conversion = NULL;
}

const struct topaje_event *topaje_next(struct topaje_trace *trace)
{
    while (trace->next == trace->queue.count && trace->more) {
        locale_t before = uselocale(trace->numbers);
        trace->next = trace->queue.count = 0;
        trace->more = conversion_step(trace->conversion);
        uselocale(before);
    }
    if (trace->next < trace->queue.count)
        return describe(trace, &trace->queue.items[trace->next++]);
    end_conversion(trace);
    if (!trace->errors.count && !trace->notes.count) {
        trace->errors = diagnostic_lines_of(&trace->diagnostics);
        trace->notes = harmless_lines_of(&trace->diagnostics);
    }
    return NULL;
}

int topaje_failed(const struct topaje_trace *trace)
{
    return trace->diagnostics.refusal || trace->diagnostics.damage_count;
}

const char *topaje_message(const struct topaje_trace *trace, size_t index)
{
    if (index < trace->errors.count)
        return trace->errors.lines[index];
    index -= trace->errors.count;
    return index < trace->notes.count ? trace->notes.lines[index] : NULL;
}

void topaje_close(struct topaje_trace *trace)
{
    if (!trace)
        return;
    end_conversion(trace);
    diagnostic_lines_free(&trace->errors);
    diagnostic_lines_free(&trace->notes);
    open_states_free(&trace->states);
    events_free(&trace->queue);
    arena_free(&trace->names);
    files_free(&trace->files);
    diagnostics_free(&trace->diagnostics);
    freelocale(trace->numbers);
    free((void *)trace->job.options);
    free(trace->places);
    free(trace->path);
    free(trace);
}
