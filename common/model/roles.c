#include "common/model/roles.h"

#include <fnmatch.h>
#include <stdio.h>
#include <string.h>

#include "common/base/mem.h"

const char *const role_keys[ROLES + 1] = {"work", "mpi", "sync",   "idle", "device",
                                          "copy", "io",  "tracer", "none"};
const char *const role_words[ROLES] = {"work", "MPI", "sync", "idle", "device", "copy", "I/O", "tracer"};

struct name_rule {
    const char
        *pattern; /* As the shell matches file names. Where case matters, it starts with no wildcard. */
    enum time_role role;
    enum construct construct;
};

/* In each table the first match wins. This one is for the names of functions. */
static const struct name_rule function_rules[] = {
    {"pthread_barrier_wait", ROLE_SYNC, CONSTRUCT_BARRIER},
    {"pthread_join", ROLE_SYNC, CONSTRUCT_JOIN},
    {"pthread_*_unlock", ROLE_SYNC, CONSTRUCT_NONE},
    {"pthread_*lock", ROLE_SYNC, CONSTRUCT_LOCK},
    {"pthread_*", ROLE_SYNC, CONSTRUCT_NONE},
    {"omp_set_*lock", ROLE_SYNC, CONSTRUCT_LOCK},
    {"omp_*lock", ROLE_SYNC, CONSTRUCT_NONE},
    {"cu[A-Z]*Synchronize*", ROLE_DEVICE, CONSTRUCT_GPU_WAIT},
    {"cuda[A-Z]*Synchronize*", ROLE_DEVICE, CONSTRUCT_GPU_WAIT},
    {"hip[A-Z]*Synchronize*", ROLE_DEVICE, CONSTRUCT_GPU_WAIT},
    {"cudaMemcpy", ROLE_DEVICE, CONSTRUCT_GPU_WAIT},
    {"hipMemcpy", ROLE_DEVICE, CONSTRUCT_GPU_WAIT},
    {"clFinish", ROLE_DEVICE, CONSTRUCT_GPU_WAIT},
    {"clWaitForEvents", ROLE_DEVICE, CONSTRUCT_GPU_WAIT},
    {"c[ul][A-Z]*", ROLE_DEVICE, CONSTRUCT_NONE},
    {"cuda[A-Z]*", ROLE_DEVICE, CONSTRUCT_NONE},
    {"hip[A-Z]*", ROLE_DEVICE, CONSTRUCT_NONE},
};

/* For the words after "OpenMP" or "!$omp", in any case. */
static const struct name_rule openmp_rules[] = {
    {"*barrier*", ROLE_SYNC, CONSTRUCT_BARRIER},   {"*taskwait*", ROLE_SYNC, CONSTRUCT_NONE},
    {"*taskyield*", ROLE_SYNC, CONSTRUCT_NONE},    {"*release*mutex*", ROLE_SYNC, CONSTRUCT_NONE},
    {"*mutex*", ROLE_SYNC, CONSTRUCT_LOCK},        {" critical", ROLE_WORK, CONSTRUCT_CRITICAL},
    {"?parallel*", ROLE_WORK, CONSTRUCT_PARALLEL}, {"?implicit task", ROLE_WORK, CONSTRUCT_IMPLICIT_TASK},
};

/* The states of EZTrace 1, as whole names. */
static const struct name_rule eztrace_rules[] = {
    {"Blocked on a barrier", ROLE_SYNC, CONSTRUCT_BARRIER},
    {"Blocked on a*lock", ROLE_SYNC, CONSTRUCT_LOCK},
    {"Blocked on a mutex", ROLE_SYNC, CONSTRUCT_LOCK},
    {"Blocked on a *", ROLE_SYNC, CONSTRUCT_NONE},
    {"Blocked", ROLE_SYNC, CONSTRUCT_NONE},
    {"GOMP_*Barrier", ROLE_SYNC, CONSTRUCT_BARRIER},
    {"GOMP_TaskWait", ROLE_SYNC, CONSTRUCT_NONE},
    {"Creating an OpenMP Task", ROLE_SYNC, CONSTRUCT_NONE},
    {"EZTrace Flush", ROLE_TRACER, CONSTRUCT_NONE},
    {"stdio_*read*", ROLE_IO, CONSTRUCT_NONE},
    {"stdio_*write*", ROLE_IO, CONSTRUCT_NONE},
    {"stdio_lseek", ROLE_IO, CONSTRUCT_NONE},
};

/* Where Python's threads block, as whole names: first those of PyTorch's profiler, then VizTracer's. */
static const struct name_rule python_rules[] = {
    {"threading.py(*): wait", ROLE_SYNC, CONSTRUCT_SLEEP},
    {"threading.py(*): _wait_for_tstate_lock", ROLE_SYNC, CONSTRUCT_SLEEP},
    {"selectors.py(*): select", ROLE_SYNC, CONSTRUCT_SLEEP},
    {"<built-in function sleep>", ROLE_SYNC, CONSTRUCT_SLEEP},
    {"<built-in function select>", ROLE_SYNC, CONSTRUCT_SLEEP},
    {"<built-in method acquire of _thread.*", ROLE_SYNC, CONSTRUCT_SLEEP},
    {"<built-in method get of _queue.SimpleQueue *", ROLE_SYNC, CONSTRUCT_SLEEP},
    {"<built-in method poll of select.*", ROLE_SYNC, CONSTRUCT_SLEEP},
    {"time.sleep", ROLE_SYNC, CONSTRUCT_SLEEP},
    {"select.select", ROLE_SYNC, CONSTRUCT_SLEEP},
    {"select.*poll.poll", ROLE_SYNC, CONSTRUCT_SLEEP},
    {"_thread.*[Ll]ock.acquire", ROLE_SYNC, CONSTRUCT_SLEEP},
    {"_queue.SimpleQueue.get", ROLE_SYNC, CONSTRUCT_SLEEP},
};

static const char *const io_functions[] = {"open",  "close",  "read",  "write",  "fopen", "fclose",
                                           "fread", "fwrite", "pread", "pwrite", "lseek", "fsync"};

static bool starts_with(const char *text, const char *start)
{
    return !strncmp(text, start, strlen(start));
}

static void apply_rules(struct state_meaning *meaning, const struct name_rule *rules, size_t count,
                        const char *text, int flags)
{
    for (const struct name_rule *rule = rules; rule < rules + count; rule++)
        if ((flags || *rule->pattern == *text) && !fnmatch(rule->pattern, text, flags)) {
            meaning_set(meaning, rule->role, rule->construct);
            return;
        }
}

/* Takes "read" from "ssize_t read(int, void *, size_t) C". A name without a bracket is taken whole. */
static void copy_function_name(char *word, size_t size, const char *name)
{
    const char *end = strchrnul(name, '('), *start = *end ? end : name;
    while (start > name && !strchr(" \t*&", start[-1]))
        start--;
    snprintf(word, size, "%.*s", (int)MIN((size_t)(end - start), size), start);
}

static bool is_shell(const char *name)
{
    return !strcmp(name, ".TAU application") || !strcmp(name, "Working") || starts_with(name, "[PTHREAD]");
}

static bool suggests_receiving(const char *name)
{
    return (strcasestr(name, "recv") && !strcasestr(name, "irecv")) || strcasestr(name, "wait") ||
           strcasestr(name, "mpi_test") || strcasestr(name, "blocking receive");
}

struct state_meaning meaning_by_name(const char *name)
{
    struct state_meaning meaning = {.sends = strcasestr(name, "send"), .receives = suggests_receiving(name)};
    char word[128];
    copy_function_name(word, sizeof word, name);
    if (is_shell(name)) {
        meaning.construct = CONSTRUCT_SHELL;
        meaning.gpu_role = ROLE_IDLE;
    } else if (!strcmp(name, "COMPUTE IDLE")) { /* Score-P's and VampirTrace's, on a GPU. */
        meaning.gpu_role = ROLE_IDLE;
    } else if (!strcmp(name, "buffer flush") || !strcmp(name, "measurement off")) { /* Our own names. */
        meaning_set(&meaning, ROLE_TRACER, *name == 'm' ? CONSTRUCT_TRACING_OFF : CONSTRUCT_NONE);
        meaning.gpu_role = ROLE_NONE;
    } else if (starts_with(word, "OpenMP") || starts_with(word, "!$omp")) {
        *strchrnul(word, '@') = 0; /* The name of a source file follows. */
        apply_rules(&meaning, openmp_rules, COUNT_OF(openmp_rules),
                    word + strlen(*word == '!' ? "!$omp" : "OpenMP"), FNM_CASEFOLD);
    } else if (strcasestr(name, "nccl") || strcasestr(name, "rccl")) {
        meaning.construct = CONSTRUCT_COMMUNICATION_KERNEL;
    } else {
        apply_rules(&meaning, function_rules, COUNT_OF(function_rules), word, 0);
        apply_rules(&meaning, eztrace_rules, COUNT_OF(eztrace_rules), name, 0);
    }
    apply_rules(&meaning, python_rules, COUNT_OF(python_rules), name, 0);
    for (size_t i = 0; i < COUNT_OF(io_functions); i++)
        if (!strcmp(word, io_functions[i]))
            meaning.role = ROLE_IO;
    return meaning;
}

void meaning_set(struct state_meaning *meaning, enum time_role role, enum construct construct)
{
    if (meaning->construct == CONSTRUCT_MPI_CALL)
        return;
    meaning->role = (uint8_t)role;
    meaning->construct = (uint8_t)construct;
}

void meaning_set_mpi_call(struct state_meaning *meaning)
{
    meaning_set(meaning, ROLE_MPI, CONSTRUCT_MPI_CALL);
}

enum gpu_library gpu_library_of(const char *call)
{
    return !strncmp(call, "hip", 3)  ? GPU_LIBRARY_HIP
           : !strncmp(call, "cl", 2) ? GPU_LIBRARY_OPENCL
                                     : GPU_LIBRARY_CUDA;
}
