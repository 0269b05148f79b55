/* The hooks of the calls that start a point-to-point message, and the records of messages. */
#ifndef LIBAKY_MPI_MESSAGES_H
#define LIBAKY_MPI_MESSAGES_H

#include "libaky/mpi/pending.h"

struct exchange {
    struct pending send;
    MPI_Status status;
};

/* The sender and the tag are in the status, so the tracer needs one even if the program does not. */
static inline void keep_status(MPI_Status **status, MPI_Status *spare)
{
    if (*status == MPI_STATUS_IGNORE)
        *status = spare;
}

/* Whether a call with this result moved its message. A truncated one did. */
bool message_went_through(int result);

/* Records how the request of a send or a receive ended. */
void message_ended(const struct call *call, const struct pending *pending, const MPI_Status *status,
                   int result);

/* Records that a send or a posted receive has no partner. */
void message_cancelled(const struct call *call, const struct pending *pending);

/* Releases what a struct pending holds. */
void message_release(const struct pending *pending);

void send_enter(const struct call *call, struct pending *send, MPI_Count count, MPI_Datatype type, int peer,
                int tag, MPI_Comm comm);
void send_returned(const struct call *call, const struct pending *send);
void isend_returned(const struct call *call, const struct pending *send, const MPI_Request *request);
void send_init_returned(const struct call *call, MPI_Count count, MPI_Datatype type, int peer, int tag,
                        MPI_Comm comm, const MPI_Request *request);

void recv_enter(const struct call *call, MPI_Count count, MPI_Datatype type);
void recv_returned(const struct call *call, MPI_Comm comm, const MPI_Status *status);
void irecv_enter(const struct call *call, struct pending *receive, MPI_Count count, MPI_Datatype type,
                 int peer, int tag, MPI_Comm comm);
void irecv_returned(const struct call *call, const struct pending *receive, const MPI_Request *request);
void recv_init_returned(const struct call *call, int peer, int tag, MPI_Comm comm,
                        const MPI_Request *request);
void sendrecv_returned(const struct call *call, const struct pending *send, MPI_Comm comm,
                       const MPI_Status *status);

void start_requests(const struct call *call, int count, const MPI_Request *requests);

/* `matched` is NULL for a probe that waits. */
void probe_returned(const struct call *call, const int *matched, MPI_Comm comm, const MPI_Message *message,
                    const MPI_Status *status);
void take_message(struct pending *receive, const MPI_Message *message);
void mrecv_returned(const struct call *call, const struct pending *receive);

#endif
