/* What the generated wrappers do around a call (wrappers.awk). */
#ifndef LIBAKY_MPI_CALL_H
#define LIBAKY_MPI_CALL_H

#include "libaky/open_calls.h"

#include <mpi.h>

/* A Fortran binding that calls C on the program's behalf is not the caller. */
static inline __attribute__((always_inline)) void note_caller(const void *return_address,
                                                              const uintptr_t *frame)
{
    if (UNLIKELY(this_thread.depth))
        open_calls_end_abandoned(frame);
    this_thread.frame = frame;
    if (!this_thread.expected)
        this_thread.caller = (uintptr_t)return_address;
}

/* A wrapper's first statement. */
#define NOTE_CALLER() note_caller(__builtin_return_address(0), __builtin_frame_address(0))

/* A plain call has no hooks. Inside another call it is the library's own, and is not recorded. */
struct stream *plain_enter(uint32_t type);
void plain_leave(struct stream *stream, uint32_t type);

/* A call with hooks. It is recorded even in a callback, where a lost message would shift others. */
struct call {
    struct stream *stream;
    uint32_t type;
    uint32_t site;
    bool from_fortran;
    bool skipped;  /* The user has left it out, so that only its messages are recorded. */
    uint64_t time; /* Of the enter until the library returns, then of the leave. */
    int result;
};

/* Returns false if the call is not to be recorded. The enter record is left to call_enter or a hook. */
bool call_open(struct call *call, uint32_t type);

/* Writes the enter record. It has an l field unless `id` is NULL, and a size unless `bytes` is. */
static inline void call_enter_with(const struct call *call, const uint64_t *id, const uint64_t *bytes)
{
    if (UNLIKELY(call->skipped))
        return;
    char *at = stream_reserve(call->stream);
    uint32_t upper = bytes ? (uint32_t)(*bytes >> 32) : 0;
    if (UNLIKELY(upper))
        at = put_long_head(at, call->type, id ? 0x475555 : 0x75555, call->time);
    else if (bytes)
        at = put_head(at, call->type, id ? RASTRO_FIELDS_LIWW : RASTRO_FIELDS_IWW, call->time);
    else
        at = put_head(at, call->type, id ? RASTRO_FIELDS_LWW : RASTRO_FIELDS_WW, call->time);
    at = id ? put_l(at, *id) : at;
    at = put_pair(bytes ? put_i(at, (uint32_t)*bytes) : at, call->site);
    stream_commit(call->stream, upper ? put_pair(at, upper) : at);
}

static inline void call_enter(const struct call *call)
{
    call_enter_with(call, NULL, NULL);
}

static inline void call_returned(struct call *call, int result)
{
    if (UNLIKELY(this_thread.depth > 1)) /* Those that it has outlived end before its own last records. */
        open_calls_end_inside(call->type);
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
