#include "common/write/otf2/comm_table.h"

#include <inttypes.h>
#include <string.h>

static bool is_inter(const struct out_comm *comm)
{
    return comm->is_divided || (comm->listed && comm->listed->second);
}

static void append_member(struct out_comm *comm, uint64_t member)
{
    GROW_TO(comm->members, comm->capacity, comm->count);
    comm->members[comm->count++] = member;
}

/* Messages have only the low bits of a long number. MPI_COMM_SELF has the same number in all processes, so
 * each process gets a communicator of its own for it. */
static uint32_t add_comm(struct comm_table *table, uint64_t number, uint32_t process)
{
    const struct communicators *all = &table->defs->communicators;
    number = number >= COMM_OF_ALL || communicators_find(all, number) ? number : (uint32_t)number;
    const struct communicator *listed = communicators_find(all, number);
    bool self = listed && !listed->group;
    struct key key = {number, self ? process : NONE, 0};
    struct map_slot *slot = map_slot(&table->ids, key);
    if (slot->value == MAP_ABSENT) {
        GROW_TO(table->items, table->capacity, table->count);
        table->items[table->count] = (struct out_comm){number, .listed = listed};
        map_fill(&table->ids, slot, key, table->count++);
    }
    return (uint32_t)slot->value;
}

uint32_t comm_table_join(struct comm_table *table, uint64_t number, uint32_t process)
{
    struct key use = {number, process, 1};
    uint64_t known = map_get(&table->ids, use);
    if (LIKELY(known != MAP_ABSENT))
        return (uint32_t)known;
    uint32_t id = add_comm(table, number, process);
    map_set(&table->ids, use, id);
    append_member(&table->items[id], process);
    return id;
}

void comm_table_put_in_second_group(struct comm_table *table, uint32_t id, uint32_t process)
{
    table->items[id].is_divided = true;
    map_set(&table->in_second_group, (struct key){id, process, 0}, 0);
}

static void place_member(struct comm_table *table, struct out_comm *comm, uint32_t process)
{
    struct key key = {(uint64_t)(comm - table->items), process, 0};
    if (process == NONE || table->locations->rank_of_process[process] == NONE ||
        map_get(&table->members, key) != MAP_ABSENT)
        return;
    map_set(&table->members, key, comm->count);
    append_member(comm, table->locations->rank_of_process[process]);
}

static void place_group(struct comm_table *table, struct out_comm *comm,
                        const struct group_of_processes *group)
{
    for (uint32_t rank = 0; group && rank < group->size; rank++)
        place_member(table, comm, group->processes[rank]);
}

static int compare_world_ranks(const void *left, const void *right, void *user)
{
    const uint32_t *ranks = user;
    return COMPARE(ranks[*(const uint64_t *)left], ranks[*(const uint64_t *)right]);
}

/* Members that the trace does not list follow in the order of their world ranks. */
static void place_members(struct comm_table *table, struct out_comm *comm)
{
    struct out_comm users = *comm;
    comm->members = NULL;
    comm->count = comm->capacity = 0;
    size_t unlisted = comm->number < COMM_OF_ALL ? users.count : 0;
    qsort_r(users.members, users.count, sizeof *users.members, compare_world_ranks,
            table->locations->rank_of_process);
    place_group(table, comm, comm->listed ? comm->listed->group : NULL);
    for (size_t i = 0; comm->is_divided && i < unlisted; i++)
        if (map_get(&table->in_second_group,
                    (struct key){(uint64_t)(comm - table->items), users.members[i], 0}) == MAP_ABSENT)
            place_member(table, comm, (uint32_t)users.members[i]);
    comm->first_group = comm->count;
    place_group(table, comm, comm->listed ? comm->listed->second : NULL);
    for (size_t i = 0; i < unlisted; i++)
        place_member(table, comm, (uint32_t)users.members[i]);
    free(users.members);
    comm->like_world = comm->count == table->locations->world_size && !is_inter(comm);
    for (size_t rank = 0; rank < comm->count; rank++)
        comm->like_world &= comm->members[rank] == rank;
    comm->like_world |= comm->number >= COMM_OF_ALL;
}

static bool may_be_world(const struct out_comm *comm)
{
    const char *name = comm->listed ? comm->listed->name : NULL;
    return comm->like_world && comm->number < COMM_OF_ALL && (!name || !strcmp(name, "MPI_COMM_WORLD"));
}

void comm_table_number(struct comm_table *table, const struct locations *locations)
{
    const struct out_comm *world = NULL;
    table->locations = locations;
    for (size_t id = 0; id < table->count; id++) {
        struct out_comm *comm = &table->items[id];
        place_members(table, comm);
        if (may_be_world(comm) && (!world || comm->number < world->number))
            world = comm;
    }
    OTF2_CommRef next = 1;
    for (size_t id = 0; id < table->count; id++) {
        struct out_comm *comm = &table->items[id];
        comm->ref = comm == world || comm->number == COMM_OF_ALL ? 0 : next++;
    }
}

static size_t place_of_member(const struct comm_table *table, uint32_t id, uint32_t process)
{
    return table->items[id].like_world ? table->locations->rank_of_process[process]
                                       : map_get(&table->members, (struct key){id, process, 0});
}

uint32_t comm_table_rank(const struct comm_table *table, uint32_t id, uint32_t process)
{
    const struct out_comm *comm = &table->items[id];
    size_t place = place_of_member(table, id, process);
    return (uint32_t)(is_inter(comm) && place >= comm->first_group ? place - comm->first_group : place);
}

uint32_t comm_table_root(const struct comm_table *table, uint32_t id, uint32_t process, uint32_t root)
{
    const struct out_comm *comm = &table->items[id];
    if (root == NONE)
        return OTF2_COLLECTIVE_ROOT_NONE;
    if (is_inter(comm) && (place_of_member(table, id, process) < comm->first_group) ==
                              (place_of_member(table, id, root) < comm->first_group))
        return process == root ? OTF2_COLLECTIVE_ROOT_SELF : OTF2_COLLECTIVE_ROOT_THIS_GROUP;
    return comm_table_rank(table, id, root);
}

static OTF2_GroupRef define_comm_group(struct comm_table *table, struct otf2_out *out, OTF2_GroupType type,
                                       OTF2_Paradigm paradigm, const uint64_t *members, size_t count)
{
    OTF2_GlobalDefWriter_WriteGroup(out->definitions, table->group_count, otf2_out_string(out, ""), type,
                                    paradigm, OTF2_GROUP_FLAG_NONE, (uint32_t)count, members);
    return table->group_count++;
}

static OTF2_GroupRef define_mpi_group(struct comm_table *table, struct otf2_out *out, const uint64_t *members,
                                      size_t count)
{
    return define_comm_group(table, out, OTF2_GROUP_TYPE_COMM_GROUP, OTF2_PARADIGM_MPI, members, count);
}

/* Defines a paradigm's locations, which are all if `list` is NULL, and their communicator. Returns its group.
 */
static OTF2_GroupRef define_world(struct comm_table *table, struct otf2_out *out, OTF2_Paradigm paradigm,
                                  const char *name, const uint64_t *list, size_t count)
{
    uint64_t *ranks = mem_zeroed(count, sizeof *ranks);
    for (size_t rank = 0; rank < count; rank++)
        ranks[rank] = rank;
    define_comm_group(table, out, OTF2_GROUP_TYPE_COMM_LOCATIONS, paradigm, list ? list : ranks, count);
    OTF2_GroupRef group = define_comm_group(table, out, OTF2_GROUP_TYPE_COMM_GROUP, paradigm, ranks, count);
    free(ranks);
    OTF2_GlobalDefWriter_WriteComm(out->definitions, table->ref_count++, otf2_out_string(out, name), group,
                                   OTF2_UNDEFINED_COMM, OTF2_COMM_FLAG_NONE);
    return group;
}

static OTF2_StringRef name_comm(struct otf2_out *out, const struct out_comm *comm)
{
    if (comm->listed && comm->listed->name && strcmp(comm->listed->name, "MPI_COMM_WORLD") != 0)
        return otf2_out_string(out, comm->listed->name);
    return comm->number >= COMM_OF_ALL
               ? otf2_out_printf(out, "overtaking messages %" PRIu64, comm->number - COMM_OF_ALL)
               : otf2_out_printf(out, "communicator %" PRIu64, comm->number);
}

static void define_comm(struct comm_table *table, struct otf2_out *out, const struct out_comm *comm,
                        OTF2_GroupRef world)
{
    OTF2_StringRef name = name_comm(out, comm);
    size_t first = is_inter(comm) ? comm->first_group : comm->count;
    OTF2_GroupRef group = comm->like_world ? world : define_mpi_group(table, out, comm->members, first);
    if (is_inter(comm))
        OTF2_GlobalDefWriter_WriteInterComm(
            out->definitions, table->ref_count++, name, group,
            define_mpi_group(table, out, comm->members + first, comm->count - first), 0, OTF2_COMM_FLAG_NONE);
    else
        OTF2_GlobalDefWriter_WriteComm(out->definitions, table->ref_count++, name, group, 0,
                                       OTF2_COMM_FLAG_NONE);
}

void comm_table_define(struct comm_table *table, struct otf2_out *out)
{
    const struct locations *locations = table->locations;
    OTF2_GroupRef world = define_world(table, out, OTF2_PARADIGM_MPI, "MPI_COMM_WORLD", locations->world,
                                       locations->world_size);
    for (size_t id = 0; id < table->count; id++)
        if (table->items[id].ref)
            define_comm(table, out, &table->items[id], world);
}

void comm_table_define_window(struct comm_table *table, struct otf2_out *out)
{
    define_world(table, out, OTF2_PARADIGM_MEASUREMENT_SYSTEM, "all locations", NULL,
                 table->locations->count);
    OTF2_GlobalDefWriter_WriteRmaWin(out->definitions, 0, otf2_out_string(out, "all windows"),
                                     table->ref_count - 1, OTF2_RMA_WIN_FLAG_NONE);
}

void comm_table_free(struct comm_table *table)
{
    for (size_t id = 0; id < table->count; id++)
        free(table->items[id].members);
    free(table->items);
    map_free(&table->ids);
    map_free(&table->members);
    map_free(&table->in_second_group);
}
