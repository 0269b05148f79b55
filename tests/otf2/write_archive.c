/*
 * usage: write_archive FOLDER <DESCRIPTION
 * Writes FOLDER/traces.otf2 with the OTF2 library. A line is a definition, "Kind field...", or an event,
 * "location time Kind field...", with the fields that matter in the library's order. A field is a number,
 * "-" for undefined, a constant from the table below, or else a string. Fields that are left out are 0.
 * "With attribute type bits" gives the next event an attribute. "Dense location subject id...",
 * "Sparse location subject local global..." and "ClockOffset location time offset" are local definitions.
 */
#include <ctype.h>
#include <otf2/otf2.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    FIELDS = 1024,
    USUAL_FIELDS = 8,
    CHUNK = 256 * 1024
};

static const struct {
    const char *name;
    uint64_t value;
} constants[] = {
    {"CPU", OTF2_LOCATION_TYPE_CPU_THREAD},
    {"GPU", OTF2_LOCATION_TYPE_ACCELERATOR_STREAM},
    {"METRIC", OTF2_LOCATION_TYPE_METRIC},
    {"PROCESS", OTF2_LOCATION_GROUP_TYPE_PROCESS},
    {"ACCELERATOR", OTF2_LOCATION_GROUP_TYPE_ACCELERATOR},
    {"FUNCTION", OTF2_REGION_ROLE_FUNCTION},
    {"TASK", OTF2_REGION_ROLE_TASK},
    {"USER", OTF2_PARADIGM_USER},
    {"MPI", OTF2_PARADIGM_MPI},
    {"OPENMP", OTF2_PARADIGM_OPENMP},
    {"PTHREAD", OTF2_PARADIGM_PTHREAD},
    {"CUDA", OTF2_PARADIGM_CUDA},
    {"LOCATIONS", OTF2_GROUP_TYPE_COMM_LOCATIONS},
    {"RANKS", OTF2_GROUP_TYPE_COMM_GROUP},
    {"BINARY", OTF2_BASE_BINARY},
    {"DECIMAL", OTF2_BASE_DECIMAL},
    {"ON", OTF2_MEASUREMENT_ON},
    {"OFF", OTF2_MEASUREMENT_OFF},
    {"OF_LOCATION", OTF2_SCOPE_LOCATION},
    {"OF_GROUP", OTF2_SCOPE_LOCATION_GROUP},
    {"OF_NODE", OTF2_SCOPE_SYSTEM_TREE_NODE},
    {"UINT64", OTF2_TYPE_UINT64},
    {"INT64", OTF2_TYPE_INT64},
    {"LAST", OTF2_METRIC_ABSOLUTE_LAST},
    {"SUM_LAST", OTF2_METRIC_ACCUMULATED_LAST},
    {"SELF", OTF2_GROUP_TYPE_COMM_SELF},
};

struct writer {
    OTF2_Archive *archive;
    OTF2_GlobalDefWriter *definitions;
    OTF2_AttributeList *attributes;
    uint32_t strings;
    const char *kind;
    uint32_t count;
    uint64_t wide[FIELDS]; /* The line's fields, in three widths. */
    uint32_t word[FIELDS];
    uint8_t byte[FIELDS];
};

static uint64_t field_value(struct writer *writer, const char *text)
{
    if (!strcmp(text, "-"))
        return UINT64_MAX;
    if (isdigit((unsigned char)text[*text == '-']))
        return strtoull(text, NULL, 10);
    for (size_t i = 0; i < sizeof constants / sizeof *constants; i++)
        if (!strcmp(text, constants[i].name))
            return constants[i].value;
    OTF2_GlobalDefWriter_WriteString(writer->definitions, writer->strings, text);
    return writer->strings++;
}

static void take_fields(struct writer *writer)
{
    writer->count = 0;
    for (size_t i = 0; i < USUAL_FIELDS; i++)
        writer->wide[i] = writer->word[i] = writer->byte[i] = 0;
    for (const char *text; writer->count < FIELDS && (text = strtok(NULL, " \n")); writer->count++) {
        uint64_t value = writer->wide[writer->count] = field_value(writer, text);
        writer->word[writer->count] = (uint32_t)value;
        writer->byte[writer->count] = (uint8_t)value;
    }
}

static OTF2_ErrorCode write_mapping(const struct writer *writer, bool dense)
{
    const uint64_t *q = writer->wide;
    OTF2_IdMap *map = OTF2_IdMap_Create(dense ? OTF2_ID_MAP_DENSE : OTF2_ID_MAP_SPARSE, FIELDS);
    for (uint32_t i = 2; i + !dense < writer->count; i += dense ? 1 : 2)
        OTF2_IdMap_AddIdPair(map, dense ? i - 2 : q[i], q[i + !dense]);
    OTF2_ErrorCode code = OTF2_DefWriter_WriteMappingTable(OTF2_Archive_GetDefWriter(writer->archive, q[0]),
                                                           writer->byte[1], map);
    OTF2_IdMap_Free(map);
    return code;
}

/* The lines that are neither events nor global definitions. */
static OTF2_ErrorCode write_other(const struct writer *writer)
{
    const uint64_t *q = writer->wide;
    if (!strcmp(writer->kind, "With"))
        return OTF2_AttributeList_AddAttribute(writer->attributes, writer->word[0], writer->byte[1],
                                               (OTF2_AttributeValue){.uint64 = q[2]});
    if (!strcmp(writer->kind, "ClockOffset"))
        return OTF2_DefWriter_WriteClockOffset(OTF2_Archive_GetDefWriter(writer->archive, q[0]), q[1],
                                               (int64_t)q[2], 0);
    if (!strcmp(writer->kind, "Dense") || !strcmp(writer->kind, "Sparse"))
        return write_mapping(writer, *writer->kind == 'D');
    return OTF2_ERROR_INVALID_ARGUMENT;
}

#define DEFINITION(name, ...)         \
    if (!strcmp(writer->kind, #name)) \
    return OTF2_GlobalDefWriter_Write##name(writer->definitions, __VA_ARGS__)

static OTF2_ErrorCode write_definition(struct writer *writer)
{
    const uint64_t *q = writer->wide;
    const uint32_t *w = writer->word, none = UINT32_MAX;
    const uint8_t *b = writer->byte;
    DEFINITION(ClockProperties, q[0], 0, 0, OTF2_UNDEFINED_TIMESTAMP);
    DEFINITION(SystemTreeNode, w[0], w[1], w[2], w[3]);
    DEFINITION(SystemTreeNodeDomain, w[0], OTF2_SYSTEM_TREE_DOMAIN_SHARED_MEMORY);
    DEFINITION(LocationGroup, w[0], w[1], b[2], w[3], w[4]);
    DEFINITION(Location, q[0], w[1], b[2], 1, w[3]);
    DEFINITION(Region, w[0], w[1], none, none, b[2], b[3], 0, none, 0, 0);
    DEFINITION(CallingContext, w[0], w[1], none, w[2]);
    DEFINITION(Group, w[0], none, b[1], b[2], 0, writer->count - 3, q + 3);
    DEFINITION(Comm, w[0], none, w[1], none, 0);
    DEFINITION(InterComm, w[0], none, w[1], w[2], none, 0);
    DEFINITION(Attribute, w[0], w[1], none, b[2]);
    DEFINITION(SourceCodeLocation, w[0], w[1], w[2]);
    DEFINITION(IoRegularFile, w[0], w[1], 0);
    DEFINITION(RmaWin, w[0], none, w[1], 0);
    DEFINITION(MetricMember, w[0], w[1], none, 0, b[4], OTF2_TYPE_UINT64, b[2], (int64_t)q[3], none);
    DEFINITION(MetricClass, w[0], (uint8_t)(writer->count - 1), w + 1, 0, 0);
    DEFINITION(MetricInstance, w[0], w[1], q[2], b[3], q[4]);
    DEFINITION(Parameter, w[0], w[1], 0);
    return write_other(writer);
}

#define EVENT(name, ...)              \
    if (!strcmp(writer->kind, #name)) \
    return OTF2_EvtWriter_##name(events, writer->attributes, time, ##__VA_ARGS__)

/* The records from before OTF2 1.2 are deprecated. */
#pragma GCC diagnostic ignored "-Wdeprecated-declarations"

static OTF2_ErrorCode write_io_event(const struct writer *writer, OTF2_EvtWriter *events, uint64_t time)
{
    const uint64_t *q = writer->wide;
    const uint32_t *w = writer->word;
    EVENT(IoCreateHandle, w[0], 0, w[1], w[2]);
    EVENT(IoDestroyHandle, w[0]);
    EVENT(IoDuplicateHandle, w[0], w[1], w[2]);
    EVENT(IoSeek, w[0], (int64_t)q[1], 0, q[2]);
    EVENT(IoChangeStatusFlags, w[0], w[1]);
    EVENT(IoDeleteFile, 0, w[0]);
    EVENT(IoOperationBegin, w[0], 0, 0, q[1], q[2]);
    EVENT(IoOperationTest, w[0], q[1]);
    EVENT(IoOperationIssued, w[0], q[1]);
    EVENT(IoOperationComplete, w[0], q[1], q[2]);
    EVENT(IoOperationCancelled, w[0], q[1]);
    EVENT(IoAcquireLock, w[0], 0);
    EVENT(IoReleaseLock, w[0], 0);
    EVENT(IoTryLock, w[0], 0);
    return OTF2_ERROR_INVALID_ARGUMENT;
}

static OTF2_ErrorCode write_rma_event(const struct writer *writer, OTF2_EvtWriter *events, uint64_t time)
{
    const uint64_t *q = writer->wide;
    const uint32_t *w = writer->word;
    EVENT(RmaPut, w[0], w[1], q[2], q[3]);
    EVENT(RmaGet, w[0], w[1], q[2], q[3]);
    EVENT(RmaAtomic, w[0], w[1], 0, q[2], q[4], q[3]);
    EVENT(RmaOpCompleteBlocking, w[0], q[1]);
    EVENT(RmaOpCompleteNonBlocking, w[0], q[1]);
    EVENT(RmaOpCompleteRemote, w[0], q[1]);
    EVENT(RmaOpTest, w[0], q[1]);
    EVENT(RmaWinCreate, w[0]);
    EVENT(RmaWinDestroy, w[0]);
    EVENT(RmaCollectiveBegin);
    EVENT(RmaCollectiveEnd, 0, 0, w[0], w[1], q[2], q[3]);
    EVENT(RmaGroupSync, 0, w[0], w[1]);
    EVENT(RmaRequestLock, w[0], w[1], q[2], 0);
    EVENT(RmaAcquireLock, w[0], w[1], q[2], 0);
    EVENT(RmaTryLock, w[0], w[1], q[2], 0);
    EVENT(RmaReleaseLock, w[0], w[1], q[2]);
    EVENT(RmaSync, w[0], w[1], 0);
    EVENT(RmaWaitChange, w[0]);
    return write_io_event(writer, events, time);
}

static OTF2_ErrorCode write_thread_event(const struct writer *writer, OTF2_EvtWriter *events, uint64_t time)
{
    const uint64_t *q = writer->wide;
    const uint32_t *w = writer->word;
    EVENT(ThreadFork, OTF2_PARADIGM_OPENMP, w[0]);
    EVENT(ThreadJoin, OTF2_PARADIGM_OPENMP);
    EVENT(ThreadTeamBegin, w[0]);
    EVENT(ThreadTeamEnd, w[0]);
    EVENT(ThreadTaskCreate, w[0], w[1], w[2]);
    EVENT(ThreadTaskSwitch, w[0], w[1], w[2]);
    EVENT(ThreadTaskComplete, w[0], w[1], w[2]);
    EVENT(ThreadCreate, w[0], q[1]);
    EVENT(ThreadBegin, w[0], q[1]);
    EVENT(ThreadWait, w[0], q[1]);
    EVENT(ThreadEnd, w[0], q[1]);
    EVENT(ThreadAcquireLock, OTF2_PARADIGM_PTHREAD, w[0], 0);
    EVENT(ThreadReleaseLock, OTF2_PARADIGM_PTHREAD, w[0], 0);
    EVENT(OmpFork, w[0]);
    EVENT(OmpJoin);
    EVENT(OmpAcquireLock, w[0], w[1]);
    EVENT(OmpReleaseLock, w[0], w[1]);
    EVENT(OmpTaskCreate, q[0]);
    EVENT(OmpTaskSwitch, q[0]);
    EVENT(OmpTaskComplete, q[0]);
    return write_rma_event(writer, events, time);
}

static OTF2_ErrorCode write_mpi_event(const struct writer *writer, OTF2_EvtWriter *events, uint64_t time)
{
    const uint64_t *q = writer->wide;
    const uint32_t *w = writer->word;
    EVENT(MpiSend, w[0], w[1], w[2], q[3]);
    EVENT(MpiRecv, w[0], w[1], w[2], q[3]);
    EVENT(MpiIsend, w[0], w[1], w[2], q[3], q[4]);
    EVENT(MpiIrecv, w[0], w[1], w[2], q[3], q[4]);
    EVENT(MpiIsendComplete, q[0]);
    EVENT(MpiIrecvRequest, q[0]);
    EVENT(MpiRequestTest, q[0]);
    EVENT(MpiRequestCancelled, q[0]);
    EVENT(MpiCollectiveBegin);
    EVENT(MpiCollectiveEnd, writer->byte[1], w[0], w[2], q[3], q[4]);
    EVENT(NonBlockingCollectiveRequest, q[0]);
    EVENT(NonBlockingCollectiveComplete, writer->byte[1], w[0], w[2], q[3], q[4], q[5]);
    EVENT(CommCreate, w[0]);
    EVENT(CommDestroy, w[0]);
    return write_thread_event(writer, events, time);
}

static OTF2_ErrorCode write_event(const struct writer *writer, uint64_t location, uint64_t time)
{
    OTF2_EvtWriter *events = OTF2_Archive_GetEvtWriter(writer->archive, location);
    const uint64_t *q = writer->wide;
    const uint32_t *w = writer->word;
    const uint8_t *b = writer->byte;
    OTF2_Type types[UINT8_MAX]; /* A Metric has one type for all its values. */
    if (!strcmp(writer->kind, "Metric"))
        memset(types, b[1], sizeof types);
    EVENT(Enter, w[0]);
    EVENT(Leave, w[0]);
    EVENT(BufferFlush, q[0]);
    EVENT(MeasurementOnOff, b[0]);
    EVENT(Metric, w[0], (uint8_t)(writer->count - 2), types, (const OTF2_MetricValue *)(q + 2));
    EVENT(ParameterString, w[0], w[1]);
    EVENT(ParameterInt, w[0], (int64_t)q[1]);
    EVENT(ParameterUnsignedInt, w[0], q[1]);
    EVENT(ProgramBegin, w[0], writer->count - 1, w + 1);
    EVENT(ProgramEnd, (int64_t)q[0]);
    EVENT(CallingContextEnter, w[0], 2);
    EVENT(CallingContextLeave, w[0]);
    EVENT(CallingContextSample, w[0], 2, 0);
    return write_mpi_event(writer, events, time);
}

static OTF2_ErrorCode write_line(struct writer *writer, char *line)
{
    const char *first = strtok(line, " \n");
    if (!first)
        return OTF2_SUCCESS;
    const char *time = isdigit((unsigned char)*first) ? strtok(NULL, " \n") : NULL;
    writer->kind = time ? strtok(NULL, " \n") : first;
    if (!writer->kind)
        return OTF2_ERROR_INVALID_ARGUMENT;
    take_fields(writer);
    return time ? write_event(writer, strtoull(first, NULL, 10), strtoull(time, NULL, 10))
                : write_definition(writer);
}

static OTF2_FlushType flush(void *user __attribute__((unused)), OTF2_FileType type __attribute__((unused)),
                            OTF2_LocationRef location __attribute__((unused)),
                            void *caller __attribute__((unused)), bool final __attribute__((unused)))
{
    return OTF2_FLUSH;
}

int main(int argc, char **argv)
{
    static const OTF2_FlushCallbacks flushing = {flush, NULL};
    static struct writer writer;
    if (argc != 2)
        return 2;
    writer.archive = OTF2_Archive_Open(argv[1], "traces", OTF2_FILEMODE_WRITE, CHUNK, CHUNK,
                                       OTF2_SUBSTRATE_POSIX, OTF2_COMPRESSION_NONE);
    if (!writer.archive || OTF2_Archive_SetFlushCallbacks(writer.archive, &flushing, NULL) ||
        OTF2_Archive_SetSerialCollectiveCallbacks(writer.archive) ||
        OTF2_Archive_OpenEvtFiles(writer.archive) || OTF2_Archive_OpenDefFiles(writer.archive))
        return 1;
    writer.definitions = OTF2_Archive_GetGlobalDefWriter(writer.archive);
    writer.attributes = OTF2_AttributeList_New();
    char line[8 * FIELDS];
    for (unsigned number = 1; fgets(line, sizeof line, stdin); number++) {
        if (write_line(&writer, line) != OTF2_SUCCESS) {
            fprintf(stderr, "write_archive: line %u cannot be written\n", number);
            return 1;
        }
    }
    OTF2_AttributeList_Delete(writer.attributes);
    return OTF2_Archive_Close(writer.archive) != OTF2_SUCCESS;
}
