#include "libaky/tracer.h"

#include "libaky/folder.h"
#include "libaky/signals.h"
#include "libaky/stream.h"

#include <errno.h>
#include <signal.h>
#include <stdlib.h>

enum {
    DEFAULT_BUFFER_SIZE = 1 << 20,
    MIN_BUFFER_SIZE = 4096,
    DEFAULT_SAVE_MS = 200,
    MAX_WAIT_MS = 5000,
};

struct tracer tracer;

void tracer_stop(const char *subject, int error)
{
    if (atomic_exchange(&tracer.stopped, true))
        return;
    char line[PATH_MAX + 200];
    int length = snprintf(line, sizeof line, "libaky: %.*s: %s; tracing stops, the program goes on\n",
                          PATH_MAX, subject, strerror(error));
    if (write(STDERR_FILENO, line, (size_t)length) < 0)
        return;
}

void tracer_publish(enum stage stage, const struct identity *identity)
{
    tracer.identities[stage] = *identity;
    tracer.stage = stage;
}

void tracer_save(bool complete)
{
    for (struct stream *stream = tracer.streams; stream; stream = stream->next)
        stream_save(stream, complete);
}

void tracer_save_at_end(bool complete)
{
    static atomic_flag naming = ATOMIC_FLAG_INIT;
    enum stage unnamed = STAGE_UNNAMED;
    if (tracer.stage == unnamed && tracer.streams && !tracer.stopped && !atomic_flag_test_and_set(&naming)) {
        folder_set_aside(tracer.identities[STAGE_ALONE].run);
        atomic_compare_exchange_strong(&tracer.stage, &unnamed, STAGE_ALONE);
    }
    tracer_save(complete);
}

void tracer_wait_for_other_ranks(void)
{
    uint64_t ms = tracer.save_ms < MAX_WAIT_MS / 3 ? 3 * tracer.save_ms : MAX_WAIT_MS;
    static atomic_bool waited;
    if (tracer.in_mpi && tracer.identities[STAGE_NAMED].ranks > 1 && !waited) {
        platform_sleep_ms(ms);
        waited = true;
    }
}

/* Not atexit: this runs after the program's own exit handlers, which may call MPI_Finalize. */
__attribute__((destructor)) static void save_at_exit(void)
{
    if (!tracer.started)
        return;
    tracer_save_at_end(!tracer.in_mpi);
    tracer_wait_for_other_ranks();
}

/* The child's copies of the buffers are the parent's to write. */
static void stop_in_child(void)
{
    tracer.stopped = true;
    tracer.in_mpi = false;
}

static bool claim_saver(void)
{
    return tracer.save_ms && tracer.live_threads && !tracer.stopped &&
           !atomic_exchange(&tracer.saver_runs, true);
}

/* Ends with the last traced thread, or a program whose main calls pthread_exit would never end. */
static void *save_regularly(void *unused)
{
    do {
        platform_sleep_ms(tracer.save_ms);
        tracer_save(false);
        tracer.saver_runs = false;
    } while (claim_saver());
    return unused;
}

static void start_saver(void)
{
    sigset_t all, before;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &before);
    pthread_t saver;
    if (pthread_create(&saver, NULL, save_regularly, NULL) == 0)
        pthread_detach(saver);
    pthread_sigmask(SIG_SETMASK, &before, NULL);
}

uint32_t tracer_add_thread(void)
{
    tracer.live_threads++;
    if (claim_saver())
        start_saver();
    return tracer.threads++;
}

/* Leaves *value alone, and returns false, unless the variable holds a number. */
static bool read_setting(const char *name, uint64_t *value)
{
    const char *text = getenv(name);
    if (!text || !*text)
        return false;
    size_t digits = strspn(text, "0123456789");
    if (text[digits] || digits > 15) {
        fprintf(stderr, "libaky: %s=%s is not a whole number of up to 15 digits; ignoring it\n", name, text);
        return false;
    }
    *value = strtoull(text, NULL, 10);
    return true;
}

static void read_settings(void)
{
    uint64_t size = DEFAULT_BUFFER_SIZE;
    /* Whoever sizes the buffer expects no writing until it is full. */
    tracer.save_ms = read_setting("RST_BUFFER_SIZE", &size) ? 0 : DEFAULT_SAVE_MS;
    tracer.buffer_size = size < MIN_BUFFER_SIZE ? MIN_BUFFER_SIZE : (size_t)size;
    read_setting("AKY_SAVE_MS", &tracer.save_ms);
    if (SIMULATED)
        tracer.save_ms = 0;
}

/* The upper half is the date in seconds, and the lower half tells apart the processes of that second. */
static uint64_t new_run_id(void)
{
    uint64_t now = platform_real_time();
    return now / NANOSECONDS << 32 | (uint32_t)(now % NANOSECONDS ^ (uint64_t)getpid() * 0x9E3779B1);
}

static void start_once(void)
{
    int program_errno = errno;
    read_settings();
    platform_host(tracer.host, sizeof tracer.host);
    tracer.identities[STAGE_UNNAMED] = (struct identity){.run = new_run_id(), .ranks = 1};
    tracer.identities[STAGE_ALONE] = tracer.identities[STAGE_UNNAMED];
    tracer.counts_ticks = stopwatch_is_possible();
    folder_choose();
    if (!SIMULATED) {
        int error = pthread_key_create(&tracer.thread_end, stream_end);
        if (error)
            tracer_stop("thread key", error);
        pthread_atfork(NULL, NULL, stop_in_child);
    }
    signals_install();
    tracer.started = true;
    errno = program_errno;
}

void tracer_start(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, start_once);
}
