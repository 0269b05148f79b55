#include "paraver2paje/types.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

#include "paraver2paje/meanings.h"

enum {
    MAX_TYPES = 1 << 16,    /* A trace with more event types is refused. */
    SPARSE_SLOTS = 1 << 11, /* So that the few types of a trace seldom share a slot. */
    MAX_TRACKS_KEPT = 1 << 22,
    OVNI_MPI = 25,
};

/* Whether some rule of the filter file names the type, and the value unless that is NULL. */
static bool is_listed(const struct paraver_options *options, uint64_t type, const uint64_t *value, bool whole)
{
    for (const struct type_rule *rule = options->rules; rule && rule < options->rules + options->rule_count;
         rule++)
        if (ranges_have(&rule->types, type) &&
            (!rule->values.count || (value ? ranges_have(&rule->values, *value) : !whole)))
            return true;
    return false;
}

static bool is_left_out(const struct paraver_options *options, uint64_t number)
{
    if (options->no_types || (options->events.count && !ranges_have(&options->events, number)))
        return true;
    return options->rule_count &&
           is_listed(options, number, NULL, options->discard_types) == options->discard_types;
}

bool types_keep_value(const struct types *types, const struct event_type *type, uint64_t value)
{
    return !type->filtered ||
           is_listed(types->options, type->number, &value, false) != types->options->discard_types;
}

static enum type_class classify(const struct types *types, struct event_type *type,
                                const struct extrae_type *known)
{
    const struct paraver_options *options = types->options;
    bool has_values = false, has_precision = false;
    for (const struct declaration *declaration = type->declaration; declaration;
         declaration = declaration->earlier) {
        has_values |= declaration->group->has_values;
        if (!has_precision && declaration->group->precision)
            type->divisor = pow(10, declaration->group->precision);
        has_precision |= declaration->group->has_precision;
    }
    if (is_left_out(options, type->number) &&
        !((type->mpi || meanings_tell_time(type->number, types->of_compss)) &&
          types->needs & NEED_POSTINGS)) /* Then only hidden. */
        return CLASS_LEFT_OUT;
    if (ranges_have(&options->flat, type->number) || ranges_have(&options->nested, type->number))
        return ranges_have(&options->flat, type->number) ? CLASS_FLAT : CLASS_NESTED;
    if (ranges_have(&options->counters, type->number) || type->divisor > 0)
        return CLASS_COUNTER;
    return known ? known->kind : type->mpi ? CLASS_FLAT : has_values ? CLASS_FLAT_OR_NESTED : CLASS_COUNTER;
}

static uint32_t define_counter(struct defs *defs, const struct event_type *type)
{
    uint32_t id = defs_numbered_type(defs, TYPE_COUNTER, type->label, type->number + 1);
    if (!type_at(defs, id)->samples && extrae_counts_amounts(type->number))
        type_at(defs, id)->samples = SAMPLE_AMOUNT_SINCE;
    return id;
}

static uint32_t define_type(struct types *types, const struct event_type *type)
{
    if (type->kind == CLASS_COUNTER)
        return define_counter(types->defs, type);
    if (type->kind == CLASS_INSTANT)
        return defs_numbered_type(types->defs, TYPE_INSTANT, type->label, type->number + 1);
    bool is_call = type->mpi || type->traits & TRAIT_CALL;
    if (types->options->calls && is_call)
        return MAIN_TYPE;
    uint32_t id = type->mpi ? defs_type(types->defs, TYPE_STATE, "MPI")
                            : defs_numbered_type(types->defs, TYPE_STATE, type->label, type->number + 1);
    if (!types->defs->sealed) {
        type_at(types->defs, id)->calls = is_call;
        type_at(types->defs, id)->may_nest = type->kind == CLASS_FLAT_OR_NESTED;
        type_at(types->defs, id)->bookkeeping = type->traits & TRAIT_BOOKKEEPING;
    }
    return id;
}

static struct event_type *add_type(struct types *types, uint64_t number)
{
    struct event_type *type = arena_zeroed(&types->arena, sizeof *type);
    const struct extrae_type *known = extrae_type(number);
    char unnamed[32];
    int length = snprintf(unnamed, sizeof unnamed, "Event %" PRIu64, number);
    type->number = number;
    type->traits = known ? known->traits : 0;
    type->index = (uint32_t)types->count;
    type->declaration = labels_type(types->labels, number);
    type->label =
        type->declaration ? type->declaration->label : arena_text(&types->arena, unnamed, (size_t)length);
    type->mpi = (number >= EXTRAE_FIRST_MPI && number <= EXTRAE_LAST_MPI) ||
                (number == OVNI_MPI && !strncmp(type->label, "MPI function", 12));
    type->kind = classify(types, type, known);
    type->of_collectives =
        types->needs & NEED_COLLECTIVES &&
        (number == EXTRAE_COLLECTIVE ? type->kind <= CLASS_FLAT_OR_NESTED
                                     : number >= EXTRAE_BYTES_SENT && number <= EXTRAE_COMMUNICATOR);
    type->filtered =
        is_listed(types->options, number, NULL, false) && !is_listed(types->options, number, NULL, true);
    type->plain_counter = type->kind == CLASS_COUNTER && !type->filtered && type->divisor == 0;
    if (type->kind != CLASS_LEFT_OUT)
        type->type = define_type(types, type);
    enum type_role role = meanings_of_type(number, types->of_compss);
    bool joins_stack = types->options->calls && type->kind != CLASS_LEFT_OUT && role == TYPE_IS_FUNCTIONS;
    if ((type->type != MAIN_TYPE || joins_stack) && !types->defs->sealed)
        type_at(types->defs, type->type)->role = role;
    if (type->kind != CLASS_LEFT_OUT && type->kind != CLASS_COUNTER)
        type->small = arena_zeroed(&types->arena, SMALL_VALUES * sizeof *type->small);
    GROW_TO(types->items, types->capacity, types->count);
    return types->items[types->count++] = type;
}

void types_open(struct types *types)
{
    types->states =
        (struct event_type){.type = types->options->calls ? defs_numbered_type(types->defs, TYPE_STATE,
                                                                               "Thread state", UINT64_MAX)
                                                          : MAIN_TYPE,
                            .index = NONE,
                            .small = arena_zeroed(&types->arena, SMALL_VALUES * sizeof(uint32_t))};
    type_at(types->defs, types->states.type)->role = TYPE_IS_ACTIVITY;
    types->defs->whole_messages = true;
    types->of_compss = meanings_are_of_compss(types->labels);
    meanings_set_gpus(types->defs);
    while (types->by_number.capacity < SPARSE_SLOTS)
        map_grow(&types->by_number);

    for (uint64_t number = EXTRAE_FIRST_MPI; number <= EXTRAE_LAST_MPI; number++)
        types->defs->declares_mpi |= labels_type(types->labels, number) != NULL;
    if (types->defs->declares_mpi && !types->options->calls)
        defs_type(types->defs, TYPE_STATE,
                  "MPI"); /* Now, so that its track comes right after the timeline. */
}

struct event_type *types_find(struct types *types, uint64_t number)
{
    uint64_t index = map_get(&types->by_number, (struct key){number, 0, 0});
    if (index != MAP_ABSENT)
        return types->items[index];
    if (types->count == MAX_TYPES) {
        diagnostics_refuse(types->defs->diagnostics,
                           "the trace has more than %d event types, which is the limit", MAX_TYPES);
        return types->items[0];
    }
    map_set(&types->by_number, (struct key){number, 0, 0}, types->count);
    return add_type(types, number);
}

static const char *label_of(const struct types *types, const struct event_type *type, uint64_t value)
{
    if (type == &types->states)
        return labels_state(types->labels, value);
    const char *label = labels_value(types->labels, type->declaration, value);
    /* Extrae may file the label of an address under its low half. */
    if (!label && type->kind == CLASS_INSTANT && (uint32_t)value && value > UINT32_MAX)
        label = labels_value(types->labels, type->declaration, (uint32_t)value);
    return label;
}

static bool keeps_state(const struct paraver_options *options, const char *label)
{
    for (size_t i = 0; label && i < options->states.count; i++)
        if (!strcmp(label, options->states.items[i]))
            return !options->no_states;
    return !options->no_states && !options->states.count;
}

static void mean_value(const struct types *types, const struct event_type *type, struct value *value,
                       uint64_t number)
{
    if (type == &types->states)
        meanings_set_state(value, number, types->of_compss);
    else if (type->mpi)
        meaning_set_mpi_call(&value->meaning);
    else
        meanings_set_event(value, type->number, number, types->of_compss);
}

static uint32_t new_value(struct types *types, struct event_type *type, const char *label, uint64_t value,
                          bool negative)
{
    struct defs *defs = types->defs;
    bool state = type == &types->states;
    char number[40];
    snprintf(number, sizeof number, "%s%s%" PRIu64, state ? "State " : "", negative ? "-" : "",
             negative ? -value : value);
    uint32_t known = defs->values.count, id = defs_value(defs, type->type, label ? label : number);
    if (id == known) {
        uint32_t colour = state ? labels_colour(types->labels, value) : NONE;
        mean_value(types, type, value_at(defs, id), value);
        value_at(defs, id)->open_ended = type->traits & TRAIT_OPEN_ENDED;
        value_at(defs, id)->colour = colour != NONE ? colour : value_at(defs, id)->colour;
        value_at(defs, id)->hidden =
            state ? !keeps_state(types->options, label)
                  : !types_keep_value(types, type, value) || is_left_out(types->options, type->number);
    }
    return id;
}

uint32_t types_define_value(struct types *types, struct event_type *type, uint64_t value, bool negative)
{
    struct key key = {value, type->index, 0};
    uint64_t id = map_get(&types->values, key);
    if (id != MAP_ABSENT)
        return (uint32_t)id;
    if (types->unnamed)
        return 0;
    const char *label = label_of(types, type, value);
    if (!label && type->kind == CLASS_INSTANT)
        return NONE;
    id = new_value(types, type, label, value, negative);
    if (value < SMALL_VALUES)
        type->small[value] = (uint32_t)id + 1;
    else if (types->values.count < LIMIT_NAMES)
        map_set(&types->values, key, id);
    return (uint32_t)id;
}

uint32_t types_define_track(struct types *types, struct event_type *type, uint32_t timeline)
{
    uint32_t track = type->type == MAIN_TYPE ? timeline : defs_side_track(types->defs, timeline, type->type);
    if (types->tracks_kept < MAX_TRACKS_KEPT) {
        types->tracks_kept -= type->track_capacity;
        GROW_TO(type->tracks, type->track_capacity, timeline);
        types->tracks_kept += type->track_capacity;
        type->tracks[timeline] = track + 1;
    }
    return track;
}

const char *types_class_name(const struct types *types, const struct event_type *type)
{
    static const char *const names[] = {"flat", "nested", "flat", "counter", "instant", "left out"};
    return type->kind == CLASS_FLAT_OR_NESTED && type_at(types->defs, type->type)->nested ? "nested"
                                                                                          : names[type->kind];
}

void types_free(struct types *types)
{
    for (size_t i = 0; i < types->count; i++)
        free(types->items[i]->tracks);
    free(types->states.tracks);
    free(types->items);
    map_free(&types->by_number);
    map_free(&types->values);
    arena_free(&types->arena);
}
