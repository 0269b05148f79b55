#include "paje2paje/bindings.h"

#include "common/model/event.h"

const struct binding *bindings_find(struct bindings *bindings, enum space space, uint64_t code, uint64_t line)
{
    struct map_slot *slot = map_slot(&bindings->last_found, (struct key){space, code, 0});
    if (slot->value == MAP_ABSENT)
        return NULL;
    const struct binding *items = bindings->items, *found = &items[slot->value];
    while (found->line > line && found->earlier != NONE)
        found = &items[found->earlier];
    while (found->later != NONE && items[found->later].line <= line)
        found = &items[found->later];
    slot->value = (uint64_t)(found - items);
    return found->line <= line ? found : NULL;
}

const struct binding *bindings_first(const struct bindings *bindings, enum space space, uint64_t code)
{
    uint64_t index = map_get(&bindings->last_found, (struct key){space, code, 0});
    return index == MAP_ABSENT ? NULL : &bindings->items[bindings->items[index].first];
}

void bindings_add(struct bindings *bindings, enum space space, uint64_t code, struct binding binding)
{
    const struct binding *last = bindings_find(bindings, space, code, UINT64_MAX);
    if (last && last->alias && !binding.alias)
        return;
    binding.earlier = last ? (uint32_t)(last - bindings->items) : NONE;
    binding.later = NONE;
    binding.first = last ? last->first : (uint32_t)bindings->count;
    GROW_TO(bindings->items, bindings->capacity, bindings->count);
    if (last)
        bindings->items[binding.earlier].later = (uint32_t)bindings->count;
    map_set(&bindings->last_found, (struct key){space, code, 0}, bindings->count);
    bindings->items[bindings->count++] = binding;
}

bool bindings_replaced_at(struct bindings *bindings, enum space space, uint64_t code, uint64_t line)
{
    const struct binding *binding = bindings_find(bindings, space, code, line);
    return binding && binding->line == line && binding->earlier != NONE;
}

void bindings_snapshot(struct bindings *bindings, struct snapshot *snapshot)
{
    SNAPSHOT_ARRAY(snapshot, bindings->items, bindings->count, bindings->capacity);
    snapshot_map(snapshot, &bindings->last_found);
}

void bindings_free(struct bindings *bindings)
{
    free(bindings->items);
    map_free(&bindings->last_found);
}
