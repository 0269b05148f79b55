/* An OpenMP program with one planted cause of lost time, which its argument names. It sleeps in place of
 * computing, so that its times hardly depend on the machine's load. */
#include <omp.h>
#include <string.h>
#include <unistd.h>

enum {
    LONG_MICROSECONDS = 400000,
    SHORT_MICROSECONDS = 1000,
};

int main(int argc, char **argv)
{
    const char *cause = argc > 1 ? argv[1] : "";
    for (int round = 0; round < 3; round++) {
#pragma omp parallel num_threads(3)
        {
            usleep(!strcmp(cause, "imbalance") && omp_get_thread_num() == 2 ? LONG_MICROSECONDS
                                                                            : SHORT_MICROSECONDS);
#pragma omp barrier
            for (int turn = 0; turn < 10 && !strcmp(cause, "lock"); turn++) {
#pragma omp critical
                usleep(LONG_MICROSECONDS / 20);
                usleep(SHORT_MICROSECONDS); /* This lets another thread in. */
            }
        }
        if (!strcmp(cause, "serial"))
            usleep(LONG_MICROSECONDS);
    }
    return 0;
}
