/* Containers, and the series of records in them. */
#include "paje2paje/trace.h"

const struct flaw_kind flaw_misplaced = {.what = "records and containers outside their type's place",
                                         .advice = "they are kept, under a second type of the same name"};

static const struct flaw_kind flaw_namesake = {
    .what = "containers named for a rank or a thread that an earlier one is",
    .advice = "each counts as one more thread of that rank"};

static const struct when never = {INT64_MAX, UINT64_MAX};

static uint32_t find_container(struct trace *trace, struct word word)
{
    const struct binding *binding =
        bindings_find(&trace->bindings, SPACE_CONTAINERS, word_code(word), trace->input->line - 1);
    if (!binding)
        input_line_damage(trace->input, "no container '%.*s' has been created", WORD_SHOWN(word));
    return binding ? binding->thing : NONE;
}

/* SimGrid and StarPU may write a record just before they create its container. */
uint32_t find_container_of_record(struct trace *trace, struct word word, int64_t time)
{
    const struct binding *first = bindings_first(&trace->bindings, SPACE_CONTAINERS, word_code(word));
    if (first && first->line > trace->input->line && trace->containers[first->thing].start <= time) {
        trace->looked_ahead = true;
        return first->thing;
    }
    if (!first && !trace->settled) {
        trace->missed_container = true;
        trace->serials.unfit = true; /* The key of a link on this line goes unchecked. */
    }
    return find_container(trace, word);
}

/* False if the run is refused. */
static bool add_container(struct trace *trace, struct paje_container container, struct word alias,
                          struct word name)
{
    uint32_t index = (uint32_t)trace->container_count;
    char *text = word_copy(name);
    defs_container(trace->defs, index, container.parent, declared_type_at(trace->defs, container.type)->name,
                   text);
    free(text);
    if (trace->reading->diagnostics->refusal)
        return false;
    node_at(trace->defs, index)->declaration = container.type;
    container.destroyed = container.end = never;
    container.process = container.beside = container.timeline = container.plain = container.link_end = NONE;
    GROW_TO(trace->containers, trace->container_capacity, index);
    trace->containers[trace->container_count++] = container;
    struct binding binding = {trace->input->line, index, .alias = true};
    bindings_add(&trace->bindings, SPACE_CONTAINERS, word_code(alias), binding);
    binding.alias = false;
    bindings_add(&trace->bindings, SPACE_CONTAINERS, word_code(name), binding);
    return true;
}

void add_root_container(struct trace *trace)
{
    if (add_container(trace, (struct paje_container){.parent = NONE, .start = INT64_MIN}, root_word(),
                      root_word()))
        track_for_others(trace, 0, false);
}

static bool is_destroyed(const struct trace *trace, uint32_t container)
{
    while (container != NONE && trace->containers[container].destroyed.line == never.line)
        container = trace->containers[container].parent;
    return container != NONE;
}

static void learn_container(struct trace *trace, struct form *form, struct paje_container container)
{
    struct word alias = alias_of(trace, form);
    trace->learnt = trace->input->line;
    const struct binding *before =
        bindings_find(&trace->bindings, SPACE_CONTAINERS, word_code(alias), trace->input->line);
    if ((before && before->alias && !is_destroyed(trace, before->thing)) ||
        !add_container(trace, container, alias, field_of(trace, form, FIELD_NAME)))
        return;
    uint32_t index = (uint32_t)trace->container_count - 1;
    gather_extras(trace, form);
    node_at(trace->defs, index)->attributes =
        attribute_store_put(trace->defs->attributes, &trace->attributes);
    recognise_rank(trace, index);
    trace->latest = MAX(trace->latest, container.start);
}

void create_container(struct trace *trace, struct form *form, int64_t time)
{
    uint64_t line = trace->input->line, alias = word_code(alias_of(trace, form));
    uint32_t parent = find_container(trace, field_of(trace, form, FIELD_CONTAINER));
    uint32_t type =
        parent == NONE ? NONE : find_type(trace, field_of(trace, form, FIELD_TYPE), 1 << TYPE_CONTAINER);
    if (type == NONE)
        return;
    if (line_is_new(trace))
        learn_container(trace, form, (struct paje_container){type, parent, .start = time});
    const struct binding *binding = bindings_find(&trace->bindings, SPACE_CONTAINERS, alias, line);
    if (!binding || binding->line != line) {
        diagnostics_flaw(trace->reading->diagnostics, &flaw_defined_twice, 1);
        return;
    }
    diagnostics_flaw(trace->reading->diagnostics, &flaw_misplaced,
                     trace->types[type].parent != trace->containers[parent].type);
    diagnostics_flaw(trace->reading->diagnostics, &flaw_namesake, trace->containers[binding->thing].namesake);
    if (bindings_replaced_at(&trace->bindings, SPACE_CONTAINERS, alias, line) ||
        bindings_replaced_at(&trace->bindings, SPACE_CONTAINERS, word_code(field_of(trace, form, FIELD_NAME)),
                             line))
        forget_recent_words(trace);
}

void destroy_container(struct trace *trace, const struct form *form, int64_t time)
{
    uint32_t index = find_container(trace, field_of(trace, form, FIELD_NAME));
    if (index == NONE || !line_is_new(trace))
        return;
    struct when when = {time, trace->learnt = trace->input->line};
    if (is_before(when, trace->containers[index].destroyed))
        trace->containers[index].destroyed = when;
    trace->latest = MAX(trace->latest, time);
}

/* Two types of one name share an id, but outside their places they may still meet in a container. */
static void keep_apart(struct trace *trace, struct series *series)
{
    struct key key = {SUBJECT_TYPE_ID, series->container, series->type_id};
    if (map_get(&trace->index, key) != MAP_ABSENT) {
        series->value_scope = LIMIT_NAMES + series->type;
        series->type_id =
            model_type(trace, series->kind, type_at(trace->defs, series->type_id)->name, series->value_scope);
    }
    map_set(&trace->index, key, 0);
}

static struct series new_series(struct trace *trace, uint32_t container, uint32_t index)
{
    const struct paje_type *type = &trace->types[index];
    const struct paje_container *owner = &trace->containers[container];
    struct series series = {
        NONE,         index,      type->id,       index,    (uint8_t)type->kind, type->parent != owner->type,
        owner->start, owner->end, {INT64_MIN, 0}, container};
    declared_type_at(trace->defs, index)->used = true;
    if (type->kind == TYPE_LINK)
        return series;
    keep_apart(trace, &series);
    series.track = type->kind == TYPE_STATE ? track_for_states(trace, container, series.type_id)
                                            : track_for_others(trace, container, type->kind == TYPE_INSTANT);
    return series;
}

struct series *find_series(struct trace *trace, const struct form *form, int64_t time)
{
    uint32_t container = find_container_of_record(trace, field_of(trace, form, FIELD_CONTAINER), time);
    uint32_t type =
        container == NONE ? NONE : find_type(trace, field_of(trace, form, FIELD_TYPE), 1U << form->kind);
    if (type == NONE)
        return NULL;
    struct key key = {SUBJECT_SERIES, container, type};
    uint64_t index = map_get(&trace->index, key);
    if (index == MAP_ABSENT) {
        index = trace->series_count++;
        GROW_TO(trace->series, trace->series_capacity, index);
        trace->series[index] = new_series(trace, container, type);
        map_set(&trace->index, key, index);
    }
    return &trace->series[index];
}
