/*
 * A loser tree: which of many players has the least (key, player), in one pass from a leaf to the root.
 * Both are packed in one word, so that a match is a minimum and a maximum, with no branch to mispredict.
 * A key too far above `base` to fit is held at the ceiling, and the tree is rebuilt when such a one wins.
 */
#ifndef TOPAJE_TOURNAMENT_H
#define TOPAJE_TOURNAMENT_H

#include "common/base/mem.h"

#define KEY_OUT UINT64_MAX /* Of a player that has left. */
#define NO_WINNER SIZE_MAX

struct tournament {
    uint64_t *keys; /* A player's key never decreases. */
    uint64_t *losers;
    size_t leaves; /* 2^bits, so that every replay takes as many steps. */
    unsigned bits;
    uint64_t base, ceiling;
};

static ALWAYS_INLINE void tournament_set_depth(struct tournament *tournament, unsigned bits)
{
    tournament->bits = bits;
    tournament->leaves = (size_t)1 << bits;
    tournament->ceiling = (uint64_t)INT64_MAX >> bits;
}

/* Every player is out until the caller sets its key. The tournament starts zeroed, and may be used again. */
void tournament_open(struct tournament *tournament, size_t players);
/* Returns the winner. */
size_t tournament_start(struct tournament *tournament);
void tournament_free(struct tournament *tournament);

static inline uint64_t tournament_pack(const struct tournament *tournament, size_t player, uint64_t key)
{
    return MIN(key - tournament->base, tournament->ceiling) << tournament->bits | player;
}

/* Takes the last winner with its new key, also packed. Returns the next, or NO_WINNER if it takes
 * tournament_start(). With a constant depth, the matches need no loop. */
static ALWAYS_INLINE size_t tournament_replay_packed(const struct tournament *tournament, size_t player,
                                                     uint64_t key, uint64_t packed)
{
    int64_t *losers = (int64_t *)tournament->losers, best = (int64_t)packed; /* Signed is quicker on Intel. */
    size_t node = tournament->leaves + player;
    tournament->keys[player] = key;
#pragma GCC unroll 6
    for (unsigned level = 0; level < tournament->bits; level++) {
        int64_t other = losers[node /= 2], both = other ^ best;
        best = MIN(other, best);
#ifdef __clang__
        __asm__("" : "+r"(best)); /* Or clang makes a branch of it. */
#endif
        losers[node] = both ^ best;
    }
    return LIKELY((uint64_t)best < tournament->ceiling << tournament->bits)
               ? (size_t)best & (tournament->leaves - 1)
               : NO_WINNER;
}

static inline size_t tournament_replay(const struct tournament *tournament, size_t player, uint64_t key)
{
    return tournament_replay_packed(tournament, player, key, tournament_pack(tournament, player, key));
}

#endif
