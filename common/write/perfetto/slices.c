#include "common/write/perfetto/slices.h"
#include "common/base/prefetch.h"

enum {
    RECENT_OF_ALL = 1 << 14, /* The boundaries that stay because they are recent: so many in all tracks, */
    RECENT_OF_ONE = 40,      /* but at least so many in each. As many again may stay for their sends. */
    PREFETCHED = 16,
};

static size_t recent_count(const struct slices *slices)
{
    return MAX(RECENT_OF_ALL / MAX(slices->used, slices->tracks->count), RECENT_OF_ONE);
}

void slices_start_track(struct slices *slices, uint32_t track)
{
    GROW_TO(slices->held, slices->capacity, track);
    slices->used++;
    slices->held[track].uuid = tracks_for_slices(slices->tracks, track, 0);
    slices->held[track].full_at = 2 * recent_count(slices);
}

static struct more_fields *new_fields(struct slices *slices)
{
    struct more_fields *more = slices->spare;
    if (!more)
        return mem_zeroed(1, sizeof *more + SHORT_FIELDS);
    slices->spare = more->next_spare;
    prefetch(slices->spare);
    more->size = 0;
    return more;
}

static inline void release_fields(struct slices *slices, struct more_fields *more)
{
    slices->bytes -= more->size;
    if (UNLIKELY(more->size > SHORT_FIELDS)) {
        free(more);
        return;
    }
    more->next_spare = slices->spare;
    slices->spare = more;
}

void slices_add_fields(struct slices *slices, struct boundary *boundary)
{
    struct buffer *fields = &slices->packets->fields;
    if (!fields->size)
        return;
    struct more_fields *more = boundary->more ? boundary->more : new_fields(slices);
    if (more->size + fields->size > SHORT_FIELDS)
        more = mem_resize(more, 1, sizeof *more + more->size + fields->size);
    memcpy(more->bytes + more->size, fields->bytes, fields->size);
    more->size += fields->size;
    boundary->more = more;
    slices->bytes += fields->size;
    fields->size = 0;
}

static NEVER_INLINE void add_attributes(struct slices *slices, struct held_track *track,
                                        struct boundary *boundary, const struct event *event)
{
    uint32_t of_enter = 0;
    if (event->attributes || boundary->depth < track->list_capacity) {
        GROW_TO(track->lists, track->list_capacity, boundary->depth);
        of_enter = track->lists[boundary->depth];
        track->lists[boundary->depth] = event->kind == EVENT_ENTER ? event->attributes : 0;
    }
    if (!event->attributes && !extras_flags(event))
        return;
    packets_add_attributes(slices->packets, event, of_enter);
    slices_add_fields(slices, boundary);
}

const struct event *slices_take_boundaries(struct slices *slices, const struct event *event,
                                           const struct event *end)
{
    const struct event *first = event;
    for (; event < end && event->kind <= EVENT_LEAVE; event++) {
        struct held_track *track = slices_track(slices, event->track);
        uint32_t leaves = event->kind, depth = track->depth - leaves;
        track->depth = depth + 1 - leaves;
        GROW_TO(track->boundaries, track->capacity, track->count);
        struct boundary *boundary = &track->boundaries[track->count++];
        *boundary = (struct boundary){
            event->time, event->value | -leaves, .depth = (uint16_t)depth,
            .awaits_flow =
                !leaves & value_at(slices->packets->defs, event->value & (leaves - 1))->meaning.sends};
        if (UNLIKELY(event->flags || event->attributes || track->lists))
            add_attributes(slices, track, boundary, event);
        if (UNLIKELY(track->count == track->full_at)) {
            GROW_TO(slices->full, slices->full_capacity, slices->full_count);
            slices->full[slices->full_count++] = event->track;
        }
    }
    slices->bytes += (size_t)(event - first) * sizeof(struct boundary);
    return event;
}

static ALWAYS_INLINE void write_boundary(struct slices *slices, uint32_t track,
                                         const struct boundary *boundary)
{
    struct track_event event = {boundary->time, boundary->value == NONE ? SLICE_END : SLICE_BEGIN,
                                boundary->value, .uuid = slices->held[track].uuid};
    if (UNLIKELY(boundary->depth >= TRACK_DEPTH))
        event.uuid = tracks_for_slices(slices->tracks, track, boundary->depth / TRACK_DEPTH);
    if (!boundary->more) {
        packets_write_event(slices->packets, &event);
        return;
    }
    event.fields = boundary->more->bytes;
    event.size = boundary->more->size;
    packets_write_event(slices->packets, &event);
    release_fields(slices, boundary->more);
}

static bool is_send_without_flow(const struct boundary *begin)
{
    return UNLIKELY(begin->awaits_flow) && begin[1].value == NONE && !begin[1].after_gap;
}

/* Marks the latest such sends before `cut`, with all boundaries of the same times, up to about `limit`. */
static void mark_sends(struct held_track *track, size_t cut, size_t limit)
{
    struct boundary *all = track->boundaries;
    for (size_t at = cut, marked = 0; at-- && marked < limit;) {
        if (!is_send_without_flow(&all[at]))
            continue;
        for (size_t later = at + 1; later < cut && all[later].time == all[at + 1].time && !all[later].stays;
             later++) {
            all[later].stays = true;
            marked++;
        }
        for (size_t earlier = at + 1; earlier-- && all[earlier].time == all[at].time && !all[earlier].stays;
             marked++)
            all[earlier].stays = true;
    }
}

void slices_write_oldest(struct slices *slices, uint32_t id, size_t cut)
{
    struct held_track *track = &slices->held[id];
    struct boundary *all = track->boundaries;
    size_t kept = 0;
    bool gap = false;
    for (size_t i = 0; i < cut; i++) {
        prefetch(all[MIN(i + PREFETCHED, cut - 1)].more);
        bool stays = all[i].stays;
        if (UNLIKELY(stays)) {
            all[kept] = all[i];
            all[kept].stays = false;
            all[kept++].after_gap |= gap;
        } else {
            write_boundary(slices, id, &all[i]);
        }
        gap = !stays;
    }
    if (cut && cut < track->count) {
        all[cut].after_gap |= gap;
        memmove(all + kept, all + cut, (track->count - cut) * sizeof *all);
    }
    track->count -= cut - kept;
    track->full_at = track->count + recent_count(slices);
    slices->bytes -= (cut - kept) * sizeof *all;
}

/* While a request is open, the pairing holds back all later links, and their slices must stay too. */
void slices_relieve_track(struct slices *slices, uint32_t id)
{
    const struct writing *writing = slices->writing;
    struct held_track *track = &slices->held[id];
    size_t recent = recent_count(slices), cut = track->count - MIN(recent, track->count);
    if (!slices->instants_only &&
        writing->holds(writing->pass, track->boundaries[cut].time + writing->rebased))
        cut = 0;
    mark_sends(track, cut, recent);
    slices_write_oldest(slices, id, cut);
}

void slices_close(struct slices *slices)
{
    for (uint32_t id = 0; id < slices->capacity; id++) {
        struct held_track *track = &slices->held[id];
        free(track->ends);
        free(track->boundaries);
        free(track->lists);
    }
    while (slices->spare)
        free(new_fields(slices));
    free(slices->held);
    free(slices->full);
}
