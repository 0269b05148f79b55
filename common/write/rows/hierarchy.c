#include "common/write/rows/hierarchy.h"

#include <string.h>

#include "common/io/output.h"
#include "common/write/fields.h"

static const struct nature {
    const char *name, *shape;
} natures[] = {[TYPE_STATE] = {"State", "rectangle"},
               [TYPE_INSTANT] = {"Event", "oval"},
               [TYPE_COUNTER] = {"Variable", "plaintext"},
               [TYPE_LINK] = {"Link", "rarrow"}},
  container_nature = {"Container", "folder"};

/* What a key of the index stands for. */
enum {
    USED_TYPE, /* Of a track. */
    USED_VALUE,
    BRANCH_OF_TYPE,
    BRANCH_OF_CONTAINER_TYPE, /* With the parent's branch above it. */
};

/* A type in the tree. */
struct branch {
    struct declared_type declaration;
    uint32_t first_child, next_sibling; /* Or 0. */
};

struct hierarchy {
    const struct defs *defs;
    struct layout *layout;
    struct plain_names plain;
    struct map used, index;
    struct branch *branches;
    size_t count, capacity;
    uint32_t *of_container;
};

struct hierarchy *hierarchy_open(struct writing *writing)
{
    struct hierarchy *hierarchy = mem_zeroed(1, sizeof *hierarchy);
    *hierarchy = (struct hierarchy){writing->defs, writing->layout,
                                    .plain = {.defs = writing->defs, .layout = writing->layout}};
    return hierarchy;
}

void hierarchy_note(struct hierarchy *hierarchy, const struct event *events, size_t count)
{
    for (const struct event *event = events; event < events + count; event++) {
        bool link = event->kind == EVENT_LINK,
             sample = event->kind == EVENT_COUNTER || event->kind == EVENT_INSTANT;
        if (!link && (hierarchy->defs->declarations.count || !(sample || event->kind == EVENT_ENTER)))
            continue;
        uint32_t type = sample ? event->sample.type : value_at(hierarchy->defs, event->value)->type;
        uint32_t container = layout_place(hierarchy->layout, event->track);
        map_set(&hierarchy->used, (struct key){USED_TYPE, link ? 0 : container, type}, 0);
        if (event->kind != EVENT_COUNTER)
            map_set(&hierarchy->used, (struct key){USED_VALUE, event->value, 0}, 0);
    }
}

static uint32_t add_branch(struct hierarchy *hierarchy, struct declared_type declaration)
{
    uint32_t id = (uint32_t)hierarchy->count++;
    GROW_TO(hierarchy->branches, hierarchy->capacity, id);
    hierarchy->branches[id].declaration = declaration;
    if (id) {
        hierarchy->branches[id].next_sibling = hierarchy->branches[declaration.parent].first_child;
        hierarchy->branches[declaration.parent].first_child = id;
    }
    return id;
}

static uint32_t find_or_add(struct hierarchy *hierarchy, struct key key, const char *name, uint32_t parent,
                            uint32_t type)
{
    if (map_get(&hierarchy->index, key) == MAP_ABSENT)
        map_set(&hierarchy->index, key,
                add_branch(hierarchy, (struct declared_type){name, name, parent, .type = type}));
    return (uint32_t)map_get(&hierarchy->index, key);
}

/* As the Paje writer defines them: below container 0, and once for each type of container. */
static void derive_branches(struct hierarchy *hierarchy)
{
    add_branch(hierarchy, (struct declared_type){"0", "0", NONE, .type = NONE});
    for (size_t i = 0; i < hierarchy->layout->count; i++) {
        const struct container *container = &hierarchy->layout->containers[i];
        uint32_t parent = i ? hierarchy->of_container[container->parent] : 0;
        struct key key = key_of_text((uint64_t)parent << 32 | BRANCH_OF_CONTAINER_TYPE, container->type,
                                     strlen(container->type));
        hierarchy->of_container[i] = find_or_add(hierarchy, key, container->type, parent, NONE);
    }
    for (size_t i = 0; i < hierarchy->used.capacity; i++) {
        const struct map_slot *slot = &hierarchy->used.slots[i];
        if (slot->value == MAP_ABSENT || slot->key.a != USED_TYPE)
            continue;
        uint32_t parent = hierarchy->of_container[slot->key.b], type = (uint32_t)slot->key.c;
        find_or_add(hierarchy, (struct key){BRANCH_OF_TYPE, parent, type},
                    plain_type_name(&hierarchy->plain, type), parent, type);
    }
}

void hierarchy_finish(struct hierarchy *hierarchy)
{
    const struct defs *defs = hierarchy->defs;
    hierarchy->of_container = mem_zeroed(hierarchy->layout->count, sizeof *hierarchy->of_container);
    if (!defs->declarations.count) {
        derive_branches(hierarchy);
        return;
    }
    for (uint32_t i = 0; i < defs->declarations.count; i++)
        add_branch(hierarchy, *declared_type_at(defs, i));
    for (size_t i = 0; i < hierarchy->layout->count; i++)
        hierarchy->of_container[i] = node_at(defs, hierarchy->layout->containers[i].node)->declaration;
}

static const struct nature *nature_of(const struct hierarchy *hierarchy,
                                      const struct declared_type *declaration)
{
    return declaration->type == NONE ? &container_nature
                                     : &natures[type_at(hierarchy->defs, declaration->type)->kind];
}

/* Texts of any length, up to a NULL. */
static void write_texts(struct output *output, const char *const *texts)
{
    for (; *texts; texts++)
        output_text(output, *texts);
}

#define WRITE(output, ...) write_texts(output, (const char *const[]){__VA_ARGS__, NULL})

static bool has_value(const struct hierarchy *hierarchy, uint32_t id)
{
    return map_get(&hierarchy->used, (struct key){USED_VALUE, id, 0}) != MAP_ABSENT ||
           (hierarchy->defs->declarations.count &&
            (id > LINK_FORK || value_at(hierarchy->defs, id)->own_colour));
}

void hierarchy_write_types(struct hierarchy *hierarchy, struct output *output)
{
    const struct defs *defs = hierarchy->defs;
    uint32_t *copies = mem_zeroed(defs->types.count, sizeof *copies); /* How many branches each type is. */
    WRITE(output, "Parent, Name, Nature\n");
    for (size_t i = 1; i < hierarchy->count; i++) {
        const struct declared_type *one = &hierarchy->branches[i].declaration;
        WRITE(output, hierarchy->branches[one->parent].declaration.name, ", ", one->name, ", ",
              nature_of(hierarchy, one)->name, "\n");
        if (one->type != NONE)
            copies[one->type]++;
    }
    for (uint32_t id = 0; id < defs->values.count; id++) {
        const struct value *value = value_at(defs, id);
        for (uint32_t copy = 0; copy < copies[value->type] && has_value(hierarchy, id); copy++)
            WRITE(output,
                  defs->verbatim ? type_at(defs, value->type)->name
                                 : plain_type_name(&hierarchy->plain, value->type),
                  ", ", defs->verbatim ? value->name : plain_value_name(&hierarchy->plain, id), ", Value\n");
    }
    free(copies);
}

static const char *container_name(struct hierarchy *hierarchy, uint32_t id)
{
    return id == NONE                  ? "0"
           : hierarchy->defs->verbatim ? hierarchy->layout->containers[id].name
                                       : plain_container_name(&hierarchy->plain, id);
}

void hierarchy_write_entities(struct hierarchy *hierarchy, struct output *output)
{
    WRITE(output, "Parent, Name, Type, Nature\n",
          is_container_zero(hierarchy->layout->containers) ? "" : "0, 0, 0, Container\n");
    for (uint32_t i = 0; i < hierarchy->layout->count; i++) {
        const struct branch *branch = &hierarchy->branches[hierarchy->of_container[i]];
        const char *name = container_name(hierarchy, i);
        WRITE(output, container_name(hierarchy, hierarchy->layout->containers[i].parent), ", ", name, ", ",
              branch->declaration.name, ", Container\n");
        for (uint32_t child = branch->first_child; child; child = hierarchy->branches[child].next_sibling) {
            const struct declared_type *one = &hierarchy->branches[child].declaration;
            if (one->type != NONE)
                WRITE(output, name, ", ", one->name, ", ", one->name, ", ", nature_of(hierarchy, one)->name,
                      "\n");
        }
    }
}

/* As the inside of a quoted string of the dot language. */
static void write_escaped(struct output *output, const char *text)
{
    for (; *text; text++)
        output_printf(output, "%s%c", strchr("\"\\", *text) ? "\\" : "", *text);
}

void hierarchy_write_dot(struct hierarchy *hierarchy, struct output *output)
{
    WRITE(output, "digraph PajeTypes {\n");
    for (size_t i = 0; i < hierarchy->count; i++) {
        const struct declared_type *one = &hierarchy->branches[i].declaration;
        if (i) {
            WRITE(output, "\"");
            write_escaped(output, hierarchy->branches[one->parent].declaration.name);
            WRITE(output, "\" -> \"");
            write_escaped(output, one->name);
            WRITE(output, "\";\n");
        }
        WRITE(output, "\"");
        write_escaped(output, one->name);
        WRITE(output, "\" [shape=", nature_of(hierarchy, one)->shape, ", label=\"");
        write_escaped(output, one->name);
        WRITE(output, " (");
        write_escaped(output, one->alias);
        WRITE(output, ")\"];\n");
    }
    WRITE(output, "}\n");
}

void hierarchy_write_containers(struct hierarchy *hierarchy, struct output *output)
{
    const struct layout *layout = hierarchy->layout;
    uint32_t *depths = mem_zeroed(layout->count, sizeof *depths);
    WRITE(output, is_container_zero(layout->containers) ? "" : "reportContainer |0 (0)\n");
    for (uint32_t i = 0; i < layout->count; i++) {
        depths[i] = i ? depths[layout->containers[i].parent] + 1 : !is_container_zero(layout->containers);
        int width = (int)MIN(depths[i], LIMIT_NAME_BYTES);
        output_printf(output, "reportContainer |%*.*s", width, width, "| ");
        WRITE(output, container_name(hierarchy, i), " (", container_name(hierarchy, i), ")\n");
    }
    free(depths);
}

void hierarchy_close(struct hierarchy *hierarchy)
{
    plain_names_free(&hierarchy->plain);
    map_free(&hierarchy->used);
    map_free(&hierarchy->index);
    free(hierarchy->branches);
    free(hierarchy->of_container);
    free(hierarchy);
}
