/*
 * The benchmark's workload, for every format: a halo exchange on a ring. Each step of a rank is ten records:
 * a phase that holds a kernel, an MPI_Send with its message, and an MPI_Recv with its message.
 * With COLLECTIVES set, MPI_Allreduce takes the place of every tenth kernel, and MPI_Finalize that of the
 * last. A generator is run as `[FLAW=NAME] [COLLECTIVES=1] gen_FORMAT FOLDER RANKS RECORDS_PER_RANK`.
 */
#ifndef TOPAJE_WORKLOAD_H
#define TOPAJE_WORKLOAD_H

#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum {
    NAME_SEND,
    NAME_RECV,
    FIRST_PHASE,
    FIRST_KERNEL = FIRST_PHASE + 6,
    WORKLOAD_NAMES = 40,
    NAME_ALLREDUCE = WORKLOAD_NAMES - 2, /* With COLLECTIVES; else these two are kernels. */
    NAME_FINALIZE,
    STEP_RECORDS = 10,
    RECORD_NANOSECONDS = 10000,
};

struct workload {
    uint32_t ranks;
    uint64_t records; /* Of each rank. */
    bool collectives;
    /* The values of FLAW. */
    bool unreceived; /* Each receive is one more send. */
    bool stuck;      /* OTF2 and rastro: each rank first posts a receive that never completes. */
    bool reverse;    /* Paraver: the last line comes first. */
};

struct work {
    enum {
        WORK_ENTER,
        WORK_LEAVE,
        WORK_SEND,
        WORK_RECEIVE
    } kind;
    uint64_t time; /* Nanoseconds from 0, increasing on each rank. No message arrives early. */
    uint32_t name, peer, tag, size;
};

/* Also enters the folder. */
static inline struct workload workload_from(int argc, char **argv)
{
    struct workload workload = {0};
    if (argc == 4)
        workload = (struct workload){.ranks = (uint32_t)strtoul(argv[2], NULL, 10),
                                     .records = strtoull(argv[3], NULL, 10)};
    if (!workload.ranks || chdir(argv[1])) {
        fprintf(stderr, "usage: %s FOLDER RANKS RECORDS_PER_RANK\n", argv[0]);
        exit(2);
    }
    const char *flaw = getenv("FLAW");
    workload.collectives = getenv("COLLECTIVES");
    workload.unreceived = flaw && !strcmp(flaw, "unreceived");
    workload.stuck = flaw && !strcmp(flaw, "stuck");
    workload.reverse = flaw && !strcmp(flaw, "reverse");
    workload.records -= workload.records % STEP_RECORDS;
    return workload;
}

static inline const char *workload_name(uint32_t name, char text[32])
{
    if (name >= NAME_ALLREDUCE && getenv("COLLECTIVES"))
        return name == NAME_ALLREDUCE ? "MPI_Allreduce" : "MPI_Finalize";
    snprintf(text, 32, name < FIRST_KERNEL ? "phase_%u" : "kernel_%u", name);
    return name == NAME_SEND ? "MPI_Send" : name == NAME_RECV ? "MPI_Recv" : text;
}

static inline uint32_t workload_random(uint64_t a, uint64_t b)
{
    uint64_t mixed = (a + 1) * 0x9e3779b97f4a7c15U + (b + 1) * 0xc2b2ae3d27d4eb4fU;
    mixed = (mixed ^ mixed >> 31) * 0xd6e8feb86659fd93U;
    return (uint32_t)(mixed >> 32);
}

/* A rank's record, by its index. Ranks lag each other by up to three records, so that their kinds mix. */
static inline struct work workload_record(struct workload workload, uint32_t rank, uint64_t index)
{
    static const uint8_t kinds[STEP_RECORDS] = {WORK_ENTER, WORK_ENTER, WORK_LEAVE,   WORK_ENTER, WORK_SEND,
                                                WORK_LEAVE, WORK_ENTER, WORK_RECEIVE, WORK_LEAVE, WORK_LEAVE};
    uint64_t step = index / STEP_RECORDS, place = index % STEP_RECORDS;
    struct work work = {kinds[place], .tag = (uint32_t)(step % 4), .size = 1024U << step % 5};
    work.time = index * RECORD_NANOSECONDS + workload_random(rank, UINT64_MAX) % (2 * RECORD_NANOSECONDS) +
                workload_random(rank, index) % (RECORD_NANOSECONDS - 1000);
    work.name = place == 0 || place == 9 ? FIRST_PHASE + (uint32_t)(step % (FIRST_KERNEL - FIRST_PHASE))
                : place < 3 ? FIRST_KERNEL + workload_random(step, rank) % (WORKLOAD_NAMES - FIRST_KERNEL)
                : place < 6 ? NAME_SEND
                            : NAME_RECV;
    if (workload.collectives && work.name >= FIRST_KERNEL)
        work.name = step + 1 == workload.records / STEP_RECORDS ? NAME_FINALIZE
                    : step % 10 == 0                            ? NAME_ALLREDUCE
                                     : FIRST_KERNEL + work.name % (NAME_ALLREDUCE - FIRST_KERNEL);
    work.peer =
        (rank + ((step % 2 == 0) == (work.kind == WORK_SEND) ? 1 : workload.ranks - 1)) % workload.ranks;
    if (workload.unreceived && work.kind == WORK_RECEIVE)
        work.kind = WORK_SEND;
    return work;
}

static inline FILE *workload_create(const char *path)
{
    FILE *file = fopen(path, "wb");
    if (!file) {
        perror(path);
        exit(1);
    }
    return file;
}

static inline void workload_close(FILE *file)
{
    if (ferror(file) || fclose(file)) {
        perror("writing the workload");
        exit(1);
    }
}

#endif
