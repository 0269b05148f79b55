#include "common/write/otf2/messages.h"

enum {
    MOST_LANES = 256,
    LANES_REMEMBERED = 1 << 19,
};

static const struct flaw_kind flaw_crossed = {.what = "messages that overtake too many others",
                                              .advice = "OTF2 pairs sends and receives by their order, so it "
                                                        "joins these with others of the same ranks and tag"};

/*
 * OTF2 has no links. Its readers pair the sends and the postings of a communicator, two ranks and a tag in
 * their order. A trace that lacks communicators, or that pairs by threads, may have a message that overtakes
 * another. That goes into another lane, which is a duplicate of MPI_COMM_WORLD.
 */
struct lane {
    int64_t sent, posted; /* Of its latest message. */
    uint64_t request;
    uint32_t next; /* The index of the channel's next lane, or 0. */
};

/* Returns false if the message is not behind the lane's latest at both its ends. */
static bool enter_lane(struct out_messages *messages, uint32_t index, const struct point *send,
                       int64_t posted)
{
    struct lane *lane = &messages->lanes[index];
    bool tie_is_later = send->request > lane->request;
    bool behind = (send->time > lane->sent || (send->time == lane->sent && tie_is_later)) &&
                  (posted > lane->posted || (posted == lane->posted && tie_is_later));
    if (behind)
        *lane = (struct lane){send->time, posted, send->request, lane->next};
    return behind;
}

static uint32_t add_lane(struct out_messages *messages)
{
    GROW_TO(messages->lanes, messages->lane_capacity, messages->lane_count);
    messages->lanes[messages->lane_count] = (struct lane){.sent = INT64_MIN, .posted = INT64_MIN};
    return (uint32_t)messages->lane_count++;
}

static uint32_t first_lane(struct out_messages *messages, uint64_t comm, const struct point *send,
                           uint32_t from)
{
    struct key key = {comm, (uint64_t)from << 32 | send->peer, send->tag};
    struct map_slot *slot = map_slot(&messages->channels, key);
    if (slot->value == MAP_ABSENT)
        map_fill(&messages->channels, slot, key, add_lane(messages));
    return (uint32_t)slot->value;
}

/* Returns the number of the communicator on which the message overtakes no other. */
static uint64_t choose_lane(struct out_messages *messages, uint64_t comm, const struct point *send,
                            uint32_t from, int64_t posted)
{
    if (messages->lane_count >= LANES_REMEMBERED) {
        map_free(&messages->channels);
        messages->lane_count = 0;
    }
    if (enter_lane(messages, first_lane(messages, comm, send, from), send, posted))
        return comm;
    uint32_t index = first_lane(messages, COMM_OF_ALL + 1, send, from), number = 1;
    for (; number < MOST_LANES && !enter_lane(messages, index, send, posted); number++) {
        uint32_t next = messages->lanes[index].next ? messages->lanes[index].next : add_lane(messages);
        index = messages->lanes[index].next = next;
    }
    messages->crossed += number == MOST_LANES;
    return COMM_OF_ALL + number;
}

/* A link's serial is the order of the sends, unless the trace's own keys have taken its place. */
static uint64_t request_of(struct out_messages *messages, const struct event *link)
{
    messages->count++;
    return messages->sources->defs->verbatim ? messages->count : link->link.serial + 1;
}

static struct point step_point(const struct envelope *envelope, enum message_step step, struct point point)
{
    point.calls_before = envelope->comm != NONE && envelope->in_new_call[step];
    point.by_kind = envelope->comm == NONE || envelope->in_new_call[step];
    return point;
}

static uint32_t timeline_of(const struct out_messages *messages, uint32_t track)
{
    return track_at(messages->sources->defs, track)->owner;
}

/* The thread that posts or completes a request may be left out, while that of the message is kept. */
static uint32_t kept_track_or(const struct out_messages *messages, uint32_t track, uint32_t other)
{
    const struct writing *writing = messages->writing;
    return track == other || writing->keeps_track(writing->selection, track) ? timeline_of(messages, track)
                                                                             : other;
}

/* A posting from before the window stands at its start, outside any call, so that the receives keep their
 * order. */
static struct point posting_of(const struct out_messages *messages, const struct envelope *envelope,
                               const struct point *receive)
{
    const struct time_window *window = &messages->writing->window;
    int64_t time = receive->time - MAX(envelope->receive_lasts, 0), start = window_clip(window, 0);
    struct point posting = {MAX(time, start), receive->request, .kind = POINT_POST,
                            .nonblocking = envelope->comm != NONE,
                            .track = kept_track_or(messages, envelope->post_track, receive->track)};
    return time < start ? posting : step_point(envelope, MESSAGE_POST, posting);
}

void out_messages_add(struct out_messages *messages, const struct event *link,
                      const struct envelope *envelope)
{
    struct record_sources *sources = messages->sources;
    const struct time_window *window = &messages->writing->window;
    uint32_t from = track_at(sources->defs, link->track)->process,
             to = track_at(sources->defs, link->link.to)->process;
    struct point either = {.request = request_of(messages, link),
                           .amount = link->flags & FLAG_SIZE ? link->link.size : 0,
                           .tag = link->flags & FLAG_TAG ? link->link.tag : 0};
    struct point send = step_point(envelope, MESSAGE_SEND, either),
                 receive = step_point(envelope, MESSAGE_RECEIVE, either);
    send.time = link_start(link), receive.time = link_end(link);
    send.kind = POINT_SEND, receive.kind = POINT_RECEIVE;
    send.track = timeline_of(messages, link->track), receive.track = timeline_of(messages, link->link.to);
    send.peer = to, receive.peer = from;
    send.attributes = receive.attributes = link->attributes;

    bool posts = envelope->post_track != NONE;
    struct point posting = posts ? posting_of(messages, envelope, &receive) : receive;
    receive.nonblocking = posts && envelope->comm != NONE;
    uint64_t comm = envelope->comm == NONE ? COMM_OF_ALL : envelope->comm;
    if (!receive.nonblocking) /* Else it was paired by OTF2's own rule. */
        comm = choose_lane(messages, comm, &send, from, posting.time);
    send.comm = comm_table_join(&sources->comms, comm, from);
    receive.comm = comm_table_join(&sources->comms, comm, to);

    int64_t done = send.time + MAX(envelope->send_lasts, 0);
    send.nonblocking = envelope->done_track != NONE && window_not_past(window, done + window->rebase);
    record_log_add_point(&sources->log, &send);
    if (send.nonblocking) {
        struct point point =
            step_point(envelope, MESSAGE_SEND_DONE,
                       (struct point){done, send.request, .kind = POINT_SEND_DONE,
                                      .track = kept_track_or(messages, envelope->done_track, send.track)});
        record_log_add_point(&sources->log, &point);
    }
    if (posts)
        record_log_add_point(&sources->log, &posting);
    record_log_add_point(&sources->log, &receive);
}

/* Only the side that issues a transfer has records of it. */
void out_messages_add_transfer(struct out_messages *messages, const struct event *link)
{
    struct record_log *log = &messages->sources->log;
    bool fetched = link->flags & FLAG_FETCHED;
    uint32_t source = timeline_of(messages, link->track), destination = timeline_of(messages, link->link.to);
    struct point issue = {link_start(link),
                          request_of(messages, link),
                          .amount = link->flags & FLAG_SIZE ? link->link.size : 0,
                          .track = fetched ? destination : source,
                          .attributes = link->attributes,
                          .peer = fetched ? source : destination,
                          .kind = fetched ? POINT_GET : POINT_PUT,
                          .by_kind = true};
    record_log_add_point(log, &issue);
    record_log_add_point(log, &(struct point){link->time, issue.request, .track = issue.track,
                                              .kind = POINT_TRANSFER_DONE, .by_kind = true});
    record_log_use(log, issue.peer);
}

void out_messages_close(struct out_messages *messages)
{
    diagnostics_flaw(messages->writing->diagnostics, &flaw_crossed, messages->crossed);
    map_free(&messages->channels);
    free(messages->lanes);
}
