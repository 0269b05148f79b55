#include "common/analyse/handovers.h"

/* Something that a thread has done. `thread` is NULL if none has. */
struct deed {
    struct thread *thread;
    int64_t time;
};

struct handover_thread {
    struct journal releases;
    bool has_launches;
    bool at_barrier;             /* It is in its process's list of those that wait. */
    struct thread *next_waiting; /* In that list. */
    int64_t waits_since;         /* When it came to the barrier, or back to it from a task. */
    struct deed last_to_arrive;  /* At its barrier; known once any thread has left that. */
    uint64_t region;             /* The number of the last parallel region that it has joined. */
};

struct handover_process {
    struct thread *first;
    struct thread *waiting;
    struct deed arrival, thread_end, gpu_end; /* The latest of each. */

    /* Of the outermost parallel region of the first thread. */
    uint64_t region;
    size_t region_depth;
    int64_t fork_time, own_part_end;
    struct deed other_part_end;
};

static struct handover_thread *facts_of(const struct handovers *handovers, const struct thread *thread)
{
    return &handovers->by_thread[thread->index];
}

static void add_release(struct handovers *handovers, const struct thread *thread, struct release release)
{
    *(struct release *)journal_add(handovers->threads->file, &facts_of(handovers, thread)->releases,
                                   sizeof release) = release;
}

/* The thread has waited from `since` until `now`. That was for the deed, if it lies in between. */
static void end_wait(struct handovers *handovers, const struct thread *thread, int64_t since, int64_t now,
                     struct deed deed)
{
    if (!deed.thread || deed.thread == thread || deed.time <= since || deed.time > now)
        return;
    add_release(handovers, thread, (struct release){now, deed.time, deed.thread, false});
    handovers->has_waits = true;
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
        if (!first ||
            (!thread->on_gpu && (first->on_gpu || thread->standing.number < first->standing.number)))
            process->first = thread;
        else if (!first->open && !first->on_gpu && time != INT64_MAX)
            add_release(handovers, thread, (struct release){time, time, first, false});
    }
}

static void arrive_at_barrier(struct handovers *handovers, struct handover_process *process,
                              struct deed arrival)
{
    struct handover_thread *facts = facts_of(handovers, arrival.thread);
    process->arrival = arrival;
    facts->waits_since = arrival.time;
    if (facts->at_barrier)
        return;
    facts->at_barrier = true;
    facts->next_waiting = process->waiting;
    process->waiting = arrival.thread;
}

/* The first to leave settles it for all, since it may come to the next barrier before they have left. */
static void leave_barrier(struct handovers *handovers, struct handover_process *process, struct deed leaving)
{
    const struct handover_thread *own = facts_of(handovers, leaving.thread);
    if (own->at_barrier) {
        for (struct thread *thread = process->waiting; thread;
             thread = facts_of(handovers, thread)->next_waiting) {
            facts_of(handovers, thread)->at_barrier = false;
            facts_of(handovers, thread)->last_to_arrive = process->arrival;
        }
        process->waiting = NULL;
    }
    end_wait(handovers, leaving.thread, own->waits_since, leaving.time, own->last_to_arrive);
}

static void enter_region(struct handovers *handovers, struct handover_process *process, struct deed entry,
                         enum construct construct)
{
    struct handover_thread *facts = facts_of(handovers, entry.thread);
    if (entry.thread == process->first) {
        if (construct == CONSTRUCT_PARALLEL && !process->region_depth++) {
            process->region++;
            process->fork_time = entry.time;
            process->own_part_end = INT64_MAX;
        }
    } else if (process->region_depth && facts->region != process->region) {
        facts->region = process->region;
        add_release(handovers, entry.thread,
                    (struct release){entry.time, process->fork_time, process->first, false});
    }
}

/* Extrae shows no barrier at the end of a region, but each thread's part inside it. */
static void leave_region(struct handovers *handovers, struct handover_process *process, struct deed leaving)
{
    if (leaving.thread != process->first)
        process->other_part_end = leaving;
    else if (process->region_depth && --process->region_depth)
        process->own_part_end = leaving.time;
    else
        end_wait(handovers, leaving.thread, process->own_part_end, leaving.time, process->other_part_end);
}

static struct state_meaning meaning_of_open(const struct handovers *handovers, const struct open_state *state)
{
    return value_at(handovers->threads->defs, state->enter.value)->meaning;
}

/* The state that has ended is still there, just above the top of the stack. */
static void follow_leave(struct handovers *handovers, struct handover_process *process, struct deed leaving,
                         const struct state_stack *stack)
{
    const struct open_state *ended = &stack->items[stack->depth];
    struct state_meaning meaning = meaning_of_open(handovers, ended);
    if (leaving.thread->on_gpu) {
        if ((meaning.gpu_role == ROLE_WORK || meaning.gpu_role == ROLE_COPY) &&
            facts_of(handovers, leaving.thread)->has_launches)
            process->gpu_end = leaving;
        return;
    }
    if (meaning.construct == CONSTRUCT_BARRIER)
        leave_barrier(handovers, process, leaving);
    else if (meaning.construct == CONSTRUCT_PARALLEL)
        leave_region(handovers, process, leaving);
    else if (meaning.construct == CONSTRUCT_JOIN || meaning.construct == CONSTRUCT_GPU_WAIT)
        end_wait(handovers, leaving.thread, ended->enter.time, leaving.time,
                 meaning.construct == CONSTRUCT_JOIN ? process->thread_end : process->gpu_end);
    if (!stack->depth && ended->enter.track == leaving.thread->timeline)
        process->thread_end = leaving;
    else if (stack->depth && meaning.role == ROLE_WORK &&
             meaning_of_open(handovers, ended - 1).construct == CONSTRUCT_BARRIER)
        arrive_at_barrier(handovers, process, leaving);
}

void handovers_follow_state(struct handovers *handovers, const struct event *event)
{
    meet_new_threads(handovers, event->time);
    struct deed deed = {threads_find(handovers->threads, event->track), event->time};
    if (!deed.thread)
        return;
    struct handover_process *process = &handovers->by_process[deed.thread->process];
    if (event->kind == EVENT_LEAVE) {
        follow_leave(handovers, process, deed, open_states_of(&handovers->threads->states, event->track));
        return;
    }
    enum construct construct = value_at(handovers->threads->defs, event->value)->meaning.construct;
    if (construct == CONSTRUCT_BARRIER && !deed.thread->on_gpu)
        arrive_at_barrier(handovers, process, deed);
    else if (construct == CONSTRUCT_PARALLEL || construct == CONSTRUCT_IMPLICIT_TASK)
        enter_region(handovers, process, deed, construct);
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
        add_release(handovers, thread,
                    (struct release){link_end(link), link_start(link), maker, link->value != LINK_FORK});
    facts_of(handovers, thread)->has_launches |= launches;
    handovers->has_waits |= launches;
}

struct journal *handovers_releases(struct handovers *handovers, const struct thread *thread)
{
    meet_new_threads(handovers, INT64_MAX);
    return &facts_of(handovers, thread)->releases;
}

bool handovers_know_launches(const struct handovers *handovers, const struct thread *stream)
{
    return stream->index < handovers->thread_count && facts_of(handovers, stream)->has_launches;
}

void handovers_free(struct handovers *handovers)
{
    for (size_t i = 0; i < handovers->thread_count; i++)
        journal_free(&handovers->by_thread[i].releases);
    free(handovers->by_thread);
    free(handovers->by_process);
}
