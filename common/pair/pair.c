#include "common/pair/pairing.h"

#include "common/base/prefetch.h"

/* The advice of these two comes from advice_on_unpaired(). */
const struct flaw_kind flaw_unpaired_send = {.what = "sends with no receive"};
const struct flaw_kind flaw_unpaired_receive = {.what = "receives with no send"};
const struct flaw_kind flaw_unpaired_half = {.what = "arrows with only one end",
                                             .advice = "they are left out"};
const struct flaw_kind flaw_backward = {.what = "messages received before they were sent",
                                        .advice = "the clocks disagree, which --fix-clocks repairs"};
static const struct flaw_kind flaw_still_backward = {
    .what = "messages that are still early once the clocks are fixed",
    .advice = "each arrow ends where it starts, but the states around its receive have not moved"};
const struct flaw_kind flaw_backward_other = {
    .what = "arrows other than messages that end before they start",
    .advice =
        "a rank may leave a collective before another enters it, and the ends of a copy may be recorded "
        "in either order; else the clocks disagree",
    .harmless = true};
const struct flaw_kind flaw_given_up = {.what = "sends and receives given up to keep memory flat",
                                        .advice = "too many were waiting for a partner; if clocks are far "
                                                  "apart, try --fix-clocks"};
const struct flaw_kind flaw_late_request = {.what = "receives that completed too long after they were posted",
                                            .advice =
                                                "they pair in the order of completion, so arrows may cross"};

static const struct flaw_kind flaw_renamed = {.what = "links whose ends differ in value",
                                              .advice = "each has that of its start"};

enum {
    MANY_SLOTS = 512,
    PREFETCHED_EVENTS = 2048,
    ENOUGH_VOID_POSTINGS = 1 << 13,
    LONGEST_QUEUE_WITHOUT_COMPLETIONS = 1 << 11,
};

static struct key request_key(const struct event *event, uint32_t process, bool receives)
{
    return (struct key){event->half.request, process, receives};
}

static inline struct link_end end_of(const struct pair *pair, const struct event *event, uint64_t serial)
{
    return (struct link_end){.time = event->time,
                             .size = event->half.size,
                             .mark = (event->flags & (FLAG_TAG | FLAG_MARK)) == FLAG_TAG ? event->half.tag
                                                                                         : event->half.mark,
                             .serial = serial,
                             .request = pair->request,
                             .track = event->track,
                             .value = event->value,
                             .tag = event->half.tag,
                             .attributes = event->attributes,
                             .number = pair->number,
                             .flags = event->flags,
                             .receives = event->kind == EVENT_RECEIVE};
}

static inline struct key channel_of(const struct event *event, uint32_t from, uint32_t to)
{
    return LIKELY(event->half.peer != NONE)
               ? channel_key(event->value, event->half.comm, from, to, event->half.tag)
               : channel_key(NONE, event->half.comm, NONE, NONE, event->half.tag);
}

static struct envelope envelope_of(const struct event *half, const struct link_end *send,
                                   const struct link_end *receive)
{
    return (struct envelope){.send_lasts = send->request.time - send->time,
                             .receive_lasts = receive->time - receive->request.time,
                             .done_track = send->request.track,
                             .post_track = receive->request.track,
                             .comm = half->half.peer == NONE ? NONE : (uint32_t)half->half.comm,
                             .in_new_call = {send->flags & FLAG_IN_NEW_CALL, send->request.in_new_call,
                                             receive->request.in_new_call,
                                             receive->flags & FLAG_IN_NEW_CALL}};
}

/* Puts the envelope behind the link that was added last, if that is a message. */
static NEVER_INLINE void add_envelope(struct pair *pair, struct envelope envelope)
{
    struct event link = pair->links.out.items[pair->links.out.count - 1];
    if (link_is_message(pair->defs, &link))
        events_add(&pair->links.out, EVENT_ENVELOPE, link.time, link.track, link.value)->envelope = envelope;
}

/* A receive's `serial` is its position, if it was held. `event` is the later of the two halves. */
static ALWAYS_INLINE void join(struct pair *pair, const struct event *event, const struct link_end *send,
                               const struct link_end *receive)
{
    if (UNLIKELY(pair->plan.notices)) {
        struct event *notice =
            events_add(&pair->links.out, EVENT_PAIRED, receive->time, receive->track, NONE);
        notice->flags = FLAG_NOTICE;
        notice->paired = (struct paired){send->number, receive->number};
    }
    if (receive->serial < pair->head) {
        links_add(&pair->links, send, receive);
        if (UNLIKELY(pair->plan.envelopes))
            add_envelope(pair, envelope_of(event, send, receive));
        return;
    }
    struct held *held = held_at(pair, receive->serial);
    if (UNLIKELY(pair->plan.envelopes))
        held->envelope = envelope_of(event, send, receive);
    links_join(&pair->links, &held->event, send, receive);
    held->status = STATUS_MATCHED;
}

/* channels_meet() and join() in one, with no half copied. */
static ALWAYS_INLINE void meet(struct pair *pair, struct key key, const struct event *event, uint64_t serial,
                               bool receives)
{
    struct map_slot *queue = map_slot(&pair->channels.queues, key);
    const struct link_end *partner = channels_partner(&pair->channels, queue, receives);
    if (!partner) {
        channels_add(&pair->channels, queue, key, end_of(pair, event, serial));
        return;
    }
    struct link_end half = end_of(pair, event, serial);
    if (LIKELY(!partner->placeholder))
        join(pair, event, receives ? partner : &half, receives ? &half : partner);
    channels_take_partner(&pair->channels, queue);
}

static ALWAYS_INLINE void take_send(struct pair *pair, const struct event *event, uint32_t process)
{
    uint64_t serial = pair->links.started++;
    meet(pair, channel_of(event, process, event->half.peer), event,
         pair->defs->own_serials ? event->half.request : serial, false);
}

/* `position` is where the receive is held, if this is the turn of its posting; else 0. */
static ALWAYS_INLINE void take_receive(struct pair *pair, const struct event *event, uint32_t process,
                                       uint64_t position)
{
    struct key key = channel_of(event, event->half.peer, process);
    if (!(event->flags & FLAG_OPTIONAL) || channels_peek(&pair->channels, key))
        meet(pair, key, event, position, true);
}

static void take_link(struct pair *pair, struct event *link)
{
    link_set_times(link, MAX(link_start(link), 0), MAX(link_end(link), 0));
    link->link.serial = pair->links.started++;
    links_count(&pair->links, link);
}

/* A whole message comes right after its posting, unless it ends before it starts. */
static void take_whole_link(struct pair *pair, const struct event *link)
{
    bool posted = pair->posting.kind == EVENT_LINK && pair->posting.link.serial == link->link.serial;
    take_link(pair, events_copy(&pair->links.out, link));
    if (pair->plan.envelopes)
        add_envelope(pair, (struct envelope){.receive_lasts = posted ? pair->posting.link.duration : 0,
                                             .done_track = NONE,
                                             .post_track = posted ? link->link.to : NONE,
                                             .comm = NONE});
}

static NEVER_INLINE void take_in_turn(struct pair *pair, const struct event *event, uint32_t process)
{
    if (event->kind == EVENT_SEND)
        take_send(pair, event, process);
    else if (event->kind == EVENT_RECEIVE)
        take_receive(pair, event, process, 0);
    else if (event->kind == EVENT_LINK)
        take_whole_link(pair, event);
    else
        collectives_take(&pair->collectives, event);
}

/*
 * Some tracers record that a receive is posted, but never what it received. Then no posting is worth waiting
 * for. The sends to those receives pile up, and only the latest on each channel are kept.
 */
static bool lacks_completions(const struct pair *pair)
{
    return !pair->any_completed && pair->void_postings >= ENOUGH_VOID_POSTINGS;
}

/* Stops waiting for a request: a send stands, and a posting is void. */
static void abandon(struct pair *pair, struct held *held)
{
    pair->void_postings += held->event.kind == EVENT_POST;
    held->status = held->event.kind == EVENT_POST ? STATUS_VOID : STATUS_READY;
}

static void hand_on_link(struct pair *pair, const struct held *held)
{
    links_count(&pair->links, events_copy(&pair->links.out, &held->event));
    if (pair->plan.envelopes)
        add_envelope(pair, held->envelope);
}

/* Lets go of what no longer waits for a request, and of more until only `keep` events are held. */
static void drain(struct pair *pair, size_t keep)
{
    while (pair->head < pair->tail) {
        struct held *held = held_at(pair, pair->head);
        if (held->status == STATUS_PENDING) {
            bool posting = held->event.kind == EVENT_POST;
            if (pair->tail - pair->head <= keep && !(posting && lacks_completions(pair)))
                return;
            map_take(&pair->requests, request_key(&held->event, held->process, posting));
            pair->abandoned += posting;
            abandon(pair, held);
        }
        pair->head++;
        pair->number = held->number;
        pair->request = held->request;
        if (held->status == STATUS_READY)
            take_in_turn(pair, &held->event, held->process);
        else if (held->status == STATUS_POSTED)
            take_receive(pair, &held_at(pair, held->other)->event, held->process, held->other);
        else if (held->status == STATUS_MATCHED)
            hand_on_link(pair, held);
    }
}

static uint64_t hold(struct pair *pair, const struct event *event, uint32_t process, enum status status)
{
    if (UNLIKELY(pair->tail - pair->head == pair->capacity)) {
        size_t old = pair->capacity;
        pair->capacity = old ? 2 * old : 256;
        pair->ring = mem_resize(pair->ring, pair->capacity, sizeof *pair->ring);
        for (uint64_t position = pair->head; position < pair->tail; position++)
            *held_at(pair, position) = pair->ring[position & (old - 1)];
    }
    struct held *held = held_at(pair, pair->tail); /* Field by field, since clearing all of it is slow. */
    held->event = *event;
    held->request = (struct request_step){.track = NONE};
    held->status = status;
    held->process = process;
    held->number = pair->halves;
    return pair->tail++;
}

static void open_request(struct pair *pair, const struct event *event, uint32_t process)
{
    struct key key = request_key(event, process, event->kind == EVENT_POST);
    struct map_slot *slot = map_slot(&pair->requests, key);
    pair->any_posted |= event->kind == EVENT_POST;
    if (slot->value != MAP_ABSENT)
        abandon(pair, held_at(pair, slot->value));
    map_fill(&pair->requests, slot, key, hold(pair, event, process, STATUS_PENDING));
}

static struct request_step request_step_of(const struct event *event)
{
    return (struct request_step){event->time, event->track, event->flags & FLAG_IN_NEW_CALL};
}

/* Returns false if the request is not known. */
static bool close_request(struct pair *pair, const struct event *event, uint32_t process, bool wanted)
{
    bool receives = event->kind == EVENT_RECEIVE || event->kind == EVENT_RECEIVE_CANCEL;
    uint64_t position = map_take(&pair->requests, request_key(event, process, receives));
    pair->any_completed |= event->kind == EVENT_RECEIVE;
    if (position == MAP_ABSENT)
        return false;
    if (event->kind == EVENT_RECEIVE && wanted) {
        uint64_t receive = hold(pair, event, process, STATUS_VOID);
        held_at(pair, position)->other = receive;
        held_at(pair, position)->number = pair->halves;
        held_at(pair, position)->request = request_step_of(&held_at(pair, position)->event);
        held_at(pair, position)->status = STATUS_POSTED;
    } else {
        held_at(pair, position)->request = request_step_of(event);
        held_at(pair, position)->status = event->kind == EVENT_SEND_DONE ? STATUS_READY : STATUS_VOID;
    }
    return true;
}

static bool ranks_wanted(const struct pair *pair, const struct event *event, uint32_t process)
{
    uint32_t peer = event->kind <= EVENT_RECEIVE  ? event->half.peer
                    : event->kind == EVENT_MEMBER ? event->group.root
                                                  : NONE;
    return peer == NONE || process == NONE ||
           (ranges_have(pair->plan.ranks, process_at(pair->defs, peer)->rank) &&
            ranges_have(pair->plan.ranks, process_at(pair->defs, process)->rank));
}

static NEVER_INLINE void take_half(struct pair *pair, const struct event *event)
{
    uint32_t process = track_at(pair->defs, event->track)->process;
    bool wanted = !pair->plan.ranks || ranks_wanted(pair, event, process);
    bool request = event->kind <= EVENT_RECEIVE && event->flags & FLAG_REQUEST;
    if (event->kind == EVENT_POST && lacks_completions(pair)) {
        pair->abandoned++;
    } else if (event->kind == EVENT_POST || (event->kind == EVENT_SEND && request && wanted)) {
        open_request(pair, event, process);
    } else if (event->kind >= EVENT_SEND_DONE && event->kind <= EVENT_RECEIVE_CANCEL) {
        close_request(pair, event, process, wanted);
    } else if (!(request && event->kind == EVENT_RECEIVE && close_request(pair, event, process, wanted)) &&
               wanted) {
        pair->late += request && pair->late < pair->abandoned;
        if (pair->head == pair->tail) {
            pair->request.track = NONE;
            take_in_turn(pair, event, process);
            return;
        }
        hold(pair, event, process, STATUS_READY);
    }
    drain(pair, pair->plan.look_ahead - 1);
}

static void take_with_care(struct pair *pair, const struct event *event)
{
    if (pair->plan.notices) {
        events_copy(&pair->links.out, event)->flags |= FLAG_NOTICE;
        pair->halves += event->kind == EVENT_SEND || event->kind == EVENT_RECEIVE;
        pair->number = pair->halves;
    }
    if (event->flags & FLAG_POSTING)
        pair->posting = *event;
    else
        take_half(pair, event);
}

/* With thousands of channels, each has left the cache since its last message. Misses overlap in these loops.
 */
static void prefetch_channels(const struct pair *pair, const struct event *events, size_t count)
{
    const struct map *queues = &pair->channels.queues;
    const struct event *halves[PREFETCHED_EVENTS];
    const struct map_slot *slots[PREFETCHED_EVENTS];
    size_t found = 0;
    for (size_t i = 0; i < MIN(count, PREFETCHED_EVENTS); i++) {
        halves[found] = &events[i];
        found += events[i].kind == EVENT_SEND || events[i].kind == EVENT_RECEIVE;
    }
    for (size_t i = 0; i < found; i++) {
        uint32_t own = track_at(pair->defs, halves[i]->track)->process, peer = halves[i]->half.peer;
        uint32_t from = halves[i]->kind == EVENT_SEND ? own : peer;
        slots[i] = &queues->slots[map_home(queues, channel_of(halves[i], from, own ^ peer ^ from))];
        prefetch(slots[i]);
    }
    for (size_t i = 0; i < found; i++) {
        const struct link_end *half =
            &pair->channels.halves[slots[i]->value == MAP_ABSENT ? 0 : slots[i]->value];
        prefetch(half);
        prefetch(&half->receives);
    }
}

/* Whether take_half() would take any event but a request's at once. */
static inline bool is_plain(const struct pair *pair)
{
    return pair->head == pair->tail && !pair->plan.ranks && !pair->plan.notices && !pair->plan.envelopes &&
           !pair->plan.no_links;
}

/* Takes events where they stand, for as long as their only links are whole ones. Returns where it stops. */
static struct event *take_in_place(struct pair *pair, struct event *event, const struct event *end)
{
    for (; event < end && (!event_is_for_pairing(event) || event->kind == EVENT_LINK); event++)
        if (event->kind == EVENT_LINK)
            take_link(pair, event);
    return event;
}

static inline bool is_plain_half(const struct pair *pair, const struct event *event)
{
    return event->kind <= EVENT_RECEIVE && !(event->flags & FLAG_REQUEST) && is_plain(pair);
}

/* Where one call ends as the next begins, only the order of the records tells which of them a half lies in.
 */
static void mark_halves_in_new_calls(struct pair *pair, struct events *batch)
{
    for (struct event *event = batch->items, *end = event + batch->count; event < end; event++) {
        GROW_TO(pair->last_calls, pair->last_call_capacity, event->track);
        int64_t *last_call = &pair->last_calls[event->track];
        if (event->kind == EVENT_ENTER && value_is_mpi_call(value_at(pair->defs, event->value)))
            *last_call = event->time + 1;
        else if (event->kind >= EVENT_SEND && event->kind <= EVENT_SEND_DONE && *last_call == event->time + 1)
            event->flags |= FLAG_IN_NEW_CALL;
    }
}

static void pair_take(struct stage *stage, struct events *batch)
{
    struct pair *pair = (struct pair *)stage;
    struct events *out = &pair->links.out;
    if (pair->channels.queues.capacity > MANY_SLOTS)
        prefetch_channels(pair, batch->items, batch->count);
    pair->channels.longest_queue = lacks_completions(pair) ? LONGEST_QUEUE_WITHOUT_COMPLETIONS : UINT32_MAX;
    if (pair->plan.envelopes)
        mark_halves_in_new_calls(pair, batch);
    const struct event *end = batch->items + batch->count;
    const struct event *event = is_plain(pair) ? take_in_place(pair, batch->items, end) : batch->items;
    if (event == end) {
        stage_hand_on(stage, batch);
        return;
    }
    events_append(out, batch->items, event);
    for (; event < end; event++) {
        struct event *copy = events_room(out, (size_t)(end - event));
        for (; event < end && !event_is_for_pairing(event); event++)
            *copy++ = *event;
        out->count = (size_t)(copy - out->items);
        if (event == end)
            break;
        if (LIKELY(is_plain_half(pair, event))) {
            uint32_t process = track_at(pair->defs, event->track)->process;
            if (event->kind == EVENT_SEND)
                take_send(pair, event, process);
            else
                take_receive(pair, event, process, 0);
        } else if (UNLIKELY(event->kind == EVENT_END)) {
            drain(pair, 0);
            pair->plan.no_links = true;
        } else if (!pair->plan.no_links) {
            take_with_care(pair, event);
        }
    }
    stage_hand_on(stage, out);
}

static bool pair_holds(const struct stage *stage, int64_t time)
{
    const struct pair *pair = (const struct pair *)stage;
    return pair->head != pair->tail && held_at(pair, pair->head)->event.time <= time;
}

static bool pair_misses(struct stage *stage, int64_t from, int64_t to)
{
    return channels_have_receive(&((struct pair *)stage)->channels, from, to);
}

/* The likeliest cause of the sends, or the receives, that have no partner. */
static const char *advice_on_unpaired(const struct pair *pair, bool sends)
{
    if (sends && pair->any_posted && !pair->any_completed)
        return "they get no arrow. The trace has receives that are posted, but the completion of none, as "
               "EZTrace records MPI_Irecv";
    if (pair->defs->simulated && pair->defs->endings == ENDINGS_ALL)
        return "they get no arrow. SimGrid leaves out the end of some messages, as with MPI_Put and "
               "MPI_Test, and gives the two ends of an MPI_Sendrecv different keys";
    return pair->plan.one_file ? "they get no arrow. Was the run killed, or is the file only a part of it?"
                               : "they get no arrow. Are some ranks' files missing, or was the run killed?";
}

static void report_unpaired(const struct pair *pair, const struct map_slot *count)
{
    const struct value *value = value_at(pair->defs, (uint32_t)count->key.a);
    struct diagnostics *diagnostics = pair->context->diagnostics;
    struct flaw_kind of_messages = count->key.b ? flaw_unpaired_receive : flaw_unpaired_send;
    of_messages.advice = advice_on_unpaired(pair, !count->key.b);
    if (value->role == LINK_IS_MESSAGE)
        diagnostics_flaw(diagnostics, &of_messages, count->value);
    else if (value->role != LINK_IS_COLLECTIVE ||
             !pair->plan.ranks) /* A root cannot know who was left out. */
        diagnostics_named_flaw(diagnostics, &flaw_unpaired_half, value->name, count->value);
}

static void pair_finish(struct stage *stage)
{
    struct pair *pair = (struct pair *)stage;
    struct stage_context *context = pair->context;
    collectives_finish(&pair->collectives);
    channels_finish(&pair->channels);
    diagnostics_flaw(context->diagnostics, pair->plan.corrected_times ? &flaw_still_backward : &flaw_backward,
                     pair->links.backward);
    diagnostics_flaw(context->diagnostics, &flaw_backward_other, pair->links.backward_others);
    diagnostics_flaw(context->diagnostics, &flaw_renamed, pair->links.renamed);
    diagnostics_flaw(context->diagnostics, &flaw_given_up, pair->channels.given_up);
    diagnostics_flaw(context->diagnostics, &flaw_late_request, pair->late);
    const struct map *unpaired = &pair->channels.unpaired;
    for (size_t i = 0; context->read_until == INT64_MAX && i < unpaired->capacity; i++)
        if (unpaired->slots[i].value != MAP_ABSENT)
            report_unpaired(pair, &unpaired->slots[i]);
    context->end = MAX(context->end, pair->links.latest);
}

static void pair_close(struct stage *stage)
{
    struct pair *pair = (struct pair *)stage;
    collectives_finish(&pair->collectives);
    channels_finish(&pair->channels);
    map_free(&pair->channels.unpaired);
    map_free(&pair->requests);
    links_free(&pair->links);
    free(pair->ring);
    free(pair->last_calls);
    free(pair);
}

struct stage *pair_open(struct stage_context *context, struct pair_plan plan)
{
    struct pair *pair = mem_zeroed(1, sizeof *pair);
    *pair = (struct pair){{.take = pair_take,
                           .finish = pair_finish,
                           .holds = pair_holds,
                           .misses = pair_misses,
                           .snapshot = pair_snapshot,
                           .close = pair_close},
                          context,
                          context->defs,
                          plan,
                          {.defs = context->defs},
                          {.limit = plan.unpaired, .longest_queue = UINT32_MAX},
                          .head = 1,
                          .tail = 1};
    pair->collectives =
        (struct collectives){.defs = pair->defs, .channels = &pair->channels, .links = &pair->links};
    return &pair->stage;
}
