/* What an MPI call does. Its name is all that tells this, and only mpi_call_named() looks at the name. */
#ifndef TOPAJE_MPI_CALL_H
#define TOPAJE_MPI_CALL_H

#include <stdbool.h>
#include <stdint.h>

#include "common/model/collective.h"

enum call_kind {
    CALL_OTHER, /* It involves no other rank, as far as we know. States that are no calls have this too. */
    CALL_INIT,
    CALL_FINALIZE,

    CALL_SEND,          /* Send and Ssend, which may wait for the receiver. */
    CALL_LOCAL_SEND,    /* Bsend and Rsend, which do not. */
    CALL_RECEIVE,       /* Recv and Mrecv. */
    CALL_EXCHANGE,      /* Sendrecv. */
    CALL_START_SEND,    /* Isend and its variants. */
    CALL_START_RECEIVE, /* Irecv and Imrecv. */
    CALL_START_EITHER,  /* Start, Startall and Isendrecv. */
    CALL_WAIT,
    CALL_TEST,
    CALL_PROBE,      /* Probe and Mprobe. */
    CALL_TEST_PROBE, /* Iprobe and Improbe. */
    CALL_REQUEST,    /* It frees a request, or asks for its status. */

    /* All members of a communicator make these calls, in the same order. */
    CALL_COLLECTIVE, /* One of enum operation; OPERATION_OTHER is an exchange with neighbours. */
    CALL_DUPLICATE,  /* It makes a communicator with the same members, such as Comm_dup and Cart_create. */
    CALL_SPLIT,      /* It makes a communicator that may have other members. */
    CALL_WINDOW,     /* It makes or frees a window, or is Win_fence. */

    CALL_CONNECT, /* It makes a communicator with other members, and only some ranks need call it. */
    CALL_ONE_SIDED,
    CALL_FILE,
    CALL_KINDS,
};

struct mpi_call {
    uint8_t kind;
    uint8_t operation; /* Of a CALL_COLLECTIVE; else OPERATION_OTHER. */
    bool nonblocking;  /* It only starts a CALL_COLLECTIVE or a CALL_DUPLICATE. */
};

/* Takes a name such as "MPI_Bcast", "PMPI_Bcast" or "int MPI_Bcast(void *) C". */
struct mpi_call mpi_call_named(const char *name);

#endif
