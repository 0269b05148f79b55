/* Preloaded after libaky, to stand in for what one machine cannot give:
 *   MOCK_HOST   the host's name
 *   MOCK_SKEW   seconds by which the real-time clock is off; it then also runs 10 % fast
 *   MOCK_DISK   bytes that fit in a file written with pwrite */
#include <dlfcn.h>
#include <errno.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/syscall.h>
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

ssize_t pwrite64(int fd, const void *bytes, size_t size, off64_t offset)
{
    const char *disk = getenv("MOCK_DISK");
    off64_t room = disk ? strtoll(disk, NULL, 10) - offset : (off64_t)size;
    if (room <= 0 && size) {
        errno = ENOSPC;
        return -1;
    }
    return syscall(SYS_pwrite64, fd, bytes, room < (off64_t)size ? (size_t)room : size, offset);
}
