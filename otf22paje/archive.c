#include "otf22paje/archive.h"

#include <inttypes.h>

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

uint32_t archive_region_value(struct archive *archive, const struct region *region, uint32_t type)
{
    char *name = archive_name(archive, region->name_ref, "region", region->id);
    uint32_t value = defs_value(archive->defs, type, name);
    free(name);
    return value;
}

void archive_resolve_region(struct archive *archive, struct region *region)
{
    uint32_t known = archive->defs->values.count;
    region->value = archive_region_value(archive, region, MAIN_TYPE);
    region->sample_value = NONE;
    if (archive->diagnostics->refusal)
        return;
    /* A kernel may have the name of the host's function that launches it, which stays work. */
    struct value *value = value_at(archive->defs, region->value);
    if (region->value == known || !region_is_of_gpu_library(region->kind))
        region_mean_on_thread(value, region->kind);
    region_mean_on_gpu(value, region->kind);
}

struct region *archive_undefined_region(struct archive *archive, uint32_t ref)
{
    struct region *region = catalog_get(&archive->undefined_regions, ref);
    if (region)
        return region;
    region = catalog_put(&archive->undefined_regions, ref, sizeof *region);
    *region = (struct region){.id = ref, .name_ref = NONE};
    archive_resolve_region(archive, region);
    diagnostics_named_flaw(archive->diagnostics, &flaw_undefined, "region", 1);
    return region;
}
