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

static bool is_old(const struct channels *channels, const struct link_end *half)
{
    return (uint32_t)(channels->births - half->birth) > channels->limit / 2;
}

/* Folds the queue's old halves into one placeholder at its head. */
static void fold_old(struct channels *channels, struct map_slot *queue)
{
    uint32_t first = first_of(channels, queue);
    struct link_end *placeholder = &channels->halves[first];
    if (!placeholder->placeholder && is_old(channels, placeholder)) {
        placeholder->placeholder = true;
        placeholder->size = 1;
        channels->given_up++;
    }
    while (placeholder->placeholder && first != queue->value &&
           is_old(channels, &channels->halves[placeholder->next])) {
        uint32_t second = placeholder->next;
        placeholder->next = channels->halves[second].next;
        placeholder->size++;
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
    /* With a channel for each message, as when tags are running numbers, the placeholders must go too. */
    for (size_t i = 0; i < queues->capacity && channels->waiting > channels->limit / 4 * 3;) {
        struct map_slot *queue = &queues->slots[i];
        if (queue->value != MAP_ABSENT && channels->halves[first_of(channels, queue)].placeholder)
            remove_first(channels, queue);
        else
            i++;
    }
}

enum meeting channels_meet(struct channels *channels, struct key key, const struct link_end *half,
                           struct link_end *partner)
{
    struct map_slot *queue = map_slot(&channels->queues, key);
    if (queue->value != MAP_ABSENT && channels->halves[queue->value].receives != half->receives) {
        struct link_end *first = &channels->halves[first_of(channels, queue)];
        *partner = *first;
        if (LIKELY(!first->placeholder) || !--first->size)
            remove_first(channels, queue);
        channels->given_up += partner->placeholder;
        return partner->placeholder ? MEETING_LOST : MEETING_PAIRED;
    }
    uint32_t index = new_half(channels);
    struct link_end *last = &channels->halves[index];
    *last = *half;
    last->birth = channels->births++;
    last->next = queue->value == MAP_ABSENT ? index : first_of(channels, queue);
    if (queue->value != MAP_ABSENT)
        channels->halves[queue->value].next = index;
    map_fill(&channels->queues, queue, key, index);
    if (UNLIKELY(channels->waiting >= channels->limit))
        give_up_old(channels);
    return MEETING_WAITS;
}

const struct link_end *channels_peek(const struct channels *channels, struct key key)
{
    uint64_t last = map_get(&channels->queues, key);
    return last == MAP_ABSENT ? NULL : &channels->halves[channels->halves[last].next];
}

void channels_count_unpaired(struct channels *channels, const struct link_end *half)
{
    struct key key = {half->value, half->receives, 0};
    uint64_t before = map_get(&channels->unpaired, key);
    map_set(&channels->unpaired, key, before == MAP_ABSENT ? 1 : before + 1);
}

void channels_finish(struct channels *channels)
{
    for (size_t i = 0; i < channels->queues.capacity; i++) {
        uint64_t last = channels->queues.slots[i].value;
        for (uint64_t at = last; at != MAP_ABSENT;) {
            const struct link_end *half = &channels->halves[at];
            if (!half->placeholder)
                channels_count_unpaired(channels, half);
            at = half->next == last ? MAP_ABSENT : half->next;
        }
    }
    map_free(&channels->queues);
    free(channels->halves);
    channels->halves = NULL;
}
