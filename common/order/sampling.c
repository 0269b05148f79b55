#include "common/order/sampling.h"

#include "common/io/input.h"

enum {
    LEAST_BYTES = 1 << 22, /* Of a file that is sampled. */
    END_SHARE = 64,        /* The head and the tail are each one such part of it, */
    LEAST_END = 1 << 18,   /* or this many bytes. */
    SAMPLES = 32,
    SAMPLE_EVENTS = 8,
};

enum track_use {
    TRACK_UNSEEN,
    TRACK_IDLE, /* A side track with nothing but ends of states. */
    TRACK_USED,
};

/* What the head has shown. */
struct guess {
    uint8_t *tracks; /* See enum track_use. */
    size_t track_count;
    uint32_t type_count;
    int64_t first;
    int64_t tail; /* The time of the tail's first record that is no link; INT64_MAX while there is none. */
    bool past_samples;
};

static uint64_t end_bytes(const struct input *input)
{
    return (uint64_t)MAX(input_size(input) / END_SHARE, LEAST_END);
}

bool sampling_has_head(const struct source_stream *stream)
{
    const struct input *input = stream->source->reading->seekable;
    return input && input_size(input) >= LEAST_BYTES && input_offset(input) >= end_bytes(input);
}

/* Whether a type's values nest can only be told from all of them. */
static bool has_guessed_type(const struct defs *defs)
{
    for (uint32_t i = 0; i < defs->types.count; i++)
        if (type_at(defs, i)->guessed)
            return true;
    return false;
}

static struct guess *guess_from(const struct survey *survey, const struct defs *defs)
{
    struct guess *guess = mem_zeroed(1, sizeof *guess);
    *guess =
        (struct guess){mem_zeroed(survey->count, 1), survey->count, defs->types.count, .tail = INT64_MAX};
    int64_t last;
    survey_span(survey, &guess->first, &last);
    for (uint32_t i = 0; i < survey->count; i++) {
        if (survey->tracks[i].first > survey->tracks[i].last)
            continue;
        guess->tracks[i] = survey->tracks[i].used ? TRACK_USED : TRACK_IDLE;
        guess->tracks[track_at(defs, i)->owner] = TRACK_USED;
    }
    return guess;
}

void sampling_skip_to_tail(struct source_stream *stream, struct events *scratch)
{
    struct source *source = stream->source;
    const struct input *input = source->reading->seekable;
    if (order_late_count(stream->order) || has_guessed_type(source->reading->defs))
        return;
    source->guess = guess_from(&source->survey, source->reading->defs);
    size_t want = source->want;
    source->want = SAMPLE_EVENTS;
    uint64_t tail = (uint64_t)input_size(input) - end_bytes(input);
    for (uint64_t i = 1; i <= SAMPLES && !stream->ended; i++) {
        if (tail / SAMPLES * i > input_offset(input) + INPUT_BLOCK)
            source->format->seek(source->reader, tail / SAMPLES * i);
        if (i < SAMPLES && source_stream_fetch(stream, scratch))
            order_sift(stream->order, scratch);
    }
    source->want = want;
    source->guess->past_samples = true;
}

/* An event after the tail's start was surveyed: anywhere before the tail, it would have made that start late.
 */
static inline bool is_foreseen(const struct guess *guess, const struct event *event)
{
    if (UNLIKELY(event->kind == EVENT_LINK))
        return MAX(event->track, event->link.to) < guess->track_count && link_place(event) >= guess->first;
    uint32_t is_sample = (event->kind == EVENT_COUNTER) | (event->kind == EVENT_INSTANT);
    uint32_t type = event->sample.type & -is_sample; /* With no branch, since kinds cannot be predicted. */
    return LIKELY(event->track < guess->track_count &&
                  (guess->tracks[event->track] == TRACK_USED ||
                   (guess->tracks[event->track] == TRACK_IDLE && event->value == NONE)) &&
                  type < guess->type_count) ||
           event->time > guess->tail;
}

void sampling_check(const struct source_stream *stream, const struct events *batch)
{
    const struct source *source = stream->source;
    struct guess *guess = source->guess;
    bool in_tail = guess->past_samples && stream->skimming;
    for (size_t i = 0; in_tail && guess->tail == INT64_MAX && i < batch->count; i++)
        if (batch->items[i].kind != EVENT_LINK && !(batch->items[i].flags & FLAG_SURVEY))
            guess->tail = batch->items[i].time;
    bool right = !order_late_count(stream->order) && !source->reading->learnt_late && !source->ticks.strayed;
    const struct guess fixed = *guess;
    for (const struct event *event = batch->items, *end = event + batch->count; right && event < end; event++)
        right = is_foreseen(&fixed, event);
    if (!right)
        diagnostics_refuse(source->reading->diagnostics, "the trace is not as its samples suggest");
}

void sampling_free(struct guess *guess)
{
    if (guess)
        free(guess->tracks);
    free(guess);
}
