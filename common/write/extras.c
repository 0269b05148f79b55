#include "common/write/extras.h"

#include <string.h>

#include "common/write/fields.h"

static void add_number(struct extras *extras, uint32_t key, uint64_t number)
{
    extras->own[extras->own_count++] = (struct attribute){.key = key, .number = number_whole(number)};
}

void extras_start(struct extras *extras, const struct event *event, unsigned wanted)
{
    unsigned flags = extras_flags(event) & wanted;
    bool link = event->kind == EVENT_LINK;
    extras->own_count = extras->own_next = 0;
    if (flags & FLAG_SIZE)
        add_number(extras, EXTRA_SIZE, link ? event->link.size : event->state.size);
    if (flags & FLAG_TAG && link)
        add_number(extras, EXTRA_TAG, event->link.tag);
    if (flags & FLAG_MARK)
        add_number(extras, EXTRA_MARK, link ? event->link.mark : event->state.mark);
    if (flags & FLAG_TASK && !link) {
        const char *end = put_state_fields(extras->task, event, &(struct slot){"", 0});
        extras->own[extras->own_count++] =
            (struct attribute){EXTRA_TASK, .text = extras->task, .length = (size_t)(end - extras->task)};
    }
    attribute_store_get(extras->defs->attributes, event->attributes, &extras->list);
}

static void add_text(struct extras *extras, uint32_t key, const char *text)
{
    if (text)
        extras->own[extras->own_count++] = (struct attribute){key, .text = text, .length = strlen(text)};
}

bool extras_start_site(struct extras *extras, const struct event *enter)
{
    uint32_t of_call = event_site(enter);
    uint32_t id = of_call != NO_SITE ? of_call : value_at(extras->defs, enter->value)->source;
    if (id == NO_SITE)
        return false;
    const struct site *site = site_at(extras->defs, id);
    extras->own_count = extras->own_next = extras->list.size = extras->list.next = 0;
    add_text(extras, EXTRA_SITE_FUNCTION, of_call != NO_SITE ? site->function : NULL);
    add_text(extras, EXTRA_SITE_FILE, site->file);
    if (site->line)
        add_number(extras, EXTRA_SITE_LINE, site->line);
    return true;
}

bool extras_next(struct extras *extras, struct attribute *attribute)
{
    if (extras->own_next < extras->own_count) {
        *attribute = extras->own[extras->own_next++];
        return true;
    }
    while (attribute_list_next(&extras->list, attribute)) {
        if (attribute->key < KEY_LINK_KEY) {
            attribute->key += EXTRA_KEYS;
            return true;
        }
    }
    return false;
}

const char *extras_name(const struct extras *extras, uint32_t key)
{
    static const char *const own_names[EXTRA_KEYS] = {"size",          "tag",       "mark",     "task",
                                                      "site_function", "site_file", "site_line"};
    return key < EXTRA_KEYS ? own_names[key] : attribute_key_at(extras->defs, key - EXTRA_KEYS)->name;
}

void extras_free(struct extras *extras)
{
    attribute_list_free(&extras->list);
}
