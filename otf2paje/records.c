#include "otf2paje/records.h"

#include <string.h>

#include "otf2paje/fields.h"

/* The bits of a counter's properties that give the type of its values. */
enum {
    VALUE_TYPE = 0x1e0,
    VALUE_SIGNED = 0x20,
    VALUE_FLOAT = 0x100,
    VALUE_DOUBLE = 0x120
};

static const struct keyword key_length = {"L", "LEN"}, key_tag = {"T", "TAG"},
                            key_communicator = {"C", "COMM"};

static struct event *add(struct stream *stream, enum event_kind kind, uint32_t id)
{
    return events_add(stream->out, kind, stream->time, stream->timeline->track, id);
}

static uint32_t function_value(struct trace *trace, uint64_t id)
{
    const struct function *function = catalog_get(&trace->functions, id);
    return (LIKELY(function) ? function : trace_undefined_function(trace, id))->value;
}

static bool parse_enter(struct stream *stream, char *text)
{
    uint64_t id;
    if (!take_number(&text, &id))
        return false;
    if (!postpone_unless_defined(stream, &stream->trace->functions, id))
        add(stream, EVENT_ENTER, function_value(stream->trace, id));
    return true;
}

static bool parse_leave(struct stream *stream, char *text)
{
    uint64_t id = 0;
    if (*text && !take_number(&text, &id))
        return false;
    if (id && postpone_unless_defined(stream, &stream->trace->functions, id))
        return true;
    if (UNLIKELY(stream->collectives.count))
        collectives_leave(stream);
    add(stream, EVENT_LEAVE, id ? function_value(stream->trace, id) : NONE);
    return true;
}

static const struct timeline *find_peer(struct stream *stream, uint64_t id)
{
    const struct timeline *peer = trace_find_timeline(stream->trace, id);
    if (!peer)
        diagnostics_flaw(stream->input->diagnostics, &flaw_unknown_peer, 1);
    return peer;
}

static bool parse_half(struct stream *stream, char *text, enum event_kind kind)
{
    uint64_t id, size, tag, communicator;
    if (!take_number(&text, &id) || !take_field(&text, key_length, &size) ||
        !take_field(&text, key_tag, &tag) || !take_field(&text, key_communicator, &communicator))
        return false;
    if (postpone_unless_defined(stream, &stream->trace->timelines, id))
        return true;
    const struct timeline *peer = find_peer(stream, id), *self = stream->timeline;
    struct event *event = add(stream, peer ? kind : EVENT_TOUCH, LINK_PTP);
    if (!peer)
        return true;
    /* Messages pair between processes, but OTF names the very threads: these become part of the channel. */
    const struct timeline *sender = kind == EVENT_SEND ? self : peer,
                          *receiver = kind == EVENT_SEND ? peer : self;
    event->half.comm = (uint64_t)(sender->number << 16 ^ receiver->number) << 32 | (uint32_t)communicator;
    event->half.tag = (uint32_t)tag;
    event->half.peer = peer->process;
    event->flags = kind == EVENT_SEND ? FLAG_SIZE | FLAG_TAG : 0;
    event->half.size = size;
    return true;
}

static bool parse_send(struct stream *stream, char *text)
{
    return parse_half(stream, text, EVENT_SEND);
}

static bool parse_receive(struct stream *stream, char *text)
{
    return parse_half(stream, text, EVENT_RECEIVE);
}

/* The first value has no known start, and so no length. */
static int64_t start_of_value(struct stream *stream, uint64_t counter)
{
    struct key key = {stream->timeline->track, counter, 0};
    uint64_t previous = map_get(&stream->sample_times, key);
    map_set(&stream->sample_times, key, (uint64_t)stream->time & INT64_MAX);
    return previous == MAP_ABSENT ? stream->time : (int64_t)previous;
}

static bool parse_counter(struct stream *stream, char *text)
{
    uint64_t id, bits;
    if (!take_number(&text, &id) || !take_field(&text, (struct keyword){"V", "VALUE"}, &bits))
        return false;
    if (postpone_unless_defined(stream, &stream->trace->counters, id))
        return true;
    const struct counter *counter = catalog_get(&stream->trace->counters, id);
    counter = counter ? counter : trace_undefined_counter(stream->trace, id);
    if (counter->looks_back)
        add(stream, EVENT_TOUCH, 0);
    struct event *event = add(stream, EVENT_COUNTER, NONE);
    if (counter->looks_back)
        event->time = start_of_value(stream, id);
    struct sample *sample = &event->sample;
    uint64_t type = counter->properties & VALUE_TYPE;
    sample->type = counter->type;
    sample->number.whole = bits;
    sample->number.form = type == VALUE_FLOAT || type == VALUE_DOUBLE ? NUMBER_REAL
                          : type & VALUE_SIGNED                       ? NUMBER_INTEGER
                                                                      : NUMBER_WHOLE;
    if (type == VALUE_FLOAT) {
        union {
            uint32_t bits;
            float real;
        } single = {(uint32_t)bits};
        sample->number.real = single.real;
    }
    return true;
}

static bool parse_comment(struct stream *stream, char *text)
{
    const char *comment;
    if (postpone(stream))
        return true;
    if (!take_string(&text, NULL, &comment))
        return false;
    struct defs *defs = stream->trace->defs;
    uint32_t type = defs_type(defs, TYPE_INSTANT, "COMMENT");
    add(stream, EVENT_INSTANT, defs_value(defs, type, comment))->sample.type = type;
    return true;
}

enum transfer_kind {
    TRANSFER_PUT,
    TRANSFER_GET,
    TRANSFER_REMOTE_PUT, /* Its end is in the target's stream and names no origin, so it ends at once. */
};

/* The origin is 0 where it is the process that records the transfer. */
static bool parse_transfer(struct stream *stream, char *text, enum transfer_kind kind)
{
    uint64_t origin_id, target_id, communicator, tag, size;
    if (!take_number(&text, &origin_id) || !take_field(&text, (struct keyword){"P", "PROCESS"}, &target_id) ||
        !take_field(&text, key_communicator, &communicator) || !take_field(&text, key_tag, &tag) ||
        !take_field(&text, key_length, &size))
        return false;
    origin_id = origin_id ? origin_id : stream->timeline->id;
    if (postpone_unless_defined(stream, &stream->trace->timelines, origin_id) ||
        postpone_unless_defined(stream, &stream->trace->timelines, target_id))
        return true;
    add(stream, EVENT_TOUCH, 0);
    const struct timeline *origin = find_peer(stream, origin_id);
    const struct timeline *target = origin ? find_peer(stream, target_id) : NULL;
    if (!target)
        return true;
    struct key key = {stream->timeline->id, communicator,
                      tag | (uint64_t)(kind == TRANSFER_REMOTE_PUT) << 63};
    const struct timeline *from = kind == TRANSFER_GET ? target : origin,
                          *to = kind == TRANSFER_GET ? origin : target;
    transfers_issue(&stream->transfers, stream->out, key,
                    (struct transfer){stream->time, size, tag, .from = from->track, .to = to->track,
                                      .flags = kind == TRANSFER_GET ? FLAG_FETCHED : 0});
    if (kind == TRANSFER_REMOTE_PUT)
        transfers_complete(&stream->transfers, stream->out, key, stream->time);
    return true;
}

static bool parse_put(struct stream *stream, char *text)
{
    return parse_transfer(stream, text, TRANSFER_PUT);
}

static bool parse_get(struct stream *stream, char *text)
{
    return parse_transfer(stream, text, TRANSFER_GET);
}

static bool parse_remote_put(struct stream *stream, char *text)
{
    return parse_transfer(stream, text, TRANSFER_REMOTE_PUT);
}

static bool parse_transfer_end(struct stream *stream, char *text)
{
    uint64_t remote, communicator, tag;
    if (!take_number(&text, &remote) || !take_field(&text, key_communicator, &communicator) ||
        !take_field(&text, key_tag, &tag))
        return false;
    struct key key = {remote ? remote : stream->timeline->id, communicator, tag};
    transfers_complete(&stream->transfers, stream->out, key, stream->time);
    add(stream, EVENT_TOUCH, 0);
    return true;
}

/* A kind with no parser draws nothing. It is counted unless the state around it already shows it. */
static const struct kind {
    struct keyword keyword;
    bool (*parse)(struct stream *stream, char *text);
    bool counted;
} kinds[] = {
    {{"E", "ENTER"}, parse_enter, false},
    {{"L", "LEAVE"}, parse_leave, false},
    {{"CNT", "COUNTER"}, parse_counter, false},
    {{"S", "SEND"}, parse_send, false},
    {{"R", "RECEIVE"}, parse_receive, false},
    {{"COPB", "COLLOPBEGIN"}, parse_collective_begin, false},
    {{"COPE", "COLLOPEND"}, parse_collective_end, false},
    {{"COP", "COLLOP"}, parse_collective, false},
    {{"T", "TRMAPUT"}, parse_put, false},
    {{"U", "URMAPUTRE"}, parse_remote_put, false},
    {{"G", "GRMAGET"}, parse_get, false},
    {{"M", "MRMAEND"}, parse_transfer_end, false},
    {{"#", "#EVTCOMMENT"}, parse_comment, false},
    {{"PB", "PROCESSBEGIN"}, NULL, false},
    {{"PE", "PROCESSEND"}, NULL, false},
    {{"N", "NOOP"}, NULL, false},
    {{"K", "KEY"}, NULL, true},
    {{"F", "FILEOP"}, NULL, true},
    {{"FB", "FILEOPBEGIN"}, NULL, true},
    {{"FE", "FILEOPEND"}, NULL, true},
    {{"FA", "FILEOPBEGINNEW"}, NULL, true},
    {{"FF", "FILEOPENDNEW"}, NULL, true},
};

static const struct kind *take_kind(char **text)
{
    for (const struct kind *kind = kinds; kind < kinds + COUNT_OF(kinds); kind++)
        if (**text == kind->keyword.brief[0] && take_keyword(text, kind->keyword))
            return kind;
    return NULL;
}

static void decode_record(struct stream *stream, char *text)
{
    const struct kind *kind = take_kind(&text);
    /* A key and its value may come before the time of the record that they annotate. */
    if (UNLIKELY(!stream->timed) && kind && kind->parse) {
        input_line_damage(stream->input, "a record comes before the first time");
    } else if (kind && kind->parse) {
        if (!kind->parse(stream, text))
            input_line_damage(stream->input, "undecodable %s record", kind->keyword.full);
    } else {
        if (!kind || kind->counted)
            diagnostics_named_flaw(stream->input->diagnostics, kind ? &flaw_not_drawn : &flaw_not_converted,
                                   kind ? kind->keyword.full : "unknown", 1);
        if (stream->timed)
            add(stream, EVENT_TOUCH, 0);
    }
}

static bool parse_process(struct stream *stream, char *text)
{
    uint64_t id;
    if (!take_number(&text, &id) || *text)
        return false;
    if (postpone_unless_defined(stream, &stream->trace->timelines, id))
        return true;
    struct timeline *timeline = catalog_get(&stream->trace->timelines, id);
    stream->timeline = LIKELY(timeline) ? timeline : trace_undefined_timeline(stream->trace, id);
    return true;
}

static bool parse_time(struct stream *stream, char *text)
{
    uint64_t ticks;
    if (!take_number(&text, &ticks) || *text)
        return false;
    stream->time = (int64_t)ticks;
    stream->timed = true;
    return true;
}

static void decode_line(struct stream *stream, char *line)
{
    stream->line = line = skip_blanks(line);
    if ((*line >= 'A' && *line <= 'Z') || *line == '#')
        decode_record(stream, line);
    else if (*line && !(*line == '*' ? parse_process(stream, line + 1) : parse_time(stream, line)))
        input_line_damage(stream->input, "expected a time, a process or a record");
}

/* Reads hex digits up to the end of a line that is wholly at hand. Returns the next line, or else NULL. */
static inline const uint8_t *take_rest_of_line(const uint8_t *at, const uint8_t *end, uint64_t *number)
{
    const uint8_t *start = at;
    uint64_t value = 0;
    for (unsigned digit; at < end && (digit = hex_digits[*at]); at++)
        value = value << 4 | (digit - 1);
    *number = value;
    return at < end && *at == '\n' && at - start <= 16 ? at + 1 : NULL;
}

static inline void pass_line(struct input *input, const uint8_t *next)
{
    input->at += next - input->at;
    input->line++;
}

/* Takes the lines of a time and of the current process, which nearly every record has before it. */
static inline void take_time_and_process(struct stream *stream)
{
    struct input *input = stream->input;
    uint64_t number;
    const uint8_t *next = take_rest_of_line(input->at, input->end, &number);
    if (next && next > input->at + 1) {
        stream->time = (int64_t)number;
        stream->timed = true;
        pass_line(input, next);
    }
    next = *input->at == '*' ? take_rest_of_line(input->at + 1, input->end, &number) : NULL;
    if (next && next > input->at + 2 && number == stream->timeline->id)
        pass_line(input, next);
}

/* Takes a line that only enters or leaves a known function. Which of the two cannot be predicted. */
static inline bool take_plain_boundary(struct stream *stream)
{
    struct input *input = stream->input;
    uint64_t id;
    bool leaves = *input->at == 'L';
    const uint8_t *next =
        leaves || *input->at == 'E' ? take_rest_of_line(input->at + 1, input->end, &id) : NULL;
    if (!next || !stream->timed || stream->collectives.count)
        return false;
    const struct function *function = id ? catalog_get(&stream->trace->functions, id) : NULL;
    if (!function && (id || !leaves))
        return false;
    add(stream, EVENT_ENTER + leaves, function ? function->value : NONE);
    pass_line(input, next);
    return true;
}

bool records_read(struct stream *stream, struct events *out, size_t want)
{
    stream->out = out;
    if (stream->postponed && !stream->plain_only) {
        decode_line(stream, stream->postponed);
        stream->postponed = NULL;
    }
    while (out->count < want && !stream->postponed) {
        take_time_and_process(stream);
        if (take_plain_boundary(stream))
            continue;
        char *line = stream->input->diagnostics->refusal ? NULL : trace_line(stream->input, stream->deflated);
        if (!line)
            return false;
        decode_line(stream, line);
    }
    return true;
}
