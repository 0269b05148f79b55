/* A container: what a viewer draws as a row, or as a group of rows. layout.h has the tree of them. */
#ifndef TOPAJE_CONTAINER_H
#define TOPAJE_CONTAINER_H

#include "common/model/event.h"

enum container_kind {
    CONTAINER_ROOT,
    CONTAINER_GROUP, /* A group of hosts, a part of a host, or anything else that the trace declares. */
    CONTAINER_HOST,
    CONTAINER_TASK,    /* A process, which holds its timelines. */
    CONTAINER_PROCESS, /* A timeline. */
    CONTAINER_TRACK,   /* States of another type, beside a timeline. */
};

struct container {
    enum container_kind kind;
    const char *type;
    const char *name; /* Only declared containers may share a name. */
    uint32_t parent;  /* An earlier container; NONE for the root, which is container 0. */
    uint32_t process; /* Which gives its rank; or NONE. */
    uint32_t track;   /* The one that gives it its lifetime; NONE if it lasts as long as the root. */
    uint32_t node;    /* The node as which the trace declares it, or NONE. */
    uint32_t attributes;
    int64_t start;
    int64_t end;   /* Known when the writer is closed. */
    bool recorded; /* Known then too: its track has a record. If not, it only borrows the root's lifetime. */
};

/* Whether the trace itself gives the container its name, type, parent and lifetime. */
static inline bool container_is_declared(const struct container *container)
{
    return container->node != NONE;
}

#endif
