/* The header of a Paje file, the quoting of names, and the lines that carry a trace's own extra fields. */
#include <ctype.h>

#include "common/write/paje/paje_defs.h"

static const struct definition {
    const char *event, *fields;
    int id;
    bool extra;
} definitions[] = {
    {"PushState", "Time Container Type Value", 0, false},
    {"PopState", "Time Container Type", 1, false},
    {"StartLink", "Time Container Type StartContainer Value Key Size Mark", 2, true},
    {"EndLink", "Time Container Type EndContainer Value Key", 3, false},
    {"SetVariable", "Time Container Type Value", 4, false},
    {"NewEvent", "Time Container Type Value", 5, false},
    {"CreateContainer", "Time Alias Type Container Name", 6, false},
    {"DestroyContainer", "Time Type Name", 7, false},
    {"StartLink", "Time Container Type StartContainer Value Key", 8, false},
    {"NewEvent", "Time Container Type Value Fields", 9, true},
    {"DefineContainerType", "Alias Type Name", 10, false},
    {"DefineStateType", "Alias Type Name", 11, false},
    {"DefineEventType", "Alias Type Name", 12, false},
    {"DefineVariableType", "Alias Type Name Color", 13, false},
    {"DefineLinkType", "Alias Type StartContainerType EndContainerType Name", 14, false},
    {"DefineEntityValue", "Alias Type Name Color", 15, false},
    {"PushState", "Time Container Type Value MsgSize", 20 + FLAG_SIZE, true},
    {"PushState", "Time Container Type Value SendMark", 20 + FLAG_MARK, true},
    {"PushState", "Time Container Type Value MsgSize SendMark", 20 + (FLAG_SIZE | FLAG_MARK), true},
    {"PushState", "Time Container Type Value Task", 20 + FLAG_TASK, true},
};

enum {
    FIRST_FIELD_LINE = 30 /* The id of the lines for the trace's first list of fields. */
};

/* The entry of `definitions` that a list of fields is added to. */
static const uint8_t plain_definitions[] = {
    [EVENT_ENTER] = 0,   [EVENT_LEAVE] = 1, [EVENT_RECEIVE] = 3, [EVENT_COUNTER] = 4,
    [EVENT_INSTANT] = 5, [EVENT_TOUCH] = 6, [EVENT_SEND] = 8};

/* The words that pj_dump's other parser takes for its own. */
static bool is_keyword(const char *name, size_t length)
{
    static const char keywords[] =
        " Time Name Type Container StartContainerType EndContainerType StartContainer EndContainer Color "
        "Value"
        " Key Alias Line File ContainerType EntityType SourceContainerType DestContainerType SourceContainer"
        " DestContainer string float double int hex date color ";
    if (!isalpha((unsigned char)*name))
        return false;
    if (!strncmp(name, "Paje", 4))
        return true;
    for (const char *at = keywords; (at = strstr(at, name)); at++)
        if (at[-1] == ' ' && at[length] == ' ')
            return true;
    return false;
}

char *paje_put_name(char *at, const char *name)
{
    size_t length = strlen(name);
    bool quoted = strpbrk(name, " #'%") || is_keyword(name, length);
    at = mempcpy(at, " \"", 1 + (size_t)quoted);
    return mempcpy(mempcpy(at, name, length), "\"", quoted);
}

static void start_definition(struct output *output, const struct definition *one, int id)
{
    output_printf(output, "%%EventDef Paje%s %d\n", one->event, id);
    const char *rest = one->fields, *field;
    for (size_t length; (length = scan_word(&rest, &field));) {
        const char *type = !strncmp(field, "Time", 4)                     ? "date"
                           : !strncmp(field, "Color", 5)                  ? "color"
                           : !strcmp(one->event, "SetVariable") && !*rest ? "double"
                                                                          : "string";
        output_printf(output, "%% %.*s %s\n", (int)length, field, type);
    }
}

static void define_field_list(struct paje_defs *defs, const struct field_list *list, int id)
{
    struct output *output = defs->writing->output;
    start_definition(output, &definitions[plain_definitions[list->kind]], id);
    const char *name = list->names;
    for (size_t count = 0; *name && count < field_room(list->kind); count++) {
        char plain[NAME_BUFFER];
        size_t length = strcspn(name, "\n");
        name_plain(plain, name, length);
        output_text(output, "%");
        output->at = stpcpy(paje_put_name(output_room(output), plain), " string\n");
        name += length + 1;
    }
    output_text(output, "%EndEventDef\n");
    map_set(&defs->field_lines, (struct key){list->digest, 0, 0}, (uint64_t)id);
}

void paje_write_header(struct paje_defs *defs)
{
    const struct writing *writing = defs->writing;
    bool basic = writing->settings->basic;
    for (const struct definition *one = definitions; one < definitions + COUNT_OF(definitions); one++) {
        if (one->extra && basic)
            continue;
        start_definition(writing->output, one, one->id);
        output_text(writing->output, "%EndEventDef\n");
    }
    for (uint32_t i = 0; !basic && i < writing->defs->field_lists.count; i++)
        define_field_list(defs, field_list_at(writing->defs, i), FIRST_FIELD_LINE + (int)i);
}

uint32_t paje_read_fields(struct paje_defs *defs, uint32_t attributes, enum event_kind kind, size_t taken)
{
    if (defs->writing->settings->basic ||
        !plain_fields_read(&defs->fields, defs->writing->defs, attributes, kind, taken))
        return 0;
    uint64_t id = map_get(&defs->field_lines, (struct key){defs->fields.digest, 0, 0});
    if (id != MAP_ABSENT)
        return (uint32_t)id;
    defs->fields.count = 1; /* An instant may have one field that is not declared. */
    return kind == EVENT_INSTANT ? 9 : 0;
}

char *paje_put_fields(const struct paje_defs *defs, char *at)
{
    for (size_t i = 0; i < defs->fields.count; i++)
        at = paje_put_name(at, defs->fields.texts[i]);
    return at;
}
