#include "common/account/ledgers.h"

#include "common/account/sweep.h"

/* What a sweep through one team adds to. */
struct bookkeeping {
    struct team team;
    struct losses *losses;
    int64_t *unchanged_until; /* By member: the end of the stretch in which it does what it does now. */
    struct gpu_account gpus;
    int64_t idle_before_work; /* Of the GPUs, since the sweep last saw them do anything. */
    bool gpus_used;
};

static inline void ledger_add(struct ledger *ledger, const struct doing *doing, int64_t time)
{
    ledger->times[doing->role] += time;
    ledger->in_calls += doing->in_call ? time : 0;
}

/* Whatever no other role has is idle, before the timeline's first change too. */
static void ledger_close(struct ledger *ledger, int64_t run_time)
{
    ledger->times[ROLE_IDLE] = run_time;
    for (size_t role = 0; role < ROLES; role++)
        ledger->times[ROLE_IDLE] -= role == ROLE_IDLE ? 0 : ledger->times[role];
}

static inline int64_t clip_to_run(struct run_span span, int64_t time)
{
    return MAX(MIN(time, span.to), span.from);
}

/* The GPUs' time counts from their first work to their last. */
static void note_gpu_work(struct bookkeeping *books)
{
    books->gpus.idle += books->idle_before_work;
    books->idle_before_work = 0;
    books->gpus_used = true;
}

static void add_gpu_time(struct bookkeeping *books, int64_t time)
{
    const struct stream_counts *streams = &books->team.streams;
    struct gpu_account *gpus = &books->gpus;
    if (!streams->computing && !streams->communicating && !streams->copying) {
        books->idle_before_work += books->gpus_used ? time : 0;
        return;
    }
    *(streams->computing       ? &gpus->compute
      : streams->communicating ? &gpus->communication
                               : &gpus->copy) += time;
    gpus->hidden_communication += streams->computing && streams->communicating ? time : 0;
    note_gpu_work(books);
}

static inline void take_change(struct bookkeeping *books, struct timeline *timeline,
                               const struct doing *before, int64_t time)
{
    int64_t *until = &books->unchanged_until[timeline - books->team.first];
    if (timeline->doing.role != before->role || timeline->doing.state != before->state ||
        timeline->doing.in_call != before->in_call || timeline->doing.construct != before->construct) {
        ledger_add(&timeline->whole, before, *until - time);
        if (books->losses && before->role > ROLE_MPI && time < *until)
            losses_take_timeline(books->losses, &books->team, before, time, *until);
        *until = time;
    }
}

/* The sweep goes on past the window's start, since a stretch is entered in the ledger when it begins. */
static void sweep_team(struct bookkeeping *books, struct sweep *sweep, struct run_span span)
{
    const struct team *team = &books->team;
    bool alone = team->threads == 1 && !team->gpus && !team->of_workers;
    while (sweep->count) {
        int64_t from = clip_to_run(span, sweep_next_time(sweep)), to = clip_to_run(span, sweep->now);
        if (!alone && books->losses && from < to)
            losses_take_team(books->losses, team, from, to);
        if (team->gpus && sweep_next_time(sweep) < sweep->now)
            add_gpu_time(books, to - from);
        if (team->gpus && sweep->heap->source->doing.gpu_work & GPU_STARTS_WORK &&
            from == sweep_next_time(sweep))
            note_gpu_work(books);
        struct timeline *timeline = sweep_next_timeline(sweep);
        struct doing before = timeline->doing;
        sweep_step(sweep);
        take_change(books, timeline, &before, from);
        if (!alone)
            team_update(&books->team, timeline);
    }
    if (!alone && books->losses && span.from < clip_to_run(span, sweep->now))
        losses_take_team(books->losses, team, span.from, clip_to_run(span, sweep->now));
}

static void add_up_team(struct bookkeeping *books, struct journal_file *file, struct timeline *first,
                        struct timeline *end, struct run_span span, bool of_workers)
{
    struct sweep sweep = sweep_start(file, first, end);
    team_open(&books->team, first, end, of_workers);
    books->unchanged_until = mem_zeroed((size_t)(end - first), sizeof *books->unchanged_until);
    for (struct timeline *timeline = first; timeline < end; timeline++)
        books->unchanged_until[timeline - first] = span.to;
    if (books->losses)
        losses_begin_team(books->losses, &books->team);
    sweep_team(books, &sweep, span);
    for (struct timeline *timeline = first; timeline < end; timeline++)
        ledger_close(&timeline->whole, span.to - span.from);
    if (books->losses)
        losses_end_team(books->losses);
    free(books->unchanged_until);
    team_close(&books->team);
    sweep_end(&sweep);
}

struct gpu_account *ledgers_add_up(struct timelines *timelines, struct track_logs *logs, struct run_span span,
                                   struct losses *losses)
{
    struct gpu_account *gpus = NULL;
    for (struct timeline *first = timelines->items, *end; first < timelines->items + timelines->count;
         first = end) {
        end = timelines_team_end(timelines, first);
        struct bookkeeping books = {.losses = losses};
        add_up_team(&books, &logs->file, first, end, span, timelines->of_workers);
        if (books.gpus_used) {
            gpus = gpus ? gpus : mem_zeroed(logs->defs->processes.count, sizeof *gpus);
            gpus[first->process] = books.gpus;
        }
    }
    return gpus;
}

/* One sweep through all ranks keeps a clock that stands still while the run is disturbed. */
int64_t ledgers_add_up_undisturbed(struct timelines *timelines, struct journal_file *file,
                                   struct run_span span)
{
    struct timeline *first = timelines->items;
    struct sweep sweep = sweep_start(file, first, first + timelines->count);
    int64_t clock = 0, *changed_at = mem_zeroed(timelines->count, sizeof *changed_at);
    size_t in_tracer = 0;
    while (sweep.count) {
        if (!in_tracer)
            clock += clip_to_run(span, sweep.now) - clip_to_run(span, sweep_next_time(&sweep));
        struct timeline *timeline = sweep_next_timeline(&sweep);
        ledger_add(&timeline->undisturbed, &timeline->doing, clock - changed_at[timeline - first]);
        changed_at[timeline - first] = clock;
        in_tracer -= timeline->main && timeline->doing.role == ROLE_TRACER;
        sweep_step(&sweep);
        in_tracer += timeline->main && timeline->doing.role == ROLE_TRACER;
    }
    for (size_t i = 0; i < timelines->count; i++)
        ledger_close(&first[i].undisturbed, clock);
    free(changed_at);
    sweep_end(&sweep);
    return clock;
}
