#include "tau2paje/edf.h"

#include <string.h>

#include "common/io/input.h"
#include "common/model/site.h"

enum {
    SEND_TAG = -7,
    RECEIVE_TAG = -8
};

/* `ID GROUP TAG "NAME" KIND` */
struct fields {
    int64_t id, tag;
    const char *group, *kind;
    char *name;
};

/* Merging renumbers them, so they are known by name. */
static const struct {
    const char *name;
    enum role role;
    enum trait traits;
} reserved_names[] = {
    {"EV_INIT", ROLE_BOOKKEEPING, 0},
    {"WALL_CLOCK", ROLE_BOOKKEEPING, 0},
    {"FLUSH_INITM", ROLE_BOOKKEEPING, 0},
    {"FLUSH_CLOSE", ROLE_CLOSE, 0},
    {"FLUSH_ENTER", ROLE_FLUSH_ENTER, TRAIT_FLUSH},
    {"FLUSH_EXIT", ROLE_FLUSH_EXIT, TRAIT_FLUSH},
    {"CONT_EVENT", ROLE_CONTINUATION, 0},
    {"TauTraceClockOffsetStart", ROLE_BOOKKEEPING, 0},
    {"TauTraceClockOffsetEnd", ROLE_BOOKKEEPING, 0},
    {"ONESIDED_MESSAGE_SEND", ROLE_COPY_SEND, 0},
    {"ONESIDED_MESSAGE_RECV", ROLE_COPY_RECEIVE, 0},
    {"ONESIDED_MESSAGE_RECIPROCAL_SEND", ROLE_COPY_SEND, TRAIT_RECIPROCAL},
    {"ONESIDED_MESSAGE_RECIPROCAL_RECV", ROLE_COPY_RECEIVE, TRAIT_RECIPROCAL},
    {"ONESIDED_MESSAGE", ROLE_COPY_UNDIRECTED, 0},
    {"ONESIDED_MESSAGE_ID_TriggerValueT1", ROLE_COPY_KEY, 0},
    {"ONESIDED_MESSAGE_ID_TriggerValueT2", ROLE_COPY_LAST_KEY, 0},
};

/* Nothing is escaped: the name runs from the first quote to the last. The group may be empty. */
static bool split(char *line, struct fields *fields)
{
    char *open = strchr(line, '"'), *close = strrchr(line, '"');
    if (open == close)
        return false;
    *open = *close = 0;
    fields->name = open + 1;
    fields->kind = close + 1;
    scan_blanks(&fields->kind);
    char *tag = open;
    while (tag > line && strchr(" \t", tag[-1]))
        tag--;
    while (tag > line && !strchr(" \t", tag[-1]))
        tag--;
    const char *rest = tag;
    fields->group = line;
    if (!scan_signed(&fields->group, &fields->id) || fields->group >= tag ||
        !scan_signed(&rest, &fields->tag))
        return false;
    tag[-1] = 0;
    scan_blanks(&fields->group);
    const char *name = fields->name;
    size_t length = name_trim(&name);
    fields->name += name - fields->name;
    fields->name[length] = 0;
    return true;
}

static void mean_by_group(struct state_meaning *meaning, const char *group)
{
    bool copies = !strcmp(group, "TAU_GPU_MEMORY_COPY");
    meaning->gpu_role = copies ? ROLE_COPY : !strcmp(group, "TAU_GPU_KERNEL") ? ROLE_WORK : ROLE_IDLE;
    if (!strcmp(group, "MPI"))
        meaning_set_mpi_call(meaning);
    else if (!strcmp(group, "TRACER"))
        meaning_set(meaning, ROLE_TRACER, CONSTRUCT_NONE);
    else if (!strcmp(group, "TAU_IO"))
        meaning_set(meaning, ROLE_IO, CONSTRUCT_NONE);
    else if (copies || !strcmp(group, "TAU_GPU_API"))
        meaning_set(meaning, ROLE_DEVICE, meaning->construct);
}

static struct meaning meaning_of_state(struct defs *defs, const struct fields *fields)
{
    struct meaning meaning = {defs_value(defs, MAIN_TYPE, fields->name), ROLE_STATE, 0};
    if (!defs->sealed)
        mean_by_group(&value_at(defs, meaning.target)->meaning, fields->group);
    site_place_timer(defs, meaning.target);
    /* TAU_GPU_API and TAU_GPU_UNIFIED_MEMORY are the host's calls. */
    if (!strcmp(fields->group, "TAU_GPU_KERNEL") || !strcmp(fields->group, "TAU_GPU_SYNCHRONIZATION"))
        meaning.traits = TRAIT_DEVICE;
    if (!strcmp(fields->group, "TAU_GPU_MEMORY_COPY")) /* A GPU may log no end of a copy within itself. */
        meaning.traits =
            TRAIT_COPY | (strcmp(fields->name, "Memory copy Device to Device") ? 0 : TRAIT_DEVICE);
    if (!strcmp(fields->group, "TRACER") && !strcmp(fields->name, "FLUSH"))
        meaning.traits = TRAIT_FLUSH;
    return meaning;
}

/* Metadata are events named "KEY | VALUE". */
static struct meaning event_meaning(struct defs *defs, const struct fields *fields)
{
    const char *value = fields->name;
    if (scan_literal(&value, "Hostname | "))
        return (struct meaning){defs_node(defs, NONE, value), ROLE_HOST, 0};
    if (scan_literal(&value, "Node Name | ") || scan_literal(&value, "MPI Processor Name | "))
        return (struct meaning){defs_node(defs, NONE, value), ROLE_HOST, TRAIT_SECOND_CHOICE};
    if (strstr(fields->name, " | ") || text_ends_with(fields->name, " |"))
        return (struct meaning){.role = ROLE_BOOKKEEPING};
    int traits = (fields->tag ? TRAIT_MONOTONIC : 0) |
                 (strstr(fields->name, "Bytes copied from") ? TRAIT_COPY_SIZE : 0);
    return (struct meaning){defs_type(defs, TYPE_COUNTER, fields->name), ROLE_COUNTER, (uint8_t)traits};
}

static struct meaning meaning_of(struct defs *defs, const struct fields *fields)
{
    if (!strcmp(fields->kind, "EntryExit"))
        return meaning_of_state(defs, fields);
    if (!strcmp(fields->kind, "par") && (fields->tag == SEND_TAG || fields->tag == RECEIVE_TAG))
        return (struct meaning){.role = fields->tag == SEND_TAG ? ROLE_SEND : ROLE_RECEIVE};
    for (size_t i = 0; i < COUNT_OF(reserved_names); i++)
        if (!strcmp(fields->name, reserved_names[i].name))
            return (struct meaning){0, (uint8_t)reserved_names[i].role, (uint8_t)reserved_names[i].traits};
    if (!strcmp(fields->kind, "TriggerValue"))
        return event_meaning(defs, fields);
    return (struct meaning){defs_type(defs, TYPE_INSTANT, fields->name), ROLE_INSTANT, 0};
}

static int compare_definitions(const void *left, const void *right)
{
    const struct definition *a = left, *b = right;
    if (a->id != b->id)
        return COMPARE(a->id, b->id);
    return COMPARE(a->line, b->line);
}

/* Takes all definitions in `others`, and leaves there those that fit no table. The first of an id wins. */
static void index_definitions(struct edf *edf)
{
    size_t count = edf->other_count;
    qsort(edf->others, count, sizeof *edf->others, compare_definitions);
    for (size_t i = 0; i < count; i++)
        if ((uint64_t)edf->others[i].id < 4 * count + 64)
            edf->dense = (uint64_t)edf->others[i].id + 1;
    edf->table = mem_zeroed(edf->dense + RESERVED_IDS, sizeof *edf->table);
    edf->other_count = 0;
    for (size_t i = 0; i < count; i++) {
        struct definition definition = edf->others[i];
        uint64_t id = (uint64_t)definition.id;
        if (edf_meaning(edf, definition.id).role)
            continue;
        if (id < edf->dense || id - FIRST_RESERVED_ID < RESERVED_IDS)
            edf->table[id < edf->dense ? id : edf->dense + id - FIRST_RESERVED_ID] = definition.meaning;
        else
            edf->others[edf->other_count++] = definition;
    }
    edf->others = mem_resize(edf->others, edf->other_count, sizeof *edf->others);
}

static bool is_unfinished(const char *line)
{
    int64_t id;
    return scan_signed(&line, &id) && strchr(line, '"') && strchr(line, '"') == strrchr(line, '"');
}

/* A name may hold a newline, which TAU writes as it is. Returns a line for the caller to free, or NULL. */
static char *join_name(struct input *input, const char *first)
{
    char *whole = mem_printf("%s", first);
    for (const char *line; strlen(whole) < LIMIT_NAME_BYTES && (line = input_line(input));) {
        char *longer = mem_printf("%s%s%s", whole, *line ? " " : "", line);
        free(whole);
        whole = longer;
        if (text_ends_with(line, " EntryExit") || text_ends_with(line, " TriggerValue"))
            break;
    }
    return whole;
}

static void read_definitions(struct edf *edf, struct input *input, struct reading *reading)
{
    size_t capacity = 0;
    GROW_TO(edf->others, capacity, 0);
    for (char *line; !reading->diagnostics->refusal && (line = input_line(input));) {
        line += strspn(line, " \t");
        if (!*line || *line == '#')
            continue;
        char *joined = is_unfinished(line) ? join_name(input, line) : NULL;
        struct fields fields;
        if (split(joined ? joined : line, &fields) && (*fields.kind || !input->unterminated)) {
            struct meaning meaning = meaning_of(reading->defs, &fields);
            GROW_TO(edf->others, capacity, edf->other_count);
            edf->others[edf->other_count++] = (struct definition){fields.id, (uint32_t)input->line, meaning};
            edf->has_copy_states |= meaning.role == ROLE_STATE && meaning.traits & TRAIT_COPY;
            if (meaning.role == ROLE_HOST && (edf->host == NONE || !meaning.traits))
                edf->host = meaning.target;
        } else {
            input_line_damage(input, "expected ID GROUP TAG \"NAME\" KIND");
        }
        free(joined);
    }
}

struct edf *edf_read(struct reading *reading, const char *path)
{
    struct input *input = input_open(reading->files, path, SIZE_MAX / 2);
    if (!input)
        return NULL;
    const char *line;
    while ((line = input_line(input)) && !*line)
        continue;
    struct edf *edf = NULL;
    if (line && strstr(line, "dynamic_trace_events")) {
        edf = mem_zeroed(1, sizeof *edf);
        edf->path = mem_printf("%s", input->name);
        edf->host = NONE;
        read_definitions(edf, input, reading);
        index_definitions(edf);
    } else if (!input->failed) {
        input_line_damage(input, "not a TAU event file, which starts with \"N dynamic_trace_events\"");
    }
    input_close(input);
    return edf;
}

struct meaning edf_other(const struct edf *edf, int64_t id)
{
    size_t low = 0;
    for (size_t high = edf->other_count; low < high;) {
        size_t middle = (low + high) / 2;
        if (edf->others[middle].id < id)
            low = middle + 1;
        else
            high = middle;
    }
    return low < edf->other_count && edf->others[low].id == id ? edf->others[low].meaning
                                                               : (struct meaning){0};
}

void edf_free(struct edf *edf)
{
    if (!edf)
        return;
    free(edf->path);
    free(edf->table);
    free(edf->others);
    free(edf);
}
