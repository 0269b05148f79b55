/*
 * Calls are settled in the order of their leaves. What a call needs has entered before that, so the calls
 * before it on its own thread are settled, and its enter in the ideal run is known.
 */
#include "common/analyse/analyser.h"

/* What settling one call finds. */
struct outcome {
    struct wait wait;
    int64_t ideal_leave;
};

static bool needs_partner(const struct call *call, const struct side *side)
{
    return side->receives || side->large || call->traits.flags & WAITS_FOR_RECEIVER;
}

static bool is_resolved(const struct messages *messages, const struct call *call)
{
    for (uint32_t id = call->steps; id; id = messages_step(messages, id)->next) {
        const struct side *side = messages_side(messages, id);
        if (step_is_completion(id) && needs_partner(call, side) && !messages_resolved(messages, side))
            return false;
    }
    return !call->instance || call->instance->state != INSTANCE_OPEN;
}

/* A late sender wins over any late receiver. Steps come last first, and of equal waits the first counts. */
static void offer(struct wait *wait, enum wait_kind kind, int64_t until, const struct step *cause)
{
    int64_t length = until - wait->enter;
    if (length <= 0 || (wait->length && (kind != wait->kind ? kind > wait->kind : length < wait->length)))
        return;
    wait->kind = kind;
    wait->length = length;
    wait->cause = cause->thread->timeline;
    wait->leader = cause->thread;
    wait->hop_from = until;
    wait->hop_to = cause->enter;
}

static void settle_message(struct messages *messages, const struct call *call, struct side *side,
                           struct outcome *outcome)
{
    side->forced = needs_partner(call, side) && !messages_resolved(messages, side);
    const struct step *cause = side->partner ? &messages->sides[side->partner].posting : NULL;
    if (!cause || cause->state < STEP_QUEUED)
        return;
    if (side->receives && !(call->traits.flags & NEVER_WAITS))
        offer(&outcome->wait, WAIT_LATE_SENDER, MIN(cause->enter, call->leave), cause);
    if (cause->enter >= call->leave)
        return;
    if (!side->receives && call->traits.flags & WAITS_FOR_RECEIVER)
        offer(&outcome->wait, WAIT_LATE_RECEIVER, cause->enter, cause);
    if (!side->receives && !side->large)
        return;
    int64_t ideal = cause->ideal + (cause->state == STEP_QUEUED ? cause->thread->delay : 0);
    if (cause->state == STEP_TOO_OLD)
        messages->late += ideal > outcome->ideal_leave;
    else
        outcome->ideal_leave = MAX(outcome->ideal_leave, ideal);
}

static void find_collective_wait(struct analyser *analyser, const struct instance *instance,
                                 const struct member *member, struct wait *wait)
{
    enum wait_kind kind = instance->traits.wait;
    const struct member *awaited = &instance->awaited, *leader = &instance->leader;
    if (kind == WAIT_KINDS)
        return;
    if (awaited->thread && awaited->begin > member->begin && member->receives &&
        (kind != WAIT_EARLY_REDUCE || member->root)) {
        wait->kind = kind;
        wait->start = member->begin;
        wait->length = MIN(awaited->begin, member->end) - member->begin;
        wait->cause = awaited->thread->timeline;
        analyser->early_members[kind] += member->end < awaited->begin && kind != WAIT_FINALIZE &&
                                         window_has(&analyser->plan.window, member->end);
    }
    if (leader->thread && leader->begin > member->begin &&
        (instance->held || kind == WAIT_LATE_BROADCAST || (kind == WAIT_EARLY_REDUCE && member->root))) {
        wait->leader = leader->thread;
        wait->hop_from = member->enter + MIN(leader->begin, member->end) - member->begin;
        wait->hop_to = leader->enter;
    }
}

static void settle_member(struct analyser *analyser, const struct call *call, int64_t ideal,
                          struct outcome *outcome)
{
    struct instance *instance = call->instance;
    struct member *member = &instance->members[call->member];
    member->ideal = ideal;
    member->settled = true;
    for (; instance->entered < instance->count; instance->entered++) {
        const struct member *other = &instance->members[instance->entered];
        if (other->enter >= call->leave)
            break;
        instance->latest_ideal =
            MAX(instance->latest_ideal, other->ideal + (other->settled ? 0 : other->thread->delay));
    }
    outcome->ideal_leave = MAX(outcome->ideal_leave, instance->latest_ideal);
    find_collective_wait(analyser, instance, member, &outcome->wait);
}

static void settle(struct analyser *analyser, const struct call *call)
{
    struct messages *messages = &analyser->messages;
    struct thread *thread = call->thread;
    int64_t ideal = call->work_before + thread->delay;
    struct outcome outcome = {
        {call->enter, call->leave, call->enter, .call = call->value, .caller = call->caller}, ideal};
    for (uint32_t id = call->steps, next; id; id = next) {
        struct step *step = messages_step(messages, id);
        next = step->next;
        step->ideal = ideal;
        step->state = STEP_SETTLED;
        if (step_is_completion(id))
            settle_message(messages, call, messages_side(messages, id), &outcome);
        messages_release(messages, id / 2);
    }
    if (call->instance) {
        if (call->instance->state == INSTANCE_WHOLE)
            settle_member(analyser, call, ideal, &outcome);
        instances_release(call->instance);
    }
    thread->delay += outcome.ideal_leave - ideal;
    thread->settled_until = call->leave;
    thread->settled_ideal = outcome.ideal_leave;
    if (outcome.wait.length || outcome.wait.leader)
        *(struct wait *)journal_add(&analyser->file, &thread->waits, sizeof outcome.wait) = outcome.wait;
}

/* Calls that were held for long have left the cache, with their threads and sides. */
static void prefetch_later_calls(const struct calls *calls, const struct messages *messages)
{
    const uint64_t far = 8, near = 4;
    if (calls->tail - calls->head <= far)
        return;
    const struct call *call = calls_at(calls, calls->head + far);
    __builtin_prefetch(&call->thread->queued);
    __builtin_prefetch(&call->thread->delay);
    if (call->steps) {
        __builtin_prefetch(messages_side(messages, call->steps));
        __builtin_prefetch(&messages_side(messages, call->steps)->forced);
    }
    call = calls_at(calls, calls->head + near);
    if (call->steps) {
        const struct side *partner = &messages->sides[messages_side(messages, call->steps)->partner];
        __builtin_prefetch(partner);
        __builtin_prefetch(&partner->forced);
    }
}

/* A whole message is known only when it arrives, so the calls that may have sent one are kept for a while. */
void settle_calls(struct analyser *analyser, bool ended)
{
    struct calls *calls = &analyser->calls;
    size_t most = ended ? 0 : analyser->plan.calls;
    size_t least = analyser->context->defs->whole_messages ? MIN(analyser->plan.recent_calls, most) : 0;
    for (; calls->tail - calls->head > least; calls_remove_first(calls)) {
        const struct call *call = calls_at(calls, calls->head);
        prefetch_later_calls(calls, &analyser->messages);
        bool forced = calls->tail - calls->head > most;
        if (!forced && (call->leave >= analyser->now || !is_resolved(&analyser->messages, call)))
            return;
        if (call->instance && call->instance->state == INSTANCE_OPEN)
            instances_force(&analyser->instances, call->instance, ended);
        settle(analyser, call);
    }
}
