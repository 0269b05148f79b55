#include "common/order/tournament.h"

static struct entrant play(struct tournament *tournament, size_t node, const uint64_t *keys, size_t players)
{
    if (node >= tournament->leaves) {
        size_t player = node - tournament->leaves;
        return (struct entrant){player < players ? keys[player] : KEY_OUT, player};
    }
    struct entrant left = play(tournament, 2 * node, keys, players);
    struct entrant right = play(tournament, 2 * node + 1, keys, players);
    tournament->losers[node] = right.key < left.key ? left : right;
    return right.key < left.key ? right : left;
}

struct entrant tournament_start(struct tournament *tournament, const uint64_t *keys, size_t players)
{
    for (tournament->leaves = 1; tournament->leaves < players;)
        tournament->leaves *= 2;
    tournament->losers = mem_resize(tournament->losers, tournament->leaves, sizeof *tournament->losers);
    return play(tournament, 1, keys, players);
}

void tournament_free(struct tournament *tournament)
{
    free(tournament->losers);
}
