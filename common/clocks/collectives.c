#include "common/clocks/collectives.h"

#include "common/model/analysis.h"

enum {
    MOST_HELD =
        2 * LIMIT_TRACKS /* Past so many members that wait for others, no further collective is used. */
};

/* One member's call. */
struct attendance {
    int64_t begin, end;
    uint32_t track;
    bool root, sends, receives;
};

struct open_collective {
    bool open, has_record, has_begin;
    int64_t begin;
    struct event record;
};

struct gathering {
    struct match match;
    enum operation operation;
    bool mixed; /* Its members' calls differ. */
    struct attendance *members;
    size_t count, capacity;
};

static int64_t length_of(const struct attendance *member)
{
    return member->end - member->begin;
}

/* `if_long` is what it means if the call takes much longer than the one whose data it needs. */
static void tell_bound(const struct collective_messages *messages, const struct attendance *from,
                       const struct attendance *to, enum awaited if_long)
{
    if (from && to && from != to && from->sends && to->receives)
        messages->take(messages->user,
                       (struct timeline_message){from->begin, to->end, from->track, to->track},
                       length_of(to) / 2 > length_of(from) ? if_long : AWAITED_UNKNOWN);
}

/* All members end at about one time, so the one with the shortest call has really begun last, whatever the
 * clocks say, and each clock is bound to it both ways. The one that only seems to begin last gives the bounds
 * that these clocks break most. */
static void tell_bounds(const struct collective_messages *messages, const struct gathering *gathering)
{
    const struct attendance *end = gathering->members + gathering->count, *root = NULL, *shortest = NULL,
                            *latest = NULL;
    for (const struct attendance *member = gathering->members; member < end; member++) {
        if (member->root)
            root = member;
        if (member->sends && (!shortest || length_of(member) < length_of(shortest)))
            shortest = member;
        if (member->sends && (!latest || member->begin > latest->begin))
            latest = member;
    }
    enum wait_kind kind = wait_kind_of(gathering->operation);
    for (const struct attendance *member = gathering->members; member < end; member++) {
        if (kind == WAIT_LATE_BROADCAST) {
            tell_bound(messages, root, member, AWAITED_PERHAPS);
        } else if (kind == WAIT_EARLY_REDUCE) {
            tell_bound(messages, member, root, AWAITED_PERHAPS);
        } else {
            tell_bound(messages, shortest, member, kind == WAIT_BARRIER ? AWAITED_SURELY : AWAITED_PERHAPS);
            tell_bound(messages, member, shortest, AWAITED_UNKNOWN);
            tell_bound(messages, latest == shortest ? NULL : latest, member, AWAITED_UNKNOWN);
        }
    }
}

static void close_gathering(struct collective_messages *messages, struct gathering *gathering, bool whole)
{
    if (whole && !gathering->mixed)
        tell_bounds(messages, gathering);
    else
        messages->doubted |= gathering->match.series.kind;
    for (size_t i = 0; i < gathering->count; i++)
        matcher_leave(&messages->matcher, &gathering->match,
                      track_at(messages->defs, gathering->members[i].track)->process);
    messages->held -= gathering->count;
    matcher_close(&messages->matcher, &gathering->match);
    free(gathering->members);
    free(gathering);
}

static void close_all_gatherings(struct collective_messages *messages)
{
    size_t cursor = 0;
    for (struct match *match; (match = matcher_any(&messages->matcher, &cursor));)
        close_gathering(messages, (struct gathering *)match, false);
}

static uint32_t count_ranks(const struct defs *defs)
{
    bool *has_thread = mem_zeroed(defs->processes.count + 1, sizeof *has_thread);
    uint32_t count = 0;
    for (uint32_t i = 0; i < defs->tracks.count; i++) {
        const struct track *track = track_at(defs, i);
        if (track->kind == TRACK_THREAD && track->process != NONE && !has_thread[track->process]) {
            has_thread[track->process] = true;
            count++;
        }
    }
    free(has_thread);
    return count;
}

static struct attendance attendance_of(const struct open_collective *open, const struct closed_state *call,
                                       const struct track *track)
{
    const struct event *record = open->has_record ? &open->record : NULL;
    struct attendance member = {call->start,  call->start + call->duration,
                                track->owner, record && record->collective.root == track->process,
                                true,         true};
    if (record && open->has_begin) {
        member.begin = open->begin;
        member.end = record->time;
    }
    if (record && record->flags & FLAG_SIZE && record->collective.operation != OPERATION_BARRIER) {
        member.sends = record->collective.sent > 0;
        member.receives = record->collective.received > 0;
    }
    return member;
}

/* The kind of a series says whether its members are assumed. */
static void join_gathering(struct collective_messages *messages, const struct open_collective *open,
                           const struct closed_state *call)
{
    const struct track *track = track_at(messages->defs, call->state->enter.track);
    const struct collective *record =
        open->has_record && open->record.collective.members ? &open->record.collective : NULL;
    enum operation operation =
        record ? record->operation : value_at(messages->defs, call->state->enter.value)->call.operation;
    if (wait_kind_of(operation) == WAIT_OTHER_COLLECTIVE ||
        (record ? record->inter || record->nonblocking : !messages->assumes_all_ranks))
        return;
    messages->assumed |= !record;
    messages->ranks = record || messages->ranks ? messages->ranks : count_ranks(messages->defs);
    struct series_name series = {!record, record ? record->comm : 0};
    struct gathering *gathering =
        (struct gathering *)matcher_join(&messages->matcher, series, track->process, sizeof *gathering);
    gathering->mixed |= gathering->count && gathering->operation != operation;
    gathering->operation = operation;
    GROW_TO(gathering->members, gathering->capacity, gathering->count);
    gathering->members[gathering->count++] = attendance_of(open, call, track);
    messages->held++;
    if (gathering->count >= (record ? record->members : messages->ranks) &&
        &gathering->match == matcher_first(&messages->matcher, series))
        close_gathering(messages, gathering, true);
}

void collective_messages_take(struct collective_messages *messages, const struct event *event)
{
    const struct track *track = track_at(messages->defs, event->track);
    if (track->process == NONE || messages->held > MOST_HELD)
        return;
    GROW_TO(messages->open, messages->open_capacity, track->owner);
    struct open_collective *open = &messages->open[track->owner];
    if (event->kind == EVENT_ENTER) {
        const struct value *value = value_at(messages->defs, event->value);
        bool collective = (value->call.kind == CALL_COLLECTIVE && !value->call.nonblocking) ||
                          value->meaning.construct == CONSTRUCT_COMMUNICATION_KERNEL;
        open_states_enter(&messages->states, event)->marked = collective && !open->open;
        if (collective && !open->open)
            *open = (struct open_collective){.open = true};
        messages->splits |= value->call.kind == CALL_SPLIT || value->call.kind == CALL_CONNECT;
    } else if (event->kind == EVENT_LEAVE) {
        struct closed_state call = open_states_leave(&messages->states, event);
        if (call.state->marked)
            join_gathering(messages, open, &call);
        open->open &= !call.state->marked;
    } else if (event->kind == EVENT_COLLECTIVE_BEGIN) {
        open->has_begin = true;
        open->begin = event->time;
    } else if (event->kind == EVENT_COLLECTIVE) {
        open->has_record = true;
        open->record = *event;
    }
}

bool collective_messages_finish(struct collective_messages *messages)
{
    close_all_gatherings(messages);
    matcher_free(&messages->matcher);
    open_states_free(&messages->states);
    free(messages->open);
    return !messages->assumed || !(messages->doubted || messages->splits);
}
