#include "tau2paje/thread.h"

enum direction {
    TO_DEVICE,
    TO_HOST,
    BETWEEN_DEVICES,
};

static void add_sample(struct thread *thread, int64_t time, int64_t value, struct events *out)
{
    events_add_sample(out, EVENT_COUNTER, time, thread->track, thread->counter.target, number_integer(value));
    if (thread->counter.traits & TRAIT_COPY_SIZE)
        thread->bytes_copied = value;
}

void thread_release_samples(struct thread *thread, struct events *out)
{
    if (thread->held > 0)
        add_sample(thread, thread->zero_time, 0, out);
    if (thread->held > 1)
        add_sample(thread, thread->value_time, thread->value, out);
    thread->held = 0;
}

void thread_end_samples(struct thread *thread, struct events *out)
{
    if (thread->held && !(thread->counter.traits & TRAIT_MONOTONIC)) {
        if (thread->held > 1)
            add_sample(thread, thread->value_time, thread->value, out);
        else
            events_add(out, EVENT_TOUCH, thread->zero_time, thread->track, 0);
        thread->held = 0;
    }
    thread_release_samples(thread, out);
}

void thread_take_sample(struct thread *thread, struct meaning meaning, const struct record *record,
                        struct events *out)
{
    if (thread->held && thread->counter.target != meaning.target)
        thread_release_samples(thread, out);
    if (thread->held == 2 && !record->parameter) {
        add_sample(thread, thread->value_time, thread->value, out);
        if (record->time > thread->value_time)
            events_add(out, EVENT_TOUCH, record->time, thread->track, 0);
        thread->held = 0;
        return;
    }
    if (thread->held == 2 && !thread->value) { /* 0, 0, VALUE: the second may start a triple. */
        add_sample(thread, thread->zero_time, 0, out);
        thread->zero_time = thread->value_time;
        thread->held = 1;
    } else if (thread->held == 2) {
        thread_release_samples(thread, out);
    }
    thread->counter = meaning;
    if (thread->held) {
        thread->value = record->parameter;
        thread->value_time = record->time;
        thread->held = 2;
    } else if (record->parameter) {
        add_sample(thread, record->time, record->parameter, out);
    } else {
        thread->zero_time = record->time;
        thread->held = 1;
    }
}

/*
 * OpenCL gives all copies of a queue one key, so the direction is part of the channel. The host logs its end
 * as a call starts, and the device once the copy's own state has ended.
 */
static void add_copy_end(struct thread *thread, const struct edf *edf, int64_t last_key, struct events *out)
{
    bool sends = thread->copy.role == ROLE_COPY_SEND;
    bool on_device = thread->state_left && (thread->state_traits & TRAIT_COPY || !edf->has_copy_states);
    struct event *end =
        events_add(out, sends ? EVENT_SEND : EVENT_RECEIVE, thread->copy_time, thread->track, LINK_COPY);
    const int64_t key[2] = {thread->copy_key, last_key};
    thread->runs_on_gpu |= edf->has_copy_states && (on_device || thread->copy.traits & TRAIT_RECIPROCAL);
    end->half.peer = thread->process;
    end->half.comm = key_of_text(0, (const char *)key, sizeof key).c;
    end->half.tag = thread->copy.traits & TRAIT_RECIPROCAL ? BETWEEN_DEVICES
                    : sends == on_device                   ? TO_HOST
                                                           : TO_DEVICE;
    end->half.size = (uint64_t)(thread->copy_size >= 0 ? thread->copy_size : MAX(thread->bytes_copied, 0));
    end->flags = FLAG_MARK | (thread->copy_size >= 0 || thread->bytes_copied > 0 ? FLAG_SIZE : 0);
    thread->bytes_copied = 0;
}

void thread_take_copy(struct thread *thread, const struct edf *edf, struct meaning meaning,
                      const struct record *record, struct diagnostics *diagnostics, struct events *out)
{
    if (meaning.role == ROLE_COPY_KEY) {
        thread->copy_key = record->parameter;
    } else if (meaning.role == ROLE_COPY_LAST_KEY) {
        if (thread->copy.role == ROLE_COPY_SEND || thread->copy.role == ROLE_COPY_RECEIVE)
            add_copy_end(thread, edf, record->parameter, out);
        else
            diagnostics_named_flaw(diagnostics, &flaw_not_drawn, "copies with no direction", 1);
        thread->copy.role = ROLE_UNDEFINED;
        events_add(out, EVENT_TOUCH, record->time, thread->track, 0);
    } else {
        thread->copy = meaning;
        thread->copy_time = record->time;
        thread->copy_size = record->parameter;
    }
}
