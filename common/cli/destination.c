#include "common/cli/destination.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "common/io/files.h"

enum {
    MAX_LINKS = 40
};

/* For the signal handler. Changed only while signals are blocked, or to NULL. */
static char *volatile unfinished;

static void remove_unfinished(void)
{
    const char *path = unfinished;
    if (path)
        unlink(path);
}

static void on_signal(int number)
{
    remove_unfinished();
    signal(number, SIG_DFL);
    raise(number);
}

_Noreturn void mem_exhausted(void)
{
    remove_unfinished();
    fprintf(stderr, "%s: out of memory\n", program_invocation_short_name);
    _exit(1);
}

static void catch_signals(void)
{
    static const int endings[] = {SIGHUP,  SIGINT,  SIGQUIT, SIGTERM, SIGPIPE,
                                  SIGALRM, SIGUSR1, SIGUSR2, SIGXCPU};
    struct sigaction before;
    for (size_t i = 0; i < COUNT_OF(endings); i++)
        if (!sigaction(endings[i], NULL, &before) && before.sa_handler == SIG_DFL)
            signal(endings[i], on_signal);
}

/* Writing goes through a link, even one to a file that is yet to be, as a shell's > does. */
static char *follow_links(const char *start)
{
    char *path = mem_printf("%s", start), target[PATH_MAX];
    ssize_t length;
    for (int i = 0; i < MAX_LINKS && (length = readlink(path, target, sizeof target)) > 0; i++) {
        int folder = target[0] == '/' ? 0 : (int)(path_base(path) - path);
        char *next = mem_printf("%.*s%.*s", folder, path, (int)length, target);
        free(path);
        path = next;
    }
    return path;
}

static int open_beside(struct destination *destination, mode_t mode)
{
    const char *path = destination->path;
    char *temporary = mem_printf("%.*s.topaje-XXXXXX", (int)(path_base(path) - path), path);
    sigset_t all, before;
    sigfillset(&all);
    pthread_sigmask(SIG_BLOCK, &all, &before);
    catch_signals();
    destination->descriptor = mkostemp(temporary, O_CLOEXEC);
    int error = destination->descriptor < 0 ? errno : 0;
    if (error) {
        free(temporary);
        free(destination->path);
    } else {
        unfinished = temporary;
        fchmod(destination->descriptor, mode);
    }
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    return error;
}

int destination_open(struct destination *destination, const char *path)
{
    *destination = (struct destination){.descriptor = STDOUT_FILENO};
    signal(SIGXFSZ, SIG_IGN); /* So that a limit on file size is a failed write. */
    if (!path || !strcmp(path, "-") || !strcmp(path, "/dev/stdout"))
        return 0;
    struct stat status;
    bool exists = !stat(path, &status);
    if (exists && !S_ISREG(status.st_mode)) {
        destination->descriptor = open(path, O_WRONLY | O_CLOEXEC);
        return destination->descriptor < 0 ? errno : 0;
    }
    if (exists ? access(path, W_OK) != 0 : errno != ENOENT)
        return errno;
    mode_t mask = umask(0);
    umask(mask);
    destination->path = follow_links(path);
    return open_beside(destination, exists ? status.st_mode & 0777 : 0666 & ~mask);
}

int destination_close(struct destination *destination, bool keep)
{
    int error = close(destination->descriptor) ? errno : 0;
    char *temporary = unfinished;
    if (!temporary)
        return error;
    if (keep && !error && rename(temporary, destination->path))
        error = errno;
    if (!keep || error)
        unlink(temporary);
    unfinished = NULL;
    free(temporary);
    free(destination->path);
    return error;
}
