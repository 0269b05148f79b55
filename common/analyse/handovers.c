#include "common/analyse/handovers.h"

/* Something that a thread has done. `thread` is NULL if none has. */
struct deed {
    struct thread *thread;
    int64_t time;
};

/* Each kind comes in the order of its times, but the kinds do not come in step. */
enum release_kind {
    BY_LINK,
    BY_FORK,
    BY_BARRIER,
    BY_END,  /* Of a thread, of its part of a parallel region, or of a kernel. */
    BY_TURN, /* A kernel follows that of another stream, or an MPI call that of another thread. */
    RELEASE_KINDS,
};

struct handover_thread {
    struct journal releases[RELEASE_KINDS];
    bool has_launches;
    int64_t last_work_end;
    int64_t launched_at;  /* When it has last launched something, */
    struct deed launched; /* and when and where that starts. */

    /* Of the barrier that it has left, while it is in its process's list. */
    bool has_left;
    struct thread *left_before;
    int64_t waited_from, waited_to;
};

struct handover_process {
    struct thread *first;
    struct deed thread_end, gpu_end, other_part_end; /* The latest of each. */
    struct deed kernel_end;                          /* As `gpu_end`, but also on streams without launches. */
    struct deed call_end, collective_end;
    int64_t own_part_end; /* Of the first thread, in a parallel region. */
    struct deed fork;     /* Of the region that is open. */

    /* Of the barrier that some threads have left. */
    struct thread *left_last;
    struct deed arrival; /* The latest. */
    int64_t first_leave;
};

static struct handover_thread *facts_of(const struct handovers *handovers, const struct thread *thread)
{
    return &handovers->by_thread[thread->index];
}

static void add_release(struct handovers *handovers, const struct thread *thread, enum release_kind kind,
                        struct release release)
{
    struct journal *releases = &facts_of(handovers, thread)->releases[kind];
    *(struct release *)journal_add(handovers->threads->file, releases, sizeof release) = release;
}

/* The thread has waited from `since` until it goes on. That was for the deed, if it lies in between. */
static void end_wait(struct handovers *handovers, enum release_kind kind, int64_t since, struct deed goes_on,
                     struct deed deed)
{
    handovers->has_waits |= deed.thread && deed.thread != goes_on.thread;
    if (deed.thread && deed.thread != goes_on.thread && deed.time > since && deed.time <= goes_on.time)
        add_release(handovers, goes_on.thread, kind,
                    (struct release){goes_on.time, deed.time, deed.thread, false});
}

/* Before a thread exists, the path is on the first one of its process; unless that is inside an MPI call. */
static void meet_new_threads(struct handovers *handovers, int64_t time)
{
    while (handovers->thread_count < handovers->threads->count) {
        struct thread *thread = handovers->threads->items[handovers->thread_count++];
        GROW_TO(handovers->by_thread, handovers->thread_capacity, thread->index);
        GROW_TO(handovers->by_process, handovers->process_capacity, thread->process);
        struct handover_process *process = &handovers->by_process[thread->process];
        struct thread *first = process->first;
        handovers->has_teams |= first != NULL;
        if (first && first->last &&
            !process->call_end.thread) /* Its calls were not followed while it was alone. */
            process->call_end = (struct deed){first, first->last->leave};
        if (!first ||
            (!thread->on_gpu && (first->on_gpu || thread->standing.number < first->standing.number)))
            process->first = thread;
        else if (!first->open && !first->on_gpu && time != INT64_MAX)
            add_release(handovers, thread, BY_FORK, (struct release){time, time, first, false});
    }
}

static void settle_barrier(struct handovers *handovers, struct handover_process *process)
{
    for (struct thread *thread = process->left_last; thread;
         thread = facts_of(handovers, thread)->left_before) {
        struct handover_thread *facts = facts_of(handovers, thread);
        facts->has_left = false;
        end_wait(handovers, BY_BARRIER, facts->waited_from, (struct deed){thread, facts->waited_to},
                 process->arrival);
    }
    process->left_last = NULL;
}

/*
 * Only the ends of states come in the order of time on all tracks, so a barrier is put together from them. A
 * thread that has arrived after another has left is at the next barrier.
 */
static void leave_barrier(struct handovers *handovers, struct handover_process *process, int64_t since,
                          struct deed leaving)
{
    struct handover_thread *facts = facts_of(handovers, leaving.thread);
    if (facts->has_left || since > process->first_leave)
        settle_barrier(handovers, process);
    if (!process->left_last)
        process->first_leave = leaving.time;
    if (!process->left_last || since > process->arrival.time)
        process->arrival = (struct deed){leaving.thread, since};
    handovers->has_waits |= process->left_last != NULL;
    facts->has_left = true;
    facts->left_before = process->left_last;
    facts->waited_from = since;
    facts->waited_to = leaving.time;
    process->left_last = leaving.thread;
}

/* Extrae shows no barrier at the end of a region, but each thread's part, and a frame that is no work. */
static void leave_region(struct handovers *handovers, struct handover_process *process, int64_t start,
                         struct deed leaving, bool is_part)
{
    if (leaving.thread != process->first) {
        process->other_part_end = leaving;
        return;
    }
    process->fork.thread = NULL;
    if (is_part)
        process->own_part_end = leaving.time;
    else if (process->own_part_end >= start)
        end_wait(handovers, BY_END, process->own_part_end, leaving, process->other_part_end);
}

static struct state_meaning meaning_of_open(const struct handovers *handovers, const struct open_state *state)
{
    return value_at(handovers->threads->defs, state->enter.value)->meaning;
}

static enum call_kind call_of_open(const struct handovers *handovers, const struct open_state *state)
{
    return value_at(handovers->threads->defs, state->enter.value)->call.kind;
}

/* A call to the GPU's library that outlasts what it has launched has waited for that, as some copies do. */
static void leave_launch(struct handovers *handovers, int64_t start, struct deed leaving)
{
    const struct handover_thread *facts = facts_of(handovers, leaving.thread);
    if (!facts->launched.thread || facts->launched_at < start)
        return;
    struct deed done = {facts->launched.thread, facts_of(handovers, facts->launched.thread)->last_work_end};
    if (done.time > facts->launched.time)
        end_wait(handovers, BY_END, start, leaving, done);
}

/* The state that has ended is still there, just above the top of the stack. */
static void follow_leave(struct handovers *handovers, struct handover_process *process, struct deed leaving,
                         const struct state_stack *stack)
{
    const struct open_state *ended = &stack->items[stack->depth];
    struct state_meaning meaning = meaning_of_open(handovers, ended);
    struct handover_thread *facts = facts_of(handovers, leaving.thread);
    if (leaving.thread->on_gpu) {
        if (!occupies_stream(meaning))
            return;
        facts->last_work_end = leaving.time;
        process->kernel_end = leaving;
        if (facts->has_launches)
            process->gpu_end = leaving;
        return;
    }
    if (ended->marked)
        process->call_end = leaving;
    if (ended->marked && call_of_open(handovers, ended) == CALL_COLLECTIVE)
        process->collective_end = leaving;
    if (meaning.construct == CONSTRUCT_BARRIER)
        leave_barrier(handovers, process, MAX(ended->enter.time, facts->last_work_end), leaving);
    else if (meaning.construct == CONSTRUCT_PARALLEL)
        leave_region(handovers, process, ended->enter.time, leaving, meaning.role == ROLE_WORK);
    else if (meaning.construct == CONSTRUCT_JOIN || meaning.construct == CONSTRUCT_GPU_WAIT)
        end_wait(handovers, BY_END, ended->enter.time, leaving,
                 meaning.construct == CONSTRUCT_JOIN ? process->thread_end : process->gpu_end);
    else if (meaning.role == ROLE_DEVICE)
        leave_launch(handovers, ended->enter.time, leaving);
    if (stack->depth && meaning.role == ROLE_WORK)
        facts->last_work_end = leaving.time; /* It may be a task inside a barrier. */
    if (!stack->depth && ended->enter.track == leaving.thread->timeline)
        process->thread_end = leaving;
}

/* Finalize must follow all calls of its process, and a collective the one before it. A stream that has stood
 * still may have waited for another. */
static void follow_turn(struct handovers *handovers, const struct handover_process *process,
                        struct deed entry, const struct open_state *state)
{
    struct deed before = {0};
    if (entry.thread->on_gpu) {
        if (occupies_stream(meaning_of_open(handovers, state)) &&
            process->kernel_end.time - facts_of(handovers, entry.thread)->last_work_end >= LEAST_WAIT)
            before = process->kernel_end;
    } else if (call_of_open(handovers, state) == CALL_FINALIZE) {
        before = process->call_end;
    } else if (call_of_open(handovers, state) == CALL_COLLECTIVE) {
        before = process->collective_end;
    }
    if (before.thread && before.thread != entry.thread && before.time <= entry.time)
        add_release(handovers, entry.thread, BY_TURN,
                    (struct release){entry.time, before.time, before.thread, true});
}

/* A thread that starts its part of a parallel region, and is in nothing else, has waited for the fork. */
static void follow_enter(struct handovers *handovers, struct handover_process *process, struct deed entry,
                         const struct state_stack *stack)
{
    const struct open_state *state = state_stack_top(stack);
    enum construct construct = meaning_of_open(handovers, state).construct;
    follow_turn(handovers, process, entry, state);
    if (construct != CONSTRUCT_PARALLEL && construct != CONSTRUCT_IMPLICIT_TASK)
        return;
    if (entry.thread == process->first) {
        if (construct == CONSTRUCT_PARALLEL && !process->fork.thread)
            process->fork = entry;
    } else if (stack->depth == 1 || meaning_of_open(handovers, state - 1).construct == CONSTRUCT_SHELL) {
        int64_t forked = process->fork.thread ? MIN(process->fork.time, entry.time) : entry.time;
        add_release(handovers, entry.thread, BY_FORK,
                    (struct release){entry.time, forked, process->first, false});
    }
}

void handovers_follow_state(struct handovers *handovers, const struct event *event)
{
    meet_new_threads(handovers, event->time);
    struct deed deed = {threads_find(handovers->threads, event->track), event->time};
    if (!deed.thread)
        return;
    struct handover_process *process = &handovers->by_process[deed.thread->process];
    const struct state_stack *stack = open_states_of(&handovers->threads->states, event->track);
    if (event->kind == EVENT_LEAVE)
        follow_leave(handovers, process, deed, stack);
    else
        follow_enter(handovers, process, deed, stack);
}

/* A link from a thread to a stream is a launch, unless it stands for the data of a copy. */
void handovers_take_link(struct handovers *handovers, const struct event *link)
{
    if (value_at(handovers->threads->defs, link->value)->role != LINK_IS_LOCAL || link->value == LINK_COPY ||
        link->link.duration < 0)
        return;
    struct thread *maker = threads_find(handovers->threads, link->track);
    struct thread *thread = threads_find(handovers->threads, link->link.to);
    meet_new_threads(handovers, link_end(link));
    if (!maker || !thread || maker == thread || maker->process != thread->process)
        return;
    bool launches = thread->on_gpu && !maker->on_gpu;
    if (launches || link->value == LINK_TASK || link->value == LINK_FORK)
        add_release(handovers, thread, BY_LINK,
                    (struct release){link_end(link), link_start(link), maker, link->value != LINK_FORK});
    if (!launches)
        return;
    facts_of(handovers, thread)->has_launches = handovers->has_waits = true;
    facts_of(handovers, maker)->launched_at = link_start(link);
    facts_of(handovers, maker)->launched = (struct deed){thread, link_end(link)};
}

void handovers_finish(struct handovers *handovers)
{
    meet_new_threads(handovers, INT64_MAX);
    for (size_t i = 0; i < handovers->process_capacity; i++)
        settle_barrier(handovers, &handovers->by_process[i]);
}

/* Of two things that an idle thread may have waited for, it has waited for the later. */
static bool comes_after(const struct release *release, const struct release *other)
{
    if (release->time != other->time)
        return release->time > other->time;
    return release->only_if_idle && release->cause_time > other->cause_time;
}

struct journal *handovers_latest(struct handovers *handovers, const struct thread *thread, int64_t time)
{
    struct journal_file *file = handovers->threads->file;
    struct journal *journals = facts_of(handovers, thread)->releases, *latest = NULL;
    struct release last = {.time = INT64_MIN};
    for (struct journal *journal = journals; journal < journals + RELEASE_KINDS; journal++) {
        const struct release *release;
        while ((release = journal_peek(file, journal, sizeof *release)) && release->time > time)
            journal_take(file, journal, sizeof *release);
        if (release && comes_after(release, &last)) {
            last = *release;
            latest = journal;
        }
    }
    return latest;
}

bool handovers_know_launches(const struct handovers *handovers, const struct thread *stream)
{
    return facts_of(handovers, stream)->has_launches;
}

void handovers_free(struct handovers *handovers)
{
    for (size_t i = 0; i < handovers->thread_count; i++)
        for (size_t kind = 0; kind < RELEASE_KINDS; kind++)
            journal_free(&handovers->by_thread[i].releases[kind]);
    free(handovers->by_thread);
    free(handovers->by_process);
}
