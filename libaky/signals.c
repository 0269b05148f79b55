#include "libaky/signals.h"

#include "libaky/platform.h"
#include "libaky/tracer.h"

#include <errno.h>
#include <signal.h>

/* SimGrid handles SIGSEGV on a stack too small for a chain of one handler for each rank. */
static const int fatal_signals[] = {
    SIGTERM, SIGINT, SIGHUP, SIGXCPU, SIGABRT,
#if !SIMULATED
    SIGSEGV,
#endif
};

static struct sigaction previous[NSIG];

static void handle(int number, siginfo_t *info, void *context)
{
    int program_errno = errno;
    const struct sigaction *next = &previous[number];
    tracer_save_at_end(false);
    /* The handlers that libraries have for a crash print a backtrace, then die. */
    if (next->sa_handler == SIG_DFL || number == SIGSEGV || number == SIGABRT)
        tracer_wait_for_other_ranks();
    errno = program_errno;
    if (next->sa_handler == SIG_DFL) {
        sigaction(number, next, NULL);
        raise(number);
    } else if (next->sa_flags & SA_SIGINFO) {
        next->sa_sigaction(number, info, context);
    } else {
        next->sa_handler(number);
    }
}

void signals_install(void)
{
    for (size_t i = 0; i < sizeof fatal_signals / sizeof *fatal_signals; i++) {
        int number = fatal_signals[i];
        if (sigaction(number, NULL, &previous[number]) != 0 || previous[number].sa_handler == SIG_IGN)
            continue;
        struct sigaction action = previous[number];
        action.sa_sigaction = handle;
        action.sa_flags |= SA_SIGINFO;
        sigaction(number, &action, NULL);
    }
}
