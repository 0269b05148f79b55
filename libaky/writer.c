#include "libaky/writer.h"

#include "libaky/tracer.h"

#include <errno.h>
#include <semaphore.h>
#include <signal.h>
#include <sys/syscall.h>

/* Linux 5.9 has these, and the headers of older systems lack them. */
#ifndef SYS_close_range
#define SYS_close_range 436
#endif
#ifndef CLOSE_RANGE_UNSHARE
#define CLOSE_RANGE_UNSHARE 2
#endif

static struct {
    pthread_mutex_t lock; /* Guards all the rest. Held by the thread whose job is running. */
    uint32_t holders;
    bool running;
    pthread_t thread;
    sem_t asked, done;
    void (*job)(void *); /* NULL asks the writer to end. */
    void *argument;
    void (*periodic_job)(void);
} writer = {.lock = PTHREAD_MUTEX_INITIALIZER};

/* What a thread gets back when it unlocks. */
struct thread_state {
    sigset_t signals;
    int cancel_state, program_errno;
};

/* A handler must not find the lock held by the thread that it interrupts, nor a cancelled thread keep it.
 * Returns false in a child process, which has no writer and may have a copy of the lock that is held. */
static bool lock(struct thread_state *state)
{
    if (!tracer_owns_process())
        return false;
    sigset_t all;
    sigfillset(&all);
    state->program_errno = errno;
    pthread_sigmask(SIG_SETMASK, &all, &state->signals);
    pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &state->cancel_state);
    pthread_mutex_lock(&writer.lock);
    return true;
}

static void unlock(const struct thread_state *state)
{
    pthread_mutex_unlock(&writer.lock);
    tracer_print_failure();
    pthread_setcancelstate(state->cancel_state, NULL);
    pthread_sigmask(SIG_SETMASK, &state->signals, NULL);
    errno = state->program_errno;
}

static struct timespec next_save_time(void)
{
    struct timespec time;
    timespec_get(&time, TIME_UTC);
    uint64_t nanoseconds = (uint64_t)time.tv_nsec + tracer.save_ms % 1000 * 1000000;
    time.tv_sec += (time_t)(tracer.save_ms / 1000 + nanoseconds / NANOSECONDS);
    time.tv_nsec = (long)(nanoseconds % NANOSECONDS);
    return time;
}

static void *serve(void *unused)
{
    tracer_has_private_descriptors = syscall(SYS_close_range, 0, ~0U, CLOSE_RANGE_UNSHARE) == 0;
    for (struct timespec save_time = next_save_time();;) {
        if ((tracer.save_ms ? sem_timedwait(&writer.asked, &save_time) : sem_wait(&writer.asked)) == 0) {
            if (!writer.job)
                return unused;
            writer.job(writer.argument);
            sem_post(&writer.done);
        } else if (errno == ETIMEDOUT) {
            writer.periodic_job();
            save_time = next_save_time();
        }
    }
}

void writer_hold(void (*periodic_job)(void))
{
    struct thread_state state;
    if (!lock(&state))
        return;
    /* The new thread inherits the mask of this one, and so takes none of the program's signals. */
    if (writer.holders++ == 0 && !SIMULATED) {
        writer.periodic_job = periodic_job;
        sem_init(&writer.asked, 0, 0);
        sem_init(&writer.done, 0, 0);
        writer.running = pthread_create(&writer.thread, NULL, serve, NULL) == 0;
    }
    unlock(&state);
}

/* If main calls pthread_exit, the process ends with its last thread. That must not be the writer, which
 * would run the exit handlers without the program's descriptors. */
void writer_release(void)
{
    struct thread_state state;
    if (!lock(&state))
        return;
    if (--writer.holders == 0 && writer.running) {
        writer.job = NULL;
        sem_post(&writer.asked);
        pthread_join(writer.thread, NULL);
        writer.running = false;
    }
    unlock(&state);
}

bool writer_run(void (*job)(void *), void *argument)
{
    struct thread_state state;
    if (!lock(&state))
        return false;
    if (writer.running) {
        writer.job = job;
        writer.argument = argument;
        sem_post(&writer.asked);
        while (sem_wait(&writer.done) != 0)
            continue;
    } else {
        job(argument);
    }
    unlock(&state);
    return true;
}
