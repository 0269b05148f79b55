#include "common/write/html/counters.h"

#include <math.h>

static struct counter_point merged(const struct counter_series *series, struct counter_point earlier,
                                   struct counter_point point)
{
    if (series->meaning == SAMPLE_HOLDS) {
        point.low = MIN(point.low, earlier.low);
        point.high = MAX(point.high, earlier.high);
    } else {
        point.value += earlier.value;
        point.from = earlier.from;
        point.length += earlier.length;
    }
    return point;
}

static void append(struct counter_series *series, struct counter_point point)
{
    if (series->count &&
        series->points[series->count - 1].time >> series->shift == point.time >> series->shift)
        point = merged(series, series->points[--series->count], point);
    GROW_TO(series->points, series->capacity, series->count);
    series->points[series->count++] = point;
}

static void thin(struct counter_series *series, size_t limit)
{
    while (series->count > limit) {
        size_t count = series->count;
        series->shift++;
        series->count = 0;
        for (size_t i = 0; i < count; i++)
            append(series, series->points[i]);
    }
}

static void share_points(struct counters *counters)
{
    size_t limit = SERIES_POINTS;
    while (limit * counters->count > COUNTER_POINTS)
        limit /= 2;
    for (size_t i = 0; limit != counters->limit && i < counters->count; i++) {
        struct counter_series *series = &counters->series[i];
        thin(series, limit);
        series->capacity = MAX(series->count, 1);
        series->points = mem_resize(series->points, series->capacity, sizeof *series->points);
    }
    counters->limit = limit;
}

static struct counter_series *series_for(struct counters *counters, const struct event *sample)
{
    struct key key = {sample->track, sample->sample.type, 0};
    struct map_slot *slot = map_slot(&counters->index, key);
    if (UNLIKELY(slot->value == MAP_ABSENT)) {
        counters->full = counters->count == COUNTER_SERIES;
        if (counters->full)
            return NULL;
        map_fill(&counters->index, slot, key, counters->count);
        counters->series[counters->count++] =
            (struct counter_series){.track = sample->track,
                                    .type = sample->sample.type,
                                    .meaning = type_at(counters->defs, sample->sample.type)->samples};
        share_points(counters);
    }
    return &counters->series[slot->value];
}

static struct counter_point point_of_amount(const struct counters *counters, struct amount amount)
{
    return (struct counter_point){(uint64_t)(amount.to - counters->origin), number_as_real(amount.number),
                                  .from = (uint64_t)(amount.from - counters->origin),
                                  .length = (uint64_t)amount.length};
}

void counters_add(struct counters *counters, const struct event *sample)
{
    double value = number_as_real(sample->sample.number);
    struct counter_series *series = isfinite(value) ? series_for(counters, sample) : NULL;
    struct amount amount;
    if (!series)
        return;
    if (series->meaning == SAMPLE_HOLDS)
        append(series, (struct counter_point){(uint64_t)(sample->time - counters->origin), value,
                                              .low = value, .high = value});
    else if (amount_ends(&series->latest, series->meaning, sample, &amount))
        append(series, point_of_amount(counters, amount));
    thin(series, counters->limit);
}

void counters_finish(struct counters *counters, const struct layout *layout)
{
    for (size_t i = 0; i < counters->count; i++) {
        struct counter_series *series = &counters->series[i];
        if (series->meaning != SAMPLE_AMOUNT_UNTIL)
            continue;
        int64_t end = MAX(layout->containers[layout->placed[series->track]].end, series->latest.time);
        GROW_TO(series->points, series->capacity, series->count);
        series->points[series->count++] =
            point_of_amount(counters, (struct amount){series->latest.number, series->latest.time, end, 0});
    }
}

void counters_free(struct counters *counters)
{
    for (size_t i = 0; i < counters->count; i++)
        free(counters->series[i].points);
    map_free(&counters->index);
}
