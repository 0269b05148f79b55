#include "common/write/html/counters.h"

#include <math.h>

static void append(struct counter_series *series, struct counter_point point)
{
    if (series->count &&
        series->points[series->count - 1].time >> series->shift == point.time >> series->shift) {
        const struct counter_point *before = &series->points[--series->count];
        point.low = MIN(point.low, before->low);
        point.high = MAX(point.high, before->high);
    }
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
            (struct counter_series){.track = sample->track, .type = sample->sample.type};
        share_points(counters);
    }
    return &counters->series[slot->value];
}

void counters_add(struct counters *counters, const struct event *sample)
{
    double value = number_as_real(sample->sample.number);
    struct counter_series *series = isfinite(value) ? series_for(counters, sample) : NULL;
    if (!series)
        return;
    series->samples++;
    append(series, (struct counter_point){(uint64_t)(sample->time - counters->origin), value, value, value});
    thin(series, counters->limit);
}

void counters_free(struct counters *counters)
{
    for (size_t i = 0; i < counters->count; i++)
        free(counters->series[i].points);
    map_free(&counters->index);
}
