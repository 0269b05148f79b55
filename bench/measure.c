/* usage: measure COMMAND... Runs it, then adds "CPU-SECONDS WALL-SECONDS PEAK-KIB" to standard error. */
#include <stdio.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

static double seconds(struct timeval time)
{
    return (double)time.tv_sec + (double)time.tv_usec / 1e6;
}

static double now(void)
{
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec + (double)time.tv_nsec / 1e9;
}

int main(int argc, char **argv)
{
    double start = now();
    pid_t child = argc > 1 ? fork() : -1;
    if (!child) {
        execvp(argv[1], argv + 1);
        perror(argv[1]);
        return 127;
    }
    int status;
    struct rusage usage;
    if (child < 0 || wait4(child, &status, 0, &usage) < 0)
        return 127;
    fprintf(stderr, "%.4f %.4f %ld\n", seconds(usage.ru_utime) + seconds(usage.ru_stime), now() - start,
            usage.ru_maxrss);
    return WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
}
