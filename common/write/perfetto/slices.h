/*
 * States as slices, and links as flows between them. A flow is a field in the packets of its two slices, but
 * a link comes before or long after its states. So each track's latest boundaries are held back, and so are
 * the older ones of sends that have no flow yet. Perfetto sorts packets by time; only those of one track and
 * one time must keep their order. An end of a link with no slice at hand gets an instant at its time.
 *
 * slices.c holds and writes the boundaries, and flows.c finds the slice for each end.
 */
#ifndef TOPAJE_PERFETTO_SLICES_H
#define TOPAJE_PERFETTO_SLICES_H

#include "common/write/perfetto/tracks.h"

/* The annotations and flows of a boundary, already encoded. */
struct more_fields {
    union {
        size_t size;
        struct more_fields *next_spare;
    };
    char bytes[]; /* At least SHORT_FIELDS. */
};

struct boundary {
    int64_t time;
    uint32_t value; /* NONE at a slice's end. */
    uint16_t depth; /* Of its slice, from 0. */
    uint16_t flows : 13;
    bool after_gap : 1; /* The one before it has been written. */
    bool stays : 1;
    bool awaits_flow : 1; /* It begins a send that has none yet. */
    struct more_fields *more;
};

/* One of the two ends of a link. */
struct link_side {
    struct event link; /* With the time and the track of this end. */
    bool sends;
};

struct held_track {
    struct boundary *boundaries;
    size_t count, capacity;
    size_t full_at; /* The count at which some are written. */
    uint64_t uuid;
    /* Most states need only their depth here, and counting that is quicker than open_states.h. */
    uint32_t depth;
    uint32_t *lists; /* The attributes of the open states, by depth. */
    size_t list_capacity;
    struct link_side *ends; /* That wait for later boundaries. */
    size_t end_count, end_capacity;
    size_t retry_at; /* The count of ends at which they are tried again. */
};

struct slices {
    const struct writing *writing;
    struct packets *packets;
    struct tracks *tracks;
    bool instants_only; /* No flow hangs on a state. */
    struct held_track *held;
    size_t capacity;
    size_t used;    /* How many tracks have had a boundary or an end. */
    uint32_t *full; /* The tracks that have filled up in this batch. */
    size_t full_count, full_capacity;
    size_t bytes, waiting_ends; /* Held in all tracks. */
    struct more_fields *spare;  /* Short ones, to be used again. */
    uint64_t flows, backward, missed;
};

void slices_start_track(struct slices *slices, uint32_t track);

static inline struct held_track *slices_track(struct slices *slices, uint32_t track)
{
    if (UNLIKELY(track >= slices->capacity || !slices->held[track].uuid))
        slices_start_track(slices, track);
    return &slices->held[track];
}

/* Takes the ENTERs and LEAVEs at the front, and returns the first other event. */
const struct event *slices_take_boundaries(struct slices *slices, const struct event *event,
                                           const struct event *end);
/* Moves the gathered fields of the packets to the boundary. */
void slices_add_fields(struct slices *slices, struct boundary *boundary);
/* Writes the track's boundaries before `cut`, except those that are marked to stay. */
void slices_write_oldest(struct slices *slices, uint32_t track, size_t cut);
/* Writes those boundaries of a full track that no link is likely to need any more. */
void slices_relieve_track(struct slices *slices, uint32_t track);
/* Releases all. Nothing may be held any more. */
void slices_close(struct slices *slices);

#endif
