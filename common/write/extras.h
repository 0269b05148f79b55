/* All that a user sees as an event's attributes: the event's own optional fields, then its stored list. */
#ifndef TOPAJE_EXTRAS_H
#define TOPAJE_EXTRAS_H

#include "common/model/defs.h"

/* The keys of the own fields. Those of the definitions follow, from EXTRA_KEYS on. */
enum {
    EXTRA_SIZE,
    EXTRA_TAG,
    EXTRA_MARK,
    EXTRA_TASK,
    EXTRA_SITE_FUNCTION,
    EXTRA_SITE_FILE,
    EXTRA_SITE_LINE,
    EXTRA_KEYS,
};

/* Starts zeroed, apart from `defs`. */
struct extras {
    const struct defs *defs;
    struct attribute own[EXTRA_KEYS];
    size_t own_count, own_next;
    char task[64];
    struct attribute_list list;
};

/* Which of the event's own fields are known. */
static inline unsigned extras_flags(const struct event *event)
{
    bool has_fields = event->kind == EVENT_ENTER || event->kind == EVENT_LINK;
    return has_fields ? event->flags & (FLAG_SIZE | FLAG_TAG | FLAG_MARK | FLAG_TASK) : 0;
}

/* Starts on the attributes of the event, with those of its own fields whose flags are in `wanted`. */
void extras_start(struct extras *extras, const struct event *event, unsigned wanted);
/* Starts on where the state that an ENTER begins was called, or else on where its region begins. Returns
 * false if neither is known. */
bool extras_start_site(struct extras *extras, const struct event *enter);
/* False after the last. A text is valid until the next start. */
bool extras_next(struct extras *extras, struct attribute *attribute);
const char *extras_name(const struct extras *extras, uint32_t key);
void extras_free(struct extras *extras);

#endif
