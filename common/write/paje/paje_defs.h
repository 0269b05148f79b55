/* The Paje writer's header (paje_header.c), and its definitions, each of which is written just before its
 * first use. */
#ifndef TOPAJE_PAJE_DEFS_H
#define TOPAJE_PAJE_DEFS_H

#include "common/io/output.h"
#include "common/write/fields.h"

/* All slots are empty until their definitions are written. */
struct paje_track {
    struct slot state;     /* " CONTAINER STATE-TYPE" */
    struct slot container; /* " CONTAINER" */
    struct slot key;
    uint32_t container_type;
    uint32_t padding[3]; /* To a cache line. */
};

struct container_type {
    struct slot alias;
    struct slot *types; /* " TYPE" for each type of the definitions. */
    size_t capacity;
};

struct paje_defs {
    struct writing *writing;
    struct paje_track *tracks;
    size_t track_capacity;
    struct slot *values; /* " VALUE\n" at id + 1, after the bare "\n" of a pop. */
    size_t value_capacity;
    struct container_type *container_types;
    size_t container_type_count, container_type_capacity;
    struct paje_container {
        uint32_t type, padding;
        int64_t last_link; /* Of those that it holds, or that are held inside it. */
    } * containers;
    size_t created, created_capacity;
    struct map index;
    struct plain_names plain;
    uint32_t type_count, value_count;
    struct plain_fields fields;
    struct map field_lines; /* From the digest of a list of fields to the id of its lines. */
    int64_t last_start;     /* Under a declared root: the latest time at which a row starts. */
};

void paje_write_header(struct paje_defs *defs);
/* Writes the header, the comment and the containers known so far. */
void paje_defs_open(struct paje_defs *defs, struct writing *writing);
const struct paje_track *paje_define_track(struct paje_defs *defs, uint32_t track);
const struct slot *paje_define_type(struct paje_defs *defs, uint32_t container_type, uint32_t type);
const struct slot *paje_define_value(struct paje_defs *defs, const struct event *enter);
/* Defines a type for links like this one. Returns " HOLDER LINK-TYPE". */
struct slot paje_define_links(struct paje_defs *defs, const struct event *link);
/* Returns " VALUE ", for a link type that paje_define_links() gave. */
struct slot paje_define_link_value(struct paje_defs *defs, const struct slot *links, uint32_t value);
void paje_defs_snapshot(struct paje_defs *defs, struct snapshot *snapshot);
/* Reads a record's extra fields into `fields`. Returns the id of a line that has them, or 0 if there is none.
 */
uint32_t paje_read_fields(struct paje_defs *defs, uint32_t attributes, enum event_kind kind, size_t taken);
char *paje_put_fields(const struct paje_defs *defs, char *at);
/* Destroys the containers. */
void paje_defs_close(struct paje_defs *defs);

/* A blank, then a clean name, in quotes only if some reader needs them. */
char *paje_put_name(char *at, const char *name);

#endif
