/* The hooks of the calls that send or receive a message, or prepare to. */
#ifndef LIBAKY_MPI_POSTING_H
#define LIBAKY_MPI_POSTING_H

#include "libaky/mpi/messages.h"

/* The arguments that say where a message goes, or where it comes from. */
struct envelope {
    int peer, tag;
    MPI_Comm comm;
};

#define ENVELOPE(peer, tag, comm) ((struct envelope){peer, tag, comm})

struct exchange {
    struct pending pending;
    MPI_Status status;
};

void send_enter(const struct call *call, struct pending *pending, MPI_Count count, MPI_Datatype type,
                struct envelope to);
void send_returned(const struct call *call, const struct pending *pending);

void recv_enter(const struct call *call, MPI_Count count, MPI_Datatype type);
void recv_returned(const struct call *call, MPI_Comm comm, const MPI_Status *status);
void irecv_enter(const struct call *call, struct pending *pending, MPI_Count count, MPI_Datatype type,
                 struct envelope from);

/* These follow send_enter. */
void sendrecv_returned(const struct call *call, const struct pending *pending, MPI_Comm comm,
                       const MPI_Status *status);
void isendrecv_post(const struct call *call, struct pending *pending, struct envelope from);

/* Keeps what was posted until the request ends, or records that the library refused it. */
void request_returned(const struct call *call, struct pending *pending, const MPI_Request *request);

/* Persistent requests. All the partitions of a partitioned one make one message. */
void send_init_returned(const struct call *call, MPI_Count count, MPI_Datatype type, struct envelope to,
                        const MPI_Request *request);
void recv_init_returned(const struct call *call, struct envelope from, const MPI_Request *request);

/* `matched` is NULL for a probe that waits. */
void probe_returned(const struct call *call, const int *matched, MPI_Comm comm, const MPI_Message *message,
                    const MPI_Status *status);
void take_message(struct pending *pending, const MPI_Message *message);
void mrecv_returned(const struct call *call, const struct pending *pending);

#endif
