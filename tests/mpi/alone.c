/* Programs with probes and no MPI that a tracer could harm, or that end in an unusual way. Each first records
 * the region "work". With -DUNTRACED it needs no libaky, and shows what must happen.
 * usage: alone NAME */
#include <aky.h>
#include <fcntl.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#ifdef UNTRACED
#define aky_begin(name) (void)(name)
#define aky_end(name) (void)(name)
#endif

enum {
    THREADS = 100,
    DESCRIPTORS = 64,
    PAGE = 1 << 16,
};

static void *work(void *name)
{
    aky_begin(name);
    aky_end(name);
    return NULL;
}

/* With saves in the background all the while, each open must give the lowest number. */
static void reuses_descriptors(void)
{
    int wrong = 0;
    for (int i = 0; i < 5000; i++) {
        for (int fd = 3; fd < 8; fd++)
            close(fd);
        wrong += open("own", O_WRONLY | O_CREAT | O_APPEND, 0666) != 3;
        work("again");
    }
    printf("%d wrong numbers, %ld bytes\n", wrong, (long)lseek(3, 0, SEEK_END));
}

/* The limit makes libaky want to complain. */
static void reuses_standard_error(void)
{
    close(STDERR_FILENO);
    int own = open("own", O_WRONLY | O_CREAT | O_TRUNC, 0666);
    setrlimit(RLIMIT_FSIZE, &(struct rlimit){20000, 20000});
    for (int i = 0; i < 5000; i++)
        work("again");
    printf("descriptor %d, %ld bytes\n", own, (long)lseek(own, 0, SEEK_END));
}

static pthread_barrier_t barrier;

static void *fill_a_buffer(void *unused)
{
    for (int i = 0; i < 100; i++)
        work("again");
    pthread_barrier_wait(&barrier);
    pthread_barrier_wait(&barrier);
    return unused;
}

/* The threads end, and so does the program, while it has no descriptor left. */
static void takes_all_descriptors(void)
{
    pthread_t threads[THREADS];
    int opened = 0;
    setrlimit(RLIMIT_NOFILE, &(struct rlimit){DESCRIPTORS, DESCRIPTORS});
    pthread_barrier_init(&barrier, NULL, THREADS + 1);
    for (int i = 0; i < THREADS; i++)
        pthread_create(&threads[i], NULL, fill_a_buffer, NULL);
    pthread_barrier_wait(&barrier);
    while (open("/dev/null", O_RDONLY) >= 0)
        opened++;
    pthread_barrier_wait(&barrier);
    for (int i = 0; i < THREADS; i++)
        pthread_join(threads[i], NULL);
    printf("%d files\n", opened);
}

static volatile int never;

static int recurse(const volatile char *caller) // NOLINT(misc-no-recursion)
{
    volatile char frame[4096];
    frame[0] = *caller;
    return never ? 0 : recurse(frame) + frame[0];
}

static void overflows(void)
{
    setrlimit(RLIMIT_STACK, &(struct rlimit){1 << 20, 1 << 20});
    recurse("");
}

static void *work_and_overflow(void *name)
{
    work(name);
    overflows();
    return NULL;
}

static void overflows_in_thread(void)
{
    pthread_t thread;
    pthread_create(&thread, NULL, work_and_overflow, "again");
    pthread_join(thread, NULL);
}

static void raises(void)
{
    const char *number = getenv("SIGNAL");
    raise(number ? (int)strtol(number, NULL, 10) : 0);
}

static char *page;

static void unprotect(int number, siginfo_t *info, void *context)
{
    (void)number, (void)context;
    stack_t stack;
    sigaltstack(NULL, &stack);
    if (info->si_addr != page || stack.ss_flags & SS_ONSTACK)
        _exit(9);
    mprotect(page, PAGE, PROT_WRITE);
}

static void handle_faults(void)
{
    sigaction(SIGSEGV, &(struct sigaction){.sa_sigaction = unprotect, .sa_flags = SA_SIGINFO}, NULL);
}

static void recovers(void)
{
    for (int i = 0; i < 3; i++) {
        page = mmap(NULL, PAGE, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
        *(volatile char *)page = 1;
        work("again");
    }
}

static void (*replaced)(int);

static void call_replaced(int number)
{
    if (replaced != SIG_DFL)
        replaced(number);
}

static void chains_handlers(void)
{
    replaced = signal(SIGTERM, call_replaced);
    raise(SIGTERM);
    work("again");
}

static void execs_with_list(void)
{
    execle("/bin/sh", "sh", "-c", "echo $0 $GIVEN", "zero", (char *)NULL, (char *[]){"GIVEN=given", NULL});
}

static void execs_from_path(void)
{
    execvp("echo", (char *[]){"echo", "found", NULL});
}

static void fails_to_exec(void)
{
    execl("./absent", "absent", (char *)NULL);
    perror("exec");
    work("again");
}

static void starts_a_child(void)
{
    pid_t child = vfork(); // NOLINT(clang-analyzer-security.insecureAPI.vfork)
    if (child == 0) {
        execlp("echo", "echo", "child", (char *)NULL);
        _exit(1);
    }
    waitpid(child, NULL, 0);
    work("again");
}

static void exits_at_once(void)
{
    _exit(0);
}

static void exits_quickly(void)
{
    quick_exit(3);
}

/* The last thread to end flushes standard output. */
static void ends_its_thread(void)
{
    printf("buffered\n");
    pthread_exit(NULL);
}

/* Twice each of the lengths from 1 to 63, with one start. */
static void has_many_names(void)
{
    for (size_t i = 0; i < 126; i++) {
        char name[64] = "";
        work(memset(name, 'x', i % 63 + 1));
    }
}

/* Killed once more has been written than a small buffer holds. */
static void is_killed(void)
{
    for (int i = 0; i < 200; i++)
        work("again");
    raise(SIGKILL);
}

#define SCENE(name, prepare) \
    {                        \
#name, prepare, name \
    }

static const struct scene {
    const char *name;
    void (*prepare)(void); /* Runs before the tracer starts. */
    void (*play)(void);
} scenes[] = {
    SCENE(reuses_descriptors, NULL),
    SCENE(reuses_standard_error, NULL),
    SCENE(takes_all_descriptors, NULL),
    SCENE(overflows, NULL),
    SCENE(overflows_in_thread, NULL),
    {"overflows_with_a_handler", handle_faults, overflows},
    SCENE(raises, NULL),
    SCENE(recovers, handle_faults),
    SCENE(chains_handlers, NULL),
    SCENE(execs_with_list, NULL),
    SCENE(execs_from_path, NULL),
    SCENE(fails_to_exec, NULL),
    SCENE(starts_a_child, NULL),
    SCENE(exits_at_once, NULL),
    SCENE(exits_quickly, NULL),
    SCENE(ends_its_thread, NULL),
    SCENE(has_many_names, NULL),
    SCENE(is_killed, NULL),
};

int main(int argc, char **argv)
{
    for (size_t i = 0; argc == 2 && i < sizeof scenes / sizeof *scenes; i++) {
        if (strcmp(scenes[i].name, argv[1]) != 0)
            continue;
        if (scenes[i].prepare)
            scenes[i].prepare();
        work("work");
        scenes[i].play();
        return 0;
    }
    return 2;
}
