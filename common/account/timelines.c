#include "common/account/timelines.h"

#include <string.h>

#include "common/model/main_thread.h"

/* The tracks of one thread or stream, or of all the streams of one GPU. */
struct track_span {
    const uint32_t *first, *end;
};

struct search {
    struct timelines *timelines;
    const struct track_logs *logs;
    const struct defs *defs;
    size_t *omitted;
    struct source *unused_sources;
};

static const struct track *owner_of(const struct defs *defs, uint32_t track)
{
    return track_at(defs, track_at(defs, track)->owner);
}

static int compare_ranks(const struct defs *defs, uint32_t a, uint32_t b)
{
    if (a == NONE || b == NONE)
        return COMPARE(a, b);
    const struct process *of_a = process_at(defs, a), *of_b = process_at(defs, b);
    return of_a->application != of_b->application ? COMPARE(of_a->application, of_b->application)
                                                  : COMPARE(of_a->rank, of_b->rank);
}

/* 0 for two tracks of one timeline of the account. */
static int compare_timelines(const struct defs *defs, uint32_t left, uint32_t right)
{
    const struct track *a = owner_of(defs, left), *b = owner_of(defs, right);
    if (a->process != b->process)
        return compare_ranks(defs, a->process, b->process);
    if (track_is_on_gpu(a) != track_is_on_gpu(b))
        return track_is_on_gpu(a) ? 1 : -1;
    if (track_is_on_gpu(a))
        return strverscmp(a->gpu ? a->gpu : "", b->gpu ? b->gpu : "");
    return a->number != b->number ? COMPARE(a->number, b->number) : COMPARE(a->owner, b->owner);
}

static int compare_tracks(const void *left, const void *right, void *defs)
{
    uint32_t a = *(const uint32_t *)left, b = *(const uint32_t *)right;
    int order = compare_timelines(defs, a, b);
    return order ? order : COMPARE(a, b);
}

static struct track_span next_timeline(const struct defs *defs, const uint32_t *first, const uint32_t *end)
{
    struct track_span span = {first, first};
    while (span.end < end && !compare_timelines(defs, *first, *span.end))
        span.end++;
    return span;
}

static enum type_role type_role_of(const struct defs *defs, uint32_t track)
{
    return type_at(defs, track_at(defs, track)->type)->role;
}

static bool has_states_of(const struct search *search, struct track_span span, enum type_role role)
{
    for (const uint32_t *track = span.first; track < span.end; track++)
        if (track_logs_states(search->logs, *track) && type_role_of(search->defs, *track) == role)
            return true;
    return false;
}

static struct thread_standing standing_of(const struct search *search, struct track_span span)
{
    struct thread_standing standing = {.number = owner_of(search->defs, *span.first)->number};
    for (const uint32_t *track = span.first; track < span.end; track++) {
        const struct track_log *log = track_logs_states(search->logs, *track);
        standing.initializes |= log && log->initializes;
        standing.calls = MAX(standing.calls, log ? log->calls : 0);
    }
    return standing;
}

static void add_source(struct search *search, struct timeline *timeline, struct source source)
{
    *search->unused_sources++ = source;
    timeline->source_count++;
}

/*
 * The tracks that tell the activity decide. Without one, a thread's own track does; and if that has no states
 * either, as in ovni's traces, all its side tracks do.
 */
static void add_sources(struct search *search, struct timeline *timeline, struct track_span span)
{
    bool has_own = track_logs_states(search->logs, timeline->track);
    for (const uint32_t *track = span.first; track < span.end; track++) {
        struct track_log *states = track_logs_states(search->logs, *track);
        struct track_log *copies = track_logs_copies(search->logs, *track);
        const struct type *type = type_at(search->defs, track_at(search->defs, *track)->type);
        bool decides = timeline->has_activity
                           ? type_tells_activity(type)
                           : timeline->gpu || *track == timeline->track || (!has_own && !type->bookkeeping);
        if (states && (decides || !timeline->gpu))
            add_source(search, timeline,
                       (struct source){states, .type_role = type->role, .is_own = *track == timeline->track,
                                       .decides = decides});
        if (copies)
            add_source(search, timeline, (struct source){copies, .decides = true});
    }
}

/* Returns false if the timeline has no states that decide. */
static bool fill_timeline(struct search *search, struct timeline *timeline, struct track_span span)
{
    const struct track *owner = owner_of(search->defs, *span.first);
    *timeline = (struct timeline){owner->owner,
                                  owner->process,
                                  search->unused_sources,
                                  .first = INT64_MAX,
                                  .last = INT64_MIN,
                                  .gpu = track_is_on_gpu(owner),
                                  .has_activity = has_states_of(search, span, TYPE_IS_ACTIVITY) ||
                                                  has_states_of(search, span, TYPE_IS_WORKER),
                                  .role_of_gaps = ROLE_IDLE,
                                  .role_of_shells = ROLE_IDLE};
    add_sources(search, timeline, span);
    for (const struct source *source = timeline->sources; source < search->unused_sources; source++)
        if (source->decides) {
            timeline->first = MIN(timeline->first, source->log->first);
            timeline->last = MAX(timeline->last, source->log->last);
        }
    return timeline->first <= timeline->last;
}

bool timeline_has_roles(const struct timeline *timeline)
{
    for (size_t i = 0; i < timeline->source_count; i++)
        if (timeline->sources[i].log->has_roles)
            return true;
    return false;
}

/* Returns NULL if it is left out. */
static struct timeline *add_timeline(struct search *search, struct track_span span)
{
    struct timelines *timelines = search->timelines;
    struct timeline *timeline = &timelines->items[timelines->count];
    bool has_states = fill_timeline(search, timeline, span);
    bool counts = timelines->of_workers ? has_states_of(search, span, TYPE_IS_WORKER) : has_states;
    if (counts && timeline->gpu && !timeline_has_roles(timeline)) {
        timelines->has_unknown_gpus = true;
        return NULL;
    }
    if (!counts && !timeline->gpu && timeline->process != NONE)
        search->omitted[has_states ? OMITTED_NO_WORKER : OMITTED_EMPTY]++;
    timelines->count += counts;
    return counts ? timeline : NULL;
}

static void make_main(const struct search *search, struct timeline *thread)
{
    thread->main = true;
    thread->role_of_shells = ROLE_WORK;
    if (!thread->has_activity && !search->defs->only_on_cpu && track_logs_states(search->logs, thread->track))
        thread->role_of_gaps = ROLE_WORK;
}

/* Returns the end of that process's tracks. */
static const uint32_t *add_process(struct search *search, const uint32_t *first, const uint32_t *end)
{
    const struct defs *defs = search->defs;
    struct timeline *main = NULL;
    struct thread_standing best = {0};
    const uint32_t *at = first;
    while (at < end && owner_of(defs, *at)->process == owner_of(defs, *first)->process) {
        struct track_span span = next_timeline(defs, at, end);
        struct timeline *timeline = add_timeline(search, span);
        struct thread_standing standing = standing_of(search, span);
        search->timelines->calls_mpi |= standing.calls > 0;
        if (!track_is_on_gpu(owner_of(defs, *at)) &&
            (at == first || compare_for_main_thread(standing, best) < 0)) {
            best = standing;
            main = timeline;
        }
        at = span.end;
    }
    if (main && !search->timelines->of_workers)
        make_main(search, main);
    return at;
}

void timelines_find(struct timelines *timelines, const struct track_logs *logs, size_t omitted[OMISSIONS])
{
    const struct defs *defs = logs->defs;
    uint32_t *tracks = mem_zeroed(defs->tracks.count, sizeof *tracks), *end = tracks;
    size_t most_timelines = 1, most_sources = 0;
    for (uint32_t id = 0; id < defs->tracks.count; id++) {
        if (track_is_timeline(owner_of(defs, id)))
            *end++ = id;
        timelines->helpers_communicate |=
            track_logs_states(logs, id) && track_logs_states(logs, id)->runs_collectives;
        most_timelines += track_is_timeline(track_at(defs, id));
        most_sources += (size_t)(track_logs_states(logs, id) != NULL) + (track_logs_copies(logs, id) != NULL);
    }
    qsort_r(tracks, (size_t)(end - tracks), sizeof *tracks, compare_tracks, (void *)defs);
    timelines->items = mem_zeroed(most_timelines, sizeof *timelines->items);
    timelines->sources = mem_zeroed(most_sources, sizeof *timelines->sources);
    struct search search = {timelines, logs, defs, NULL, timelines->sources};
    search.omitted = omitted;
    timelines->of_workers = has_states_of(&search, (struct track_span){tracks, end}, TYPE_IS_WORKER);
    for (const uint32_t *at = tracks; at < end;)
        at = add_process(&search, at, end);
    free(tracks);
}

struct timeline *timelines_team_end(const struct timelines *timelines, struct timeline *first)
{
    struct timeline *end = first;
    while (end < timelines->items + timelines->count &&
           (timelines->of_workers || end->process == first->process))
        end++;
    return end;
}

void timelines_free(struct timelines *timelines)
{
    free(timelines->items);
    free(timelines->sources);
}
