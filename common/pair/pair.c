#include "common/pair/pair.h"

#include "common/pair/collectives.h"

const struct flaw_kind flaw_lonely_send = {
    "sends with no receive", "they get no arrow. Are some ranks' files missing, or was the run killed?"};
const struct flaw_kind flaw_lonely_receive = {
    "receives with no send", "they get no arrow. Are some ranks' files missing, or was the run killed?"};
const struct flaw_kind flaw_lonely_arrow = {"arrows with only one end", "they are left out"};
const struct flaw_kind flaw_backward = {"messages received before they were sent",
                                        "the clocks disagree, which --fix-clocks repairs"};
const struct flaw_kind flaw_given_up = {"sends and receives given up to keep memory flat",
                                        "over a million were waiting for a partner; if clocks are far "
                                        "apart, try --fix-clocks"};
const struct flaw_kind flaw_late_request = {"receives that completed too long after they were posted",
                                            "they pair in the order of completion, so arrows may cross"};

enum stage {
    STAGE_READY,
    STAGE_PENDING, /* A send or a posting whose request is open. */
    STAGE_VOID,    /* Nothing is left to do for it. */
    STAGE_POSTED,  /* A posting; `other` is where its receive is held. */
    STAGE_MATCHED, /* A receive that has its send. */
};

struct held {
    struct event event;
    uint64_t other; /* For a matched receive: the send's serial number. */
    enum stage stage;
    uint32_t process;
};

struct pair {
    const struct defs *defs;
    const struct ranges *ranks;
    struct pair_limits limits;
    struct links links;
    struct channels channels;
    struct collectives collectives;

    struct held *ring;
    size_t capacity;
    uint64_t head, tail; /* Positions only grow, from 1. */
    struct map requests;
    uint64_t abandoned, late;
};

struct pair *pair_open(const struct defs *defs, const struct ranges *ranks, struct pair_limits limits,
                       struct events *out)
{
    struct pair *pair = mem_zeroed(1, sizeof *pair);
    *pair =
        (struct pair){defs, ranks, limits, {.out = out}, {.limit = limits.unpaired}, .head = 1, .tail = 1};
    pair->collectives =
        (struct collectives){.defs = defs, .channels = &pair->channels, .links = &pair->links};
    return pair;
}

static struct held *held_at(const struct pair *pair, uint64_t position)
{
    return &pair->ring[position & (pair->capacity - 1)];
}

static struct key request_key(const struct event *event, uint32_t process, bool receives)
{
    return (struct key){event->request, process, receives};
}

/* Keeps the send in the receive's own event until the turn of that comes, so that arrows stay in order. */
static void match(struct held *receive, const struct half *send)
{
    struct event *event = &receive->event;
    event->id = send->track;
    event->flags = send->flags;
    event->size = send->size;
    event->request = send->mark;
    event->duration = event->time - send->time;
    receive->other = send->serial;
    receive->stage = STAGE_MATCHED;
}

static void add_matched(struct pair *pair, const struct held *receive)
{
    const struct event *event = &receive->event;
    struct half send = {
        event->time - event->duration, event->size,          event->request, receive->other, event->id,
        .link = event->link,           .flags = event->flags};
    links_add(&pair->links, &send, event->track, event->time);
}

/* Some tracers know the size of a copy only where it arrives. */
static void share_size(struct half *send, const struct half *receive)
{
    if (UNLIKELY(send->link == LINK_COPY) && !send->flags) {
        send->flags = receive->flags;
        send->size = receive->size;
    }
}

static void take_send(struct pair *pair, const struct event *event, uint32_t process)
{
    struct half send = half_of(event, false), receive;
    send.serial = pair->links.started++;
    struct key key = channel_key(event->link, event->comm, process, event->id, event->tag);
    if (channels_meet(&pair->channels, key, &send, &receive) != MEETING_PAIRED)
        return;
    share_size(&send, &receive);
    if (receive.serial >= pair->head)
        match(held_at(pair, receive.serial), &send);
    else
        links_add(&pair->links, &send, receive.track, receive.time);
}

/* `position` is where the receive is held, if this is the turn of its posting; else 0. */
static void take_receive(struct pair *pair, const struct event *event, uint32_t process, uint64_t position)
{
    struct half receive = half_of(event, true), send;
    receive.serial = position;
    struct key key = channel_key(event->link, event->comm, event->id, process, event->tag);
    if (event->flags & FLAG_OPTIONAL && !channels_peek(&pair->channels, key))
        return;
    if (channels_meet(&pair->channels, key, &receive, &send) != MEETING_PAIRED)
        return;
    share_size(&send, &receive);
    if (position)
        match(held_at(pair, position), &send);
    else
        links_add(&pair->links, &send, receive.track, receive.time);
}

static void take_link(struct pair *pair, const struct event *event)
{
    struct half send = half_of(event, false);
    send.time = MAX(link_start(event), 0);
    send.serial = pair->links.started++;
    links_add(&pair->links, &send, event->id, MAX(link_end(event), 0));
}

static void take_in_turn(struct pair *pair, const struct event *event, uint32_t process)
{
    if (event->kind == EVENT_SEND)
        take_send(pair, event, process);
    else if (event->kind == EVENT_RECEIVE)
        take_receive(pair, event, process, 0);
    else if (event->kind == EVENT_LINK)
        take_link(pair, event);
    else
        collectives_take(&pair->collectives, event);
}

/* Stops waiting for a request: a send stands, and a posting is void. */
static void abandon(struct held *held)
{
    held->stage = held->event.kind == EVENT_POST ? STAGE_VOID : STAGE_READY;
}

/* Lets go of what no longer waits for a request, and of more until only `keep` events are held. */
static void drain(struct pair *pair, size_t keep)
{
    while (pair->head < pair->tail) {
        struct held *held = held_at(pair, pair->head);
        if (held->stage == STAGE_PENDING) {
            if (pair->tail - pair->head <= keep)
                return;
            bool posting = held->event.kind == EVENT_POST;
            map_take(&pair->requests, request_key(&held->event, held->process, posting));
            pair->abandoned += posting;
            abandon(held);
        }
        pair->head++;
        if (held->stage == STAGE_READY)
            take_in_turn(pair, &held->event, held->process);
        else if (held->stage == STAGE_POSTED)
            take_receive(pair, &held_at(pair, held->other)->event, held->process, held->other);
        else if (held->stage == STAGE_MATCHED)
            add_matched(pair, held);
    }
}

static uint64_t hold(struct pair *pair, const struct event *event, uint32_t process, enum stage stage)
{
    if (UNLIKELY(pair->tail - pair->head == pair->capacity)) {
        size_t old = pair->capacity;
        pair->capacity = old ? 2 * old : 256;
        pair->ring = mem_resize(pair->ring, pair->capacity, sizeof *pair->ring);
        for (uint64_t position = pair->head; position < pair->tail; position++)
            *held_at(pair, position) = pair->ring[position & (old - 1)];
    }
    *held_at(pair, pair->tail) = (struct held){*event, 0, stage, process};
    return pair->tail++;
}

static void open_request(struct pair *pair, const struct event *event, uint32_t process)
{
    struct key key = request_key(event, process, event->kind == EVENT_POST);
    struct map_slot *slot = map_slot(&pair->requests, key);
    if (slot->value != MAP_ABSENT)
        abandon(held_at(pair, slot->value));
    map_fill(&pair->requests, slot, key, hold(pair, event, process, STAGE_PENDING));
}

/* Returns false if the request is not known. */
static bool close_request(struct pair *pair, const struct event *event, uint32_t process, bool wanted)
{
    bool receives = event->kind == EVENT_RECEIVE || event->kind == EVENT_RECEIVE_CANCEL;
    uint64_t position = map_take(&pair->requests, request_key(event, process, receives));
    if (position == MAP_ABSENT)
        return false;
    if (event->kind == EVENT_RECEIVE && wanted) {
        uint64_t receive = hold(pair, event, process, STAGE_VOID);
        held_at(pair, position)->other = receive;
        held_at(pair, position)->stage = STAGE_POSTED;
    } else {
        held_at(pair, position)->stage = event->kind == EVENT_SEND_DONE ? STAGE_READY : STAGE_VOID;
    }
    return true;
}

static bool peer_wanted(const struct pair *pair, const struct event *event)
{
    bool has_peer = event->kind == EVENT_SEND || event->kind == EVENT_RECEIVE || event->kind == EVENT_MEMBER;
    return !has_peer ||
           (ranges_have(pair->ranks, process_at(pair->defs, event->id)->rank) &&
            ranges_have(pair->ranks,
                        process_at(pair->defs, track_at(pair->defs, event->track)->process)->rank));
}

void pair_take(struct pair *pair, const struct event *event)
{
    uint32_t process = track_at(pair->defs, event->track)->process;
    bool wanted = !pair->ranks || peer_wanted(pair, event);
    bool request = event->kind <= EVENT_RECEIVE && event->flags & FLAG_REQUEST;
    if (event->kind == EVENT_POST || (event->kind == EVENT_SEND && request && wanted)) {
        open_request(pair, event, process);
    } else if (event->kind >= EVENT_SEND_DONE && event->kind <= EVENT_RECEIVE_CANCEL) {
        close_request(pair, event, process, wanted);
    } else if (!(request && event->kind == EVENT_RECEIVE && close_request(pair, event, process, wanted)) &&
               wanted) {
        pair->late += request && pair->late < pair->abandoned;
        if (pair->head == pair->tail) {
            take_in_turn(pair, event, process);
            return;
        }
        hold(pair, event, process, STAGE_READY);
    }
    drain(pair, pair->limits.look_ahead - 1);
}

bool pair_settled(const struct pair *pair, int64_t time)
{
    return pair->head == pair->tail || held_at(pair, pair->head)->event.time > time;
}

int64_t pair_finish(struct pair *pair, struct diagnostics *diagnostics, bool whole)
{
    drain(pair, 0);
    collectives_finish(&pair->collectives);
    channels_finish(&pair->channels);
    diagnostics_flaw(diagnostics, &flaw_backward, pair->links.backward);
    diagnostics_flaw(diagnostics, &flaw_given_up, pair->channels.given_up);
    diagnostics_flaw(diagnostics, &flaw_late_request, pair->late);
    for (size_t link = 0; whole && link < LINK_KINDS; link++) {
        const uint64_t *lonely = pair->channels.lonely[link];
        if (link == LINK_PTP) {
            diagnostics_flaw(diagnostics, &flaw_lonely_send, lonely[0]);
            diagnostics_flaw(diagnostics, &flaw_lonely_receive, lonely[1]);
        } else if (link < LINK_1TN || !pair->ranks) { /* A root cannot know which members were left out. */
            diagnostics_named_flaw(diagnostics, &flaw_lonely_arrow, link_names[link], lonely[0] + lonely[1]);
        }
    }
    return pair->links.latest;
}

void pair_close(struct pair *pair)
{
    if (!pair)
        return;
    collectives_finish(&pair->collectives);
    channels_finish(&pair->channels);
    map_free(&pair->requests);
    free(pair->ring);
    free(pair);
}
