/* Saves the trace before the calls that end a program without running its destructors. */
#include "libaky/saving.h"

#include <dlfcn.h>
#include <errno.h>
#include <stdarg.h>
#include <stdlib.h>

static struct {
    int (*execve)(const char *, char *const[], char *const[]);
    int (*execvpe)(const char *, char *const[], char *const[]);
    int (*fexecve)(int, char *const[], char *const[]);
    int (*execveat)(int, const char *, char *const[], char *const[], int); /* NULL before glibc 2.34. */
    void (*exit)(int) __attribute__((noreturn));
} real;

/* Ahead of need, since dlsym is not safe in a signal handler or after vfork. */
__attribute__((constructor)) static void find_real_functions(void)
{
    *(void **)&real.execve = dlsym(RTLD_NEXT, "execve");
    *(void **)&real.execvpe = dlsym(RTLD_NEXT, "execvpe");
    *(void **)&real.fexecve = dlsym(RTLD_NEXT, "fexecve");
    *(void **)&real.execveat = dlsym(RTLD_NEXT, "execveat");
    *(void **)&real.exit = dlsym(RTLD_NEXT, "_exit");
}

/* If an exec then fails, tracing goes on. */
static void prepare_to_end(bool complete)
{
    /* Another library's constructor may come before the one above. */
    if (!real.exit)
        find_real_functions();
    saving_at_end(complete && !tracer.in_mpi);
}

EXPORT int execve(const char *path, char *const argv[], char *const envp[])
{
    prepare_to_end(true);
    return real.execve(path, argv, envp);
}

EXPORT int execvpe(const char *file, char *const argv[], char *const envp[])
{
    prepare_to_end(true);
    return real.execvpe(file, argv, envp);
}

EXPORT int fexecve(int fd, char *const argv[], char *const envp[])
{
    prepare_to_end(true);
    return real.fexecve(fd, argv, envp);
}

EXPORT int execveat(int fd, const char *path, char *const argv[], char *const envp[], int flags)
{
    prepare_to_end(true);
    if (real.execveat)
        return real.execveat(fd, path, argv, envp, flags);
    errno = ENOSYS;
    return -1;
}

EXPORT int execv(const char *path, char *const argv[])
{
    return execve(path, argv, environ);
}

EXPORT int execvp(const char *file, char *const argv[])
{
    return execvpe(file, argv, environ);
}

/* `first` and what follows in `rest` end with NULL, and then with the environment if `has_environment`. */
static int exec_list(int (*exec)(const char *, char *const[], char *const[]), const char *path,
                     const char *first, va_list *rest, bool has_environment)
{
    size_t count = 0;
    va_list copy;
    va_copy(copy, *rest);
    for (const char *next = first; next; next = va_arg(copy, const char *))
        count++;
    va_end(copy);
    char **argv = __builtin_alloca((count + 1) * sizeof *argv);
    argv[0] = (char *)first;
    for (size_t i = 1; i <= count; i++)
        argv[i] = va_arg(*rest, char *);
    return exec(path, argv, has_environment ? va_arg(*rest, char **) : environ);
}

#define EXEC_LIST(name, exec, has_environment)                           \
    EXPORT int name(const char *path, const char *arg, ...)              \
    {                                                                    \
        va_list rest;                                                    \
        va_start(rest, arg);                                             \
        int result = exec_list(exec, path, arg, &rest, has_environment); \
        va_end(rest);                                                    \
        return result;                                                   \
    }

EXEC_LIST(execl, execve, false)
EXEC_LIST(execle, execve, true)
EXEC_LIST(execlp, execvpe, false)

/* A status other than 0 is how a handler ends a run that was cut short. */
EXPORT void _exit(int status)
{
    prepare_to_end(status == 0);
    saving_wait_for_other_ranks();
    real.exit(status);
}

EXPORT void _Exit(int status)
{
    _exit(status);
}
