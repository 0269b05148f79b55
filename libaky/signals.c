#include "libaky/signals.h"

#include "libaky/saving.h"

#include <errno.h>
#include <signal.h>

/* Not SIGPIPE, SIGALRM or the user's signals: libraries take those over only if nobody handles them.
 * SimGrid handles SIGSEGV on a stack too small for a chain of one handler for each rank. */
static const int fatal_signals[] = {
    SIGTERM, SIGINT, SIGHUP, SIGQUIT, SIGXCPU, SIGABRT, SIGFPE, SIGBUS, SIGILL,
#if !SIMULATED
    SIGSEGV,
#endif
};

static struct sigaction previous[NSIG];

static bool is_crash(int number)
{
    return number == SIGSEGV || number == SIGBUS || number == SIGFPE || number == SIGILL || number == SIGABRT;
}

/* Whether libaky's handler runs on the alternate stack although the program's would not. */
static bool changes_stack(int number)
{
    return number == SIGSEGV && !(previous[number].sa_flags & SA_ONSTACK);
}

/* Steps aside, so that the signal has the effect that it has with no tracer. `info` may be NULL. */
static void deliver_again(int number, const siginfo_t *info)
{
    sigaction(number, &previous[number], NULL);
    /* A real fault happens again when the handler returns, and so keeps its address. */
    if (number != SIGSEGV || !info || info->si_code <= 0 || previous[number].sa_handler == SIG_DFL)
        raise(number);
}

static void handle(int number, siginfo_t *info, void *context)
{
    int program_errno = errno;
    const struct sigaction *next = &previous[number];
    struct sigaction current;
    sigaction(number, NULL, &current);
    /* A later handler may call the one that it replaced. It would not have called the default action. */
    bool installed = current.sa_sigaction == handle;
    bool dies = next->sa_handler == SIG_DFL && (installed || is_crash(number));
    saving_at_end(false);
    /* The handlers that libraries have for a crash print a backtrace, then die. */
    if (dies || is_crash(number))
        saving_wait_for_other_ranks();
    errno = program_errno;
    if (dies || (installed && changes_stack(number)))
        deliver_again(number, current.sa_flags & SA_SIGINFO ? info : NULL);
    else if (next->sa_handler == SIG_DFL)
        return;
    else if (next->sa_flags & SA_SIGINFO)
        next->sa_sigaction(number, info, context);
    else
        next->sa_handler(number);
}

void signals_install(void)
{
    for (size_t i = 0; i < sizeof fatal_signals / sizeof *fatal_signals; i++) {
        int number = fatal_signals[i];
        if (sigaction(number, NULL, &previous[number]) != 0 || previous[number].sa_handler == SIG_IGN)
            continue;
        struct sigaction action = previous[number];
        action.sa_sigaction = handle;
        if (changes_stack(number))
            action.sa_flags = SA_ONSTACK;
        else if (previous[number].sa_handler == SIG_DFL)
            action.sa_flags = 0;
        action.sa_flags |= SA_SIGINFO;
        sigaction(number, &action, NULL);
    }
}
