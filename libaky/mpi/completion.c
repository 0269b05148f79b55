#include "libaky/mpi/completion.h"

#include "libaky/mpi/caches.h"
#include "libaky/mpi/comms.h"
#include "libaky/mpi/messages.h"
#include "libaky/mpi/orphans.h"

#include <errno.h>

/* Returns room for `count` statuses, or NULL if nothing is watched. */
static MPI_Status *watch(struct completion *completion, int count, const MPI_Request *requests)
{
    MPI_Status *spare = completion->few_statuses;
    completion->count = requests && count > 0 ? count : 0;
    completion->requests = requests;
    completion->watched = completion->few_watched;
    completion->allocated = NULL;
    if (completion->count > COMPLETION_ON_STACK) {
        completion->allocated = malloc((size_t)count * (sizeof(struct watched) + sizeof(MPI_Status)));
        if (!completion->allocated) {
            tracer_stop("a list of requests", ENOMEM);
            completion->count = 0;
            return NULL;
        }
        completion->watched = completion->allocated;
        spare = (MPI_Status *)(completion->watched + count);
    }
    for (int i = 0; i < completion->count; i++) {
        struct watched *watched = &completion->watched[i];
        watched->key = PENDING_KEY(requests[i]);
        if (requests[i] == MPI_REQUEST_NULL || !pending_find(TABLE_REQUESTS, watched->key, &watched->pending))
            watched->pending.kind = PENDING_NONE;
    }
    return completion->count ? spare : NULL;
}

void watch_one_of(struct completion *completion, int count, const MPI_Request *requests, MPI_Status **status)
{
    watch(completion, count, requests);
    keep_status(status, completion->few_statuses);
    completion->statuses = *status;
}

void watch_each_of(struct completion *completion, int count, const MPI_Request *requests,
                   MPI_Status **statuses)
{
    MPI_Status *spare = watch(completion, count, requests);
    if (spare && *statuses == MPI_STATUSES_IGNORE)
        *statuses = spare;
    completion->statuses = *statuses;
}

static const uint64_t *mark_of(const struct call *call, const struct pending *pending,
                               const MPI_Request *request)
{
    if (pending->kind != PENDING_SEND || !pending->active)
        return NULL;
    if (!pending->shared)
        return &pending->id;
    const struct cached_send *cached = caches_send(call, request);
    return cached && cached->address == request ? &cached->mark : NULL;
}

void wait_enter(const struct call *call, struct completion *completion, const MPI_Request *request,
                MPI_Status **status)
{
    watch_one_of(completion, 1, request, status);
    const uint64_t *mark = completion->count ? mark_of(call, &completion->watched->pending, request) : NULL;
    if (mark)
        stream_put_l(call->stream, call->type, call->time, *mark);
    else
        call_enter(call);
}

static void settle(const struct call *call, struct completion *completion, int index,
                   const MPI_Status *status, int result)
{
    if (index < 0 || index >= completion->count)
        return;
    struct watched *watched = &completion->watched[index];
    struct pending *pending = &watched->pending;
    if (!pending->kind || !pending->active)
        return;
    bool freed = completion->requests[index] == MPI_REQUEST_NULL;
    if (!freed && !message_went_through(result))
        return;
    if (pending->kind != PENDING_COMM)
        message_ended(call, pending, status, result);
    else if (result == MPI_SUCCESS)
        comm_name(pending->created, pending->id);
    pending->active = false;
    if (pending->persistent && !freed) {
        pending_store(TABLE_REQUESTS, watched->key, pending);
    } else {
        pending_remove(TABLE_REQUESTS, watched->key, pending);
        message_release(pending);
    }
}

void completed_one(const struct call *call, struct completion *completion, const int *done, const int *index)
{
    bool answered = message_went_through(call->result);
    if (answered ? !done || *done : !index)
        settle(call, completion, index ? *index : 0, completion->statuses, call->result);
    free(completion->allocated);
}

static bool errors_are_in_statuses(const struct call *call)
{
    int class = MPI_SUCCESS;
    if (call->result != MPI_SUCCESS)
        PMPI_Error_class(call->result, &class);
    return class == MPI_ERR_IN_STATUS;
}

void completed_all(const struct call *call, struct completion *completion, const int *done)
{
    bool errors = errors_are_in_statuses(call);
    if (errors || (call->result == MPI_SUCCESS && (!done || *done))) {
        for (int i = 0; i < completion->count; i++) {
            const MPI_Status *status = &completion->statuses[i];
            settle(call, completion, i, status, errors ? status->MPI_ERROR : MPI_SUCCESS);
        }
    }
    free(completion->allocated);
}

void completed_some(const struct call *call, struct completion *completion, const int *count,
                    const int *indices)
{
    bool errors = errors_are_in_statuses(call);
    if (completion->count && (errors || call->result == MPI_SUCCESS) && *count != MPI_UNDEFINED) {
        for (int i = 0; i < *count; i++) {
            const MPI_Status *status = &completion->statuses[i];
            settle(call, completion, indices[i], status, errors ? status->MPI_ERROR : MPI_SUCCESS);
        }
    }
    free(completion->allocated);
}

void free_request(MPI_Request *request)
{
    struct pending pending;
    if (!request || !pending_find(TABLE_REQUESTS, PENDING_KEY(*request), &pending))
        return;
    pending_remove(TABLE_REQUESTS, PENDING_KEY(*request), &pending);
    bool in_doubt = pending.kind == PENDING_RECEIVE || (pending.kind == PENDING_SEND && tracer.cancels);
    if (pending.active && in_doubt)
        orphans_adopt(&pending, request);
    else
        message_release(&pending);
}

void idup_returned(const struct call *call, MPI_Comm parent, const MPI_Comm *created,
                   const MPI_Request *request)
{
    if (call->result != MPI_SUCCESS)
        return;
    struct pending pending = {
        .kind = PENDING_COMM, .id = comm_next_id(call, parent), .created = *created, .active = true};
    pending_store(TABLE_REQUESTS, PENDING_KEY(*request), &pending);
}
