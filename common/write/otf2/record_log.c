#include "common/write/otf2/record_log.h"

#include <string.h>

enum {
    NUMBER_BYTES = 10, /* The most that a packed number takes. */
    CHANGE_BYTES = 4 * NUMBER_BYTES,
    POINT_BYTES = 8 * NUMBER_BYTES + 2,
    RECENT_OF_ALL = 1 << 16,
    FEWEST_RECENT = 32,
    MOST_RECENT = 512,
    LATE_IN_MEMORY = 1 << 17,
};

/* Numbers take seven bits to a byte, which makes the temporary file about as small as the archive. */
static inline uint8_t *pack(uint8_t *at, uint64_t number)
{
    for (; number >= 0x80; number >>= 7)
        *at++ = (uint8_t)(number | 0x80);
    *at++ = (uint8_t)number;
    return at;
}

static inline uint64_t unpack(const uint8_t **at)
{
    uint64_t number = 0;
    for (unsigned shift = 0;; shift += 7) {
        uint8_t byte = *(*at)++;
        number |= (uint64_t)(byte & 0x7f) << shift;
        if (byte < 0x80)
            return number;
    }
}

static inline bool comes_before(const struct point *a, const struct point *b)
{
    return a->time != b->time ? a->time < b->time : a->request < b->request;
}

static int compare_late_points(const void *left, const void *right, void *user)
{
    const struct point *a = left, *b = right;
    (void)user;
    return a->track != b->track ? COMPARE(a->track, b->track) : comes_before(b, a) - comes_before(a, b);
}

void record_log_open(struct record_log *log, struct diagnostics *diagnostics)
{
    *log = (struct record_log){.file.spill.diagnostics = diagnostics};
    log->late = sorter_open((struct sorting){sizeof(struct point), LATE_IN_MEMORY, compare_late_points,
                                             .diagnostics = diagnostics});
}

static inline struct track_log *log_of(struct record_log *log, uint32_t id)
{
    GROW_TO(log->tracks, log->capacity, id);
    struct track_log *track = &log->tracks[id];
    if (UNLIKELY(!track->used)) {
        track->used = true;
        log->used_count++;
    }
    return track;
}

void record_log_use(struct record_log *log, uint32_t track)
{
    log_of(log, track);
}

void record_log_add_change(struct record_log *log, uint32_t id, const struct event *event)
{
    struct track_log *track = log_of(log, id);
    uint32_t value = event->kind == EVENT_ENTER ? event->value : NONE, site = event_site(event);
    bool has_more = event->attributes || site;
    uint8_t *start = journal_add(&log->file, &track->changes, CHANGE_BYTES);
    uint8_t *at = pack(pack(start, (uint64_t)(event->time - track->last_change)),
                       (uint64_t)(value + 1) << 1 | has_more);
    if (has_more)
        at = pack(pack(at, event->attributes), site);
    journal_give_back(&track->changes, (size_t)(start + CHANGE_BYTES - at));
    track->last_change = event->time;
}

void log_reader_next_change(struct log_reader *reader)
{
    struct stack_change *change = &reader->change;
    if (!journal_reader_has_more(&reader->changes)) {
        change->time = INT64_MAX;
        return;
    }
    const uint8_t *at = reader->changes.at;
    change->time += (int64_t)unpack(&at);
    uint64_t value = unpack(&at);
    change->value = (uint32_t)(value >> 1) - 1;
    change->attributes = value & 1 ? (uint32_t)unpack(&at) : 0;
    change->site = value & 1 ? (uint32_t)unpack(&at) : 0;
    reader->changes.at = at;
}

static void journal_point(struct record_log *log, struct track_log *track, const struct point *point)
{
    uint8_t *start = journal_add(&log->file, &track->points, POINT_BYTES), *at = start;
    *at++ = (uint8_t)(point->kind << 2 | point->by_kind << 1 | point->nonblocking);
    *at++ = point->calls_before;
    at = pack(pack(at, (uint64_t)(point->time - track->last_point)), point->request);
    at = pack(pack(pack(at, point->amount), point->received), point->attributes);
    at = pack(pack(pack(at, point->comm), point->peer), point->tag);
    journal_give_back(&track->points, (size_t)(start + POINT_BYTES - at));
    track->last_point = point->time;
}

static void read_logged_point(struct log_reader *reader)
{
    struct point *point = &reader->logged;
    if (!journal_reader_has_more(&reader->points)) {
        point->time = INT64_MAX;
        return;
    }
    const uint8_t *at = reader->points.at;
    point->kind = *at >> 2;
    point->by_kind = *at & 2;
    point->nonblocking = *at++ & 1;
    point->calls_before = *at++;
    point->time += (int64_t)unpack(&at);
    point->request = unpack(&at);
    point->amount = unpack(&at);
    point->received = unpack(&at);
    point->attributes = (uint32_t)unpack(&at);
    point->comm = (uint32_t)unpack(&at);
    point->peer = (uint32_t)unpack(&at);
    point->tag = (uint32_t)unpack(&at);
    reader->points.at = at;
}

static void journal_oldest_points(struct record_log *log, struct track_log *track, size_t count)
{
    for (size_t i = 0; i < count; i++)
        journal_point(log, track, &track->recent[i]);
    track->recent_count -= count;
    memmove(track->recent, track->recent + count, track->recent_count * sizeof *track->recent);
}

/* Most points are only a little out of order, since a message is known once it is received. */
void record_log_add_point(struct record_log *log, const struct point *point)
{
    struct track_log *track = log_of(log, point->track);
    log->latest = MAX(log->latest, point->time);
    if (track->recent_count == track->recent_capacity && track->recent_count >= FEWEST_RECENT &&
        (track->recent_count >= MOST_RECENT || track->recent_count * log->used_count >= RECENT_OF_ALL))
        journal_oldest_points(log, track, track->recent_count / 2);
    if (UNLIKELY(track->points.block && comes_before(point, track->recent))) {
        sorter_add(log->late, point);
        return;
    }
    GROW_TO(track->recent, track->recent_capacity, track->recent_count);
    struct point *place = track->recent + track->recent_count++;
    for (; place > track->recent && comes_before(point, place - 1); place--)
        *place = place[-1];
    *place = *point;
}

void log_reader_next_point(struct log_reader *reader)
{
    struct record_log *log = reader->log;
    const struct point *late = log->next_late;
    if (UNLIKELY(late && late->track == reader->logged.track && comes_before(late, &reader->logged))) {
        reader->point = *late;
        log->next_late = sorter_next(log->late);
        return;
    }
    reader->point = reader->logged;
    read_logged_point(reader);
}

void record_log_finish(struct record_log *log)
{
    for (size_t i = 0; i < log->capacity; i++) {
        struct track_log *track = &log->tracks[i];
        if (track->recent_count)
            journal_oldest_points(log, track, track->recent_count);
        log->latest = MAX(log->latest, track->last_change);
    }
    log->next_late = sorter_first(log->late);
}

void log_reader_open(struct log_reader *reader, struct record_log *log, uint32_t id)
{
    struct track_log none = {0}, *track = record_log_has(log, id) ? &log->tracks[id] : &none;
    reader->log = log;
    reader->change = (struct stack_change){0};
    reader->logged = (struct point){.track = id};
    journal_reader_open(&reader->changes, &log->file, &track->changes);
    journal_reader_open(&reader->points, &log->file, &track->points);
    log_reader_next_change(reader);
    read_logged_point(reader);
    log_reader_next_point(reader);
}

void log_reader_close(struct log_reader *reader)
{
    journal_reader_close(&reader->changes);
    journal_reader_close(&reader->points);
}

void record_log_free(struct record_log *log)
{
    for (size_t i = 0; i < log->capacity; i++) {
        journal_free(&log->tracks[i].changes);
        journal_free(&log->tracks[i].points);
        free(log->tracks[i].recent);
    }
    free(log->tracks);
    journal_file_free(&log->file);
    sorter_close(log->late);
}
