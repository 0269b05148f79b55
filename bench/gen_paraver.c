/*
 * Writes the workload as a Paraver trace in the order of time. A step of a rank is ten lines: three states,
 * six event lines, two of them with two counters each, and a message.
 */
#include <inttypes.h>

#include "bench/workload.h"

enum {
    LINE_BYTES = 192,
    USER_FUNCTION = 60000019,
    MPI_CALL = 50000001,
    INSTRUCTIONS = 42000050,
    CYCLES = 42000059
};
enum {
    RUNNING = 1,
    WAITING = 3,
    SENDING = 4
};

struct line {
    uint64_t time;
    uint32_t rank, place;
    char text[LINE_BYTES];
};

/* Which record of the step each line stands at. */
static const uint8_t line_record[STEP_RECORDS] = {1, 1, 2, 3, 3, 4, 5, 6, 6, 8};

static void make_line(struct line *line, struct workload workload, uint32_t rank, uint64_t step,
                      uint32_t place)
{
    uint64_t first = step * STEP_RECORDS;
    struct work work = workload_record(workload, rank, first + line_record[place]);
    *line = (struct line){work.time, rank, place, ""};
    int kind = place == 0 || place == 3 || place == 7 ? 1 : place == 5 ? 3 : 2;
    char *at = line->text + sprintf(line->text, "%d:%u:1:%u:1:%" PRIu64, kind, rank + 1, rank + 1, work.time);
    if (kind == 1) {
        uint64_t end = workload_record(workload, rank, first + line_record[place] + 2).time;
        sprintf(at, ":%" PRIu64 ":%d\n", end, place == 0 ? RUNNING : place == 3 ? SENDING : WAITING);
    } else if (kind == 3) {
        sprintf(at, ":%" PRIu64 ":%u:1:%u:1:%" PRIu64 ":%" PRIu64 ":%u:%u\n", work.time, work.peer + 1,
                work.peer + 1, workload_record(workload, work.peer, first + 6).time,
                workload_record(workload, work.peer, first + 7).time, work.size, work.tag);
    } else {
        bool mpi = place >= 3 || (workload.collectives && work.name >= NAME_ALLREDUCE);
        at += sprintf(at, ":%d:%u", mpi ? MPI_CALL : USER_FUNCTION,
                      work.kind == WORK_ENTER ? work.name + 1 : 0);
        if (place < 3)
            at += sprintf(at, ":%d:%u:%d:%u", INSTRUCTIONS, workload_random(first, rank) % 900000, CYCLES,
                          workload_random(work.time, rank) % 400000);
        sprintf(at, "\n");
    }
}

static int compare_lines(const void *left, const void *right)
{
    const struct line *a = left, *b = right;
    if (a->time != b->time)
        return a->time < b->time ? -1 : 1;
    return a->rank != b->rank ? (a->rank < b->rank ? -1 : 1) : (a->place < b->place ? -1 : 1);
}

static void write_labels(struct workload workload)
{
    char name[32];
    FILE *file = workload_create("halo.pcf");
    fprintf(file, "STATES\n%d Running\n%d Waiting a message\n%d Blocking Send\n\n", RUNNING, WAITING,
            SENDING);
    fprintf(file, "EVENT_TYPE\n7 %d PAPI_TOT_INS\n7 %d PAPI_TOT_CYC\n\n", INSTRUCTIONS, CYCLES);
    fprintf(file, "EVENT_TYPE\n9 %d MPI Point-to-point\nVALUES\n", MPI_CALL);
    for (uint32_t i = 0; i < WORKLOAD_NAMES; i++) {
        if (i == FIRST_PHASE)
            fprintf(file, "\nEVENT_TYPE\n0 %d User function\nVALUES\n", USER_FUNCTION);
        if (i == NAME_ALLREDUCE && workload.collectives)
            fprintf(file, "\nEVENT_TYPE\n9 %d MPI Point-to-point\nVALUES\n", MPI_CALL);
        fprintf(file, "%u %s\n", i + 1, workload_name(i, name));
    }
    workload_close(file);
}

int main(int argc, char **argv)
{
    struct workload workload = workload_from(argc, argv);
    write_labels(workload);
    FILE *file = workload_create("halo.prv");
    fprintf(file, "#Paraver (01/01/2027 at 00:00):%" PRIu64 "_ns:1(%u):1:%u(",
            workload.records * RECORD_NANOSECONDS, workload.ranks, workload.ranks);
    for (uint32_t rank = 0; rank < workload.ranks; rank++)
        fputs(rank + 1 < workload.ranks ? "1:1," : "1:1),0\n", file);
    size_t count = (size_t)workload.ranks * STEP_RECORDS;
    uint64_t steps = workload.records / STEP_RECORDS;
    bool reverse = workload.reverse;
    struct line *lines = calloc(count, sizeof *lines);
    if (!lines)
        return 1;
    for (uint64_t step = 0; step < steps; step++) { /* The lines of two steps never mix. */
        for (size_t i = 0; i < count; i++)
            make_line(&lines[i], workload, (uint32_t)(i / STEP_RECORDS), reverse ? steps - 1 - step : step,
                      (uint32_t)(i % STEP_RECORDS));
        qsort(lines, count, sizeof *lines, compare_lines);
        for (size_t i = 0; i < count; i++)
            fputs_unlocked(lines[reverse ? count - 1 - i : i].text, file);
    }
    free(lines);
    workload_close(file);
    return 0;
}
