#include "common/clocks/mover.h"

/* Past these bounds, the last stage still moves the arrow's end, but not the states around it, and a warning
 * counts it. */
enum {
    RECENT = 1 << 18,    /* A move may make earlier messages early too. So many of them are checked again. */
    MAX_MOVES = 1 << 22, /* A later receive keeps its time, and only its arrow is mended. */
    /* Checking stops once it has looked at FREE_WORK messages, and at WORK_PER_MESSAGE more for each one. */
    WORK_PER_MESSAGE = 64,
    FREE_WORK = 1 << 26
};

/* Returns from when on the receiver's timeline has moved, or INT64_MAX. */
static int64_t move_if_early(struct mover *mover, const struct timeline_message *message)
{
    int64_t start = correction_moved(mover->correction, message->from, message->start);
    int64_t end = correction_moved(mover->correction, message->to, message->end);
    if (end >= start)
        return INT64_MAX;
    mover->farthest = MAX(mover->farthest, start - message->end);
    if (mover->count++ >= MAX_MOVES)
        return INT64_MAX;
    return correction_add_move(mover->correction, message->to, (struct move){end, start});
}

void mover_take(struct mover *mover, struct timeline_message message)
{
    if (!mover->recent)
        mover->recent = mem_zeroed(RECENT, sizeof *mover->recent);
    mover->recent[mover->seen++ % RECENT] = message;
    for (int64_t since = move_if_early(mover, &message); since != INT64_MAX;) {
        uint64_t first = mover->seen;
        while (first && mover->seen - first < RECENT &&
               MAX(mover->recent[(first - 1) % RECENT].start, mover->recent[(first - 1) % RECENT].end) >=
                   since &&
               mover->work++ < FREE_WORK + WORK_PER_MESSAGE * mover->seen)
            first--;
        for (since = INT64_MAX; first < mover->seen; first++) {
            int64_t moved = move_if_early(mover, &mover->recent[first % RECENT]);
            since = MIN(since, moved);
        }
    }
}
