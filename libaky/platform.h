/* What differs between a real machine and SimGrid's SMPI (AKY_SMPI). SMPI runs all ranks in one process,
 * each with its own copy of the program, and so of this library's variables. */
#ifndef LIBAKY_PLATFORM_H
#define LIBAKY_PLATFORM_H

#include <stdint.h>
#include <stdio.h>
#include <time.h>
#include <unistd.h>

#define EXPORT __attribute__((visibility("default")))
#define UNLIKELY(condition) __builtin_expect(!!(condition), 0)
#define NANOSECONDS UINT64_C(1000000000)

static inline uint64_t platform_real_time(void)
{
    struct timespec now;
    clock_gettime(CLOCK_REALTIME, &now);
    return (uint64_t)now.tv_sec * NANOSECONDS + (uint64_t)now.tv_nsec;
}

static inline void platform_sleep_ms(uint64_t ms)
{
    struct timespec span = {(time_t)(ms / 1000), (long)(ms % 1000 * 1000000)};
    nanosleep(&span, NULL);
}

#ifdef AKY_SMPI
#include <simgrid/engine.h>
#include <simgrid/host.h>
#include <smpi/smpi.h>

#define SIMULATED 1
#define PER_THREAD

static inline uint64_t platform_time(void)
{
    /* Called for its effect: it charges the computation since the last MPI call to the simulated clock. */
    smpi_rastro_timestamp();
    return (uint64_t)(simgrid_get_clock() * 1e9 + 0.5);
}

static inline void platform_host(char *name, size_t size)
{
    snprintf(name, size, "%s", sg_host_self_get_name());
}
#else
#define SIMULATED 0
#define PER_THREAD _Thread_local __attribute__((tls_model("initial-exec")))

/* Nanoseconds since the epoch. */
static inline uint64_t platform_time(void)
{
    return platform_real_time();
}

static inline void platform_host(char *name, size_t size)
{
    if (gethostname(name, size) != 0)
        snprintf(name, size, "unknown");
    name[size - 1] = '\0';
}
#endif

#endif
