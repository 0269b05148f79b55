#include "common/write/perfetto/samples.h"

#include "common/write/digits.h"

static void write_value(struct packets *packets, uint64_t uuid, int64_t time, struct number number,
                        const struct event *with_attributes)
{
    if (number.form == NUMBER_INTEGER || (number.form == NUMBER_WHOLE && number.whole <= INT64_MAX))
        proto_varint(&packets->fields, TRACK_EVENT_INTEGER, number.whole);
    else
        proto_fixed(&packets->fields, TRACK_EVENT_REAL, number_real(number_as_real(number)).whole);
    if (with_attributes && with_attributes->attributes)
        packets_add_attributes(packets, with_attributes, 0);
    packets_write_gathered(packets, (struct track_event){time, TRACK_COUNTER, NONE, .uuid = uuid});
}

static void write_instant(struct packets *packets, uint64_t uuid, const struct event *event)
{
    if (event->value == NONE) {
        char text[64];
        proto_bytes(&packets->fields, TRACK_EVENT_NAME, text,
                    (size_t)(put_number(text, event->sample.number) - text));
    }
    if (event->attributes)
        packets_add_attributes(packets, event, 0);
    packets_write_gathered(packets,
                           (struct track_event){event->time, TRACK_INSTANT, event->value, .uuid = uuid});
}

static struct amount_counter *amount_counter_for(struct samples *samples, uint64_t uuid,
                                                 const struct event *event)
{
    uint64_t index = map_get(&samples->index, (struct key){uuid, 0, 0});
    if (index == MAP_ABSENT) {
        map_set(&samples->index, (struct key){uuid, 0, 0}, index = samples->count++);
        GROW_TO(samples->counters, samples->capacity, index);
        samples->counters[index] = (struct amount_counter){
            uuid, tracks_add_rates(samples->tracks, event->track, event->sample.type),
            .meaning = type_at(samples->tracks->layout->defs, event->sample.type)->samples};
    }
    return &samples->counters[index];
}

/* Nothing is known from that time on, and a counter track has no gaps. */
static void write_zeros(struct packets *packets, const struct amount_counter *counter, int64_t time)
{
    if (counter->meaning == SAMPLE_AMOUNT_SINCE)
        write_value(packets, counter->amounts, time, number_whole(0), NULL);
    write_value(packets, counter->rates, time, number_whole(0), NULL);
}

static void write_amount(struct packets *packets, struct amount_counter *counter, const struct event *event)
{
    struct amount amount;
    bool first = !counter->latest.known,
         ends = amount_ends(&counter->latest, counter->meaning, event, &amount);
    /* The interval of a first amount has no known start, so it gets no length. */
    if (counter->meaning == SAMPLE_AMOUNT_UNTIL || (first && !event->sample.age))
        write_value(packets, counter->amounts, event->time, event->sample.number, event);
    else if (ends)
        write_value(packets, counter->amounts, amount.from, amount.number, event);
    if (ends && amount.length)
        write_value(packets, counter->rates, amount.from,
                    number_real(number_as_real(amount.number) * 1e9 / (double)amount.length), NULL);
    else if (!ends && !first)
        write_zeros(packets, counter, amount.from);
}

void samples_write(struct samples *samples, const struct event *event)
{
    struct packets *packets = samples->tracks->packets;
    uint64_t uuid = tracks_for_samples(samples->tracks, event->track, event->sample.type);
    if (event->kind == EVENT_INSTANT)
        write_instant(packets, uuid, event);
    else if (type_at(samples->tracks->layout->defs, event->sample.type)->samples == SAMPLE_HOLDS)
        write_value(packets, uuid, event->time, event->sample.number, event);
    else
        write_amount(packets, amount_counter_for(samples, uuid, event), event);
}

void samples_close(struct samples *samples)
{
    for (size_t i = 0; i < samples->count; i++)
        write_zeros(samples->tracks->packets, &samples->counters[i], samples->counters[i].latest.time);
    free(samples->counters);
    map_free(&samples->index);
}
