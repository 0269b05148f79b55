/* The calls on the writer's descriptors. They go straight to the kernel: a preloaded library that follows
 * descriptors by number, such as an I/O profiler or a user-space file system, would take them for the
 * program's. Each returns -1 and sets errno on failure. */
#ifndef LIBAKY_DESCRIPTOR_H
#define LIBAKY_DESCRIPTOR_H

#include <fcntl.h>
#include <stdint.h>
#include <sys/syscall.h>
#include <sys/uio.h>
#include <unistd.h>

static inline int descriptor_open(const char *path, int flags)
{
    return (int)syscall(SYS_openat, AT_FDCWD, path, flags | O_CLOEXEC | O_LARGEFILE, 0666);
}

/* pwritev takes its offset in two halves on every architecture, unlike pwrite. */
static inline long descriptor_write_at(int fd, const char *bytes, size_t size, uint64_t offset)
{
    struct iovec piece = {(void *)bytes, size};
    return syscall(SYS_pwritev, fd, &piece, 1, (unsigned long)offset, (unsigned long)(offset >> 32));
}

static inline long descriptor_list(int fd, void *entries, size_t size)
{
    return syscall(SYS_getdents64, fd, entries, size);
}

static inline int descriptor_close(int fd)
{
    return (int)syscall(SYS_close, fd);
}

#endif
