#include "common/model/analysis.h"

const struct figure_name wait_names[WAIT_KINDS + 1] = {
    {"late_sender", "late sender"},
    {"late_receiver", "late receiver"},
    {"barrier", "barrier"},
    {"all_to_all", "all-to-all"},
    {"late_broadcast", "late broadcast"},
    {"early_reduce", "early reduce"},
    {"finalize", "finalize"},
    {"polling", "polling"},
    {"other_collective", "other collective"},
    {"nonblocking_collective", "non-blocking collective"},
    {"large_send", "large send"},
    {"unexplained", "unexplained"},
};

const struct figure_name efficiency_names[EFFICIENCY_KINDS] = {
    {"parallel", "parallel"},           {"load_balance", "load balance"}, {"communication", "communication"},
    {"serialisation", "serialisation"}, {"transfer", "transfer"},
};

enum wait_kind wait_kind_of(enum operation operation)
{
    switch (operation) {
    case OPERATION_BARRIER:
        return WAIT_BARRIER;
    case OPERATION_ALLREDUCE:
    case OPERATION_ALLGATHER:
    case OPERATION_ALLGATHERV:
    case OPERATION_ALLTOALL:
    case OPERATION_REDUCE_SCATTER:
    case OPERATION_REDUCE_SCATTER_BLOCK:
        return WAIT_ALL_TO_ALL;
    case OPERATION_BCAST:
    case OPERATION_SCATTER:
    case OPERATION_SCATTERV:
        return WAIT_LATE_BROADCAST;
    case OPERATION_REDUCE:
    case OPERATION_GATHER:
    case OPERATION_GATHERV:
        return WAIT_EARLY_REDUCE;
    default:
        return WAIT_OTHER_COLLECTIVE;
    }
}
