#include "otf22paje/archive.h"

#include <inttypes.h>

#include "common/model/site.h"

const char *archive_string(const struct archive *archive, uint32_t ref)
{
    const struct string *string = catalog_get(&archive->strings, ref);
    return string ? string->text : "";
}

char *archive_name(const struct archive *archive, uint32_t name_ref, const char *kind, uint32_t id)
{
    const char *name = archive_string(archive, name_ref);
    return *name ? mem_printf("%s", name) : mem_printf("%s %" PRIu32, kind, id);
}

void *archive_keep(struct archive *archive, const void *bytes, size_t size)
{
    return size ? memcpy(arena_zeroed(&archive->arena, size), bytes, size) : NULL;
}

char *archive_location_path(const struct archive *archive, const struct location *location,
                            const char *suffix)
{
    return mem_printf("%s/%" PRIu64 "%s", archive->anchor.stem, location->id, suffix);
}

static const char worker_state[] = "Worker State";

uint32_t archive_worker_type(struct archive *archive)
{
    uint32_t type = defs_type(archive->defs, TYPE_STATE, worker_state);
    type_at(archive->defs, type)->role = TYPE_IS_WORKER;
    return type;
}

uint32_t archive_region_value(struct archive *archive, const struct region *region, uint32_t type)
{
    char *name = archive_name(archive, region->name_ref, "region", region->id);
    uint32_t known = archive->defs->values.count, value = defs_value(archive->defs, type, name);
    /* A frame of a sample is where its region is. */
    if (value == known && type_at(archive->defs, type)->role == TYPE_IS_FRAMES)
        value_at(archive->defs, value)->source = value_at(archive->defs, region->value)->source;
    free(name);
    return value;
}

/* TAU has the place in the name only. lo2s gives line 1 of an unknown file, and some writers the line ~0. */
static void place_region(struct archive *archive, const struct region *region)
{
    const char *file = archive_string(archive, region->file_ref);
    if (region->first_line && region->first_line != NONE && strcmp(file, "<unknown file>") != 0)
        site_place_region(archive->defs, region->value, file, region->first_line);
    else
        site_place_timer(archive->defs, region->value);
}

void archive_resolve_region(struct archive *archive, struct region *region)
{
    uint32_t known = archive->defs->values.count;
    bool of_worker =
        archive->has_workers && !strcmp(archive_string(archive, region->description_ref), worker_state);
    region->value =
        archive_region_value(archive, region, of_worker ? archive_worker_type(archive) : MAIN_TYPE);
    region->frame_value = NONE;
    if (archive->diagnostics->refusal)
        return;
    struct value *value = value_at(archive->defs, region->value);
    if (of_worker) /* A task is work, whatever its name. */
        value->meaning = (struct state_meaning){ROLE_WORK, .gpu_role = ROLE_WORK};
    /* A kernel may have the name of the host's function that launches it, which stays work. */
    if (region->value == known || !region_is_of_gpu_library(region->kind))
        region_mean_on_thread(value, region->kind);
    if (region->kind.paradigm == PARADIGM_MPI && value->call.kind == CALL_OTHER)
        value->call = mpi_call_named(archive_string(archive, region->canonical_ref));
    region_mean_on_gpu(value, region->kind);
    place_region(archive, region);
}

struct region *archive_undefined_region(struct archive *archive, uint32_t ref)
{
    struct region *region = catalog_get(&archive->undefined_regions, ref);
    if (region)
        return region;
    region = catalog_put(&archive->undefined_regions, ref, sizeof *region);
    *region = (struct region){.id = ref, .name_ref = NONE, .description_ref = NONE};
    archive_resolve_region(archive, region);
    diagnostics_named_flaw(archive->diagnostics, &flaw_undefined, "region", 1);
    return region;
}
