#include "common/analyse/messages.h"

enum {
    EAGER_LIMIT = 32768 /* In the ideal run, a send of this many bytes needs its receive to be posted. */
};

/* Returns the side with the map's reference, or NULL. */
static struct side *take_side(struct map *map, struct key key)
{
    return map_pointer(map_take(map, key));
}

/* Drops the map's references to all sides but the `keep` that were made last. */
static void forget_old_sides(struct messages *messages, struct map *map, size_t keep)
{
    for (size_t i = 0; i < map->capacity;) {
        struct side *side = map_pointer(map->slots[i].value);
        if (!side || (uint32_t)(messages->sides->births - side->birth) <= keep) {
            i++;
            continue;
        }
        map_erase(map, &map->slots[i]);
        for (struct side *next; side; side = next) {
            next = side->alike;
            side->alone |= map == &messages->unpaired;
            sides_release(messages->sides, side);
        }
    }
}

/* The map takes a reference of its own. */
static void remember_side(struct messages *messages, struct map *map, struct key key, struct side *side)
{
    if (UNLIKELY(map->count >= messages->limit))
        forget_old_sides(messages, map, messages->limit / 2);
    struct map_slot *slot = map_slot(map, key);
    if (slot->value != MAP_ABSENT)
        sides_release(messages->sides, map_pointer(slot->value));
    map_fill(map, slot, key, (uintptr_t)side);
    side->references++;
}

/* This takes over a reference to each. */
static void join_sides(struct messages *messages, struct side *one, struct side *other)
{
    one->partner = other;
    other->partner = one;
    messages->paired++;
    sides_release(messages->sides, one);
    sides_release(messages->sides, other);
}

static struct key request_key(const struct messages *messages, const struct event *event, bool receives)
{
    return (struct key){event->half.request, track_at(messages->sides->threads->defs, event->track)->process,
                        receives};
}

static void take_half(struct messages *messages, const struct event *event)
{
    bool receives = event->kind == EVENT_RECEIVE, request = event->flags & FLAG_REQUEST;
    struct side *side =
        receives && request ? take_side(&messages->requests, request_key(messages, event, true)) : NULL;
    side = side ? side : sides_add(messages->sides, receives ? PART_RECEIVE : PART_SEND);
    side->large = !receives && event->flags & FLAG_SIZE && event->half.size >= EAGER_LIMIT;
    unsigned kinds = request ? ALL_CALLS : receives ? RECEIVE_FINISHERS : SEND_STARTERS;
    sides_place_step(
        messages->sides, side,
        (struct step_record){event->time, event->track, kinds, receives ? STEP_FINISH : STEP_START});
    if (request && !receives)
        remember_side(messages, &messages->requests, request_key(messages, event, false), side);
    remember_side(messages, &messages->unpaired, (struct key){messages->halves, 0, 0}, side);
    sides_release(messages->sides, side);
}

static void take_request_event(struct messages *messages, const struct event *event)
{
    bool posts = event->kind == EVENT_POST;
    struct key key = request_key(messages, event, posts || event->kind == EVENT_RECEIVE_CANCEL);
    struct side *side =
        posts ? sides_add(messages->sides, PART_RECEIVE) : take_side(&messages->requests, key);
    if (!side)
        return;
    if (posts)
        remember_side(messages, &messages->requests, key, side);
    if (posts || event->kind == EVENT_SEND_DONE)
        sides_place_step(
            messages->sides, side,
            (struct step_record){event->time, event->track, ALL_CALLS, posts ? STEP_START : STEP_FINISH});
    else
        side->alone = true;
    sides_release(messages->sides, side);
}

static void take_paired(struct messages *messages, struct paired paired)
{
    struct side *send = take_side(&messages->unpaired, (struct key){paired.send, 0, 0});
    struct side *receive = take_side(&messages->unpaired, (struct key){paired.receive, 0, 0});
    if (send && receive) {
        join_sides(messages, send, receive);
    } else if (send || receive) { /* The other was forgotten at the limit. */
        (send ? send : receive)->alone = true;
        sides_release(messages->sides, send ? send : receive);
        messages->sides->late++;
    }
}

/* The link of a whole message is its sending side, and its posting is the other. They come in either order.
 */
static void take_whole(struct messages *messages, const struct event *event)
{
    bool receives = event->flags & FLAG_POSTING;
    struct side *side = sides_add(messages->sides, receives ? PART_RECEIVE : PART_SEND);
    side->large = event->link.size >= EAGER_LIMIT;
    if (receives)
        sides_place_step(messages->sides, side,
                         (struct step_record){link_end(event), event->track, RECEIVE_FINISHERS, STEP_FINISH});
    sides_place_step(messages->sides, side,
                     (struct step_record){link_start(event), event->track,
                                          receives ? RECEIVE_STARTERS : SEND_STARTERS, STEP_START});

    struct key key = {event->link.serial, 1, 0};
    struct side *first = take_side(&messages->unpaired, key);
    if (!first || first->part.kind == side->part.kind) {
        side->alike = first;
        remember_side(messages, &messages->unpaired, key, side);
        sides_release(messages->sides, side);
        return;
    }
    if (first->alike)
        map_set(&messages->unpaired, key, (uintptr_t)first->alike);
    join_sides(messages, side, first);
}

void messages_take(struct messages *messages, const struct event *notice)
{
    const struct defs *defs = messages->sides->threads->defs;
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

void messages_finish(struct messages *messages)
{
    sides_forget_early_steps(messages->sides);
    forget_old_sides(messages, &messages->unpaired, 0);
    forget_old_sides(messages, &messages->requests, 0);
}

void messages_free(struct messages *messages)
{
    map_free(&messages->unpaired);
    map_free(&messages->requests);
}
