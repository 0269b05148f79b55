#include "rst2paje/sites.h"

#include <inttypes.h>

#include "common/io/files.h"
#include "rst2paje/binary.h"

enum {
    MAX_DEFINED_SITES = LIMIT_NAMES / 2,
    MAX_MODULES_NAMED = 5, /* In the notes. */
};

struct rastro_module {
    const char *path; /* As it was when the program ran. */
    enum binary_status status;
    struct binary *binary;
};

static const struct flaw_kind flaws_of_modules[] = {
    [BINARY_MISSING] = {.what = "binaries that cannot be read here",
                        .advice = "their calls are placed by offset; --binary tells where one has moved",
                        .harmless = true},
    [BINARY_REBUILT] = {.what = "binaries that were rebuilt after the run",
                        .advice = "their calls are placed by offset; --binary names the one that ran",
                        .harmless = true},
    [BINARY_UNSUPPORTED] = {.what = "binaries that were not read",
                            .advice =
                                "their calls are placed by offset, since topaje was built without libdw",
                            .harmless = true},
};
static const struct flaw_kind flaw_too_many_sites = {
    .what = "traces with more than a million places in the source",
    .advice = "the calls from further places have no site; trace with a smaller AKY_CALLERS",
    .harmless = true,
};

/* The user's files and folders come first. A file may have any name, since the build decides. */
static void find_binary(const struct path_list *given, struct rastro_module *module,
                        const struct build *build)
{
    bool rebuilt = false;
    for (size_t i = 0; i <= given->count && !module->binary; i++) {
        const char *place = i < given->count ? given->items[i] : module->path,
                   *name = path_base(module->path);
        char *path = path_is_folder(place) ? mem_printf("%s/%s", place, name) : mem_printf("%s", place);
        module->binary = binary_open(path, build, &module->status);
        rebuilt |= module->status == BINARY_REBUILT && strcmp(path_base(path), name) == 0;
        free(path);
    }
    module->status = !module->binary && rebuilt ? BINARY_REBUILT : module->status;
}

/* All ranks share a build that has an id, wherever each had its copy. */
static uint32_t module_of(struct rastro_sites *sites, const char *path, const struct build *build)
{
    struct key key = *build->id ? key_of_text(0, build->id, strlen(build->id))
                                : key_of_text(map_mix(build->size | 1, build->modified), path, strlen(path));
    uint64_t known = map_get(&sites->modules_by_build, key);
    if (known != MAP_ABSENT)
        return (uint32_t)known;
    GROW_TO(sites->modules, sites->module_capacity, sites->module_count);
    struct rastro_module *module = &sites->modules[sites->module_count];
    module->path = arena_text(&sites->arena, path, strlen(path));
    find_binary(sites->binaries, module, build);
    map_set(&sites->modules_by_build, key, sites->module_count);
    return (uint32_t)sites->module_count++;
}

/* A number that is known already has come from an index. */
bool rastro_define_module(struct rastro_sites *sites, struct rastro_numbers *numbers,
                          const struct rastro_record *record, const char *build_id, const char *path)
{
    if (record->l_count < 2 || !record->i_count)
        return false;
    if (!(sites->reading->needs & NEED_SITES) || record->i[0] <= numbers->module_count)
        return true;
    if (record->i[0] != numbers->module_count + 1)
        return false;
    GROW_TO(numbers->modules, numbers->module_capacity, numbers->module_count);
    numbers->modules[numbers->module_count++] =
        module_of(sites, path, &(struct build){build_id, record->l[0], record->l[1]});
    return true;
}

/* The offset that is shown lies inside the call, so that addr2line gives its line. */
static uint32_t name_site(struct rastro_sites *sites, const struct numbered_site *site, bool calls_mpi)
{
    struct defs *defs = sites->reading->defs;
    const struct rastro_module *module = site->module == NONE ? NULL : &sites->modules[site->module];
    uint32_t id = module && module->binary
                      ? binary_site(module->binary, defs, site->offset, calls_mpi, site->caller)
                      : NO_SITE;
    if (id != NO_SITE)
        return id;
    char *name = mem_printf("%s%s0x%" PRIx64, module ? path_base(module->path) : "", module ? "+" : "",
                            site->offset - 1);
    id = defs_site(defs, name, NULL, 0, site->caller);
    free(name);
    return id;
}

static uint32_t resolve(struct rastro_sites *sites, const struct numbered_site *site, bool calls_mpi)
{
    struct key key = {site->offset, (uint64_t)site->module << 32 | site->caller, calls_mpi};
    uint64_t id = map_get(&sites->known_sites, key);
    if (id != MAP_ABSENT)
        return (uint32_t)id;
    sites->too_many |= sites->reading->defs->sites.count >= MAX_DEFINED_SITES;
    if (sites->too_many)
        return NO_SITE;
    id = name_site(sites, site, calls_mpi);
    map_set(&sites->known_sites, key, id);
    return (uint32_t)id;
}

uint32_t rastro_resolve_call(struct rastro_sites *sites, struct numbered_site *site)
{
    return site->of_call = resolve(sites, site, true);
}

static uint32_t resolve_caller(struct rastro_sites *sites, struct numbered_site *site)
{
    if (site->of_caller == NO_SITE)
        site->of_caller = resolve(sites, site, false);
    return site->of_caller;
}

bool rastro_define_site(struct rastro_sites *sites, struct rastro_numbers *numbers,
                        const struct rastro_record *record)
{
    if (!record->l_count || record->i_count < 3)
        return false;
    uint32_t number = record->i[0], module = record->i[1], caller = record->i[2];
    if (!(sites->reading->needs & NEED_SITES) || number <= numbers->site_count)
        return true;
    if (number != numbers->site_count + 1 || module > numbers->module_count || caller >= number)
        return false;
    uint32_t caller_site = caller ? resolve_caller(sites, &numbers->sites[caller - 1]) : NO_SITE;
    GROW_TO(numbers->sites, numbers->site_capacity, numbers->site_count);
    numbers->sites[numbers->site_count++] = (struct numbered_site){
        .offset = record->l[0],
        .module = module ? numbers->modules[module - 1] : NONE,
        .caller = caller_site,
    };
    return true;
}

/* An index has the names of all sites, so the binaries are not opened again. */
void rastro_sites_snapshot(struct rastro_sites *sites, struct snapshot *snapshot)
{
    size_t count = snapshot_count(snapshot, sites->module_count);
    for (size_t i = 0; i < count; i++) {
        GROW_TO(sites->modules, sites->module_capacity, i);
        snapshot_text(snapshot, &sites->modules[i].path, &sites->arena);
        SNAPSHOT(snapshot, sites->modules[i].status);
    }
    sites->module_count = MAX(sites->module_count, count);
    SNAPSHOT(snapshot, sites->too_many);
}

void rastro_numbers_snapshot(struct rastro_numbers *numbers, struct snapshot *snapshot)
{
    SNAPSHOT_ARRAY(snapshot, numbers->modules, numbers->module_count, numbers->module_capacity);
    SNAPSHOT_ARRAY(snapshot, numbers->sites, numbers->site_count, numbers->site_capacity);
}

static void report_modules(const struct rastro_sites *sites)
{
    struct diagnostics *diagnostics = sites->reading->diagnostics;
    size_t reported = 0;
    for (size_t i = 0; i < sites->module_count; i++) {
        const struct rastro_module *module = &sites->modules[i];
        if (module->status != BINARY_FOUND)
            diagnostics_named_flaw(diagnostics, &flaws_of_modules[module->status],
                                   reported++ < MAX_MODULES_NAMED ? module->path : "others", 1);
    }
    diagnostics_flaw(diagnostics, &flaw_too_many_sites, sites->too_many);
}

void rastro_sites_close(struct rastro_sites *sites)
{
    if (sites->reading->needs & NEED_SITES)
        report_modules(sites);
    for (size_t i = 0; i < sites->module_count; i++)
        binary_close(sites->modules[i].binary);
    free(sites->modules);
    map_free(&sites->modules_by_build);
    map_free(&sites->known_sites);
    arena_free(&sites->arena);
}

void rastro_numbers_free(struct rastro_numbers *numbers)
{
    free(numbers->modules);
    free(numbers->sites);
}
