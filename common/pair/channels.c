#include "common/pair/channels.h"

static bool is_old(const struct channels *channels, const struct link_end *half)
{
    return (uint32_t)(channels->births - half->birth) > channels->limit / 2;
}

/* Folds the queue's old halves into one placeholder at its head. */
static void fold_old(struct channels *channels, struct map_slot *queue)
{
    uint32_t first = channels_first_of(channels, queue);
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
        channels_free_half(channels, second);
    }
}

void channels_give_up_old(struct channels *channels)
{
    struct map *queues = &channels->queues;
    for (size_t i = 0; i < queues->capacity; i++)
        if (queues->slots[i].value != MAP_ABSENT)
            fold_old(channels, &queues->slots[i]);
    /* With a channel for each message, as when tags are running numbers, the placeholders must go too. */
    for (size_t i = 0; i < queues->capacity && channels->waiting > channels->limit / 4 * 3;) {
        struct map_slot *queue = &queues->slots[i];
        if (queue->value != MAP_ABSENT && channels->halves[channels_first_of(channels, queue)].placeholder)
            channels_remove_first(channels, queue);
        else
            i++;
    }
}

void channels_grow(struct channels *channels)
{
    channels->capacity =
        MAX(2 * channels->capacity, 64); /* Not GROW_TO, which would touch pages ahead of their use. */
    channels->halves = mem_resize(channels->halves, channels->capacity, sizeof *channels->halves);
}

bool channels_have_receive(const struct channels *channels, int64_t from, int64_t to)
{
    for (size_t i = 0; i < channels->queues.capacity; i++) {
        uint64_t last = channels->queues.slots[i].value;
        for (uint64_t at = last; at != MAP_ABSENT && channels->halves[at].receives;) {
            const struct link_end *half = &channels->halves[at];
            if (!half->placeholder && half->time >= from && half->time <= to)
                return true;
            at = half->next == last ? MAP_ABSENT : half->next;
        }
    }
    return false;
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
