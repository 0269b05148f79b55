/* Tasks, and the arrows from a task's or a thread's creation to its start. */
#include "otf22paje/stream.h"

/* FORK arrows pair on (sequence count, contingent) or on (team, member); this keeps the two apart. */
#define TEAM_BIT (UINT64_C(1) << 63)

/* Both ends of these arrows lie in one process. */
static struct event *add_half(struct stream *stream, enum event_kind kind, OTF2_TimeStamp time, uint32_t link,
                              uint64_t comm, uint32_t tag)
{
    struct event *event = stream_add(stream, kind, time, link);
    event->half = (struct half){.comm = comm, .peer = stream->location->owner->process, .tag = tag};
    return event;
}

static uint64_t task_id(uint32_t creator, uint32_t generation)
{
    return (uint64_t)creator << 32 | generation;
}

static OTF2_CallbackCode create_task(struct stream *stream, OTF2_TimeStamp time, uint32_t team, uint64_t task)
{
    struct event *send = add_half(stream, EVENT_SEND, time, LINK_TASK, task, team);
    send->flags = FLAG_MARK;
    send->half.mark = task;
    return OTF2_CALLBACK_SUCCESS;
}

/* Only a task's first run finds its creation waiting. */
static OTF2_CallbackCode run_task(struct stream *stream, OTF2_TimeStamp time, uint32_t team, uint64_t task)
{
    add_half(stream, EVENT_RECEIVE, time, LINK_TASK, task, team)->flags = FLAG_OPTIONAL;
    return OTF2_CALLBACK_SUCCESS;
}

static OTF2_CallbackCode on_task_create(RECORD, OTF2_CommRef team, uint32_t creator, uint32_t generation)
{
    return generation ? create_task(user, time, team, task_id(creator, generation))
                      : stream_touch(user, time);
}

static OTF2_CallbackCode on_task_switch(RECORD, OTF2_CommRef team, uint32_t creator, uint32_t generation)
{
    struct event *event = stream_add(user, EVENT_TASK_SWITCH, time, 0);
    event->task.team = team;
    event->task.id = task_id(creator, generation);
    event->task.implicit = !generation;
    return generation ? run_task(user, time, team, task_id(creator, generation)) : OTF2_CALLBACK_SUCCESS;
}

static OTF2_CallbackCode on_task_complete(RECORD, OTF2_CommRef team, uint32_t creator, uint32_t generation)
{
    struct event *event = stream_add(user, EVENT_TASK_END, time, 0);
    event->task.team = team;
    event->task.id = task_id(creator, generation);
    return OTF2_CALLBACK_SUCCESS;
}

/* Before OTF2 1.2 an id does not tell an implicit task from another, so states stay on their thread. */
static OTF2_CallbackCode on_old_task_create(RECORD, uint64_t task)
{
    return create_task(user, time, NONE, task);
}

static OTF2_CallbackCode on_old_task_switch(RECORD, uint64_t task)
{
    return run_task(user, time, NONE, task);
}

static OTF2_CallbackCode on_fork(RECORD, OTF2_Paradigm model UNUSED, uint32_t requested)
{
    struct stream *stream = user;
    stream->forking = true;
    stream->fork_time = time;
    stream->fork_size = requested;
    return stream_touch(stream, time);
}

static OTF2_CallbackCode on_join(RECORD, OTF2_Paradigm model UNUSED)
{
    struct stream *stream = user;
    if (!stream->forking)
        return stream_touch(stream, time);
    stream->forking = false;
    return stream_leave_out(stream, time, "ThreadFork");
}

/* Where the team is undefined, any thread of the process may be a member. */
static void fork_team(struct stream *stream, OTF2_CommRef ref, const struct group *team)
{
    const struct location *self = stream->location;
    uint32_t size = team ? team->size : MIN(stream->fork_size, self->owner->threads);
    for (uint32_t rank = team ? 0 : 1; rank < size; rank++) {
        const struct location *member = team ? team->ranks[rank] : NULL;
        if (team && (!member || member == self || member->owner != self->owner))
            continue;
        struct event *send = add_half(stream, EVENT_SEND, stream->fork_time, LINK_FORK, TEAM_BIT | ref,
                                      team ? member->track : NONE);
        send->flags = FLAG_MARK;
        send->half.mark = rank;
    }
}

static OTF2_CallbackCode on_team_begin(RECORD, OTF2_CommRef ref)
{
    struct stream *stream = user;
    const struct group *team = archive_team(stream->archive, ref);
    bool master = team && team->size && team->ranks[0] == stream->location;
    if (stream->forking)
        fork_team(stream, ref, team);
    else if (!team)
        add_half(stream, EVENT_RECEIVE, time, LINK_FORK, TEAM_BIT | ref, NONE)->flags = FLAG_OPTIONAL;
    else if (!master)
        add_half(stream, EVENT_RECEIVE, time, LINK_FORK, TEAM_BIT | ref, stream_track(stream));
    stream->forking = false;
    return stream_touch(stream, time);
}

static OTF2_CallbackCode on_thread_create(RECORD, OTF2_CommRef contingent, uint64_t sequence)
{
    if (sequence == OTF2_UNDEFINED_UINT64)
        return stream_leave_out(user, time, "ThreadCreate");
    struct event *send = add_half(user, EVENT_SEND, time, LINK_FORK, sequence, contingent);
    send->flags = FLAG_MARK;
    send->half.mark = sequence;
    return OTF2_CALLBACK_SUCCESS;
}

/* lo2s leaves the count undefined and EZTrace the contingent, and neither records the creation. */
static OTF2_CallbackCode on_thread_begin(RECORD, OTF2_CommRef contingent, uint64_t sequence)
{
    if (sequence == OTF2_UNDEFINED_UINT64)
        return stream_touch(user, time);
    add_half(user, EVENT_RECEIVE, time, LINK_FORK, sequence, contingent)->flags =
        contingent == OTF2_UNDEFINED_COMM ? FLAG_OPTIONAL : 0;
    return OTF2_CALLBACK_SUCCESS;
}

void threads_register(OTF2_EvtReaderCallbacks *table)
{
    OTF2_EvtReaderCallbacks_SetThreadTaskCreateCallback(table, on_task_create);
    OTF2_EvtReaderCallbacks_SetThreadTaskSwitchCallback(table, on_task_switch);
    OTF2_EvtReaderCallbacks_SetThreadTaskCompleteCallback(table, on_task_complete);
    OTF2_EvtReaderCallbacks_SetOmpTaskCreateCallback(table, on_old_task_create);
    OTF2_EvtReaderCallbacks_SetOmpTaskSwitchCallback(table, on_old_task_switch);
    OTF2_EvtReaderCallbacks_SetThreadForkCallback(table, on_fork);
    OTF2_EvtReaderCallbacks_SetThreadJoinCallback(table, on_join);
    OTF2_EvtReaderCallbacks_SetThreadTeamBeginCallback(table, on_team_begin);
    OTF2_EvtReaderCallbacks_SetThreadCreateCallback(table, on_thread_create);
    OTF2_EvtReaderCallbacks_SetThreadBeginCallback(table, on_thread_begin);
}
