#include "chrome2paje/stream.h"

#include "chrome2paje/decimal.h"
#include "chrome2paje/spool.h"
#include "common/base/scan.h"

enum {
    FLOW_COLOUR = 0xffa040
};

/* What a word is defined as. For a state, the number of its type is added. */
enum use {
    USE_KEY,
    USE_COUNTER,
    USE_INSTANT,
    USE_STATE,
};

/* Only the category can say that a span is a GPU's work, whatever its name suggests. */
static void set_meaning(struct state_meaning *meaning, enum category category)
{
    meaning->gpu_role = category == CATEGORY_KERNEL ? ROLE_WORK
                        : category == CATEGORY_COPY ? ROLE_COPY
                                                    : ROLE_NONE;
    if (category != CATEGORY_KERNEL && meaning->construct == CONSTRUCT_COMMUNICATION_KERNEL)
        meaning->construct = CONSTRUCT_NONE;
    if (category == CATEGORY_RUNTIME && meaning->role == ROLE_WORK)
        meaning_set(meaning, ROLE_DEVICE, CONSTRUCT_NONE);
    if (category == CATEGORY_GLOO)
        meaning_set(meaning, ROLE_SYNC, CONSTRUCT_COMMUNICATION_KERNEL);
    if (category == CATEGORY_DORMANT)
        meaning_set(meaning, ROLE_SYNC, CONSTRUCT_SLEEP);
    if (category == CATEGORY_OVERHEAD || category == CATEGORY_SUM)
        meaning_set(meaning, ROLE_NONE, CONSTRUCT_NONE);
    if (category == CATEGORY_PROFILER)
        meaning_set(meaning, ROLE_NONE, CONSTRUCT_SHELL);
}

static NEVER_INLINE uint32_t define_word(struct chrome_run *run, uint32_t word, uint32_t use,
                                         enum category category)
{
    struct defs *defs = run->reading->defs;
    const char *text = vocabulary_text(&run->vocabulary, word), *rest = text;
    if (use == USE_KEY)
        return defs_key(defs, text, false);
    text = name_trim(&rest) ? text : "unnamed";
    if (use == USE_COUNTER)
        return defs_type(defs, TYPE_COUNTER, text);
    if (use == USE_INSTANT)
        return defs_value(defs, defs_type(defs, TYPE_INSTANT, "INSTANT"), text);
    /* An operator, its kernel and an annotation may share a name, and yet mean different things. */
    uint32_t known = defs->values.count, value = defs_numbered_value(defs, use - USE_STATE, text, category);
    if (value == known)
        set_meaning(&value_at(defs, value)->meaning, category);
    return value;
}

static uint32_t definition_of(struct chrome_run *run, uint32_t word, uint32_t use, enum category category)
{
    struct key key = {word, use, category};
    uint64_t id = map_get(&run->definitions, key);
    if (UNLIKELY(id == MAP_ABSENT))
        map_set(&run->definitions, key, id = define_word(run, word, use, category));
    return (uint32_t)id;
}

static uint32_t store_attributes(struct chrome_run *run, struct attribute_list *raw, bool skimming)
{
    for (struct attribute attribute; attribute_list_next(raw, &attribute);) {
        uint32_t word = attribute.key / 2;
        bool is_number = attribute.key == raw_key(word, true);
        attribute.key = definition_of(run, word, USE_KEY, CATEGORY_OTHER);
        if (skimming)
            continue;
        if (is_number && decimal_is_plain_integer(attribute.text, &attribute.number))
            attribute.text = NULL;
        attribute_list_add(&run->attributes, &attribute);
    }
    return attribute_store_put(run->reading->defs->attributes, &run->attributes);
}

static void make_link(struct chrome_run *run, const struct rank_file *file, const struct spooled *from,
                      struct event *link)
{
    if (run->flow == NONE)
        run->flow = defs_link_value(run->reading->defs, LINK_TYPE, "FLOW", LINK_IS_LOCAL, FLOW_COLOUR);
    link->value = run->flow;
    link->link.to = file->lanes[from->to].track;
    int64_t start = link->time - MIN(from->duration, 0);
    link_set_times(link, start, start + from->duration);
}

/* clang puts each of its totals at time 0, on a thread of its own. */
static bool is_sum(struct chrome_run *run, const struct rank_file *file, const struct spooled *span)
{
    const struct thread *thread = &file->threads[file->lanes[span->lane].thread];
    if (span->category != CATEGORY_OTHER || thread->spans != 1 || thread->pid == thread->tid)
        return false;
    const char *name = vocabulary_text(&run->vocabulary, span->name);
    return scan_literal(&name, "Total ");
}

/* Kineto gives each thread the frames that were open when it began, but not the call in which they block. */
static enum category category_of(const struct rank_file *file, const struct spooled *span)
{
    if (span->category != CATEGORY_PYTHON)
        return span->category;
    const struct thread *thread = &file->threads[file->lanes[span->lane].thread];
    bool outlasts = file->start < file->end && thread->end_of_frames >= file->end;
    return outlasts && !thread->stirs && thread->pid != thread->tid ? CATEGORY_DORMANT : CATEGORY_OTHER;
}

static struct event *add_event(struct chrome_run *run, const struct rank_file *file,
                               const struct spooled *from, struct events *out)
{
    struct defs *defs = run->reading->defs;
    struct event *event =
        events_add(out, from->kind, from->time + file->base, file->lanes[from->lane].track, NONE);
    if (from->kind == EVENT_ENTER) {
        event->value =
            definition_of(run, from->name, USE_STATE + track_at(defs, event->track)->type,
                          !from->time && is_sum(run, file, from) ? CATEGORY_SUM : category_of(file, from));
    } else if (from->kind == EVENT_LINK) {
        make_link(run, file, from, event);
    } else if (from->kind == EVENT_INSTANT) {
        event->value = definition_of(run, from->name, USE_INSTANT, CATEGORY_OTHER);
        event->sample.type = value_at(defs, event->value)->type;
    } else if (from->kind == EVENT_COUNTER) {
        event->sample.type = definition_of(run, from->name, USE_COUNTER, CATEGORY_OTHER);
        event->sample.number = number_real(from->value);
    } else if (from->kind == EVENT_COLLECTIVE) {
        const struct process_group *group = &file->groups[from->group];
        event->collective = (struct collective){
            .comm = group->communicator, .members = group->size, .root = NONE, .operation = from->operation};
    }
    return event;
}

static bool read_spool(struct chrome_run *run, struct rank_file *file, struct events *out, size_t want,
                       bool skimming)
{
    struct spooled spooled;
    struct attribute_list attributes;
    while (out->count < want) {
        if (!spool_next(run->spools, file, &spooled, &attributes)) {
            attribute_store_check(run->spools, run->reading->diagnostics);
            return false;
        }
        if (spooled.kind == EVENT_COLLECTIVE &&
            !(run->reading->needs & NEED_COLLECTIVES && file->groups[spooled.group].communicator))
            continue;
        struct event *event = add_event(run, file, &spooled, out);
        if (attributes.size)
            event->attributes = store_attributes(run, &attributes, skimming);
    }
    return true;
}

bool chrome_read(void *reader, uint32_t stream, struct events *out, size_t want)
{
    struct chrome_run *run = reader;
    return read_spool(run, &run->files[stream], out, want, false);
}

bool chrome_skim(void *reader, uint32_t stream, struct events *out, size_t want)
{
    struct chrome_run *run = reader;
    return read_spool(run, &run->files[stream], out, want, true);
}
