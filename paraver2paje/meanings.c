#include "paraver2paje/meanings.h"

#include <string.h>

#include "common/base/scan.h"
#include "paraver2paje/extrae.h"

enum {
    STATE_TRACING_OFF = 14,
    VALUE_BURST_MODE = 2,
    VALUE_LOCK_REQUEST = 3,
};

enum {
    OVNI_THREAD_STATE = 4,
    OVNI_FLUSH = 7,
    COMPSS_TASK = 8000000,
    EXTRAE_FLUSH = 40000003,
    EXTRAE_TRACING_MODE = 40000018,
    EXTRAE_PARALLEL = 60000001,
    EXTRAE_BARRIER = 60000005,
    EXTRAE_NAMED_LOCK = 60000006,
    EXTRAE_UNNAMED_LOCK = 60000007,
    EXTRAE_PARALLEL_FUNCTION = 60000018,
    EXTRAE_TASK_FUNCTION = 60000023,
};

bool meanings_are_of_compss(const struct labels *labels)
{
    const struct declaration *tasks = labels_type(labels, COMPSS_TASK);
    return tasks && !strcmp(tasks->label, "Task");
}

enum type_role meanings_of_type(uint64_t type, bool of_compss)
{
    if (type == COMPSS_TASK && of_compss)
        return TYPE_IS_WORKER;
    if (type == EXTRAE_USER_FUNCTION)
        return TYPE_IS_FUNCTIONS;
    return type == EXTRAE_FIRST_CALLER ? TYPE_IS_CALLER : TYPE_IS_PLAIN;
}

/* Of CUDA, OpenCL and OpenACC, on the host. */
static bool is_gpu_call(uint64_t type)
{
    return type == 63000000 || type == 63000001 || type == 63500000 || type == 64000000 || type == 66000000;
}

bool meanings_tell_time(uint64_t type, bool of_compss)
{
    return type == EXTRAE_FLUSH || type == EXTRAE_TRACING_MODE || is_gpu_call(type) ||
           (type == COMPSS_TASK && of_compss);
}

static enum time_role role_of_state(uint64_t state)
{
    switch (state) {
    case EXTRAE_RUNNING:
        return ROLE_WORK;
    case 0: /* Idle */
    case 2: /* Not created */
        return ROLE_IDLE;
    case 12:
        return ROLE_IO;
    case 17:
        return ROLE_COPY;
    case STATE_TRACING_OFF:
    case 15: /* Others */
    case 18: /* Profiling */
    case 19: /* On-line analysis */
    case 24: /* Overhead */
        return ROLE_TRACER;
    default:
        break;
    }
    static const uint8_t of_mpi[] = {3, 4, 6, 8, 10, 11, 13, 16, 25, 26, 27, 28, 29};
    return state <= UINT8_MAX && memchr(of_mpi, (int)state, sizeof of_mpi) ? ROLE_MPI : ROLE_SYNC;
}

void meanings_set_state(struct value *value, uint64_t state, bool of_compss)
{
    enum time_role role = of_compss && state == EXTRAE_RUNNING ? ROLE_IDLE : role_of_state(state);
    enum construct construct = state == STATE_TRACING_OFF ? CONSTRUCT_TRACING_OFF : CONSTRUCT_NONE;
    meaning_set(&value->meaning, role,
                strcasecmp(value->name, "Not created") ? construct : CONSTRUCT_NOT_CREATED);
    value->meaning.gpu_role = role == ROLE_WORK || role == ROLE_COPY ? (uint8_t)role : ROLE_IDLE;
}

void meanings_set_event(struct value *value, uint64_t type, uint64_t number, bool of_compss)
{
    struct state_meaning *meaning = &value->meaning;
    meaning->gpu_role = ROLE_NONE;
    if (type == EXTRAE_FLUSH || (type == OVNI_FLUSH && !strcmp(value->name, "Flushing")))
        meaning_set(meaning, ROLE_TRACER, CONSTRUCT_FLUSH);
    else if (type == OVNI_THREAD_STATE && (!strcmp(value->name, "Paused") || !strcmp(value->name, "Dead")))
        meaning_set(meaning, ROLE_IDLE, CONSTRUCT_NONE);
    else if (type == COMPSS_TASK && of_compss)
        meaning_set(meaning, ROLE_WORK, CONSTRUCT_NONE);
    else if (is_gpu_call(type))
        meaning_set(meaning, ROLE_DEVICE, meaning->construct);
    else if (type == EXTRAE_TRACING_MODE)
        meaning_set(meaning, ROLE_NONE, number == VALUE_BURST_MODE ? CONSTRUCT_BURST_MODE : CONSTRUCT_NONE);
    else if (type == EXTRAE_PARALLEL || type == EXTRAE_PARALLEL_FUNCTION)
        meaning_set(meaning, type == EXTRAE_PARALLEL ? ROLE_NONE : ROLE_WORK, CONSTRUCT_PARALLEL);
    else if (type == EXTRAE_TASK_FUNCTION)
        meaning_set(meaning, ROLE_WORK, CONSTRUCT_TASK);
    else if (type == EXTRAE_BARRIER)
        meaning_set(meaning, ROLE_SYNC, CONSTRUCT_BARRIER);
    else if (type == EXTRAE_NAMED_LOCK || type == EXTRAE_UNNAMED_LOCK)
        meaning_set(meaning, ROLE_SYNC, number == VALUE_LOCK_REQUEST ? CONSTRUCT_LOCK : CONSTRUCT_NONE);
}

/* A stream has a name like "CUDA-D1.S2-node7". */
void meanings_set_gpus(struct defs *defs)
{
    for (uint32_t id = 0; id < defs->tracks.count; id++) {
        struct track *thread = track_at(defs, id);
        const char *rest = thread->label;
        uint64_t number;
        if (rest && (scan_literal(&rest, "GPU-D") || scan_literal(&rest, "CUDA-D")) &&
            scan_unsigned(&rest, &number))
            thread->gpu = defs_gpu_name(defs, thread->label, (size_t)(rest - thread->label));
    }
}
