#include "common/write/otf2/records.h"

enum {
    MOST_POINTS_AT_ONCE = 1 << 10 /* Of one instant. More are written in several rounds. */
};

struct location_writer {
    struct record_sources *sources;
    const struct out_location *location;
    OTF2_EvtWriter *events;
    struct log_reader reader;
    int64_t now;

    OTF2_RegionRef *open;
    size_t depth, capacity;
    size_t call_depth; /* That of the outermost open MPI call, from 1; or 0. */
    enum call_kind call;
    unsigned taken;         /* A bit for each kind of point that this call has got. */
    unsigned calls_entered; /* How many such calls have begun at the time `now`. */

    struct map posted;    /* The requests that are posted, of receives that might have been blocking. */
    struct point *points; /* Those of the time `now` that are still to be written. */
    size_t point_count, point_capacity;
};

static inline OTF2_AttributeList *attributes_for(struct location_writer *writer, uint32_t attributes,
                                                 uint32_t site, enum attribute_side side)
{
    return attributes || site ? out_values_attributes(&writer->sources->values, attributes, site, side)
                              : NULL;
}

static inline void advance_to(struct location_writer *writer, int64_t time)
{
    writer->calls_entered = time == writer->now ? writer->calls_entered : 0;
    writer->now = time;
}

static void write_enter(struct location_writer *writer, OTF2_AttributeList *attributes, uint32_t id)
{
    bool on_gpu = writer->location->type == OTF2_LOCATION_TYPE_ACCELERATOR_STREAM;
    OTF2_RegionRef region = out_regions_ref(&writer->sources->regions, id, on_gpu);
    OTF2_EvtWriter_Enter(writer->events, attributes, (OTF2_TimeStamp)writer->now, region);
    GROW_TO(writer->open, writer->capacity, writer->depth);
    writer->open[writer->depth++] = region;
    const struct value *value = value_at(writer->sources->defs, id);
    if (!writer->call_depth && value_is_mpi_call(value)) {
        writer->calls_entered++;
        writer->call_depth = writer->depth;
        writer->call = value->call.kind;
        writer->taken = 0;
    }
}

static inline void write_change(struct location_writer *writer)
{
    const struct stack_change *change = &writer->reader.change;
    OTF2_AttributeList *attributes = attributes_for(writer, change->attributes, change->site, SIDE_EITHER);
    advance_to(writer, change->time);
    if (change->value != NONE) {
        write_enter(writer, attributes, change->value);
    } else if (writer->depth) {
        writer->call_depth = writer->call_depth == writer->depth ? 0 : writer->call_depth;
        OTF2_EvtWriter_Leave(writer->events, attributes, (OTF2_TimeStamp)change->time,
                             writer->open[--writer->depth]);
    }
    log_reader_next_change(&writer->reader);
}

/* Whether the open call is one that makes such a record, and has room for it. */
static bool call_takes(const struct location_writer *writer, enum point_kind kind)
{
    enum call_kind call = writer->call_depth ? writer->call : CALL_OTHER;
    bool first = !(writer->taken >> kind & 1);
    bool completes = call == CALL_WAIT || call == CALL_TEST;
    bool receives = call == CALL_RECEIVE || call == CALL_EXCHANGE;
    switch (kind) {
    case POINT_POST:
        return call == CALL_START_EITHER || (first && (receives || call == CALL_START_RECEIVE));
    case POINT_SEND:
        return call == CALL_START_EITHER || (first && (call == CALL_SEND || call == CALL_LOCAL_SEND ||
                                                       call == CALL_EXCHANGE || call == CALL_START_SEND));
    case POINT_SEND_DONE:
        return completes;
    case POINT_RECEIVE:
        return completes || (first && receives);
    case POINT_PUT:
    case POINT_GET:
        return first && call == CALL_ONE_SIDED;
    case POINT_TRANSFER_DONE:
        return writer->call_depth;
    default:
        return false;
    }
}

/* A send and its receive may be on one location, so their ids differ. */
static uint64_t request_id(const struct point *point)
{
    return 2 * point->request + (point->kind == POINT_POST || point->kind == POINT_RECEIVE);
}

/* Paraver gives every receive a time of posting. It has a request only if a non-blocking call is at that
 * time. */
static void write_posting(struct location_writer *writer, const struct point *point)
{
    bool starts =
        writer->call_depth && (writer->call == CALL_START_RECEIVE || writer->call == CALL_START_EITHER);
    if (point->by_kind && !point->calls_before && !starts)
        return;
    if (!point->nonblocking)
        map_set(&writer->posted, (struct key){point->request, 0, 0}, 0);
    OTF2_EvtWriter_MpiIrecvRequest(writer->events, NULL, (OTF2_TimeStamp)point->time, request_id(point));
}

static void write_message_end(struct location_writer *writer, OTF2_AttributeList *attributes,
                              const struct point *point)
{
    const struct comm_table *comms = &writer->sources->comms;
    OTF2_TimeStamp time = (OTF2_TimeStamp)point->time;
    OTF2_CommRef comm = comms->items[point->comm].ref;
    uint32_t peer = comm_table_rank(comms, point->comm, point->peer);
    bool sends = point->kind == POINT_SEND;
    if (point->nonblocking ||
        (!sends && map_take(&writer->posted, (struct key){point->request, 0, 0}) != MAP_ABSENT))
        (sends ? OTF2_EvtWriter_MpiIsend : OTF2_EvtWriter_MpiIrecv)(
            writer->events, attributes, time, peer, comm, point->tag, point->amount, request_id(point));
    else
        (sends ? OTF2_EvtWriter_MpiSend : OTF2_EvtWriter_MpiRecv)(writer->events, attributes, time, peer,
                                                                  comm, point->tag, point->amount);
}

static void write_collective(struct location_writer *writer, const struct point *point)
{
    const struct comm_table *comms = &writer->sources->comms;
    OTF2_TimeStamp time = (OTF2_TimeStamp)point->time;
    if (writer->sources->omits_assumed && comms->items[point->comm].number == COMM_OF_ALL)
        return;
    if (point->kind == POINT_COLLECTIVE_BEGIN) {
        if (point->nonblocking)
            OTF2_EvtWriter_NonBlockingCollectiveRequest(writer->events, NULL, time, request_id(point));
        else
            OTF2_EvtWriter_MpiCollectiveBegin(writer->events, NULL, time);
        return;
    }
    OTF2_CollectiveOp operation = (OTF2_CollectiveOp)point->operation;
    OTF2_CommRef comm = comms->items[point->comm].ref;
    uint32_t root = comm_table_root(comms, point->comm, writer->location->process, point->peer);
    if (point->nonblocking)
        OTF2_EvtWriter_NonBlockingCollectiveComplete(writer->events, NULL, time, operation, comm, root,
                                                     point->amount, point->received, request_id(point));
    else
        OTF2_EvtWriter_MpiCollectiveEnd(writer->events, NULL, time, operation, comm, root, point->amount,
                                        point->received);
}

static void write_point(struct location_writer *writer, const struct point *point)
{
    struct record_sources *sources = writer->sources;
    OTF2_AttributeList *attributes = attributes_for(writer, point->attributes, NO_SITE,
                                                    point->kind == POINT_SEND      ? SIDE_SEND
                                                    : point->kind == POINT_RECEIVE ? SIDE_RECEIVE
                                                                                   : SIDE_EITHER);
    OTF2_TimeStamp time = (OTF2_TimeStamp)point->time;
    writer->taken |= 1U << point->kind;
    switch ((enum point_kind)point->kind) {
    case POINT_SAMPLE:
        out_values_write_sample(&sources->values, writer->events, attributes, point, writer->location);
        break;
    case POINT_INSTANT:
        out_values_write_instant(&sources->values, writer->events, attributes, point);
        break;
    case POINT_FLUSH:
        OTF2_EvtWriter_BufferFlush(writer->events, NULL, time, time + point->amount);
        break;
    case POINT_PAUSE:
    case POINT_RESUME:
        OTF2_EvtWriter_MeasurementOnOff(writer->events, NULL, time,
                                        point->kind == POINT_PAUSE ? OTF2_MEASUREMENT_OFF
                                                                   : OTF2_MEASUREMENT_ON);
        break;
    case POINT_POST:
        write_posting(writer, point);
        break;
    case POINT_SEND:
    case POINT_RECEIVE:
        write_message_end(writer, attributes, point);
        break;
    case POINT_SEND_DONE:
        OTF2_EvtWriter_MpiIsendComplete(writer->events, NULL, time, request_id(point));
        break;
    case POINT_PUT:
    case POINT_GET:
        (point->kind == POINT_PUT ? OTF2_EvtWriter_RmaPut : OTF2_EvtWriter_RmaGet)(
            writer->events, attributes, time, 0, sources->locations.of_track[point->peer], point->amount,
            request_id(point));
        break;
    case POINT_TRANSFER_DONE:
        OTF2_EvtWriter_RmaOpCompleteNonBlocking(writer->events, NULL, time, 0, request_id(point));
        break;
    case POINT_COLLECTIVE_BEGIN:
    case POINT_COLLECTIVE_END:
        write_collective(writer, point);
        break;
    }
}

/* Writes the waiting points that belong before the next change. The steps of one request keep their order. */
static void write_due_points(struct location_writer *writer)
{
    bool last_chance = writer->reader.change.time != writer->now;
    size_t kept = 0;
    for (size_t i = 0; i < writer->point_count; i++) {
        const struct point *point = &writer->points[i];
        bool behind = kept && point->request && writer->points[kept - 1].request == point->request;
        if (last_chance || (!behind && writer->calls_entered >= point->calls_before &&
                            (!point->by_kind || call_takes(writer, point->kind))))
            write_point(writer, point);
        else
            writer->points[kept++] = *point;
    }
    writer->point_count = kept;
}

/* Calls may begin and end at the very time of a point, so time alone does not tell its place. */
static void write_instant_of_points(struct location_writer *writer)
{
    struct log_reader *reader = &writer->reader;
    advance_to(writer, reader->point.time);
    while (reader->point.time == writer->now && writer->point_count < MOST_POINTS_AT_ONCE) {
        GROW_TO(writer->points, writer->point_capacity, writer->point_count);
        writer->points[writer->point_count++] = reader->point;
        log_reader_next_point(reader);
    }
    for (write_due_points(writer); writer->point_count; write_due_points(writer))
        write_change(writer);
}

/* As in Score-P, a program's begin and end enclose a process's first thread. Scalasca roots its calls in
 * them. They span its lifetime even if its first or last states are left out. */
static void write_records(struct location_writer *writer)
{
    struct log_reader *reader = &writer->reader;
    const struct container *container =
        &writer->sources->locations.layout->containers[writer->location->container];
    int64_t first = MIN(reader->change.time, reader->point.time);
    bool encloses = writer->location->leads && (first != INT64_MAX || container->recorded);
    if (encloses)
        OTF2_EvtWriter_ProgramBegin(writer->events, NULL, (OTF2_TimeStamp)MIN(first, container->start),
                                    otf2_out_string(&writer->sources->out, PROGRAM_NAME), 0, NULL);
    for (;;) {
        while (reader->change.time < reader->point.time)
            write_change(writer);
        if (reader->point.time == INT64_MAX)
            break;
        write_instant_of_points(writer);
    }
    if (encloses)
        OTF2_EvtWriter_ProgramEnd(writer->events, NULL, (OTF2_TimeStamp)MAX(writer->now, container->end),
                                  OTF2_UNDEFINED_INT64);
}

/* Scalasca and ViTE need the file of local definitions, although it is empty. */
void write_location(struct record_sources *sources, uint32_t id)
{
    OTF2_Archive *archive = sources->out.archive;
    struct out_location *location = &sources->locations.items[id];
    struct location_writer writer = {sources, location, .events = OTF2_Archive_GetEvtWriter(archive, id)};
    log_reader_open(&writer.reader, &sources->log, location->track);
    write_records(&writer);
    log_reader_close(&writer.reader);
    OTF2_EvtWriter_GetNumberOfEvents(writer.events, &location->event_count);
    OTF2_Archive_CloseEvtWriter(archive, writer.events);
    OTF2_Archive_CloseDefWriter(archive, OTF2_Archive_GetDefWriter(archive, id));
    map_free(&writer.posted);
    free(writer.points);
    free(writer.open);
}
