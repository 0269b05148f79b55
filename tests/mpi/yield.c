/* Ranks that share a processor waste it while they wait for each other: MPICH polls without a pause, and
 * Open MPI only yields. Linked into a test's program, this makes both sleep for a moment instead. */
#include <dlfcn.h>
#include <sched.h>
#include <unistd.h>

static unsigned (*progress)(void *worker);

__attribute__((constructor)) static void find_ucx(void)
{
    *(void **)&progress = dlsym(RTLD_NEXT, "ucp_worker_progress");
}

__attribute__((visibility("default"))) int sched_yield(void)
{
    return usleep(50);
}

__attribute__((visibility("default"))) unsigned ucp_worker_progress(void *worker)
{
    unsigned events = progress(worker);
    if (!events)
        sched_yield();
    return events;
}
