#include "chrome2paje/groups.h"

/* The ranks that have collectives of one group. */
struct group_members {
    uint32_t name;
    uint32_t *processes;
    size_t count, capacity;
};

struct run_groups {
    struct map indices;
    struct group_members *items;
    size_t capacity;
};

/* The spans of gloo name no group, so they can be matched only if the run has just one, and NCCL is not in
 * it. */
static bool can_match_gloo(const struct chrome_run *run)
{
    for (const struct rank_file *file = run->files; file < run->files + run->file_count; file++)
        if (file->all_groups != 1 || file->group_count != 1 || !file->groups->of_gloo)
            return false;
    return true;
}

/* Returns the number of the group's communicator. */
static uint32_t add_member(struct run_groups *groups, const struct process_group *group, uint32_t process)
{
    struct key key = {group->name, group->ranks, group->size};
    uint64_t index = map_get(&groups->indices, key);
    if (index == MAP_ABSENT)
        map_set(&groups->indices, key, index = groups->indices.count);
    GROW_TO(groups->items, groups->capacity, index);
    struct group_members *members = &groups->items[index];
    members->name = group->name;
    GROW_TO(members->processes, members->capacity, members->count);
    if (!members->count || members->processes[members->count - 1] != process)
        members->processes[members->count++] = process;
    return (uint32_t)index + 1;
}

static void add_communicator(struct chrome_run *run, uint64_t number, const struct group_members *members)
{
    struct defs *defs = run->reading->defs;
    struct communicator communicator = {
        number, defs_label(defs, vocabulary_text(&run->vocabulary, members->name)),
        .group = communicators_group(&defs->communicators, members->processes, members->count)};
    communicators_add(&defs->communicators, communicator);
}

void define_process_groups(struct chrome_run *run)
{
    struct run_groups groups = {0};
    bool with_gloo = can_match_gloo(run);
    for (struct rank_file *file = run->files; file < run->files + run->file_count; file++) {
        for (size_t i = 0; i < file->group_count; i++) {
            struct process_group *group = &file->groups[i];
            if (!group->size)
                group->size = (uint32_t)(file->world_size > 0 ? (size_t)file->world_size : run->file_count);
            if (with_gloo || !group->of_gloo)
                group->communicator = add_member(&groups, group, file->process);
        }
    }
    for (size_t i = 0; i < groups.indices.count; i++) {
        add_communicator(run, i + 1, &groups.items[i]);
        free(groups.items[i].processes);
    }
    free(groups.items);
    map_free(&groups.indices);
}
