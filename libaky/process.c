#include "libaky/process.h"

#include "libaky/folder.h"
#include "libaky/saving.h"
#include "libaky/settings.h"
#include "libaky/signals.h"
#include "libaky/stream.h"

#include <errno.h>
#include <stdlib.h>

/* Not atexit: this runs after the program's own exit handlers, which may call MPI_Finalize. */
__attribute__((destructor)) static void save_at_exit(void)
{
    saving_at_end(!tracer.in_mpi);
    saving_wait_for_other_ranks();
}

/* The child's copies of the buffers are the parent's to write. */
static void stop_in_child(void)
{
    tracer.stopped = true;
    tracer.in_mpi = false;
    tracer.pid = 0;
}

/* The upper half is the date in seconds, and the lower half tells apart the processes of that second. */
static uint64_t new_process_id(void)
{
    uint64_t now = platform_real_time();
    return now / NANOSECONDS << 32 | (uint32_t)(now % NANOSECONDS ^ (uint64_t)getpid() * 0x9E3779B1);
}

static void prepare_once(void)
{
    int program_errno = errno;
    settings_read();
    platform_host(tracer.host, sizeof tracer.host);
    tracer.process_id = new_process_id();
    tracer.identity = (struct identity){.run = tracer.process_id, .ranks = 1};
    tracer.counts_ticks = stopwatch_is_possible();
    folder_choose();
    errno = program_errno;
}

void process_prepare(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, prepare_once);
}

static void start_once(void)
{
    int program_errno = errno;
    process_prepare();
    if (!SIMULATED) {
        int error = pthread_key_create(&tracer.thread_end, stream_end);
        if (error)
            tracer_stop("thread key", error);
        pthread_atfork(NULL, NULL, stop_in_child);
        at_quick_exit(save_at_exit);
    }
    tracer.pid = getpid();
    signals_install();
    errno = program_errno;
}

void process_start(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, start_once);
}
