#include "common/index/in_force.h"

#include "common/model/last_samples.h"

struct in_force {
    struct stage stage;
    struct open_states states;
    struct last_samples samples;
    int64_t latest;
};

static void in_force_take(struct stage *stage, struct events *batch)
{
    struct in_force *in_force = (struct in_force *)stage;
    int64_t latest = in_force->latest;
    for (const struct event *event = batch->items, *end = event + batch->count; event < end; event++) {
        latest = MAX(latest, event->time);
        state_stack_follow(open_states_of(&in_force->states, event->track), event);
        if (event->kind == EVENT_COUNTER)
            *last_sample_of(&in_force->samples, event) = *event;
    }
    in_force->latest = latest;
    if (stage->next)
        stage_hand_on(stage, batch);
}

struct open_states *in_force_states(struct stage *stage)
{
    return &((struct in_force *)stage)->states;
}

int64_t in_force_latest(const struct stage *stage)
{
    return ((const struct in_force *)stage)->latest;
}

void in_force_list(const struct stage *stage, struct events *out)
{
    const struct in_force *in_force = (const struct in_force *)stage;
    open_states_list(&in_force->states, out);
    for (size_t i = 0; i < in_force->samples.events.count; i++)
        events_copy(out, &in_force->samples.events.items[i]);
}

static void in_force_close(struct stage *stage)
{
    struct in_force *in_force = (struct in_force *)stage;
    open_states_free(&in_force->states);
    last_samples_free(&in_force->samples);
    free(in_force);
}

struct stage *in_force_open(void)
{
    struct in_force *in_force = mem_zeroed(1, sizeof *in_force);
    in_force->stage = (struct stage){.take = in_force_take, .close = in_force_close};
    return &in_force->stage;
}
