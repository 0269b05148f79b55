#include "common/model/collective.h"

#include <string.h>

#include "common/base/mem.h"

const char *const operation_names[OPERATIONS] = {
    "Barrier",   "Bcast",     "Gather",     "Gatherv",        "Scatter",
    "Scatterv",  "Allgather", "Allgatherv", "Alltoall",       "Alltoallv",
    "Alltoallw", "Allreduce", "Reduce",     "Reduce_scatter", "Reduce_scatter_block",
    "Scan",      "Exscan",    "other",
};

const char *collective_link_meaning(const char *name)
{
    static const char *const meanings[][2] = {{"1TN", "one to each, as in Scatter"},
                                              {"NT1", "each to one, as in Gather"},
                                              {"1TA", "one to all, as in Bcast"},
                                              {"AT1", "all to one, as in Reduce"}};
    for (size_t i = 0; i < COUNT_OF(meanings); i++)
        if (!strcmp(name, meanings[i][0]))
            return meanings[i][1];
    return NULL;
}
