#include "common/model/call_stacks.h"

#include "common/base/spill.h"

enum {
    BOUNDARIES_IN_MEMORY = 1 << 18,
    BOUNDARIES_PER_PART = 256, /* With very many tracks, so that the pieces in the file are not tiny. */
};

struct kept_boundary {
    int64_t time;   /* Of an ENTER that a window has clipped, this is when the state really began. */
    uint32_t value; /* NONE for a LEAVE. */
    uint32_t site;
};

/* The boundaries of a track with STACK_PART: first the pieces in the file, then those in memory. */
struct stack_part {
    uint32_t timeline;
    struct piece {
        uint64_t offset, count;
    } * pieces;
    size_t piece_count, piece_capacity, next_piece;
    struct kept_boundary *items;
    size_t count, capacity, next;
};

struct call_stacks {
    const struct defs *defs;
    bool calls_on_sides;
    bool of_workers; /* Some timelines are the workers of a task runtime. */
    uint32_t track_count;
    uint32_t *side_counts;       /* By timeline: how many side tracks of calls it has. */
    struct stack_part **part_of; /* By track; NULL unless it has STACK_PART. */
    struct stack_part *parts;    /* Those of one timeline are next to each other. */
    size_t part_count, in_memory;
    int64_t window_start;
    struct diagnostics diagnostics;
    struct spill file;
};

static bool is_side_of_calls(const struct defs *defs, uint32_t id)
{
    const struct track *track = track_at(defs, id);
    return track->kind == TRACK_SIDE && type_at(defs, track->type)->calls;
}

static void make_parts(struct call_stacks *stacks)
{
    size_t *next = mem_zeroed(stacks->track_count, sizeof *next);
    for (uint32_t timeline = 0; timeline < stacks->track_count; timeline++) {
        next[timeline] = stacks->part_count;
        stacks->part_count += stacks->side_counts[timeline] > 1 ? stacks->side_counts[timeline] : 0;
    }
    stacks->parts = mem_zeroed(stacks->part_count, sizeof *stacks->parts);
    for (uint32_t id = 0; id < stacks->track_count; id++) {
        uint32_t timeline = track_at(stacks->defs, id)->owner;
        if (is_side_of_calls(stacks->defs, id) && stacks->side_counts[timeline] > 1) {
            stacks->part_of[id] = &stacks->parts[next[timeline]++];
            stacks->part_of[id]->timeline = timeline;
        }
    }
    free(next);
}

struct call_stacks *call_stacks_open(const struct defs *defs)
{
    struct call_stacks *stacks = mem_zeroed(1, sizeof *stacks);
    stacks->defs = defs;
    stacks->track_count = defs->tracks.count;
    stacks->side_counts = mem_zeroed(stacks->track_count, sizeof *stacks->side_counts);
    stacks->part_of = mem_zeroed(stacks->track_count, sizeof(struct stack_part *));
    stacks->window_start = INT64_MIN;
    stacks->file.diagnostics = &stacks->diagnostics;
    for (uint32_t id = 0; id < stacks->track_count; id++) {
        stacks->of_workers |= track_is_worker(defs, track_at(defs, id));
        if (is_side_of_calls(defs, id)) {
            stacks->side_counts[track_at(defs, id)->owner]++;
            stacks->calls_on_sides = true;
        }
    }
    make_parts(stacks);
    return stacks;
}

/* Beside its workers, a task runtime shows the same time again on the threads that run them. */
static enum stack_share share_of_own_track(const struct call_stacks *stacks, const struct track *track)
{
    if (!track_is_timeline(track))
        return STACK_NONE;
    const struct type *type = type_at(stacks->defs, track->type);
    return type->bookkeeping || (stacks->of_workers && type->role != TYPE_IS_WORKER) ? STACK_APART
                                                                                     : STACK_WHOLE;
}

enum stack_share call_stacks_share(const struct call_stacks *stacks, uint32_t track)
{
    if (!stacks->calls_on_sides)
        return share_of_own_track(stacks, track_at(stacks->defs, track));
    if (track >= stacks->track_count || !is_side_of_calls(stacks->defs, track))
        return STACK_NONE;
    return stacks->part_of[track] ? STACK_PART : STACK_WHOLE;
}

static void move_to_file(struct call_stacks *stacks)
{
    for (size_t i = 0; i < stacks->part_count; i++) {
        struct stack_part *part = &stacks->parts[i];
        if (!part->count)
            continue;
        GROW_TO(part->pieces, part->piece_capacity, part->piece_count);
        part->pieces[part->piece_count++] = (struct piece){stacks->file.size, part->count};
        spill_write(&stacks->file, part->items, part->count * sizeof *part->items);
        free(part->items);
        part->items = NULL;
        part->count = part->capacity = 0;
    }
    stacks->in_memory = 0;
}

void call_stacks_add(struct call_stacks *stacks, const struct event *events, size_t count)
{
    for (size_t i = 0; stacks->part_count && i < count; i++) {
        const struct event *event = &events[i];
        struct stack_part *part = event->track < stacks->track_count ? stacks->part_of[event->track] : NULL;
        if (!part || event->kind > EVENT_LEAVE)
            continue;
        struct kept_boundary boundary = {event->time, event->kind == EVENT_ENTER ? event->value : NONE,
                                         event_site(event)};
        if (UNLIKELY(event->flags & FLAG_CLIPPED)) {
            stacks->window_start = event->time;
            boundary.time -= event->state.clipped;
        }
        GROW_TO(part->items, part->capacity, part->count);
        part->items[part->count++] = boundary;
        stacks->in_memory++;
    }
    if (stacks->in_memory > MAX(BOUNDARIES_IN_MEMORY, BOUNDARIES_PER_PART * stacks->part_count))
        move_to_file(stacks);
}

/* Returns the part's next boundary, or NULL after its last. */
static const struct kept_boundary *peek_boundary(struct call_stacks *stacks, struct stack_part *part)
{
    if (part->next == part->count && part->next_piece < part->piece_count) {
        struct piece piece = part->pieces[part->next_piece++];
        part->items = mem_resize(part->items, piece.count, sizeof *part->items);
        bool read = spill_read(&stacks->file, piece.offset, part->items, piece.count * sizeof *part->items);
        part->count = read ? piece.count : 0;
        part->next = 0;
    }
    return part->next < part->count ? &part->items[part->next] : NULL;
}

/* At one time, states end before others begin. A function is the outermost to begin, an MPI call the last. */
static unsigned turn_of(const struct defs *defs, const struct kept_boundary *boundary)
{
    if (boundary->value == NONE)
        return 0;
    const struct value *value = value_at(defs, boundary->value);
    return type_at(defs, value->type)->role == TYPE_IS_FUNCTIONS ? 1 : value_is_mpi_call(value) ? 3 : 2;
}

/* Returns the part whose boundary comes next, or NULL if all have ended. */
static struct stack_part *earliest_part(struct call_stacks *stacks, struct stack_part *part,
                                        const struct stack_part *end)
{
    struct stack_part *earliest = NULL;
    for (const struct kept_boundary *first = NULL; part < end; part++) {
        const struct kept_boundary *next = peek_boundary(stacks, part);
        if (next &&
            (!first || next->time < first->time ||
             (next->time == first->time && turn_of(stacks->defs, next) < turn_of(stacks->defs, first)))) {
            first = next;
            earliest = part;
        }
    }
    return stacks->diagnostics.refusal ? NULL : earliest;
}

/* The stack of the timeline that is being replayed. */
struct merged_stack {
    boundary_taker *take;
    void *user;
    uint32_t timeline;
    int64_t now;
    struct merged_frame {
        const struct stack_part *part;
        uint32_t value, site;
    } * frames;
    size_t depth, capacity;
    size_t entered; /* The frames above these were cut, and begin again only if they outlast `now`. */
};

static void enter_frames(struct merged_stack *stack)
{
    for (; stack->entered < stack->depth; stack->entered++) {
        const struct merged_frame *frame = &stack->frames[stack->entered];
        stack->take(stack->user, &(struct event){stack->now, stack->timeline, frame->value, EVENT_ENTER,
                                                 frame->site ? FLAG_SITE : 0, .state.site = frame->site});
    }
}

static void leave_frames(struct merged_stack *stack, size_t depth)
{
    for (; stack->entered > depth; stack->entered--)
        stack->take(stack->user, &(struct event){stack->now, stack->timeline, NONE, .kind = EVENT_LEAVE});
}

static void end_frame_of(struct merged_stack *stack, const struct stack_part *part)
{
    size_t at = stack->depth - 1;
    while (stack->frames[at].part != part)
        at--;
    leave_frames(stack, at);
    for (stack->depth--; at < stack->depth; at++)
        stack->frames[at] = stack->frames[at + 1];
}

static void merge_boundary(struct merged_stack *stack, const struct stack_part *part,
                           struct kept_boundary boundary)
{
    if (boundary.time > stack->now) {
        enter_frames(stack);
        stack->now = boundary.time;
    }
    if (boundary.value != NONE) {
        GROW_TO(stack->frames, stack->capacity, stack->depth);
        stack->frames[stack->depth++] = (struct merged_frame){part, boundary.value, boundary.site};
        enter_frames(stack);
    } else if (stack->depth) {
        end_frame_of(stack, part);
    }
}

void call_stacks_replay(struct call_stacks *stacks, boundary_taker *take, void *user)
{
    if (stacks->file.open)
        move_to_file(stacks);
    for (struct stack_part *first = stacks->parts, *end; first < stacks->parts + stacks->part_count;
         first = end) {
        struct merged_stack stack = {take, user, first->timeline, .now = stacks->window_start};
        end = first + stacks->side_counts[first->timeline];
        for (struct stack_part *part; (part = earliest_part(stacks, first, end));)
            merge_boundary(&stack, part, part->items[part->next++]);
        leave_frames(&stack, 0); /* Frames are left only if the file has failed. */
        free(stack.frames);
    }
}

void call_stacks_close(struct call_stacks *stacks, struct diagnostics *diagnostics)
{
    for (size_t i = 0; i < stacks->part_count; i++) {
        free(stacks->parts[i].items);
        free(stacks->parts[i].pieces);
    }
    spill_free(&stacks->file);
    diagnostics_absorb(diagnostics, &stacks->diagnostics);
    free(stacks->side_counts);
    free(stacks->part_of);
    free(stacks->parts);
    free(stacks);
}
