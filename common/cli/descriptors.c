#include "common/cli/descriptors.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <string.h>
#include <unistd.h>

#include "common/base/scan.h"
#include "common/base/spill.h"
#include "common/io/files.h"

enum {
    MAX_LINKS = 40,
    COPIED_AT_ONCE = 1 << 16,
};

void hold_standard_descriptors(void)
{
    for (int descriptor = STDIN_FILENO; descriptor <= STDERR_FILENO; descriptor++)
        if (fcntl(descriptor, F_GETFD) < 0)
            open("/dev/null", (descriptor == STDIN_FILENO ? O_WRONLY : O_RDONLY) | O_CLOEXEC);
}

/* The process whose table of descriptors the path lies in, or 0. */
static uint64_t owner_of(const char *path)
{
    char *typed = path_folder(path), *folder = realpath(typed, NULL);
    const char *at = folder;
    uint64_t process = 0;
    bool in_table =
        folder && scan_literal(&at, "/proc/") && scan_unsigned(&at, &process) && text_ends_with(at, "/fd");
    free(typed);
    free(folder);
    return in_table ? process : 0;
}

/* Whether the path stands for a descriptor of any process. */
static bool is_descriptor_link(const char *path)
{
    return owner_of(path) != 0;
}

char *follow_links(const char *start)
{
    char *path = mem_printf("%s", start), target[PATH_MAX];
    ssize_t length;
    for (int i = 0;
         i < MAX_LINKS && (length = readlink(path, target, sizeof target)) > 0 && !is_descriptor_link(path);
         i++) {
        int folder = target[0] == '/' ? 0 : (int)(path_base(path) - path);
        char *next = mem_printf("%.*s%.*s", folder, path, (int)length, target);
        free(path);
        path = next;
    }
    return path;
}

int descriptor_named(const char *path)
{
    if (!path || !strcmp(path, "-") || !strcmp(path, "/dev/stdout"))
        return STDOUT_FILENO;
    char *followed = follow_links(path);
    const char *name = path_base(followed);
    uint64_t number, own = owner_of("/proc/self/fd/");
    bool named =
        scan_unsigned(&name, &number) && !*name && number <= INT_MAX && own && owner_of(followed) == own;
    free(followed);
    return named ? (int)number : -1;
}

bool is_written_in_place(const char *path)
{
    struct stat status;
    if (descriptor_named(path) >= 0)
        return true;
    char *target = follow_links(path);
    bool in_place = !stat(path, &status) && (!S_ISREG(status.st_mode) || is_descriptor_link(target));
    free(target);
    return in_place;
}

int open_in_place(const char *path)
{
    struct stat status;
    int inherited = descriptor_named(path);
    if (inherited < 0)
        return open(path,
                    O_WRONLY | O_CLOEXEC | (!stat(path, &status) && S_ISREG(status.st_mode) ? O_APPEND : 0));
    /* What the program has opened itself is closed on exec, and what it has inherited cannot be. */
    if (fcntl(inherited, F_GETFD) == 0)
        return fcntl(inherited, F_DUPFD_CLOEXEC, 0);
    errno = EBADF;
    return -1;
}

int copy_in_place(int from, const char *path)
{
    char bytes[COPIED_AT_ONCE];
    int to = open_in_place(path), error = to < 0 ? errno : 0;
    ssize_t size;
    for (off_t at = 0; !error && (size = pread(from, bytes, sizeof bytes, at)) != 0; at += size)
        error = size < 0 ? errno : write_all(to, bytes, (size_t)size);
    return to >= 0 && close(to) && !error ? errno : error;
}
