/* What the generated wrappers do around a call (wrappers.awk). */
#ifndef LIBAKY_MPI_CALL_H
#define LIBAKY_MPI_CALL_H

#include "libaky/stream.h"

#include <mpi.h>

/* A plain call has no hooks. Inside another call it is the library's own, and is not recorded. */
struct stream *plain_enter(uint32_t type);
void plain_leave(struct stream *stream, uint32_t type);

/* A call with hooks. It is recorded even in a callback, where a lost message would shift others. */
struct call {
    struct stream *stream;
    uint32_t type;
    bool from_fortran;
    uint64_t time; /* Of the enter until the library returns, then of the leave. */
    int result;
};

/* Returns false if the call is not to be recorded. The enter record is left to call_enter or a hook. */
bool call_open(struct call *call, uint32_t type);

static inline void call_enter(const struct call *call)
{
    stream_put(call->stream, call->type, call->time);
}

static inline void call_returned(struct call *call, int result)
{
    call->time = stream_time(call->stream);
    call->result = result;
}

/* Writes the leave record, and returns the result. */
int call_close(struct call *call);

static inline int result_class(int result)
{
    int class = MPI_SUCCESS;
    if (UNLIKELY(result != MPI_SUCCESS))
        PMPI_Error_class(result, &class);
    return class;
}

/* Whether a call with this result did its communication. One that truncated a message did. */
static inline bool result_moved_data(int result)
{
    return result == MPI_SUCCESS || result_class(result) == MPI_ERR_TRUNCATE;
}

/* The bytes in a buffer, or 0 for arguments that the library is about to refuse. */
static inline uint64_t buffer_bytes(MPI_Count count, MPI_Datatype type)
{
    MPI_Count size;
    if (count <= 0 || !type || type == MPI_DATATYPE_NULL || PMPI_Type_size_x(type, &size) != MPI_SUCCESS)
        return 0;
    return (uint64_t)count * (uint64_t)size;
}

#endif
