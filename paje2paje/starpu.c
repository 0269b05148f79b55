#include "paje2paje/starpu.h"

#include <ctype.h>
#include <string.h>

/* Any other state of a worker is a task. */
static const struct {
    const char *name;
    enum time_role role;
} worker_states[] = {
    {"Idle", ROLE_IDLE},
    {"Sleeping", ROLE_IDLE},
    {"FetchingInput", ROLE_COPY},
    {"PushingOutput", ROLE_COPY},
    {"Initializing", ROLE_SYNC},
    {"Deinitializing", ROLE_SYNC},
    {"Callback", ROLE_SYNC},
    {"Overhead", ROLE_SYNC},
    {"Scheduling", ROLE_SYNC},
    {"Progressing", ROLE_SYNC},
    {"Unpartitioning", ROLE_SYNC},
    {"Hypervisor", ROLE_SYNC},
    {"Building task", ROLE_SYNC},
    {"Submitting task", ROLE_SYNC},
    {"Throttling task submission", ROLE_SYNC},
    {"execute_on_all_wrapper", ROLE_SYNC},
};

void starpu_mean_type(struct type *type)
{
    if (type->kind == TYPE_STATE && !strcmp(type->name, "Worker State"))
        type->role = TYPE_IS_WORKER;
}

void starpu_mean_state(struct value *value)
{
    enum time_role role = ROLE_WORK;
    for (size_t i = 0; i < COUNT_OF(worker_states); i++)
        if (!strcmp(value->name, worker_states[i].name))
            role = worker_states[i].role;
    meaning_set(&value->meaning, role, CONSTRUCT_NONE);
    value->meaning.gpu_role = role == ROLE_SYNC ? ROLE_IDLE : (uint8_t)role;
}

/* The workers "1_CUDA0_0" and "1_CUDA0_1" are two streams of the GPU "1_CUDA0". */
const char *starpu_gpu_of_worker(struct defs *defs, const char *name)
{
    static const char *const kinds[] = {"CUDA", "OpenCL", "HIP"};
    for (size_t i = 0; i < COUNT_OF(kinds); i++) {
        const char *kind = strcasestr(name, kinds[i]), *number = kind ? kind + strlen(kinds[i]) : "";
        if (isdigit((unsigned char)*number))
            return defs_gpu_name(defs, name, (size_t)(number - name) + strspn(number, "0123456789"));
    }
    return NULL;
}
