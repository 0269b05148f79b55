#include "common/write/paje/paje_defs.h"

#include <ctype.h>
#include <stdio.h>

#include "common/model/colour.h"

/* " @" and the number in base 62. No name looks like that (names.h). */
static struct slot alias_of(size_t number)
{
    struct slot slot = {" @", 2};
    do {
        slot.text[slot.length++] =
            "0123456789abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ"[number % 62];
        number /= 62;
    } while (number);
    return slot;
}

static struct slot joined(struct slot first, const char *second)
{
    size_t length = strlen(second);
    memcpy(first.text + first.length, second, length);
    first.length = (uint8_t)(first.length + length);
    return first;
}

/* `colour` is NONE for a definition that has none. */
static void end_definition(struct output *output, const char *name, uint32_t colour)
{
    output->at = paje_put_name(output_room(output), name);
    if (colour != NONE)
        output_printf(output, " \"%.3g %.3g %.3g\"", (colour >> 16 & 255) / 255.0,
                      (colour >> 8 & 255) / 255.0, (colour & 255) / 255.0);
    output_text(output, "\n");
}

/* A Paje container type has one parent type, so a HOST under a GROUP is not the HOST under the ROOT. */
static uint32_t define_container_type(struct paje_defs *defs, const char *name, uint32_t parent)
{
    char plain[NAME_BUFFER];
    struct key key = key_of_text(parent, name, strlen(name));
    uint64_t known = map_get(&defs->index, key);
    if (known != MAP_ABSENT)
        return (uint32_t)known;
    uint32_t id = (uint32_t)defs->container_type_count++;
    GROW_TO(defs->container_types, defs->container_type_capacity, id);
    defs->container_types[id].alias = alias_of(defs->type_count++);
    map_set(&defs->index, key, id);
    output_printf(defs->writing->output, "10%s%s", defs->container_types[id].alias.text,
                  parent == NONE ? " 0" : defs->container_types[parent].alias.text);
    name_plain(plain, name, strlen(name));
    end_definition(defs->writing->output, plain, NONE);
    return id;
}

static void start_container_line(const struct writing *writing, uint32_t id, int64_t time)
{
    char *at = stpcpy(put_small(output_room(writing->output), id), " ");
    writing->output->at = put_in_unit(at, time, writing->defs->time_unit);
}

/* A root that is not Paje's container 0 lies in that. */
static struct slot container_alias(const struct paje_defs *defs, uint32_t container)
{
    bool zero = container == NONE || is_container_zero(&defs->writing->layout->containers[container]);
    return zero ? (struct slot){" 0", 2} : alias_of(container);
}

static void adopt_container_zero(struct paje_defs *defs)
{
    GROW_TO(defs->container_types, defs->container_type_capacity, 0);
    GROW_TO(defs->containers, defs->created_capacity, 0);
    defs->container_types[0].alias = container_alias(defs, 0);
    defs->container_type_count = defs->created = 1;
}

static void create_containers(struct paje_defs *defs)
{
    struct output *output = defs->writing->output;
    for (const struct layout *layout = defs->writing->layout; defs->created < layout->count;
         defs->created++) {
        const struct container *container = &layout->containers[defs->created];
        bool root = container->parent == NONE;
        GROW_TO(defs->containers, defs->created_capacity, defs->created);
        uint32_t type = defs->containers[defs->created].type = define_container_type(
            defs, container->type, root ? NONE : defs->containers[container->parent].type);
        struct slot alias = alias_of(defs->created), parent = container_alias(defs, container->parent);
        const char *name = plain_container_name(&defs->plain, (uint32_t)defs->created);
        uint32_t line = paje_read_fields(defs, container->attributes, EVENT_TOUCH, strlen(name));
        start_container_line(defs->writing, line ? line : 6, container->start);
        output_printf(output, "%s%s%s", alias.text, defs->container_types[type].alias.text, parent.text);
        char *at = paje_put_name(output_room(output), name);
        output->at = stpcpy(line ? paje_put_fields(defs, at) : at, "\n");
    }
}

/* ViTE warns of a line that starts with #. So each line becomes a numbered value of a type that has no event.
 */
static void write_comment(struct paje_defs *defs, const char *text)
{
    if (!text || !text[strspn(text, "\n")])
        return;
    struct output *output = defs->writing->output;
    struct slot type = alias_of(defs->type_count++);
    output_printf(output, "12%s 0 Comment\n", type.text);
    for (size_t number = 1; *(text += strspn(text, "\n")); number++) {
        size_t length = MIN(strcspn(text, "\n"), LIMIT_NAME_BYTES);
        for (int back = 0; back < 3 && length > 1 && (text[length] & 0xc0) == 0x80; back++)
            length--; /* Not in the middle of a UTF-8 character. */
        output_printf(output, "15%s%s \"%zu: ", alias_of(defs->value_count++).text, type.text, number);
        char *at = output_room(output);
        for (; length; length--, text++)
            *at++ = (char)(*text == '"' ? '\'' : iscntrl((unsigned char)*text) ? ' ' : *text);
        output->at = stpcpy(at, "\" \"0 0 0\"\n");
    }
}

void paje_defs_open(struct paje_defs *defs, struct writing *writing)
{
    *defs =
        (struct paje_defs){.writing = writing, .plain = {.defs = writing->defs, .layout = writing->layout}};
    paje_write_header(defs);
    write_comment(defs, writing->comment);
    if (is_container_zero(writing->layout->containers))
        adopt_container_zero(defs);
    create_containers(defs);
    GROW_TO(defs->values, defs->value_capacity, 0);
    defs->values[0] = (struct slot){"\n", 1};
}

static void write_value(struct paje_defs *defs, uint32_t id, const struct slot *alias, const char *type)
{
    output_printf(defs->writing->output, "15%.*s%s", alias->length - 1, alias->text, type);
    end_definition(defs->writing->output, plain_value_name(&defs->plain, id),
                   value_at(defs->writing->defs, id)->colour);
}

/* A type that occurs in several kinds of container is a Paje type in each. A value has one alias in them all.
 */
static void define_values_again(struct paje_defs *defs, uint32_t type, const struct slot *alias)
{
    for (uint32_t id = 0; id + 1 < defs->value_capacity; id++)
        if (defs->values[id + 1].length && value_at(defs->writing->defs, id)->type == type)
            write_value(defs, id, &defs->values[id + 1], alias->text);
}

const struct slot *paje_define_type(struct paje_defs *defs, uint32_t container_type, uint32_t id)
{
    static const int ids[] = {[TYPE_STATE] = 11, [TYPE_INSTANT] = 12, [TYPE_COUNTER] = 13};
    struct container_type *owner = &defs->container_types[container_type];
    GROW_TO(owner->types, owner->capacity, id);
    if (!owner->types[id].length) {
        const struct type *type = type_at(defs->writing->defs, id);
        owner->types[id] = alias_of(defs->type_count++);
        output_printf(defs->writing->output, "%d%s%s", ids[type->kind], owner->types[id].text,
                      owner->alias.text);
        const char *name = plain_type_name(&defs->plain, id);
        uint32_t colour = type->colour != NONE ? type->colour : colour_of_name(name, strlen(name));
        end_definition(defs->writing->output, name, type->kind == TYPE_COUNTER ? colour : NONE);
        if (type->kind != TYPE_COUNTER)
            define_values_again(defs, id, &owner->types[id]);
    }
    return &owner->types[id];
}

const struct paje_track *paje_define_track(struct paje_defs *defs, uint32_t id)
{
    const struct track *track = track_at(defs->writing->defs, id);
    uint32_t container = layout_place(defs->writing->layout, id);
    create_containers(defs);
    GROW_TO(defs->tracks, defs->track_capacity, id);
    struct paje_track *slots = &defs->tracks[id];
    slots->container = slots->state = container_alias(defs, container);
    slots->container_type = defs->containers[container].type;
    slots->key = key_part(defs->writing->defs, id);
    if (track->kind <= TRACK_SIDE)
        slots->state =
            joined(slots->container, paje_define_type(defs, slots->container_type, track->type)->text);
    return slots;
}

const struct slot *paje_define_value(struct paje_defs *defs, const struct event *enter)
{
    uint32_t type = value_at(defs->writing->defs, enter->value)->type;
    GROW_TO(defs->values, defs->value_capacity, (size_t)enter->value + 1);
    struct slot *alias = &defs->values[enter->value + 1];
    *alias = joined(alias_of(defs->value_count++), "\n");
    for (const struct container_type *owner = defs->container_types;
         owner < defs->container_types + defs->container_type_count; owner++)
        if (type < owner->capacity && owner->types[type].length)
            write_value(defs, enter->value, alias, owner->types[type].text);
    return alias;
}

struct slot paje_define_links(struct paje_defs *defs, const struct event *link)
{
    struct slot alias = alias_of(defs->type_count++);
    const struct container_type *types = defs->container_types;
    uint32_t holder = layout_holder(defs->writing->layout, link);
    output_printf(defs->writing->output, "14%s%s%s%s", alias.text,
                  types[defs->containers[holder].type].alias.text,
                  types[defs->tracks[link->track].container_type].alias.text,
                  types[defs->tracks[link->link.to].container_type].alias.text);
    end_definition(defs->writing->output,
                   plain_type_name(&defs->plain, value_at(defs->writing->defs, link->value)->type), NONE);
    return joined(container_alias(defs, holder), alias.text);
}

struct slot paje_define_link_value(struct paje_defs *defs, const struct slot *links, uint32_t value)
{
    struct slot alias = joined(alias_of(defs->value_count++), " ");
    write_value(defs, value, &alias, strrchr(links->text, ' '));
    return alias;
}

void paje_defs_snapshot(struct paje_defs *defs, struct snapshot *snapshot)
{
    SNAPSHOT_ARRAY(snapshot, defs->tracks, defs->track_capacity, defs->track_capacity);
    SNAPSHOT_ARRAY(snapshot, defs->values, defs->value_capacity, defs->value_capacity);
    defs->container_type_count = snapshot_count(snapshot, defs->container_type_count);
    for (size_t i = 0; i < defs->container_type_count; i++) {
        GROW_TO(defs->container_types, defs->container_type_capacity, i);
        struct container_type *type = &defs->container_types[i];
        SNAPSHOT(snapshot, type->alias);
        SNAPSHOT_ARRAY(snapshot, type->types, type->capacity, type->capacity);
    }
    SNAPSHOT_ARRAY(snapshot, defs->containers, defs->created, defs->created_capacity);
    snapshot_map(snapshot, &defs->index);
    SNAPSHOT(snapshot, defs->type_count);
    SNAPSHOT(snapshot, defs->value_count);
    SNAPSHOT(snapshot, defs->last_start);
    SNAPSHOT(snapshot, defs->fields.shortened);
}

static void destroy_container(struct paje_defs *defs, uint32_t id, int64_t time)
{
    start_container_line(defs->writing, 7, time);
    output_printf(defs->writing->output, "%s%s\n",
                  defs->container_types[defs->containers[id].type].alias.text,
                  container_alias(defs, id).text);
}

/* Corrected clocks may have moved a link past the end of its holder. */
static void end_container(struct paje_defs *defs, uint32_t id)
{
    const struct container *container = &defs->writing->layout->containers[id];
    int64_t last_link = defs->containers[id].last_link,
            *above = &defs->containers[container->parent].last_link;
    *above = MAX(*above, last_link);
    if (container->track != NONE)
        destroy_container(defs, id, MAX(container->end, last_link));
}

/*
 * pj_dump ends all that a container holds with it. Declared containers with lifetimes may hold each other, so
 * the inner ones go first. It takes the last line's time for the end, so the root goes last.
 */
static void destroy_containers(struct paje_defs *defs)
{
    const struct layout *layout = defs->writing->layout;
    const struct container *root = layout->containers;
    for (uint32_t id = 1; id < layout->count; id++)
        if (!container_is_declared(&layout->containers[id]))
            end_container(defs, id);
    for (uint32_t id = (uint32_t)layout->count; --id;)
        if (container_is_declared(&layout->containers[id]))
            end_container(defs, id);
    bool keeps_end = container_is_declared(root) && defs->last_start < root->end - (root->end >> 50);
    destroy_container(defs, 0, keeps_end ? root->end : padded_end(root));
}

void paje_defs_close(struct paje_defs *defs)
{
    create_containers(defs);
    destroy_containers(defs);
    plain_fields_close(&defs->fields, defs->writing);
    map_free(&defs->field_lines);
    for (size_t i = 0; i < defs->container_type_count; i++)
        free(defs->container_types[i].types);
    free(defs->container_types);
    free(defs->containers);
    free(defs->tracks);
    free(defs->values);
    map_free(&defs->index);
    plain_names_free(&defs->plain);
}
