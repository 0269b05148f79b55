/* The hooks of the calls that end a request.
 * The library frees a completed request, and another thread may be given its handle at once. So the
 * requests are looked up before the call, by a watch hook, and settled after it, by a completed hook. */
#ifndef LIBAKY_MPI_COMPLETION_H
#define LIBAKY_MPI_COMPLETION_H

#include "libaky/mpi/pending.h"

enum {
    COMPLETION_ON_STACK = 16,
};

struct watched {
    uint64_t key;
    struct pending pending;
};

struct completion {
    int count;
    const MPI_Request *requests;
    struct watched *watched;
    MPI_Status *statuses; /* The program's, or the tracer's if it ignores them. */
    void *allocated;
    struct watched few_watched[COMPLETION_ON_STACK];
    MPI_Status few_statuses[COMPLETION_ON_STACK];
};

/* For a call that fills one status, and for one that fills a status for each request. */
void watch_one_of(struct completion *completion, int count, const MPI_Request *requests, MPI_Status **status);
void watch_each_of(struct completion *completion, int count, const MPI_Request *requests,
                   MPI_Status **statuses);

/* watch_one_of, and an enter record with the mark of the send that is waited for. */
void wait_enter(const struct call *call, struct completion *completion, const MPI_Request *request,
                MPI_Status **status);

/* `done` is NULL for a call that waits, and `index` for a call on a single request. */
void completed_one(const struct call *call, struct completion *completion, const int *done, const int *index);
void completed_all(const struct call *call, struct completion *completion, const int *done);
void completed_some(const struct call *call, struct completion *completion, const int *count,
                    const int *indices);

void free_request(MPI_Request *request);
void idup_returned(const struct call *call, MPI_Comm parent, const MPI_Comm *created,
                   const MPI_Request *request);

#endif
