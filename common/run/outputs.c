#include "common/run/outputs.h"

#include <string.h>

#include "common/io/output.h"
#include "common/run/size_limit.h"
#include "common/select/select.h"

struct open_writer {
    const struct writer *writer;
    struct writing writing;
    void *state;
    struct size_limit *limit; /* If not NULL, it runs the writer, and there is no `state`. */
    const struct outputs *outputs;
};

struct outputs {
    struct stage stage, preview;
    struct pass *pass;
    struct stage *select;
    struct time_window window;
    size_t count;
    bool skipping;
    struct open_writer writers[];
};

static void outputs_take(struct stage *stage, struct events *batch)
{
    struct outputs *outputs = (struct outputs *)stage;
    for (struct open_writer *open = outputs->writers; open < outputs->writers + outputs->count; open++) {
        if (open->limit)
            size_limit_write(open->limit, batch->items, batch->count);
        else
            (outputs->skipping ? open->writer->skip : open->writer->write)(open->state, batch->items,
                                                                           batch->count);
        outputs->pass->abandoned |=
            open->writing.failed || (open->writing.output && open->writing.output->error);
    }
}

static void preview_take(struct stage *stage, struct events *batch)
{
    struct outputs *outputs = (struct outputs *)((char *)stage - offsetof(struct outputs, preview));
    for (struct open_writer *open = outputs->writers; open < outputs->writers + outputs->count; open++)
        if (open->writer->preview)
            open->writer->preview(open->limit ? size_limit_first_writer(open->limit) : open->state,
                                  batch->items, batch->count);
    stage_hand_on(stage, batch);
}

void outputs_add_preview(struct stage *stage)
{
    struct outputs *outputs = (struct outputs *)stage;
    bool wanted = false;
    for (size_t i = 0; i < outputs->count; i++)
        wanted |= outputs->writers[i].writer->preview != NULL;
    if (wanted)
        pass_add_stage(outputs->pass, &outputs->preview);
}

void outputs_skip(struct stage *stage, bool skipping)
{
    ((struct outputs *)stage)->skipping = skipping;
}

static uint64_t name_digest(const struct open_writer *open)
{
    return key_of_text(0, open->writer->name, strlen(open->writer->name)).c;
}

void outputs_snapshot(struct stage *stage, struct snapshot *snapshot)
{
    struct outputs *outputs = (struct outputs *)stage;
    for (size_t saved = 0, count = snapshot_count(snapshot, outputs->count); saved < count; saved++) {
        uint64_t name = snapshot->loading ? 0 : name_digest(&outputs->writers[saved]);
        SNAPSHOT(snapshot, name);
        size_t part = snapshot_begin_part(snapshot);
        for (struct open_writer *open = outputs->writers; open < outputs->writers + outputs->count; open++) {
            if (name_digest(open) == name) {
                layout_snapshot(open->writing.layout, snapshot);
                open->writer->snapshot(open->state, snapshot);
            }
        }
        snapshot_end_part(snapshot, part);
    }
}

static bool wants_track(void *user, uint32_t track)
{
    const struct open_writer *open = user;
    const struct outputs *outputs = open->outputs;
    const struct defs *defs = outputs->pass->context.defs;
    if (open->writer->totals_only && type_is_derived(type_at(defs, track_at(defs, track)->type)))
        return false;
    const struct survey *survey = &outputs->pass->source.survey;
    bool seen_idle = track < survey->count && survey->tracks[track].first <= survey->tracks[track].last &&
                     !survey->tracks[track].used;
    return !(seen_idle && track_at(defs, track)->kind == TRACK_SIDE) &&
           select_wants_track(outputs->select, track);
}

/* A container starts with the first record of its timeline, or else with the trace. */
static struct layout *open_layout(struct open_writer *open)
{
    const struct outputs *outputs = open->outputs;
    const struct pass *pass = outputs->pass;
    const struct source *source = &pass->source;
    struct layout *layout =
        layout_open(pass->context.defs, pass->job->settings, &pass->job->hostfile, wants_track, open);
    layout->start = window_clip(&outputs->window, source->first);
    for (struct container *container = layout->containers; container < layout->containers + layout->count;
         container++) {
        uint32_t id = container->track;
        if (id != NONE && track_at(layout->defs, id)->kind == TRACK_SIDE && !container_is_declared(container))
            id = track_at(layout->defs, id)->owner;
        int64_t first = id < source->survey.count ? source->survey.tracks[id].first : INT64_MAX;
        container->start =
            first == INT64_MAX ? layout->start : window_clip(&outputs->window, first + source->shift);
    }
    return layout;
}

static bool stages_hold(const void *pass, int64_t time)
{
    for (const struct stage *stage = ((const struct pass *)pass)->first; stage; stage = stage->next)
        if (stage->holds && stage->holds(stage, time))
            return true;
    return false;
}

static bool keeps_track(void *user, uint32_t track)
{
    const struct outputs *outputs = user;
    return select_keeps_track(outputs->select, track);
}

static bool keeps_state(void *user, const struct event *enter, int64_t end, size_t depth)
{
    const struct outputs *outputs = user;
    return select_keeps_state(outputs->select, enter, end, depth);
}

static void outputs_close(struct stage *stage)
{
    free(stage);
}

struct stage *outputs_open(struct pass *pass, struct stage *select, struct time_window window)
{
    const struct job *job = pass->job;
    struct outputs *outputs = mem_zeroed(1, sizeof *outputs + job->output_count * sizeof *outputs->writers);
    *outputs = (struct outputs){{.take = outputs_take, .close = outputs_close},
                                {.take = preview_take},
                                pass,
                                select,
                                window,
                                .count = job->output_count};
    for (size_t i = 0; i < outputs->count; i++) {
        const struct job_output *output = &job->outputs[i];
        struct open_writer *open = &outputs->writers[i];
        open->writer = output->writer;
        open->outputs = outputs;
        open->writing =
            (struct writing){.output = output->output,
                             .defs = pass->context.defs,
                             .layout = open_layout(open),
                             .settings = job->settings,
                             .options = output->options,
                             .tool = job->format->tool,
                             .inputs = job->inputs,
                             .input_count = job->input_count,
                             .usual_names = job->format->usual_names,
                             .comment = job->comment,
                             .baseline = job->baseline,
                             .rebased = window.rebase,
                             .time_shift = pass->context.defs->literal_times ? pass->source.zero : 0,
                             .window = window,
                             .open_states = pass->open_states,
                             .create_file = output->create_file,
                             .rewrite_file = output->rewrite_file,
                             .place = output->place,
                             .path = output->path,
                             .temporary_folder = output->temporary_folder,
                             .diagnostics = job->files->diagnostics,
                             .analysis = pass->context.analysis,
                             .account = pass->context.account,
                             .holds = stages_hold,
                             .pass = pass,
                             .keeps_track = keeps_track,
                             .keeps_state = keeps_state,
                             .selection = outputs};
        if (output->measure)
            open->limit = size_limit_open(job, output, &open->writing);
        else
            open->state = open->writer->open(&open->writing);
    }
    return &outputs->stage;
}

static void end_containers(const struct outputs *outputs, struct open_writer *open)
{
    struct writing *writing = &open->writing;
    struct container *first = writing->layout->containers, *end = first + writing->layout->count;
    const struct stage_context *context = &outputs->pass->context;
    int64_t end_of_recorded = INT64_MIN;
    for (struct container *container = first; container < end; container++) {
        int64_t last = stage_track_end(context, container->track);
        container->recorded =
            container->track < context->track_count && context->track_ends[container->track] >= 0;
        container->end = MAX(window_clip(&outputs->window, last), container->start);
        writing->end = MAX(writing->end, container->end);
        end_of_recorded = container->recorded ? MAX(end_of_recorded, container->end) : end_of_recorded;
    }
    /* In a report, the run of the chosen ranks ends with them, whether or not the others have been read. */
    if (open->writer->compares && context->settings->ranks.count && end_of_recorded != INT64_MIN)
        writing->end = end_of_recorded;
    for (struct container *container = first; container < end; container++)
        if (!container->recorded)
            container->end = container->track == NONE
                                 ? writing->end
                                 : MAX(MIN(container->end, writing->end), container->start);
    /* Corrected clocks may have moved a container's end past its parent's. */
    for (struct container *container = end - 1; container > first; container--)
        first[container->parent].end = MAX(first[container->parent].end, container->end);
}

static void close_writers(struct outputs *outputs, bool reports)
{
    for (struct open_writer *open = outputs->writers; open < outputs->writers + outputs->count; open++) {
        if (open->writer->compares != reports)
            continue;
        end_containers(outputs, open);
        if (open->limit) {
            size_limit_end_first_attempt(open->limit);
            end_containers(outputs, open);
            size_limit_close(open->limit);
        } else {
            open->writer->close(open->state);
        }
        layout_close(open->writing.layout);
    }
}

/* The reports close first, so that they list the flaws of the trace and not those of another output. */
void outputs_close_writers(struct stage *stage)
{
    struct outputs *outputs = (struct outputs *)stage;
    close_writers(outputs, true);
    close_writers(outputs, false);
    attribute_store_check(outputs->pass->context.defs->attributes, outputs->pass->reading.diagnostics);
}
