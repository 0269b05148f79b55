/* The lines that start with %, which say what fields the other lines have. */
#include <inttypes.h>

#include "paje2paje/trace.h"

static const struct flaw_kind flaw_word_count = {
    .what = "lines with more or fewer fields than their %EventDef",
    .advice = "those too many are ignored, missing ones are empty"};

enum {
    DEFINITION = 1 << FIELD_TYPE | 1 << FIELD_NAME,
    RECORD = 1 << FIELD_TIME | 1 << FIELD_CONTAINER | 1 << FIELD_TYPE,
    VALUED = RECORD | 1 << FIELD_VALUE,
};

static const struct known_event {
    const char *name;
    uint8_t verb, kind;
    unsigned needed;
} known_events[] = {
    {"PajePushState", PUSH_STATE, TYPE_STATE, VALUED},
    {"PajePopState", POP_STATE, TYPE_STATE, RECORD},
    {"PajeSetState", SET_STATE, TYPE_STATE, VALUED},
    {"PajeResetState", RESET_STATE, TYPE_STATE, RECORD},
    {"PajeStartLink", START_LINK, TYPE_LINK, VALUED | 1 << FIELD_KEY | 1 << FIELD_START},
    {"PajeEndLink", END_LINK, TYPE_LINK, VALUED | 1 << FIELD_KEY | 1 << FIELD_END},
    {"PajeSetVariable", SET_VARIABLE, TYPE_COUNTER, VALUED},
    {"PajeAddVariable", ADD_VARIABLE, TYPE_COUNTER, VALUED},
    {"PajeSubVariable", SUB_VARIABLE, TYPE_COUNTER, VALUED},
    {"PajeNewEvent", NEW_EVENT, TYPE_INSTANT, VALUED},
    {"PajeCreateContainer", CREATE_CONTAINER, TYPE_CONTAINER, RECORD | 1 << FIELD_NAME},
    {"PajeDestroyContainer", DESTROY_CONTAINER, TYPE_CONTAINER, 1 << FIELD_TIME | 1 << FIELD_NAME},
    {"PajeDefineContainerType", DEFINE_TYPE, TYPE_CONTAINER, DEFINITION},
    {"PajeDefineEntityValue", DEFINE_VALUE, 0, DEFINITION},
    {"", UNKNOWN_VERB, 0, 0}, /* Up to here, an entry's index is its verb. */
    {"PajeDefineStateType", DEFINE_TYPE, TYPE_STATE, DEFINITION},
    {"PajeDefineEventType", DEFINE_TYPE, TYPE_INSTANT, DEFINITION},
    {"PajeDefineVariableType", DEFINE_TYPE, TYPE_COUNTER, DEFINITION},
    {"PajeDefineLinkType", DEFINE_TYPE, TYPE_LINK, DEFINITION},
};

/* The present name of each field, then older ones. */
static const char *const field_names[FIELD_COUNT][4] = {
    [FIELD_TIME] = {"Time"},
    [FIELD_CONTAINER] = {"Container"},
    [FIELD_TYPE] = {"Type", "ContainerType", "EntityType", "NewContainerType"},
    [FIELD_VALUE] = {"Value"},
    [FIELD_KEY] = {"Key"},
    [FIELD_START] = {"StartContainer", "SourceContainer"},
    [FIELD_END] = {"EndContainer", "DestContainer"},
    [FIELD_NAME] = {"Name", "NewName"},
    [FIELD_ALIAS] = {"Alias", "NewType", "NewContainer", "NewValue"},
    [FIELD_COLOUR] = {"Color"},
    [FIELD_START_TYPE] = {"StartContainerType", "SourceContainerType"},
    [FIELD_END_TYPE] = {"EndContainerType", "DestContainerType"},
};

static void open_form(struct trace *trace, struct word event, struct word id)
{
    const struct known_event *known = &known_events[UNKNOWN_VERB];
    for (size_t i = 0; i < COUNT_OF(known_events); i++)
        known = word_is(event, known_events[i].name) ? &known_events[i] : known;
    if (trace->form_count == LIMIT_NAMES) {
        diagnostics_refuse(trace->reading->diagnostics, "%s: more than %d %%EventDef, which is the limit",
                           trace->input->name, LIMIT_NAMES);
        return;
    }
    GROW_TO(trace->forms, trace->form_capacity, trace->form_count);
    struct form *form = &trace->forms[trace->form_count];
    *form = (struct form){known->verb,
                          known->kind,
                          .words = 1,
                          .size_position = NO_WORD,
                          .mark_position = NO_WORD,
                          .first_extra = (uint32_t)trace->extra_count};
    for (size_t i = 0; i < FIELD_COUNT; i++)
        form->positions[i] = NO_WORD;
    bindings_add(&trace->bindings, SPACE_EVENTS, word_code(id),
                 (struct binding){trace->input->line, (uint32_t)trace->form_count++, .alias = true});
}

static void add_extra(struct trace *trace, struct form *form, struct word name, uint16_t position)
{
    bool half = form->kind == TYPE_LINK, enter = form->verb == PUSH_STATE;
    if ((half && word_is(name, "Size")) || (enter && word_is(name, "MsgSize")))
        form->size_position = position;
    if ((half && word_is(name, "Mark")) || (enter && word_is(name, "SendMark")))
        form->mark_position = position;
    /* pj_dump takes these three for a place in the source code, and does not print them. */
    bool printed = !word_is(name, "File") && !word_is(name, "Line") && !word_is(name, "Filename");
    char *text = word_copy(name);
    GROW_TO(trace->extras, trace->extra_capacity, trace->extra_count);
    trace->extras[trace->extra_count++] = (struct extra){defs_key(trace->defs, text, printed), position};
    form->extra_count++;
    trace->end_fields |= form->verb == END_LINK;
    free(text);
}

/* A line is split into at most MAX_WORDS words, so a definition with more fields than fit is refused. */
static void add_field(struct trace *trace, struct form *form, struct word name)
{
    if (form->words == MAX_WORDS - 1) {
        diagnostics_refuse(trace->reading->diagnostics,
                           "%s: line %" PRIu64 ": an %%EventDef with more than %d fields, which is the limit",
                           trace->input->name, trace->input->line, MAX_WORDS - 2);
        return;
    }
    uint16_t position = form->words++;
    for (size_t field = 0; field < FIELD_COUNT; field++) {
        for (size_t i = 0; i < COUNT_OF(field_names[field]) && field_names[field][i]; i++) {
            if (word_is(name, field_names[field][i])) {
                form->positions[field] = position;
                return;
            }
        }
    }
    add_extra(trace, form, name, position);
}

void take_header_line(struct trace *trace, size_t count)
{
    struct word *words = trace->words;
    words->text++;
    if (!--words->length) {
        words++;
        count--;
    }
    bool opens = count == 3 && word_is(words[0], "EventDef");
    if (opens)
        forget_recent_words(trace);
    else if (count && word_is(words[0], "EventDef"))
        input_line_damage(trace->input, "expected %%EventDef, an event's name and an id");
    if (!line_is_new(trace) || !count)
        return;
    trace->learnt = trace->input->line;
    struct form *last = trace->form_count ? &trace->forms[trace->form_count - 1] : NULL;
    if (opens)
        open_form(trace, words[1], words[2]);
    else if (last && (word_is(words[0], "EndEventDef") || word_is(words[0], "EventDef")))
        last->closed = true;
    else if (last && !last->closed && count >= 2)
        add_field(trace, last, words[0]);
}

/* Returns a field that the form needs and lacks, or NULL. */
static const char *close_form(const struct trace *trace, struct form *form)
{
    form->closed = true;
    if (form->verb == DESTROY_CONTAINER &&
        form->positions[FIELD_NAME] == NO_WORD) /* As old SimGrid has it. */
        form->positions[FIELD_NAME] = form->positions[FIELD_CONTAINER];
    unsigned counts = (unsigned)(form->size_position != NO_WORD) + (form->mark_position != NO_WORD);
    form->counts_suffice =
        counts == form->extra_count && (counts == 2 ? form->size_position < form->mark_position &&
                                                          !(form->kind == TYPE_LINK && trace->end_fields)
                                                    : counts == 1 && form->verb == PUSH_STATE);
    for (size_t field = 0; field < FIELD_COUNT; field++) {
        if (!(known_events[form->verb].needed >> field & 1))
            continue;
        if (form->positions[field] == NO_WORD)
            return field_names[field][0];
        form->least_words = (uint16_t)MAX(form->least_words, form->positions[field] + 1);
    }
    return NULL;
}

struct form *find_form(struct trace *trace)
{
    struct word id = trace->words[0];
    const struct binding *binding =
        bindings_find(&trace->bindings, SPACE_EVENTS, word_code(id), trace->input->line);
    struct form *form = binding ? &trace->forms[binding->thing] : NULL;
    const char *lacking = form ? close_form(trace, form) : NULL;
    if (!form)
        input_line_damage(trace->input, "no %%EventDef has the id '%.*s'", WORD_SHOWN(id));
    else if (form->verb == UNKNOWN_VERB)
        input_line_damage(trace->input, "the %%EventDef of line %" PRIu64 " is of an unknown event",
                          binding->line);
    else if (lacking)
        input_line_damage(trace->input, "the %%EventDef of line %" PRIu64 " has no field %s", binding->line,
                          lacking);
    else
        return form;
    return NULL;
}

bool mend_word_count(struct trace *trace, const struct form *form, size_t count)
{
    if (count < form->least_words) {
        input_line_damage(trace->input, "it has %zu of %d fields%s", count - 1, form->words - 1,
                          trace->input->unterminated ? "; is the file cut short?" : "");
        return false;
    }
    diagnostics_flaw(trace->reading->diagnostics, &flaw_word_count, 1);
    while (count < form->words)
        trace->words[count++] = trace->words[NO_WORD];
    return true;
}
