#include "libaky/mpi/lifecycle.h"

#include "libaky/mpi/comms.h"
#include "libaky/mpi/identity.h"
#include "libaky/mpi/orphans.h"
#include "libaky/mpi/world.h"
#include "libaky/process.h"
#include "libaky/saving.h"

static struct {
    pthread_mutex_t lock; /* Guards `users`. */
    int users;            /* The open sessions, and one more from MPI_Init to MPI_Finalize. */
    bool initialized;
} mpi = {.lock = PTHREAD_MUTEX_INITIALIZER};

static void add_user(bool threads)
{
    int rank = 0, ranks = 1;
    process_start();
    pthread_mutex_lock(&mpi.lock);
    pending_open(threads);
    if (mpi.users++ == 0) {
        world_locate(&rank, &ranks);
        comms_open(rank, ranks);
        identity_set_rank(rank, ranks);
    }
    pthread_mutex_unlock(&mpi.lock);
}

/* A rank's timeline starts here. Its file exists from here on, unless it must not wait for that. */
static void start_recording(bool in_a_hurry)
{
    stream_get();
    if (!in_a_hurry)
        saving_now();
    tracer.in_mpi = true;
}

/* MPI_Finalize first deletes the attributes of MPI_COMM_SELF, the oldest last. The program's callbacks may
 * send what another rank needs before it finalizes, so waiting for that rank any earlier could deadlock. */
static int after_program_callbacks(MPI_Comm comm, int keyval, void *value, void *extra)
{
    (void)comm, (void)keyval, (void)value, (void)extra;
    orphans_release_all();
    /* Another rank may fail while this one waits for it. */
    saving_now();
    identity_agree_at_finalize();
    return MPI_SUCCESS;
}

void init_enter(void)
{
    process_prepare();
}

static bool was_spawned(void)
{
    MPI_Comm parent = MPI_COMM_NULL;
    if (!SIMULATED)
        PMPI_Comm_get_parent(&parent);
    return parent != MPI_COMM_NULL;
}

/* The parents of a spawned process are already sending to it. If their messages arrive before its first
 * receive with a wildcard is posted, MPICH 5 loses one. So it neither communicates nor waits for a file here.
 */
void init_returned(int result)
{
    if (result != MPI_SUCCESS || mpi.initialized)
        return;
    int level, keyval;
    PMPI_Query_thread(&level);
    mpi.initialized = true;
    world_set_initialized(true);
    add_user(level == MPI_THREAD_MULTIPLE);
    bool spawned = was_spawned();
    identity_agree_at_init(spawned);
    if (!SIMULATED) {
        PMPI_Comm_create_keyval(MPI_COMM_NULL_COPY_FN, after_program_callbacks, &keyval, NULL);
        PMPI_Comm_set_attr(MPI_COMM_SELF, keyval, NULL);
    }
    start_recording(spawned);
}

static void enter(struct ending *ending, uint32_t type, bool known)
{
    ending->known = known;
    ending->call.stream = NULL;
    if (call_open(&ending->call, type))
        call_enter(&ending->call);
}

void finalize_enter(struct ending *ending)
{
    enter(ending, RASTRO_MPI_Finalize, mpi.initialized);
    mpi.initialized = false;
    /* With a session open, the library may leave the attributes for later. */
    if (SIMULATED || mpi.users > 1)
        orphans_release_all();
}

void finalize_returned(struct ending *ending, int result)
{
    struct call *call = &ending->call;
    world_set_initialized(mpi.initialized);
    pthread_mutex_lock(&mpi.lock);
    bool last = ending->known && --mpi.users == 0;
    if (last)
        tracer.in_mpi = false;
    pthread_mutex_unlock(&mpi.lock);
    if (call->stream) {
        call_returned(call, result);
        if (last)
            orphans_record_disconnected(call);
        call_close(call);
    }
    if (last)
        saving_at_end(true);
}

#ifdef MPI_SESSION_NULL
/* MPI_Session_init is a local call, so the tracer must not wait for any other rank in it. */
void session_init_returned(int result, const MPI_Session *session)
{
    if (result != MPI_SUCCESS)
        return;
    world_add_session(*session);
    add_user(true);
    start_recording(false);
}

void session_finalize_enter(struct ending *ending, const MPI_Session *session)
{
    enter(ending, RASTRO_MPI_Session_finalize, session && world_remove_session(*session));
    orphans_release_all();
}
#endif

void abort_enter(void)
{
    struct ending ending;
    enter(&ending, RASTRO_MPI_Abort, false);
    saving_at_end(false);
    saving_wait_for_other_ranks();
}
