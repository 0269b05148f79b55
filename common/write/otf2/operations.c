#include "common/write/otf2/operations.h"

enum {
    MEMBERS_HELD = 1 << 18, /* In operations that other members have yet to reach. */
    MEMBERS_HELD_PER_PROCESS = 8,
};

/* The bits of a series' kind. */
enum {
    SERIES_ASSUMED = 1,
    SERIES_NONBLOCKING = 2,
};

struct out_operation {
    struct match match;
    struct out_member *members;
    size_t count;
};

struct out_series {
    struct series_name name;
    size_t held;
    bool given_up;
};

void out_operations_open(struct out_operations *all, struct record_sources *sources)
{
    const struct defs *defs = sources->defs;
    *all = (struct out_operations){
        sources, .most_held = MAX(MEMBERS_HELD, MEMBERS_HELD_PER_PROCESS * (size_t)defs->processes.count)};
    for (uint32_t id = 0; id < defs->processes.count; id++) {
        struct key key = {process_at(defs, id)->application, 0, 0};
        uint64_t size = map_get(&all->world_sizes, key);
        map_set(&all->world_sizes, key, size == MAP_ABSENT ? 1 : size + 1);
    }
}

static void write_member(struct out_operations *all, struct out_member *member, uint32_t root)
{
    const struct collective *collective = &member->collective;
    struct point *begin = &member->steps[0], *end = &member->steps[1];
    bool moves_data = member->operation != OTF2_COLLECTIVE_OP_BARRIER &&
                      member->operation < OTF2_COLLECTIVE_OP_CREATE_HANDLE;
    uint64_t unknown = moves_data ? OTF2_UNDEFINED_UINT64 : 0; /* Tools take 0 to mean that nobody waits. */
    begin->kind = POINT_COLLECTIVE_BEGIN;
    end->kind = POINT_COLLECTIVE_END;
    begin->comm = end->comm = comm_table_join(
        &all->sources->comms, collective->members ? collective->comm : COMM_OF_ALL, member->process);
    begin->nonblocking = end->nonblocking = collective->nonblocking;
    begin->request = end->request = collective->nonblocking ? FIRST_COLLECTIVE_REQUEST + all->written : 0;
    end->peer = root;
    end->operation = member->operation;
    end->amount = member->has_sizes ? collective->sent : unknown;
    end->received = member->has_sizes ? collective->received : unknown;
    record_log_add_point(&all->sources->log, begin);
    record_log_add_point(&all->sources->log, end);
    all->written++;
    all->written_assumed += !collective->members;
}

/* Whether OTF2 can say what the operation is. Some formats tell the root only in the root's own record. */
static bool describe_operation(struct out_operations *all, const struct out_operation *operation,
                               uint32_t *root)
{
    const struct out_member *first = operation->members;
    bool rooted = operation_has_root(first->collective.operation), kept = true, mixed = false;
    *root = NONE;
    for (const struct out_member *member = first; member; member = member->next) {
        *root = rooted && *root == NONE ? member->collective.root : *root;
        kept &= !member->left_out;
        mixed |= member->operation != first->operation;
    }
    all->any_mixed |= mixed && !first->collective.members;
    bool root_known = !rooted;
    for (const struct out_member *member = first; member; member = member->next)
        root_known |= member->process == *root;
    return kept && !mixed && root_known && first->operation != OTF2_UNDEFINED_UINT8;
}

/* On an inter-communicator, only the members of the other group name the root. That shows the two groups. */
static void find_groups(struct out_operations *all, const struct out_operation *operation, uint32_t root)
{
    struct comm_table *comms = &all->sources->comms;
    uint64_t number = operation->members->collective.comm;
    uint32_t id = comm_table_join(comms, number, root);
    if (comms->items[id].listed || comms->items[id].is_divided)
        return;
    for (const struct out_member *member = operation->members; member; member = member->next)
        if (member->collective.root == root && member->process != root)
            comm_table_put_in_second_group(comms, id, member->process);
}

static void close_operation(struct out_operations *all, struct out_series *series,
                            struct out_operation *operation, bool whole)
{
    uint32_t root = NONE;
    bool writes = whole && describe_operation(all, operation, &root);
    if (writes && root != NONE && operation->members->collective.inter)
        find_groups(all, operation, root);
    for (struct out_member *member = operation->members, *next; member; member = next) {
        next = member->next;
        matcher_leave(&all->matcher, &operation->match, member->process);
        if (writes)
            write_member(all, member, root);
        all->unwritten += !writes && !member->left_out;
        free(member);
    }
    matcher_close(&all->matcher, &operation->match);
    series->held -= operation->count;
    all->held -= operation->count;
    free(operation);
}

/* Later members could no longer be told apart from those of the operations that are dropped here. */
static void give_up_series(struct out_operations *all, struct out_series *series)
{
    for (struct match *first; (first = matcher_first(&all->matcher, series->name));)
        close_operation(all, series, (struct out_operation *)first, false);
    series->given_up = true;
}

static struct out_series *fullest_series(const struct out_operations *all)
{
    struct out_series *fullest = all->series;
    for (size_t i = 1; i < all->series_count; i++)
        fullest = all->series[i].held > fullest->held ? &all->series[i] : fullest;
    return fullest;
}

static struct out_series *find_series(struct out_operations *all, struct series_name name)
{
    struct key key = {name.kind, name.number, 0};
    struct map_slot *slot = map_slot(&all->series_ids, key);
    if (slot->value == MAP_ABSENT) {
        GROW_TO(all->series, all->series_capacity, all->series_count);
        all->series[all->series_count].name = name;
        map_fill(&all->series_ids, slot, key, all->series_count++);
    }
    return &all->series[slot->value];
}

void out_operations_join(struct out_operations *all, struct out_member *member)
{
    struct collective collective = member->collective;
    uint32_t application = process_at(all->sources->defs, member->process)->application;
    struct out_series *series =
        find_series(all, (struct series_name){(collective.members ? 0 : SERIES_ASSUMED) |
                                                  (collective.nonblocking ? SERIES_NONBLOCKING : 0),
                                              collective.members ? collective.comm : application});
    if (series->given_up) {
        all->unwritten += !member->left_out;
        free(member);
        return;
    }
    struct out_operation *operation =
        (struct out_operation *)matcher_join(&all->matcher, series->name, member->process, sizeof *operation);
    member->next = operation->members;
    operation->members = member;
    operation->count++;
    series->held++;
    all->held++;
    uint64_t size =
        collective.members ? collective.members : map_get(&all->world_sizes, (struct key){application, 0, 0});
    if (operation->count >= size && &operation->match == matcher_first(&all->matcher, series->name))
        close_operation(all, series, operation, true);
    else if (all->held > all->most_held)
        give_up_series(all, fullest_series(all));
}

void out_operations_close(struct out_operations *all)
{
    for (size_t i = 0; i < all->series_count; i++)
        give_up_series(all, &all->series[i]);
    free(all->series);
    map_free(&all->series_ids);
    map_free(&all->world_sizes);
    matcher_free(&all->matcher);
}
