#include "paje2paje/paraver_names.h"

#include <string.h>

struct label_rule {
    const char *type, *value; /* NULL matches any. */
    enum time_role role;
    enum construct construct;
};

/* In both tables the first match wins. */
static const struct label_rule state_rules[] = {
    {NULL, "Running", ROLE_WORK, CONSTRUCT_NONE},
    {NULL, "Idle", ROLE_IDLE, CONSTRUCT_NONE},
    {NULL, "Not created", ROLE_IDLE, CONSTRUCT_NOT_CREATED},
    {NULL, "I/O", ROLE_IO, CONSTRUCT_NONE},
    {NULL, "Memory transfer", ROLE_COPY, CONSTRUCT_NONE},
    {NULL, "Tracing Disabled", ROLE_TRACER, CONSTRUCT_TRACING_OFF},
    {NULL, "Others", ROLE_TRACER, CONSTRUCT_NONE},
    {NULL, "Profiling", ROLE_TRACER, CONSTRUCT_NONE},
    {NULL, "On-line analysis", ROLE_TRACER, CONSTRUCT_NONE},
    {NULL, "Overhead", ROLE_TRACER, CONSTRUCT_NONE},
    {NULL, "Waiting a message", ROLE_MPI, CONSTRUCT_NONE},
    {NULL, "Blocking Send", ROLE_MPI, CONSTRUCT_NONE},
    {NULL, "Test/Probe", ROLE_MPI, CONSTRUCT_NONE},
    {NULL, "Wait/WaitAll", ROLE_MPI, CONSTRUCT_NONE},
    {NULL, "Immediate Send", ROLE_MPI, CONSTRUCT_NONE},
    {NULL, "Immediate Receive", ROLE_MPI, CONSTRUCT_NONE},
    {NULL, "Group Communication", ROLE_MPI, CONSTRUCT_NONE},
    {NULL, "Send Receive", ROLE_MPI, CONSTRUCT_NONE},
    {NULL, "One-sided op", ROLE_MPI, CONSTRUCT_NONE},
    {NULL, "Startup latency", ROLE_MPI, CONSTRUCT_NONE},
    {NULL, "Waiting links", ROLE_MPI, CONSTRUCT_NONE},
    {NULL, "Data copy", ROLE_MPI, CONSTRUCT_NONE},
    {NULL, "RTT", ROLE_MPI, CONSTRUCT_NONE},
    {NULL, NULL, ROLE_SYNC, CONSTRUCT_NONE},
};

static const struct label_rule event_rules[] = {
    {"Flushing Traces", NULL, ROLE_TRACER, CONSTRUCT_FLUSH},
    {"Tracing mode:", "CPU Bursts", ROLE_NONE, CONSTRUCT_BURST_MODE},
    {"Parallel (OMP)", NULL, ROLE_NONE, CONSTRUCT_PARALLEL},
    {"Executed OpenMP parallel function", NULL, ROLE_WORK, CONSTRUCT_PARALLEL},
    {"Executed OpenMP task function", NULL, ROLE_WORK, CONSTRUCT_TASK},
    {"OpenMP barrier", NULL, ROLE_SYNC, CONSTRUCT_BARRIER},
    {"OpenMP named-Lock", "Lock", ROLE_SYNC, CONSTRUCT_LOCK},
    {"OpenMP unnamed-Lock", "Lock", ROLE_SYNC, CONSTRUCT_LOCK},
    {"Thread: thread state", "Paused", ROLE_IDLE, CONSTRUCT_NONE},
    {"Thread: thread state", "Dead", ROLE_IDLE, CONSTRUCT_NONE},
    {"Flushing ovni buffer", NULL, ROLE_TRACER, CONSTRUCT_FLUSH},
};

static void apply_labels(struct value *value, const char *type, const struct label_rule *rules, size_t count)
{
    for (const struct label_rule *rule = rules; rule < rules + count; rule++)
        if ((!rule->type || !strcmp(rule->type, type)) &&
            (!rule->value || !strcmp(rule->value, value->name))) {
            meaning_set(&value->meaning, rule->role, rule->construct);
            return;
        }
}

/* Returns the type of Paraver's states, or NONE. It has another name if --calls has moved it aside. */
static uint32_t find_type_of_states(const struct defs *defs)
{
    for (uint32_t id = 0; id < defs->values.count && defs->processes.count; id++) {
        const struct value *value = value_at(defs, id);
        const char *type = type_at(defs, value->type)->name;
        if (!strcmp(value->name, "Running") && (!strcmp(type, "STATE") || !strcmp(type, "Thread state")))
            return value->type;
    }
    return NONE;
}

/* Returns whether the trace is of COMPSs, whose threads always show Running. */
static bool restore_types(struct defs *defs, uint32_t states)
{
    bool of_compss = false;
    type_at(defs, states)->role = TYPE_IS_ACTIVITY;
    for (uint32_t id = 0; id < defs->types.count; id++) {
        struct type *type = type_at(defs, id);
        if (type->kind == TYPE_STATE && !strcmp(type->name, "User function"))
            type->role = TYPE_IS_FUNCTIONS;
        if (type->kind == TYPE_STATE && !strcmp(type->name, "Task"))
            type->role = TYPE_IS_WORKER;
        of_compss |= type->role == TYPE_IS_WORKER;
    }
    return of_compss;
}

void paraver_names_restore_meanings(struct defs *defs)
{
    uint32_t states = find_type_of_states(defs);
    bool of_compss = states != NONE && restore_types(defs, states);
    for (uint32_t id = 0; id < defs->values.count; id++) {
        struct value *value = value_at(defs, id);
        if (value->type != states) {
            apply_labels(value, type_at(defs, value->type)->name, event_rules, COUNT_OF(event_rules));
            continue;
        }
        apply_labels(value, "", state_rules, COUNT_OF(state_rules));
        if (of_compss && value->meaning.role == ROLE_WORK)
            value->meaning.role = ROLE_IDLE;
    }
}
