#include "common/analyse/instances.h"

#include "common/analyse/members.h"

/* The ranks of one application. */
struct world {
    size_t size;    /* The processes that have threads, until some turn out not to call MPI. */
    size_t callers; /* Those that have called it so far. */
    bool used;      /* An instance was found whole by this size. */
};

enum series_kind {
    SERIES_COMMUNICATOR,
    SERIES_ASSUMED,
    SERIES_FINALIZE,
};

enum {
    WORLD_OF_APPLICATION,
    PROCESS_HAS_THREAD,
    PROCESS_CALLS
};

static const char lacks_members[] = "some members of a collective call are not in the trace",
                  too_far_apart[] = "the members of a collective call end too far apart; try --fix-clocks",
                  calls_differ[] = "the members of a communicator call different collectives",
                  no_root[] = "the trace does not tell the roots of collectives";

static void *pointer_at(const struct map *map, struct key key)
{
    uint64_t value = map_get(map, key);
    return value == MAP_ABSENT ? NULL : (void *)(uintptr_t)value; /* NOLINT(performance-no-int-to-ptr) */
}

static struct world *world_of(struct instances *instances, uint32_t process)
{
    struct key key = {WORLD_OF_APPLICATION, process_at(instances->defs, process)->application, 0};
    if (!pointer_at(&instances->worlds, key))
        map_set(&instances->worlds, key, (uintptr_t)arena_zeroed(&instances->arena, sizeof(struct world)));
    return pointer_at(&instances->worlds, key);
}

static bool is_first_time(struct instances *instances, unsigned what, uint32_t process)
{
    size_t before = instances->worlds.count;
    map_set(&instances->worlds, (struct key){what, process, 0}, 0);
    return instances->worlds.count > before;
}

void instances_start(struct instances *instances)
{
    for (uint32_t i = 0; i < instances->defs->tracks.count; i++) {
        const struct track *track = track_at(instances->defs, i);
        if (track->kind == TRACK_THREAD && track->process != NONE &&
            is_first_time(instances, PROCESS_HAS_THREAD, track->process))
            world_of(instances, track->process)->size++;
    }
}

void instances_add_rank(struct instances *instances, uint32_t process)
{
    struct world *world = world_of(instances, process);
    world->callers += is_first_time(instances, PROCESS_CALLS, process);
    instances->differ |= world->used && world->callers > world->size;
    world->size = MAX(world->size, world->callers);
}

bool instances_in_mpi_application(struct instances *instances, uint32_t process)
{
    return world_of(instances, process)->callers > 0;
}

static bool in_window(const struct instances *instances, const struct call *call)
{
    return call->leave >= instances->window.from && call->enter <= instances->window.to;
}

static void note_gap(struct instances *instances, const struct call *call, struct gaps gap)
{
    struct gaps *both[] = {instances->anywhere, instances->in_window};
    for (size_t i = 0; i <= in_window(instances, call); i++) {
        struct gaps *gaps = &both[i][call->traits.wait];
        gaps->members = gaps->members ? gaps->members : gap.members;
        gaps->root = gaps->root ? gaps->root : gap.root;
        gaps->assumed |= gap.assumed;
    }
}

static void note_gap_of_all(struct instances *instances, const struct instance *instance, struct gaps gap)
{
    for (size_t i = 0; i < instance->count; i++)
        note_gap(instances, calls_at(instances->calls, instance->members[i].position), gap);
}

static struct key member_key(struct key series, uint32_t process)
{
    return (struct key){series.a, series.b, process};
}

/* Takes the first open instance off its series. */
static void close_first(struct instances *instances, struct instance *instance, enum instance_state state)
{
    for (size_t i = 0; i < instance->count; i++) {
        struct map_slot *slot =
            map_probe(&instances->open, member_key(instance->series, instance->members[i].thread->process));
        if (slot->value == (uintptr_t)instance)
            map_erase(&instances->open, slot);
    }
    if (instance->next)
        map_set(&instances->open, instance->series, (uintptr_t)instance->next);
    else
        map_take(&instances->open, instance->series);
    instance->state = state;
}

static void close_whole(struct instances *instances, struct instance *first)
{
    for (; first && first->count >= (first->world ? first->world->size : first->size); first = first->next) {
        close_first(instances, first, first->mixed ? INSTANCE_BROKEN : INSTANCE_WHOLE);
        if (first->world)
            first->world->used = true;
        instances->finalized |= first->traits.wait == WAIT_FINALIZE;
        if (first->mixed && first->world)
            instances->differ = true;
        else if (first->mixed)
            note_gap_of_all(instances, first, (struct gaps){.members = calls_differ});
        bool rooted = first->traits.wait == WAIT_LATE_BROADCAST || first->traits.wait == WAIT_EARLY_REDUCE;
        if (!members_choose_leaders(first) && rooted && first->count > 1)
            note_gap_of_all(instances, first, (struct gaps){.root = no_root});
        members_sort(first, instances->calls);
    }
}

/* The first open instance of the series that the process has not joined, which is added if need be. */
static struct instance *next_instance(struct instances *instances, const struct instance *like,
                                      uint32_t process)
{
    struct key key = member_key(like->series, process);
    struct instance *last = pointer_at(&instances->open, key);
    struct instance *instance = last ? last->next : pointer_at(&instances->open, like->series);
    if (!instance) {
        instance = mem_resize(NULL, 1, sizeof *instance);
        *instance = *like;
        if (last)
            last->next = instance;
        else
            map_set(&instances->open, like->series, (uintptr_t)instance);
    }
    map_set(&instances->open, key, (uintptr_t)instance);
    return instance;
}

static struct key given_up_key(struct key series)
{
    return (struct key){series.a, series.b, UINT64_MAX};
}

void instances_join(struct instances *instances, const struct call_notes *notes)
{
    uint64_t position = instances->calls->tail - 1;
    struct call *call = calls_at(instances->calls, position);
    uint32_t process = call->thread->process;
    bool finalizes = call->traits.wait == WAIT_FINALIZE;
    struct instance like = {.traits = call->traits, .latest_ideal = INT64_MIN};
    like.size = notes->has_collective && !finalizes && !notes->collective.collective.inter
                    ? notes->collective.collective.members
                    : 0;
    if (like.size == 1)
        return;
    if (like.size) {
        like.series = (struct key){SERIES_COMMUNICATOR, notes->collective.collective.comm, NONE};
    } else {
        like.series = (struct key){finalizes ? SERIES_FINALIZE : SERIES_ASSUMED,
                                   process_at(instances->defs, process)->application, NONE};
        like.world = world_of(instances, process);
        note_gap(instances, call, (struct gaps){.assumed = true});
    }
    const char *given_up = pointer_at(&instances->open, given_up_key(like.series));
    if (given_up) {
        note_gap(instances, call, (struct gaps){.members = given_up});
        return;
    }
    struct instance *instance = next_instance(instances, &like, process);
    instance->mixed |= instance->traits.operation != call->traits.operation || instance->size != like.size;
    GROW_TO(instance->members, instance->capacity, instance->count);
    instance->members[instance->count] = member_of(call, notes, position);
    call->instance = instance;
    call->member = (uint32_t)instance->count++;
    close_whole(instances, pointer_at(&instances->open, like.series));
}

void instances_force(struct instances *instances, struct instance *instance, bool ended)
{
    struct key series = instance->series;
    if (instance->world) {
        instance->world->size = instance->world->callers;
        close_whole(instances, pointer_at(&instances->open, series));
    }
    if (instance->state != INSTANCE_OPEN)
        return;
    instances->differ |= ended && instances->finalized && series.a == SERIES_ASSUMED;
    const char *reason = ended ? lacks_members : too_far_apart;
    for (struct instance *first; (first = pointer_at(&instances->open, series));) {
        note_gap_of_all(instances, first, (struct gaps){.members = reason});
        close_first(instances, first, INSTANCE_BROKEN);
    }
    map_set(&instances->open, given_up_key(series), (uintptr_t)reason);
}

void instances_release(struct instance *instance)
{
    if (++instance->settled < instance->count)
        return;
    free(instance->members);
    free(instance);
}

void instances_finish(struct instances *instances, bool ranks_missing)
{
    const char *not_all =
        instances->split    ? "the program splits communicators, and the trace does not tell their members"
        : instances->differ ? "the ranks' collectives differ, and the trace does not tell their communicators"
                            : NULL;
    for (size_t kind = 0; kind <= WAIT_KINDS; kind++) {
        const char *reason = ranks_missing           ? "some ranks are not in the trace"
                             : kind == WAIT_FINALIZE ? NULL
                                                     : not_all;
        if (reason && instances->anywhere[kind].assumed)
            instances->anywhere[kind].members = reason;
        if (reason && instances->in_window[kind].assumed)
            instances->in_window[kind].members = reason;
    }
}

void instances_free(struct instances *instances)
{
    map_free(&instances->open);
    map_free(&instances->worlds);
    arena_free(&instances->arena);
}
