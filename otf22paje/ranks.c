/* From a rank in a communicator to a location. */
#include "otf22paje/archive.h"

/* The members of a communicator's group index their paradigm's locations; all others are location ids. */
static void resolve_group(struct archive *archive, struct group *group)
{
    const struct group *world = archive->worlds[group->paradigm];
    bool indexes = group->type == GROUP_COMM_RANKS;
    if (indexes && !world)
        return;
    group->size = group->member_count;
    group->ranks = arena_zeroed(&archive->arena, group->size * sizeof(struct location *));
    for (uint32_t rank = 0; rank < group->size; rank++) {
        uint64_t member = group->members[rank];
        if (!indexes)
            group->ranks[rank] = catalog_get(&archive->locations, member);
        else if (member < world->size)
            group->ranks[rank] = world->ranks[member];
    }
}

void archive_resolve_groups(struct archive *archive)
{
    for (size_t i = 0; i < COUNT_OF(archive->worlds); i++)
        if (archive->worlds[i])
            resolve_group(archive, archive->worlds[i]);
    for (size_t i = 0; i < archive->groups.count; i++)
        resolve_group(archive, archive->groups.entries[i]);
}

static const struct group_of_processes *processes_of(struct archive *archive, struct group *group)
{
    if (group->processes)
        return group->processes;
    uint32_t *processes = mem_zeroed(group->size + 1, sizeof *processes);
    for (uint32_t rank = 0; rank < group->size; rank++)
        processes[rank] = group->ranks[rank] ? group->ranks[rank]->owner->process : NONE;
    group->processes = communicators_group(&archive->defs->communicators, processes, group->size);
    free(processes);
    return group->processes;
}

/* Teams of threads are communicators too in OTF2, but of other paradigms. */
void archive_define_communicators(struct archive *archive)
{
    for (size_t i = 0; i < archive->communicators.count; i++) {
        const struct communicator_record *record = archive->communicators.entries[i];
        struct group *group = catalog_get(&archive->groups, record->group_ref);
        struct group *second = catalog_get(&archive->groups, record->other_group_ref);
        if (!group || (group->paradigm && group->paradigm != PARADIGM_MPI) ||
            (!second && record->other_group_ref != NONE))
            continue;
        communicators_add(
            &archive->defs->communicators,
            (struct communicator){record->id, archive_string(archive, record->name_ref),
                                  group->type == GROUP_COMM_SELF ? NULL : processes_of(archive, group),
                                  second ? processes_of(archive, second) : NULL});
    }
}

static bool holds(const struct group *group, const struct location_group *process)
{
    for (uint32_t rank = 0; group && rank < group->size; rank++)
        if (group->ranks[rank] && group->ranks[rank]->owner == process)
            return true;
    return false;
}

/* The group of an inter-communicator that does not hold the caller. */
static uint32_t far_side(struct archive *archive, const struct communicator_record *communicator,
                         struct location *caller)
{
    struct key key = {communicator->group_ref, communicator->other_group_ref, 0};
    struct map_slot *slot = map_slot(&caller->sides, key);
    if (slot->value == MAP_ABSENT) {
        const struct group *first = catalog_get(&archive->groups, communicator->group_ref);
        const struct group *second = catalog_get(&archive->groups, communicator->other_group_ref);
        bool in_first = first && first->type == GROUP_COMM_SELF ? !holds(second, caller->owner)
                                                                : holds(first, caller->owner);
        map_fill(&caller->sides, slot, key,
                 in_first ? communicator->other_group_ref : communicator->group_ref);
    }
    return (uint32_t)slot->value;
}

struct location *archive_peer(struct archive *archive, struct location *caller, uint32_t communicator_ref,
                              uint32_t rank)
{
    const struct communicator_record *communicator = catalog_get(&archive->communicators, communicator_ref);
    if (!communicator)
        return NULL;
    uint32_t group_ref = communicator->other_group_ref == NONE ? communicator->group_ref
                                                               : far_side(archive, communicator, caller);
    const struct group *group = catalog_get(&archive->groups, group_ref);
    if (group && group->type == GROUP_COMM_SELF)
        return caller;
    if (group && group->global_members)
        group = archive->worlds[group->paradigm];
    return group && rank < group->size ? group->ranks[rank] : NULL;
}

const struct group *archive_team(const struct archive *archive, uint32_t communicator_ref)
{
    const struct communicator_record *communicator = catalog_get(&archive->communicators, communicator_ref);
    return communicator ? catalog_get(&archive->groups, communicator->group_ref) : NULL;
}
