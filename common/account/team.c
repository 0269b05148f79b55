#include "common/account/team.h"

static enum posture posture_in_sync(enum construct construct)
{
    switch (construct) {
    case CONSTRUCT_BARRIER:
        return THREAD_AT_BARRIER;
    case CONSTRUCT_JOIN:
        return THREAD_AT_JOIN;
    case CONSTRUCT_LOCK:
        return THREAD_AT_LOCK;
    default:
        return THREAD_IN_RUNTIME;
    }
}

static enum posture posture_of(const struct team *team, const struct timeline *timeline)
{
    enum time_role role = timeline->doing.role;
    if (timeline->gpu && !team->of_workers)
        return role == ROLE_IDLE ? GPU_IDLE : GPU_BUSY;
    if (role == ROLE_SYNC)
        return posture_in_sync(timeline->doing.construct);
    if (role == ROLE_MPI || role == ROLE_TRACER)
        return THREAD_ELSEWHERE;
    return role == ROLE_IDLE ? THREAD_IDLE : THREAD_BUSY;
}

static void join_list(struct team *team, struct team_member *member, enum posture posture)
{
    member->posture = posture;
    member->next = team->lists[posture];
    member->link = &team->lists[posture];
    if (member->next)
        member->next->link = &member->next;
    team->lists[posture] = member;
    team->counts[posture]++;
}

static void leave_list(struct team *team, const struct team_member *member)
{
    *member->link = member->next;
    if (member->next)
        member->next->link = member->link;
    team->counts[member->posture]--;
}

void team_open(struct team *team, struct timeline *first, const struct timeline *end, bool of_workers)
{
    *team = (struct team){mem_zeroed((size_t)(end - first), sizeof *team->members), first,
                          .process = of_workers ? NONE : first->process, .of_workers = of_workers};
    for (struct timeline *timeline = first; timeline < end; timeline++) {
        struct team_member *member = &team->members[timeline - first];
        member->timeline = timeline;
        join_list(team, member, posture_of(team, timeline));
        if (timeline->main)
            team->main = timeline;
        for (size_t i = 0; i < timeline->source_count; i++) {
            team->has_parallel |= timeline->sources[i].log->has_parallel;
            team->shares_work |= timeline->sources[i].log->shares_work;
        }
    }
    team->threads = team->counts[THREAD_IDLE];
    team->gpus = team->counts[GPU_IDLE];
}

void team_update(struct team *team, const struct timeline *timeline)
{
    struct team_member *member = &team->members[timeline - team->first];
    enum posture posture = posture_of(team, timeline);
    if (posture != member->posture) {
        leave_list(team, member);
        join_list(team, member, posture);
    }
    team->in_parallel += (size_t)timeline->doing.in_parallel - member->in_parallel;
    member->in_parallel = timeline->doing.in_parallel;
    if (timeline->doing.role == ROLE_DEVICE)
        team->driver = member;
    if (timeline->gpu) {
        team->streams.computing += timeline->streams.computing - member->streams.computing;
        team->streams.communicating += timeline->streams.communicating - member->streams.communicating;
        team->streams.copying += timeline->streams.copying - member->streams.copying;
        member->streams = timeline->streams;
    }
}

void team_close(struct team *team)
{
    free(team->members);
}
