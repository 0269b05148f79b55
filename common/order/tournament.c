#include "common/order/tournament.h"

#include <string.h>

void tournament_open(struct tournament *tournament, size_t players)
{
    unsigned bits = 1;
    while ((size_t)1 << bits < players)
        bits++;
    tournament_set_depth(tournament, bits);
    tournament->losers = mem_resize(tournament->losers, tournament->leaves, sizeof(uint64_t));
    tournament->keys = mem_resize(tournament->keys, tournament->leaves, sizeof(uint64_t));
    memset(tournament->keys, 0xff, tournament->leaves * sizeof(uint64_t));
}

static uint64_t play(struct tournament *tournament, size_t node)
{
    if (node >= tournament->leaves) {
        size_t player = node - tournament->leaves;
        return tournament_pack(tournament, player, tournament->keys[player]);
    }
    uint64_t left = play(tournament, 2 * node), right = play(tournament, 2 * node + 1);
    tournament->losers[node] = MAX(left, right);
    return MIN(left, right);
}

size_t tournament_start(struct tournament *tournament)
{
    uint64_t least = KEY_OUT;
    for (size_t i = 0; i < tournament->leaves; i++)
        least = MIN(least, tournament->keys[i]);
    if (least == KEY_OUT)
        return NO_WINNER;
    tournament->base = MIN(least, KEY_OUT - tournament->ceiling); /* So that KEY_OUT is at the ceiling. */
    return play(tournament, 1) & (tournament->leaves - 1);
}

void tournament_free(struct tournament *tournament)
{
    free(tournament->losers);
    free(tournament->keys);
}
