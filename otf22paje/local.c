#include "otf22paje/local.h"

#include <errno.h>

#include "common/io/packing.h"
#include "otf22paje/archive.h"
#include "otf22paje/records.h"

enum {
    KIND_MAPPING_TABLE = 5,
    KIND_CLOCK_OFFSET = 6,
    MODE_DENSE = 0,
    MODE_SPARSE = 1,
};

/* The offsets, while their number is unknown. */
struct offsets {
    struct clock_offset *items;
    size_t count, capacity;
};

static int compare_pairs(const void *left, const void *right)
{
    const struct id_pair *a = left, *b = right;
    return COMPARE(a->local, b->local);
}

uint64_t mapping_find_pair(const struct mapping *mapping, uint64_t id)
{
    const struct id_pair key = {.local = id};
    const struct id_pair *pair =
        mapping->pair_count ? bsearch(&key, mapping->pairs, mapping->pair_count, sizeof key, compare_pairs)
                            : NULL;
    return pair ? pair->global : id;
}

static void take_mapping(struct arena *arena, struct fields *fields, uint8_t subject, struct mapping *mapping)
{
    uint32_t count = take_count(fields);
    uint8_t mode = take_byte(fields);
    fields->bad |= mode > MODE_SPARSE;
    /* Only locations have ids of 64 bits. */
    if (mode == MODE_DENSE && subject != SUBJECT_LOCATION) {
        mapping->dense = arena_zeroed(arena, count * sizeof *mapping->dense);
        while (mapping->dense_count < count)
            mapping->dense[mapping->dense_count++] = (uint32_t)take_u64(fields);
        return;
    }
    mapping->pairs = arena_zeroed(arena, count * sizeof *mapping->pairs);
    for (; mapping->pair_count < count; mapping->pair_count++) {
        struct id_pair *pair = &mapping->pairs[mapping->pair_count];
        pair->local = mode == MODE_DENSE ? mapping->pair_count : take_u64(fields);
        pair->global = take_u64(fields);
    }
    qsort(mapping->pairs, count, sizeof *mapping->pairs, compare_pairs);
}

/* The threads of a process have equal tables, and often all processes do, so these are kept once. */
static void add_mapping(struct archive *archive, struct local *local, struct fields *fields)
{
    struct key key = key_of_text(fields->big_endian, (const char *)fields->at, fields_left(fields));
    uint8_t subject = take_byte(fields);
    if (subject >= SUBJECTS)
        return;
    struct map_slot *slot = map_slot(&archive->mapping_numbers, key);
    uint64_t number = slot->value == MAP_ABSENT ? archive->mappings.count : slot->value;
    struct mapping *mapping = catalog_put(&archive->mappings, number, sizeof *mapping);
    if (slot->value == MAP_ABSENT)
        take_mapping(&archive->arena, fields, subject, mapping);
    fields->bad |= local->mappings[subject] != NULL;
    if (fields->bad)
        return;
    map_fill(&archive->mapping_numbers, slot, key, number);
    local->mappings[subject] = mapping;
}

static void add_offset(struct offsets *offsets, struct fields *fields)
{
    uint64_t time = take_fixed(fields, 8), offset = take_u64(fields);
    fields->bad |= offsets->count && time <= offsets->items[offsets->count - 1].time;
    if (fields->bad)
        return;
    if (offsets->count) {
        struct clock_offset *before = &offsets->items[offsets->count - 1];
        before->slope = (double)(int64_t)(offset - (uint64_t)before->offset) / (double)(time - before->time);
    }
    GROW_TO(offsets->items, offsets->capacity, offsets->count);
    offsets->items[offsets->count++] = (struct clock_offset){time, (int64_t)offset, 0};
}

static void read_records(struct archive *archive, struct local *local, struct records *records)
{
    struct offsets offsets = {0};
    for (struct record record; records_next(records, &record);) {
        archive->some_have_local_definitions = true;
        if (record.kind == KIND_MAPPING_TABLE)
            add_mapping(archive, local, &record.fields);
        else if (record.kind == KIND_CLOCK_OFFSET)
            add_offset(&offsets, &record.fields);
        if (record.fields.bad)
            records_reject(records, &record);
    }
    local->offsets = archive_keep(archive, offsets.items, offsets.count * sizeof *offsets.items);
    local->offset_count = offsets.count;
    free(offsets.items);
}

const struct local *local_of(struct archive *archive, struct location *location)
{
    if (location->local)
        return location->local;
    struct local *local = arena_zeroed(&archive->arena, sizeof *local);
    char *path = archive_location_path(archive, location, ".def");
    int64_t size = files_check(archive->reading->files, path);
    struct records records;
    if (size < 0 && errno != ENOENT)
        diagnostics_io_error(archive->diagnostics, path, errno);
    if (size < 0 && (archive->anchor.needs_local_definitions || path_has_packed_twin(path)))
        archive->lost_local_definitions++;
    else
        archive->lack_local_definitions += size < 0;
    if (size >= 0 && records_open(&records, archive->reading->files, path, (uint64_t)size,
                                  archive->anchor.definition_chunk, SIZE_MAX)) {
        read_records(archive, local, &records);
        records_close(&records);
    }
    free(path);
    return location->local = local;
}
