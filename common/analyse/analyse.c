#include "common/analyse/analyser.h"
#include "common/analyse/steps.h"

enum {
    MANY_THREADS = 256
};

const struct flaw_kind flaw_early_collective = {
    .what = "collective calls that end before a member that they wait for begins",
    .advice = "the clocks disagree, so their waits are cut short; --fix-clocks repairs clocks from messages"};
const struct flaw_kind flaw_late_partner = {
    .what = "messages that were in flight for too many calls to be analysed",
    .advice = "waits may be too short, and the efficiencies and the path inexact; try --fix-clocks"};

static void note_call(struct analyser *analyser, struct thread *thread)
{
    const struct call *call = &thread->call;
    unsigned traits = call->traits.flags;
    analyser->now = MAX(analyser->now, call->leave);
    if (UNLIKELY(thread->call_count == 1))
        instances_add_rank(&analyser->instances, thread->process);
    if (UNLIKELY(traits & INITIALIZES)) {
        thread->initializes = true;
        analyser->last_init = MAX(analyser->last_init, call->enter);
    }
    if (traits & IS_COLLECTIVE && call->traits.wait == WAIT_FINALIZE &&
        (!analyser->finale.thread || call->enter > analyser->finale.enter ||
         (call->enter == analyser->finale.enter && thread->process < analyser->finale.thread->process)))
        analyser->finale = *call;
    if (traits & SPLITS)
        analyser->instances.split = true;
    if (traits & BLOCKING_RECEIVE)
        analyser->receives = true;
    if (traits & BLOCKING_RECEIVE && traits & BLOCKING_SEND) {
        analyser->exchanges++;
        analyser->recorded_exchanges += call->steps > 0;
    }
}

/* A call with no message so far may still get one. Of polling, only the last call is kept. */
static void conclude_call(struct analyser *analyser, struct thread *thread)
{
    const struct call *call = &thread->call;
    unsigned traits = call->traits.flags;
    if (thread->unplaced_count)
        steps_end_call(&analyser->messages, thread);
    note_call(analyser, thread);
    if (!call->steps && traits & NEVER_WAITS) {
        thread->last_test = *call;
        thread->has_last_test = true;
    } else if (call->steps || traits & (POSTS_SEND | POSTS_RECEIVE | COMPLETES_RECEIVE | IS_COLLECTIVE)) {
        calls_add(&analyser->calls, call);
    }
    if (traits & IS_COLLECTIVE)
        instances_join(&analyser->instances, &thread->notes);
    thread->notes.has_begin = thread->notes.has_collective = false;
}

static void take_link(struct analyser *analyser, const struct event *link)
{
    if (link->value != LINK_TASK && link->value != LINK_FORK) {
        analyser->results.clock_violations += link->link.duration < 0 &&
                                              link_is_message(analyser->context->defs, link) &&
                                              window_has(&analyser->plan.window, link_end(link));
        return;
    }
    struct thread *maker = threads_find(&analyser->threads, link->track);
    struct thread *thread = threads_find(&analyser->threads, link->link.to);
    if (maker && thread && maker != thread && maker->process == thread->process && link->link.duration >= 0)
        *(struct start *)journal_add(&analyser->file, &thread->starts, sizeof(struct start)) =
            (struct start){link_end(link), link_start(link), maker, link->value == LINK_TASK};
}

static void take_one(struct analyser *analyser, const struct event *event)
{
    if (event->kind == EVENT_ENTER) {
        threads_enter(&analyser->threads, event);
    } else if (event->kind == EVENT_LEAVE) {
        struct thread *thread = threads_leave(&analyser->threads, event);
        if (thread)
            conclude_call(analyser, thread);
    } else if (event->kind == EVENT_LINK) {
        take_link(analyser, event);
    } else if (event->kind != EVENT_COUNTER) {
        threads_note(&analyser->threads, event);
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

static void analyse_finish(struct stage *stage)
{
    struct analyser *analyser = (struct analyser *)stage;
    messages_finish(&analyser->messages);
    settle_calls(analyser, true);
    conclude(analyser);
    diagnostics_flaw(analyser->context->diagnostics, &flaw_late_partner, analyser->messages.late);
    if (analyser->plan.tracks && !analyser->results.absent)
        hand_on_tracks(analyser);
}

static void analyse_close(struct stage *stage)
{
    struct analyser *analyser = (struct analyser *)stage;
    settle_calls(analyser, true); /* Which frees their instances, if the stage has not finished. */
    instances_free(&analyser->instances);
    messages_free(&analyser->messages);
    threads_free(&analyser->threads);
    journal_file_free(&analyser->file);
    arena_free(&analyser->arena);
    free(analyser->calls.ring);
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
        .messages = {&analyser->threads, &analyser->calls, .limit = plan.halves},
        .instances = {context->defs, &analyser->calls, .window = plan.window},
        .last_init = -1,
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
