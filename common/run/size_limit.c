#include "common/run/size_limit.h"

#include <inttypes.h>

#include "common/run/thinning.h"

enum {
    FIRST_MEASURING = 1024, /* Items. */
    SPARE_ITEMS = 2, /* So many times what has filled the output are set aside, since those that matter may be
                        cheaper. */
    MAX_ATTEMPTS = 24,
};

/* The shares of the room for items that an attempt aims at, and that are good enough. */
static const double aimed_fill = 0.96, least_fill = 0.85;

/* An output of about so many items has so many bytes. */
struct attempt {
    uint64_t items, bytes;
};

/* What the first attempt has missed of a track. */
struct missed_track {
    bool any;
    size_t depth; /* Of its open states whose ENTERs the writer did not get. */
};

struct size_limit {
    const struct job *job;
    struct job_output output;
    struct writing *writing;
    void *writer;
    struct diagnostics *diagnostics, of_attempt,
        of_thinning; /* Only the flaws of the attempt that is kept count. */
    struct thinning *thinning;
    struct attempt first;
    uint64_t next_measuring;
    bool overflowed;
    struct missed_track *missed;
    size_t missed_capacity;
};

static uint64_t allowed_bytes(const struct size_limit *limit)
{
    return limit->job->settings->max_size.bytes;
}

struct size_limit *size_limit_open(const struct job *job, const struct job_output *output,
                                   struct writing *writing)
{
    struct size_limit *limit = mem_zeroed(1, sizeof *limit);
    *limit = (struct size_limit){job, *output, writing, .diagnostics = writing->diagnostics,
                                 .next_measuring = FIRST_MEASURING};
    limit->thinning = thinning_open(writing->defs, &limit->of_thinning);
    writing->diagnostics = &limit->of_attempt;
    limit->writer = output->writer->open(writing);
    return limit;
}

void *size_limit_first_writer(const struct size_limit *limit)
{
    return limit->writer;
}

static void note_missed(struct size_limit *limit, uint32_t track)
{
    GROW_TO(limit->missed, limit->missed_capacity, track);
    limit->missed[track].any = true;
}

/* After the overflow, the writer only gets the ends of the states that it has open, so that it can be closed.
 */
static void pass_by_writer(struct size_limit *limit, const struct event *event)
{
    note_missed(limit, event->track);
    if (event->kind == EVENT_LINK)
        note_missed(limit, event->link.to);
    size_t *depth = &limit->missed[event->track].depth;
    if (event->kind == EVENT_LEAVE && !*depth)
        limit->output.writer->write(limit->writer, event, 1);
    else
        *depth += (size_t)event_depth_change(event);
}

static void measure_first_attempt(struct size_limit *limit)
{
    uint64_t bytes = MAX(limit->output.measure(limit->output.place, false), limit->writing->least_bytes);
    limit->overflowed = bytes > allowed_bytes(limit);
    limit->next_measuring += limit->next_measuring / 8;
    if (limit->overflowed)
        thinning_expect_at_most(limit->thinning, SPARE_ITEMS * limit->first.items);
}

/* The size is measured at fixed counts of items, so that the result does not depend on how they come in
 * batches. */
void size_limit_write(void *user, const struct event *events, size_t count)
{
    struct size_limit *limit = user;
    const struct event *end = events + count;
    for (size_t i = 0; i < count; i++)
        thinning_add(limit->thinning, &events[i]);
    limit->writing->failed |= limit->of_thinning.refusal != NULL;
    while (events < end && !limit->overflowed) {
        const struct event *stop = events;
        for (; stop < end && (item_kind_of(stop) == ITEM_KINDS || limit->first.items < limit->next_measuring);
             stop++)
            limit->first.items += item_kind_of(stop) != ITEM_KINDS;
        if (stop > events)
            limit->output.writer->write(limit->writer, events, (size_t)(stop - events));
        if ((events = stop) < end)
            measure_first_attempt(limit);
    }
    for (; events < end; events++)
        pass_by_writer(limit, events);
}

/* Returns the output's size. */
static uint64_t end_attempt(struct size_limit *limit)
{
    limit->output.writer->close(limit->writer);
    return limit->output.measure(limit->output.place, true);
}

void size_limit_end_first_attempt(struct size_limit *limit)
{
    limit->first.bytes = end_attempt(limit);
    for (uint32_t track = 0; track < limit->missed_capacity; track++)
        if (limit->missed[track].any)
            layout_place(limit->writing->layout, track);
}

static bool replay_holds(const void *user, int64_t time)
{
    const struct size_limit *limit = user;
    return thinning_earliest_to_come(limit->thinning) <= time - limit->writing->rebased;
}

static bool has_failed(const struct size_limit *limit)
{
    return limit->diagnostics->refusal || limit->of_attempt.refusal || limit->of_thinning.refusal;
}

/* Writes the output afresh. Its size is 0 if it could not be written. */
static struct attempt attempt_with(struct size_limit *limit, uint64_t items, struct thinned *thinned)
{
    struct writing *writing = limit->writing;
    if (has_failed(limit) || !limit->output.start_again(&limit->output))
        return (struct attempt){items, 0};
    diagnostics_free(&limit->of_attempt);
    writing->output = limit->output.output;
    writing->temporary_folder = limit->output.temporary_folder;
    writing->holds = replay_holds;
    writing->pass = limit;
    limit->writer = limit->output.writer->open(writing);
    *thinned = thinning_replay(limit->thinning, items, limit->output.writer->write, limit->writer);
    return (struct attempt){items, end_attempt(limit)};
}

/* The count between the two at which a straight line meets the aim. Near either, the search would crawl. */
static uint64_t items_between(struct attempt fits, struct attempt overflows, double aim, bool with_care)
{
    double share = (aim - (double)fits.bytes) / (double)(overflows.bytes - fits.bytes);
    share = with_care ? MAX(0.25, MIN(share, 0.75)) : share;
    uint64_t items = fits.items + (uint64_t)(share * (double)(overflows.items - fits.items));
    return MAX(fits.items + 1, MIN(items, overflows.items - 1));
}

/* Leaves an output that fits. `empty` is one with no items, and `whole` an estimate for all of them. */
static struct thinned search_for_fit(struct size_limit *limit, struct attempt empty, struct attempt whole,
                                     struct thinned thinned)
{
    double room = (double)(allowed_bytes(limit) - empty.bytes);
    struct attempt fits = empty, overflows = whole, last = empty;
    for (unsigned i = 0; i < MAX_ATTEMPTS && last.bytes && fits.items + 1 < overflows.items &&
                         (double)(fits.bytes - empty.bytes) < least_fill * room;
         i++) {
        last = attempt_with(
            limit, items_between(fits, overflows, (double)empty.bytes + aimed_fill * room, i > 2), &thinned);
        last.bytes = last.bytes ? MAX(last.bytes, fits.bytes) : 0;
        *(last.bytes <= allowed_bytes(limit) ? &fits : &overflows) = last;
    }
    if (last.items != fits.items)
        attempt_with(limit, fits.items, &thinned);
    return thinned;
}

/* Takes the allocated list so far, and returns it with what was left out of one more kind. */
static char *add_loss(char *list, const struct thinned *thinned, enum item_kind kind)
{
    static const char *const names[ITEM_KINDS] = {"states", "links", "counter samples", "instants"};
    uint64_t lost = thinned->all[kind] - thinned->kept[kind];
    if (!lost)
        return list;
    char *longest = kind == ITEM_STATE && thinned->kept[kind]
                        ? mem_printf(" (none longer than %.9f s)", (double)thinned->longest_dropped / 1e9)
                        : NULL;
    char *longer = mem_printf("%s%s%" PRIu64 " of %" PRIu64 " %s%s", list, *list ? ", " : "", lost,
                              thinned->all[kind], names[kind], longest ? longest : "");
    free(longest);
    free(list);
    return longer;
}

static void tell_losses(const struct size_limit *limit, const char *name, const struct thinned *thinned,
                        double share_that_fits)
{
    char *losses = mem_zeroed(1, 1);
    for (enum item_kind kind = 0; kind < ITEM_KINDS; kind++)
        losses = add_loss(losses, thinned, kind);
    double span = (double)(limit->writing->end - limit->writing->layout->containers[0].start) / 1e9;
    if (*losses)
        job_note(
            limit->job,
            "to fit %s in %s, left out %s; for a stretch in full, choose about %.2g s with --from and --to",
            name, limit->job->settings->max_size.text, losses, least_fill * share_that_fits * span);
    free(losses);
}

static void fit(struct size_limit *limit)
{
    const char *name = limit->output.path ? limit->output.path : "the output";
    uint64_t items = thinning_finish(limit->thinning), allowed = allowed_bytes(limit);
    struct thinned thinned = {0};
    struct attempt empty = attempt_with(limit, 0, &thinned);
    if (empty.bytes > allowed) {
        diagnostics_refuse(limit->diagnostics,
                           "%s cannot fit in %s: its containers and names alone take %" PRIu64
                           " bytes; allow more, or choose fewer --ranks or --containers",
                           name, limit->job->settings->max_size.text, empty.bytes);
        return;
    }
    double per_item = (double)(limit->first.bytes - empty.bytes) / (double)MAX(limit->first.items, 1);
    struct attempt whole = {items,
                            MAX(empty.bytes + (uint64_t)(per_item * (double)items), limit->first.bytes)};
    thinned = search_for_fit(limit, empty, whole, thinned);
    if (empty.bytes && !has_failed(limit))
        tell_losses(limit, name, &thinned,
                    (double)(allowed - empty.bytes) / (double)(whole.bytes - empty.bytes));
}

void size_limit_close(struct size_limit *limit)
{
    if (limit->first.bytes > allowed_bytes(limit) && !has_failed(limit))
        fit(limit);
    diagnostics_absorb(limit->diagnostics, &limit->of_thinning);
    diagnostics_absorb(limit->diagnostics, &limit->of_attempt);
    thinning_close(limit->thinning);
    free(limit->missed);
    free(limit);
}
