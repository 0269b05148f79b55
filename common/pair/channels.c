#include "common/pair/channels.h"

static uint32_t new_half(struct channels *channels)
{
    channels->waiting++;
    if (channels->free_list) {
        uint32_t index = channels->free_list - 1;
        channels->free_list = channels->halves[index].next;
        return index;
    }
    if (channels->used == channels->capacity) { /* Not GROW_TO, which would touch pages ahead of their use. */
        channels->capacity = MAX(2 * channels->capacity, 64);
        channels->halves = mem_resize(channels->halves, channels->capacity, sizeof *channels->halves);
    }
    return (uint32_t)channels->used++;
}

static void free_half(struct channels *channels, uint32_t index)
{
    channels->halves[index].next = channels->free_list;
    channels->free_list = index + 1;
    channels->waiting--;
}

static uint32_t first_of(const struct channels *channels, const struct map_slot *queue)
{
    return channels->halves[queue->value].next;
}

static void remove_first(struct channels *channels, struct map_slot *queue)
{
    uint32_t first = first_of(channels, queue);
    if (first == queue->value)
        map_erase(&channels->queues, queue);
    else
        channels->halves[queue->value].next = channels->halves[first].next;
    free_half(channels, first);
}

static bool is_old(const struct channels *channels, const struct half *half)
{
    return (uint32_t)(channels->births - half->birth) > channels->limit / 2;
}

/* Folds the queue's old halves into one ghost at its head. */
static void fold_old(struct channels *channels, struct map_slot *queue)
{
    uint32_t first = first_of(channels, queue);
    struct half *ghost = &channels->halves[first];
    if (!ghost->ghost && is_old(channels, ghost)) {
        ghost->ghost = true;
        ghost->size = 1;
        channels->given_up++;
    }
    while (ghost->ghost && first != queue->value && is_old(channels, &channels->halves[ghost->next])) {
        uint32_t second = ghost->next;
        ghost->next = channels->halves[second].next;
        ghost->size++;
        channels->given_up++;
        queue->value = second == queue->value ? first : queue->value;
        free_half(channels, second);
    }
}

static void give_up_old(struct channels *channels)
{
    struct map *queues = &channels->queues;
    for (size_t i = 0; i < queues->capacity; i++)
        if (queues->slots[i].value != MAP_ABSENT)
            fold_old(channels, &queues->slots[i]);
    /* With a channel for each message, as when tags are running numbers, the ghosts must go too. */
    for (size_t i = 0; i < queues->capacity && channels->waiting > channels->limit / 4 * 3;) {
        struct map_slot *queue = &queues->slots[i];
        if (queue->value != MAP_ABSENT && channels->halves[first_of(channels, queue)].ghost)
            remove_first(channels, queue);
        else
            i++;
    }
}

enum meeting channels_meet(struct channels *channels, struct key key, const struct half *half,
                           struct half *partner)
{
    if (UNLIKELY(channels->waiting >= channels->limit))
        give_up_old(channels);
    struct map_slot *queue = map_slot(&channels->queues, key);
    if (queue->value != MAP_ABSENT && channels->halves[queue->value].receives != half->receives) {
        struct half *first = &channels->halves[first_of(channels, queue)];
        *partner = *first;
        if (LIKELY(!first->ghost) || !--first->size)
            remove_first(channels, queue);
        channels->given_up += partner->ghost;
        return partner->ghost ? MEETING_LOST : MEETING_PAIRED;
    }
    uint32_t index = new_half(channels);
    struct half *last = &channels->halves[index];
    *last = *half;
    last->birth = channels->births++;
    last->next = queue->value == MAP_ABSENT ? index : first_of(channels, queue);
    if (queue->value != MAP_ABSENT)
        channels->halves[queue->value].next = index;
    map_fill(&channels->queues, queue, key, index);
    return MEETING_WAITS;
}

const struct half *channels_peek(const struct channels *channels, struct key key)
{
    uint64_t last = map_get(&channels->queues, key);
    return last == MAP_ABSENT ? NULL : &channels->halves[channels->halves[last].next];
}

void channels_finish(struct channels *channels)
{
    for (size_t i = 0; i < channels->queues.capacity; i++) {
        uint64_t last = channels->queues.slots[i].value;
        for (uint64_t at = last; at != MAP_ABSENT;) {
            const struct half *half = &channels->halves[at];
            channels->lonely[half->link][half->receives] += !half->ghost;
            at = half->next == last ? MAP_ABSENT : half->next;
        }
    }
    map_free(&channels->queues);
    free(channels->halves);
    channels->halves = NULL;
}
