#include "libaky/mpi/call.h"

#include "libaky/mpi/orphans.h"
#include "libaky/mpi/sites.h"

struct stream *plain_enter(uint32_t type)
{
    if (this_thread.depth || !atomic_load_explicit(&tracer.in_mpi, memory_order_relaxed))
        return NULL;
    struct stream *stream = stream_get();
    if (!stream)
        return NULL;
    open_calls_push(type, 0);
    if (!tracer.skipped[type]) {
        struct call call = {stream, type, .site = site_of_call(stream)};
        call.time = this_thread.open->time = stream_time(stream);
        call_enter(&call);
    }
    return stream;
}

void plain_leave(struct stream *stream, uint32_t type)
{
    if (!stream || !open_calls_returned(type))
        return;
    if (!tracer.skipped[type])
        stream_put(stream, type + 1, stream_time(stream));
    this_thread.depth--;
}

bool call_open(struct call *call, uint32_t type)
{
    call->from_fortran = this_thread.expected == type;
    this_thread.expected = 0;
    if (!atomic_load_explicit(&tracer.in_mpi, memory_order_relaxed))
        return false;
    call->stream = stream_get();
    if (!call->stream)
        return false;
    call->type = type;
    call->skipped = tracer.skipped[type];
    call->site = call->skipped ? 0 : site_of_call(call->stream);
    call->time = stream_time(call->stream);
    open_calls_push(type, call->time);
    return true;
}

int call_close(struct call *call)
{
    if (!open_calls_returned(call->type))
        return call->result;
    if (!call->skipped)
        stream_put(call->stream, call->type + 1, call->time);
    /* After the leave, or this call would seem to have waited for their messages. */
    if (UNLIKELY(atomic_load_explicit(&tracer.has_orphans, memory_order_relaxed)) && tracer.in_mpi) {
        open_calls_top()->type = open_calls_top()->undo = 0;
        orphans_check();
    }
    open_calls_pop(call->time);
    return call->result;
}
