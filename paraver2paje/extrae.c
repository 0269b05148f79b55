#include "paraver2paje/extrae.h"

#include <stdio.h>

/* The first match wins. */
static const struct extrae_type known_types[] = {
    {42000000, 47999999, CLASS_COUNTER, 0}, /* PAPI, resource usage, memory, uncore */
    {30000000, 32999999, CLASS_INSTANT, 0}, /* samples */
    {70000000, 70000999, CLASS_INSTANT, 0}, /* callers */
    {80000000, 80000999, CLASS_INSTANT, 0}, /* their lines */
    {60000118, 60000124, CLASS_INSTANT, 0}, /* source lines */
    {50100001, 50100004, CLASS_INSTANT, 0}, /* arguments of collectives */
    {50001000, 50001003, CLASS_INSTANT, 0}, /* of one-sided calls */
    {50000110, 50000110, CLASS_INSTANT, 0}, /* of I/O calls */
    {50000061, 50000061, CLASS_INSTANT, 0},
    {60000028, 60000028, CLASS_INSTANT, 0},                 /* task id */
    {60000032, 60000032, CLASS_INSTANT, 0},                 /* lock address */
    {40000010, 40000011, CLASS_INSTANT, 0},                 /* descriptor, size */
    {40000013, 40000013, CLASS_INSTANT, 0},                 /* kind of descriptor */
    {40000059, 40000059, CLASS_INSTANT, 0},                 /* file name */
    {40000068, 40000068, CLASS_INSTANT, 0},                 /* ioctl request */
    {40000033, 40000033, CLASS_INSTANT, TRAIT_BOOKKEEPING}, /* CPU */
    {40000036, 40000038, CLASS_INSTANT, TRAIT_BOOKKEEPING}, /* process ids */
    {40000050, 40000050, CLASS_INSTANT, TRAIT_BOOKKEEPING}, /* raw clock */
    {40000133, 40000133, CLASS_INSTANT, TRAIT_BOOKKEEPING},
    {41999999, 41999999, CLASS_INSTANT, TRAIT_BOOKKEEPING}, /* counter set */
    {EXTRAE_FIRST_MPI, EXTRAE_LAST_MPI, CLASS_FLAT, TRAIT_CALL},
    {40000001, 40000003, CLASS_FLAT, TRAIT_BOOKKEEPING}, /* application, initialization, flush */
    {40000012, 40000012, CLASS_FLAT, TRAIT_BOOKKEEPING | TRAIT_OPEN_ENDED}, /* tracing on or off */
    {40000018, 40000018, CLASS_FLAT, TRAIT_BOOKKEEPING | TRAIT_OPEN_ENDED}, /* tracing mode */
    {60000020, 60000020, CLASS_NESTED, TRAIT_CALL | TRAIT_OPEN_ENDED},      /* a thread's function */
    {60000006, 60000007, CLASS_FLAT, TRAIT_CALL},                           /* OpenMP locks */
    {60000018, 60000024, CLASS_NESTED, TRAIT_CALL}, /* user, parallel and task functions; constructs */
    {60000001, 60000002, CLASS_NESTED, TRAIT_CALL}, /* OpenMP constructs */
    {60000005, 60000005, CLASS_NESTED, TRAIT_CALL},
    {60000016, 60000016, CLASS_NESTED, TRAIT_CALL},

    /* OpenMP in Extrae 5. */
    {60001, 60001, CLASS_COUNTER, 0},       /* nesting level */
    {60005, 60005, CLASS_FLAT, TRAIT_CALL}, /* phases of a lock */
    {60007, 60008, CLASS_FLAT, TRAIT_CALL}, /* of an ordered section, and of a task group */
    {60006, 60006, CLASS_INSTANT, 0},       /* lock address */
    {60013, 60014, CLASS_INSTANT, 0},       /* source lines and task ids */
    {60016, 60017, CLASS_INSTANT, 0},
    {60019, 60019, CLASS_INSTANT, 0},
    {60000, 60018, CLASS_NESTED, TRAIT_CALL}, /* runtime calls, constructs and their functions */
};

const struct extrae_type *extrae_type(uint64_t number)
{
    for (const struct extrae_type *type = known_types; type < known_types + COUNT_OF(known_types); type++)
        if (number >= type->first && number <= type->last)
            return type;
    return NULL;
}

/* The numbers between these ranges are of running totals and of the memory in use. */
bool extrae_counts_amounts(uint64_t number)
{
    static const struct {
        uint32_t first, last;
    } amounts[] = {
        {42000000, 42999999}, /* PAPI's presets */
        {44000000, 44999999}, /* its native events */
        {45000000, 45000015}, /* resource usage */
        {46000005, 46999999}, /* uncore events */
        {54000000, 54000999}, /* the MPI statistics of burst mode */
    };
    for (size_t i = 0; i < COUNT_OF(amounts); i++)
        if (number >= amounts[i].first && number <= amounts[i].last)
            return true;
    return false;
}

/* The labels have had the same numbers since 2004. */
static const char *const assumed_states[] = {"Idle",
                                             "Running",
                                             "Not created",
                                             "Waiting a message",
                                             "Blocking Send",
                                             "Synchronization",
                                             "Test/Probe",
                                             "Scheduling and Fork/Join",
                                             "Wait/WaitAll",
                                             "Blocked",
                                             "Immediate Send",
                                             "Immediate Receive",
                                             "I/O",
                                             "Group Communication",
                                             "Tracing Disabled",
                                             "Others",
                                             "Send Receive",
                                             "Memory transfer"};

/* From value 1 on, with - for a number not in use. The five types of MPI call share one numbering. */
static const char mpi_calls[] =
    "Send Recv Isend Irecv Wait Waitall Bcast Barrier Reduce Allreduce Alltoall Alltoallv Gather "
    "Gatherv Scatter Scatterv Allgather Allgatherv Comm_rank Comm_size Comm_create Comm_dup Comm_split "
    "Comm_group Comm_free Comm_remote_group Comm_remote_size Comm_test_inter Comm_compare Scan Init "
    "Finalize Bsend Ssend Rsend Ibsend Issend Irsend Test Cancel Sendrecv Sendrecv_replace Cart_create "
    "Cart_shift Cart_coords Cart_get Cart_map Cart_rank Cart_sub Cartdim_get Dims_create Graph_get "
    "Graph_map Graph_create Graph_neighbors Graphdims_get Graph_neighbors_count Topo_test Waitany "
    "Waitsome Probe Iprobe Win_create Win_free Put Get Accumulate Win_fence Win_start Win_complete "
    "Win_post Win_wait Win_test Win_lock Win_unlock Pack Unpack Op_create Op_free Reduce_scatter "
    "Attr_delete Attr_get Attr_put Group_difference Group_excl Group_free Group_incl Group_intersection "
    "Group_rank Group_range_excl Group_range_incl Group_size Group_translate_ranks Group_union "
    "Group_compare Intercomm_create Intercomm_merge Keyval_free Keyval_create Abort Error_class "
    "Errhandler_create Errhandler_free Errhandler_get Error_string Errhandler_set Get_processor_name "
    "Initialized Wtick Wtime Address Bsend_init Buffer_attach Buffer_detach Request_free Recv_init "
    "Send_init Get_count Get_elements Pack_size Rsend_init Ssend_init Start Startall Testall Testany "
    "Test_cancelled Testsome Type_commit Type_contiguous Type_extent Type_free Type_hindexed "
    "Type_hvector Type_indexed Type_lb Type_size Type_struct Type_ub Type_vector File_open File_close "
    "File_read File_read_all File_write File_write_all File_read_at File_read_at_all File_write_at "
    "File_write_at_all Comm_spawn Comm_spawn_multiple Request_get_status Ireduce Iallreduce Ibarrier "
    "Ibcast Ialltoall Ialltoallv Iallgather Iallgatherv Igather Igatherv Iscatter Iscatterv - Iscan "
    "Reduce_scatter_block Ireduce_scatter_block Alltoallw Ialltoallw Get_accumulate Dist_graph_create "
    "Neighbor_allgather Ineighbor_allgather Neighbor_allgatherv Ineighbor_allgatherv Neighbor_alltoall "
    "Ineighbor_alltoall Neighbor_alltoallv Ineighbor_alltoallv Neighbor_alltoallw Ineighbor_alltoallw "
    "Fetch_and_op Compare_and_swap Win_flush Win_flush_all Win_flush_local Win_flush_local_all Mprobe "
    "Improbe Mrecv Imrecv Comm_split_type File_write_all_begin File_write_all_end File_read_all_begin "
    "File_read_all_end File_write_at_all_begin File_write_at_all_end File_read_at_all_begin "
    "File_read_at_all_end File_read_ordered File_read_ordered_begin File_read_ordered_end "
    "File_read_shared File_write_ordered File_write_ordered_begin File_write_ordered_end "
    "File_write_shared Comm_dup_with_info Dist_graph_create_adjacent Comm_create_group Exscan Iexscan ";

static const char *const assumed_lines[] = {"EVENT_TYPE",
                                            "0 40000001 Application",
                                            "0 40000002 Trace initialization",
                                            "0 40000003 Flushing Traces",
                                            "VALUES",
                                            "0 End",
                                            "1 Begin",
                                            "EVENT_TYPE",
                                            "0 40000012 Tracing",
                                            "0 40000018 Tracing mode",
                                            "0 60000001 Parallel (OMP)",
                                            "0 60000002 Worksharing (OMP)",
                                            "0 60000005 OpenMP barrier",
                                            "0 60000018 Executed OpenMP parallel function",
                                            "0 60000019 User function",
                                            "0 60000020 pthread function",
                                            "0 60000023 Executed OpenMP task function",
                                            "0 42000050 PAPI_TOT_INS",
                                            "0 42000059 PAPI_TOT_CYC",
                                            "EVENT_TYPE",
                                            "0 50000001 MPI Point-to-point",
                                            "0 50000002 MPI Collective Comm",
                                            "0 50000003 MPI Other",
                                            "0 50000004 MPI One-sided",
                                            "0 50000005 MPI I/O",
                                            "VALUES"};

void extrae_assume_labels(struct labels *labels)
{
    char line[80];
    labels_take_line(labels, "STATES");
    for (size_t i = 0; i < COUNT_OF(assumed_states); i++) {
        snprintf(line, sizeof line, "%zu %s", i, assumed_states[i]);
        labels_take_line(labels, line);
    }
    for (size_t i = 0; i < COUNT_OF(assumed_lines); i++)
        labels_take_line(labels, assumed_lines[i]);
    const char *rest = mpi_calls, *call;
    for (size_t value = 1, length; (length = scan_word(&rest, &call)); value++) {
        snprintf(line, sizeof line, "%zu MPI_%.*s", value, (int)length, call);
        if (*call != '-')
            labels_take_line(labels, line);
    }
}
