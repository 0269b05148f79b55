#include "libaky/mpi/session.h"

#include "libaky/mpi/comms.h"
#include "libaky/mpi/hosts.h"
#include "libaky/mpi/orphans.h"

#include <inttypes.h>
#include <stdlib.h>

static struct hosts hosts;
static struct identity own;

/* Messages would cost simulated time. The ranks share an environment instead, where the first to come
 * leaves the run's id. */
static void agree_in_simulation(struct identity *identity)
{
    static const char variable[] = "AKY_SIMULATION_RUN";
    const char *known = getenv(variable);
    if (known) {
        identity->run = strtoull(known, NULL, 16);
        return;
    }
    char text[17];
    snprintf(text, sizeof text, "%" PRIx64, identity->run);
    setenv(variable, text, 1);
    tracer_clear_folder(identity->run);
}

static void agree(struct identity *identity)
{
    MPI_Comm parent;
    PMPI_Comm_get_parent(&parent);
    identity->spawned = parent != MPI_COMM_NULL;
    hosts_open(&hosts);
    PMPI_Bcast(&identity->run, 1, MPI_UINT64_T, 0, hosts.world);
    /* Each host may have a folder of its own. No rank writes until all are clear. */
    if (hosts.leaders != MPI_COMM_NULL && !identity->spawned)
        tracer_clear_folder(identity->run);
    identity->first = hosts_compare_clocks(&hosts);
    PMPI_Barrier(hosts.world);
}

void session_begin(int result)
{
    if (result != MPI_SUCCESS || tracer.in_mpi)
        return;
    tracer_start();
    int rank, ranks, level;
    PMPI_Comm_rank(MPI_COMM_WORLD, &rank);
    PMPI_Comm_size(MPI_COMM_WORLD, &ranks);
    PMPI_Query_thread(&level);
    own = (struct identity){.run = tracer.process_id, .rank = (uint32_t)rank, .ranks = (uint32_t)ranks};
    if (SIMULATED)
        agree_in_simulation(&own);
    else
        agree(&own);
    comms_open();
    pending_open(level == MPI_THREAD_MULTIPLE);
    own.named = true;
    stream_get();
    tracer_publish(&own);
    tracer.in_mpi = true;
}

void session_finalize_begin(struct call *call)
{
    call->stream = NULL;
    if (!tracer.in_mpi)
        return;
    if (call_open(call, RASTRO_MPI_Finalize)) {
        call_enter(call);
        orphans_check(call, true);
    }
    if (SIMULATED)
        return;
    /* Another rank may fail while this one waits for it. */
    tracer_save(false);
    own.last = hosts_compare_clocks(&hosts);
    tracer_publish(&own);
    hosts_close(&hosts);
}

void session_finalize_end(struct call *call, int result)
{
    tracer.in_mpi = false;
    if (call->stream) {
        call_returned(call, result);
        call_close(call);
    }
    tracer_save(true);
}

void session_abort(void)
{
    struct call call;
    if (call_open(&call, RASTRO_MPI_Abort))
        call_enter(&call);
    tracer_save_at_end(false);
    tracer_wait_for_other_ranks();
}
