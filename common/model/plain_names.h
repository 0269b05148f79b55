/* The plain forms (names.h) of all names, for one output. Names that differ still do. */
#ifndef TOPAJE_PLAIN_NAMES_H
#define TOPAJE_PLAIN_NAMES_H

#include "common/model/layout.h"

/* Starts zeroed, apart from the first two fields. `layout` is needed for containers only. */
struct plain_names {
    const struct defs *defs;
    const struct layout *layout;

    struct plain_list {
        const char **items;
        size_t count, capacity;
    } types, values, containers;
    struct names names;
};

/* Each name lives until plain_names_free(). */
const char *plain_type_name(struct plain_names *plain, uint32_t type);
const char *plain_value_name(struct plain_names *plain, uint32_t value);
const char *plain_container_name(struct plain_names *plain, uint32_t container);
void plain_names_free(struct plain_names *plain);

#endif
