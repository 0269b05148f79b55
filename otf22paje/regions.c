#include "otf22paje/regions.h"

enum {
    REGION_PARALLEL = 5,
    REGION_CRITICAL = 12,
    REGION_ATOMIC = 14,
    REGION_BARRIER = 15,
    REGION_IMPLICIT_BARRIER = 16,
    REGION_FLUSH = 17,
    REGION_ORDERED = 18,
    REGION_TASK_CREATE = 21,
    REGION_TASK_WAIT = 22,
    REGION_FILE_IO = 27,
    REGION_DATA_TRANSFER = 30,
    REGION_ARTIFICIAL = 31,
    REGION_THREAD_CREATE = 32,
    REGION_THREAD_WAIT = 33,
    REGION_FILE_IO_METADATA = 38,
};

enum {
    PARADIGM_CUDA = 5,
    PARADIGM_MEASUREMENT_SYSTEM = 6,
    PARADIGM_OPENACC = 18,
    PARADIGM_OPENCL = 19,
    PARADIGM_NONE = 22,
    PARADIGM_HIP = 23,
};

/* A role of a region that is not listed here leaves the meaning to the name. */
static const struct region_rule {
    uint8_t region_role, role, construct;
} region_rules[] = {
    {REGION_BARRIER, ROLE_SYNC, CONSTRUCT_BARRIER},
    {REGION_IMPLICIT_BARRIER, ROLE_SYNC, CONSTRUCT_BARRIER},
    {REGION_CRITICAL, ROLE_SYNC, CONSTRUCT_LOCK},
    {REGION_ATOMIC, ROLE_SYNC, CONSTRUCT_NONE},
    {REGION_ORDERED, ROLE_SYNC, CONSTRUCT_NONE},
    {REGION_FLUSH, ROLE_SYNC, CONSTRUCT_NONE},
    {REGION_TASK_CREATE, ROLE_SYNC, CONSTRUCT_NONE},
    {REGION_TASK_WAIT, ROLE_SYNC, CONSTRUCT_NONE},
    {REGION_THREAD_CREATE, ROLE_SYNC, CONSTRUCT_NONE},
    {REGION_THREAD_WAIT, ROLE_SYNC, CONSTRUCT_JOIN},
    {REGION_FILE_IO, ROLE_IO, CONSTRUCT_NONE},
    {REGION_FILE_IO_METADATA, ROLE_IO, CONSTRUCT_NONE},
    {REGION_PARALLEL, ROLE_WORK, CONSTRUCT_PARALLEL},
};

static const struct region_rule *rule_of(struct region_kind kind)
{
    for (size_t i = 0; i < COUNT_OF(region_rules); i++)
        if (region_rules[i].region_role == kind.role)
            return &region_rules[i];
    return NULL;
}

bool region_is_of_gpu_library(struct region_kind kind)
{
    return kind.paradigm == PARADIGM_CUDA || kind.paradigm == PARADIGM_HIP ||
           kind.paradigm == PARADIGM_OPENCL || kind.paradigm == PARADIGM_OPENACC;
}

void region_mean_on_thread(struct value *value, struct region_kind kind)
{
    struct state_meaning *meaning = &value->meaning;
    const struct region_rule *rule = rule_of(kind);
    if (kind.paradigm == PARADIGM_MPI && kind.role == REGION_ARTIFICIAL)
        meaning_set(meaning, ROLE_WORK, CONSTRUCT_SHELL); /* Score-P's PARALLEL, from Init to Finalize. */
    else if (kind.paradigm == PARADIGM_MPI)
        meaning_set_mpi_call(meaning);
    else if (kind.paradigm == PARADIGM_MEASUREMENT_SYSTEM)
        meaning_set(meaning, ROLE_TRACER, meaning->construct);
    else if (region_is_of_gpu_library(kind))
        meaning_set(meaning, ROLE_DEVICE, meaning->construct);
    else if (kind.paradigm == PARADIGM_NONE &&
             kind.role == REGION_ARTIFICIAL) /* Only our own archives have these two. */
        meaning_set(meaning, ROLE_IDLE, CONSTRUCT_NONE);
    else if (kind.paradigm == PARADIGM_NONE && kind.role == REGION_DATA_TRANSFER)
        meaning_set(meaning, ROLE_COPY, CONSTRUCT_NONE);
    else if (rule)
        meaning_set(meaning, rule->role, rule->construct);
    else if (meaning->role == ROLE_DEVICE) /* A kernel of the same name may have come first. */
        meaning->role = meaning_by_name(value->name).role;
    if (kind.role == REGION_TASK)
        meaning_set(meaning, meaning->role, CONSTRUCT_TASK);
}

void region_mean_on_gpu(struct value *value, struct region_kind kind)
{
    const struct region_rule *rule = rule_of(kind);
    if (kind.role == REGION_DATA_TRANSFER)
        value->meaning.gpu_role = ROLE_COPY;
    else if ((rule && rule->role == ROLE_SYNC) || kind.role == REGION_ARTIFICIAL ||
             kind.paradigm == PARADIGM_MEASUREMENT_SYSTEM)
        value->meaning.gpu_role = ROLE_IDLE;
}
