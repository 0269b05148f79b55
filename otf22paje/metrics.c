/* What the definitions of metrics stand for: a counter for each member, on the container that it measures. */
#include <inttypes.h>

#include "otf22paje/archive.h"

/* No double has a larger exponent, in either base. */
enum {
    LARGEST_EXPONENT = 1100
};

enum {
    SCOPE_LOCATION,
    SCOPE_LOCATION_GROUP,
    SCOPE_NODE
};

static uint32_t define_counter(struct archive *archive, const struct metric_member *member, uint64_t number)
{
    char *name = archive_name(archive, member->name_ref, "metric", member->id);
    uint32_t type = defs_numbered_type(archive->defs, TYPE_COUNTER, name, number);
    /* A value that looks back is moved to the start of its interval. */
    if (member->is_amount && !type_at(archive->defs, type)->samples)
        type_at(archive->defs, type)->samples = SAMPLE_AMOUNT_UNTIL;
    free(name);
    return type;
}

uint32_t archive_counter(struct archive *archive, struct map *counters, uint32_t track,
                         const struct metric_member *member)
{
    struct key key = {track, member->type, 0};
    for (uint64_t holder; member->shares_name; key.c++) {
        if ((holder = map_get(&archive->counters, key)) == MAP_ABSENT &&
            (holder = map_get(counters, key)) == MAP_ABSENT)
            map_set(counters, key, holder = member->id);
        if (holder == member->id)
            break;
    }
    return key.c ? define_counter(archive, member, key.c) : member->type;
}

static void resolve_members(struct archive *archive)
{
    struct map first_of_type = {0};
    for (size_t i = 0; i < archive->metric_members.count; i++) {
        struct metric_member *member = archive->metric_members.entries[i];
        member->type = define_counter(archive, member, 0);
        member->exponent = MAX(MIN(member->exponent, LARGEST_EXPONENT), -LARGEST_EXPONENT);
        member->scale = 1;
        for (int64_t k = imaxabs(member->exponent); k; k--)
            member->scale *= member->binary ? 2 : 10;

        struct key key = {member->type, 0, 0};
        uint64_t first = map_get(&first_of_type, key);
        if (first == MAP_ABSENT)
            map_set(&first_of_type, key, i);
        else
            member->shares_name =
                ((struct metric_member *)archive->metric_members.entries[first])->shares_name = true;
    }
    map_free(&first_of_type);
}

static void resolve_class(struct archive *archive, struct metric *class)
{
    class->track = NONE;
    class->members = arena_zeroed(&archive->arena, class->count * sizeof(struct metric_member *));
    for (unsigned i = 0; i < class->count; i++) {
        class->members[i] = catalog_get(&archive->metric_members, class->member_refs[i]);
        class->looks_back |= class->members[i] && class->members[i]->looks_back;
    }
}

static uint32_t scope_track(struct archive *archive, const struct metric *instance)
{
    switch (instance->scope) {
    case SCOPE_LOCATION:
        return archive_location_track(archive, catalog_get(&archive->locations, instance->scope_ref));
    case SCOPE_LOCATION_GROUP:
        return archive_group_track(archive, instance->scope_ref);
    case SCOPE_NODE:
        return archive_node_track(archive, instance->scope_ref);
    default:
        return NONE;
    }
}

static void resolve_instance(struct archive *archive, struct metric *instance)
{
    const struct metric *class = catalog_get(&archive->metrics, instance->class_ref);
    if (class && !class->instance) {
        instance->count = class->count;
        instance->members = class->members;
        instance->looks_back = class->looks_back;
    }
    instance->track = scope_track(archive, instance);
    if (instance->track == NONE)
        return;
    for (unsigned i = 0; i < instance->count; i++)
        if (instance->members[i])
            archive_counter(archive, &archive->counters, instance->track, instance->members[i]);
    struct location *recorder = catalog_get(&archive->locations, instance->recorder_ref);
    if (recorder)
        recorder->measures_others |=
            track_at(archive->defs, instance->track)->process != recorder->owner->process;
}

void archive_resolve_metrics(struct archive *archive)
{
    resolve_members(archive);
    for (size_t i = 0; i < archive->metrics.count; i++)
        resolve_class(archive, archive->metrics.entries[i]);
    for (size_t i = 0; i < archive->metrics.count; i++) {
        struct metric *metric = archive->metrics.entries[i];
        if (metric->instance)
            resolve_instance(archive, metric);
    }
}
