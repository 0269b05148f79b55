#include "common/model/call_paths.h"

#include <string.h>

enum {
    SEARCHED_FRAMES = 16
};

struct call_paths *call_paths_open(const struct defs *defs)
{
    struct call_paths *paths = mem_zeroed(1, sizeof *paths);
    paths->defs = defs;
    paths->with_callers = true;
    for (uint32_t id = 0; id < defs->types.count; id++)
        paths->with_callers &= type_at(defs, id)->role != TYPE_IS_FUNCTIONS;
    GROW_TO(paths->items, paths->capacity, EMPTY_PATH);
    paths->items[paths->count++] = (struct call_path){.name = "", .parent = NONE, .value = NONE};
    return paths;
}

void call_paths_close(struct call_paths *paths)
{
    if (!paths)
        return;
    map_free(&paths->by_name);
    free(paths->items);
    free(paths);
}

/* Only the innermost SEARCHED_FRAMES are looked at. */
static bool has_frame(const struct call_paths *paths, uint32_t path, const char *name)
{
    for (size_t i = 0; i < SEARCHED_FRAMES && path != EMPTY_PATH; i++, path = paths->items[path].parent)
        if (!strcmp(paths->items[path].name, name))
            return true;
    return false;
}

static uint32_t add_path(struct call_paths *paths, uint32_t parent, const char *name, bool cut)
{
    struct key key = key_of_text(parent, name, strlen(name));
    struct map_slot *slot = map_slot(&paths->by_name, key);
    if (slot->value == MAP_ABSENT) {
        map_fill(&paths->by_name, slot, key, paths->count);
        GROW_TO(paths->items, paths->capacity, paths->count);
        uint32_t frames = paths->items[parent].frames + 1;
        bool unique = !cut && frames <= SEARCHED_FRAMES && !has_frame(paths, parent, name);
        paths->items[paths->count++] = (struct call_path){name, parent, NONE, frames, unique, cut};
    }
    return (uint32_t)slot->value;
}

uint32_t call_paths_child(struct call_paths *paths, uint32_t parent, const char *name)
{
    if (paths->items[parent].cut)
        return parent;
    if (paths->count <= LIMIT_PATHS && paths->items[parent].frames < LIMIT_PATH_FRAMES)
        return add_path(paths, parent, name, false);
    uint64_t known = map_get(&paths->by_name, key_of_text(parent, name, strlen(name)));
    return known != MAP_ABSENT ? (uint32_t)known : add_path(paths, parent, OTHER_CALLS, true);
}

/* A caller that is also an enclosing state is on the path already, and so are its own callers. */
static uint32_t add_callers(struct call_paths *paths, uint32_t enclosing, uint32_t id, uint32_t room)
{
    const struct site *site = site_at(paths->defs, id);
    if (id == NO_SITE || !room || (site->function && has_frame(paths, enclosing, site->function)))
        return enclosing;
    uint32_t path = add_callers(paths, enclosing, site->caller, room - 1);
    return site->function ? call_paths_child(paths, path, site->function) : path;
}

uint32_t call_paths_find(struct call_paths *paths, uint32_t parent, uint32_t value, uint32_t site)
{
    uint32_t caller = paths->with_callers ? add_callers(paths, parent, site, LIMIT_PATH_FRAMES) : parent;
    uint32_t path = call_paths_child(paths, caller, value_at(paths->defs, value)->name);
    if (paths->items[path].value == NONE && !paths->items[path].cut)
        paths->items[path].value = value;
    return path;
}
