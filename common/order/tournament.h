/* A loser tree: which of many players has the least (key, player), in one pass from a leaf to the root. */
#ifndef TOPAJE_TOURNAMENT_H
#define TOPAJE_TOURNAMENT_H

#include "common/base/mem.h"

/* The key of a player that has left. Real keys are below it. */
#define KEY_OUT (UINT64_MAX - 1)

struct entrant {
    uint64_t key, player;
};

struct tournament {
    struct entrant *losers;
    size_t leaves; /* A power of two, so that every replay takes as many steps. */
};

/* Returns the first winner. The tournament starts zeroed, and may be started again. */
struct entrant tournament_start(struct tournament *tournament, const uint64_t *keys, size_t players);
void tournament_free(struct tournament *tournament);

/* Takes the last winner with its new key, and returns the next. */
static inline struct entrant tournament_replay(struct tournament tournament, struct entrant best)
{
    for (size_t node = (tournament.leaves + best.player) / 2; node; node /= 2) {
        struct entrant other = tournament.losers[node];
        /* Who wins cannot be predicted, so they swap through a mask instead of a branch. */
        uint64_t swap = -(uint64_t)(other.key < best.key + (other.player < best.player));
#ifdef __clang__
        __asm__("" : "+r"(swap)); /* Or clang makes a branch of it again. */
#endif
        uint64_t keys = (other.key ^ best.key) & swap, players = (other.player ^ best.player) & swap;
        tournament.losers[node] = (struct entrant){other.key ^ keys, other.player ^ players};
        best = (struct entrant){best.key ^ keys, best.player ^ players};
    }
    return best;
}

#endif
