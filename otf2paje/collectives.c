/* Collective operations, for the outputs that need them. */
#include "common/model/collective.h"
#include "otf2paje/fields.h"
#include "otf2paje/records.h"

/* The `value` of a collective that has begun. */
enum {
    ENDS_WITH_RECORD,
    ENDS_WITH_CALL
};

/* An index relies on the number of events being the same, whether they are needed or not. */
static void emit(struct stream *stream, const struct event *event)
{
    if (stream->trace->reading->needs & NEED_COLLECTIVES)
        events_copy(stream->out, event);
    else
        events_add(stream->out, EVENT_TOUCH, event->time, event->track, 0);
}

static struct event *find_begun(struct stream *stream)
{
    for (size_t i = 0; i < stream->collectives.count; i++)
        if (stream->collectives.items[i].track == stream->timeline->track)
            return &stream->collectives.items[i];
    return NULL;
}

static void end(struct stream *stream, struct event *begun)
{
    begun->time = stream->time;
    begun->value = 0;
    emit(stream, begun);
    *begun = stream->collectives.items[--stream->collectives.count];
}

static bool begin(struct stream *stream, char *text, uint32_t ends_with)
{
    struct collective collective = {0};
    uint64_t id, matching, root_id;
    if (!take_number(&text, &id) ||
        (ends_with == ENDS_WITH_RECORD && !take_field(&text, (struct keyword){"H", "HANDLEID"}, &matching)) ||
        !take_field(&text, (struct keyword){"C", "COMM"}, &collective.comm) ||
        !take_field(&text, (struct keyword){"RT", "ROOT"}, &root_id) ||
        !take_field(&text, (struct keyword){"S", "SENT"}, &collective.sent) ||
        !take_field(&text, (struct keyword){"R", "RECVD"}, &collective.received))
        return false;
    if (root_id && postpone_unless_defined(stream, &stream->trace->timelines, root_id))
        return true;
    const struct collective_kind *kind = catalog_get(&stream->trace->collective_kinds, id);
    const struct process_group *group = catalog_get(&stream->trace->process_groups, collective.comm);
    const struct timeline *root = root_id ? trace_find_timeline(stream->trace, root_id) : NULL;
    collective.operation = kind ? kind->operation : OPERATION_OTHER;
    collective.members = group ? (uint32_t)group->count : 0;
    collective.root = root ? root->process : NONE;

    struct event *begun = find_begun(stream);
    if (begun)
        end(stream, begun);
    emit(stream, &(struct event){stream->time, stream->timeline->track, .kind = EVENT_COLLECTIVE_BEGIN});
    begun = events_add(&stream->collectives, EVENT_COLLECTIVE, 0, stream->timeline->track, ends_with);
    begun->flags = FLAG_SIZE;
    begun->collective = collective;
    return true;
}

bool parse_collective(struct stream *stream, char *text)
{
    return begin(stream, text, ENDS_WITH_CALL);
}

bool parse_collective_begin(struct stream *stream, char *text)
{
    return begin(stream, text, ENDS_WITH_RECORD);
}

/* NOLINTNEXTLINE(readability-non-const-parameter): all parsers have one type. */
bool parse_collective_end(struct stream *stream, char *text __attribute__((unused)))
{
    struct event *begun = find_begun(stream);
    if (begun)
        end(stream, begun);
    else
        events_add(stream->out, EVENT_TOUCH, stream->time, stream->timeline->track, 0);
    return true;
}

void collectives_leave(struct stream *stream)
{
    struct event *begun = find_begun(stream);
    if (begun && begun->value == ENDS_WITH_CALL)
        end(stream, begun);
}
