/* Tasks, and the links from a task's or a thread's creation to its start. */
#include "otf22paje/stream.h"

/* FORK links pair on (sequence count, contingent) or on (team, member); this keeps the two apart. */
#define TEAM_BIT (UINT64_C(1) << 63)

/* Both ends of these links lie in one process. */
static struct event *add_local_half(struct stream *stream, enum event_kind kind, int64_t time, uint32_t link,
                                    uint64_t comm, uint32_t tag)
{
    struct event *event = stream_add(stream, kind, time, link);
    event->half = (struct half){.comm = comm, .peer = stream_process(stream), .tag = tag};
    return event;
}

static void add_marked_send(struct stream *stream, struct decoded *event, uint32_t link, uint64_t mark,
                            uint32_t tag)
{
    struct event *send = add_local_half(stream, EVENT_SEND, event->time, link, mark, tag);
    send->flags = FLAG_MARK;
    send->attributes = stream_attributes(stream, &event->record);
    send->half.mark = mark;
}

/* Only a task's first run finds its creation waiting. */
static void run_task(struct stream *stream, int64_t time, uint32_t team, uint64_t task)
{
    add_local_half(stream, EVENT_RECEIVE, time, LINK_TASK, task, team)->flags = FLAG_OPTIONAL;
}

/* The fields are a team, the creating thread and its generation, which is 0 for the implicit task. */
static struct task task_of(const struct decoded *event)
{
    return (struct task){event->values[0], event->values[1] << 32 | event->values[2],
                         .implicit = !event->values[2]};
}

static void on_task_create(struct stream *stream, struct decoded *event)
{
    struct task task = task_of(event);
    if (task.implicit)
        stream_touch(stream, event);
    else
        add_marked_send(stream, event, LINK_TASK, task.id, (uint32_t)task.team);
}

/* A task that opens a parallel region is not suspended by the tasks of that region. No record says so. */
static void hold_enclosing_task(struct stream *stream, int64_t time)
{
    const struct memory *memory = &stream->memory;
    GROW_TO(stream->enclosing, stream->enclosing_capacity, stream->enclosing_count);
    stream->enclosing[stream->enclosing_count++] =
        (struct enclosing_task){memory->task, memory->task_team, memory->team};
    stream_add(stream, EVENT_TASK_SWITCH, time, 0)->task =
        (struct task){memory->task_team, memory->task, .nesting = TASK_HOLDS};
}

static void on_task_switch(struct stream *stream, struct decoded *event)
{
    struct memory *memory = &stream->memory;
    struct task task = task_of(event);
    if (memory->in_task && task.team == memory->team && task.team != memory->task_team &&
        stream->enclosing_count < LIMIT_DEPTH)
        hold_enclosing_task(stream, event->time);
    memory->in_task = !task.implicit;
    memory->task_team = (uint32_t)task.team;
    memory->task = task.id;
    stream_add(stream, EVENT_TASK_SWITCH, event->time, 0)->task = task;
    if (!task.implicit)
        run_task(stream, event->time, (uint32_t)task.team, task.id);
}

static void on_task_complete(struct stream *stream, struct decoded *event)
{
    struct memory *memory = &stream->memory;
    struct task task = task_of(event);
    memory->in_task &= task.team != memory->task_team || task.id != memory->task;
    stream_add(stream, EVENT_TASK_END, event->time, 0)->task = task;
}

/* Before OTF2 1.2 an id does not tell an implicit task from another, so states stay on their thread. */
static void on_old_task_create(struct stream *stream, struct decoded *event)
{
    add_marked_send(stream, event, LINK_TASK, event->values[0], NONE);
}

static void on_old_task_switch(struct stream *stream, struct decoded *event)
{
    run_task(stream, event->time, NONE, event->values[0]);
}

static void on_fork(struct stream *stream, struct decoded *event)
{
    stream->memory.forking = true;
    stream->memory.fork_time = event->time;
    stream->memory.fork_size = (uint32_t)event->values[1];
    stream_touch(stream, event);
}

static void on_join(struct stream *stream, struct decoded *event)
{
    if (stream->memory.forking)
        stream_leave_out(stream, event, "ThreadFork");
    else
        stream_touch(stream, event);
    stream->memory.forking = false;
}

/* Where the team is undefined, any thread of the process may be a member. */
static void fork_team(struct stream *stream, uint32_t ref, const struct group *team)
{
    const struct location *self = stream->location;
    uint32_t size = team ? team->size : MIN(stream->memory.fork_size, self->owner->threads);
    for (uint32_t rank = team ? 0 : 1; rank < size; rank++) {
        const struct location *member = team ? team->ranks[rank] : NULL;
        if (team && (!member || member == self || member->owner != self->owner))
            continue;
        struct event *send = add_local_half(stream, EVENT_SEND, stream->memory.fork_time, LINK_FORK,
                                            TEAM_BIT | ref, team ? member->track : NONE);
        send->flags = FLAG_MARK;
        send->half.mark = rank;
    }
}

static void on_team_begin(struct stream *stream, struct decoded *event)
{
    uint32_t ref = (uint32_t)event->values[0];
    const struct group *team = archive_team(stream->archive, ref);
    bool master = team && team->size && team->ranks[0] == stream->location;
    if (stream->memory.forking)
        fork_team(stream, ref, team);
    else if (!team)
        add_local_half(stream, EVENT_RECEIVE, event->time, LINK_FORK, TEAM_BIT | ref, NONE)->flags =
            FLAG_OPTIONAL;
    else if (!master)
        add_local_half(stream, EVENT_RECEIVE, event->time, LINK_FORK, TEAM_BIT | ref, stream_track(stream));
    stream->memory.forking = false;
    stream->memory.team = ref;
    stream_touch(stream, event);
}

static void on_team_end(struct stream *stream, struct decoded *event)
{
    struct memory *memory = &stream->memory;
    size_t count = stream->enclosing_count;
    memory->in_task &= memory->task_team != event->values[0];
    if (!count || stream->enclosing[count - 1].inner_team != event->values[0]) {
        stream_touch(stream, event);
        return;
    }
    struct enclosing_task task = stream->enclosing[--stream->enclosing_count];
    memory->in_task = true;
    memory->team = memory->task_team = task.team;
    memory->task = task.id;
    stream_add(stream, EVENT_TASK_SWITCH, event->time, 0)->task =
        (struct task){task.team, task.id, .nesting = TASK_GOES_ON};
}

/* The fields of these two are a contingent and a sequence count. */
static void on_thread_create(struct stream *stream, struct decoded *event)
{
    if (event->values[1] == UINT64_MAX)
        stream_leave_out(stream, event, "ThreadCreate");
    else
        add_marked_send(stream, event, LINK_FORK, event->values[1], (uint32_t)event->values[0]);
}

/* lo2s leaves the count undefined and EZTrace the contingent, and neither records the creation. */
static void on_thread_begin(struct stream *stream, struct decoded *event)
{
    uint32_t contingent = (uint32_t)event->values[0];
    if (event->values[1] == UINT64_MAX)
        stream_touch(stream, event);
    else
        add_local_half(stream, EVENT_RECEIVE, event->time, LINK_FORK, event->values[1], contingent)->flags =
            contingent == NONE ? FLAG_OPTIONAL : 0;
}

const struct event_rule thread_rules[] = {
    {28, "OmpTaskCreate", "q", on_old_task_create},
    {29, "OmpTaskSwitch", "q", on_old_task_switch},
    {53, "ThreadFork", "bw", on_fork},
    {54, "ThreadJoin", "", on_join},
    {55, "ThreadTeamBegin", "C", on_team_begin},
    {56, "ThreadTeamEnd", "C", on_team_end},
    {59, "ThreadTaskCreate", "Cww", on_task_create},
    {60, "ThreadTaskSwitch", "Cww", on_task_switch},
    {61, "ThreadTaskComplete", "Cww", on_task_complete},
    {62, "ThreadCreate", "Cq", on_thread_create},
    {63, "ThreadBegin", "Cq", on_thread_begin},
    {0},
};
