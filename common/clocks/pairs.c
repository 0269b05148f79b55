#include "common/clocks/pairs.h"

#include <string.h>

enum {
    PAIR_MESSAGES = 24,
    FEW_PARTNERS = 32
};

static int compare_messages(const void *left, const void *right)
{
    const struct message *a = left, *b = right;
    if (a->start != b->start)
        return COMPARE(a->start, b->start);
    return COMPARE(a->duration, b->duration);
}

/* How far a message lies below the line through its neighbours. */
static double dip(struct message before, struct message at, struct message after)
{
    double share = (double)(at.start - before.start) / (double)(after.start - before.start);
    return (double)(before.duration - at.duration) + share * (double)(after.duration - before.duration);
}

/* Whatever the drift, the quickest message is on the lower convex hull. Keeps at most half of the room. */
static void keep_hull(struct clock_pair *pair)
{
    struct message *messages = pair->messages;
    qsort(messages, pair->count, sizeof *messages, compare_messages);
    uint32_t kept = 1;
    for (uint32_t i = 1; i < pair->count; i++) {
        if (messages[i].start == messages[kept - 1].start)
            continue;
        while (kept > 1 && dip(messages[kept - 2], messages[kept - 1], messages[i]) <= 0)
            kept--;
        messages[kept++] = messages[i];
    }
    for (; kept > PAIR_MESSAGES / 2; kept--) {
        uint32_t least = 1;
        for (uint32_t i = 2; i < kept - 1; i++)
            if (dip(messages[i - 1], messages[i], messages[i + 1]) <
                dip(messages[least - 1], messages[least], messages[least + 1]))
                least = i;
        memmove(&messages[least], &messages[least + 1], (kept - least - 1) * sizeof *messages);
    }
    pair->count = kept;
}

/* The way back of a pair that is kept is kept too, since an offset is best known from both ways. */
static bool has_room(struct clock_pairs *pairs, uint32_t from, uint32_t to)
{
    GROW_TO(pairs->partners, pairs->partner_capacity, MAX(from, to));
    return !pairs->limit || pairs->count < pairs->limit || pairs->partners[from].receivers < FEW_PARTNERS ||
           pairs->partners[to].senders < FEW_PARTNERS || clock_pairs_find(pairs, to, from);
}

void clock_pairs_add(struct clock_pairs *pairs, uint32_t from, uint32_t to, struct message message,
                     enum awaited awaited)
{
    struct key key = {from, to, 0};
    struct map_slot *slot = map_slot(&pairs->index, key);
    if (slot->value == MAP_ABSENT) {
        if (!has_room(pairs, from, to)) {
            pairs->incomplete = true;
            return;
        }
        pairs->partners[from].receivers++;
        pairs->partners[to].senders++;
        GROW_TO(pairs->items, pairs->capacity, pairs->count);
        pairs->items[pairs->count] = (struct clock_pair){.from = from, .to = to};
        map_fill(&pairs->index, slot, key, pairs->count++);
    }
    struct clock_pair *pair = &pairs->items[slot->value];
    if (pair->count == PAIR_MESSAGES) {
        keep_hull(pair);
    } else if (pair->count == pair->capacity) {
        pair->capacity = MIN(2 * pair->capacity + 1, PAIR_MESSAGES);
        pair->messages = mem_resize(pair->messages, pair->capacity, sizeof *pair->messages);
    }
    pair->messages[pair->count++] = message;
    pair->awaited = MAX(pair->awaited, awaited);
}

const struct clock_pair *clock_pairs_find(const struct clock_pairs *pairs, uint32_t from, uint32_t to)
{
    uint64_t index = map_get(&pairs->index, (struct key){from, to, 0});
    return index == MAP_ABSENT ? NULL : &pairs->items[index];
}

void clock_pairs_free(struct clock_pairs *pairs)
{
    for (size_t i = 0; i < pairs->count; i++)
        free(pairs->items[i].messages);
    free(pairs->items);
    free(pairs->partners);
    map_free(&pairs->index);
}
