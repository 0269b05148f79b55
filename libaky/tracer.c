#include "libaky/tracer.h"

#include "libaky/folder.h"
#include "libaky/signals.h"
#include "libaky/stream.h"
#include "libaky/writer.h"

#include <errno.h>
#include <stdlib.h>
#include <sys/stat.h>

enum {
    DEFAULT_BUFFER_SIZE = 1 << 20,
    MIN_BUFFER_SIZE = 4096,
    DEFAULT_SAVE_MS = 200,
    MAX_WAIT_MS = 5000,
};

struct tracer tracer;

static struct {
    char line[PATH_MAX + 200];
    atomic_int length;      /* 0 once it is printed. */
    struct stat error_file; /* The standard error that the process was started with. */
} failure;

__attribute__((constructor)) static void note_error_file(void)
{
    fstat(STDERR_FILENO, &failure.error_file);
}

/* A program that has closed its standard error may have a file of its own under that number. */
static bool has_first_error_file(void)
{
    struct stat now;
    return fstat(STDERR_FILENO, &now) == 0 && now.st_dev == failure.error_file.st_dev &&
           now.st_ino == failure.error_file.st_ino;
}

void tracer_print_failure(void)
{
    int length = writer_has_private_descriptors() ? 0 : atomic_exchange(&failure.length, 0);
    if (length && has_first_error_file() && write(STDERR_FILENO, failure.line, (size_t)length) < 0)
        return;
}

void tracer_stop(const char *subject, int error)
{
    if (atomic_exchange(&tracer.stopped, true))
        return;
    failure.length =
        snprintf(failure.line, sizeof failure.line, "libaky: %.*s: %s; tracing stops, the program goes on\n",
                 PATH_MAX, subject, strerror(error));
    tracer_print_failure();
}

bool tracer_owns_process(void)
{
    return tracer.pid == getpid();
}

static void publish_job(void *identity)
{
    uint32_t revision = tracer.identity.revision + 1;
    tracer.identity = *(const struct identity *)identity;
    tracer.identity.revision = revision;
    streams_save(false);
}

void tracer_publish(const struct identity *identity)
{
    tracer.has_peers = identity->ranks > 1;
    writer_run(publish_job, (void *)identity);
}

static void clear_folder_job(void *run)
{
    folder_set_aside(*(const uint64_t *)run, 0, 1);
}

void tracer_clear_folder(uint64_t run)
{
    writer_run(clear_folder_job, &run);
}

static void save_job(void *complete)
{
    streams_save(*(const bool *)complete);
}

void tracer_save(bool complete)
{
    writer_run(save_job, &complete);
}

static void save_at_end_job(void *complete)
{
    struct identity *identity = &tracer.identity;
    if (!identity->named && tracer.streams) {
        if (!identity->spawned)
            folder_set_aside(tracer.process_id, identity->rank, identity->ranks);
        identity->named = true;
        identity->revision++;
    }
    save_job(complete);
}

void tracer_save_at_end(bool complete)
{
    writer_run(save_at_end_job, &complete);
}

void tracer_wait_for_other_ranks(void)
{
    uint64_t ms = tracer.save_ms < MAX_WAIT_MS / 3 ? 3 * tracer.save_ms : MAX_WAIT_MS;
    static atomic_bool waited;
    if (tracer.in_mpi && tracer.has_peers && !waited && tracer_owns_process()) {
        platform_sleep_ms(ms);
        waited = true;
    }
}

/* Not atexit: this runs after the program's own exit handlers, which may call MPI_Finalize. */
__attribute__((destructor)) static void save_at_exit(void)
{
    tracer_save_at_end(!tracer.in_mpi);
    tracer_wait_for_other_ranks();
}

/* The child's copies of the buffers are the parent's to write. */
static void stop_in_child(void)
{
    tracer.stopped = true;
    tracer.in_mpi = false;
    tracer.pid = 0;
    failure.length = 0;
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
    uint64_t sync = 1;
    read_setting("AKY_SYNC", &sync);
    tracer.synchronizes = sync != 0;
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
    read_settings();
    platform_host(tracer.host, sizeof tracer.host);
    tracer.process_id = new_process_id();
    tracer.identity = (struct identity){.run = tracer.process_id, .ranks = 1};
    tracer.counts_ticks = stopwatch_is_possible();
    folder_choose();
    errno = program_errno;
}

void tracer_prepare(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, prepare_once);
}

static void start_once(void)
{
    int program_errno = errno;
    tracer_prepare();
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

void tracer_start(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, start_once);
}
