/*
 * The records of an .evt or .def file. A file is a row of chunks of one size, the last one short. A record is
 * its kind, a length and that many bytes. Damage is reported, and costs the rest of its chunk.
 */
#ifndef TOPAJE_OTF2_RECORDS_H
#define TOPAJE_OTF2_RECORDS_H

#include "common/io/input.h"
#include "otf22paje/fields.h"

enum {
    MARK_END_OF_FILE = 2,
    MARK_CHUNK = 3,
    MARK_TIME = 5,
    ORDER_BIG = 0x23,
    ORDER_LITTLE = 0x42,
    TIME_BYTES = 9,
    FIRST_EVENT_KIND = 10,
    KINDS = 256,
    SHORT_RECORD_BYTES = TIME_BYTES + 2 + ALL_ONES,
};

/* The kinds of event that more than one file has to know. */
enum {
    KIND_BUFFER_FLUSH = 10,
    KIND_ENTER = 12,
    KIND_LEAVE = 13,
    KIND_METRIC = 31,
};

/* Valid until the next is taken. */
struct record {
    uint8_t kind;
    const uint8_t *start;
    struct fields fields;
    struct fields attributes; /* Of an event. `at` is NULL if it has none. */
};

/* All that tells where the reading stands, apart from the input's offset. */
struct position {
    uint64_t chunk_end; /* The offset of the next chunk. */
    uint64_t time;      /* Of the last event, by the location's own clock. */
    uint64_t taken;     /* The number of the last record, counted from 1 over the file. */
    uint64_t announced; /* That of the chunk's last event, by its header. */
    bool in_chunk, big_endian;
    bool numbered; /* No event before this one was lost. */
};

struct records {
    struct input *input;
    const uint8_t *short_until; /* A short record that starts before this is at hand, and inside the chunk. */
    uint64_t size, chunk_size;
    bool events;
    struct position position;
};

/* For each kind of event, 1 if it is one packed number with no length before it. */
extern const uint8_t bare_events[KINDS];

/* `size` is the file's, and `width` as in input_open(). False, having reported why, if it cannot be read. */
bool records_open(struct records *records, struct files *files, const char *path, uint64_t size,
                  uint64_t chunk_size, size_t width);
/* Another reading of the same file, with a small buffer. */
bool records_open_again(struct records *copy, const struct records *records);
/* Does nothing to a zeroed one. */
void records_close(struct records *records);

/* False after the last. */
bool records_next(struct records *records, struct record *record);
/* Reports the record just taken as undecodable. */
void records_reject(struct records *records, const struct record *record);

void records_go_to_last_chunk(struct records *records);
/* Goes to where another reading of the file stands. */
void records_go_to(struct records *records, const struct records *other);
void records_snapshot(struct records *records, struct snapshot *snapshot);
/* Whether some chunk starts with a BufferFlush, which is where a tracer records one. */
bool records_have_flush(const struct records *records);

/* records_next() for events, with the usual case inline. */
static inline bool records_next_event(struct records *records, struct record *record)
{
    struct position *position = &records->position;
    uint8_t *at = records->input->at;
    if (UNLIKELY(at >= records->short_until))
        return records_next(records, record);
    record->start = at;
    if (LIKELY(*at == MARK_TIME)) {
        position->time = load_number(at + 1, 8, position->big_endian);
        at += TIME_BYTES;
    }
    if (UNLIKELY(at[0] < FIRST_EVENT_KIND || at[1] == ALL_ONES))
        return records_next(records, record);
    record->kind = at[0];
    record->fields =
        (struct fields){at + 2 - bare_events[at[0]], at + 2 + at[1], position->big_endian, false};
    record->attributes.at = NULL;
    records->input->at = at + 2 + at[1];
    position->taken++;
    return true;
}

static inline bool chunk_starts(const uint8_t *bytes)
{
    return bytes[0] == MARK_CHUNK && (bytes[1] == ORDER_LITTLE || bytes[1] == ORDER_BIG);
}

#endif
