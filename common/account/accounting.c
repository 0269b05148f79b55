#include "common/account/accounting.h"

#include <string.h>

#include "common/account/efficiencies.h"
#include "common/account/ledgers.h"
#include "common/account/loss_texts.h"
#include "common/account/passive_threads.h"
#include "common/model/layout.h"

enum {
    TOLERATED_DISTURBANCE = 5, /* The efficiencies leave out the tracer's time if it has more percent. */
    LEAST_UNDISTURBED = 1,     /* They are absent if fewer percent of the run are left. */
};

struct accounting {
    struct stage stage;
    const struct stage_context *context;
    struct time_window window;
    const struct hostfile *hostfile;
    struct track_logs logs;
    struct timelines timelines;
    struct account results;
    struct arena arena; /* Of the results. */
};

static struct run_span span_of_run(const struct accounting *accounting)
{
    struct run_span span = {INT64_MAX, INT64_MIN};
    for (size_t i = 0; i < accounting->timelines.count; i++) {
        span.from = MIN(span.from, accounting->timelines.items[i].first);
        span.to = MAX(span.to, accounting->timelines.items[i].last);
    }
    return (struct run_span){window_clip(&accounting->window, span.from),
                             window_clip(&accounting->window, span.to)};
}

static bool wants_any_track(void *user, uint32_t track)
{
    (void)user;
    (void)track;
    return true;
}

/* The names come from a layout of all tracks, since a writer's has only those that are selected. */
static void list_timelines(struct accounting *accounting)
{
    const struct timelines *timelines = &accounting->timelines;
    struct account *account = &accounting->results;
    struct layout *layout = layout_open(accounting->context->defs, accounting->context->settings,
                                        accounting->hostfile, wants_any_track, NULL);
    account->timelines = arena_zeroed(&accounting->arena, timelines->count * sizeof *account->timelines);
    for (size_t i = 0; i < timelines->count; i++) {
        const struct timeline *timeline = &timelines->items[i];
        uint32_t container = layout_place(layout, timeline->track);
        const char *name = layout->containers[container].name;
        account->timelines[i] = (struct timeline_account){
            arena_text(&accounting->arena, name, strlen(name)), timeline->process, timeline->gpu, {0}};
        memcpy(account->timelines[i].times, timeline->whole.times, sizeof timeline->whole.times);
        ++*(timeline->gpu ? &account->gpu_count : &account->thread_count);
    }
    layout_close(layout);
}

static bool exceeds_percent(__int128_t part, int64_t whole, int percent)
{
    return 100 * part > (__int128_t)whole * percent;
}

/* Returns 0 if it is too little to matter. The sum over the main threads spares most runs the exact sweep. */
static int64_t find_disturbance(struct accounting *accounting, struct run_span span)
{
    struct timelines *timelines = &accounting->timelines;
    int64_t run_time = span.to - span.from;
    __int128_t at_most = 0;
    for (size_t i = 0; i < timelines->count; i++)
        at_most += timelines->items[i].main ? timelines->items[i].whole.times[ROLE_TRACER] : 0;
    if (!exceeds_percent(at_most, run_time, TOLERATED_DISTURBANCE))
        return 0;
    int64_t disturbed = run_time - ledgers_add_up_undisturbed(timelines, &accounting->logs.file, span);
    return exceeds_percent(disturbed, run_time, TOLERATED_DISTURBANCE) ? disturbed : 0;
}

static void set_levels_absent(struct account *account, const char *reason)
{
    for (size_t level = 0; level < EFFICIENCY_LEVELS; level++)
        efficiencies_set_absent(&account->levels[level], reason);
}

static void work_out_efficiencies(struct accounting *accounting, bool omits_calls)
{
    struct account *account = &accounting->results;
    struct efficiency_basis basis = {&accounting->timelines, account->disturbed > 0,
                                     account->run_time - account->disturbed,
                                     .serialisation = accounting->context->analysis->serialisation};
    if (omits_calls)
        basis.no_mpi = "the tracer was in burst mode, and recorded no calls";
    else if (!accounting->timelines.calls_mpi)
        basis.no_mpi = "the trace has no MPI calls";
    if (account->disturbed)
        basis.serialisation = (struct efficiency){"the replay cannot leave out the tracer's time", 0};
    if (accounting->context->defs->several_recordings)
        set_levels_absent(account, "the files hold several recordings of one rank");
    else if (accounting->context->defs->calls_left_out)
        set_levels_absent(account,
                          "the tracer was told to leave out some MPI calls, whose time looks like work");
    else if (exceeds_percent(account->disturbed, account->run_time, 100 - LEAST_UNDISTURBED))
        set_levels_absent(account, "the tracer works or is switched off during over 99 % of the run");
    else
        efficiencies_find(account->levels, &basis);
    for (size_t level = 0; accounting->timelines.helpers_communicate && level < LEVEL_DEVICE; level++)
        efficiencies_set_absent(&account->levels[level],
                                "the trace does not tell when the program waits for its collectives");
}

static const char *caveat_of(const struct accounting *accounting, bool omits_calls)
{
    if (omits_calls)
        return "In burst mode only long stretches of work are recorded, so short ones and MPI calls count as "
               "idle.";
    if (accounting->context->defs->several_recordings)
        return "The files hold several recordings of one rank. Each counts as a rank that idles during the "
               "others.";
    if (accounting->context->defs->calls_left_out)
        return "The tracer was told to leave out some MPI calls, so their time counts as work.";
    if (accounting->context->defs->only_on_cpu)
        return "Work is the time on a CPU. A thread that is idle may sleep, or wait for a CPU.";
    if (accounting->timelines.helpers_communicate)
        return "Helper threads run the collectives, so the time that a program waits for them counts as "
               "work.";
    if (accounting->timelines.has_unknown_gpus)
        return "GPUs are left out, since the trace does not tell which of their states are kernels or "
               "copies.";
    return NULL;
}

static void make_account(struct accounting *accounting)
{
    struct account *account = &accounting->results;
    struct timelines *timelines = &accounting->timelines;
    struct run_span span = span_of_run(accounting);
    struct losses losses = {.defs = accounting->context->defs};
    bool omits_calls = trace_omits_calls(accounting->context->defs);
    account->caveat = caveat_of(accounting, omits_calls);
    account->run_time = span.to - span.from;
    if (omits_calls || accounting->context->defs->several_recordings)
        account->no_losses = "the trace does not tell when a timeline really idles";
    else if (accounting->context->defs->only_on_cpu)
        account->no_losses = "the trace does not tell why a thread is off its CPU";
    account->gpus = ledgers_add_up(timelines, &accounting->logs, span, account->no_losses ? NULL : &losses);
    account->disturbed = find_disturbance(accounting, span);
    list_timelines(accounting);
    work_out_efficiencies(accounting, omits_calls);
    loss_texts_fill(account, &losses, timelines->of_workers, &accounting->arena);
    losses_free(&losses);
}

static void accounting_take(struct stage *stage, struct events *batch)
{
    track_logs_take(&((struct accounting *)stage)->logs, batch->items, batch->count);
    stage_hand_on(stage, batch);
}

static void accounting_finish(struct stage *stage)
{
    struct accounting *accounting = (struct accounting *)stage;
    struct account *account = &accounting->results;
    if (accounting->context->defs->activity_left_out) {
        account->absent =
            "this copy lacks the states that tell when a thread works, which the original trace has";
        set_levels_absent(account, account->absent);
        return;
    }
    timelines_find(&accounting->timelines, &accounting->logs, account->omitted);
    account->omitted[OMITTED_PASSIVE] = passive_threads_drop(&accounting->timelines, &accounting->logs.file);
    if (accounting->timelines.count) {
        make_account(accounting);
        return;
    }
    account->absent = accounting->context->defs->processes.count
                          ? "no thread has states that tell its work"
                          : "no timeline is named for a rank, or is a worker";
    set_levels_absent(account, account->absent);
}

static void accounting_close(struct stage *stage)
{
    struct accounting *accounting = (struct accounting *)stage;
    free(accounting->results.gpus);
    arena_free(&accounting->arena);
    timelines_free(&accounting->timelines);
    track_logs_free(&accounting->logs);
    free(accounting);
}

struct stage *accounting_open(struct stage_context *context, struct time_window window,
                              const struct hostfile *hostfile)
{
    struct accounting *accounting = mem_zeroed(1, sizeof *accounting);
    window.rebase = 0;
    *accounting =
        (struct accounting){{.take = accounting_take, .finish = accounting_finish, .close = accounting_close},
                            context,
                            window,
                            hostfile,
                            .logs = {context->defs, .file.spill.diagnostics = context->diagnostics}};
    return &accounting->stage;
}

const struct account *accounting_results(const struct stage *stage)
{
    return &((const struct accounting *)stage)->results;
}
