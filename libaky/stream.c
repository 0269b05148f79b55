#include "libaky/stream.h"

#include <errno.h>
#include <signal.h>
#include <stdlib.h>

PER_THREAD struct thread this_thread;

/* What a thread gets back after saving. */
struct held {
    sigset_t signals;
    int cancel_state, program_errno;
};

/* A handler must not find the lock held by the thread that it interrupts, nor a cancelled thread keep it.
 * Returns false once the tracer has stopped: in a forked child, the holder may no longer exist. */
static bool lock(struct stream *stream, struct held *held)
{
    if (tracer.stopped)
        return false;
    sigset_t all;
    sigfillset(&all);
    held->program_errno = errno;
    pthread_sigmask(SIG_SETMASK, &all, &held->signals);
    pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &held->cancel_state);
    while (atomic_flag_test_and_set(&stream->saving))
        platform_sleep_ms(1);
    return true;
}

static void unlock(struct stream *stream, const struct held *held)
{
    /* The ranks of a simulation would together run out of descriptors. */
    if (SIMULATED || !stream->buffer)
        file_close(&stream->file);
    atomic_flag_clear(&stream->saving);
    pthread_setcancelstate(held->cancel_state, NULL);
    pthread_sigmask(SIG_SETMASK, &held->signals, NULL);
    errno = held->program_errno;
}

static void save_locked(struct stream *stream, bool complete)
{
    char *end = atomic_load_explicit(&stream->cursor, memory_order_acquire);
    file_append(&stream->file, stream->saved, (size_t)(end - stream->saved));
    stream->saved = end;
    /* Only a running rank may ask for the simulated time, and this may run at exit. */
    if (complete)
        file_mark_complete(&stream->file, SIMULATED ? stream->file.start_time : platform_time());
}

void stream_save(struct stream *stream, bool complete)
{
    struct held held;
    if (!lock(stream, &held))
        return;
    if (stream->buffer)
        save_locked(stream, complete);
    else if (stream->file.stage < STAGE_NAMED && stream->file.stage != tracer.stage)
        file_append(&stream->file, NULL, 0);
    unlock(stream, &held);
}

char *stream_drain(struct stream *stream)
{
    struct held held;
    if (!lock(stream, &held))
        return stream->limit; /* Nothing more will be saved, so any room will do. */
    save_locked(stream, false);
    stream->saved = stream->buffer;
    stream_commit(stream, stream->buffer);
    unlock(stream, &held);
    return stream->buffer;
}

void stream_end(void *ended)
{
    struct stream *stream = ended;
    struct held held;
    this_thread.stream = NULL;
    tracer.live_threads--;
    if (!lock(stream, &held))
        return;
    save_locked(stream, true);
    free(stream->buffer);
    free(stream->caches);
    stream->buffer = stream->caches = NULL;
    unlock(stream, &held);
}

static struct stream *create(void)
{
    tracer_start();
    if (tracer.stopped)
        return NULL;
    struct stream *stream = aligned_alloc(_Alignof(struct stream), sizeof *stream);
    char *buffer = malloc(tracer.buffer_size);
    if (!stream || !buffer) {
        free(stream);
        free(buffer);
        tracer_stop("a buffer of RST_BUFFER_SIZE bytes", ENOMEM);
        return NULL;
    }
    uint32_t thread = tracer_add_thread();
    *stream = (struct stream){
        .cursor = buffer,
        .limit = buffer + tracer.buffer_size - RECORD_MAX,
        .watch.enabled = tracer.counts_ticks,
        .buffer = buffer,
        .saved = buffer,
        .file = {.thread = thread, .start_time = platform_time(), .fd = -1},
        .next = tracer.streams,
    };
    while (!atomic_compare_exchange_weak(&tracer.streams, &stream->next, stream))
        continue;
    if (!SIMULATED)
        pthread_setspecific(tracer.thread_end, stream);
    return this_thread.stream = stream;
}

struct stream *stream_prepare(void)
{
    struct stream *stream = this_thread.stream;
    if (!stream)
        return create();
    if (tracer.stopped)
        return NULL;
    uint64_t start = stream_time(stream);
    stream_drain(stream);
    stream_put(stream, RASTRO_FLUSH_ENTER, start);
    stream_put(stream, RASTRO_FLUSH_LEAVE, stream_time(stream));
    return stream;
}
