#include "common/model/mpi_call.h"

#include <fnmatch.h>
#include <stdio.h>
#include <string.h>

#include "common/model/names.h"

/* The names lack their "MPI_". The first match wins. */
static const struct {
    const char *pattern;
    enum call_kind kind;
} call_patterns[] = {
    {"Init", CALL_INIT},
    {"Init_thread", CALL_INIT},
    {"Finalize", CALL_FINALIZE},
    {"*_init", CALL_OTHER}, /* It only prepares a persistent request. */
    {"Start*", CALL_START_EITHER},
    {"Isendrecv*", CALL_START_EITHER},
    {"I*send*", CALL_START_SEND},
    {"I*recv*", CALL_START_RECEIVE},
    {"Sendrecv*", CALL_EXCHANGE},
    {"[BR]send*", CALL_LOCAL_SEND},
    {"*send*", CALL_SEND},
    {"*recv*", CALL_RECEIVE},
    {"Wait*", CALL_WAIT},
    {"Test_cancelled", CALL_OTHER},
    {"Test*", CALL_TEST},
    {"I*probe", CALL_TEST_PROBE},
    {"*probe", CALL_PROBE},
    {"Request_*", CALL_REQUEST},
    {"*neighbor_all*", CALL_COLLECTIVE},
    {"*_create_[ek]*", CALL_OTHER}, /* An error handler, or a key. */
    {"*_free_keyval", CALL_OTHER},
    {"Comm_*dup*", CALL_DUPLICATE},
    {"Cart_create", CALL_DUPLICATE},
    {"*graph_create*", CALL_DUPLICATE},
    {"Comm_create_*group", CALL_CONNECT},
    {"Comm_create", CALL_SPLIT},
    {"Comm_split*", CALL_SPLIT},
    {"Cart_sub", CALL_SPLIT},
    {"Comm_spawn*", CALL_CONNECT},
    {"Comm_accept", CALL_CONNECT},
    {"Comm_connect", CALL_CONNECT},
    {"Intercomm_*", CALL_CONNECT},
    {"Win_create*", CALL_WINDOW},
    {"Win_allocate*", CALL_WINDOW},
    {"Win_free", CALL_WINDOW},
    {"Win_fence", CALL_WINDOW},
    {"Win_*", CALL_ONE_SIDED},
    {"Put", CALL_ONE_SIDED},
    {"Get", CALL_ONE_SIDED},
    {"R[pg][ue]t", CALL_ONE_SIDED},
    {"*accumulate", CALL_ONE_SIDED},
    {"*_and_*p", CALL_ONE_SIDED}, /* Fetch_and_op and Compare_and_swap. */
    {"File_*", CALL_FILE},
};

static enum operation operation_named(const char *name)
{
    enum operation operation = 0;
    while (operation < OPERATION_OTHER && strcasecmp(name, operation_names[operation]) != 0)
        operation++;
    return operation;
}

static enum call_kind kind_named(const char *name)
{
    for (size_t i = 0; i < COUNT_OF(call_patterns); i++)
        if (!fnmatch(call_patterns[i].pattern, name, FNM_CASEFOLD))
            return call_patterns[i].kind;
    return CALL_OTHER;
}

struct mpi_call mpi_call_named(const char *name)
{
    const size_t prefix = strlen("MPI_"), suffix = strlen("_c");
    size_t length = name_mpi_call(&name, strlen(name));
    if (length <= prefix)
        return (struct mpi_call){CALL_OTHER, OPERATION_OTHER, false};
    if (length > prefix + suffix && !memcmp(name + length - suffix, "_c", suffix))
        length -= suffix; /* It is the variant for large counts. */
    char bare[64];
    snprintf(bare, sizeof bare, "%.*s", (int)MIN(length - prefix, sizeof bare - 1), name + prefix);

    bool immediate = !strncasecmp(bare, "I", 1);
    enum operation operation = operation_named(bare + immediate);
    enum call_kind kind = operation < OPERATION_OTHER ? CALL_COLLECTIVE : kind_named(bare);
    bool nonblocking = kind == CALL_COLLECTIVE ? immediate : !strncasecmp(bare, "Comm_idup", 9);
    return (struct mpi_call){(uint8_t)kind, (uint8_t)operation, nonblocking};
}
