#include "common/analyse/messages.h"

#include "common/analyse/steps.h"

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
    steps_place(messages, 2 * index + receives, event->track, event->time,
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
        steps_place(messages, 2 * index + !posts, event->track, event->time, IS_MPI);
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
    steps_place(messages, 2 * index, event->track, link_start(event), receives ? POSTS_RECEIVE : POSTS_SEND);
    if (receives)
        steps_place(messages, 2 * index + 1, event->track, link_end(event), COMPLETES_RECEIVE);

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
    steps_forget_outside_calls(messages);
    forget_old(messages, &messages->unpaired, 0);
    forget_old(messages, &messages->requests, 0);
}

void messages_free(struct messages *messages)
{
    map_free(&messages->unpaired);
    map_free(&messages->requests);
    free(messages->sides);
}
