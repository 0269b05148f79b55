#include "common/model/plain_names.h"

#include <string.h>

/* Above those of values, which are their types. */
static const uint64_t type_scope = 1ULL << 32, container_scope = 2ULL << 32;

/* Names are added in the order of their ids, so that their marks do not depend on which are asked for. */
static void add_name(struct plain_names *plain, struct plain_list *list, uint64_t scope, const char *name)
{
    char text[NAME_BUFFER];
    GROW_TO(list->items, list->capacity, list->count);
    list->items[list->count++] = names_add(&plain->names, scope, text, name_plain(text, name, strlen(name)));
}

const char *plain_type_name(struct plain_names *plain, uint32_t id)
{
    while (plain->types.count <= id) {
        const struct type *type = type_at(plain->defs, (uint32_t)plain->types.count);
        add_name(plain, &plain->types, type_scope + type->kind, type->name);
    }
    return plain->types.items[id];
}

const char *plain_value_name(struct plain_names *plain, uint32_t id)
{
    while (plain->values.count <= id) {
        const struct value *value = value_at(plain->defs, (uint32_t)plain->values.count);
        add_name(plain, &plain->values, value->type, value->name);
    }
    return plain->values.items[id];
}

const char *plain_container_name(struct plain_names *plain, uint32_t id)
{
    while (plain->containers.count <= id) {
        size_t next = plain->containers.count;
        const struct container *container = &plain->layout->containers[next];
        /* Declared containers may share a name, so each has a scope to itself. */
        add_name(plain, &plain->containers,
                 container_scope + (container_is_declared(container) ? next + 1 : 0), container->name);
    }
    return plain->containers.items[id];
}

void plain_names_free(struct plain_names *plain)
{
    free(plain->types.items);
    free(plain->values.items);
    free(plain->containers.items);
    names_free(&plain->names);
}
