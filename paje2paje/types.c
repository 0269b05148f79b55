/* Types and their values. */
#include "paje2paje/starpu.h"
#include "paje2paje/trace.h"

const struct flaw_kind flaw_defined_twice = {.what = "aliases defined twice, or after their use",
                                             .advice = "the first meaning holds"};

static const char *const kind_names[] = {[TYPE_STATE] = "states",
                                         [TYPE_INSTANT] = "events",
                                         [TYPE_COUNTER] = "variables",
                                         [TYPE_LINK] = "links",
                                         [TYPE_CONTAINER] = "containers"};

static uint32_t look_up_type(struct trace *trace, struct word word)
{
    const struct binding *binding =
        bindings_find(&trace->bindings, SPACE_TYPES, word_code(word), trace->input->line - 1);
    return binding ? binding->thing : NONE;
}

uint32_t find_type(struct trace *trace, struct word word, unsigned kinds)
{
    uint32_t type = look_up_type(trace, word);
    if (type == NONE)
        input_line_damage(trace->input, "no type '%.*s' has been defined", WORD_SHOWN(word));
    else if (!(kinds >> trace->types[type].kind & 1))
        input_line_damage(trace->input, "'%.*s' is a type of %s, which does not suit this line",
                          WORD_SHOWN(word), kind_names[trace->types[type].kind]);
    else
        return type;
    return NONE;
}

uint32_t model_type(struct trace *trace, enum type_kind kind, const char *name, uint64_t number)
{
    uint32_t id = defs_exact_type(trace->defs, kind, name, number);
    type_at(trace->defs, id)->pmpi_calls = true; /* That is how SimGrid names the calls. */
    type_at(trace->defs, id)->held = kind == TYPE_LINK;
    return id;
}

/*
 * Paje needs a type for each type of container, where we need one for them all. So types of one name are one,
 * unless they can meet in a container. Links never get in each other's way.
 */
static uint32_t type_id_of(struct trace *trace, const struct paje_type *type, struct word word,
                           const char *name)
{
    struct key key = {SUBJECT_NAMESAKES, (uint64_t)type->parent << 32 | type->kind, word_code(word)};
    uint64_t namesakes = type->kind == TYPE_LINK ? 0 : map_get(&trace->index, key) + 1;
    map_set(&trace->index, key, namesakes);
    uint32_t known = trace->defs->types.count;
    uint32_t id = model_type(trace, type->kind, name, namesakes);
    if (id == known)
        starpu_mean_type(type_at(trace->defs, id));
    trace->defs->simulated |= !strcmp(name, "MIGRATE_LINK"); /* SimGrid defines it for every MPI program. */
    return id;
}

static void add_type(struct trace *trace, struct paje_type type, struct word alias, struct word name)
{
    uint32_t index = (uint32_t)trace->type_count;
    uint64_t line = trace->input->line;
    char *alias_text = word_copy(alias), *name_text = word_copy(name);
    type.id = type.kind == TYPE_CONTAINER ? NONE : type_id_of(trace, &type, name, name_text);
    type.state_type = NONE;
    defs_declared_type(trace->defs, index,
                       (struct declared_type){name_text, alias_text, type.parent, .type = type.id});
    free(alias_text);
    free(name_text);
    if (trace->reading->diagnostics->refusal)
        return;
    GROW_TO(trace->types, trace->type_capacity, index);
    trace->types[trace->type_count++] = type;
    if (type.kind == TYPE_STATE && trace->types[type.parent].state_type == NONE)
        trace->types[type.parent].state_type = type.id;
    bindings_add(&trace->bindings, SPACE_TYPES, word_code(alias),
                 (struct binding){line, index, .alias = true});
    if (!bindings_find(&trace->bindings, SPACE_TYPES, word_code(name), line))
        bindings_add(&trace->bindings, SPACE_TYPES, word_code(name), (struct binding){line, .thing = index});
}

void add_root_type(struct trace *trace)
{
    add_type(trace, (struct paje_type){TYPE_CONTAINER, .parent = NONE}, root_word(), root_word());
}

void define_type(struct trace *trace, const struct form *form)
{
    uint64_t line = trace->input->line;
    struct word alias = alias_of(trace, form);
    struct paje_type type = {form->kind,
                             find_type(trace, field_of(trace, form, FIELD_TYPE), 1 << TYPE_CONTAINER),
                             .ends = {look_up_type(trace, field_of(trace, form, FIELD_START_TYPE)),
                                      look_up_type(trace, field_of(trace, form, FIELD_END_TYPE))}};
    if (type.parent == NONE)
        return;
    const struct binding *before = bindings_find(&trace->bindings, SPACE_TYPES, word_code(alias), line - 1);
    if (before && before->alias) {
        diagnostics_flaw(trace->reading->diagnostics, &flaw_defined_twice, 1);
        return;
    }
    if (before)
        forget_recent_words(trace);
    if (!line_is_new(trace))
        return;
    trace->learnt = line;
    add_type(trace, type, alias, field_of(trace, form, FIELD_NAME));
    uint32_t colour = word_to_colour(field_of(trace, form, FIELD_COLOUR));
    const struct paje_type *added = &trace->types[trace->type_count - 1];
    if (added->kind == TYPE_COUNTER && type_at(trace->defs, added->id)->colour == NONE)
        type_at(trace->defs, added->id)->colour = colour;
}

/* As Akypuera, SimGrid and EZTrace name their messages. */
static enum link_role role_of(const char *type, const char *value)
{
    bool message = !strcmp(value, "PTP") || !strcmp(type, "MPI point to point communication");
    bool collective = !strcmp(type, "LINK") && strlen(value) == 3 && strstr("1TN NT1 1TA AT1", value);
    return message ? LINK_IS_MESSAGE : collective ? LINK_IS_COLLECTIVE : LINK_IS_OTHER;
}

/* EZTrace calls MPI_Send "Sending", with the alias STV_MPI_Send. A copy of its file may keep only the names.
 */
static void recognise_call(struct value *value, const char *type, struct word alias)
{
    static const char *const calls[][2] = {
        {"Sending", "MPI_Send"}, {"Receiving", "MPI_Recv"}, {"SendRecv", "MPI_Sendrecv"}};
    char *text = word_copy(alias);
    const char *call = strncmp(text, "STV_MPI_", strlen("STV_MPI_")) ? NULL : text + strlen("STV_");
    for (size_t i = 0; !call && i < COUNT_OF(calls); i++)
        if (!strcmp(value->name, calls[i][0]) && !strcmp(type, "Thread state"))
            call = calls[i][1];
    if (call) {
        value->call = mpi_call_named(call);
        meaning_set_mpi_call(&value->meaning);
    }
    free(text);
}

static uint32_t add_value(struct trace *trace, uint32_t type, struct word alias, struct word name)
{
    struct defs *defs = trace->defs;
    uint32_t type_id = trace->types[type].id;
    char *text = word_copy(name);
    uint32_t known = defs->values.count;
    uint32_t id =
        trace->types[type].kind == TYPE_LINK
            ? defs_link_value(defs, type_id, text, role_of(type_at(defs, type_id)->name, text), NONE)
            : defs_value(defs, type_id, text);
    if (id == known && type_at(defs, type_id)->role == TYPE_IS_WORKER)
        starpu_mean_state(value_at(defs, id));
    if (!defs->sealed)
        recognise_call(value_at(defs, id), type_at(defs, type_id)->name, alias);
    free(text);
    map_set(&trace->values, (struct key){type, word_code(alias), 0}, value_entry(id, trace->input->line));
    return id;
}

uint32_t add_used_value(struct trace *trace, const struct series *series, struct word word)
{
    struct key key = {series->type, word_code(word), 0};
    uint64_t entry = map_get(&trace->values, key);
    uint32_t id = entry == MAP_ABSENT ? add_value(trace, series->type, word, word) : entry % LIMIT_NAMES;
    if (series->value_scope == series->type)
        return id;
    key.a = series->value_scope;
    id = defs_value(trace->defs, series->type_id, value_at(trace->defs, id)->name);
    map_set(&trace->values, key, value_entry(id, trace->input->line));
    return id;
}

void define_value(struct trace *trace, const struct form *form)
{
    uint32_t type = find_type(trace, field_of(trace, form, FIELD_TYPE),
                              1 << TYPE_STATE | 1 << TYPE_LINK | 1 << TYPE_INSTANT);
    if (type == NONE)
        return;
    struct word alias = alias_of(trace, form);
    uint64_t entry = map_get(&trace->values, (struct key){type, word_code(alias), 0});
    if (entry != MAP_ABSENT) {
        diagnostics_flaw(trace->reading->diagnostics, &flaw_defined_twice,
                         entry / LIMIT_NAMES != trace->input->line);
        return;
    }
    struct value *value =
        value_at(trace->defs, add_value(trace, type, alias, field_of(trace, form, FIELD_NAME)));
    uint32_t colour = word_to_colour(field_of(trace, form, FIELD_COLOUR));
    if (colour != NONE && !value->own_colour && !trace->defs->sealed) {
        value->colour = colour;
        value->own_colour = true;
    }
}
