// Error handlers that do not return, and calls on other stacks. Its argument names the scene.
#include <aky.h>
#include <mpi.h>

#include <csetjmp>
#include <csignal>
#include <string>
#include <sys/mman.h>
#include <ucontext.h>
#include <unistd.h>

static std::string scene;
static std::jmp_buf target;
static ucontext_t outer, inner;
static int value;

static void barrier(int = 0)
{
    MPI_Barrier(MPI_COMM_SELF);
}

static void handle(MPI_Comm *, int *, ...)
{
    if (scene == "jump")
        std::longjmp(target, 1);
    else if (scene == "signal")
        std::raise(SIGUSR1);
    else if (scene == "switch")
        swapcontext(&outer, &inner);
    else
        throw 1;
}

static void fail()
{
    try {
        if (scene == "plain")
            MPI_Comm_call_errhandler(MPI_COMM_WORLD, MPI_ERR_ARG);
        else if (scene == "broadcast")
            MPI_Bcast(&value, -1, MPI_INT, 0, MPI_COMM_WORLD);
        else if (scene == "receive")
            MPI_Irecv(&value, -1, MPI_INT, 0, 0, MPI_COMM_WORLD, new MPI_Request);
        else if (!setjmp(target))
            MPI_Send(&value, -1, MPI_INT, 0, 0, MPI_COMM_WORLD);
    } catch (int) {
    }
}

static void below(int levels, void (*function)())
{
    volatile char room[4096];
    room[0] = 0;
    levels ? below(levels - 1, function) : function();
}

static void exchange()
{
    if (scene == "broadcast")
        MPI_Bcast(&value, 1, MPI_INT, 0, MPI_COMM_WORLD);
    else
        MPI_Sendrecv_replace(&value, 1, MPI_INT, 0, 0, 0, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
}

static void prepare(void (*function)(), void *stack, size_t size)
{
    getcontext(&inner);
    inner.uc_stack = {stack, 0, size};
    inner.uc_link = &outer;
    makecontext(&inner, function, 0);
}

int main(int, char **argv)
{
    scene = argv[1];
    MPI_Errhandler handler;
    MPI_Init(nullptr, nullptr);
    MPI_Comm_create_errhandler(handle, &handler);
    MPI_Comm_set_errhandler(MPI_COMM_WORLD, handler);

    char near[1 << 18];
    void *far = mmap(nullptr, sizeof near, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    stack_t stack = {near, 0, sizeof near};
    struct sigaction action = {};
    action.sa_handler = barrier;
    action.sa_flags = SA_ONSTACK;
    sigaltstack(&stack, nullptr);
    sigaction(SIGUSR1, &action, nullptr);
    prepare(
        scene == "freed" ? fail : [] { barrier(); }, far, sizeof near);

    if (scene == "probe")
        aky_begin("try");
    if (scene == "freed")
        swapcontext(&outer, &inner);
    else if (scene == "higher")
        below(20, fail);
    else
        fail();
    munmap(far, sizeof near);
    if (scene == "probe")
        aky_end("try");
    usleep(200000);
    scene == "deeper" ? below(20, exchange) : exchange();
    return MPI_Finalize();
}
