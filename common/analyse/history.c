#include "common/analyse/history.h"

bool history_has_activity(const struct thread *thread)
{
    return thread->layers[LAYER_ACTIVITY].changes.block;
}

static bool bounds_life(const struct thread *thread, enum layer layer)
{
    return history_has_activity(thread) ? layer == LAYER_ACTIVITY
                                        : thread->layers[layer].changes.block != NULL;
}

int64_t history_start(const struct thread *thread)
{
    int64_t start = history_end(thread);
    for (enum layer layer = 0; layer < LAYERS; layer++)
        if (bounds_life(thread, layer))
            start = MIN(start, thread->layers[layer].first);
    return start;
}

int64_t history_end(const struct thread *thread)
{
    int64_t end = 0;
    for (enum layer layer = 0; layer < LAYERS; layer++)
        if (bounds_life(thread, layer))
            end = MAX(end, thread->layers[layer].last);
    return end;
}

void history_rewind(struct journal_file *file, struct thread *thread)
{
    for (enum layer layer = 0; layer < LAYERS; layer++)
        journal_rewind(file, &thread->layers[layer].changes);
}

static inline struct change change_before(struct journal_file *file, struct thread *thread, enum layer layer,
                                          int64_t time)
{
    struct journal *changes = &thread->layers[layer].changes;
    for (const struct change *change; (change = journal_peek(file, changes, sizeof *change));
         journal_take(file, changes, sizeof *change))
        if (change->time < time)
            return *change;
    return (struct change){INT64_MIN, NONE};
}

void history_add_states(struct journal_file *file, struct thread *thread, int64_t from, int64_t to,
                        __int128_t *times)
{
    while (to > from) {
        int64_t since = from;
        uint32_t value = NONE;
        for (enum layer layer = 0; layer < LAYERS && value == NONE; layer++) {
            struct change change = change_before(file, thread, layer, to);
            since = MAX(since, change.time);
            value = change.value;
        }
        times[(uint32_t)(value + 1)] += to - since;
        to = since;
    }
}

uint32_t history_function_before(struct journal_file *file, struct thread *thread, int64_t time)
{
    return change_before(file, thread, LAYER_FUNCTIONS, time).value;
}

int64_t history_change_before(struct journal_file *file, struct thread *thread, int64_t time)
{
    int64_t latest = INT64_MIN;
    for (enum layer layer = 0; layer < LAYERS; layer++) {
        struct change change = change_before(file, thread, layer, time);
        latest = MAX(latest, change.time);
    }
    return latest;
}
