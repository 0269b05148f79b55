/* The parser that takes every line: slowly, and with a word on what is wrong. */
#include <string.h>

#include "paraver2paje/records.h"

static const struct flaw_kind flaw_empty_state = {.what = "states that end no later than they begin",
                                                  .advice = "they are left out"};
static const struct flaw_kind flaw_undeclared = {.what = "records of threads that the header lacks",
                                                 .advice =
                                                     "they get timelines here, though Paraver drops them"};

struct line {
    struct paraver *paraver;
    const char *rest;
    unsigned fields; /* Taken so far. */
    bool negative;   /* The last one. */
    bool failed, undeclared;
};

static void fail(struct line *line, const char *cause)
{
    if (!line->failed)
        input_line_damage(line->paraver->input, "field %u %s%s", line->fields, cause,
                          line->paraver->input->unterminated ? "; was the file cut short?" : "");
    line->failed = true;
}

static uint64_t take_number(struct line *line)
{
    uint64_t number = 0;
    line->fields += !line->failed;
    if (!scan_literal(&line->rest, ":")) {
        fail(line, "is missing");
        return 0;
    }
    line->negative = scan_literal(&line->rest, "-");
    bool valid = scan_unsigned(&line->rest, &number) && (!line->negative || number <= 1ULL << 63);
    scan_blanks(&line->rest);
    if (!valid || (*line->rest && *line->rest != ':'))
        fail(line, "is not a whole number of 64 bits");
    line->negative &= number != 0;
    return line->negative ? -number : number;
}

static int64_t check_time(struct line *line, uint64_t time)
{
    if (time >= 1ULL << LIMIT_TIME_BITS)
        fail(line, "is not a time");
    return (int64_t)time;
}

static int64_t take_time(struct line *line)
{
    return check_time(line, take_number(line));
}

/* The CPU is no part of a thread's identity. */
static void take_object(struct line *line, uint64_t object[3])
{
    take_number(line);
    for (int i = 0; i < 3; i++) {
        object[i] = take_number(line);
        if (object[i] - 1 >= UINT32_MAX)
            fail(line, "is not an application, task or thread, which count from 1");
    }
}

static bool is_whole(struct line *line)
{
    line->fields += !line->failed;
    if (*line->rest)
        fail(line, "is one too many");
    return !line->failed;
}

static uint32_t track_of(struct line *line, const uint64_t object[3])
{
    line->undeclared |= !objects_declared(&line->paraver->objects, object);
    return objects_track(line->paraver->reading->defs, object);
}

static void parse_state(struct line *line, struct events *out)
{
    uint64_t object[3];
    take_object(line, object);
    int64_t begin = take_time(line);
    uint64_t last = take_number(line);
    bool endless = last == UINT64_MAX;
    int64_t end = endless ? begin : check_time(line, last);
    uint64_t state = take_number(line);
    if (!is_whole(line))
        return;
    if (end > begin || endless)
        add_state(line->paraver, track_of(line, object), begin, end, state, out)->interval.endless = endless;
    else
        diagnostics_flaw(line->paraver->reading->diagnostics, &flaw_empty_state, 1);
}

/* The pairs before a malformed one are kept. */
static void parse_events(struct line *line, struct events *out)
{
    uint64_t object[3];
    take_object(line, object);
    int64_t time = take_time(line);
    uint32_t track = NONE;
    do {
        uint64_t type = take_number(line), value = take_number(line);
        if (line->failed || line->paraver->reading->diagnostics->refusal)
            return;
        track = track == NONE ? track_of(line, object) : track;
        add_pair(line->paraver, track, time, types_find(&line->paraver->types, type), value, line->negative,
                 out);
    } while (*line->rest);
}

static void parse_message(struct line *line, struct events *out)
{
    uint64_t from[3], to[3];
    take_object(line, from);
    int64_t sent = take_time(line);
    take_number(line);
    take_object(line, to);
    int64_t posted = take_time(line), arrived = take_time(line);
    uint64_t size = take_number(line);
    bool sized = !line->negative;
    uint64_t tag = take_number(line);
    if (!is_whole(line))
        return;
    uint32_t sender = track_of(line, from);
    add_message(line->paraver,
                (struct message){sender, track_of(line, to), sent, posted, arrived, sized ? size : 0,
                                 line->negative ? (uint32_t)tag : tag},
                out);
}

void parse_any_line(struct paraver *paraver, const char *text, struct events *out)
{
    scan_blanks(&text);
    if ((*text == 'c' || *text == 'C') && operations_declare(&paraver->operations, text + 1))
        return;
    if (!*text || *text == '#' || (strchr("cCiI", *text) && text[1] == ':'))
        return;
    struct line line = {paraver, text + 1, .fields = 1};
    if (*text == '1' && text[1] == ':')
        parse_state(&line, out);
    else if (*text == '2' && text[1] == ':')
        parse_events(&line, out);
    else if (*text == '3' && text[1] == ':')
        parse_message(&line, out);
    else if (*text == '4' && text[1] == ':')
        diagnostics_named_flaw(paraver->reading->diagnostics, &flaw_not_converted,
                               "obsolete collectives, record 4", 1);
    else
        fail(&line, "is not a kind of record (1, 2 or 3)");
    diagnostics_flaw(paraver->reading->diagnostics, &flaw_undeclared, line.undeclared);
}
