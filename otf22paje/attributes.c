/* The attribute lists of events: numbers keep their type, and references become the names of what they mean.
 */
#include <inttypes.h>

#include "otf22paje/stream.h"

struct item {
    uint32_t ref;
    uint8_t type;
    uint64_t bits;
};

void attributes_note_name(struct archive *archive, enum subject subject, uint64_t id, uint32_t name_ref,
                          uint32_t line)
{
    map_set(&archive->names, (struct key){subject, id, 0}, (uint64_t)line << 32 | name_ref);
}

static uint32_t define_key(struct archive *archive, uint32_t name_ref, uint32_t id)
{
    char *name = archive_name(archive, name_ref, "attribute", id);
    uint32_t key = defs_key(archive->defs, name, false);
    free(name);
    return key;
}

void archive_resolve_attributes(struct archive *archive)
{
    for (size_t i = 0; archive->reading->needs & NEED_ATTRIBUTES && i < archive->attributes.count; i++) {
        struct attribute_name *attribute = archive->attributes.entries[i];
        attribute->key = define_key(archive, attribute->name_ref, attribute->id);
    }
}

/* A type of a newer version is a packed number. */
static struct item take_item(struct fields *list)
{
    static const uint8_t fixed_sizes[KINDS] = {
        [TYPE_UINT8] = 1, [TYPE_INT8] = 1,  [TYPE_UINT16] = 2,
        [TYPE_INT16] = 2, [TYPE_FLOAT] = 4, [TYPE_DOUBLE] = 8,
    };
    struct item item = {.ref = take_u32(list)};
    item.type = take_byte(list);
    unsigned subject = (unsigned)item.type - TYPE_OF_REFERENCE;
    bool narrow = item.type == TYPE_UINT32 || item.type == TYPE_INT32 ||
                  (subject < SUBJECTS && subject != SUBJECT_LOCATION);
    item.bits =
        fixed_sizes[item.type] ? take_fixed(list, fixed_sizes[item.type]) : take_packed(list, narrow ? 4 : 8);
    return item;
}

bool attributes_are_whole(struct fields list)
{
    for (uint32_t count = take_count(&list); count; count--)
        take_item(&list);
    return !list.bad;
}

static struct number number_of(struct item item)
{
    union {
        uint32_t bits;
        float real;
    } single = {(uint32_t)item.bits};
    switch (item.type) {
    case TYPE_INT8:
        return number_integer((int8_t)item.bits);
    case TYPE_INT16:
        return number_integer((int16_t)item.bits);
    case TYPE_INT32:
        return number_integer((int32_t)item.bits);
    case TYPE_INT64:
        return number_integer((int64_t)item.bits);
    case TYPE_FLOAT:
        return number_real(single.real);
    default:
        return (struct number){.whole = item.bits,
                               .form = item.type == TYPE_DOUBLE ? NUMBER_REAL : NUMBER_WHOLE};
    }
}

/* As attributes_note_name() was given it, or MAP_ABSENT. */
static uint64_t find_name(const struct archive *archive, enum subject subject, uint64_t id)
{
    const struct context *context = subject == SUBJECT_CONTEXT ? catalog_get(&archive->contexts, id) : NULL;
    if (context)
        return find_name(archive, SUBJECT_REGION, context->region_ref);
    return subject == SUBJECT_STRING ? id : map_get(&archive->names, (struct key){subject, id, 0});
}

/* What has no name keeps its id. The undefined id means that there is no value. */
static void add_reference(struct archive *archive, uint32_t key, enum subject subject, uint64_t id)
{
    if (id == (subject == SUBJECT_LOCATION ? UINT64_MAX : NONE))
        return;
    uint64_t name = find_name(archive, subject, id);
    const struct string *string = name == MAP_ABSENT ? NULL : catalog_get(&archive->strings, (uint32_t)name);
    if (!string || (!*string->text && subject != SUBJECT_STRING)) {
        attribute_list_add_number(&archive->list, key, number_whole(id));
    } else if (subject == SUBJECT_SOURCE_LINE) {
        char *text = mem_printf("%s:%" PRIu64, string->text, name >> 32);
        attribute_list_add_text(&archive->list, key, text, strlen(text));
        free(text);
    } else {
        attribute_list_add_text(&archive->list, key, string->text, strlen(string->text));
    }
}

uint32_t attributes_store(struct stream *stream, struct fields list)
{
    struct archive *archive = stream->archive;
    if (!(archive->reading->needs & NEED_ATTRIBUTES))
        return 0;
    for (uint32_t count = take_count(&list); count; count--) {
        struct item item = take_item(&list);
        uint32_t id = (uint32_t)local_map(stream->local, SUBJECT_ATTRIBUTE, item.ref);
        const struct attribute_name *attribute = catalog_get(&archive->attributes, id);
        uint32_t key = attribute ? attribute->key : define_key(archive, NONE, id);
        unsigned subject = (unsigned)item.type - TYPE_OF_REFERENCE;
        if (subject < SUBJECTS)
            add_reference(archive, key, subject, local_map(stream->local, subject, item.bits));
        else
            attribute_list_add_number(&archive->list, key, number_of(item));
    }
    return attribute_store_put(archive->defs->attributes, &archive->list);
}
