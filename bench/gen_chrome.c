/*
 * Writes a training run as PyTorch's profiler would: for each rank, first all operators, then all launches
 * with their kernels and flows. In each step the last rank loads its data late, so the others wait in NCCL.
 */
#include <inttypes.h>

#include "bench/workload.h"

enum {
    LAYERS = 16, /* The last one is the all-reduce. */
    EVENTS_PER_STEP = 2 + 6 * LAYERS,
    LAYER_NS = 50000,
    LOAD_NS = 20000,
    LATE_LOAD_NS = 320000,
    STEP_NS = 1300000,
    PID = 2910000,
};

static const uint64_t first_ns = 4458676522690655;
static const char *const operators[] = {"aten::linear", "aten::conv2d", "aten::batch_norm", "aten::relu_"};

struct rank {
    FILE *file;
    uint32_t number, count;
};

static void put_time(FILE *file, const char *key, uint64_t nanoseconds)
{
    fprintf(file, "\"%s\": %" PRIu64 ".%03" PRIu64, key, nanoseconds / 1000, nanoseconds % 1000);
}

/* The caller writes the args, and then calls end_span(). `stream` is 0 for the host. */
static void start_span(struct rank rank, const char *cat, const char *name, uint32_t stream, uint64_t start,
                       uint64_t length)
{
    fprintf(rank.file,
            "  {\n    \"ph\": \"X\", \"cat\": \"%s\", \"name\": \"%s\", \"pid\": %u, \"tid\": %u,\n    ", cat,
            name, stream ? rank.number : PID + rank.number, stream ? stream : PID + rank.number);
    put_time(rank.file, "ts", first_ns + start);
    fputs(", ", rank.file);
    put_time(rank.file, "dur", length);
    fputs(",\n    \"args\": {\n      ", rank.file);
}

static void end_span(struct rank rank)
{
    fputs("\n    }\n  },\n", rank.file);
}

static void put_flow_point(struct rank rank, uint64_t id, uint32_t stream, uint64_t time)
{
    fprintf(rank.file, "  {\n    \"ph\": \"%c\", \"id\": %" PRIu64 ", \"pid\": %u, \"tid\": %u, ",
            stream ? 'f' : 's', id, stream ? rank.number : PID + rank.number,
            stream ? stream : PID + rank.number);
    put_time(rank.file, "ts", first_ns + time);
    fprintf(rank.file, ",\n    \"cat\": \"ac2g\", \"name\": \"ac2g\"%s\n  },\n",
            stream ? ", \"bp\": \"e\"" : "");
}

static uint64_t load_time(struct rank rank)
{
    return rank.number + 1 == rank.count ? LATE_LOAD_NS : LOAD_NS;
}

static uint64_t layer_start(struct rank rank, uint64_t step, uint64_t layer)
{
    return step * STEP_NS + load_time(rank) + layer * LAYER_NS + (step * 7 + layer * 131) % 997;
}

static void put_operator(struct rank rank, const char *cat, const char *name, uint64_t id, uint64_t start,
                         uint64_t length)
{
    start_span(rank, cat, name, 0, start, length);
    fprintf(rank.file,
            "\"External id\": %" PRIu64 ",\"Record function id\": %" PRIu64 ", \"Sequence number\": %" PRIu64
            ", \"Fwd thread id\": 1, \"Input type\": [\"float\", \"float\"], \"Input Dims\": [[64, 512], "
            "[512, 512]], "
            "\"Ev Idx\": %" PRIu64,
            id, id + 7, id / 2, id);
    end_span(rank);
}

static void put_operators(struct rank rank, uint64_t step)
{
    put_operator(rank, "user_annotation", "train_step", step * LAYERS, step * STEP_NS, STEP_NS - 1000);
    put_operator(rank, "user_annotation", "load_batch", step * LAYERS, step * STEP_NS, load_time(rank));
    for (uint64_t layer = 0; layer < LAYERS; layer++) {
        uint64_t start = layer_start(rank, step, layer), id = step * LAYERS + layer;
        bool last = layer + 1 == LAYERS;
        put_operator(rank, "cpu_op", last ? "c10d::allreduce_" : operators[layer % 4], id, start, 40123);
        put_operator(rank, "cpu_op", last ? "record_param_comms" : "aten::addmm", id, start + 2011, 30456);
    }
}

static void put_kernel(struct rank rank, uint64_t step, uint64_t layer, uint64_t start)
{
    bool last = layer + 1 == LAYERS;
    uint64_t id = step * LAYERS + layer, end = last ? (step + 1) * STEP_NS - 100000 : start + 45678;
    char name[256];
    snprintf(
        name, sizeof name,
        "void at::native::vectorized_elementwise_kernel<%" PRIu64 ", at::native::CUDAFunctor_add<float>, "
        "at::detail::Array<char*, 3> >(int, at::native::CUDAFunctor_add<float>, at::detail::Array<char*, 3>)",
        layer);
    start_span(rank, "kernel",
               last ? "ncclDevKernel_AllReduce_Sum_f32_RING_LL(ncclDevKernelArgsStorage<4096ul>)" : name,
               last ? 40 : 7, start, end - start);
    fprintf(rank.file,
            "\"External id\": %" PRIu64 ", \"queued\": 0, \"device\": %u, \"context\": 1, \"stream\": %d, "
            "\"correlation\": %" PRIu64
            ", \"registers per thread\": 40, \"shared memory\": 400, \"blocks per SM\": 4.740741, "
            "\"warps per SM\": 18.962963, \"grid\": [512, 1, 1], \"block\": [128, 1, 1], \"est. achieved "
            "occupancy %%\": 30",
            id, rank.number, last ? 40 : 7, id);
    if (last)
        fprintf(rank.file,
                ", \"Collective name\": \"allreduce\", \"Group size\": %u, \"Process Group Name\": \"0\"",
                rank.count);
    end_span(rank);
    put_flow_point(rank, id, last ? 40 : 7, start);
}

static void put_launches(struct rank rank, uint64_t step)
{
    for (uint64_t layer = 0; layer < LAYERS; layer++) {
        uint64_t start = layer_start(rank, step, layer) + 10000, id = step * LAYERS + layer;
        put_kernel(rank, step, layer, start + 16416);
        start_span(rank, "cuda_runtime", "cudaLaunchKernel", 0, start, 15633);
        fprintf(rank.file, "\"External id\": %" PRIu64 ", \"cbid\": 211, \"correlation\": %" PRIu64, id, id);
        end_span(rank);
        put_flow_point(rank, id, 0, start);
    }
}

static void write_rank(struct workload workload, uint32_t number)
{
    char path[64];
    snprintf(path, sizeof path, "rank%u.json", number);
    struct rank rank = {workload_create(path), number, workload.ranks};
    uint64_t steps = (workload.records + EVENTS_PER_STEP - 1) / EVENTS_PER_STEP;
    fprintf(rank.file,
            "{\n  \"schemaVersion\": 1,\n  \"distributedInfo\": {\"backend\": \"nccl\", \"rank\": %u, "
            "\"world_size\": %u},\n  \"traceEvents\": [\n",
            number, rank.count);
    for (uint64_t step = 0; step < steps; step++)
        put_operators(rank, step);
    for (uint64_t step = 0; step < steps; step++)
        put_launches(rank, step);
    fprintf(rank.file,
            "  {\"name\": \"process_name\", \"ph\": \"M\", \"pid\": %u, \"args\": {\"name\": \"python3\"}}\n"
            "  ],\n  \"baseTimeNanoseconds\": 1711964646000000000\n}\n",
            PID + number);
    workload_close(rank.file);
}

int main(int argc, char **argv)
{
    struct workload workload = workload_from(argc, argv);
    for (uint32_t rank = 0; rank < workload.ranks; rank++)
        write_rank(workload, rank);
    return 0;
}
