#include "common/pair/channels.h"

#include "common/base/prefetch.h"

static bool is_old(const struct channels *channels, const struct link_end *half)
{
    return (uint32_t)(channels->births - half->birth) > channels->limit / 2;
}

/* NULL if the queue holds only a placeholder. */
static const struct link_end *first_kept(const struct channels *channels, const struct map_slot *queue)
{
    uint32_t first = channels_first_of(channels, queue);
    if (!channels->halves[first].placeholder)
        return &channels->halves[first];
    return first == queue->value ? NULL : &channels->halves[channels->halves[first].next];
}

/* The first half that is still kept becomes the placeholder at the queue's head, or joins it. */
void channels_give_up_first(struct channels *channels, struct map_slot *queue)
{
    uint32_t first = channels_first_of(channels, queue);
    struct link_end *placeholder = &channels->halves[first];
    if (!placeholder->placeholder) {
        placeholder->placeholder = true;
        placeholder->size = 1;
        return;
    }
    uint32_t second = placeholder->next;
    placeholder->next = channels->halves[second].next;
    placeholder->place = channels->halves[second].place;
    placeholder->size++;
    queue->value = second == queue->value ? first : queue->value;
    channels_free_half(channels, second);
    prefetch(&channels->halves[placeholder->next].next); /* It is the next to go. */
}

static void give_up_old_of_queue(struct channels *channels, struct map_slot *queue)
{
    for (const struct link_end *half; (half = first_kept(channels, queue)) && is_old(channels, half);)
        channels_give_up_first(channels, queue);
}

void channels_give_up_old(struct channels *channels)
{
    struct map *queues = &channels->queues;
    for (size_t i = 0; i < queues->capacity; i++)
        if (queues->slots[i].value != MAP_ABSENT)
            give_up_old_of_queue(channels, &queues->slots[i]);
    /* With a channel for each message, as when tags are running numbers, the placeholders must go too. */
    for (size_t i = 0; i < queues->capacity && channels->waiting > channels->limit / 4 * 3;) {
        struct map_slot *queue = &queues->slots[i];
        if (queue->value != MAP_ABSENT && channels->halves[channels_first_of(channels, queue)].placeholder) {
            channels->given_up += channels->halves[channels_first_of(channels, queue)].size;
            channels_remove_first(channels, queue);
        } else {
            i++;
        }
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
    map_set(&channels->unpaired, key,
            (before == MAP_ABSENT ? 0 : before) + (half->placeholder ? half->size : 1));
}

void channels_finish(struct channels *channels)
{
    for (size_t i = 0; i < channels->queues.capacity; i++) {
        uint64_t last = channels->queues.slots[i].value;
        for (uint64_t at = last; at != MAP_ABSENT;) {
            const struct link_end *half = &channels->halves[at];
            channels_count_unpaired(channels, half);
            at = half->next == last ? MAP_ABSENT : half->next;
        }
    }
    map_free(&channels->queues);
    free(channels->halves);
    channels->halves = NULL;
}
