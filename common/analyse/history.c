#include "common/analyse/history.h"

bool history_has_activity(const struct history *history)
{
    return history->layers[LAYER_ACTIVITY].changes.block;
}

static bool bounds_life(const struct history *history, enum layer layer)
{
    if (history_has_activity(history))
        return layer == LAYER_ACTIVITY;
    return layer != LAYER_TRACER && history->layers[layer].changes.block;
}

int64_t history_start(const struct history *history)
{
    int64_t start = history_end(history);
    for (enum layer layer = 0; layer < LAYERS; layer++)
        if (bounds_life(history, layer))
            start = MIN(start, history->layers[layer].first);
    return start;
}

int64_t history_end(const struct history *history)
{
    int64_t end = 0;
    for (enum layer layer = 0; layer < LAYERS; layer++)
        if (bounds_life(history, layer))
            end = MAX(end, history->layers[layer].last);
    return end;
}

static inline void prepare_to_read(struct history *history, int64_t time)
{
    if (UNLIKELY(!history->reading || time > history->read_to))
        for (enum layer layer = 0; layer < LAYERS; layer++)
            journal_rewind(history->file, &history->layers[layer].changes);
    history->reading = true;
    history->read_to = time;
}

static inline struct state_change change_before(struct history *history, enum layer layer, int64_t time)
{
    struct journal *changes = &history->layers[layer].changes;
    for (const struct state_change *change; (change = journal_peek(history->file, changes, sizeof *change));
         journal_take(history->file, changes, sizeof *change))
        if (change->time < time)
            return *change;
    return (struct state_change){INT64_MIN, NONE};
}

struct state_change history_state_before(struct history *history, int64_t time)
{
    prepare_to_read(history, time);
    struct state_change state = {INT64_MIN, NONE};
    for (enum layer layer = 0; layer < LAYERS && state.value == NONE; layer++) {
        struct state_change change = change_before(history, layer, time);
        state = (struct state_change){MAX(state.time, change.time), change.value};
    }
    return state;
}

uint32_t history_function_before(struct history *history, int64_t time)
{
    prepare_to_read(history, time);
    return change_before(history, LAYER_FUNCTIONS, time).value;
}

int64_t history_change_before(struct history *history, int64_t time)
{
    prepare_to_read(history, time);
    int64_t latest = INT64_MIN;
    for (enum layer layer = 0; layer < LAYERS; layer++) {
        struct state_change change = change_before(history, layer, time);
        latest = MAX(latest, change.time);
    }
    return latest;
}

void history_add_states(struct history *history, struct weighted_span span, int64_t resume_at, double *times)
{
    struct journal_place places[LAYERS];
    history_change_before(history, resume_at);
    for (enum layer layer = 0; layer < LAYERS; layer++)
        places[layer] = history->layers[layer].changes.place;
    while (span.to > span.from) {
        struct state_change state = history_state_before(history, span.to);
        int64_t since = MAX(state.time, span.from);
        times[(uint32_t)(state.value + 1)] += span.weight * (double)(span.to - since);
        span.to = since;
    }
    for (enum layer layer = 0; layer < LAYERS; layer++)
        journal_go_to(history->file, &history->layers[layer].changes, places[layer]);
    history->read_to = resume_at;
}

void history_free(struct history *history)
{
    for (enum layer layer = 0; layer < LAYERS; layer++)
        journal_free(&history->layers[layer].changes);
}
