#include "common/model/collective.h"

#include <string.h>

#include "common/base/mem.h"

const char *const operation_names[OPERATIONS] = {
    "Barrier",   "Bcast",     "Gather",     "Gatherv",        "Scatter",
    "Scatterv",  "Allgather", "Allgatherv", "Alltoall",       "Alltoallv",
    "Alltoallw", "Allreduce", "Reduce",     "Reduce_scatter", "Reduce_scatter_block",
    "Scan",      "Exscan",    "other",
};

static const struct collective_link {
    const char *name, *meaning;
    enum operation operation;
} collective_links[] = {{"1TN", "one to each, as in Scatter", OPERATION_SCATTER},
                        {"NT1", "each to one, as in Gather", OPERATION_GATHER},
                        {"1TA", "one to all, as in Bcast", OPERATION_BCAST},
                        {"AT1", "all to one, as in Reduce", OPERATION_REDUCE}};

static const struct collective_link *link_named(const char *name)
{
    for (size_t i = 0; i < COUNT_OF(collective_links); i++)
        if (!strcmp(name, collective_links[i].name))
            return &collective_links[i];
    return NULL;
}

const char *collective_link_meaning(const char *name)
{
    const struct collective_link *link = link_named(name);
    return link ? link->meaning : NULL;
}

enum operation collective_link_operation(const char *name)
{
    const struct collective_link *link = link_named(name);
    return link ? link->operation : OPERATION_OTHER;
}
