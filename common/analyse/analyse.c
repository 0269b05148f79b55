/* The stage: it hands each event to the part of the analysis that needs it. */
#include "common/analyse/analyser.h"

enum {
    MANY_THREADS = 256,
    /* These calls may get a message, or be waited for, after they have ended. */
    ALWAYS_QUEUED = SEND_STARTERS | RECEIVE_STARTERS | 1 << CALL_RECEIVE | 1 << CALL_WAIT | GROUP_CALLS,
};

const struct flaw_kind flaw_late_partner = {
    .what = "messages that were in flight for too many calls to be analysed",
    .advice = "waits may be too short, and the efficiencies and the path inexact; are the clocks far apart?"};

static void note_init(struct analyser *analyser, const struct call *call)
{
    if (!analyser->init.seen)
        analyser->waits.first_meeting = call->leave;
    analyser->init.seen = true;
    analyser->init.last_enter = MAX(analyser->init.last_enter, call->enter);
    analyser->init.last_leave = MAX(analyser->init.last_leave, call->leave);
}

static void note_finalize(struct analyser *analyser, const struct call *call)
{
    const struct thread *before = analyser->finale.thread;
    if (!before || call->enter > analyser->finale.enter ||
        (call->enter == analyser->finale.enter && call->thread->process < before->process)) {
        analyser->finale.thread = call->thread;
        analyser->finale.enter = call->enter;
    }
}

static void note_call(struct analyser *analyser, const struct call *call)
{
    analyser->now = MAX(analyser->now, call->leave);
    if (UNLIKELY(call->thread->standing.calls == 1) && !call->is_kernel && !call->thread->on_gpu) {
        analyser->results.calls_mpi = true;
        instances_add_rank(&analyser->instances, call->thread->process);
    }
    if (UNLIKELY(call->mpi.kind == CALL_INIT))
        note_init(analyser, call);
    if (UNLIKELY(call->mpi.kind == CALL_FINALIZE))
        note_finalize(analyser, call);
    analyser->instances.split |= call_is(call, SPLITS);
    analyser->called |= 1U << call->mpi.kind;
    analyser->exchanges += call->mpi.kind == CALL_EXCHANGE;
    analyser->recorded_exchanges += call->mpi.kind == CALL_EXCHANGE && call->has_part;
}

static void take_ended_call(struct analyser *analyser, struct call *call)
{
    sides_end_call(&analyser->sides, call);
    note_call(analyser, call);
    members_end_call(&analyser->members, call);
    if (call->has_part || call_is(call, ALWAYS_QUEUED))
        threads_queue_call(&analyser->threads, call);
    threads_release_call(&analyser->threads, call);
}

static void take_link(struct analyser *analyser, const struct event *link)
{
    analyser->results.clock_violations += link->link.duration < 0 &&
                                          link_is_message(analyser->context->defs, link) &&
                                          window_has(&analyser->plan.window, link_end(link));
    handovers_take_link(&analyser->handovers, link);
}

static void take_one(struct analyser *analyser, const struct event *event)
{
    if (event->kind == EVENT_ENTER) {
        struct call *call = threads_enter(&analyser->threads, event);
        handovers_take_state(&analyser->handovers, event);
        if (call && call_is(call, GROUP_CALLS))
            members_begin_call(&analyser->members, call);
    } else if (event->kind == EVENT_LEAVE) {
        struct call *call = threads_leave(&analyser->threads, event);
        handovers_take_state(&analyser->handovers, event);
        if (call)
            take_ended_call(analyser, call);
    } else if (event->kind == EVENT_LINK) {
        take_link(analyser, event);
    } else if (event->kind == EVENT_INSTANT) {
        threads_take_instant(&analyser->threads, event);
    } else if (event->kind >= EVENT_COLLECTIVE_BEGIN && event->kind <= EVENT_COLLECTIVE_DONE) {
        members_take_record(&analyser->members, event);
    }
}

static void analyse_take(struct stage *stage, struct events *batch)
{
    struct analyser *analyser = (struct analyser *)stage;
    struct event *kept = batch->items;
    for (const struct event *event = batch->items, *end = event + batch->count; event < end; event++) {
        if (analyser->threads.count > MANY_THREADS)
            threads_prefetch(&analyser->threads, event, end);
        if (event->flags & FLAG_NOTICE) {
            messages_take(&analyser->messages, event);
        } else {
            take_one(analyser, event);
            *kept++ = *event;
        }
    }
    batch->count = (size_t)(kept - batch->items);
    settle_calls(analyser, false);
    stage_hand_on(stage, batch);
}

/* Calls are still open only if the run has been abandoned. */
static void settle_everything(struct analyser *analyser)
{
    for (size_t i = 0; i < analyser->threads.count; i++) {
        struct thread *thread = analyser->threads.items[i];
        if (thread->open)
            take_ended_call(analyser, threads_end_call(&analyser->threads, thread, thread->open->enter));
    }
    messages_finish(&analyser->messages);
    members_finish(&analyser->members);
    settle_calls(analyser, true);
    members_free(&analyser->members);
    instances_close_all(&analyser->instances);
    threads_finish(&analyser->threads);
}

static void analyse_finish(struct stage *stage)
{
    struct analyser *analyser = (struct analyser *)stage;
    settle_everything(analyser);
    conclude(analyser);
    diagnostics_flaw(analyser->context->diagnostics, &flaw_late_partner, analyser->sides.late);
    if (analyser->plan.tracks && (!analyser->results.absent || !analyser->results.path.absent))
        hand_on_tracks(analyser);
}

static void analyse_close(struct stage *stage)
{
    struct analyser *analyser = (struct analyser *)stage;
    settle_everything(analyser); /* That frees the instances, if the stage has not finished. */
    for (size_t i = 0; i < analyser->path_capacity; i++)
        journal_free(&analyser->paths[i].stretches);
    free(analyser->paths);
    handovers_free(&analyser->handovers);
    waits_free(&analyser->waits);
    free(analyser->slow_polls.items);
    instances_free(&analyser->instances);
    messages_free(&analyser->messages);
    sides_free(&analyser->sides);
    threads_free(&analyser->threads);
    journal_file_free(&analyser->file);
    arena_free(&analyser->arena);
    free(analyser);
}

struct stage *analyse_open(struct stage_context *context, struct analyse_plan plan)
{
    struct analyser *analyser = mem_zeroed(1, sizeof *analyser);
    plan.window.rebase = 0;
    *analyser = (struct analyser){
        {.take = analyse_take, .finish = analyse_finish, .close = analyse_close},
        context,
        plan,
        .file.spill.diagnostics = context->diagnostics,
        .threads = {context->defs, &analyser->file, .window = plan.window},
        .sides = {&analyser->threads, .limit = plan.halves / 4},
        .messages = {&analyser->sides, .limit = plan.halves},
        .instances = {&analyser->threads, .limit = plan.calls},
        .members = {.instances = &analyser->instances},
        .slow_polls.threads = &analyser->threads,
        .handovers.threads = &analyser->threads,
        .waits = {&analyser->threads, .limit = plan.halves / 4},
    };
    instances_start(&analyser->instances);
    if (plan.tracks)
        define_tracks(analyser);
    return &analyser->stage;
}

const struct analysis *analyse_results(const struct stage *stage)
{
    return &((const struct analyser *)stage)->results;
}
