#include "common/analyse/members.h"

#include <string.h>

struct member_notes {
    /* What the records inside the open call have said. */
    bool has_begin, has_record;
    int64_t begin;
    struct event record;

    /* Non-blocking operations match in the order of their starts, but OTF2 describes each only at its end. So
     * these wait in that order, each with a reference, until the first is described. */
    struct participant *first_started, *last_started;
    size_t started_count;

    /* For a trace that does not say which call finishes one: it is held while it is the only request. */
    struct participant *only_request;
    bool other_requests; /* A message was started since the last call of Wait. */

    struct turn {
        int64_t leave;
        bool odd;
    } * turns; /* For each name of a call that needs a record, the thread's last. */
    size_t turn_capacity;
};

static struct member_notes *notes_of(struct members *members, const struct thread *thread)
{
    GROW_TO(members->notes, members->note_capacity, thread->index);
    return &members->notes[thread->index];
}

/* `record` may be NULL. */
static void describe(struct participant *member, enum family family, enum operation operation,
                     const struct event *record)
{
    const struct collective *told = record ? &record->collective : &(struct collective){.root = NONE};
    enum wait_kind kind = family == FAMILY_FINALIZE      ? WAIT_FINALIZE
                          : family == FAMILY_NONBLOCKING ? WAIT_NONBLOCKING
                          : told->inter                  ? WAIT_OTHER_COLLECTIVE
                                                         : wait_kind_of(operation);
    member->description =
        (struct description){told->comm, told->members, operation, (uint8_t)family, (uint8_t)kind, false};
    member->described = true;
    member->root = told->root == member->part.calls[STEP_START]->thread->process;
    if (record && record->flags & FLAG_SIZE && family == FAMILY_BLOCKING && kind != WAIT_BARRIER) {
        member->sends = told->sent > 0;
        member->receives = told->received > 0;
    }
}

static void finish_member(struct participant *member, struct call *call)
{
    call_take_step(call, &member->part, STEP_FINISH);
    member->references++;
}

/* Lets the first ones join their instances, and gives up those that are undescribed while over `keep` wait.
 */
static void join_started(struct members *members, struct member_notes *notes, size_t keep)
{
    for (struct participant *first;
         (first = notes->first_started) && (first->described || notes->started_count > keep);) {
        notes->first_started = first->next_started;
        notes->started_count--;
        if (first->described)
            instances_join(members->instances, first);
        first->described = false;
        instances_release_member(members->instances, first);
    }
}

/* The caller gets a reference of its own. */
static struct participant *start_nonblocking(struct members *members, struct call *call)
{
    struct member_notes *notes = notes_of(members, call->thread);
    struct participant *member = instances_add_member(members->instances, call);
    *(notes->first_started ? &notes->last_started->next_started : &notes->first_started) = member;
    notes->last_started = member;
    notes->started_count++;
    member->references++;
    return member;
}

static void forget_requests(struct members *members)
{
    for (size_t i = 0; i < members->requests.capacity; i++)
        if (members->requests.slots[i].value != MAP_ABSENT)
            instances_release_member(members->instances, map_pointer(members->requests.slots[i].value));
    map_free(&members->requests);
    members->requests = (struct map){0};
}

/* A record starts the operation if its request is new, and else finishes it. */
static void take_request_record(struct members *members, struct call *call, const struct event *event)
{
    struct key key = {event->collective.request, call->thread->process, 0};
    struct participant *member = map_pointer(map_take(&members->requests, key));
    bool starts = event->kind == EVENT_COLLECTIVE_BEGIN ||
                  (event->kind == EVENT_COLLECTIVE && !call_is(call, RECEIVE_FINISHERS | 1 << CALL_REQUEST));
    if (starts && member)
        instances_release_member(members->instances, member);
    member = starts ? start_nonblocking(members, call) : member;
    if (!member)
        return;
    if (event->kind == EVENT_COLLECTIVE)
        describe(member, FAMILY_NONBLOCKING, event->collective.operation, event);
    if (!starts)
        finish_member(member, call);
    join_started(members, notes_of(members, member->part.calls[STEP_START]->thread),
                 members->instances->limit);
    if (UNLIKELY(members->requests.count >= members->instances->limit))
        forget_requests(members);
    if (starts)
        map_set(&members->requests, key, (uintptr_t)member);
    else
        instances_release_member(members->instances, member);
}

void members_take_record(struct members *members, const struct event *event)
{
    const struct thread *thread = threads_find(members->instances->threads, event->track);
    if (!thread)
        return;
    struct member_notes *notes = notes_of(members, thread);
    if (event->flags & FLAG_REQUEST) {
        if (thread->open)
            take_request_record(members, thread->open, event);
    } else if (event->kind == EVENT_COLLECTIVE_BEGIN) {
        notes->has_begin = true;
        notes->begin = event->time;
    } else {
        notes->has_record = true;
        notes->record = *event;
    }
}

/* The kernels of a group are alike only if they have one name, and the trace must have all its ranks. */
static void describe_kernel(const struct defs *defs, struct participant *member, const struct event *record)
{
    const struct communicator *group = communicators_find(&defs->communicators, record->collective.comm);
    describe(member, FAMILY_KERNELS, OPERATION_ALLREDUCE, record);
    enum wait_kind kind = wait_kind_of(record->collective.operation);
    member->description.may_end_early = kind != WAIT_BARRIER && kind != WAIT_ALL_TO_ALL;
    const char *name = value_at(defs, member->part.calls[STEP_START]->place.value)->name;
    member->description.signature = (uint32_t)key_of_text(0, name, strlen(name)).b;
    if (!group || communicator_size(group) != record->collective.members)
        member->description.size = UINT32_MAX;
}

static void add_blocking(struct members *members, struct call *call, const struct member_notes *notes)
{
    const struct event *record = notes->has_record && call->mpi.kind != CALL_FINALIZE ? &notes->record : NULL;
    struct participant *member = instances_add_member(members->instances, call);
    finish_member(member, call);
    member->end = call->leave;
    if (record && notes->has_begin) {
        member->begin = MIN(MAX(notes->begin, call->enter), call->leave);
        member->end = MIN(MAX(record->time, member->begin), call->leave);
    }
    enum family family = call->mpi.kind == CALL_FINALIZE          ? FAMILY_FINALIZE
                         : call->mpi.operation == OPERATION_OTHER ? FAMILY_OTHERS
                                                                  : FAMILY_BLOCKING;
    call->thread->runs_kernels |= call->is_kernel;
    if (call->is_kernel && record)
        describe_kernel(members->instances->threads->defs, member, record);
    else
        describe(member, family, call->mpi.operation, record);
    instances_join(members->instances, member);
    instances_release_member(members->instances, member);
}

static void drop_only_request(struct members *members, struct member_notes *notes)
{
    if (notes->only_request)
        instances_release_member(members->instances, notes->only_request);
    notes->only_request = NULL;
}

/* In a trace without requests, a Wait finishes a non-blocking collective if nothing else has been started. */
static void follow_unknown_requests(struct members *members, struct call *call, struct member_notes *notes)
{
    if (call->mpi.kind == CALL_WAIT && notes->only_request && !call->has_part)
        finish_member(notes->only_request, call);
    bool alone = !notes->only_request && !notes->other_requests;
    drop_only_request(members, notes);
    notes->other_requests = call->mpi.kind != CALL_WAIT;
    if (call->mpi.kind != CALL_COLLECTIVE || call->has_part)
        return;
    notes->only_request = start_nonblocking(members, call);
    describe(notes->only_request, FAMILY_NONBLOCKING, call->mpi.operation,
             notes->has_record ? &notes->record : NULL);
    join_started(members, notes, members->instances->limit);
    if (!alone)
        drop_only_request(members, notes);
}

/* Without a record, it cannot be assumed that all ranks make this call. */
static bool needs_record(const struct call *call)
{
    return call->mpi.kind != CALL_FINALIZE && call->mpi.operation == OPERATION_OTHER &&
           !call->mpi.nonblocking;
}

static struct call_queue *latest_calls_like(struct members *members, const struct call *call, bool odd)
{
    uint32_t index = 2 * threads_index_of_name(members->instances->threads, call->place.value) + odd;
    GROW_TO(members->latest, members->latest_capacity, index);
    return &members->latest[index];
}

static struct turn *last_turn_like(struct members *members, const struct call *call)
{
    struct member_notes *notes = notes_of(members, call->thread);
    uint32_t name = threads_index_of_name(members->instances->threads, call->place.value);
    GROW_TO(notes->turns, notes->turn_capacity, name);
    return &notes->turns[name];
}

void members_begin_call(struct members *members, struct call *call)
{
    if (!needs_record(call))
        return;
    struct turn *turn = last_turn_like(members, call);
    call->odd_turn = turn->odd = !turn->odd;
    call->previous_leave = turn->leave;
    struct call_queue *latest = latest_calls_like(members, call, call->odd_turn);
    if (!latest->end || call->enter > latest->items[latest->end - 1].time)
        call_queue_add(latest, call_hold(call), call->enter);
}

static void drop_first_call(struct members *members, struct call_queue *queue)
{
    threads_release_call(members->instances->threads, queue->items[queue->first].call);
    call_queue_remove_first(queue);
}

/* Of the calls with odd turns, or with even ones: the last that enters near the call's end, or NULL.
 */
static const struct call *entered_near_end(struct members *members, const struct call *call, bool odd)
{
    struct call_queue *latest = latest_calls_like(members, call, odd);
    while (latest->end - latest->first > 1 && latest->items[latest->first + 1].time <= call->leave)
        drop_first_call(members, latest);
    if (!latest->end)
        return NULL;
    const struct call *other = latest->items[latest->first].call;
    bool near_end = other->enter <= call->leave && other->enter - call->enter > call->leave - other->enter;
    return near_end && other->thread->process != call->thread->process ? other : NULL;
}

/* A rank that leaves first may at once begin its next call, for which nobody has waited yet. But a call of
 * another turn may match too, since a rank may have made such calls with other groups. */
const struct call *members_awaited_without_record(struct members *members, const struct call *call)
{
    if (!needs_record(call))
        return NULL;
    const struct call *alike = entered_near_end(members, call, call->odd_turn),
                      *other = entered_near_end(members, call, !call->odd_turn);
    if (call->finished)
        return NULL;
    bool is_next = other && other->previous_leave - call->enter > other->enter - other->previous_leave;
    return alike || is_next ? alike : other;
}

void members_end_call(struct members *members, struct call *call)
{
    struct member_notes *notes = notes_of(members, call->thread);
    bool is_group_call = call_is(call, GROUP_CALLS) && !call->mpi.nonblocking;
    if (is_group_call && needs_record(call))
        last_turn_like(members, call)->leave = call->leave;
    bool has_members =
        notes->has_record && notes->record.collective.members && call->mpi.kind != CALL_CONNECT;
    if (call->is_kernel || call->thread->on_gpu ? notes->has_record
                                                : is_group_call && (has_members || !needs_record(call)))
        add_blocking(members, call, notes);
    else if (call->mpi.nonblocking || call_is(call, 1 << CALL_WAIT | 1 << CALL_START_SEND | RECEIVE_STARTERS))
        follow_unknown_requests(members, call, notes);
    notes->has_begin = notes->has_record = false;
}

void members_finish(struct members *members)
{
    for (size_t i = 0; i < members->note_capacity; i++) {
        join_started(members, &members->notes[i], 0);
        drop_only_request(members, &members->notes[i]);
    }
    forget_requests(members);
}

void members_free(struct members *members)
{
    for (size_t i = 0; i < members->latest_capacity; i++) {
        while (members->latest[i].end)
            drop_first_call(members, &members->latest[i]);
        free(members->latest[i].items);
    }
    for (size_t i = 0; i < members->note_capacity; i++)
        free(members->notes[i].turns);
    free(members->latest);
    free(members->notes);
    *members = (struct members){.instances = members->instances};
}
