/* Writes the workload as an OTF2 archive with Score-P's chunk size, 16 ranks to a host. */
#include <malloc.h>
#include <otf2/otf2.h>

#include "bench/workload.h"

enum {
    EVENT_CHUNK = 1 << 20,
    KEPT_BYTES = 1 << 25,
    RANKS_PER_HOST = 16,
    WORLD = 0
};

static const uint64_t epoch = 7000000000000000;

struct definitions {
    OTF2_GlobalDefWriter *writer;
    uint32_t strings;
};

static void check(OTF2_ErrorCode code)
{
    if (code != OTF2_SUCCESS) {
        fprintf(stderr, "writing the workload: %s\n", OTF2_Error_GetDescription(code));
        exit(1);
    }
}

static OTF2_FlushType flush(void *user __attribute__((unused)), OTF2_FileType type __attribute__((unused)),
                            OTF2_LocationRef location __attribute__((unused)),
                            void *caller __attribute__((unused)), bool final __attribute__((unused)))
{
    return OTF2_FLUSH;
}

static void write_location(OTF2_Archive *archive, struct workload workload, uint32_t rank)
{
    OTF2_EvtWriter *events = OTF2_Archive_GetEvtWriter(archive, rank);
    if (workload.stuck)
        check(OTF2_EvtWriter_MpiIrecvRequest(events, NULL, epoch, 1));
    for (uint64_t i = 0; i < workload.records; i++) {
        struct work work = workload_record(workload, rank, i);
        uint64_t time = epoch + work.time;
        if (work.kind <= WORK_LEAVE)
            check((work.kind == WORK_ENTER ? OTF2_EvtWriter_Enter : OTF2_EvtWriter_Leave)(events, NULL, time,
                                                                                          work.name));
        else if (work.kind == WORK_SEND)
            check(OTF2_EvtWriter_MpiSend(events, NULL, time, work.peer, WORLD, work.tag, work.size));
        else
            check(OTF2_EvtWriter_MpiRecv(events, NULL, time, work.peer, WORLD, work.tag, work.size));
    }
    check(OTF2_Archive_CloseEvtWriter(archive, events));
    check(OTF2_Archive_CloseDefWriter(archive, OTF2_Archive_GetDefWriter(archive, rank)));
}

static OTF2_StringRef string(struct definitions *definitions, const char *text)
{
    check(OTF2_GlobalDefWriter_WriteString(definitions->writer, definitions->strings, text));
    return definitions->strings++;
}

static void write_regions(struct definitions *definitions, OTF2_StringRef empty)
{
    for (uint32_t i = 0; i < WORKLOAD_NAMES; i++) {
        char text[32];
        OTF2_StringRef name = string(definitions, workload_name(i, text));
        check(OTF2_GlobalDefWriter_WriteRegion(
            definitions->writer, i, name, name, empty, OTF2_REGION_ROLE_FUNCTION,
            i < FIRST_PHASE ? OTF2_PARADIGM_MPI : OTF2_PARADIGM_USER, OTF2_REGION_FLAG_NONE, empty, 0, 0));
    }
}

static void write_tree(struct definitions *definitions, struct workload workload)
{
    OTF2_GlobalDefWriter *writer = definitions->writer;
    OTF2_StringRef class = string(definitions, "node"), thread = string(definitions, "Master thread");
    for (uint32_t rank = 0; rank < workload.ranks; rank++) {
        char text[32];
        uint32_t host = rank / RANKS_PER_HOST;
        snprintf(text, sizeof text, "node%u", host);
        if (rank % RANKS_PER_HOST == 0)
            check(OTF2_GlobalDefWriter_WriteSystemTreeNode(writer, host, string(definitions, text), class,
                                                           OTF2_UNDEFINED_SYSTEM_TREE_NODE));
        snprintf(text, sizeof text, "MPI Rank %u", rank);
        check(OTF2_GlobalDefWriter_WriteLocationGroup(writer, rank, string(definitions, text),
                                                      OTF2_LOCATION_GROUP_TYPE_PROCESS, host,
                                                      OTF2_UNDEFINED_LOCATION_GROUP));
        check(OTF2_GlobalDefWriter_WriteLocation(writer, rank, thread, OTF2_LOCATION_TYPE_CPU_THREAD,
                                                 workload.records, rank));
    }
}

static void write_world(struct definitions *definitions, uint32_t ranks)
{
    OTF2_StringRef name = string(definitions, "MPI_COMM_WORLD");
    uint64_t *members = calloc(ranks, sizeof *members);
    if (!members)
        exit(1);
    for (uint32_t rank = 0; rank < ranks; rank++)
        members[rank] = rank;
    for (uint32_t group = 0; group < 2; group++)
        check(OTF2_GlobalDefWriter_WriteGroup(definitions->writer, group, name,
                                              group ? OTF2_GROUP_TYPE_COMM_GROUP
                                                    : OTF2_GROUP_TYPE_COMM_LOCATIONS,
                                              OTF2_PARADIGM_MPI, OTF2_GROUP_FLAG_NONE, ranks, members));
    check(OTF2_GlobalDefWriter_WriteComm(definitions->writer, WORLD, name, 1, OTF2_UNDEFINED_COMM,
                                         OTF2_COMM_FLAG_NONE));
    free(members);
}

int main(int argc, char **argv)
{
    static const OTF2_FlushCallbacks flushing = {flush, NULL};
    struct workload workload = workload_from(argc, argv);
    /* Or the library's buffers go back to the kernel after each rank, and 65,536 ranks take minutes. */
    mallopt(M_MMAP_THRESHOLD, KEPT_BYTES);
    mallopt(M_TRIM_THRESHOLD, KEPT_BYTES);
    uint64_t definition_chunk = OTF2_CHUNK_SIZE_MIN + UINT64_C(10) * workload.ranks; /* The world must fit. */
    OTF2_Archive *archive = OTF2_Archive_Open(".", "traces", OTF2_FILEMODE_WRITE, EVENT_CHUNK,
                                              definition_chunk, OTF2_SUBSTRATE_POSIX, OTF2_COMPRESSION_NONE);
    check(OTF2_Archive_SetFlushCallbacks(archive, &flushing, NULL));
    check(OTF2_Archive_SetSerialCollectiveCallbacks(archive));
    check(OTF2_Archive_OpenEvtFiles(archive));
    check(OTF2_Archive_OpenDefFiles(archive));
    for (uint32_t rank = 0; rank < workload.ranks; rank++)
        write_location(archive, workload, rank);

    struct definitions definitions = {OTF2_Archive_GetGlobalDefWriter(archive), 0};
    check(OTF2_GlobalDefWriter_WriteClockProperties(definitions.writer, 1000000000, epoch,
                                                    (workload.records + 2) * RECORD_NANOSECONDS,
                                                    OTF2_UNDEFINED_TIMESTAMP));
    write_regions(&definitions, string(&definitions, ""));
    write_tree(&definitions, workload);
    write_world(&definitions, workload.ranks);
    check(OTF2_Archive_Close(archive));
    return 0;
}
