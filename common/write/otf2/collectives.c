#include "common/write/otf2/collectives.h"

#include "common/model/open_states.h"
#include "common/write/otf2/operations.h"

enum {
    REQUESTS_HELD = 1 << 12 /* Of one process's non-blocking operations, behind one that has not completed. */
};

static const struct flaw_kind note_bare_calls = {
    .what = "collective calls whose other members, root or communicator are not at hand",
    .advice = "in OTF2 they are only calls, with no record of their operation",
    .harmless = true};

static const struct flaw_kind note_without_mpi = {
    .what = "collective calls that are not MPI's, such as those of NCCL and gloo",
    .advice = "in OTF2 they are only regions, since its tools take records of collectives for MPI's",
    .harmless = true};

/* The outermost MPI call of a track. */
struct watched_call {
    size_t depth;         /* From 1; 0 while none is open. */
    struct events inside; /* The events about collectives that it has had. */
    int64_t kept_enter;   /* When the last call that is kept begins in the output. */
    uint8_t kept_at_once; /* How many calls that are kept have begun at that time. */
    bool without_mpi;     /* The state that ends next is a collective, but lies in no MPI call. */
};

/* A call that has just ended. Its times are those of the output. */
struct ended_call {
    uint32_t track, process;
    struct mpi_call named;
    int64_t enter, leave;
    uint8_t ordinal;
    bool kept;
};

/* A process's non-blocking operations are matched in the order in which they start. */
struct request_queue {
    struct out_member *first, *last;
    size_t count;
};

struct out_collectives {
    const struct writing *writing;
    struct out_operations operations;
    struct open_states states;
    struct watched_call *calls; /* By track. */
    size_t call_capacity;
    struct request_queue *queues; /* By process. */
    size_t queue_capacity;
    struct map requests;
    uint64_t without_mpi; /* How many such states are kept. */
    bool doubts_world;    /* The calls with no communicator may not all have been those of all the ranks. */
};

struct out_collectives *out_collectives_open(struct record_sources *sources, const struct writing *writing)
{
    struct out_collectives *all = mem_zeroed(1, sizeof *all);
    all->writing = writing;
    out_operations_open(&all->operations, sources);
    return all;
}

/* An exchange with neighbours is an Alltoallw that sends nothing to the others. Windows have records of
 * another kind. */
static OTF2_CollectiveOp otf2_operation(enum operation operation, enum call_kind call)
{
    static const OTF2_CollectiveOp operations[OPERATION_OTHER] = {
        [OPERATION_BARRIER] = OTF2_COLLECTIVE_OP_BARRIER,
        [OPERATION_BCAST] = OTF2_COLLECTIVE_OP_BCAST,
        [OPERATION_GATHER] = OTF2_COLLECTIVE_OP_GATHER,
        [OPERATION_GATHERV] = OTF2_COLLECTIVE_OP_GATHERV,
        [OPERATION_SCATTER] = OTF2_COLLECTIVE_OP_SCATTER,
        [OPERATION_SCATTERV] = OTF2_COLLECTIVE_OP_SCATTERV,
        [OPERATION_ALLGATHER] = OTF2_COLLECTIVE_OP_ALLGATHER,
        [OPERATION_ALLGATHERV] = OTF2_COLLECTIVE_OP_ALLGATHERV,
        [OPERATION_ALLTOALL] = OTF2_COLLECTIVE_OP_ALLTOALL,
        [OPERATION_ALLTOALLV] = OTF2_COLLECTIVE_OP_ALLTOALLV,
        [OPERATION_ALLTOALLW] = OTF2_COLLECTIVE_OP_ALLTOALLW,
        [OPERATION_ALLREDUCE] = OTF2_COLLECTIVE_OP_ALLREDUCE,
        [OPERATION_REDUCE] = OTF2_COLLECTIVE_OP_REDUCE,
        [OPERATION_REDUCE_SCATTER] = OTF2_COLLECTIVE_OP_REDUCE_SCATTER,
        [OPERATION_REDUCE_SCATTER_BLOCK] = OTF2_COLLECTIVE_OP_REDUCE_SCATTER_BLOCK,
        [OPERATION_SCAN] = OTF2_COLLECTIVE_OP_SCAN,
        [OPERATION_EXSCAN] = OTF2_COLLECTIVE_OP_EXSCAN,
    };
    if (operation < OPERATION_OTHER)
        return operations[operation];
    if (call == CALL_COLLECTIVE)
        return OTF2_COLLECTIVE_OP_ALLTOALLW;
    if (call == CALL_INIT || call == CALL_DUPLICATE || call == CALL_SPLIT || call == CALL_CONNECT)
        return OTF2_COLLECTIVE_OP_CREATE_HANDLE;
    return call == CALL_FINALIZE || call == CALL_OTHER ? OTF2_COLLECTIVE_OP_DESTROY_HANDLE
                                                       : OTF2_UNDEFINED_UINT8;
}

static struct out_member *new_member(const struct ended_call *call)
{
    struct out_member *member = mem_zeroed(1, sizeof *member);
    member->process = call->process;
    member->collective = (struct collective){.root = NONE, .operation = call->named.operation};
    member->operation = otf2_operation(call->named.operation, call->named.kind);
    return member;
}

/* The call that completes a non-blocking operation does not tell what it is, so the first call has. */
static void describe_member(struct out_member *member, const struct event *event)
{
    member->collective = event->collective;
    member->has_sizes = event->flags & FLAG_SIZE;
    if (event->collective.operation < OPERATION_OTHER)
        member->operation = otf2_operation(event->collective.operation, CALL_COLLECTIVE);
}

static void place_step(struct out_member *member, const struct ended_call *call, int64_t time)
{
    time = MIN(MAX(time, call->enter), call->leave);
    member->steps[member->placed++] =
        (struct point){time, .track = call->track, .calls_before = time == call->enter ? call->ordinal : 0};
    member->left_out |= !call->kept;
}

static void take_blocking(struct out_collectives *all, const struct ended_call *call,
                          const struct event *begin, const struct event *end)
{
    const struct time_window *window = &all->writing->window;
    struct out_member *member = new_member(call);
    if (end)
        describe_member(member, end);
    place_step(member, call, begin ? window_clip(window, begin->time) : call->enter);
    place_step(member, call, begin && end ? window_clip(window, MAX(end->time, begin->time)) : call->leave);
    all->doubts_world |= begin || member->collective.members;
    out_operations_join(&all->operations, member);
}

static struct key request_key_of(uint32_t process, uint32_t request)
{
    return (struct key){process, request, 0};
}

/* Hands on the operations that have completed, and more until only `keep` are held. */
static void drain_requests(struct out_collectives *all, struct request_queue *queue, size_t keep)
{
    while (queue->first && (queue->first->placed == 2 || queue->count > keep)) {
        struct out_member *member = queue->first;
        queue->first = member->next;
        queue->count--;
        struct key key = request_key_of(member->process, member->collective.request);
        if (map_get_pointer(&all->requests, key) == member)
            map_take(&all->requests, key);
        all->operations.unwritten += member->placed < 2 && !member->left_out;
        member->left_out |= member->placed < 2;
        out_operations_join(&all->operations, member);
    }
}

static void take_nonblocking(struct out_collectives *all, const struct ended_call *call,
                             const struct event *event)
{
    GROW_TO(all->queues, all->queue_capacity, call->process);
    struct request_queue *queue = &all->queues[call->process];
    struct key key = request_key_of(call->process, event->collective.request);
    bool starts =
        event->kind == EVENT_COLLECTIVE_BEGIN || (event->kind == EVENT_COLLECTIVE && call->named.nonblocking);
    struct out_member *member = starts ? new_member(call) : map_get_pointer(&all->requests, key);
    if (!member || member->placed == 2)
        return;
    if (starts) {
        *(queue->first ? &queue->last->next : &queue->first) = member;
        queue->last = member;
        queue->count++;
        map_set(&all->requests, key, (uintptr_t)member);
    }
    if (event->kind == EVENT_COLLECTIVE)
        describe_member(member, event);
    member->collective.nonblocking = true;
    member->collective.request = event->collective.request;
    place_step(member, call, window_clip(&all->writing->window, event->time));
    drain_requests(all, queue, REQUESTS_HELD);
}

static void take_ended_call(struct out_collectives *all, const struct ended_call *call,
                            const struct events *inside)
{
    const struct event *begin = NULL, *end = NULL;
    for (size_t i = 0; i < inside->count; i++) {
        const struct event *event = &inside->items[i];
        if (event->flags & FLAG_REQUEST)
            take_nonblocking(all, call, event);
        else if (event->kind == EVENT_COLLECTIVE_BEGIN)
            begin = event;
        else if (event->collective.nonblocking)
            all->operations.unwritten += call->kept;
        else
            end = event;
    }
    all->doubts_world |= call->named.kind == CALL_SPLIT || call->named.kind == CALL_CONNECT;
    if (end || (call->named.kind == CALL_COLLECTIVE && !call->named.nonblocking))
        take_blocking(all, call, begin, end);
}

static void end_watched_call(struct out_collectives *all, struct watched_call *watched,
                             struct closed_state closed)
{
    const struct writing *writing = all->writing;
    const struct event *enter = &closed.state->enter;
    int64_t leave = closed.start + closed.duration;
    struct ended_call call = {enter->track,
                              track_at(writing->defs, enter->track)->process,
                              value_at(writing->defs, enter->value)->call,
                              window_clip(&writing->window, closed.start),
                              window_clip(&writing->window, leave),
                              .kept = writing->keeps_state(writing->selection, enter, leave, closed.depth)};
    if (call.kept) {
        watched->kept_at_once =
            call.enter == watched->kept_enter ? (uint8_t)MIN(watched->kept_at_once + 1, UINT8_MAX) : 1;
        watched->kept_enter = call.enter;
    }
    call.track = track_at(writing->defs, enter->track)->owner;
    call.ordinal = watched->kept_at_once;
    if (call.process != NONE && (watched->inside.count || call.named.kind >= CALL_COLLECTIVE))
        take_ended_call(all, &call, &watched->inside);
    watched->depth = watched->inside.count = 0;
}

void out_collectives_take(struct out_collectives *all, const struct event *events, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        const struct event *event = &events[i];
        GROW_TO(all->calls, all->call_capacity, event->track);
        struct watched_call *call = &all->calls[event->track];
        if (event->kind == EVENT_ENTER) {
            open_states_enter(&all->states, event);
            if (!call->depth && value_is_mpi_call(value_at(all->writing->defs, event->value)))
                call->depth = open_states_of(&all->states, event->track)->depth;
        } else if (event->kind == EVENT_LEAVE) {
            struct closed_state closed = open_states_leave(&all->states, event);
            if (closed.depth + 1 == call->depth)
                end_watched_call(all, call, closed);
            else if (call->without_mpi)
                all->without_mpi += all->writing->keeps_state(all->writing->selection, &closed.state->enter,
                                                              event->time, closed.depth);
            call->without_mpi = false;
        } else if (event->kind >= EVENT_COLLECTIVE_BEGIN && event->kind <= EVENT_COLLECTIVE_DONE &&
                   call->depth) {
            events_copy(&call->inside, event);
        } else if (event->kind == EVENT_COLLECTIVE) {
            call->without_mpi = true;
        }
    }
}

void out_collectives_close(struct out_collectives *all, uint64_t unseen)
{
    struct out_operations *operations = &all->operations;
    for (size_t i = 0; i < all->queue_capacity; i++)
        drain_requests(all, &all->queues[i], 0);
    out_operations_close(operations);
    operations->sources->omits_assumed = all->doubts_world || operations->any_mixed;
    diagnostics_flaw(all->writing->diagnostics, &note_bare_calls,
                     unseen + operations->unwritten +
                         (operations->sources->omits_assumed ? operations->written_assumed : 0));
    diagnostics_flaw(all->writing->diagnostics, &note_without_mpi, all->without_mpi);
    for (size_t i = 0; i < all->call_capacity; i++)
        events_free(&all->calls[i].inside);
    open_states_free(&all->states);
    map_free(&all->requests);
    free(all->calls);
    free(all->queues);
    free(all);
}
