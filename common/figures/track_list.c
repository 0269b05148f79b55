#include "common/figures/track_list.h"

#include <string.h>

enum {
    SORT_WORDS = 6
};

struct placing {
    uint64_t words[SORT_WORDS];
    struct listed_track listed;
};

static uint32_t host_container(const struct layout *layout, uint32_t container)
{
    while (container && layout->containers[container].kind != CONTAINER_HOST)
        container = layout->containers[container].parent;
    return container;
}

static struct placing placing_of(const struct layout *layout, uint32_t id, struct plain_names *plain)
{
    uint32_t index = layout->placed[id];
    const struct track *track = track_at(layout->defs, id);
    const struct track *timeline = track_at(layout->defs, track->owner);
    struct listed_track listed = {plain ? plain_container_name(plain, index) : layout->containers[index].name,
                                  id, track->process, track == timeline};
    if (track->process == NONE)
        return (struct placing){{UINT64_MAX, index, track->owner, track != timeline}, listed};
    const struct process *process = process_at(layout->defs, track->process);
    return (struct placing){{host_container(layout, index), process->application, process->rank,
                             timeline->kind, timeline->number, track != timeline},
                            listed};
}

static int compare_placings(const void *left, const void *right)
{
    const struct placing *a = left, *b = right;
    for (size_t i = 0; i < SORT_WORDS; i++)
        if (a->words[i] != b->words[i])
            return COMPARE(a->words[i], b->words[i]);
    int order = strcmp(a->listed.name, b->listed.name);
    return order ? order : COMPARE(a->listed.track, b->listed.track);
}

struct track_list track_list_of(const struct layout *layout, struct plain_names *plain)
{
    struct track_list list = {0};
    struct placing *placings = mem_zeroed(layout->placed_capacity, sizeof *placings);
    for (uint32_t i = 0; i < layout->placed_capacity; i++)
        if (layout->placed[i] && track_at(layout->defs, i)->kind <= TRACK_SIDE)
            placings[list.count++] = placing_of(layout, i, plain);
    qsort(placings, list.count, sizeof *placings, compare_placings);

    list.items = mem_zeroed(list.count, sizeof *list.items);
    for (size_t i = 0; i < list.count; i++) {
        struct listed_track listed = list.items[i] = placings[i].listed;
        list.ranks += listed.process != NONE && (!i || listed.process != list.items[i - 1].process);
        list.timelines += listed.timeline;
        list.devices += track_is_on_gpu(track_at(layout->defs, listed.track));
    }
    free(placings);
    return list;
}

void track_list_free(struct track_list *list)
{
    free(list->items);
}

size_t track_list_rank_end(const struct track_list *list, size_t start)
{
    size_t end = start + 1;
    uint32_t process = list->items[start].process;
    while (end < list->count && list->items[end].process == process &&
           (process != NONE || !list->items[end].timeline))
        end++;
    return end;
}
