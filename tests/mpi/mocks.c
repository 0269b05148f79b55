/* Preloaded after libaky, to stand in for what one machine cannot give:
 *   MOCK_HOST        the host's name
 *   MOCK_SKEW        seconds by which the real-time clock is off; it then also runs 10 % fast
 *   MOCK_DISK        bytes that fit in a trace file
 *   MOCK_SLOW_DISK   if set, making a trace file takes a second and a half
 *   MOCK_OLD_KERNEL  if set, there is no close_range */
#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <stdarg.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/syscall.h>
#include <sys/uio.h>
#include <sys/utsname.h>
#include <time.h>
#include <unistd.h>

/* The MPI library must go on seeing the real machine. */
static int is_libaky(void *caller)
{
    Dl_info info;
    return dladdr(caller, &info) && strstr(info.dli_fname, "libaky");
}

int gethostname(char *name, size_t size)
{
    struct utsname system;
    const char *mock = is_libaky(__builtin_return_address(0)) ? getenv("MOCK_HOST") : NULL;
    uname(&system);
    snprintf(name, size, "%s", mock ? mock : system.nodename);
    return 0;
}

int clock_gettime(clockid_t clock, struct timespec *time)
{
    static int64_t first;
    int result = (int)syscall(SYS_clock_gettime, clock, time);
    const char *skew = clock == CLOCK_REALTIME ? getenv("MOCK_SKEW") : NULL;
    if (!skew || !is_libaky(__builtin_return_address(0)))
        return result;
    int64_t now = time->tv_sec * 1000000000 + time->tv_nsec;
    if (!first)
        first = now;
    now += strtoll(skew, NULL, 10) * 1000000000 + (now - first) / 10;
    *time = (struct timespec){now / 1000000000, now % 1000000000};
    return result;
}

/* libaky writes with the system call pwritev, one piece at a time. */
long syscall(long number, ...)
{
    long (*real)(long, ...) = (long (*)(long, ...))dlsym(RTLD_NEXT, "syscall");
    long a[6];
    va_list arguments;
    va_start(arguments, number);
    for (int i = 0; i < 6; i++)
        a[i] = va_arg(arguments, long);
    va_end(arguments);
    const char *disk = number == SYS_pwritev ? getenv("MOCK_DISK") : NULL;
    if (number == SYS_close_range && getenv("MOCK_OLD_KERNEL")) {
        errno = ENOSYS;
        return -1;
    }
    if (number == SYS_openat && a[2] & O_CREAT && getenv("MOCK_SLOW_DISK"))
        usleep(1500000);
    if (!disk)
        return real(number, a[0], a[1], a[2], a[3], a[4], a[5]);
    struct iovec *given;
    memcpy((void *)&given, &a[1], sizeof a[1]);
    long room = strtol(disk, NULL, 10) - a[3];
    if (room <= 0) {
        errno = ENOSPC;
        return -1;
    }
    struct iovec piece = {given->iov_base, (size_t)room < given->iov_len ? (size_t)room : given->iov_len};
    return real(number, a[0], &piece, 1, a[3], a[4]);
}
