#include "common/clocks/early.h"

/* Past these bounds, the last stage still moves the arrow's end, but not the states around it. */
enum {
    RECENT = 1 << 18,
    MAX_MOVES = 1 << 22,
    WORK_PER_MESSAGE = 64,
    FREE_WORK = 1 << 26
};

/* Returns from when on the receiver's timeline has moved, or INT64_MAX. */
static int64_t move_if_early(struct early *early, const struct recent *message)
{
    int64_t start = correction_moved(&early->moves, message->from, message->start);
    int64_t end = correction_moved(&early->moves, message->to, message->end);
    if (end >= start)
        return INT64_MAX;
    early->farthest = MAX(early->farthest, start - message->end);
    if (early->count++ >= MAX_MOVES)
        return INT64_MAX;
    return correction_add_move(&early->moves, message->to, (struct move){end, start});
}

void early_take(struct early *early, struct recent message)
{
    if (!early->recent)
        early->recent = mem_zeroed(RECENT, sizeof *early->recent);
    early->recent[early->seen++ % RECENT] = message;
    for (int64_t since = move_if_early(early, &message); since != INT64_MAX;) {
        uint64_t first = early->seen;
        while (first && early->seen - first < RECENT &&
               MAX(early->recent[(first - 1) % RECENT].start, early->recent[(first - 1) % RECENT].end) >=
                   since &&
               early->work++ < FREE_WORK + WORK_PER_MESSAGE * early->seen)
            first--;
        for (since = INT64_MAX; first < early->seen; first++) {
            int64_t moved = move_if_early(early, &early->recent[first % RECENT]);
            since = MIN(since, moved);
        }
    }
}

void early_free(struct early *early)
{
    correction_free(&early->moves);
    free(early->recent);
}
