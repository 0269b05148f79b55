/* MPICH has no setting to give up the processor while it waits, so ranks that share one spin for a whole time
 * slice at each message. Linked into a test's program, this makes its polling of UCX yield. */
#include <dlfcn.h>
#include <sched.h>

static unsigned (*progress)(void *worker);

__attribute__((constructor)) static void find_ucx(void)
{
    *(void **)&progress = dlsym(RTLD_NEXT, "ucp_worker_progress");
}

__attribute__((visibility("default"))) unsigned ucp_worker_progress(void *worker)
{
    unsigned events = progress(worker);
    if (!events)
        sched_yield();
    return events;
}
