#include "common/analyse/messages.h"

/*
 * Without requests, time alone places a step, so that a trace and its conversions give the same figures. Only
 * where that would move it into a call longer than this, in nanoseconds, does the order of the records
 * decide.
 */
enum {
    BRIEF_CALL = 1000000
};

/* A step that belongs to the first call that holds its time and has one of its traits. */
struct unplaced {
    int64_t time;
    uint32_t step, traits;
};

/* The caller has its one reference. */
static uint32_t new_side(struct messages *messages, bool receives)
{
    uint32_t index = messages->free_list;
    if (index) {
        messages->free_list = messages->sides[index].next;
    } else {
        index = (uint32_t)++messages->used;
        if (index >= messages->capacity) { /* Not GROW_TO, which would touch pages ahead of their use. */
            messages->capacity = MAX(2 * messages->capacity, 64);
            messages->sides = mem_resize(messages->sides, messages->capacity, sizeof *messages->sides);
        }
    }
    messages->sides[index] =
        (struct side){.birth = messages->births++, .references = 1, .receives = receives};
    return index;
}

static void free_side(struct messages *messages, uint32_t index)
{
    messages->sides[index].next = messages->free_list;
    messages->free_list = index;
}

static void count_gaps(struct messages *messages, const struct side *send, const struct side *receive)
{
    const struct step *posting = &receive->posting, *completion = &send->completion;
    bool sent = send->posting.state, received = receive->completion.state;
    messages->no_sender += received && !sent;
    messages->no_receiver += sent && !(posting->state && completion->state);
    bool sender_waited = posting->state && posting->enter < completion->leave &&
                         (posting->enter > completion->enter || send->large);
    messages->late += (receive->forced && sent) || (send->forced && sender_waited);
}

void messages_release(struct messages *messages, uint32_t index)
{
    struct side *side = &messages->sides[index], *partner = &messages->sides[side->partner];
    if (--side->references || (side->partner && partner->references))
        return;
    if (side->partner) {
        count_gaps(messages, side->receives ? partner : side, side->receives ? side : partner);
        free_side(messages, side->partner);
    } else if (side->completion.state) {
        messages->no_sender += side->receives;
        messages->no_receiver += !side->receives;
    }
    free_side(messages, index);
}

static void attach_one(struct messages *messages, uint32_t id, struct call *call)
{
    *messages_step(messages, id) =
        (struct step){call->enter, call->leave, call->kept, call->thread, call->steps, STEP_QUEUED};
    call->steps = id;
    messages_side(messages, id)->references++;
}

/* A blocking call takes both steps of its side. */
static void attach(struct messages *messages, uint32_t id, struct call *call)
{
    const struct side *side = messages_side(messages, id);
    unsigned blocking =
        step_is_completion(id) == side->receives ? side->receives ? BLOCKING_RECEIVE : BLOCKING_SEND : 0;
    attach_one(messages, id, call);
    if (call->traits.flags & blocking && messages_step(messages, id ^ 1)->state <= STEP_UNPLACED)
        attach_one(messages, id ^ 1, call);
}

static void mark_too_old(struct messages *messages, uint32_t id, struct thread *thread, int64_t time)
{
    struct side *side = messages_side(messages, id);
    *messages_step(messages, id) =
        (struct step){time, thread->settled_until, thread->settled_ideal, thread, .state = STEP_TOO_OLD};
    if (!side->receives && !side->completion.state)
        side->completion = side->posting;
    side->forced = side->completion.state == STEP_TOO_OLD;
}

/* Places the thread's unplaced steps in the call, which may be NULL, and forgets those before `until`. */
static void place_waiting(struct messages *messages, struct thread *thread, struct call *call, int64_t until)
{
    size_t kept = 0;
    for (size_t i = 0; i < thread->unplaced_count; i++) {
        struct unplaced unplaced = thread->unplaced[i];
        struct step *step = messages_step(messages, unplaced.step);
        if (step->state == STEP_UNPLACED) {
            if (call && unplaced.time >= call->enter && unplaced.time <= call->leave &&
                call->traits.flags & unplaced.traits) {
                attach(messages, unplaced.step, call);
            } else if (unplaced.time >= until) {
                thread->unplaced[kept++] = unplaced;
                continue;
            } else {
                step->state = STEP_UNKNOWN;
            }
        }
        messages_release(messages, unplaced.step / 2);
    }
    messages->unplaced -= thread->unplaced_count - kept;
    thread->unplaced_count = kept;
}

void messages_end_call(struct messages *messages, struct thread *thread)
{
    place_waiting(messages, thread, &thread->call, thread->call.leave);
}

static void forget_steps_outside_calls(struct messages *messages)
{
    for (size_t i = 0; i < messages->threads->count; i++)
        if (!messages->threads->items[i]->in_call)
            place_waiting(messages, messages->threads->items[i], NULL, INT64_MAX);
    messages->unplaced_in_calls = messages->unplaced;
}

/* The call that has ended and takes a step at this time, or NULL. The first counts where two calls meet. */
static struct call *ended_call(struct messages *messages, struct thread *thread, int64_t time,
                               unsigned traits, bool in_open_call)
{
    const struct defs *defs = messages->threads->defs;
    if (in_open_call && !defs->whole_messages && !(defs->no_requests && time == thread->call.enter))
        return NULL;
    struct call *call = calls_find(messages->calls, thread, time, traits);
    bool contradicted =
        call && in_open_call && !defs->whole_messages && call->leave - call->enter > BRIEF_CALL;
    return contradicted ? NULL : call;
}

static void place(struct messages *messages, uint32_t id, uint32_t track, int64_t time, unsigned traits)
{
    struct thread *thread = threads_find(messages->threads, track);
    struct step *step = messages_step(messages, id);
    if (!thread || step->state)
        return;
    bool in_open_call = thread->in_call && thread->call.traits.flags & traits && time >= thread->call.enter;
    struct call *call = ended_call(messages, thread, time, traits, in_open_call);
    if (call) {
        attach(messages, id, call);
    } else if (!in_open_call && time <= thread->settled_until) {
        mark_too_old(messages, id, thread, time);
    } else if (time >= (thread->in_call ? thread->call.enter : thread->call.leave)) {
        GROW_TO(thread->unplaced, thread->unplaced_capacity, thread->unplaced_count);
        thread->unplaced[thread->unplaced_count++] = (struct unplaced){time, id, traits};
        step->state = STEP_UNPLACED;
        messages_side(messages, id)->references++;
        if (UNLIKELY(++messages->unplaced > messages->unplaced_in_calls + messages->limit / 16))
            forget_steps_outside_calls(messages);
    }
}

/* Drops the map's references to all sides but the `keep` that were made last. */
static void forget_old(struct messages *messages, struct map *map, size_t keep)
{
    for (size_t i = 0; i < map->capacity;) {
        uint64_t first = map->slots[i].value;
        if (first == MAP_ABSENT || (uint32_t)(messages->births - messages->sides[first].birth) <= keep) {
            i++;
            continue;
        }
        map_erase(map, &map->slots[i]);
        for (uint32_t index = (uint32_t)first, next; index; index = next) {
            next = messages->sides[index].next;
            messages->sides[index].alone |= map == &messages->unpaired;
            messages_release(messages, index);
        }
    }
}

/* The map takes a reference. */
static void remember(struct messages *messages, struct map *map, struct key key, uint32_t index)
{
    if (UNLIKELY(map->count >= messages->limit))
        forget_old(messages, map, messages->limit / 2);
    struct map_slot *slot = map_slot(map, key);
    if (slot->value != MAP_ABSENT)
        messages_release(messages, (uint32_t)slot->value);
    map_fill(map, slot, key, index);
    messages->sides[index].references++;
}

/* Takes over a reference to each. */
static void join(struct messages *messages, uint32_t one, uint32_t other)
{
    messages->sides[one].partner = other;
    messages->sides[other].partner = one;
    messages->paired++;
    messages_release(messages, one);
    messages_release(messages, other);
}

static struct key request_key(const struct messages *messages, const struct event *event, bool receives)
{
    return (struct key){event->half.request, track_at(messages->threads->defs, event->track)->process,
                        receives};
}

/* The side of that request, with the map's reference; or 0. */
static uint32_t take_request(struct messages *messages, const struct event *event, bool receives)
{
    uint64_t index = map_take(&messages->requests, request_key(messages, event, receives));
    return index == MAP_ABSENT ? 0 : (uint32_t)index;
}

static void take_half(struct messages *messages, const struct event *event)
{
    bool receives = event->kind == EVENT_RECEIVE, request = event->flags & FLAG_REQUEST;
    uint32_t index = receives && request ? take_request(messages, event, true) : 0;
    index = index ? index : new_side(messages, receives);
    messages->sides[index].large = !receives && event->flags & FLAG_SIZE && event->half.size >= EAGER_LIMIT;
    place(messages, 2 * index + receives, event->track, event->time,
          request    ? IS_MPI
          : receives ? COMPLETES_RECEIVE
                     : POSTS_SEND);
    if (request && !receives)
        remember(messages, &messages->requests, request_key(messages, event, false), index);
    remember(messages, &messages->unpaired, (struct key){messages->halves, 0, 0}, index);
    messages_release(messages, index);
}

static void take_request_event(struct messages *messages, const struct event *event)
{
    bool posts = event->kind == EVENT_POST;
    uint32_t index =
        posts ? new_side(messages, true) : take_request(messages, event, event->kind == EVENT_RECEIVE_CANCEL);
    if (!index)
        return;
    if (posts)
        remember(messages, &messages->requests, request_key(messages, event, true), index);
    if (posts || event->kind == EVENT_SEND_DONE)
        place(messages, 2 * index + !posts, event->track, event->time, IS_MPI);
    else
        messages->sides[index].alone = true;
    messages_release(messages, index);
}

static void take_paired(struct messages *messages, struct paired paired)
{
    uint64_t send = map_take(&messages->unpaired, (struct key){paired.send, 0, 0});
    uint64_t receive = map_take(&messages->unpaired, (struct key){paired.receive, 0, 0});
    if (send != MAP_ABSENT && receive != MAP_ABSENT) {
        join(messages, (uint32_t)send, (uint32_t)receive);
    } else if (send != receive) { /* The other was forgotten at the limit. */
        messages->sides[MIN(send, receive)].alone = true;
        messages_release(messages, (uint32_t)MIN(send, receive));
        messages->late++;
    }
}

/* The link of a whole message is its sending side, and its posting the other. They come in either order. */
static void take_whole(struct messages *messages, const struct event *event)
{
    bool receives = event->flags & FLAG_POSTING;
    uint32_t index = new_side(messages, receives);
    messages->sides[index].large = event->link.size >= EAGER_LIMIT;
    place(messages, 2 * index, event->track, link_start(event), receives ? POSTS_RECEIVE : POSTS_SEND);
    if (receives)
        place(messages, 2 * index + 1, event->track, link_end(event), COMPLETES_RECEIVE);

    struct key key = {event->link.serial, 1, 0};
    uint64_t first = map_take(&messages->unpaired, key);
    if (first == MAP_ABSENT || messages->sides[first].receives == receives) {
        messages->sides[index].next = first == MAP_ABSENT ? 0 : (uint32_t)first;
        remember(messages, &messages->unpaired, key, index);
        messages_release(messages, index);
        return;
    }
    if (messages->sides[first].next)
        map_set(&messages->unpaired, key, messages->sides[first].next);
    join(messages, index, (uint32_t)first);
}

void messages_take(struct messages *messages, const struct event *notice)
{
    const struct defs *defs = messages->threads->defs;
    if (notice->kind == EVENT_SEND || notice->kind == EVENT_RECEIVE) {
        messages->halves++;
        if (value_at(defs, notice->value)->role == LINK_IS_MESSAGE)
            take_half(messages, notice);
    } else if (notice->kind == EVENT_PAIRED) {
        take_paired(messages, notice->paired);
    } else if (notice->kind == EVENT_LINK && link_is_message(defs, notice)) {
        take_whole(messages, notice);
    } else if (notice->kind >= EVENT_POST && notice->kind <= EVENT_RECEIVE_CANCEL) {
        take_request_event(messages, notice);
    }
}

bool messages_resolved(const struct messages *messages, const struct side *side)
{
    if (!side->partner)
        return side->alone;
    const struct side *partner = &messages->sides[side->partner];
    if (partner->posting.state == STEP_UNKNOWN && partner->receives) /* It may be a blocking receive. */
        return partner->completion.state != STEP_UNPLACED;
    return partner->posting.state != STEP_UNPLACED;
}

void messages_finish(struct messages *messages)
{
    forget_steps_outside_calls(messages);
    forget_old(messages, &messages->unpaired, 0);
    forget_old(messages, &messages->requests, 0);
}

void messages_free(struct messages *messages)
{
    map_free(&messages->unpaired);
    map_free(&messages->requests);
    free(messages->sides);
}
