/* Writes the workload as an unmerged TAU trace. */
#include "bench/workload.h"

enum {
    EV_INIT = 60000,
    FLUSH_CLOSE = 60003,
    WALL_CLOCK = 60005,
    MESSAGE_SEND = 60007,
    MESSAGE_RECV = 60008
};

static const uint64_t epoch = 1800000000000000;

struct record {
    int32_t id;
    uint16_t node, thread;
    int64_t parameter;
    uint64_t time;
};

static void write_edf(uint32_t rank)
{
    char path[64], name[32];
    snprintf(path, sizeof path, "events.%u.edf", rank);
    FILE *file = workload_create(path);
    fprintf(file, "%d dynamic_trace_events\n# FunctionId Group Tag \"Name Type\" Parameters\n",
            WORKLOAD_NAMES + 5);
    for (uint32_t i = 0; i < WORKLOAD_NAMES; i++)
        fprintf(file, "%u %s 0 \"%s%s \" EntryExit\n", i + 1, i < FIRST_PHASE ? "MPI" : "TAU_USER",
                workload_name(i, name), i < FIRST_PHASE ? "() " : "");
    fprintf(
        file,
        "%d TRACER 0 \"EV_INIT\" none\n%d TRACER 0 \"FLUSH_CLOSE\" none\n%d TRACER 0 \"WALL_CLOCK\" none\n",
        EV_INIT, FLUSH_CLOSE, WALL_CLOCK);
    fprintf(file, "%d TAU_MESSAGE -7 \"MESSAGE_SEND\" par\n%d TAU_MESSAGE -8 \"MESSAGE_RECV\" par\n",
            MESSAGE_SEND, MESSAGE_RECV);
    workload_close(file);
}

static void put(FILE *file, int32_t id, uint32_t rank, int64_t parameter, uint64_t nanoseconds)
{
    struct record record = {id, (uint16_t)rank, 0, parameter, epoch + nanoseconds / 1000};
    fwrite_unlocked(&record, sizeof record, 1, file);
}

static void write_trace(struct workload workload, uint32_t rank)
{
    char path[64];
    snprintf(path, sizeof path, "tautrace.%u.0.0.trc", rank);
    FILE *file = workload_create(path);
    struct work work = {0};
    put(file, EV_INIT, rank, 3, 0);
    for (uint64_t i = 0; i < workload.records; i++) {
        work = workload_record(workload, rank, i);
        uint64_t message =
            (uint64_t)(work.peer >> 8) << 56 | (work.peer & 255U) << 24 | work.tag << 16 | work.size;
        if (work.kind <= WORK_LEAVE)
            put(file, (int32_t)work.name + 1, rank, work.kind == WORK_ENTER ? 1 : -1, work.time);
        else
            put(file, work.kind == WORK_SEND ? MESSAGE_SEND : MESSAGE_RECV, rank, (int64_t)message,
                work.time);
    }
    put(file, FLUSH_CLOSE, rank, 0, work.time);
    put(file, WALL_CLOCK, rank, 0, work.time);
    workload_close(file);
}

int main(int argc, char **argv)
{
    struct workload workload = workload_from(argc, argv);
    for (uint32_t rank = 0; rank < workload.ranks; rank++) {
        write_edf(rank);
        write_trace(workload, rank);
    }
    return 0;
}
