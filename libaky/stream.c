#include "libaky/stream.h"

#include "libaky/signal_stack.h"
#include "libaky/writer.h"

#include <errno.h>
#include <stdlib.h>

enum {
    LARGEST_STACK = 1 << 30 /* One with no limit seems to reach over memory that is not its own. */
};

PER_THREAD struct thread this_thread;

static void save(struct stream *stream, bool complete)
{
    if (!stream->buffer) {
        file_append(&stream->file, NULL, 0);
        return;
    }
    char *end = atomic_load_explicit(&stream->cursor, memory_order_acquire);
    file_append(&stream->file, stream->saved, (size_t)(end - stream->saved));
    stream->saved = end;
    /* Only a running rank may ask for the simulated time, and this may run at exit. */
    if (complete)
        file_mark_complete(&stream->file, SIMULATED ? stream->file.start_time : platform_time());
}

void streams_save(bool complete)
{
    for (struct stream *stream = tracer.streams; stream && !tracer.stopped; stream = stream->next)
        save(stream, complete);
}

static void periodic_job(void)
{
    streams_save(false);
}

static void drain_job(void *full)
{
    struct stream *stream = full;
    save(stream, false);
    stream->drained = stream_position(stream, stream->saved);
    stream->saved = stream->buffer;
    stream_commit(stream, stream->buffer);
}

char *stream_drain(struct stream *stream)
{
    /* Once nothing more will be saved, any room will do. */
    return !tracer.stopped && writer_run(drain_job, stream) ? stream->buffer : stream->limit;
}

struct replacement {
    struct stream *stream;
    uint64_t position;
    uint32_t header;
};

static void replace_header_job(void *argument)
{
    const struct replacement *replacement = argument;
    save(replacement->stream, false);
    file_overwrite(&replacement->stream->file, replacement->position, replacement->header);
}

void stream_replace_header(struct stream *stream, uint64_t position, uint32_t header)
{
    writer_run(replace_header_job, &(struct replacement){stream, position, header});
}

static void end_job(void *ended)
{
    struct stream *stream = ended;
    save(stream, true);
    stream->buffer = NULL;
}

void stream_end(void *ended)
{
    struct stream *stream = ended;
    char *buffer = stream->buffer;
    this_thread.stream = NULL;
    if (!writer_run(end_job, stream))
        return;
    free(buffer);
    free(stream->comm_cache);
    free(stream->sites);
    signal_stack_remove(stream->signal_stack);
    writer_release();
}

/* Notes where the calling thread's stack is. */
static void find_stack(struct stream *stream)
{
    int program_errno = errno;
    pthread_attr_t attributes;
    if (!SIMULATED && pthread_getattr_np(pthread_self(), &attributes) == 0) {
        void *start;
        size_t size;
        if (pthread_attr_getstack(&attributes, &start, &size) == 0) {
            stream->stack_size = size < LARGEST_STACK ? size : LARGEST_STACK;
            stream->stack = (uintptr_t)start + size - stream->stack_size;
        }
        pthread_attr_destroy(&attributes);
    }
    errno = program_errno;
}

static struct stream *create(void)
{
    struct stream *stream = aligned_alloc(_Alignof(struct stream), sizeof *stream);
    char *buffer = malloc(tracer.buffer_size);
    if (!stream || !buffer) {
        free(stream);
        free(buffer);
        tracer_stop("a buffer of RST_BUFFER_SIZE bytes", ENOMEM);
        return NULL;
    }
    writer_hold(periodic_job);
    *stream = (struct stream){
        .cursor = buffer,
        .limit = buffer + tracer.buffer_size - RECORD_MAX,
        .watch.enabled = tracer.counts_ticks,
        .signal_stack = signal_stack_add(),
        .buffer = buffer,
        .saved = buffer,
        .file = {.thread = tracer.threads++, .start_time = platform_time(), .fd = -1},
        .next = tracer.streams,
    };
    find_stack(stream);
    while (!atomic_compare_exchange_weak(&tracer.streams, &stream->next, stream))
        continue;
    if (!SIMULATED)
        pthread_setspecific(tracer.thread_end, stream);
    return this_thread.stream = stream;
}

struct stream *stream_prepare(void)
{
    struct stream *stream = this_thread.stream;
    if (tracer.stopped) {
        tracer_print_failure();
        return NULL;
    }
    if (!stream)
        return create();
    uint64_t start = stream_time(stream);
    stream_drain(stream);
    stream_put(stream, RASTRO_FLUSH_ENTER, start);
    stream_put(stream, RASTRO_FLUSH_LEAVE, stream_time(stream));
    return stream;
}
