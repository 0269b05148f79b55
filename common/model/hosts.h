/* Where each process runs, by the trace's nodes or by a hostfile, as a tree of even depth. */
#ifndef TOPAJE_HOSTS_H
#define TOPAJE_HOSTS_H

#include "common/model/defs.h"
#include "common/model/hostfile.h"

enum {
    HOST_LEVELS = 8
};

/* A host or a group of hosts. */
struct domain {
    const char *name;
    uint32_t depth;
    uint32_t above[HOST_LEVELS]; /* From the top; the nearest one again where the tree is shallower. */
};

struct hosts {
    struct domain *domains;
    size_t count, capacity;
    bool branches[HOST_LEVELS]; /* Whether the level tells more hosts apart than those above it do. */
    bool by_name;               /* The hostfile names some host of the trace; else it places the ranks. */
    const struct defs *defs;
    const struct hostfile *hostfile;
    struct map index;
    struct arena arena;
};

struct hosts *hosts_open(const struct defs *defs, const struct hostfile *hostfile);
/* These return an index into `domains`, which may move. */
uint32_t hosts_of_node(struct hosts *hosts, uint32_t node);
uint32_t hosts_of_process(struct hosts *hosts, uint32_t process);
void hosts_close(struct hosts *hosts);

#endif
