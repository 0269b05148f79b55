/* The fields that Paje does not name itself. */
#include "common/model/short_key.h"
#include "paje2paje/trace.h"

void declare_extras(struct trace *trace, struct form *form)
{
    static const uint8_t kinds[] = {
        [PUSH_STATE] = EVENT_ENTER,     [POP_STATE] = EVENT_LEAVE,       [SET_STATE] = EVENT_ENTER,
        [RESET_STATE] = EVENT_RESET,    [START_LINK] = EVENT_SEND,       [END_LINK] = EVENT_RECEIVE,
        [SET_VARIABLE] = EVENT_COUNTER, [ADD_VARIABLE] = EVENT_COUNTER,  [SUB_VARIABLE] = EVENT_COUNTER,
        [NEW_EVENT] = EVENT_INSTANT,    [CREATE_CONTAINER] = EVENT_TOUCH};
    if (form->declared)
        return;
    form->declared = true;
    uint32_t keys[MAX_WORDS], count = 0;
    for (uint32_t i = 0; i < form->extra_count; i++) {
        uint32_t key = trace->extras[form->first_extra + i].key;
        if (trace->defs->keys.count > key && attribute_key_at(trace->defs, key)->field)
            keys[count++] = key;
    }
    if (count && form->verb != RESET_STATE)
        defs_field_list(trace->defs, kinds[form->verb], keys, count);
}

void gather_extras(struct trace *trace, struct form *form)
{
    declare_extras(trace, form);
    for (uint32_t i = 0; i < form->extra_count; i++) {
        struct extra extra = trace->extras[form->first_extra + i];
        struct word word = trace->words[extra.position];
        if (trace->reading->needs & NEED_ATTRIBUTES || attribute_key_at(trace->defs, extra.key)->field)
            attribute_list_add_text(&trace->attributes, extra.key, word.text, word.length);
    }
}

/* Returns whether the event then holds all extra fields of its line. */
static bool take_counts(const struct trace *trace, const struct form *form, struct event *event)
{
    uint64_t size, mark;
    bool sized = word_to_whole(trace->words[form->size_position], &size);
    bool marked = word_to_whole(trace->words[form->mark_position], &mark);
    event->flags |= (sized ? FLAG_SIZE : 0) | (marked ? FLAG_MARK : 0);
    if (sized)
        *(event->kind == EVENT_ENTER ? &event->state.size : &event->half.size) = size;
    if (marked)
        *(event->kind == EVENT_ENTER ? &event->state.mark : &event->half.mark) = mark;
    return form->counts_suffice && (unsigned)sized + marked == form->extra_count;
}

static void gather_link_facts(struct trace *trace, const struct form *form, struct event *half)
{
    struct word key = field_of(trace, form, FIELD_KEY);
    if (trace->end_fields && form->extra_count)
        attribute_list_add_number(&trace->attributes, KEY_LINE, number_whole(trace->input->line));
    if (form->verb == START_LINK && !short_key_pack(key.text, key.length, &half->half.request))
        attribute_list_add_text(&trace->attributes, KEY_LINK_KEY, key.text, key.length);
}

void attach_extras(struct trace *trace, struct form *form, struct event *event)
{
    if (form->kind == TYPE_LINK && trace->reading->needs & NEED_VERBATIM)
        gather_link_facts(trace, form, event);
    bool counted = form->size_position != NO_WORD || form->mark_position != NO_WORD;
    if (form->extra_count && !(counted && take_counts(trace, form, event)))
        gather_extras(trace, form);
    event->attributes = attribute_store_put(trace->defs->attributes, &trace->attributes);
}
