#include "common/write/paje/link_types.h"

/* What a key of the index stands for. */
enum {
    INDEX_COPIES,
    INDEX_VALUE
};

static size_t find_copies(struct link_types *types, struct paje_defs *defs, const struct event *link)
{
    uint64_t holder = layout_holder(defs->writing->layout, link);
    if (holder)
        defs->containers[holder].last_link = MAX(defs->containers[holder].last_link, link->time);
    uint64_t ends =
        (uint64_t)defs->tracks[link->track].container_type << 32 | defs->tracks[link->link.to].container_type;
    struct key key = {INDEX_COPIES, holder << 32 | value_at(defs->writing->defs, link->value)->type, ends};
    if (LIKELY(key.b == types->last_key.b && key.c == types->last_key.c))
        return types->last_copies;
    struct map_slot *slot = map_slot(&types->index, key);
    if (slot->value == MAP_ABSENT) {
        GROW_TO(types->copies, types->capacity, types->count);
        map_fill(&types->index, slot, key, types->count++);
    }
    types->last_key = key;
    return types->last_copies = slot->value;
}

/* The first copy that the link does not step back in. So the copies' latest times always descend. */
static size_t choose_copy(struct link_copies *copies, struct paje_defs *defs, const struct event *link)
{
    if (LIKELY(copies->count && copies->items[0].latest <= link->time))
        return 0;
    size_t low = 0;
    for (size_t high = copies->count; low < high;) {
        size_t middle = (low + high) / 2;
        if (copies->items[middle].latest <= link->time)
            high = middle;
        else
            low = middle + 1;
    }
    if (low == copies->count) {
        GROW_TO(copies->items, copies->capacity, copies->count);
        copies->items[copies->count++] =
            (struct link_type){.type = paje_define_links(defs, link), .value_id = NONE};
    }
    return low;
}

const struct link_type *link_types_choose(struct link_types *types, struct paje_defs *defs,
                                          const struct event *link)
{
    size_t which = find_copies(types, defs, link), copy = choose_copy(&types->copies[which], defs, link);
    struct link_type *type = &types->copies[which].items[copy];
    type->latest = link->time;
    if (LIKELY(type->value_id == link->value))
        return type;
    struct key key = {INDEX_VALUE, which << 32 | copy, link->value};
    struct map_slot *slot = map_slot(&types->index, key);
    if (slot->value == MAP_ABSENT) {
        GROW_TO(types->values, types->value_capacity, types->value_count);
        types->values[types->value_count] = paje_define_link_value(defs, &type->type, link->value);
        map_fill(&types->index, slot, key, types->value_count++);
    }
    type->value = types->values[slot->value];
    type->value_id = link->value;
    return type;
}

void link_types_snapshot(struct link_types *types, struct snapshot *snapshot)
{
    types->count = snapshot_count(snapshot, types->count);
    for (size_t i = 0; i < types->count; i++) {
        GROW_TO(types->copies, types->capacity, i);
        SNAPSHOT_ARRAY(snapshot, types->copies[i].items, types->copies[i].count, types->copies[i].capacity);
    }
    snapshot_map(snapshot, &types->index);
    SNAPSHOT_ARRAY(snapshot, types->values, types->value_count, types->value_capacity);
}

void link_types_free(struct link_types *types)
{
    for (size_t i = 0; i < types->count; i++)
        free(types->copies[i].items);
    free(types->copies);
    free(types->values);
    map_free(&types->index);
}
