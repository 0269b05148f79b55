#include "libaky/mpi/orphans.h"

#include "libaky/mpi/comms.h"
#include "libaky/mpi/messages.h"

#include <errno.h>
#include <stdlib.h>
#include <sys/queue.h>

struct orphan {
    struct pending pending;
    MPI_Request request;
    STAILQ_ENTRY(orphan) next;
};

STAILQ_HEAD(queue, orphan);

static struct {
    /* Held while a request is polled, so that a thread which disconnects finds them all in `held`. */
    pthread_mutex_t lock;
    struct queue held, disconnected;
} orphans = {PTHREAD_RECURSIVE_MUTEX_INITIALIZER_NP, STAILQ_HEAD_INITIALIZER(orphans.held),
             STAILQ_HEAD_INITIALIZER(orphans.disconnected)};

static struct orphan *pop(struct queue *queue)
{
    struct orphan *orphan = STAILQ_FIRST(queue);
    if (orphan)
        STAILQ_REMOVE_HEAD(queue, next);
    return orphan;
}

static void unlock(void)
{
    tracer.has_orphans = !STAILQ_EMPTY(&orphans.held);
    pthread_mutex_unlock(&orphans.lock);
}

bool orphans_adopt(const struct pending *pending, MPI_Request *request)
{
    struct orphan *orphan = tracer.stopped ? NULL : malloc(sizeof *orphan);
    if (!orphan) {
        tracer_stop("a freed request", ENOMEM);
        return false;
    }
    *orphan = (struct orphan){.pending = *pending, .request = *request};
    *request = MPI_REQUEST_NULL;
    pthread_mutex_lock(&orphans.lock);
    STAILQ_INSERT_TAIL(&orphans.held, orphan, next);
    unlock();
    return true;
}

/* What is recorded here belongs to no call. Its stream is NULL if the tracer has stopped. */
static struct call between_calls(void)
{
    struct stream *stream = stream_get();
    return (struct call){.stream = stream, .time = stream ? stream_time(stream) : 0};
}

static void discard(struct orphan *orphan)
{
    message_release(&orphan->pending);
    PMPI_Request_free(&orphan->request);
    free(orphan);
}

static bool discard_if_ended(struct orphan *orphan)
{
    MPI_Status status;
    int done = 0;
    int result = PMPI_Request_get_status(orphan->request, &done, &status);
    if (!done)
        return false;
    struct call call = between_calls();
    if (call.stream)
        message_ended(&call, &orphan->pending, &status, result);
    discard(orphan);
    return true;
}

void orphans_check(void)
{
    if (pthread_mutex_trylock(&orphans.lock) != 0)
        return;
    struct orphan *orphan;
    while ((orphan = pop(&orphans.held)) && discard_if_ended(orphan))
        continue;
    if (orphan)
        STAILQ_INSERT_TAIL(&orphans.held, orphan, next);
    unlock();
}

/* Frees a request that has not ended. Its send was not cancelled, or it would have. */
static void give_up(struct orphan *orphan, bool disconnects)
{
    struct pending *pending = &orphan->pending;
    struct call call = between_calls();
    if (call.stream && pending->parts & PENDING_SEND)
        record_send_end(&call, &pending->send, false);
    pending->parts &= PENDING_RECEIVE;
    if (disconnects && pending->parts && !pending->receive.wildcard && pending->receive.tag != MPI_ANY_TAG) {
        PMPI_Request_free(&orphan->request);
        STAILQ_INSERT_TAIL(&orphans.disconnected, orphan, next);
        return;
    }
    if (call.stream)
        message_ended(&call, pending, NULL, MPI_SUCCESS);
    discard(orphan);
}

static bool is_on(const struct pending *pending, const struct comm *comm)
{
    return (pending->parts & PENDING_RECEIVE ? pending->receive.comm : pending->send.comm) ==
           (uint32_t)comm->id;
}

/* All of them if `comm` is NULL. */
static void release(const struct comm *comm)
{
    struct queue kept = STAILQ_HEAD_INITIALIZER(kept);
    pthread_mutex_lock(&orphans.lock);
    for (struct orphan *orphan; (orphan = pop(&orphans.held));) {
        if (comm && !is_on(&orphan->pending, comm))
            STAILQ_INSERT_TAIL(&kept, orphan, next);
        else if (!discard_if_ended(orphan))
            give_up(orphan, comm);
    }
    STAILQ_CONCAT(&orphans.held, &kept);
    unlock();
}

void orphans_release_comm(const MPI_Comm *comm)
{
    const struct comm *known = comm && tracer.has_orphans ? comm_if_known(*comm) : NULL;
    if (known)
        release(known);
}

void orphans_release_all(void)
{
    release(NULL);
}

void orphans_record_disconnected(const struct call *call)
{
    pthread_mutex_lock(&orphans.lock);
    for (struct orphan *orphan; (orphan = pop(&orphans.disconnected)); free(orphan)) {
        const struct receive *receive = &orphan->pending.receive;
        record_receive(call, &receive->id, receive->peer, receive->tag, receive->comm);
    }
    unlock();
}
