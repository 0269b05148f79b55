#include "libaky/tracer.h"

#include <string.h>
#include <sys/stat.h>

struct tracer tracer;
PER_THREAD bool tracer_has_private_descriptors;

static struct {
    char line[PATH_MAX + 200];
    atomic_int length;      /* 0 once it is printed. */
    _Atomic pid_t pid;      /* That failed. A child must not print the line again. */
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
    bool may_print = !tracer_has_private_descriptors && failure.pid == getpid();
    int length = may_print ? atomic_exchange(&failure.length, 0) : 0;
    if (length && has_first_error_file() && write(STDERR_FILENO, failure.line, (size_t)length) < 0)
        return;
}

void tracer_stop(const char *subject, int error)
{
    if (atomic_exchange(&tracer.stopped, true))
        return;
    failure.pid = getpid();
    failure.length =
        snprintf(failure.line, sizeof failure.line, "libaky: %.*s: %s; tracing stops, the program goes on\n",
                 PATH_MAX, subject, strerror(error));
    tracer_print_failure();
}

bool tracer_owns_process(void)
{
    return tracer.pid == getpid();
}
