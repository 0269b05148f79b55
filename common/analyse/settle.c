/*
 * Finds what each call has waited for. Calls are settled in the order of their leaves. What a call needs has
 * entered before that, so the calls before it on its own thread are settled, and its enter in the ideal run
 * is known.
 */
#include "common/analyse/analyser.h"

#include "common/base/prefetch.h"

enum {
    /* A call that may not need another is taken to need it even if it begins this part of the call too late.
     */
    CLOCK_TOLERANCE = 100
};

/* What settling one call finds. */
struct outcome {
    struct call *call;
    struct holdup message, large_send, operation;
    bool needs_sender; /* `message` is for a message that the call receives. */
    int64_t ideal_leave;
    struct meeting meeting; /* Its size is 0 if there is none. */
};

static int64_t ideal_enter_of(const struct call *call)
{
    return call->ideal_enter + (call->state < CALL_IS_SETTLED ? call->thread->ideal_delay : 0);
}

static bool needs_partner(const struct call *call, const struct side *side)
{
    return side->part.kind == PART_RECEIVE || side->large || call_is(call, WAITERS_FOR_RECEIVER);
}

static bool is_resolved(const struct call *call)
{
    for (const struct part *part = call->finished; part; part = part->next) {
        const struct participant *member = (const struct participant *)part;
        const struct side *side = (const struct side *)part;
        if (part->kind != PART_MEMBER ? needs_partner(call, side) && !side_is_resolved(side)
            : member->instance        ? member->instance->state == INSTANCE_OPEN
                                      : member->described && member->description.family == FAMILY_NONBLOCKING)
            return false;
    }
    return true;
}

static struct holdup holdup_of_call(const struct call *call, const struct call *cause, enum wait_kind kind)
{
    return (struct holdup){cause, call->since, MIN(cause->enter, call->leave),
                           call_is(call, POLLS) ? WAIT_POLLING : kind, .counts = true};
}

/* A call waits once for its messages. A sender counts before any receiver, and of equal waits the first does.
 */
static void offer_message(struct outcome *outcome, const struct call *cause, bool is_sender)
{
    struct holdup holdup =
        holdup_of_call(outcome->call, cause, is_sender ? WAIT_LATE_SENDER : WAIT_LATE_RECEIVER);
    bool wins = !outcome->message.cause ||
                (is_sender != outcome->needs_sender ? is_sender : holdup.until > outcome->message.until);
    if (holdup.until > holdup.from && wins) {
        outcome->message = holdup;
        outcome->needs_sender = is_sender;
    }
}

/* Returns the probe that has found the message of this receive, or NULL. A matched probe may start the
 * receive. */
static struct call *probe_of(const struct side *side)
{
    struct call *start = side->part.calls[STEP_START];
    if (start && (call_is(start, PROBES) || start->probe))
        return start->probe ? start->probe : start;
    return side->part.calls[STEP_FINISH]->probe;
}

/* A probe that ends before the send begins has not found its message, unless the clocks disagree. */
static void settle_probe(struct analyser *analyser, struct call *probe, const struct call *send,
                         const struct call *receive)
{
    bool too_early = send->enter - probe->leave > (probe->leave - probe->since) / CLOCK_TOLERANCE;
    if (too_early && send->enter <= receive->leave)
        return;
    struct holdup holdup = holdup_of_call(probe, send, WAIT_LATE_SENDER);
    slow_polls_add(&analyser->slow_polls, probe, send);
    if (holdup.until > holdup.from && holdup.from >= probe->thread->waited_until)
        waits_add(&analyser->waits, probe, holdup);
}

static void settle_side(struct analyser *analyser, struct side *side, struct outcome *outcome)
{
    const struct call *call = outcome->call,
                      *cause = side->partner ? side->partner->part.calls[STEP_START] : NULL;
    bool receives = side->part.kind == PART_RECEIVE;
    side->forced = needs_partner(call, side) && !side_is_resolved(side);
    analyser->completes_receives |= receives && call_is(call, COMPLETERS);
    if (!cause)
        return;
    if (receives && probe_of(side))
        settle_probe(analyser, probe_of(side), cause, call);
    if (receives || (call_is(call, WAITERS_FOR_RECEIVER) && cause->enter < call->leave))
        offer_message(outcome, cause, receives);
    if (cause->enter >= call->leave || (!receives && !side->large))
        return;
    slow_polls_add(&analyser->slow_polls, call, cause);
    if (!receives && call->mpi.kind != CALL_LOCAL_SEND && cause->enter > outcome->large_send.until)
        outcome->large_send = holdup_of_call(call, cause, WAIT_LARGE_SEND);
    if (cause->state == CALL_IS_STAND_IN)
        analyser->sides.late += cause->ideal_enter > outcome->ideal_leave;
    else
        outcome->ideal_leave = MAX(outcome->ideal_leave, ideal_enter_of(cause));
}

/* For an operation in which a member may need only some others: the one whose begin is nearest to the
 * member's end. */
static const struct participant *nearest_member(const struct instance *instance, int64_t begin, int64_t end)
{
    if (instance->last->begin <= end)
        return instance->last;
    size_t low = 0;
    for (size_t high = instance->count - 1; low < high;) {
        size_t middle = (low + high) / 2;
        if (instance->members[middle]->begin <= end)
            low = middle + 1;
        else
            high = middle;
    }
    const struct participant *after = instance->members[low],
                             *before = low ? instance->members[low - 1] : NULL;
    int64_t overshoot = after->begin - end;
    return overshoot <= (end - begin) / CLOCK_TOLERANCE && (!before || overshoot < end - before->begin)
               ? after
               : before;
}

/* Returns the member that this one waits for by the definition of its kind of wait, or NULL. */
static const struct participant *awaited_member(const struct instance *instance,
                                                const struct participant *member, int64_t begin, int64_t end)
{
    switch (instance->description.kind) {
    case WAIT_OTHER_COLLECTIVE:
    case WAIT_NONBLOCKING:
        return nearest_member(instance, begin, end);
    case WAIT_LATE_BROADCAST:
        return member->receives ? instance->root : NULL;
    case WAIT_EARLY_REDUCE:
        return member->receives && member->root ? instance->last_sender : NULL;
    default:
        return member->receives ? instance->last_sender : NULL;
    }
}

/* Returns the member that holds up one that has no wait by the definitions, or NULL. */
static const struct participant *holding_member(const struct instance *instance)
{
    if (instance->description.kind == WAIT_LATE_BROADCAST)
        return instance->root;
    return !instance->together ? NULL : instance->last_sender;
}

static void offer_operation(struct analyser *analyser, const struct participant *member,
                            struct outcome *outcome)
{
    const struct instance *instance = member->instance;
    const struct call *call = outcome->call;
    enum wait_kind kind = instance->description.kind;
    bool nonblocking = kind == WAIT_NONBLOCKING;
    int64_t begin = nonblocking ? call->since : member->begin, end = nonblocking ? call->leave : member->end;
    const struct participant *awaited = awaited_member(instance, member, begin, end);
    const struct participant *leader = awaited ? awaited : holding_member(instance);
    bool needs_all = kind == WAIT_BARRIER || kind == WAIT_ALL_TO_ALL;
    bool meets = needs_all ? member->receives || instance->together
                           : kind == WAIT_OTHER_COLLECTIVE && instance->together;
    if (meets)
        outcome->meeting = (struct meeting){MIN(instance->last->begin, end), instance->serial,
                                            instance->match.series.number << 4 ^ instance->match.series.kind,
                                            instance->count};
    if (leader)
        slow_polls_add(&analyser->slow_polls, call, leader->part.calls[STEP_START]);
    if (!leader || MIN(leader->begin, end) <= MAX(begin, outcome->operation.until))
        return;
    outcome->operation = (struct holdup){leader->part.calls[STEP_START],
                                         begin,
                                         MIN(leader->begin, end),
                                         call_is(call, POLLS) ? WAIT_POLLING : kind,
                                         awaited != NULL,
                                         meets};
    if (awaited && end < awaited->begin && kind != WAIT_FINALIZE && !instance->description.may_end_early &&
        window_has(&analyser->plan.window, end))
        analyser->early_members[kind]++;
}

/* In the ideal run, a member needs all those that have really entered before it leaves. */
static void replay_member(struct instance *instance, struct outcome *outcome)
{
    for (; instance->entered < instance->count; instance->entered++) {
        const struct call *other = instance->members[instance->entered]->part.calls[STEP_START];
        if (other->enter >= outcome->call->leave)
            break;
        instance->latest_ideal = MAX(instance->latest_ideal, ideal_enter_of(other));
    }
    outcome->ideal_leave = MAX(outcome->ideal_leave, instance->latest_ideal);
}

static void settle_member(struct analyser *analyser, struct participant *member, struct outcome *outcome,
                          bool ended)
{
    struct instance *instance = member->instance;
    if (member->description.family == FAMILY_NONBLOCKING)
        analyser->in_nonblocking += outcome->call->unexplained;
    if (instance && instance->state == INSTANCE_OPEN)
        instances_force(&analyser->instances, instance, ended);
    if (!instance || instance->state != INSTANCE_WHOLE)
        return;
    if (instance->description.family <= FAMILY_FINALIZE)
        replay_member(instance, outcome);
    offer_operation(analyser, member, outcome);
}

/* Whether the call receives a message whose send the trace lacks. */
static bool lacks_message(const struct call *call)
{
    bool has_receive = false;
    for (const struct part *part = call->finished; part; part = part->next) {
        const struct side *partner = part->kind == PART_RECEIVE ? ((const struct side *)part)->partner : NULL;
        if (part->kind == PART_RECEIVE && !(partner && partner->part.calls[STEP_START]))
            return true;
        has_receive |= part->kind == PART_RECEIVE;
    }
    return call->mpi.kind == CALL_RECEIVE ? !has_receive : call->mpi.kind == CALL_EXCHANGE && !call->finished;
}

/* Each wait of a call counts only from the end of the one before. */
static void add_waits(struct analyser *analyser, struct outcome *outcome)
{
    struct call *call = outcome->call;
    struct holdup *holdups[] = {&outcome->message, &outcome->large_send, &outcome->operation};
    int64_t reached = INT64_MIN;
    for (size_t i = 0; i < COUNT_OF(holdups); i++) {
        struct holdup *holdup = holdups[i];
        holdup->from = MAX(holdup->from, reached);
        if (holdup->cause && holdup->until > holdup->from) {
            waits_add(&analyser->waits, call, *holdup);
            reached = holdup->until;
        }
    }
    if (outcome->meeting.size)
        waits_meet(&analyser->waits, call->thread, outcome->meeting);
    if (lacks_message(call))
        call->thread->in_lost_receives += call->unexplained + (call->probe ? call->probe->unexplained : 0);
}

static void release_parts(struct analyser *analyser, struct call *call)
{
    for (struct part *part = call->finished, *next; part; part = next) {
        next = part->next;
        if (part->kind == PART_MEMBER)
            instances_release_member(&analyser->instances, (struct participant *)part);
        else
            sides_release(&analyser->sides, (struct side *)part);
    }
    call->finished = NULL;
}

static void put_parts_in_order(struct call *call)
{
    struct part *ordered = NULL;
    for (struct part *part = call->finished, *next; part; ordered = part, part = next) {
        next = part->next;
        part->next = ordered;
    }
    call->finished = ordered;
}

static void settle(struct analyser *analyser, struct call *call, bool ended)
{
    struct thread *thread = call->thread;
    struct outcome outcome = {call, .message.until = INT64_MIN, .large_send.until = INT64_MIN,
                              .operation.until = INT64_MIN, .ideal_leave = ideal_enter_of(call)};
    put_parts_in_order(call);
    for (struct part *part = call->finished; part; part = part->next) {
        if (part->kind == PART_MEMBER)
            settle_member(analyser, (struct participant *)part, &outcome, ended);
        else
            settle_side(analyser, (struct side *)part, &outcome);
    }
    const struct call *alike =
        call_is(call, GROUP_CALLS) ? members_awaited_without_record(&analyser->members, call) : NULL;
    if (alike)
        outcome.operation = holdup_of_call(call, alike, WAIT_OTHER_COLLECTIVE);
    call->ideal_enter = ideal_enter_of(call);
    call->before = thread->tally;
    call->state = CALL_IS_SETTLED;
    add_waits(analyser, &outcome);
    release_parts(analyser, call);
    thread->ideal_delay += outcome.ideal_leave - call->ideal_enter;
    thread->settled_until = call->leave;
    thread->settled_ideal = outcome.ideal_leave;
}

/* Calls that were held for long have left the cache. Each step here needs what the one before has fetched. */
static void prefetch_later_calls(const struct call_queue *queue)
{
    const size_t line = 64, far = 16, middle = 8, near = 4;
    if (queue->end - queue->first <= far)
        return;
    const struct queued_call *first = queue->items + queue->first;
    prefetch(first[far].call);
    prefetch((const char *)first[far].call + line);
    prefetch(&first[middle].call->thread->queued);
    prefetch(&first[middle].call->thread->tally);
    prefetch(first[middle].call->finished);
    const struct part *part = first[near].call->finished;
    if (part && part->kind != PART_MEMBER)
        prefetch(((const struct side *)part)->partner);
}

/* A whole message is known only when it arrives, so the calls that may have sent one are kept for a while. */
void settle_calls(struct analyser *analyser, bool ended)
{
    struct call_queue *queue = &analyser->threads.queued;
    size_t most = ended ? 0 : analyser->plan.calls;
    size_t least = analyser->context->defs->whole_messages ? MIN(analyser->plan.recent_calls, most) : 0;
    while (queue->end - queue->first > least) {
        struct call *call = queue->items[queue->first].call;
        prefetch_later_calls(queue);
        if (queue->end - queue->first <= most && (call->leave >= analyser->now || !is_resolved(call)))
            return;
        settle(analyser, call, ended);
        call_queue_remove_first(queue);
        call_queue_remove_first(&call->thread->queued);
        threads_release_call(&analyser->threads, call);
    }
}
