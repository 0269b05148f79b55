#include "libaky/open_calls.h"

#include <signal.h>

enum {
    SMALLEST_STACK = 1 << 10 /* Frames that are closer than this are on one stack. */
};

/* Whether the word after a frame's address is its return address, which stays while the frame lives. */
#if defined __x86_64__ || defined __i386__ || defined __aarch64__
#define FRAMES_HOLD_RETURNS true
#else
#define FRAMES_HOLD_RETURNS false
#endif

static bool is_on_thread_stack(const uintptr_t *frame)
{
    const struct stream *stream = this_thread.stream;
    return stream && (uintptr_t)frame - stream->stack < stream->stack_size;
}

/* The signal stack may be an array on the thread's own. */
static bool is_on_signal_stack(void)
{
    stack_t current;
    return sigaltstack(NULL, &current) == 0 && current.ss_flags & SS_ONSTACK;
}

/* A coroutine's stack may lie anywhere, and may have been freed, so only the thread's own is read. */
static bool is_abandoned(const struct open_call *call, const uintptr_t *frame)
{
    if ((uintptr_t)frame - (uintptr_t)call->frame < SMALLEST_STACK)
        return true;
    if (!is_on_thread_stack(call->frame))
        return false;
    if ((uintptr_t)frame > (uintptr_t)call->frame && is_on_thread_stack(frame) && !is_on_signal_stack())
        return true;
    return FRAMES_HOLD_RETURNS && call->frame[1] != call->return_address;
}

/* Nothing tells when they were left. Most errors are found at once, so each ends with its last record. */
static void end_down_to(uint32_t depth)
{
    struct stream *stream = this_thread.stream;
    while (this_thread.depth > depth) {
        const struct open_call *call = open_calls_top();
        if (call->undo == RASTRO_SEND_CANCELLED)
            tracer.flags |= RASTRO_FLAG_CANCELS_SENDS;
        if (stream && call->undo == RASTRO_WITHDRAWN)
            stream_replace_header(stream, call->undo_id, call->undo_header);
        else if (stream && call->undo)
            stream_put_l(stream, call->undo, call->time, call->undo_id);
        if (stream && call->type && !tracer.skipped[call->type])
            stream_put(stream, call->type + 1, call->time);
        this_thread.expected = 0;
        open_calls_pop(call->time);
    }
}

void open_calls_end_abandoned(const uintptr_t *frame)
{
    if (this_thread.depth > MAX_OPEN_CALLS)
        return;
    for (uint32_t depth = 0; depth < this_thread.depth; depth++)
        if (is_abandoned(&this_thread.open[depth], frame))
            end_down_to(depth);
}

bool open_calls_end_inside(uint32_t type)
{
    uint32_t depth = this_thread.depth;
    if (depth > MAX_OPEN_CALLS)
        return true;
    while (depth && this_thread.open[depth - 1].type != type)
        depth--;
    if (depth)
        end_down_to(depth);
    return depth;
}
