/* A thread's MPI calls in progress. An error handler can leave one by an exception or by longjmp, so that it
 * never returns. The thread's next call or probe sees that from the stack, and ends it. */
#ifndef LIBAKY_OPEN_CALLS_H
#define LIBAKY_OPEN_CALLS_H

#include "libaky/stream.h"

/* Ends the calls that the program has left, given that it now runs in that frame. */
void open_calls_end_abandoned(const uintptr_t *frame);

/* Ends the calls inside the innermost one of that type. Returns false if none of that type is open. */
bool open_calls_end_inside(uint32_t type);

/* There must be one. Calls that nest too deeply share the last place, which is never examined. */
static inline struct open_call *open_calls_top(void)
{
    uint32_t depth = this_thread.depth;
    if (UNLIKELY(depth != 1))
        return &this_thread.open[depth <= MAX_OPEN_CALLS ? depth - 1 : MAX_OPEN_CALLS];
    return this_thread.open;
}

/* Adds the call in this_thread.frame. A type of 0 is for one that has no records. */
static inline void open_calls_push(uint32_t type, uint64_t time)
{
    this_thread.depth++;
    struct open_call *call = open_calls_top();
    call->frame = this_thread.frame;
    call->return_address = call->frame[1];
    call->time = time;
    call->type = type;
    call->undo = 0;
}

/* Whether a call that returns is still open. If so, it is now the top. */
static inline bool open_calls_returned(uint32_t type)
{
    return !UNLIKELY(this_thread.depth != 1 || this_thread.open->type != type) || open_calls_end_inside(type);
}

/* Notes the time of a record that is inside the top call, if there is one. */
static inline void open_calls_reach(uint64_t time)
{
    if (UNLIKELY(this_thread.depth))
        open_calls_top()->time = time;
}

/* `time` is that of its last record, or 0 if it has none. */
static inline void open_calls_pop(uint64_t time)
{
    if (UNLIKELY(--this_thread.depth) && time)
        open_calls_top()->time = time;
}

/* If the top call never returns, it gets a record of that type and id, which takes its message back. */
static inline void open_calls_set_undo(uint32_t type, uint64_t id)
{
    struct open_call *call = open_calls_top();
    call->undo = type;
    call->undo_id = id;
}

/* The same for a send that is taken back by stream_replace_header. */
static inline void open_calls_set_withdrawal(uint64_t position, uint32_t header)
{
    open_calls_set_undo(RASTRO_WITHDRAWN, position);
    open_calls_top()->undo_header = header;
}

#endif
