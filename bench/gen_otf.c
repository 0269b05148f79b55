/* Writes the workload as an OTF 1 trace in short form, one stream for each rank. Ids count from 1. */
#include <inttypes.h>

#include "bench/workload.h"

static void write_master(struct workload workload)
{
    FILE *file = workload_create("trace.otf");
    for (uint32_t rank = 0; rank < workload.ranks; rank++)
        fprintf(file, "%x:%x\n", rank + 1, rank + 1);
    workload_close(file);
}

static void write_definitions(struct workload workload)
{
    FILE *file = workload_create("trace.0.def");
    fprintf(file, "DV1.c.5\"salmon\"\nDTR%x\nDFG1NM\"MPI\"\nDFG2NM\"Application\"\n", 1000000000U);
    for (uint32_t rank = 0; rank < workload.ranks; rank++)
        fprintf(file, "DP%xNM\"Process %u\"\n", rank + 1, rank);
    for (uint32_t i = 0; i < WORKLOAD_NAMES; i++) {
        char name[32];
        fprintf(file, "DF%xG%dNM\"%s\"\n", i + 1, i < FIRST_PHASE ? 1 : 2, workload_name(i, name));
    }
    workload_close(file);
}

static void write_events(struct workload workload, uint32_t rank)
{
    char path[64];
    snprintf(path, sizeof path, "trace.%x.events", rank + 1);
    FILE *file = workload_create(path);
    for (uint64_t i = 0; i < workload.records; i++) {
        struct work work = workload_record(workload, rank, i);
        fprintf(file, "%" PRIx64 "\n*%x\n", work.time, rank + 1);
        if (work.kind == WORK_ENTER)
            fprintf(file, "E%x\n", work.name + 1);
        else if (work.kind == WORK_LEAVE)
            fputs("L\n", file);
        else
            fprintf(file, "%c%xL%xT%xC0\n", work.kind == WORK_SEND ? 'S' : 'R', work.peer + 1, work.size,
                    work.tag);
    }
    workload_close(file);
}

int main(int argc, char **argv)
{
    struct workload workload = workload_from(argc, argv);
    write_master(workload);
    write_definitions(workload);
    for (uint32_t rank = 0; rank < workload.ranks; rank++)
        write_events(workload, rank);
    return 0;
}
