/* The header's threads by the text ":APPLICATION:TASK:THREAD", so that a line's object needs no parsing. */
#ifndef TOPAJE_PARAVER_SPELLINGS_H
#define TOPAJE_PARAVER_SPELLINGS_H

#include "paraver2paje/fields.h"
#include "paraver2paje/objects.h"

struct spellings {
    struct spelling {
        struct text text;
        uint32_t track;
    } * slots; /* By open addressing; a free one has no text. */
    size_t mask;
};

void spellings_open(struct spellings *spellings, const struct objects *objects);
void spellings_free(struct spellings *spellings);

/* The text's slot, or a free one. */
static ALWAYS_INLINE struct spelling *spellings_find(const struct spellings *spellings, struct text text)
{
    for (size_t at = map_mix(text.first + text.last, 0x9e3779b97f4a7c15U);; at++) {
        struct spelling *slot = &spellings->slots[at & spellings->mask];
        if (LIKELY(slot->text.last == text.last && slot->text.first == text.first) || !slot->text.last)
            return slot;
    }
}

#endif
