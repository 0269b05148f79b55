#include "common/write/perfetto/flows.h"

enum {
    MAX_NESTED = 16,      /* Boundaries on either side of an end, inside the MPI call that it hangs on. */
    MAX_TIES = 64,        /* Boundaries at the very time of an end that are looked at. */
    MAX_FLOWS = 4096,     /* On one boundary. */
    MAX_BYTES = 64 << 20, /* Of the boundaries that all tracks hold. */
    MAX_BYTES_OF_ONE = 8 << 10, /* The bound with very many tracks. */
    MAX_WAITING = 1 << 16,      /* Ends that wait for later boundaries, in all tracks. */
    MAX_WAITING_OF_ONE = 32,
};

enum patience {
    KEEP_WAITING,
    STOP_WAITING, /* Memory is short. */
    TRACK_HAS_ENDED,
};

enum outcome {
    FOUND,
    NO_SLICE,
    NOT_YET, /* Later boundaries will tell. */
    WRITTEN, /* Its boundaries are no longer held. */
};

struct slice {
    struct boundary *begin, *end;
};

/* How many boundaries are at or before the time. Most ends lie near the last, so the search starts there. */
static size_t count_until(const struct held_track *track, int64_t time)
{
    size_t low = track->count, high = low;
    for (size_t step = 1; low && track->boundaries[low - 1].time > time; step *= 2) {
        high = low - 1;
        low -= MIN(step, low);
    }
    while (low < high) {
        size_t middle = (low + high) / 2;
        if (track->boundaries[middle].time <= time)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

/*
 * The innermost slice between the boundary at `next` and the one before it. One with others inside counts
 * only if it is an MPI call: a flow is drawn from and to the edges of its slices, which may be far away.
 */
static enum outcome find_slice(struct slices *slices, struct held_track *track, size_t next,
                               struct slice *slice)
{
    struct boundary *first = track->boundaries, *last = first + track->count - 1, *at = first + next;
    if (at->after_gap)
        return WRITTEN;
    *slice = (struct slice){at - (next > 0), at};
    if (next && slice->begin->value != NONE && at->value == NONE)
        return FOUND;
    int depth = at->depth - (at->value != NONE);
    if (depth < 0)
        return NO_SLICE;
    for (; slice->begin->depth != depth; slice->begin--)
        if (slice->begin->after_gap || at - slice->begin > MAX_NESTED)
            return NO_SLICE;
    if (!value_is_mpi_call(value_at(slices->packets->defs, slice->begin->value)))
        return NO_SLICE;
    for (; slice->end->depth != depth; slice->end++) {
        if (slice->end == last)
            return NOT_YET;
        if (slice->end[1].after_gap || slice->end - at > MAX_NESTED)
            return NO_SLICE;
    }
    return FOUND;
}

/* A flow starts with the send's slice, and ends with the receive's, so that it never runs backward. */
static struct boundary *boundary_for(struct slice slice, const struct link_side *end)
{
    return end->sends ? slice.begin : slice.end;
}

/* Several slices may touch the time of an end. Their names decide, then their edges, then their flows. */
static int score(struct slices *slices, struct slice slice, const struct link_side *end)
{
    const struct value *value = value_at(slices->packets->defs, slice.begin->value);
    bool named = end->sends ? value->meaning.sends : value->meaning.receives;
    const struct boundary *boundary = boundary_for(slice, end);
    return 8 * named + 4 * value_is_mpi_call(value) + 2 * (boundary->time == end->link.time) +
           !boundary->flows;
}

static enum outcome choose_boundary(struct slices *slices, struct held_track *track,
                                    const struct link_side *end, bool ended, struct boundary **chosen)
{
    if (!ended && (!track->count || track->boundaries[track->count - 1].time <= end->link.time))
        return NOT_YET;
    size_t until = count_until(track, end->link.time), from = until;
    while (from && track->boundaries[from - 1].time == end->link.time && until - from < MAX_TIES)
        from--;
    enum outcome outcome = NO_SLICE;
    int best = -1;
    for (size_t next = from; next <= until && next < track->count; next++) {
        struct slice slice;
        enum outcome found = find_slice(slices, track, next, &slice);
        if (found == NOT_YET)
            return NOT_YET;
        if (found == WRITTEN)
            outcome = WRITTEN;
        int points = found == FOUND ? score(slices, slice, end) : -1;
        if (points > best) {
            best = points;
            *chosen = boundary_for(slice, end);
        }
    }
    /* Next to a gap, a slice that is no send or receive may have taken the place of the right one. */
    if (best < 0 || (outcome == WRITTEN && best < 8))
        return outcome;
    return (*chosen)->flows < MAX_FLOWS ? FOUND : NO_SLICE;
}

static void gather_flow(struct slices *slices, const struct link_side *end, unsigned earlier)
{
    if (end->sends)
        packets_add_flow_start(slices->packets, &end->link, earlier);
    else
        packets_add_flow_end(slices->packets, &end->link);
}

static void write_end_as_instant(struct slices *slices, const struct held_track *track,
                                 const struct link_side *end)
{
    gather_flow(slices, end, 0);
    packets_write_gathered(slices->packets, (struct track_event){end->link.time, TRACK_INSTANT,
                                                                 end->link.value, .uuid = track->uuid});
}

/* False if the end has to wait. */
static bool attach_end(struct slices *slices, struct held_track *track, const struct link_side *end,
                       enum patience patience)
{
    struct boundary *boundary = NULL;
    enum outcome outcome = choose_boundary(slices, track, end, patience == TRACK_HAS_ENDED, &boundary);
    if (outcome == NOT_YET && patience == KEEP_WAITING)
        return false;
    if (outcome == FOUND) {
        gather_flow(slices, end, boundary->flows);
        slices_add_fields(slices, boundary);
        boundary->flows++;
        boundary->awaits_flow = false;
    } else {
        slices->missed += outcome == WRITTEN;
        write_end_as_instant(slices, track, end);
    }
    return true;
}

/* Tries again to find the slices for the ends that wait on a track. */
static void retry_ends(struct slices *slices, struct held_track *track, enum patience patience)
{
    size_t kept = 0;
    for (size_t i = 0; i < track->end_count; i++) {
        /* The latest may lie in a call that is about to end. */
        bool waits_on = patience == STOP_WAITING && i >= track->end_count / 2;
        if (!attach_end(slices, track, &track->ends[i], waits_on ? KEEP_WAITING : patience))
            track->ends[kept++] = track->ends[i];
    }
    slices->waiting_ends -= track->end_count - kept;
    track->end_count = kept;
    track->retry_at = 2 * kept + 4;
}

static void take_end(struct slices *slices, const struct link_side *end, bool as_instant)
{
    struct held_track *track = slices_track(slices, end->link.track);
    if (as_instant) {
        write_end_as_instant(slices, track, end);
    } else if (!attach_end(slices, track, end, KEEP_WAITING)) {
        GROW_TO(track->ends, track->end_capacity, track->end_count);
        track->ends[track->end_count++] = *end;
        slices->waiting_ends++;
        if (track->end_count >= track->retry_at)
            retry_ends(slices, track, KEEP_WAITING);
    }
}

void flows_take_link(struct slices *slices, const struct event *link)
{
    if (link->link.duration < 0) {
        slices->backward++;
        return;
    }
    struct link_side end = {*link, .sends = true};
    end.link.link.serial = slices->flows++; /* The links of one collective call may share theirs. */
    end.link.time = link_start(link);
    /* Of two packets at one time Perfetto takes the earlier in the file first, and a flow must start first.
     */
    take_end(slices, &end, slices->instants_only || !link->link.duration);
    end.sends = false;
    end.link.time = link->time;
    end.link.track = link->link.to;
    take_end(slices, &end, slices->instants_only);
}

void flows_end_batch(struct slices *slices)
{
    for (size_t i = 0; i < slices->full_count; i++) {
        retry_ends(slices, &slices->held[slices->full[i]], KEEP_WAITING);
        slices_relieve_track(slices, slices->full[i]);
    }
    slices->full_count = 0;
    bool too_big = slices->bytes > MAX(MAX_BYTES, MAX_BYTES_OF_ONE * slices->used);
    bool too_many = slices->waiting_ends > MAX(MAX_WAITING, MAX_WAITING_OF_ONE * slices->used);
    for (uint32_t id = 0; (too_big || too_many) && id < slices->capacity; id++) {
        retry_ends(slices, &slices->held[id], too_many ? STOP_WAITING : KEEP_WAITING);
        if (too_big && slices->held[id].count)
            slices_write_oldest(slices, id, slices->held[id].count / 2);
    }
}

void flows_finish(struct slices *slices)
{
    for (uint32_t id = 0; id < slices->capacity; id++) {
        retry_ends(slices, &slices->held[id], TRACK_HAS_ENDED);
        slices_write_oldest(slices, id, slices->held[id].count);
    }
}
