/* The communicators that the archive's records use, and each member's rank in them. */
#ifndef TOPAJE_OTF2_COMM_TABLE_H
#define TOPAJE_OTF2_COMM_TABLE_H

#include "common/write/otf2/locations.h"

/* These numbers, and those above, are no communicator of the trace, but MPI_COMM_WORLD and duplicates of it.
 */
#define COMM_OF_ALL (UINT64_MAX - UINT16_MAX)

struct out_comm {
    uint64_t number;
    const struct communicator *listed; /* NULL if the trace does not list its members. */
    uint64_t *members; /* The processes that use it. Once it is numbered: the world ranks of all members. */
    size_t count, capacity;
    size_t first_group; /* How many of them are in the first group of an inter-communicator. */
    bool is_divided;    /* It is not listed, but is known to be an inter-communicator. */
    bool like_world;    /* It has the ranks of MPI_COMM_WORLD. */
    OTF2_CommRef ref;
};

/* Starts zeroed, apart from `defs`. */
struct comm_table {
    const struct defs *defs;
    struct out_comm *items;
    size_t count, capacity;
    struct map ids;     /* By number. */
    struct map members; /* By id and process: its place among the members. */
    struct map in_second_group;
    const struct locations *locations;
    OTF2_CommRef ref_count;
    OTF2_GroupRef group_count;
};

/* Returns the id of the trace's communicator of that number, and notes that the process is a member. */
uint32_t comm_table_join(struct comm_table *table, uint64_t number, uint32_t process);
/* For a member of an inter-communicator that the trace does not list. */
void comm_table_put_in_second_group(struct comm_table *table, uint32_t id, uint32_t process);
/* Gives each communicator its `ref`, and each member its rank. Nothing may join afterwards. */
void comm_table_number(struct comm_table *table, const struct locations *locations);
/* The rank of the process in its own group of the communicator. */
uint32_t comm_table_rank(const struct comm_table *table, uint32_t id, uint32_t process);
/* How the member `process` names the root of a collective, which is a process or NONE. */
uint32_t comm_table_root(const struct comm_table *table, uint32_t id, uint32_t process, uint32_t root);
/* These come after the definitions of the locations. Window 0 has all locations, with their ids as ranks. */
void comm_table_define(struct comm_table *table, struct otf2_out *out);
void comm_table_define_window(struct comm_table *table, struct otf2_out *out);
void comm_table_free(struct comm_table *table);

#endif
