/* Opening an archive: its definitions are read, and then resolved in the order that they need. */
#include <errno.h>

#include "otf22paje/archive.h"

static const struct flaw_kind flaw_no_clock = {.what = "archives with no clock resolution",
                                               .advice = "a tick is taken for a nanosecond",
                                               .hides_run_time = true};
static const struct flaw_kind flaw_no_local_definitions = {
    .what = "locations with no .def file, where others have one",
    .advice = "their names, peers and times may be wrong"};
static const struct flaw_kind flaw_lost_local_definitions = {
    .what = "locations whose .def file is missing",
    .advice = "without it, their states may have wrong names, peers and times; is the archive complete?",
    .hides_run_time = true};

static bool find_locations(struct archive *archive)
{
    char *path = mem_printf("%s.def", archive->anchor.stem);
    uint64_t damage = archive->diagnostics->damage_count;
    archive_read_definitions(archive, path);
    if (!archive->locations.count && damage == archive->diagnostics->damage_count)
        diagnostics_damage(archive->diagnostics, "%s: the archive defines no location", path);
    free(path);
    return archive->locations.count > 0;
}

static bool find_some_events(struct archive *archive)
{
    const char *folder = archive->anchor.stem;
    bool found = false;
    if (!path_is_folder(folder)) {
        diagnostics_damage(archive->diagnostics, "%s: the folder of the events is missing", folder);
        return false;
    }
    for (size_t i = 0; i < archive->locations.count && !found; i++) {
        char *path = archive_location_path(archive, archive->locations.entries[i], ".evt");
        found = files_check(archive->reading->files, path) >= 0 || errno != ENOENT;
        free(path);
    }
    if (!found)
        diagnostics_damage(archive->diagnostics,
                           "%s: no location has its .evt file; were they left out of the copy, or packed?",
                           folder);
    return found;
}

bool archive_open(struct archive *archive, struct reading *reading)
{
    *archive =
        (struct archive){.reading = reading, .defs = reading->defs, .diagnostics = reading->diagnostics};
    if (!anchor_load(&archive->anchor, reading) || !find_locations(archive) || !find_some_events(archive))
        return false;
    archive->defs->only_on_cpu |= archive->anchor.only_on_cpu;
    if (archive->resolution && archive->resolution <= UINT64_C(1000000000000000000))
        archive->defs->ticks_per_second = (double)archive->resolution;
    else
        diagnostics_flaw(archive->diagnostics, &flaw_no_clock, 1);
    for (size_t i = 0; i < archive->regions.count; i++)
        archive_resolve_region(archive, archive->regions.entries[i]);
    archive_resolve_groups(archive);
    archive_lay_out(archive);
    archive_define_communicators(archive);
    if (!archive->diagnostics->refusal)
        archive_resolve_metrics(archive);
    archive_resolve_attributes(archive);
    return !archive->diagnostics->refusal;
}

void archive_close(struct archive *archive)
{
    struct catalog *catalogs[] = {
        &archive->strings,        &archive->nodes,         &archive->location_groups,
        &archive->locations,      &archive->regions,       &archive->contexts,
        &archive->groups,         &archive->communicators, &archive->windows,
        &archive->metric_members, &archive->metrics,       &archive->parameters,
        &archive->attributes,     &archive->mappings,      &archive->undefined_regions,
    };
    struct map *maps[] = {&archive->names, &archive->mapping_numbers, &archive->counters};
    diagnostics_flaw(archive->diagnostics, &flaw_lost_local_definitions, archive->lost_local_definitions);
    if (archive->some_have_local_definitions)
        diagnostics_flaw(archive->diagnostics, &flaw_no_local_definitions, archive->lack_local_definitions);
    for (size_t i = 0; i < archive->locations.count; i++)
        map_free(&((struct location *)archive->locations.entries[i])->sides);
    for (size_t i = 0; i < COUNT_OF(catalogs); i++)
        catalog_free(catalogs[i]);
    for (size_t i = 0; i < COUNT_OF(maps); i++)
        map_free(maps[i]);
    attribute_list_free(&archive->list);
    arena_free(&archive->arena);
    anchor_free(&archive->anchor);
}
