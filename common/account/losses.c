#include "common/account/losses.h"

#include <string.h>

static size_t group_of(struct losses *losses, enum loss_kind kind, uint32_t state, uint32_t caller)
{
    struct key key = {kind, state, caller};
    struct map_slot *slot = map_slot(&losses->index, key);
    if (slot->value == MAP_ABSENT) {
        GROW_TO(losses->groups, losses->group_capacity, losses->group_count);
        losses->groups[losses->group_count] =
            (struct loss_group){{.kind = kind, .state = state}, caller, .team = SIZE_MAX};
        map_fill(&losses->index, slot, key, losses->group_count++);
    }
    return slot->value;
}

static void add_blame(struct losses *losses, struct blame blame)
{
    struct key key = {LOSS_KINDS + blame.kind, blame.group, blame.culprit};
    struct map_slot *slot = map_slot(&losses->index, key);
    if (slot->value != MAP_ABSENT) {
        losses->blames[slot->value].time += blame.time;
        return;
    }
    GROW_TO(losses->blames, losses->blame_capacity, losses->blame_count);
    losses->blames[losses->blame_count] = blame;
    map_fill(&losses->index, slot, key, losses->blame_count++);
}

static void add_instance(struct losses *losses, size_t index, struct loss_instance instance)
{
    struct loss_group *group = &losses->groups[index];
    group->loss.ranks += group->team != losses->team && instance.process != NONE;
    group->team_time = (group->team == losses->team ? group->team_time : 0) + instance.time;
    group->team = losses->team;
    if (group->team_time > group->most_in_team) {
        group->most_in_team = group->team_time;
        group->most_in = instance.process;
    }
    group->loss.count++;
    group->loss.time += instance.time;
    if (instance.time > group->loss.worst.time) {
        group->loss.worst = instance;
        group->worst_team_size = losses->team_size;
    }
}

static void close_episode(struct losses *losses, struct episode *episode)
{
    if (!episode->open)
        return;
    episode->open = false;
    add_instance(losses, episode->group, episode->instance);
    if (episode->culprit)
        add_blame(losses, (struct blame){episode->group, BLAME_THREAD,
                                         track_at(losses->defs, episode->culprit->track)->number,
                                         episode->instance.time});
}

static bool is_in_episode(const struct losses *losses, const struct episode *episode, enum loss_kind kind)
{
    return episode->open && losses->groups[episode->group].loss.kind == kind;
}

/* Adds the part to the open episode, or begins a new one with it if that is of another group. */
static void extend_episode(struct losses *losses, struct episode *episode, size_t group,
                           struct loss_instance part)
{
    if (episode->open && episode->group == group) {
        episode->instance.from = part.from;
        episode->instance.time += part.time;
        return;
    }
    close_episode(losses, episode);
    *episode = (struct episode){true, group, part, NULL};
}

/* The function that a thread runs; or the call that it is in, if that is no work. */
static uint32_t name_of(const struct doing *doing)
{
    return doing->role == ROLE_WORK ? doing->function : doing->role == ROLE_IDLE ? NONE : doing->state;
}

/* For the kinds that have one group, and tell what a thread has run meanwhile. */
static void blame_function(struct losses *losses, struct episode *episode, enum loss_kind kind,
                           const struct team *team, const struct timeline *thread, struct loss_instance part)
{
    size_t group = is_in_episode(losses, episode, kind) ? episode->group : group_of(losses, kind, NONE, NONE);
    extend_episode(losses, episode, group, part);
    struct blame blame = {group, BLAME_FUNCTION, thread ? name_of(&thread->doing) : NONE, part.time};
    if (blame.culprit == NONE) {
        blame.kind = BLAME_UNTRACED;
        blame.culprit = thread == team->main ? losses->next_name : NONE;
    } else if (kind == LOSS_GPU_IDLE && thread->doing.construct == CONSTRUCT_GPU_WAIT &&
               team->counts[GPU_BUSY]) {
        blame.kind = BLAME_OTHER_GPU;
    }
    add_blame(losses, blame);
}

/* Going back from where the threads meet, the first that is busy is the one that they have waited for. */
static void begin_imbalance(struct losses *losses, const struct team *team, struct loss_instance part)
{
    const struct timeline *last = team->lists[THREAD_BUSY]->timeline;
    const struct team_member *waiter =
        team->lists[team->counts[THREAD_AT_BARRIER] ? THREAD_AT_BARRIER : THREAD_AT_JOIN];
    bool named =
        waiter && !waiter->timeline->has_activity; /* Else the trace has one name for all barriers. */
    size_t group =
        named ? group_of(losses, LOSS_IMBALANCE, waiter->timeline->doing.state,
                         waiter->timeline->doing.function)
              : group_of(losses, LOSS_IMBALANCE, NONE, last->has_activity ? last->doing.function : NONE);
    close_episode(losses, &losses->of_threads);
    losses->of_threads = (struct episode){true, group, part, last};
}

static void take_imbalance(struct losses *losses, const struct team *team, struct loss_instance part)
{
    struct episode *episode = &losses->of_threads;
    if (is_in_episode(losses, episode, LOSS_IMBALANCE) &&
        team->members[episode->culprit - team->first].posture != THREAD_AT_BARRIER)
        extend_episode(losses, episode, episode->group, part);
    else
        begin_imbalance(losses, team, part);
    add_blame(losses,
              (struct blame){episode->group, BLAME_FUNCTION, name_of(&episode->culprit->doing), part.time});
}

/* Finds the stretches in which most workers starve for longest, as Kadane's algorithm finds the largest sum.
 */
static void follow_droughts(struct losses *losses, const struct team *team, struct loss_instance part)
{
    /* In a drought, less than one thread in this many is active. */
    static const int64_t rarities[SEVERITIES] = {2, 4, 8, 32, INT32_MAX};
    __int128_t all = (__int128_t)team->threads * (part.to - part.from);
    for (size_t i = 0; i < SEVERITIES; i++) {
        __int128_t excess = all - rarities[i] * (all - part.time);
        struct drought *drought = &losses->droughts[i];
        if (drought->excess > 0) {
            drought->instance.from = part.from;
            drought->instance.time += part.time;
            drought->excess += excess;
        } else if (excess > 0) {
            *drought = (struct drought){part, excess, team->threads};
        }
        if (excess > 0 && drought->excess > losses->groups[losses->of_threads.group].droughts[i].excess)
            losses->groups[losses->of_threads.group].droughts[i] = *drought;
    }
}

static enum posture posture_of_main(const struct team *team)
{
    return team->main ? team->members[team->main - team->first].posture : THREAD_IDLE;
}

/* Only some traces can show that a main thread has nothing to run between its first state and its last. */
static bool main_pauses(const struct team *team, struct loss_instance part)
{
    return team->main && posture_of_main(team) == THREAD_IDLE &&
           team->main->doing.construct != CONSTRUCT_NOT_CREATED && part.from >= team->main->first &&
           part.to <= team->main->last;
}

/* A lock, a call to the runtime or a flush on the main thread does not end the stretch in which it is alone.
 */
static bool interrupts_serial_code(const struct team *team)
{
    enum posture main = posture_of_main(team);
    return team->main && !team->counts[THREAD_BUSY] &&
           (main == THREAD_AT_LOCK || main == THREAD_IN_RUNTIME || team->main->doing.role == ROLE_TRACER);
}

/* Why the threads that wait do so. Returns LOSS_KINDS if the reason lies in MPI, in the tracer or nowhere. */
static enum loss_kind reason_for_waiting(const struct team *team, bool paused)
{
    const size_t *counts = team->counts;
    enum posture main = posture_of_main(team);
    if (team->of_workers)
        return LOSS_STARVATION;
    if (!counts[THREAD_BUSY] && (counts[THREAD_ELSEWHERE] || counts[THREAD_AT_LOCK]))
        return LOSS_KINDS;
    if (!counts[THREAD_BUSY])
        return !team->main || paused ? LOSS_STARVATION : main != THREAD_IDLE ? LOSS_RUNTIME : LOSS_KINDS;
    /* Between parallel regions, LLVM's runtime shows its threads in the barrier of the region before. */
    bool in_team_work = team->has_parallel ? team->in_parallel : counts[THREAD_AT_BARRIER];
    if (in_team_work || main == THREAD_AT_JOIN)
        return LOSS_IMBALANCE;
    return main == THREAD_BUSY && counts[THREAD_BUSY] == 1 ? LOSS_SERIAL : LOSS_STARVATION;
}

static void take_threads(struct losses *losses, const struct team *team, struct loss_instance part)
{
    struct episode *episode = &losses->of_threads;
    size_t waiting = team->counts[THREAD_IDLE];
    if (!team->of_workers)
        waiting += team->counts[THREAD_AT_BARRIER] + team->counts[THREAD_IN_RUNTIME];
    bool paused = main_pauses(team, part);
    enum loss_kind kind = waiting ? reason_for_waiting(team, paused) : LOSS_KINDS;
    /* It is no loss that a helper has nothing to do, such as PyTorch's thread for the backward pass. */
    if (!team->shares_work && !team->of_workers && ((kind == LOSS_STARVATION && !paused) || team->gpus))
        kind = LOSS_KINDS;
    part.time *= waiting;
    if (kind == LOSS_SERIAL)
        blame_function(losses, &losses->of_serial_code, kind, team, team->main, part);
    else if (!interrupts_serial_code(team))
        close_episode(losses, &losses->of_serial_code);
    if (kind == LOSS_IMBALANCE)
        take_imbalance(losses, team, part);
    else if (kind == LOSS_KINDS || kind == LOSS_SERIAL)
        close_episode(losses, episode);
    else
        extend_episode(losses, episode,
                       group_of(losses, kind, kind == LOSS_RUNTIME ? team->main->doing.state : NONE, NONE),
                       part);
    if (kind != LOSS_STARVATION)
        part.time = 0;
    follow_droughts(losses, team, part);
}

/* The thread that the GPUs wait for: the one that calls them next if that is busy, and else the main one. */
static const struct timeline *host_of_gpus(const struct team *team)
{
    return team->driver && team->driver->posture == THREAD_BUSY ? team->driver->timeline : team->main;
}

static void take_gpus(struct losses *losses, const struct team *team, struct loss_instance part)
{
    struct episode *episode = &losses->of_gpus;
    bool disturbed = team->main && team->main->doing.role == ROLE_TRACER;
    if (episode->open && (disturbed || losses->idle_gpu->posture != GPU_IDLE))
        close_episode(losses, episode);
    if (!episode->open)
        losses->idle_gpu = team->lists[GPU_IDLE];
    part.time *= team->counts[GPU_IDLE];
    if (part.time && !disturbed)
        blame_function(losses, episode, LOSS_GPU_IDLE, team, host_of_gpus(team), part);
}

void losses_begin_team(struct losses *losses, const struct team *team)
{
    losses->team_size = team->threads;
    losses->next_name = NONE;
    memset(losses->droughts, 0, sizeof losses->droughts);
}

void losses_take_team(struct losses *losses, const struct team *team, int64_t from, int64_t to)
{
    struct loss_instance part = {from, to, to - from, team->process};
    const struct doing *main = team->main ? &team->main->doing : NULL;
    if (main && (main->role == ROLE_WORK || main->in_call) && name_of(main) != NONE)
        losses->next_name = name_of(main);
    if (team->threads > 1 || team->of_workers)
        take_threads(losses, team, part);
    if (team->gpus)
        take_gpus(losses, team, part);
}

static enum loss_kind own_loss(const struct team *team, const struct doing *doing)
{
    switch (doing->role) {
    case ROLE_SYNC:
        if (team->of_workers)
            return LOSS_RUNTIME;
        return doing->construct == CONSTRUCT_LOCK ? LOSS_LOCK : LOSS_KINDS;
    case ROLE_IO:
        return LOSS_IO;
    case ROLE_COPY:
        return LOSS_COPY;
    case ROLE_DEVICE: /* While the GPU is busy, to wait for it is no loss. */
        return team->gpus ? LOSS_KINDS : LOSS_GPU_CALLS;
    default:
        return LOSS_KINDS;
    }
}

void losses_take_timeline(struct losses *losses, const struct team *team, const struct doing *doing,
                          int64_t from, int64_t to)
{
    enum loss_kind kind = own_loss(team, doing);
    if (kind == LOSS_KINDS)
        return;
    bool by_place = kind == LOSS_LOCK || kind == LOSS_RUNTIME;
    size_t group =
        by_place ? group_of(losses, kind, doing->state, doing->function) : group_of(losses, kind, NONE, NONE);
    add_instance(losses, group, (struct loss_instance){from, to, to - from, team->process});
    if (!by_place)
        add_blame(losses, (struct blame){group, BLAME_FUNCTION, doing->state, to - from});
}

void losses_end_team(struct losses *losses)
{
    close_episode(losses, &losses->of_threads);
    close_episode(losses, &losses->of_serial_code);
    close_episode(losses, &losses->of_gpus);
    losses->team++;
}

void losses_free(struct losses *losses)
{
    free(losses->groups);
    free(losses->blames);
    map_free(&losses->index);
}
