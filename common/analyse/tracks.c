/* The waits and the critical path as states of side tracks. */
#include "common/analyse/analyser.h"

enum {
    BATCH = 1024
};

struct shown_state {
    struct stretch stretch;
    uint32_t value, site;
    struct wait_details wait;
};

static const uint32_t wait_colours[WAIT_KINDS] = {0xe6194b, 0xf58231, 0x911eb4, 0xf032e6, 0xffb000,
                                                  0x9a6324, 0x808080, 0x4363d8, 0x469990, 0x800000};

/* Its number keeps it apart from a type of the same name in the trace. */
static uint32_t define_type(struct defs *defs, const char *name, enum type_role role)
{
    uint32_t type = defs_numbered_type(defs, TYPE_STATE, name, UINT64_MAX - role);
    type_at(defs, type)->role = role;
    return type;
}

static uint32_t define_value(struct defs *defs, uint32_t type, const char *name, uint32_t colour)
{
    uint32_t value = defs_value(defs, type, name);
    value_at(defs, value)->colour = colour;
    return value;
}

static uint32_t track_for(struct defs *defs, uint32_t timeline, uint32_t value)
{
    return defs_side_track(defs, timeline, value_at(defs, value)->type);
}

/* Those of a rank's first thread are defined now, so that they are drawn beside it. Others come when used. */
void define_tracks(struct analyser *analyser)
{
    struct defs *defs = analyser->context->defs;
    bool mpi = false;
    for (uint32_t i = 0; i < defs->values.count; i++)
        mpi |= value_is_mpi_call(value_at(defs, i));
    uint32_t waits = define_type(defs, "WAIT", TYPE_IS_WAITS), path = define_type(defs, "PATH", TYPE_IS_PATH);
    for (size_t kind = 0; kind < WAIT_KINDS; kind++)
        analyser->wait_values[kind] = define_value(defs, waits, wait_names[kind].words, wait_colours[kind]);
    analyser->path_value = define_value(defs, path, "critical path", 0x00c060);
    for (uint32_t i = 0, count = defs->tracks.count; mpi && i < count; i++) {
        const struct track *track = track_at(defs, i);
        if (track->kind == TRACK_THREAD && track->process != NONE && !track->number) {
            defs_side_track(defs, i, waits);
            defs_side_track(defs, i, path);
        }
    }
}

static void show(struct analyser *analyser, struct events *out, uint32_t track, struct shown_state state)
{
    struct event *enter = events_add(out, EVENT_ENTER, state.stretch.from, track, state.value);
    enter->state = (struct state){.wait = state.wait, .site = state.site};
    enter->flags = state.site == NO_SITE ? 0 : FLAG_SITE;
    events_add(out, EVENT_LEAVE, state.stretch.to, track, NONE);
    if (out->count >= BATCH)
        stage_hand_on(&analyser->stage, out);
}

static struct shown_state state_of_wait(const struct analyser *analyser, const struct wait *wait)
{
    return (struct shown_state){{wait->start, wait->start + wait->length},
                                analyser->wait_values[wait->kind],
                                wait->place.site,
                                {wait->place.value, analyser->threads.items[wait->cause]->process,
                                 wait->cause_call, wait->cause_site,
                                 (double)wait->direct / (double)wait->length}};
}

/* A journal is read backwards, so the waits go through a second one. */
static void show_waits(struct analyser *analyser, const struct thread *thread, struct events *out)
{
    struct journal_file *file = &analyser->file;
    struct journal reversed = {0}, *waits = waits_of(&analyser->waits, thread);
    journal_rewind(file, waits);
    for (const struct wait *wait; (wait = journal_take(file, waits, sizeof *wait));)
        if (wait->counts && !analyser->results.waits[wait->kind].absent)
            *(struct shown_state *)journal_add(file, &reversed, sizeof(struct shown_state)) =
                state_of_wait(analyser, wait);
    if (!reversed.block)
        return;
    uint32_t track = track_for(analyser->context->defs, thread->timeline, analyser->wait_values[0]);
    for (const struct shown_state *wait; (wait = journal_take(file, &reversed, sizeof *wait));)
        show(analyser, out, track, *wait);
    journal_free(&reversed);
}

/* The path may begin before the thread does, where the thread has no container yet. */
static void show_path(struct analyser *analyser, const struct thread *thread, struct events *out)
{
    struct journal *stretches = &path_of(analyser, thread)->stretches;
    if (!stretches->block)
        return;
    uint32_t track = track_for(analyser->context->defs, thread->timeline, analyser->path_value);
    struct shown_state state = {.value = analyser->path_value};
    for (const struct stretch *next; (next = journal_take(&analyser->file, stretches, sizeof *next));) {
        if (next->from > state.stretch.to || !state.stretch.to) {
            if (state.stretch.from < state.stretch.to)
                show(analyser, out, track, state);
            state.stretch.from = MAX(next->from, history_start(&thread->history));
        }
        state.stretch.to = next->to;
    }
    if (state.stretch.from < state.stretch.to)
        show(analyser, out, track, state);
}

void hand_on_tracks(struct analyser *analyser)
{
    struct events out = {0};
    for (size_t i = 0; i < analyser->threads.count; i++) {
        const struct thread *thread = analyser->sorted_threads[i];
        if (!track_is_timeline(track_at(analyser->context->defs, thread->timeline)))
            continue; /* The side of a GPU stream can have no side of its own. */
        show_waits(analyser, thread, &out);
        show_path(analyser, thread, &out);
    }
    stage_hand_on(&analyser->stage, &out);
    events_free(&out);
}
