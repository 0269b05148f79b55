/* The roles and paradigms are chosen so that otf22paje/regions.c gives each state its meaning back. */
#include "common/write/otf2/regions.h"

#include <string.h>

struct out_region {
    OTF2_RegionRole role;
    OTF2_Paradigm paradigm;
};

static OTF2_RegionRole role_of_collective(enum operation operation)
{
    if (operation_has_root(operation))
        return operation_starts_at_root(operation) ? OTF2_REGION_ROLE_COLL_ONE2ALL
                                                   : OTF2_REGION_ROLE_COLL_ALL2ONE;
    if (operation == OPERATION_BARRIER)
        return OTF2_REGION_ROLE_BARRIER;
    return operation >= OPERATION_SCAN ? OTF2_REGION_ROLE_COLL_OTHER : OTF2_REGION_ROLE_COLL_ALL2ALL;
}

static OTF2_RegionRole role_of_mpi_call(struct mpi_call call)
{
    if (call.kind >= CALL_SEND && call.kind <= CALL_TEST_PROBE && call.kind != CALL_WAIT &&
        call.kind != CALL_TEST)
        return OTF2_REGION_ROLE_POINT2POINT;
    switch (call.kind) {
    case CALL_COLLECTIVE:
        return role_of_collective(call.operation);
    case CALL_DUPLICATE:
    case CALL_SPLIT:
    case CALL_WINDOW:
        return OTF2_REGION_ROLE_COLL_OTHER;
    case CALL_ONE_SIDED:
        return OTF2_REGION_ROLE_RMA;
    case CALL_FILE:
        return OTF2_REGION_ROLE_FILE_IO;
    default:
        return OTF2_REGION_ROLE_FUNCTION;
    }
}

static OTF2_RegionRole role_of_construct(struct state_meaning meaning)
{
    switch (meaning.construct) {
    case CONSTRUCT_SHELL:
        return OTF2_REGION_ROLE_ARTIFICIAL;
    case CONSTRUCT_TASK:
        return OTF2_REGION_ROLE_TASK;
    case CONSTRUCT_PARALLEL:
        return OTF2_REGION_ROLE_PARALLEL;
    case CONSTRUCT_BARRIER:
        return OTF2_REGION_ROLE_BARRIER;
    case CONSTRUCT_LOCK:
        return OTF2_REGION_ROLE_CRITICAL;
    case CONSTRUCT_JOIN:
        return OTF2_REGION_ROLE_THREAD_WAIT;
    default:
        return meaning.role == ROLE_SYNC ? OTF2_REGION_ROLE_TASK_WAIT : OTF2_REGION_ROLE_FUNCTION;
    }
}

static const OTF2_Paradigm gpu_paradigms[] = {[GPU_LIBRARY_CUDA] = OTF2_PARADIGM_CUDA,
                                              [GPU_LIBRARY_HIP] = OTF2_PARADIGM_HIP,
                                              [GPU_LIBRARY_OPENCL] = OTF2_PARADIGM_OPENCL};

static struct out_region describe_region(const struct value *value, bool on_gpu)
{
    struct state_meaning meaning = value->meaning;
    if (!on_gpu && value_is_mpi_call(value))
        return (struct out_region){role_of_mpi_call(value->call), OTF2_PARADIGM_MPI};
    switch (on_gpu ? meaning.gpu_role == ROLE_NONE ? ROLE_IDLE : meaning.gpu_role : meaning.role) {
    case ROLE_IDLE:
        return (struct out_region){OTF2_REGION_ROLE_ARTIFICIAL, OTF2_PARADIGM_NONE};
    case ROLE_COPY:
        return (struct out_region){OTF2_REGION_ROLE_DATA_TRANSFER, OTF2_PARADIGM_NONE};
    case ROLE_TRACER:
        return (struct out_region){OTF2_REGION_ROLE_ARTIFICIAL, OTF2_PARADIGM_MEASUREMENT_SYSTEM};
    case ROLE_DEVICE:
        return (struct out_region){OTF2_REGION_ROLE_WRAPPER, gpu_paradigms[gpu_library_of(value->name)]};
    case ROLE_IO:
        return (struct out_region){OTF2_REGION_ROLE_FILE_IO, OTF2_PARADIGM_USER};
    default:
        return (struct out_region){on_gpu ? OTF2_REGION_ROLE_FUNCTION : role_of_construct(meaning),
                                   OTF2_PARADIGM_USER};
    }
}

static void write_region(struct out_regions *regions, OTF2_StringRef name, OTF2_StringRef canonical,
                         const char *description, struct out_region region, const char *file, uint32_t line)
{
    OTF2_StringRef about = otf2_out_string(regions->out, description);
    OTF2_StringRef file_ref = file ? otf2_out_string(regions->out, file) : OTF2_UNDEFINED_STRING;
    OTF2_GlobalDefWriter_WriteRegion(regions->out->definitions, regions->count++, name, canonical, about,
                                     region.role, region.paradigm, OTF2_REGION_FLAG_NONE, file_ref, line, 0);
}

/* EZTrace has its own words for these calls, such as "Sending". */
static const char *standard_name_of(const struct value *value)
{
    static const char *const names[CALL_KINDS] = {
        [CALL_SEND] = "MPI_Send", [CALL_RECEIVE] = "MPI_Recv", [CALL_EXCHANGE] = "MPI_Sendrecv"};
    const char *name = value->name;
    return name_mpi_call(&name, strlen(name)) || !names[value->call.kind] ? value->name
                                                                          : names[value->call.kind];
}

/* Scalasca knows an MPI call by the file "MPI", and by a canonical name that is just the standard's. */
void out_regions_define(struct out_regions *regions, uint32_t id, bool on_gpu)
{
    const struct value *value = value_at(regions->defs, id);
    /* A worker's state means the same on a GPU, and it may have the name of another timeline's state. */
    bool of_worker = type_at(regions->defs, value->type)->role == TYPE_IS_WORKER;
    struct out_region region = describe_region(value, on_gpu && !of_worker);
    const char *description = of_worker ? "Worker State" : "";
    OTF2_StringRef name = otf2_out_string(regions->out, value->name);
    const char *call = standard_name_of(value);
    size_t length = region.paradigm == OTF2_PARADIGM_MPI ? name_mpi_call(&call, strlen(call)) : 0;
    const struct site *source =
        value->source == NO_SITE ? &(struct site){0} : site_at(regions->defs, value->source);
    if (length)
        write_region(regions, name, otf2_out_printf(regions->out, "%.*s", (int)length, call), description,
                     region, "MPI", 0);
    else
        write_region(regions, name, name, description, region, source->file, source->line);
    regions->refs[2 * (size_t)id + on_gpu] = regions->count;
}

static void define_artificial(struct out_regions *regions, const char *name, OTF2_Paradigm paradigm)
{
    OTF2_StringRef ref = otf2_out_string(regions->out, name);
    write_region(regions, ref, ref, "", (struct out_region){OTF2_REGION_ROLE_ARTIFICIAL, paradigm}, NULL, 0);
}

void out_regions_define_artificial(struct out_regions *regions)
{
    define_artificial(regions, PROGRAM_NAME, OTF2_PARADIGM_MEASUREMENT_SYSTEM);
    define_artificial(regions, "TRACE BUFFER FLUSH", OTF2_PARADIGM_MEASUREMENT_SYSTEM);
    define_artificial(regions, "MEASUREMENT OFF", OTF2_PARADIGM_USER);
}
