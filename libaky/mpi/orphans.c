#include "libaky/mpi/orphans.h"

#include "libaky/mpi/messages.h"

#include <errno.h>
#include <stdlib.h>
#include <sys/queue.h>

struct orphan {
    struct pending pending;
    MPI_Request request;
    STAILQ_ENTRY(orphan) next;
};

static struct {
    pthread_mutex_t lock; /* Never held across a call to the library. */
    STAILQ_HEAD(, orphan) queue;
} orphans = {PTHREAD_MUTEX_INITIALIZER, STAILQ_HEAD_INITIALIZER(orphans.queue)};

static void push(struct orphan *orphan)
{
    pthread_mutex_lock(&orphans.lock);
    STAILQ_INSERT_TAIL(&orphans.queue, orphan, next);
    tracer.has_orphans = true;
    pthread_mutex_unlock(&orphans.lock);
}

static struct orphan *pop(void)
{
    pthread_mutex_lock(&orphans.lock);
    struct orphan *orphan = STAILQ_FIRST(&orphans.queue);
    if (orphan)
        STAILQ_REMOVE_HEAD(&orphans.queue, next);
    tracer.has_orphans = !STAILQ_EMPTY(&orphans.queue);
    pthread_mutex_unlock(&orphans.lock);
    return orphan;
}

void orphans_adopt(const struct pending *pending, MPI_Request *request)
{
    struct orphan *orphan = malloc(sizeof *orphan);
    if (!orphan) {
        tracer_stop("a freed request", ENOMEM);
        return;
    }
    *orphan = (struct orphan){.pending = *pending, .request = *request};
    PMPI_Recv_init(NULL, 0, MPI_BYTE, 0, 0, MPI_COMM_WORLD, request);
    push(orphan);
}

void orphans_check(struct call *call, bool last)
{
    for (struct orphan *orphan; (orphan = pop());) {
        MPI_Status status;
        int done = 0;
        int result = PMPI_Request_get_status(orphan->request, &done, &status);
        if (!done && !last) {
            push(orphan);
            return;
        }
        call->time = stream_time(call->stream);
        if (done)
            message_ended(call, &orphan->pending, &status, result);
        else if (orphan->pending.kind == PENDING_RECEIVE)
            message_cancelled(call, &orphan->pending);
        message_release(&orphan->pending);
        PMPI_Request_free(&orphan->request);
        free(orphan);
    }
}
