/* For a reader: one-sided transfers, which only their origin records, held from issue to completion. */
#ifndef TOPAJE_TRANSFERS_H
#define TOPAJE_TRANSFERS_H

#include "common/base/diagnostics.h"
#include "common/base/map.h"
#include "common/model/defs.h"

struct transfer {
    int64_t start;
    uint64_t size, mark;
    uint32_t from, to; /* Tracks. */
    uint32_t attributes;
    uint32_t flags; /* FLAG_FETCHED, or 0. */
    uint32_t next;  /* Private. */
};

/* Those of one stream. Starts zeroed, apart from `diagnostics`. Each becomes exactly one RMA link. */
struct transfers {
    struct diagnostics *diagnostics;
    struct transfer *pool; /* Entry 0 is not used, so that 0 ends a chain. */
    size_t used, capacity;
    uint32_t free;
    struct map chains; /* From a key to its transfers. */
};

/* If too many are pending, they all end first. */
void transfers_issue(struct transfers *transfers, struct events *out, struct key key,
                     struct transfer transfer);
/* Ends all that were issued under the key, if any. */
void transfers_complete(struct transfers *transfers, struct events *out, struct key key, int64_t time);
/* Ends all that are pending, and reports them. */
void transfers_finish(struct transfers *transfers, struct events *out, int64_t time);
void transfers_snapshot(struct transfers *transfers, struct attribute_store *store,
                        struct snapshot *snapshot);
/* Forgets all that are pending. The struct can be used again. */
void transfers_free(struct transfers *transfers);

#endif
