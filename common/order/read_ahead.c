#include "common/order/read_ahead.h"

#include <sched.h>
#include <stdatomic.h>

#include "common/base/pool.h"
#include "common/io/files.h"

enum {
    WAITING_BATCHES = 128, /* That wait, unless there are more streams. */
    MAX_DEPTH = 32,
    MAX_STREAMS = 1 << 13, /* With more, batches are too short to be worth a thread. */
    WAKE_BATCHES = 32,
};

struct ready_batch {
    struct events events;
    struct diagnostics diagnostics;
};

/* The batches of one stream. */
struct queue {
    atomic_bool claimed; /* By the thread that may read the stream. */
    atomic_bool stopped; /* The last batch is short, and only read() can go on. */
    atomic_uint filled, taken;
    struct ready_batch *batches;
};

struct read_ahead {
    const struct source *source;
    struct pool *pool;
    struct queue *queues;
    unsigned count, depth; /* The depth is a power of two. */
    unsigned asked;
    bool offered;
    atomic_uint turn;
};

static bool claim(struct queue *queue)
{
    return !atomic_exchange(&queue->claimed, true);
}

static bool has_room(const struct read_ahead *ahead, const struct queue *queue)
{
    return !queue->stopped && queue->filled - queue->taken < ahead->depth;
}

static void fill_queue(const struct read_ahead *ahead, uint32_t stream)
{
    const struct source *source = ahead->source;
    for (struct queue *queue = &ahead->queues[stream]; has_room(ahead, queue); queue->filled++) {
        struct ready_batch *batch = &queue->batches[queue->filled % ahead->depth];
        batch->events.count = 0;
        events_room(&batch->events, source->want + 4);
        source->format->read_plain(source->reader, stream, &batch->events, source->want, &batch->diagnostics);
        queue->stopped = batch->events.count < source->want || batch->diagnostics.refusal;
    }
}

static bool fill_some_queue(void *user)
{
    struct read_ahead *ahead = user;
    for (unsigned tried = 0, first = ahead->turn; tried < ahead->count; tried++) {
        uint32_t stream = (first + tried) % ahead->count;
        if (has_room(ahead, &ahead->queues[stream]) && claim(&ahead->queues[stream])) {
            ahead->turn = stream + 1;
            fill_queue(ahead, stream);
            ahead->queues[stream].claimed = false;
            return true;
        }
    }
    return false;
}

void read_ahead_open(struct source *source)
{
    struct pool *pool = source->reading->files->pool;
    size_t count = source->reading->stream_count;
    if (!source->format->read_plain || source->being_indexed || count < 2 || count > MAX_STREAMS)
        return;
    struct read_ahead *ahead = mem_zeroed(1, sizeof *ahead);
    *ahead = (struct read_ahead){source, pool, mem_zeroed(count, sizeof(struct queue)), (unsigned)count,
                                 .depth = MAX_DEPTH};
    while (ahead->depth > 1 && ahead->depth * count > WAITING_BATCHES)
        ahead->depth /= 2;
    for (size_t i = 0; i < count; i++)
        ahead->queues[i].batches = mem_zeroed(ahead->depth, sizeof(struct ready_batch));
    source->ahead = ahead;
    ahead->offered = pool_offer(pool, fill_some_queue, ahead);
}

static void take_batch(const struct read_ahead *ahead, struct queue *queue, struct events *batch)
{
    struct ready_batch *next = &queue->batches[queue->taken % ahead->depth];
    struct events used = *batch;
    *batch = next->events;
    next->events = used;
    if (next->diagnostics.flaw_count || next->diagnostics.damage_count || next->diagnostics.refusal)
        diagnostics_absorb(ahead->source->reading->diagnostics, &next->diagnostics);
    queue->taken++;
}

/* Another thread holds a claim for microseconds, which is less than it takes to sleep and wake. */
bool read_ahead_next(struct read_ahead *ahead, uint32_t stream, struct events *batch)
{
    const struct source *source = ahead->source;
    struct queue *queue = &ahead->queues[stream];
    if (++ahead->asked % WAKE_BATCHES == 0)
        pool_wake(ahead->pool);
    for (;; sched_yield()) {
        if (queue->filled != queue->taken)
            take_batch(ahead, queue, batch);
        if (batch->count >= source->want || source->reading->diagnostics->refusal)
            return true;
        if (claim(queue)) {
            if (queue->filled == queue->taken)
                break;
            queue->claimed = false;
        }
    }
    bool more = source->format->read(source->reader, stream, batch, source->want);
    queue->stopped = !more;
    queue->claimed = false;
    return more;
}

void read_ahead_close(struct source *source)
{
    struct read_ahead *ahead = source->ahead;
    if (!ahead)
        return;
    if (ahead->offered)
        pool_withdraw(ahead->pool);
    for (struct queue *queue = ahead->queues; queue < ahead->queues + ahead->count; queue++) {
        for (struct ready_batch *batch = queue->batches; batch < queue->batches + ahead->depth; batch++) {
            events_free(&batch->events);
            diagnostics_free(&batch->diagnostics);
        }
        free(queue->batches);
    }
    free(ahead->queues);
    free(ahead);
    source->ahead = NULL;
}
