/* From yajl's callbacks to events. Nothing but the event at hand is kept. */
#include <ctype.h>
#include <inttypes.h>
#include <yajl/yajl_gen.h>
#include <yajl/yajl_parse.h>

#include "chrome2paje/decimal.h"
#include "chrome2paje/parsing.h"

enum {
    MAX_NESTING = 120 /* It is below the most that yajl writes, for the arrays and objects in args. */
};

/* What the next value is, by the key before it or the array that it is in. */
enum member {
    MEMBER_UNUSED,
    MEMBER_TOP,
    MEMBER_EVENTS,
    MEMBER_BASE,
    MEMBER_DISTRIBUTION,
    MEMBER_RANK,
    MEMBER_WORLD_SIZE,
    MEMBER_GROUP_COUNT,
    MEMBER_EVENT,
    MEMBER_PHASE,
    MEMBER_TIME,
    MEMBER_DURATION,
    MEMBER_NAME,
    MEMBER_CAT,
    MEMBER_PID,
    MEMBER_TID,
    MEMBER_ID,
    MEMBER_IDS,
    MEMBER_GLOBAL_ID,
    MEMBER_ARGS,
    MEMBER_ARG, /* As an array or an object, it is written out again as text, with all inside it. */
};

enum scalar {
    SCALAR_STRING,
    SCALAR_NUMBER,
    SCALAR_WORD, /* true, false or null. */
};

struct parser {
    struct parsing *parsing;
    size_t depth;
    uint8_t open[MAX_NESTING + 1]; /* The member that each open array or object is, from 1. */
    enum member next;
    bool bare;  /* The top is an array. */
    bool whole; /* The top has ended. */
    struct json_event event;
    struct word zero; /* The pid or tid of an event that has none. */
    uint32_t arg_name;
    yajl_gen arg_text;
    size_t largest_buffer; /* Of yajl's. */
    const char *fault;     /* Why a callback has stopped the parser, if the run is not refused. */
};

static const struct flaw_kind flaw_no_object = {.what = "elements of traceEvents that are no objects",
                                                .advice = "they are left out"};
static const char too_long[] = "a string, or the args of one event, pass the limit of 64 MiB";

#define KEY_IS(literal) (length == sizeof(literal) - 1 && !memcmp(key, literal, sizeof(literal) - 1))

static enum member member_of_event(const unsigned char *key, size_t length)
{
    return KEY_IS("ph")     ? MEMBER_PHASE
           : KEY_IS("ts")   ? MEMBER_TIME
           : KEY_IS("pid")  ? MEMBER_PID
           : KEY_IS("tid")  ? MEMBER_TID
           : KEY_IS("cat")  ? MEMBER_CAT
           : KEY_IS("name") ? MEMBER_NAME
           : KEY_IS("dur")  ? MEMBER_DURATION
           : KEY_IS("args") ? MEMBER_ARGS
           : KEY_IS("id")   ? MEMBER_ID
           : KEY_IS("id2")  ? MEMBER_IDS
                            : MEMBER_UNUSED;
}

static enum member member_of_other(enum member object, const unsigned char *key, size_t length)
{
    if (object == MEMBER_TOP)
        return KEY_IS("traceEvents")           ? MEMBER_EVENTS
               : KEY_IS("baseTimeNanoseconds") ? MEMBER_BASE
               : KEY_IS("distributedInfo")     ? MEMBER_DISTRIBUTION
                                               : MEMBER_UNUSED;
    if (object == MEMBER_DISTRIBUTION)
        return KEY_IS("rank")         ? MEMBER_RANK
               : KEY_IS("world_size") ? MEMBER_WORLD_SIZE
               : KEY_IS("pg_count")   ? MEMBER_GROUP_COUNT
                                      : MEMBER_UNUSED;
    return KEY_IS("local") ? MEMBER_ID : KEY_IS("global") ? MEMBER_GLOBAL_ID : MEMBER_UNUSED;
}

static int on_key(void *user, const unsigned char *key, size_t length)
{
    struct parser *parser = user;
    enum member object = parser->open[parser->depth];
    if (object == MEMBER_EVENT) {
        parser->event.members++;
        parser->next = member_of_event(key, length);
    } else if (object == MEMBER_ARGS) {
        parser->arg_name = word_of_text(&parser->parsing->words, (const char *)key, length).id;
        parser->next = MEMBER_ARG;
    } else if (object == MEMBER_ARG) {
        yajl_gen_string(parser->arg_text, key, length);
    } else if (object != MEMBER_UNUSED) {
        parser->next = member_of_other(object, key, length);
    }
    return true;
}

static bool add_arg(struct parser *parser, const char *text, size_t length, bool is_number)
{
    if (parser->event.args.size + length > LIMIT_LINE_BYTES) {
        parser->fault = too_long;
        return false;
    }
    attribute_list_add_text(&parser->event.args, raw_key(parser->arg_name, is_number), text, length);
    return true;
}

static bool take_in_args(struct parser *parser, const char *text, size_t length, enum scalar kind)
{
    if (parser->open[parser->depth] == MEMBER_ARGS)
        return add_arg(parser, text, length, kind == SCALAR_NUMBER);
    if (kind == SCALAR_STRING)
        yajl_gen_string(parser->arg_text, (const unsigned char *)text, length);
    else
        yajl_gen_number(parser->arg_text, text, length); /* It writes any text as it is. */
    return true;
}

static void take_in_event(struct parser *parser, const char *text, size_t length)
{
    struct json_event *event = &parser->event;
    struct word_cache *words = &parser->parsing->words;
    switch (parser->next) {
    case MEMBER_PHASE:
        event->phase = (char)(length == 1 && *text > ' ' ? *text : '?');
        parser->parsing->file->has_events |= isalpha((unsigned char)event->phase) != 0;
        break;
    case MEMBER_TIME:
        event->has_time = decimal_scale(text, length, 3, &event->time);
        break;
    case MEMBER_DURATION:
        event->has_duration = decimal_scale(text, length, 3, &event->duration);
        break;
    case MEMBER_NAME:
        event->name = word_of_text(words, text, length);
        break;
    case MEMBER_CAT:
        event->cat = word_of_text(words, text, length);
        break;
    case MEMBER_PID:
        event->pid = word_of_text(words, text, length);
        break;
    case MEMBER_TID:
        event->tid = word_of_text(words, text, length);
        break;
    case MEMBER_ID:
    case MEMBER_GLOBAL_ID:
        event->id = key_of_text(0, text, length);
        event->id_is_global = parser->next == MEMBER_GLOBAL_ID;
        break;
    default:
        break;
    }
}

static bool take_in_file(struct parser *parser, const char *text, size_t length)
{
    struct rank_file *file = parser->parsing->file;
    int64_t number;
    bool sound = decimal_scale(text, length, 0, &number),
         is_count = sound && number >= 0 && number < INT32_MAX;
    file->tells_base |= parser->next == MEMBER_BASE && sound;
    if (parser->next == MEMBER_BASE && sound)
        file->base = number;
    else if (parser->next == MEMBER_BASE)
        parser->fault = "baseTimeNanoseconds is no time";
    else if (parser->next == MEMBER_RANK && is_count)
        file->rank = number;
    else if (parser->next == MEMBER_WORLD_SIZE && is_count)
        file->world_size = number;
    else if (parser->next == MEMBER_GROUP_COUNT && is_count)
        file->all_groups = number;
    return !parser->fault;
}

static ALWAYS_INLINE int take_scalar(struct parser *parser, const char *text, size_t length, enum scalar kind)
{
    if (parser->next == MEMBER_UNUSED)
        return true;
    if (parser->next == MEMBER_ARG)
        return take_in_args(parser, text, length, kind);
    if (parser->next == MEMBER_EVENT)
        diagnostics_flaw(parser->parsing->diagnostics, &flaw_no_object, 1);
    else if (kind == SCALAR_WORD && *text == 'n') /* A member that is null is absent. */
        return true;
    else if (parser->next > MEMBER_EVENT)
        take_in_event(parser, text, length);
    else
        return take_in_file(parser, text, length);
    return true;
}

static int on_null(void *user)
{
    return take_scalar(user, "null", strlen("null"), SCALAR_WORD);
}

static int on_boolean(void *user, int value)
{
    const char *text = value ? "true" : "false";
    return take_scalar(user, text, strlen(text), SCALAR_WORD);
}

static int on_number(void *user, const char *text, size_t length)
{
    return take_scalar(user, text, length, SCALAR_NUMBER);
}

static int on_string(void *user, const unsigned char *text, size_t length)
{
    return take_scalar(user, (const char *)text, length, SCALAR_STRING);
}

/* What the values in an array or object are, unless a key says otherwise. */
static enum member member_inside(enum member outer)
{
    return outer == MEMBER_EVENTS ? MEMBER_EVENT : outer == MEMBER_ARG ? MEMBER_ARG : MEMBER_UNUSED;
}

static bool descend(struct parser *parser, enum member member)
{
    if (parser->depth == MAX_NESTING) {
        parser->fault = "arrays and objects nest more than 120 deep, which is the limit";
        return false;
    }
    parser->open[++parser->depth] = (uint8_t)member;
    parser->next = member_inside(member);
    return true;
}

static int on_object_start(void *user)
{
    struct parser *parser = user;
    struct json_event *event = &parser->event;
    enum member member = parser->next;
    if (member == MEMBER_EVENT) {
        *event = (struct json_event){.pid = parser->zero, .tid = parser->zero, .args = event->args};
        event->args.size = 0;
    } else if (member == MEMBER_ARG) {
        yajl_gen_map_open(parser->arg_text);
    } else if (member == MEMBER_ARGS
                   ? !event_needs_args(parser->parsing, event)
                   : member != MEMBER_TOP && member != MEMBER_DISTRIBUTION && member != MEMBER_IDS) {
        member = MEMBER_UNUSED;
    }
    return descend(parser, member);
}

static int on_array_start(void *user)
{
    struct parser *parser = user;
    enum member member = parser->next;
    parser->bare |= member == MEMBER_TOP;
    parser->parsing->file->has_events |= member == MEMBER_EVENTS;
    if (member == MEMBER_TOP || member == MEMBER_EVENTS)
        return descend(parser, MEMBER_EVENTS);
    if (member == MEMBER_ARG)
        yajl_gen_array_open(parser->arg_text);
    diagnostics_flaw(parser->parsing->diagnostics, &flaw_no_object, member == MEMBER_EVENT);
    return descend(parser, member == MEMBER_ARG ? MEMBER_ARG : MEMBER_UNUSED);
}

static bool end_arg_text(struct parser *parser)
{
    const unsigned char *text;
    size_t length;
    yajl_gen_get_buf(parser->arg_text, &text, &length);
    bool fits = add_arg(parser, (const char *)text, length, false);
    yajl_gen_clear(parser->arg_text);
    yajl_gen_reset(parser->arg_text, NULL);
    return fits;
}

static int ascend(struct parser *parser, yajl_gen_status (*write_end)(yajl_gen))
{
    enum member ended = parser->open[parser->depth--], outer = parser->open[parser->depth];
    parser->next = member_inside(outer);
    parser->whole = !parser->depth;
    if (ended == MEMBER_EVENT) {
        take_event(parser->parsing, &parser->event);
        return !parser->parsing->diagnostics->refusal;
    }
    if (ended != MEMBER_ARG)
        return true;
    write_end(parser->arg_text);
    return outer == MEMBER_ARG || end_arg_text(parser);
}

static int on_object_end(void *user)
{
    return ascend(user, yajl_gen_map_close);
}

static int on_array_end(void *user)
{
    return ascend(user, yajl_gen_array_close);
}

/* yajl gathers a long string in a buffer that it doubles, so its requests show how long one has become. */
static void *resize_for_yajl(void *user, void *block, size_t size)
{
    struct parser *parser = user;
    parser->largest_buffer = MAX(parser->largest_buffer, size);
    return mem_resize(block, size, 1);
}

static void *allocate_for_yajl(void *user, size_t size)
{
    return resize_for_yajl(user, NULL, size);
}

static void free_for_yajl(void *user, void *block)
{
    (void)user;
    free(block);
}

static void report_syntax(yajl_handle json, struct input *input)
{
    unsigned char *message = yajl_get_error(json, false, NULL, 0);
    const char *cause = strchrnul((const char *)message, ':');
    cause += strspn(cause, ": ");
    int length = (int)strcspn(cause, "\n");
    input_damage(input, "bad JSON: %.*s", length - (length && cause[length - 1] == '.'), cause);
    yajl_free_error(json, message);
}

static uint8_t last_non_blank(const struct input *input, uint8_t earlier)
{
    for (const uint8_t *at = input->end; at > input->at; at--)
        if (at[-1] > ' ')
            return at[-1];
    return earlier;
}

static void report_early_end(const struct parser *parser, struct input *input, uint8_t last)
{
    bool between_events = parser->bare && parser->depth == 1 && strchr("[},", last);
    parser->parsing->file->has_events |=
        between_events && last == '['; /* The rank has only begun to write. */
    if (parser->whole || between_events || input->failed)
        return;
    input_damage(input, "%s",
                 last ? "the JSON ends early; was the run killed, or the copy cut short?"
                      : "the file is empty");
}

/* Whether the rest has a key that only traces have, or the zeros that a crash leaves in a file. */
static bool rest_may_be_trace(struct input *input)
{
    static const char list[] = "\"traceEvents\"", phase[] = "\"ph\"";
    for (size_t size; (size = input_fill(input, 2 * sizeof list)); input->at = input->end - sizeof list) {
        if (memmem(input->at, size, list, strlen(list)) || memmem(input->at, size, phase, strlen(phase)) ||
            memchr(input->at, 0, size))
            return true;
        if (size < 2 * sizeof list)
            break;
    }
    return input->failed;
}

/* The parser has stopped after so many bytes of the piece at hand. */
static void report_stop(const struct parser *parser, yajl_handle json, struct input *input, size_t consumed)
{
    struct rank_file *file = parser->parsing->file;
    if (parser->parsing->diagnostics->refusal || (parser->whole && !file->has_events))
        return;
    input->at += consumed;
    if (parser->fault)
        input_damage(input, "%s", parser->fault);
    else
        report_syntax(json, input);
    input->at -= consumed;
    file->foreign = !file->has_events && !file->named && !rest_may_be_trace(input);
}

static void feed_parser(struct parser *parser, yajl_handle json, struct input *input)
{
    uint8_t last = 0;
    /* yajl scans an unfinished string again with each piece, so the pieces grow with it. */
    for (size_t size; (size = input_fill(input, parser->largest_buffer / 8 + 1)); input->at = input->end) {
        yajl_status status = yajl_parse(json, input->at, size);
        last = last_non_blank(input, last);
        if (parser->largest_buffer > LIMIT_LINE_BYTES)
            parser->fault = too_long;
        else if (status == yajl_status_ok)
            continue;
        report_stop(parser, json, input, MIN(yajl_get_bytes_consumed(json), size));
        return;
    }
    report_early_end(parser, input, last);
}

void parse_json(struct parsing *parsing, struct input *input)
{
    static const yajl_callbacks callbacks = {.yajl_null = on_null,
                                             .yajl_boolean = on_boolean,
                                             .yajl_number = on_number,
                                             .yajl_string = on_string,
                                             .yajl_start_map = on_object_start,
                                             .yajl_map_key = on_key,
                                             .yajl_end_map = on_object_end,
                                             .yajl_start_array = on_array_start,
                                             .yajl_end_array = on_array_end};
    struct parser parser = {parsing, .next = MEMBER_TOP, .zero = word_of_text(&parsing->words, "0", 1)};
    yajl_alloc_funcs memory = {allocate_for_yajl, resize_for_yajl, free_for_yajl, &parser};
    yajl_handle json = yajl_alloc(&callbacks, &memory, &parser);
    yajl_config(json, yajl_dont_validate_strings, 1);
    parser.arg_text = yajl_gen_alloc(&memory);
    if (input_skip_byte_order_mark(input))
        feed_parser(&parser, json, input);
    yajl_gen_free(parser.arg_text);
    yajl_free(json);
    attribute_list_free(&parser.event.args);
}
