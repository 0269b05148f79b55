#include "common/base/nearest_names.h"

#include <ctype.h>
#include <string.h>

#include "common/base/scan.h"

/* The fewest letters to add, drop or change so that `wanted` occurs somewhere in the name, in any case. */
static size_t distance_within(const char *wanted, const char *name)
{
    size_t length = strlen(wanted), least = length;
    size_t *edits = mem_zeroed(length + 1, sizeof *edits); /* For each prefix of `wanted`, to end here. */
    for (size_t i = 0; i <= length; i++)
        edits[i] = i;
    for (; *name; name++) {
        for (size_t i = 1, diagonal = 0; i <= length; i++) {
            size_t changed =
                diagonal + (tolower((unsigned char)wanted[i - 1]) != tolower((unsigned char)*name));
            diagonal = edits[i];
            edits[i] = MIN(changed, MIN(edits[i], edits[i - 1]) + 1);
        }
        least = MIN(least, edits[length]);
    }
    free(edits);
    return least;
}

static bool is_nearer(struct near_name one, struct near_name other)
{
    return one.distance != other.distance ? one.distance < other.distance
                                          : strlen(one.name) < strlen(other.name);
}

void nearest_names_offer(struct nearest_names *nearest, const char *name)
{
    for (size_t i = 0; i < nearest->count; i++)
        if (!strcmp(nearest->names[i].name, name))
            return;
    struct near_name offered = {name, distance_within(nearest->wanted, name)};
    size_t at = nearest->count;
    for (; at && is_nearer(offered, nearest->names[at - 1]); at--)
        nearest->names[at] = nearest->names[at - 1];
    nearest->names[at] = offered;
    nearest->count = MIN(nearest->count + 1, NEAREST_NAMES);
}

char *nearest_names_text(const struct nearest_names *nearest)
{
    char *text = NULL;
    for (size_t i = 0; i < nearest->count; i++) {
        char *quoted = mem_printf("'%.200s'", nearest->names[i].name);
        text = text_add_choice(text, quoted, i + 1 == nearest->count);
        free(quoted);
    }
    return text;
}
