#include "libaky/mpi/completion.h"

#include "libaky/mpi/collectives.h"
#include "libaky/mpi/comms.h"
#include "libaky/mpi/messages.h"
#include "libaky/mpi/orphans.h"

#include <errno.h>
#include <stdlib.h>

/* Also sets watch->statuses to room for one status, or with `each` for `count`. */
static void copy_handles(struct watch *watch, int count, const MPI_Request *requests, bool each)
{
    watch->count = requests && count > 0 ? count : 0;
    watch->requests = requests;
    watch->handles = watch->few_handles;
    watch->statuses = watch->few_statuses;
    watch->limit = pending_now();
    watch->allocated = NULL;
    if (watch->count > WATCHED_ON_STACK) {
        size_t statuses = each ? (size_t)count : 1;
        watch->allocated = malloc((size_t)count * sizeof(MPI_Request) + statuses * sizeof(MPI_Status));
        if (!watch->allocated) {
            tracer_stop("a list of requests", ENOMEM);
            watch->count = 0;
            return;
        }
        watch->statuses = watch->allocated;
        watch->handles = (MPI_Request *)(watch->statuses + statuses);
    }
    if (watch->count)
        memcpy((void *)watch->handles, (const void *)requests, (size_t)count * sizeof(MPI_Request));
}

void watch_one_of(struct watch *watch, int count, const MPI_Request *requests, MPI_Status **status)
{
    copy_handles(watch, count, requests, false);
    keep_status(status, watch->statuses);
    watch->statuses = *status;
}

void watch_each_of(struct watch *watch, int count, const MPI_Request *requests, MPI_Status **statuses)
{
    bool ignored = *statuses == MPI_STATUSES_IGNORE;
    copy_handles(watch, count, requests, ignored);
    if (ignored && watch->count)
        *statuses = watch->statuses;
    watch->statuses = *statuses;
}

static bool take_watched(const struct call *call, const struct watch *watch, int index, struct pending *taken)
{
    return index >= 0 && index < watch->count && watch->handles[index] != MPI_REQUEST_NULL &&
           pending_take(TABLE_REQUESTS, PENDING_KEY(watch->handles[index]),
                        pending_address(call, &watch->requests[index]), watch->limit, taken);
}

static void record_end(const struct call *call, const struct pending *pending, const MPI_Status *status,
                       int result)
{
    if (pending->parts & PENDING_COLLECTIVE)
        collective_record_end(call, &pending->collective);
    else if (!(pending->parts & PENDING_COMM))
        message_ended(call, pending, status, result);
    else if (result == MPI_SUCCESS)
        comm_name(pending->comm.handle, pending->comm.id);
}

/* Records the end of a request whose entry was taken, and stores that again if its handle still lives. */
static void finish(const struct call *call, struct pending *pending, MPI_Request handle,
                   const MPI_Status *status, int result)
{
    bool freed = handle == MPI_REQUEST_NULL;
    if (pending->active && (freed || result_moved_data(result))) {
        record_end(call, pending, status, result);
        pending->active = false;
    }
    if (freed)
        message_release(pending);
    else
        pending_store(TABLE_REQUESTS, PENDING_KEY(handle), pending);
}

static void finish_watched(const struct call *call, const struct watch *watch, int index,
                           const MPI_Status *status, int result)
{
    struct pending pending;
    if (take_watched(call, watch, index, &pending))
        finish(call, &pending, watch->requests[index], status, result);
}

void wait_enter(const struct call *call, struct wait *wait, const MPI_Request *request, MPI_Status **status)
{
    const struct pending *pending = &wait->pending;
    keep_status(status, &wait->status);
    wait->known = request && pending_take(TABLE_REQUESTS, PENDING_KEY(*request),
                                          pending_address(call, request), PENDING_ANY_AGE, &wait->pending);
    if (wait->known && pending->parts & PENDING_SEND && pending->active && !pending->guessed)
        call_enter_with(call, &pending->send.mark, NULL);
    else
        call_enter(call);
}

void wait_returned(const struct call *call, struct wait *wait, const MPI_Request *request,
                   const MPI_Status *status)
{
    if (wait->known)
        finish(call, &wait->pending, *request, status, call->result);
}

/* After an error, only a handle that has changed shows which request it was about. */
static void finish_freed(const struct call *call, const struct watch *watch)
{
    for (int i = 0; i < watch->count; i++)
        if (watch->requests[i] != watch->handles[i])
            finish_watched(call, watch, i, NULL, call->result);
}

void completed_one(const struct call *call, struct watch *watch, const int *done, const int *index)
{
    if (!result_moved_data(call->result))
        finish_freed(call, watch);
    else if (!done || *done)
        finish_watched(call, watch, index ? *index : 0, watch->statuses, call->result);
    free(watch->allocated);
}

/* Finishes the requests with these indices, or without them the first `*count`. */
static void finish_list(const struct call *call, struct watch *watch, const int *count, const int *indices)
{
    bool errors = result_class(call->result) == MPI_ERR_IN_STATUS;
    if (call->result != MPI_SUCCESS && !errors) {
        finish_freed(call, watch);
    } else if (watch->count && *count != MPI_UNDEFINED) {
        for (int i = 0; i < *count; i++) {
            const MPI_Status *status = &watch->statuses[i];
            finish_watched(call, watch, indices ? indices[i] : i, status,
                           errors ? status->MPI_ERROR : MPI_SUCCESS);
        }
    }
    free(watch->allocated);
}

void completed_all(const struct call *call, struct watch *watch, const int *done)
{
    int count = call->result == MPI_SUCCESS && done && !*done ? 0 : watch->count;
    finish_list(call, watch, &count, NULL);
}

void completed_some(const struct call *call, struct watch *watch, const int *count, const int *indices)
{
    finish_list(call, watch, count, indices);
}

void start_requests(const struct call *call, struct watch *watch, int count, const MPI_Request *requests)
{
    copy_handles(watch, count, requests, false);
    for (int i = 0; i < watch->count; i++) {
        struct pending pending;
        if (!take_watched(call, watch, i, &pending))
            continue;
        if (pending.persistent && pending.parts & PENDING_SEND) {
            pending.send.mark = message_next_mark();
            record_send(call, &pending.send);
        } else if (pending.persistent && pending.parts & PENDING_RECEIVE) {
            record_post(call, &pending.receive);
        }
        pending_store(TABLE_REQUESTS, PENDING_KEY(requests[i]), &pending);
    }
    watch->limit = pending_now();
}

/* The library may have replaced a handle: Open MPI does so while a buffered send is still in its buffer. */
void start_returned(const struct call *call, struct watch *watch)
{
    for (int i = 0; i < watch->count; i++) {
        struct pending pending;
        if (!take_watched(call, watch, i, &pending))
            continue;
        if (pending.persistent) {
            pending.active = call->result == MPI_SUCCESS;
            if (!pending.active)
                message_ended(call, &pending, NULL, call->result);
            else if (pending.parts & PENDING_COLLECTIVE)
                collective_record_start(call, &pending.collective);
        }
        pending_store(TABLE_REQUESTS, PENDING_KEY(watch->requests[i]), &pending);
    }
    free(watch->allocated);
}

bool free_request(const struct call *call, MPI_Request *request)
{
    struct pending pending;
    if (!request || !pending_take(TABLE_REQUESTS, PENDING_KEY(*request), pending_address(call, request),
                                  PENDING_ANY_AGE, &pending))
        return false;
    bool sends = pending.active && pending.parts & PENDING_SEND;
    bool in_doubt = (pending.active && pending.parts & PENDING_RECEIVE) || (sends && tracer.cancels);
    if (in_doubt && orphans_adopt(&pending, request))
        return true;
    if (sends)
        record_send_end(call, &pending.send, false);
    message_release(&pending);
    return false;
}

void idup_returned(const struct call *call, MPI_Comm parent, const MPI_Comm *created,
                   const MPI_Request *request)
{
    if (call->result != MPI_SUCCESS)
        return;
    struct pending pending = {
        .comm = {comm_next_origin(call, parent), *created}, .parts = PENDING_COMM, .active = true};
    pending_store_request(call, &pending, request);
}
