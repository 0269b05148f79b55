#include "common/analyse/steps.h"

/*
 * Without requests, time alone places a step, so that a trace and its conversions give the same figures. Only
 * where that would move it into a call longer than this, in nanoseconds, does the order of the records
 * decide.
 */
enum {
    BRIEF_CALL = 1000000
};

/* A step that belongs to the first call that holds its time and has one of its traits. */
struct unplaced {
    int64_t time;
    uint32_t step, traits;
};

static void attach_one(struct messages *messages, uint32_t id, struct call *call)
{
    *messages_step(messages, id) =
        (struct step){call->enter, call->leave, call->work_before, call->thread, call->steps, STEP_QUEUED};
    call->steps = id;
    messages_side(messages, id)->references++;
}

/* A blocking call takes both steps of its side. */
static void attach(struct messages *messages, uint32_t id, struct call *call)
{
    const struct side *side = messages_side(messages, id);
    unsigned blocking =
        step_is_completion(id) == side->receives ? side->receives ? BLOCKING_RECEIVE : BLOCKING_SEND : 0;
    attach_one(messages, id, call);
    if (call->traits.flags & blocking && messages_step(messages, id ^ 1)->state <= STEP_UNPLACED)
        attach_one(messages, id ^ 1, call);
}

static void mark_too_old(struct messages *messages, uint32_t id, struct thread *thread, int64_t time)
{
    struct side *side = messages_side(messages, id);
    *messages_step(messages, id) =
        (struct step){time, thread->settled_until, thread->settled_ideal, thread, .state = STEP_TOO_OLD};
    if (!side->receives && !side->completion.state)
        side->completion = side->posting;
    side->forced = side->completion.state == STEP_TOO_OLD;
}

/* Places the thread's unplaced steps in the call, which may be NULL, and forgets those before `until`. */
static void place_waiting(struct messages *messages, struct thread *thread, struct call *call, int64_t until)
{
    size_t kept = 0;
    for (size_t i = 0; i < thread->unplaced_count; i++) {
        struct unplaced unplaced = thread->unplaced[i];
        struct step *step = messages_step(messages, unplaced.step);
        if (step->state == STEP_UNPLACED) {
            if (call && unplaced.time >= call->enter && unplaced.time <= call->leave &&
                call->traits.flags & unplaced.traits) {
                attach(messages, unplaced.step, call);
            } else if (unplaced.time >= until) {
                thread->unplaced[kept++] = unplaced;
                continue;
            } else {
                step->state = STEP_UNKNOWN;
            }
        }
        messages_release(messages, unplaced.step / 2);
    }
    messages->unplaced -= thread->unplaced_count - kept;
    thread->unplaced_count = kept;
}

void steps_end_call(struct messages *messages, struct thread *thread)
{
    place_waiting(messages, thread, &thread->call, thread->call.leave);
}

void steps_forget_outside_calls(struct messages *messages)
{
    for (size_t i = 0; i < messages->threads->count; i++)
        if (!messages->threads->items[i]->in_call)
            place_waiting(messages, messages->threads->items[i], NULL, INT64_MAX);
    messages->unplaced_in_calls = messages->unplaced;
}

/* The call that has ended and takes a step at this time, or NULL. The first counts where two calls meet. */
static struct call *ended_call(struct messages *messages, struct thread *thread, int64_t time,
                               unsigned traits, bool in_open_call)
{
    const struct defs *defs = messages->threads->defs;
    if (in_open_call && !defs->whole_messages && !(defs->no_requests && time == thread->call.enter))
        return NULL;
    struct call *call = calls_find(messages->calls, thread, time, traits);
    bool contradicted =
        call && in_open_call && !defs->whole_messages && call->leave - call->enter > BRIEF_CALL;
    return contradicted ? NULL : call;
}

void steps_place(struct messages *messages, uint32_t id, uint32_t track, int64_t time, unsigned traits)
{
    struct thread *thread = threads_find(messages->threads, track);
    struct step *step = messages_step(messages, id);
    if (!thread || step->state)
        return;
    bool in_open_call = thread->in_call && thread->call.traits.flags & traits && time >= thread->call.enter;
    struct call *call = ended_call(messages, thread, time, traits, in_open_call);
    if (call) {
        attach(messages, id, call);
    } else if (!in_open_call && time <= thread->settled_until) {
        mark_too_old(messages, id, thread, time);
    } else if (time >= (thread->in_call ? thread->call.enter : thread->call.leave)) {
        GROW_TO(thread->unplaced, thread->unplaced_capacity, thread->unplaced_count);
        thread->unplaced[thread->unplaced_count++] = (struct unplaced){time, id, traits};
        step->state = STEP_UNPLACED;
        messages_side(messages, id)->references++;
        if (UNLIKELY(++messages->unplaced > messages->unplaced_in_calls + messages->limit / 16))
            steps_forget_outside_calls(messages);
    }
}
