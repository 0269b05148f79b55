/* The records of point-to-point messages. */
#ifndef LIBAKY_MPI_MESSAGES_H
#define LIBAKY_MPI_MESSAGES_H

#include "libaky/mpi/pending.h"

/* MPICH, up to 5.0 at least, ends an MPI_Isendrecv with the status of some earlier request. */
#ifdef MPICH
#define ISENDRECV_HAS_STATUS false
#else
#define ISENDRECV_HAS_STATUS true
#endif

/* The sender and the tag are in the status, so the tracer needs one even if the program does not. */
static inline void keep_status(MPI_Status **status, MPI_Status *spare)
{
    if (*status == MPI_STATUS_IGNORE)
        *status = spare;
}

/* A send's number among those of the process, and likewise a receive's or a collective's request. */
uint64_t message_next_mark(void);
uint64_t message_next_request(void);

/* These do nothing for a send that has no peer. */
void record_send(const struct call *call, const struct send *send);
void record_send_end(const struct call *call, const struct send *send, bool cancelled);

/* Gives the receive a new id, and records that it is posted. */
void record_post(const struct call *call, struct receive *receive);

/* `id` is NULL for a receive that was not posted by an earlier record. */
void record_receive(const struct call *call, const uint64_t *id, int peer, int tag, uint32_t comm);

/* Record how the send and the receive of a request ended. With no status, they were cancelled. */
void message_ended(const struct call *call, const struct pending *pending, const MPI_Status *status,
                   int result);

/* Releases what a struct pending holds. */
void message_release(const struct pending *pending);

#endif
