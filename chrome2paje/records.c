/* What each phase of an event becomes: a record in one of the sorters, or a name. */
#include "chrome2paje/parsing.h"

static const struct flaw_kind flaw_no_time = {.what = "events with no time or no phase",
                                              .advice = "they are left out"};
static const struct flaw_kind flaw_no_duration = {.what = "spans with no duration or a negative one",
                                                  .advice = "they get no length"};

bool event_needs_args(const struct parsing *parsing, const struct json_event *event)
{
    bool may_be_collective = (!event->cat.id || event->cat.category == CATEGORY_KERNEL) &&
                             (!event->name.id || event->name.communicates);
    return parsing->keeps_attributes || !event->phase || event->phase == 'C' || event->phase == 'M' ||
           may_be_collective;
}

static uint32_t thread_of(struct parsing *parsing, const struct json_event *event)
{
    struct rank_file *file = parsing->file;
    struct key key = {INDEX_THREAD, event->pid.id, event->tid.id};
    uint64_t thread = map_get(&parsing->index, key);
    if (LIKELY(thread != MAP_ABSENT))
        return (uint32_t)thread;
    if (file->thread_count == LIMIT_TRACKS)
        diagnostics_refuse(parsing->diagnostics, "%s: more than %d threads, which is the limit",
                           path_shown(file->path), LIMIT_TRACKS);
    thread = file->thread_count++;
    GROW_TO(file->threads, file->thread_capacity, thread);
    GROW_TO(parsing->times, parsing->time_capacity, thread);
    file->threads[thread] = (struct thread){event->pid.id, .tid = event->tid.id};
    parsing->times[thread] = (struct thread_times){INT64_MIN, INT64_MAX, INT64_MIN};
    map_set(&parsing->index, key, thread);
    return (uint32_t)thread;
}

static void take_metadata(struct parsing *parsing, struct json_event *event)
{
    const char *what = vocabulary_text(parsing->words.vocabulary, event->name.id);
    uint32_t name = word_of_arg(parsing, event, "name");
    if (!strcmp(what, "process_name")) {
        map_set(&parsing->index, (struct key){INDEX_PROCESS_NAME, event->pid.id, 0}, name);
    } else if (!strcmp(what, "thread_name")) {
        uint32_t thread = thread_of(parsing, event);
        parsing->file->threads[thread].name = name;
    }
}

void name_processes(struct parsing *parsing)
{
    struct rank_file *file = parsing->file;
    for (size_t i = 0; i < file->thread_count; i++) {
        uint64_t name = map_get(&parsing->index, (struct key){INDEX_PROCESS_NAME, file->threads[i].pid, 0});
        file->threads[i].process_name = name == MAP_ABSENT ? 0 : (uint32_t)name;
    }
}

static uint32_t keep_attributes(struct parsing *parsing, struct json_event *event)
{
    if (!parsing->keeps_attributes)
        return 0;
    if (event->cat.id) {
        const char *cat = vocabulary_text(parsing->words.vocabulary, event->cat.id);
        uint32_t key = raw_key(word_of_text(&parsing->words, "cat", strlen("cat")).id, false);
        attribute_list_add_text(&event->args, key, cat, strlen(cat));
    }
    return attribute_store_put(parsing->attributes, &event->args);
}

/* A counter is of the whole rank. If another pid of the file has one of that name, it stays on its thread. */
static void take_samples(struct parsing *parsing, struct json_event *event, struct record record)
{
    struct vocabulary *vocabulary = parsing->words.vocabulary;
    uint32_t thread = record.thread;
    event->args.next = 0;
    for (struct attribute arg; attribute_list_next(&event->args, &arg);) {
        if (arg.key != raw_key(arg.key / 2, true))
            continue;
        char *name = mem_printf("%s %s", vocabulary_text(vocabulary, event->name.id),
                                vocabulary_text(vocabulary, arg.key / 2));
        record.name = word_of_text(&parsing->words, name, strlen(name)).id;
        free(name);
        struct key key = {INDEX_COUNTER_OWNER, record.name, 0};
        if (map_get(&parsing->index, key) == MAP_ABSENT)
            map_set(&parsing->index, key, event->pid.id);
        record.thread = map_get(&parsing->index, key) == event->pid.id ? NONE : thread;
        record.value = strtod(arg.text, NULL);
        sorter_add(parsing->whole, &record);
    }
}

/* `pid` is NONE for an id that holds in the whole file. */
static void set_id(struct record *record, const struct json_event *event, uint32_t pid)
{
    const uint64_t parts[] = {event->id.b, event->id.c, (uint64_t)event->cat.id << 32 | event->name.id, pid};
    struct key digest = key_of_text(0, (const char *)parts, sizeof parts);
    record->id = digest.b;
    record->id_rest = digest.c;
}

static void take_span(struct parsing *parsing, struct json_event *event, struct record *record)
{
    if (event->phase == 'X') {
        bool sound = event->has_duration && event->duration >= 0 && !(event->duration >> LIMIT_TIME_BITS);
        diagnostics_flaw(parsing->diagnostics, &flaw_no_duration, !sound);
        record->duration = sound ? event->duration : 0;
        struct thread_times *times = &parsing->times[record->thread];
        times->last = MAX(times->last, record->time + record->duration);
    } else if (event->phase == 'b' || event->phase == 'e') {
        set_id(record, event, event->id_is_global ? NONE : event->pid.id);
    }
    if (event->name.of_gloo && record->category == CATEGORY_OTHER)
        record->category = CATEGORY_GLOO;
    bool communicates = record->category == CATEGORY_GLOO ||
                        (record->category == CATEGORY_KERNEL && event->name.communicates);
    if (communicates && (event->phase == 'X' || event->phase == 'B'))
        note_collective(parsing, event, record);
    record->attributes = keep_attributes(parsing, event);
    sorter_add(event->phase == 'X' ? parsing->whole : parsing->halves, record);
}

static void take_timed_event(struct parsing *parsing, struct json_event *event)
{
    struct record record = {.time = event->time,
                            .number = parsing->event_count++,
                            .thread = thread_of(parsing, event),
                            .name = event->name.id,
                            .phase = event->phase,
                            .category = event->cat.category};
    struct thread_times *times = &parsing->times[record.thread];
    times->last = MAX(times->last, record.time);
    parsing->earliest = MIN(parsing->earliest, record.time);
    parsing->latest = MAX(parsing->latest, record.time);
    parsing->sum_of_times += (double)record.time;
    if (strchr("XBEbe", event->phase)) {
        take_span(parsing, event, &record);
    } else if (strchr("stf", event->phase)) {
        set_id(&record, event, NONE);
        sorter_add(parsing->flow_points, &record);
    } else if (event->phase == 'C') {
        take_samples(parsing, event, record);
    } else {
        record.phase = 'i';
        record.attributes = keep_attributes(parsing, event);
        sorter_add(parsing->whole, &record);
    }
}

void take_event(struct parsing *parsing, struct json_event *event)
{
    if (event->phase == 'M')
        take_metadata(parsing, event);
    else if (!event->phase || !event->has_time)
        diagnostics_flaw(parsing->diagnostics, &flaw_no_time, event->members > 0);
    else if (strchr("XBEbestfCiIRn", event->phase))
        take_timed_event(parsing, event);
    else
        diagnostics_named_flaw(parsing->diagnostics, &flaw_not_drawn,
                               (char[]){'p', 'h', ' ', event->phase, 0}, 1);
}
