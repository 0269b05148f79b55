#include "common/write/fields.h"

static const struct flaw_kind flaw_shortened = {
    .what = "records whose extra fields do not fit a line of Paje",
    .advice =
        "pj_dump takes 20 words and ViTE 4096 bytes, so the last are cut; topaje-dump -u prints them whole"};

size_t plain_fields_read(struct plain_fields *fields, const struct defs *defs, uint32_t attributes,
                         enum event_kind kind, size_t taken)
{
    attribute_store_get(defs->attributes, attributes, &fields->list);
    fields->count = 0;
    fields->digest = kind;
    char *at = fields->room;
    bool shortened = false;
    for (struct attribute attribute; attribute_list_next(&fields->list, &attribute);) {
        if (!attribute.text || attribute.at_end != (kind == EVENT_RECEIVE) || !is_field(defs, attribute.key))
            continue;
        size_t room = NAME_BUFFER - MIN(taken, NAME_BUFFER - 1);
        fields->digest = field_digest(fields->digest, attribute.key);
        shortened |= fields->count == field_room(kind) || attribute.length > MIN(room, LIMIT_NAME_BYTES);
        if (fields->count == field_room(kind))
            continue;
        size_t length = name_plain(at, attribute.text, MIN(attribute.length, room));
        fields->texts[fields->count++] = at;
        at += length + 1;
        taken += length + strlen(" \"\"");
    }
    fields->shortened += shortened;
    return fields->count;
}

void plain_fields_close(struct plain_fields *fields, struct writing *writing)
{
    if (writing->defs->field_lists.count)
        diagnostics_flaw(writing->diagnostics, &flaw_shortened, fields->shortened);
    attribute_list_free(&fields->list);
}
