/* One thread's buffer of records. Only that thread adds to it, with no lock; the writer saves it. */
#ifndef LIBAKY_STREAM_H
#define LIBAKY_STREAM_H

#include "libaky/file.h"
#include "libaky/record.h"
#include "libaky/stopwatch.h"

struct stream {
    _Alignas(64) char *_Atomic cursor; /* The end of the last whole record. */
    char *limit;                       /* A record may start up to here. */
    struct cached_comm *comm_cache; /* These two are the MPI layer's, and are freed when the thread ends. */
    struct site_table *sites;
    struct stopwatch watch;
    void *signal_stack;
    uintptr_t stack;   /* The lowest address of the thread's own stack. */
    size_t stack_size; /* 0 if that is not known. */

    /* Only the writer's jobs change these. */
    char *buffer;     /* NULL once the thread has ended. */
    char *saved;      /* What lies before it is in the file. */
    uint64_t drained; /* The bytes that were recorded before those in the buffer. */
    struct file file;

    struct stream *next;
};

enum {
    MAX_OPEN_CALLS = 6
};

/* See open_calls.h. */
struct open_call {
    const uintptr_t *frame; /* Of its wrapper. */
    uintptr_t return_address;
    uint64_t time; /* Of its last record. */
    uint64_t undo_id;
    uint32_t type, undo, undo_header;
};

struct thread {
    struct stream *stream;
    uintptr_t caller;       /* The return address of the MPI call that is being entered. */
    const uintptr_t *frame; /* That of its wrapper. */
    uint32_t depth;         /* MPI calls in progress. */
    uint32_t expected;      /* The call that a Fortran binding is about to make in C, or 0. */
    struct open_call open[MAX_OPEN_CALLS + 1];
};

extern PER_THREAD struct thread this_thread;

enum {
    STREAM_CALL_ROOM = 256, /* Holds the records of any call but one on many requests. */
};

/* Gives the calling thread a stream with room for a call, and records the time spent in writing.
 * Returns NULL if the tracer has stopped. */
struct stream *stream_prepare(void);

/* Empties the calling thread's buffer, and returns where the next record goes. */
char *stream_drain(struct stream *stream);

/* Writes out what every thread has recorded, for the writer's jobs. `complete` adds a STOP record. */
void streams_save(bool complete);

/* Replaces the header word of an earlier record, at a position that stream_position gave. */
void stream_replace_header(struct stream *stream, uint64_t position, uint32_t header);

/* Runs when the stream's thread ends. */
void stream_end(void *ended);

/* The calling thread's stream, or NULL. The tracer must have started.
 * Call it before reading the clock: it may take long. */
static inline struct stream *stream_get(void)
{
    struct stream *stream = this_thread.stream;
    if (UNLIKELY(!stream || atomic_load_explicit(&stream->cursor, memory_order_relaxed) + STREAM_CALL_ROOM >
                                stream->limit))
        return stream_prepare();
    return stream;
}

static inline uint64_t stream_time(struct stream *stream)
{
    return stopwatch_time(&stream->watch);
}

/* Where to put up to RECORD_MAX bytes of records, which stream_commit then makes visible. */
static inline char *stream_reserve(struct stream *stream)
{
    char *at = atomic_load_explicit(&stream->cursor, memory_order_relaxed);
    return UNLIKELY(at > stream->limit) ? stream_drain(stream) : at;
}

static inline void stream_commit(struct stream *stream, char *end)
{
    atomic_store_explicit(&stream->cursor, end, memory_order_release);
}

/* Of a place in the buffer, counted from the thread's first record. */
static inline uint64_t stream_position(const struct stream *stream, const char *at)
{
    return stream->drained + (uint64_t)(at - stream->buffer);
}

/* Adds a record with no fields. */
static inline void stream_put(struct stream *stream, uint32_t type, uint64_t time)
{
    stream_commit(stream, put_head(stream_reserve(stream), type, RASTRO_FIELDS_NONE, time));
}

/* Adds a record with one l field. */
static inline void stream_put_l(struct stream *stream, uint32_t type, uint64_t time, uint64_t value)
{
    stream_commit(stream, put_l(put_head(stream_reserve(stream), type, RASTRO_FIELDS_L, time), value));
}

#endif
