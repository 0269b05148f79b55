/* The conversion itself: the last pass, through the selection into a writer. */
#include "common/model/writer.h"
#include "common/run/pass.h"
#include "common/select/select.h"

struct conversion {
    const struct job *job;
    struct defs *defs;
    const struct correction *correction;
    struct pass pass;
    struct window window;
    struct select *select;
    bool selecting, kept_a_state;
    const struct writer *writer; /* NULL if nothing is written. */
    struct writing writing;
    void *state;
};

static bool is_inner_share(struct moment moment)
{
    return moment.unit == MOMENT_SHARE && moment.amount > 0 && moment.amount < moment.whole;
}

static bool any_ordered(const struct reading *reading)
{
    for (size_t i = 0; i < reading->stream_count; i++)
        if (reading->streams[i].order == STREAM_ORDERED)
            return true;
    return false;
}

/* Returns where the trace ends, or -1 if the source will know. It takes a pass of its own. */
static int64_t measure(const struct conversion *conversion)
{
    const struct settings *settings = conversion->job->settings;
    if (!is_inner_share(settings->from) && !is_inner_share(settings->to))
        return -1;
    struct pass pass = {0};
    struct diagnostics *diagnostics = conversion->job->files->diagnostics;
    struct defs *own = conversion->correction ? NULL : defs_open(diagnostics, false);
    int64_t last = -1;
    diagnostics->muted = true;
    if (pass_open(&pass, conversion->job, own ? own : conversion->defs) && any_ordered(&pass.reading)) {
        pass.source.correction = conversion->correction;
        pass.source.measuring = true;
        source_start(&pass.source);
        last = pass.source.last;
    }
    pass_free(&pass);
    defs_close(own);
    diagnostics->muted = false;
    return last;
}

static int64_t resolve(struct moment moment, const struct source *source, int64_t last, int64_t open)
{
    if (moment.unit == MOMENT_TIME)
        return moment.amount;
    if (moment.unit == MOMENT_LITERAL)
        return (int64_t)MAX(MIN((__int128_t)moment.amount + source->zero, (int64_t)1 << 62), 0);
    if (moment.unit == MOMENT_UNSET || moment.amount == (open < 0 ? 0 : moment.whole))
        return open;
    return source->first + (int64_t)((__int128_t)(last - source->first) * moment.amount / moment.whole);
}

/* How far reading must go to know all about the states that begin by `to`. */
static int64_t reach(const struct settings *settings, int64_t to)
{
    return to > INT64_MAX - settings->min_duration ? INT64_MAX : to + settings->min_duration;
}

static void choose_window(struct conversion *conversion, int64_t last)
{
    const struct job *job = conversion->job;
    const struct source *source = &conversion->pass.source;
    struct window *window = &conversion->window;
    last = last < 0 ? source->last : last;
    window->from = resolve(job->settings->from, source, last, INT64_MIN);
    window->to = resolve(job->settings->to, source, last, INT64_MAX);
    window->before_to = job->settings->before_to;
    window->rebase = job->settings->rebase ? MAX(window->from, source->first) : 0;
    if (window->rebase)
        window->from = window->rebase;
    if (window->from > window->to)
        diagnostics_usage(job->files->diagnostics, "the window ends at %.9f s, before its start at %.9f s",
                          (double)window->to / 1e9, (double)window->from / 1e9);
}

static bool consume(void *user, struct events *batch)
{
    struct conversion *conversion = user;
    /* What the moves could not reach within their bounds. */
    for (size_t i = 0; conversion->correction && i < batch->count; i++)
        if (batch->items[i].kind == EVENT_LINK && batch->items[i].link == LINK_PTP)
            batch->items[i].duration = MAX(batch->items[i].duration, 0);
    if (!conversion->writer)
        return true;
    const struct events *kept = conversion->selecting ? select_take(conversion->select, batch) : batch;
    for (size_t i = 0; !conversion->kept_a_state && conversion->selecting && i < kept->count; i++)
        conversion->kept_a_state = kept->items[i].kind == EVENT_ENTER;
    conversion->writer->write(conversion->state, kept->items, kept->count);
    return !conversion->writing.output->error;
}

/* A container that is no timeline, nor beside one, lasts as long as the root. */
static int64_t last_of(void *user, uint32_t track)
{
    struct conversion *conversion = user;
    if (track == NONE || track_at(conversion->defs, track)->kind > TRACK_SIDE)
        return conversion->pass.end;
    int64_t last = repair_last(conversion->pass.repair, track);
    return last < 0 ? conversion->pass.end : last;
}

static bool wants_track(void *user, uint32_t track)
{
    struct conversion *conversion = user;
    const struct survey *survey = &conversion->pass.source.survey;
    bool seen_idle = track < survey->count && survey->tracks[track].first <= survey->tracks[track].last &&
                     !survey->tracks[track].used;
    return !(seen_idle && track_at(conversion->defs, track)->kind == TRACK_SIDE) &&
           select_wants_track(conversion->select, track);
}

static void open_writer(struct conversion *conversion, struct output *output)
{
    static const struct writer *const writers[] = {[FORMAT_DEFAULT] = &paje_writer,
                                                   [FORMAT_PAJE] = &paje_writer,
                                                   [FORMAT_CSV] = &csv_writer,
                                                   [FORMAT_SUMMARY] = &summary_writer,
                                                   [FORMAT_HTML] = &html_writer};
    const struct job *job = conversion->job;
    const struct source *source = &conversion->pass.source;
    conversion->select = select_open(conversion->defs, job->settings, conversion->window);
    conversion->selecting = select_needed(job->settings);
    struct layout *layout =
        layout_open(conversion->defs, job->settings, &job->hostfile, wants_track, conversion);
    layout->start = window_clip(&conversion->window, source->first);
    for (size_t i = 0; i < layout->count; i++) {
        uint32_t track = layout->containers[i].track;
        int64_t first = INT64_MAX;
        if (track != NONE && track_at(conversion->defs, track)->owner < source->survey.count)
            first = source->survey.tracks[track_at(conversion->defs, track)->owner].first;
        layout->containers[i].start =
            first == INT64_MAX ? layout->start : window_clip(&conversion->window, first + source->shift);
    }
    conversion->writing = (struct writing){output,
                                           conversion->defs,
                                           layout,
                                           job->settings,
                                           job->format->tool,
                                           job->inputs,
                                           job->input_count,
                                           job->comment,
                                           conversion->window.rebase,
                                           .diagnostics = job->files->diagnostics};
    conversion->writer = writers[job->settings->format];
    conversion->state = conversion->writer->open(&conversion->writing);
}

static void close_writer(struct conversion *conversion)
{
    const struct events *kept = select_finish(conversion->select, last_of, conversion);
    conversion->writer->write(conversion->state, kept->items, kept->count);
    struct layout *layout = conversion->writing.layout;
    int64_t end = 0;
    for (size_t i = 0; i < layout->count; i++) {
        struct container *container = &layout->containers[i];
        container->end =
            MAX(window_clip(&conversion->window, last_of(conversion, container->track)), container->start);
        end = MAX(end, container->end);
    }
    conversion->writing.end = end;
    /* pj_dump loses rows that start at the very end, and reads times as doubles. */
    end += MAX(end >> 50, 1);
    for (size_t i = 0; i < layout->count; i++)
        if (layout->containers[i].track == NONE)
            layout->containers[i].end = end;
    conversion->writer->close(conversion->state);
    layout_close(layout);
    select_close(conversion->select);
}

static bool list_instead(struct conversion *conversion, struct output *output)
{
    char *text = NULL;
    size_t size = 0;
    FILE *stream = open_memstream(&text, &size);
    if (!stream)
        mem_exhausted();
    bool listed = conversion->job->format->list(conversion->pass.source.reader, stream);
    if (fclose(stream))
        mem_exhausted();
    if (listed && output)
        output_bytes(output, text, size);
    free(text);
    return listed;
}

/* What is probably a slip in the options. */
static void note_emptiness(const struct conversion *conversion)
{
    const struct job *job = conversion->job;
    const struct settings *settings = job->settings;
    bool chosen =
        settings->ranks.count || settings->match.count || (settings->to.unit && !settings->before_to);
    if (conversion->window.from > conversion->pass.end)
        job->note(job->progress.user, "the window starts after the trace's end, so the output is empty");
    else if (chosen && conversion->writer && !conversion->kept_a_state && !settings->no_states)
        job->note(job->progress.user, "the selection keeps no state");
}

static bool convert(struct conversion *conversion, struct output *output)
{
    const struct job *job = conversion->job;
    const struct settings *settings = job->settings;
    struct source *source = &conversion->pass.source;
    int64_t last = measure(conversion);
    if (!pass_open(&conversion->pass, job, conversion->defs))
        return false;
    source->ranks = settings->ranks.count ? &settings->ranks : NULL;
    source->correction = conversion->correction;
    if (!conversion->correction && (settings->to.unit == MOMENT_TIME || last >= 0))
        source->needed = reach(settings, resolve(settings->to, source, last, INT64_MAX));
    source_start(source);
    choose_window(conversion, last);
    if (job->files->diagnostics->refusal)
        return false;
    if (job->format->list && list_instead(conversion, output))
        return source->events > 0;
    if (output)
        open_writer(conversion, output);
    pass_run(&conversion->pass, !settings->no_links, reach(settings, conversion->window.to), consume,
             conversion);
    pass_end(&conversion->pass);
    note_emptiness(conversion);
    if (output)
        close_writer(conversion);
    return source->events > 0;
}

bool job_run(const struct job *job, struct output *output)
{
    struct diagnostics *diagnostics = job->files->diagnostics;
    struct correction correction = {0};
    struct conversion conversion = {job, .defs = defs_open(diagnostics, job->settings->normalize_mpi)};
    if (job->settings->fix_clocks && job_fix_clocks(job, conversion.defs, &correction)) {
        conversion.correction = &correction;
    } else if (job->settings->fix_clocks) { /* Afresh, for the very bytes of a run without the option. */
        defs_close(conversion.defs);
        conversion.defs = defs_open(diagnostics, job->settings->normalize_mpi);
    }
    bool any = convert(&conversion, output);
    pass_free(&conversion.pass);
    defs_close(conversion.defs);
    correction_free(&correction);
    return any;
}
