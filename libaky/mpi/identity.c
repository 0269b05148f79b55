#include "libaky/mpi/identity.h"

#include "libaky/mpi/hosts.h"
#include "libaky/saving.h"

#include <inttypes.h>
#include <stdlib.h>

static struct {
    pthread_mutex_t lock; /* Guards `identity`. Never held across a call to the library. */
    struct identity identity;
    atomic_bool cleared; /* The folder holds no file of an earlier run. */
    struct hosts hosts;  /* Open from MPI_Init to MPI_Finalize if `keeps_hosts`. */
    bool keeps_hosts;
    bool agrees_at_finalize;
} own = {.lock = PTHREAD_MUTEX_INITIALIZER};

static struct identity current(void)
{
    pthread_mutex_lock(&own.lock);
    struct identity identity = own.identity;
    pthread_mutex_unlock(&own.lock);
    return identity;
}

/* An identity that the ranks have agreed on is final, but for its last clock sample. */
static void publish(const struct identity *identity)
{
    pthread_mutex_lock(&own.lock);
    if (!own.identity.named)
        own.identity = *identity;
    own.identity.last = identity->last;
    saving_publish(&own.identity);
    pthread_mutex_unlock(&own.lock);
}

void identity_set_rank(int rank, int ranks)
{
    if (!current().ranks)
        publish(&(struct identity){.rank = (uint32_t)rank, .ranks = (uint32_t)ranks});
}

/* Messages would cost simulated time. The ranks share an environment instead, where the first to come
 * leaves the run's id. */
static void agree_in_simulation(struct identity *identity)
{
    static const char variable[] = "AKY_SIMULATION_RUN";
    const char *known = getenv(variable);
    identity->run = known ? strtoull(known, NULL, 16) : tracer.process_id;
    identity->named = true;
    if (known)
        return;
    char text[17];
    snprintf(text, sizeof text, "%" PRIx64, identity->run);
    setenv(variable, text, 1);
    saving_clear_folder(identity->run);
}

/* Leaves `hosts` open. */
static void agree(struct identity *identity, struct hosts *hosts, MPI_Comm everyone)
{
    /* Files that were named because the process seemed to end go back to `.part`, or they would be moved. */
    publish(identity);
    hosts_open(hosts, everyone, (int)identity->rank);
    identity->run = tracer.process_id;
    PMPI_Bcast(&identity->run, 1, MPI_UINT64_T, 0, hosts->world);
    /* Each host may have a folder of its own. No rank takes its name until all are clear. */
    if (hosts->leaders != MPI_COMM_NULL && !identity->spawned && !atomic_exchange(&own.cleared, true))
        saving_clear_folder(identity->run);
    identity->first = hosts_compare_clocks(hosts);
    PMPI_Barrier(hosts->world);
    identity->named = true;
}

static void agree_and_publish(struct identity *identity, MPI_Comm everyone)
{
    struct hosts hosts;
    agree(identity, &hosts, everyone);
    hosts_close(&hosts);
    publish(identity);
}

void identity_agree_at_init(bool spawned)
{
    struct identity identity = current();
    identity.spawned = spawned;
    own.agrees_at_finalize = spawned && tracer.synchronizes;
    if (SIMULATED) {
        agree_in_simulation(&identity);
    } else if (tracer.synchronizes && !spawned) {
        agree(&identity, &own.hosts, MPI_COMM_WORLD);
        own.keeps_hosts = own.hosts.several;
        if (!own.keeps_hosts)
            hosts_close(&own.hosts);
    }
    publish(&identity);
}

static void compare_clocks_again(void)
{
    own.keeps_hosts = false;
    struct identity identity = current();
    identity.last = hosts_compare_clocks(&own.hosts);
    publish(&identity);
    hosts_close(&own.hosts);
}

void identity_agree_at_finalize(void)
{
    struct identity identity = current();
    if (own.agrees_at_finalize)
        agree_and_publish(&identity, MPI_COMM_WORLD);
    else if (own.keeps_hosts)
        compare_clocks_again();
}

void identity_agree_on_new_comm(int result, const MPI_Comm *created)
{
    struct identity identity = current();
    int size = 0, agreed = identity.named;
    if (result == MPI_SUCCESS && *created != MPI_COMM_NULL && tracer.synchronizes)
        PMPI_Comm_size(*created, &size);
    if (!size || (uint32_t)size != identity.ranks)
        return;
    /* Threads may make two such communicators at once, so what one rank knows does not decide. */
    PMPI_Allreduce(MPI_IN_PLACE, &agreed, 1, MPI_INT, MPI_MIN, *created);
    if (!agreed)
        agree_and_publish(&identity, *created);
}
