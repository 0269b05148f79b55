#include "common/analyse/instances.h"

/* The ranks of one application. */
struct world {
    size_t size;    /* The processes that have threads, until some turn out not to call MPI. */
    size_t callers; /* Those that have called it so far. */
    bool used;      /* An instance was found whole by this size. */
};

/* What a key of `facts` stands for. */
enum {
    WORLD_OF_APPLICATION,
    PROCESS_HAS_THREAD,
    PROCESS_CALLS,
    SERIES_GIVEN_UP,
};

static const char lacks_members[] = "some members of a collective call are not in the trace",
                  too_far_apart[] = "the members of a collective call end too far apart",
                  calls_differ[] = "the members of a communicator call different collectives",
                  no_root[] = "the trace does not tell the roots of collectives";

static uint32_t application_of(const struct instances *instances, uint32_t process)
{
    return process_at(instances->threads->defs, process)->application;
}

static struct world *world_of(struct instances *instances, uint32_t process)
{
    struct key key = {WORLD_OF_APPLICATION, application_of(instances, process), 0};
    if (!map_get_pointer(&instances->facts, key))
        map_set(&instances->facts, key, (uintptr_t)arena_zeroed(&instances->arena, sizeof(struct world)));
    return map_get_pointer(&instances->facts, key);
}

static bool is_new_fact(struct instances *instances, unsigned fact, uint32_t process)
{
    size_t before = instances->facts.count;
    map_set(&instances->facts, (struct key){fact, process, 0}, 0);
    return instances->facts.count > before;
}

void instances_start(struct instances *instances)
{
    const struct defs *defs = instances->threads->defs;
    for (uint32_t i = 0; i < defs->tracks.count; i++) {
        const struct track *track = track_at(defs, i);
        if (track->kind == TRACK_THREAD && track->process != NONE &&
            is_new_fact(instances, PROCESS_HAS_THREAD, track->process))
            world_of(instances, track->process)->size++;
    }
}

void instances_add_rank(struct instances *instances, uint32_t process)
{
    struct world *world = world_of(instances, process);
    world->callers += is_new_fact(instances, PROCESS_CALLS, process);
    instances->differ |= world->used && world->callers > world->size;
    world->size = MAX(world->size, world->callers);
}

bool instances_in_mpi_application(struct instances *instances, uint32_t process)
{
    return world_of(instances, process)->callers > 0;
}

struct participant *instances_add_member(struct instances *instances, struct call *start)
{
    struct participant *member = recycler_take(&instances->members, sizeof *member);
    *member = (struct participant){.part.kind = PART_MEMBER,
                                   .begin = start->enter,
                                   .end = INT64_MAX,
                                   .references = 1,
                                   .sends = true,
                                   .receives = true};
    call_take_step(start, &member->part, STEP_START);
    return member;
}

static void free_member(struct instances *instances, struct participant *member)
{
    threads_release_call(instances->threads, member->part.calls[STEP_START]);
    threads_release_call(instances->threads, member->part.calls[STEP_FINISH]);
    recycler_give_back(&instances->members, member);
}

static void free_if_unused(struct instances *instances, struct instance *instance)
{
    if (instance->in_use || instance->state == INSTANCE_OPEN)
        return;
    for (size_t i = 0; i < instance->count; i++)
        free_member(instances, instance->members[i]);
    free(instance->members);
    free(instance);
}

void instances_release_member(struct instances *instances, struct participant *member)
{
    if (--member->references)
        return;
    if (!member->instance) {
        free_member(instances, member);
        return;
    }
    member->instance->in_use--;
    free_if_unused(instances, member->instance);
}

/* Where the other families lack something, their time stays unexplained, and no figure is wrong. */
static void note_gap(struct instances *instances, const struct participant *member, struct gaps gap)
{
    const struct time_window *window = &instances->threads->window;
    const struct call *call = member->part.calls[STEP_START];
    bool inside = call->leave >= window->from && call->enter <= window->to;
    struct gaps *both[] = {instances->anywhere, instances->in_window};
    for (size_t i = 0; i <= inside && member->description.family != FAMILY_OTHERS; i++) {
        struct gaps *gaps = &both[i][member->description.kind];
        gaps->members = gaps->members ? gaps->members : gap.members;
        gaps->root = gaps->root ? gaps->root : gap.root;
        gaps->assumed |= gap.assumed;
    }
}

static void note_gap_of_all(struct instances *instances, const struct instance *instance, struct gaps gap)
{
    for (size_t i = 0; i < instance->count; i++)
        note_gap(instances, instance->members[i], gap);
}

static int compare_enters(const void *left, const void *right)
{
    const struct participant *a = *(struct participant *const *)left,
                             *b = *(struct participant *const *)right;
    return COMPARE(a->part.calls[STEP_START]->enter, b->part.calls[STEP_START]->enter);
}

static void survey_members(struct instance *instance)
{
    int64_t last_enter = INT64_MIN, first_end = INT64_MAX;
    for (size_t i = 0; i < instance->count; i++) {
        const struct participant *member = instance->members[i];
        if (!instance->last || member->begin > instance->last->begin)
            instance->last = member;
        if (member->sends && (!instance->last_sender || member->begin > instance->last_sender->begin))
            instance->last_sender = member;
        if (member->root)
            instance->root = member;
        last_enter = MAX(last_enter, member->part.calls[STEP_START]->enter);
        first_end = MIN(first_end, member->end);
    }
    /* EZTrace counts no bytes as sent with MPI_IN_PLACE, but what is received must come from somewhere. */
    if (!instance->last_sender)
        instance->last_sender = instance->last;
    bool nonblocking = instance->description.family == FAMILY_NONBLOCKING;
    instance->together = !nonblocking && instance->last && instance->last->begin <= first_end;
    if (nonblocking || last_enter >= first_end)
        qsort(instance->members, instance->count, sizeof(struct participant *), compare_enters);
}

static struct instance *first_open(const struct instances *instances, struct series_name series)
{
    return (struct instance *)matcher_first(&instances->matcher, series);
}

/* It must be the first open one of its series, and may be freed here. */
static void close_instance(struct instances *instances, struct instance *instance, enum instance_state state)
{
    for (size_t i = 0; i < instance->count; i++)
        matcher_leave(&instances->matcher, &instance->match,
                      instance->members[i]->part.calls[STEP_START]->thread->process);
    matcher_close(&instances->matcher, &instance->match);
    instance->state = state;
    free_if_unused(instances, instance);
}

static void close_whole_instances(struct instances *instances, struct instance *first)
{
    for (struct instance *next;
         first && first->count >= (first->world ? first->world->size : first->description.size);
         first = next) {
        enum wait_kind kind = first->description.kind;
        next = (struct instance *)first->match.next;
        survey_members(first);
        if (first->world)
            first->world->used = true;
        instances->finalized |= kind == WAIT_FINALIZE;
        if (first->mixed && first->world)
            instances->differ = true;
        else if (first->mixed)
            note_gap_of_all(instances, first, (struct gaps){.members = calls_differ});
        if ((kind == WAIT_LATE_BROADCAST || kind == WAIT_EARLY_REDUCE) && !first->root && first->count > 1)
            note_gap_of_all(instances, first, (struct gaps){.root = no_root});
        close_instance(instances, first, first->mixed ? INSTANCE_BROKEN : INSTANCE_WHOLE);
    }
}

static struct key given_up_key(struct series_name series)
{
    return (struct key){SERIES_GIVEN_UP, series.kind, series.number};
}

static void add_to_instance(struct instances *instances, struct instance *instance,
                            struct participant *member)
{
    if (!instance->count) {
        instance->description = member->description;
        instance->serial = ++instances->last_serial;
        instance->latest_ideal = INT64_MIN;
    }
    instance->mixed |= instance->description.signature != member->description.signature ||
                       instance->description.size != member->description.size;
    GROW_TO(instance->members, instance->capacity, instance->count);
    instance->members[instance->count++] = member;
    instance->in_use++;
    member->instance = instance;
}

void instances_join(struct instances *instances, struct participant *member)
{
    struct description description = member->description;
    uint32_t process = member->part.calls[STEP_START]->thread->process;
    bool assumed = !description.size;
    struct series_name series = {2U * description.family + assumed,
                                 assumed ? application_of(instances, process) : description.comm};
    const char *given_up = map_get_pointer(&instances->facts, given_up_key(series));
    instances->any_joined = true;
    if (description.size == 1)
        return;
    if (assumed || given_up)
        note_gap(instances, member, (struct gaps){.members = given_up, .assumed = assumed});
    if (given_up)
        return;
    struct instance *instance =
        (struct instance *)matcher_join(&instances->matcher, series, process, sizeof *instance);
    add_to_instance(instances, instance, member);
    instance->world = assumed ? world_of(instances, process) : NULL;
    if (instance->count >= (assumed ? instance->world->size : description.size))
        close_whole_instances(instances, first_open(instances, series));
    else if (UNLIKELY(instances->matcher.open_count > instances->limit))
        instances_force(instances, instance, false);
}

void instances_force(struct instances *instances, struct instance *instance, bool ended)
{
    struct series_name series = instance->match.series;
    uint64_t serial = instance->serial;
    bool assumed_blocking = instance->world && instance->description.family == FAMILY_BLOCKING;
    if (instance->world) {
        instance->world->size = instance->world->callers;
        close_whole_instances(instances, first_open(instances, series));
    }
    struct instance *first = first_open(instances, series);
    if (!first || first->serial > serial)
        return;
    instances->differ |= ended && instances->finalized && assumed_blocking;
    const char *reason = ended ? lacks_members : too_far_apart;
    for (; first; first = first_open(instances, series)) {
        note_gap_of_all(instances, first, (struct gaps){.members = reason});
        close_instance(instances, first, INSTANCE_BROKEN);
    }
    map_set(&instances->facts, given_up_key(series), (uintptr_t)reason);
}

void instances_close_all(struct instances *instances)
{
    size_t cursor = 0;
    for (struct match *match; (match = matcher_any(&instances->matcher, &cursor));)
        instances_force(instances, (struct instance *)match, true);
}

void instances_judge(struct instances *instances, bool ranks_missing)
{
    const char *not_all =
        instances->split    ? "the program splits communicators, and the trace does not tell their members"
        : instances->differ ? "the ranks' collectives differ, and the trace does not tell their communicators"
                            : NULL;
    for (size_t kind = 0; kind < WAIT_KINDS; kind++) {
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
    matcher_free(&instances->matcher);
    map_free(&instances->facts);
    arena_free(&instances->members.arena);
    arena_free(&instances->arena);
}
