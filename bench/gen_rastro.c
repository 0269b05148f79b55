/* Writes the workload as libaky does, with its phases and kernels as regions. */
#include "bench/workload.h"
#include "libaky/record.h"

static const uint64_t epoch = 1800000000000000000;

static char *put_header(char *at, uint32_t rank, uint32_t ranks)
{
    char host[32];
    int length = snprintf(host, sizeof host, "node-%u", rank / 64);
    at = put_i(at, RASTRO_HEADER(RASTRO_INIT, RASTRO_FIELDS_LLS) | RASTRO_NEW_BASE);
    at = put_l(put_l(put_l(at, 0), 1000000000), epoch);
    at = put_s(put_l(put_l(at, rank), 0), host, (size_t)length);
    at = put_head(at, RASTRO_MPI_START, RASTRO_FIELDS_NONE, epoch);
    at = put_l(put_long_head(at, RASTRO_FORMAT, RASTRO_FORMAT_CODES, epoch), 1);
    at = put_s(put_i(put_i(put_i(at, RASTRO_VERSION), ranks), 0), RASTRO_SIGNATURE, strlen(RASTRO_SIGNATURE));
    return put_l(put_l(put_l(put_l(put_head(at, RASTRO_CLOCK, RASTRO_FIELDS_LLLL, epoch), 0), 0), 0), 0);
}

static char *put_work(char *at, struct work work, uint64_t mark)
{
    uint64_t time = epoch + work.time;
    bool enters = work.kind == WORK_ENTER;
    if (work.kind == WORK_SEND) {
        at = put_l(put_head(at, RASTRO_SEND, RASTRO_FIELDS_LIIW, time), mark);
        return put_pair(put_i(put_i(at, work.peer), work.size), work.tag);
    }
    if (work.kind == WORK_RECEIVE)
        return put_i(put_i(put_i(put_head(at, RASTRO_RECEIVE, RASTRO_FIELDS_III, time), work.peer), work.tag),
                     0);
    if (work.name >= FIRST_PHASE) {
        char text[32];
        const char *name = workload_name(work.name, text);
        at = put_head(at, enters ? RASTRO_REGION_ENTER : RASTRO_REGION_LEAVE, RASTRO_FIELDS_S, time);
        return put_s(at, name, strlen(name));
    }
    uint32_t type = work.name == NAME_SEND ? RASTRO_MPI_Send : RASTRO_MPI_Recv;
    if (!enters)
        return put_head(at, type + 1, RASTRO_FIELDS_NONE, time);
    if (work.name == NAME_SEND)
        return put_i(put_l(put_head(at, type, RASTRO_FIELDS_LI, time), mark), work.size);
    return put_i(put_head(at, type, RASTRO_FIELDS_I, time), work.size);
}

static void write_trace(struct workload workload, uint32_t rank)
{
    char path[64], bytes[RECORD_MAX];
    snprintf(path, sizeof path, "rastro-%u-0.rst", rank);
    FILE *file = workload_create(path);
    struct work work = {0};
    fwrite(bytes, 1, (size_t)(put_header(bytes, rank, workload.ranks) - bytes), file);
    if (workload.stuck)
        fwrite(bytes, 1, (size_t)(put_l(put_head(bytes, RASTRO_POSTED, RASTRO_FIELDS_L, epoch), 1) - bytes),
               file);
    for (uint64_t i = 0; i < workload.records; i++) {
        work = workload_record(workload, rank, i);
        fwrite_unlocked(bytes, 1, (size_t)(put_work(bytes, work, i / STEP_RECORDS) - bytes), file);
    }
    fwrite(bytes, 1, (size_t)(put_head(bytes, RASTRO_STOP, RASTRO_FIELDS_NONE, epoch + work.time) - bytes),
           file);
    workload_close(file);
}

int main(int argc, char **argv)
{
    struct workload workload = workload_from(argc, argv);
    for (uint32_t rank = 0; rank < workload.ranks; rank++)
        write_trace(workload, rank);
    return 0;
}
