/* The hooks of the calls that start, end or free the requests that they are given.
 * The library overwrites the handle of a request that it frees. So a watch hook copies the handles before
 * the call, and the hook after it looks up only those that have ended. */
#ifndef LIBAKY_MPI_COMPLETION_H
#define LIBAKY_MPI_COMPLETION_H

#include "libaky/mpi/pending.h"

enum {
    WATCHED_ON_STACK = 16,
};

struct watch {
    int count;
    const MPI_Request *requests; /* The program's. */
    MPI_Request *handles;        /* What they were before the call. */
    uint64_t limit;              /* pending_now before the call. */
    MPI_Status *statuses;        /* The program's, or the tracer's if it ignores them. */
    void *allocated;
    MPI_Request few_handles[WATCHED_ON_STACK];
    MPI_Status few_statuses[WATCHED_ON_STACK];
};

/* For a call that fills one status, and for one that fills a status for each request. */
void watch_one_of(struct watch *watch, int count, const MPI_Request *requests, MPI_Status **status);
void watch_each_of(struct watch *watch, int count, const MPI_Request *requests, MPI_Status **statuses);

/* `done` is NULL for a call that waits, and `index` for a call on a single request. */
void completed_one(const struct call *call, struct watch *watch, const int *done, const int *index);
void completed_all(const struct call *call, struct watch *watch, const int *done);
void completed_some(const struct call *call, struct watch *watch, const int *count, const int *indices);

/* MPI_Wait looks its request up first, for the mark of the send in its enter record. */
struct wait {
    bool known;
    struct pending pending;
    MPI_Status status;
};

void wait_enter(const struct call *call, struct wait *wait, const MPI_Request *request, MPI_Status **status);
void wait_returned(const struct call *call, struct wait *wait, const MPI_Request *request,
                   const MPI_Status *status);

void start_requests(const struct call *call, struct watch *watch, int count, const MPI_Request *requests);
void start_returned(const struct call *call, struct watch *watch);

/* Returns true if the tracer has taken the request over, so that the library must not be called. */
bool free_request(const struct call *call, MPI_Request *request);

void idup_returned(const struct call *call, MPI_Comm parent, const MPI_Comm *created,
                   const MPI_Request *request);

#endif
