/* Puts each span, by start, on a lane of its thread where it nests, and writes all events to the spool. */
#include <inttypes.h>

#include "chrome2paje/parsing.h"
#include "chrome2paje/spool.h"

static const struct flaw_kind flaw_crossing = {.what = "spans that start inside another and end after it",
                                               .advice =
                                                   "they are kept whole, on side tracks of type CROSSING",
                                               .harmless = true};

enum {
    LANES_SEARCHED = 16 /* For one where a span nests. Beyond those, it takes an empty lane. */
};

/* The ends of the spans that are open on a lane, the outermost first. */
struct open_ends {
    int64_t *ends;
    size_t depth, capacity;
    uint32_t next_empty; /* In the list of its thread's empty lanes. */
};

/* A thread's lanes of one kind. Starts zeroed, so lanes count from 1 here. */
struct lane_set {
    uint32_t count;
    uint32_t first_empty; /* Of those that are not searched. */
};

struct leave {
    int64_t time;
    uint32_t lane;
};

struct placing {
    struct parsing *parsing;
    struct rank_file *file;
    struct spool_writer spool;
    struct map lanes;       /* By thread, kind and number. */
    struct open_ends *open; /* For each lane. */
    size_t open_capacity;
    struct lane_set *sets; /* For each thread, one for each kind of lane. */
    struct leave *leaves;  /* A heap, with the earliest first. */
    size_t leave_count, leave_capacity;
    struct attribute_list attributes;
};

static bool is_span(const struct record *record)
{
    return record->phase == 'X' || record->phase == 'b';
}

int compare_whole_events(const void *left, const void *right, void *user)
{
    const struct record *a = left, *b = right;
    (void)user;
    if (LIKELY(a->time != b->time))
        return COMPARE(a->time, b->time);
    int64_t a_length = is_span(a) ? a->duration : -1, b_length = is_span(b) ? b->duration : -1;
    return a_length != b_length ? COMPARE(b_length, a_length) : COMPARE(a->number, b->number);
}

/* Adds the lane if it is new. */
static uint32_t lane_of(struct placing *placing, uint32_t thread, enum lane_kind kind, uint32_t number)
{
    struct rank_file *file = placing->file;
    struct key key = {thread, kind, number};
    uint64_t lane = map_get(&placing->lanes, key);
    if (LIKELY(lane != MAP_ABSENT))
        return (uint32_t)lane;
    if (file->lane_count == LIMIT_TRACKS)
        diagnostics_refuse(placing->parsing->diagnostics, "%s: more than %d tracks, which is the limit",
                           path_shown(file->path), LIMIT_TRACKS);
    lane = file->lane_count++;
    GROW_TO(file->lanes, file->lane_capacity, lane);
    GROW_TO(placing->open, placing->open_capacity, lane);
    file->lanes[lane] = (struct lane){kind, thread, number, NONE};
    map_set(&placing->lanes, key, lane);
    return (uint32_t)lane;
}

static struct lane_set *set_of(const struct placing *placing, uint32_t thread, enum lane_kind kind)
{
    return &placing->sets[(size_t)thread * LANE_PROCESS + kind];
}

static bool nests(const struct placing *placing, uint32_t lane, int64_t end)
{
    const struct open_ends *open = &placing->open[lane];
    return !open->depth || open->ends[open->depth - 1] >= end;
}

static uint32_t find_side_lane(struct placing *placing, uint32_t thread, enum lane_kind kind, int64_t end)
{
    struct lane_set *set = set_of(placing, thread, kind);
    for (uint32_t number = 0; number < MIN(set->count, LANES_SEARCHED); number++) {
        uint32_t lane = lane_of(placing, thread, kind, number);
        if (nests(placing, lane, end))
            return lane;
    }
    if (!set->first_empty)
        return lane_of(placing, thread, kind, set->count++);
    uint32_t lane = set->first_empty - 1;
    set->first_empty = placing->open[lane].next_empty;
    return lane;
}

static void push_leave(struct placing *placing, struct leave leave)
{
    GROW_TO(placing->leaves, placing->leave_capacity, placing->leave_count);
    size_t at = placing->leave_count++;
    for (; at && placing->leaves[(at - 1) / 2].time > leave.time; at = (at - 1) / 2)
        placing->leaves[at] = placing->leaves[(at - 1) / 2];
    placing->leaves[at] = leave;
}

static struct leave pop_leave(struct placing *placing)
{
    struct leave *heap = placing->leaves, first = heap[0], last = heap[--placing->leave_count];
    size_t at = 0;
    for (size_t child; (child = 2 * at + 1) < placing->leave_count; at = child) {
        child += heap[child + 1].time < heap[child].time;
        if (heap[child].time >= last.time)
            break;
        heap[at] = heap[child];
    }
    heap[at] = last;
    return first;
}

static void leave_until(struct placing *placing, int64_t time)
{
    while (placing->leave_count && placing->leaves[0].time <= time) {
        struct leave leave = pop_leave(placing);
        spool_add(&placing->spool, (struct spooled){leave.time, .lane = leave.lane, .kind = EVENT_LEAVE},
                  NULL);
        const struct lane *lane = &placing->file->lanes[leave.lane];
        if (!--placing->open[leave.lane].depth && lane->number >= LANES_SEARCHED) {
            struct lane_set *set = set_of(placing, lane->thread, lane->kind);
            placing->open[leave.lane].next_empty = set->first_empty;
            set->first_empty = leave.lane + 1;
        }
    }
}

static void add_named(struct placing *placing, const struct record *record, enum event_kind kind,
                      uint32_t lane)
{
    attribute_store_get(placing->parsing->attributes, record->attributes, &placing->attributes);
    struct spooled event = {record->time, .lane = lane, .name = record->name, .kind = (uint8_t)kind,
                            .category = record->category};
    spool_add(&placing->spool, event, &placing->attributes);
}

static void note_span(struct rank_file *file, const struct record *span, int64_t end)
{
    struct thread *thread = &file->threads[span->thread];
    thread->stirs |= span->category != CATEGORY_PYTHON || (thread->spans && end != thread->end_of_frames);
    thread->end_of_frames = end;
    thread->spans += span->category != CATEGORY_PROFILER;
    thread->of_profiler |= span->category == CATEGORY_PROFILER;
    thread->on_gpu |= span->category >= CATEGORY_ON_GPU;
    if (span->category == CATEGORY_PROFILER && span->duration > file->end - file->start) {
        file->start = span->time;
        file->end = end;
    }
}

static void place_span(struct placing *placing, const struct record *span, uint32_t lane)
{
    int64_t end = span->time + span->duration;
    if (span->phase == 'b') {
        lane = find_side_lane(placing, span->thread, LANE_ASYNC, end);
    } else {
        note_span(placing->file, span, end);
        if (!nests(placing, lane, end)) {
            diagnostics_flaw(placing->parsing->diagnostics, &flaw_crossing, 1);
            lane = find_side_lane(placing, span->thread, LANE_CROSSING, end);
        }
    }
    struct open_ends *open = &placing->open[lane];
    if (open->depth == LIMIT_DEPTH)
        diagnostics_refuse(placing->parsing->diagnostics,
                           "%s: spans nest more than %d deep, which is the limit",
                           path_shown(placing->file->path), LIMIT_DEPTH);
    GROW_TO(open->ends, open->capacity, open->depth);
    open->ends[open->depth++] = end;
    push_leave(placing, (struct leave){end, lane});
    add_named(placing, span, EVENT_ENTER, lane);
    if (span->group)
        spool_add(&placing->spool,
                  (struct spooled){span->time, .group = span->group - 1, .lane = lane,
                                   .kind = EVENT_COLLECTIVE, .operation = span->operation},
                  NULL);
}

static void place_event(struct placing *placing, const struct record *record)
{
    uint32_t lane =
        lane_of(placing, record->thread, record->thread == NONE ? LANE_PROCESS : LANE_TIMELINE, 0);
    struct spooled event = {record->time, .lane = lane, .kind = EVENT_TOUCH};
    if (is_span(record)) {
        place_span(placing, record, lane);
        return;
    }
    if (record->phase == 'i') {
        add_named(placing, record, EVENT_INSTANT, lane);
        return;
    }
    if (record->phase == 'C') {
        event.kind = EVENT_COUNTER;
        event.name = record->name;
        event.value = record->value;
    } else if (record->phase == 's') {
        event.kind = EVENT_LINK;
        event.to = lane_of(placing, record->to, LANE_TIMELINE, 0);
        event.duration = record->duration;
    }
    spool_add(&placing->spool, event, NULL);
}

/* A run lasts 36 years at most. One event at 0 among times since 1970 must not spoil all the others, so the
 * fewer are left out. */
static bool is_out_of_reach(const struct parsing *parsing, const struct record *record)
{
    if (LIKELY(!((parsing->latest - parsing->earliest) >> LIMIT_TIME_BITS)))
        return false;
    double mean = parsing->sum_of_times / (double)parsing->event_count;
    bool most_are_late = mean - (double)parsing->earliest > (double)parsing->latest - mean;
    return (most_are_late ? parsing->latest - record->time : record->time - parsing->earliest) >>
           (LIMIT_TIME_BITS - 1) > 0;
}

void place_events(struct parsing *parsing)
{
    struct rank_file *file = parsing->file;
    struct placing placing = {parsing,
                              file,
                              {parsing->run->spools, .file = file},
                              .sets = mem_zeroed(file->thread_count * LANE_PROCESS, sizeof *placing.sets)};
    uint64_t left_out = 0;
    for (const struct record *record = sorter_first(parsing->whole); record && !parsing->diagnostics->refusal;
         record = sorter_next(parsing->whole)) {
        leave_until(&placing, record->time);
        if (is_out_of_reach(parsing, record))
            left_out++;
        else
            place_event(&placing, record);
    }
    if (left_out)
        diagnostics_damage(parsing->diagnostics,
                           "%s: events whose ts is decades from those of the others are left out: %" PRIu64,
                           path_shown(file->path), left_out);
    leave_until(&placing, INT64_MAX);
    spool_finish(&placing.spool);
    for (size_t i = 0; i < file->lane_count; i++)
        free(placing.open[i].ends);
    free(placing.open);
    free(placing.sets);
    free(placing.leaves);
    map_free(&placing.lanes);
    attribute_list_free(&placing.attributes);
}
