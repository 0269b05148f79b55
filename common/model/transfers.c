#include "common/model/transfers.h"

#include "common/base/limits.h"

enum {
    PENDING_TRANSFERS = 8192
};

static const struct flaw_kind flaw_incomplete = {
    .what = "one-sided transfers with no completion",
    .advice = "their arrows end at a later record of the origin, as do all once 8192 wait at a time"};

/* Returns how many transfers the chain had. */
static uint64_t end_chain(struct transfers *transfers, struct events *out, uint32_t first, int64_t time)
{
    uint64_t count = 0;
    for (uint32_t at = first, next; at; at = next, count++) {
        struct transfer *transfer = &transfers->pool[at];
        struct event *link = events_add(out, EVENT_LINK, time, transfer->from, LINK_RMA);
        uint64_t duration = (uint64_t)time - (uint64_t)transfer->start;
        link->link.duration = duration >> LIMIT_TIME_BITS ? 0 : (int64_t)duration;
        link->link.to = transfer->to;
        link->flags = (uint16_t)(FLAG_SIZE | FLAG_MARK | transfer->flags);
        link->attributes = transfer->attributes;
        transfer->attributes = 0;
        link->link.size = transfer->size;
        link->link.mark = transfer->mark;
        next = transfer->next;
        transfer->next = transfers->free;
        transfers->free = at;
    }
    return count;
}

static uint32_t claim_entry(struct transfers *transfers, struct events *out, int64_t time)
{
    uint32_t at = transfers->free;
    if (at) {
        transfers->free = transfers->pool[at].next;
        return at;
    }
    if (transfers->used == PENDING_TRANSFERS)
        transfers_finish(transfers, out, time);
    transfers->used++;
    GROW_TO(transfers->pool, transfers->capacity, transfers->used);
    return (uint32_t)transfers->used;
}

void transfers_issue(struct transfers *transfers, struct events *out, struct key key,
                     struct transfer transfer)
{
    uint32_t at = claim_entry(transfers, out, transfer.start);
    struct map_slot *slot = map_slot(&transfers->chains, key);
    transfer.next = slot->value == MAP_ABSENT ? 0 : (uint32_t)slot->value;
    transfers->pool[at] = transfer;
    map_fill(&transfers->chains, slot, key, at);
}

void transfers_complete(struct transfers *transfers, struct events *out, struct key key, int64_t time)
{
    uint64_t first = map_take(&transfers->chains, key);
    if (first != MAP_ABSENT)
        end_chain(transfers, out, (uint32_t)first, time);
}

void transfers_finish(struct transfers *transfers, struct events *out, int64_t time)
{
    const struct map *chains = &transfers->chains;
    uint64_t count = 0;
    for (size_t i = 0; i < chains->capacity; i++)
        if (chains->slots[i].value != MAP_ABSENT)
            count += end_chain(transfers, out, (uint32_t)chains->slots[i].value, time);
    diagnostics_flaw(transfers->diagnostics, &flaw_incomplete, count);
    transfers_free(transfers);
}

void transfers_snapshot(struct transfers *transfers, struct attribute_store *store, struct snapshot *snapshot)
{
    size_t entries = transfers->used ? transfers->used + 1 : 0;
    SNAPSHOT_ARRAY(snapshot, transfers->pool, entries, transfers->capacity);
    transfers->used = entries ? entries - 1 : 0;
    for (size_t at = 1; at < entries; at++)
        attribute_store_snapshot(store, &transfers->pool[at].attributes, snapshot);
    SNAPSHOT(snapshot, transfers->free);
    snapshot_map(snapshot, &transfers->chains);
}

void transfers_free(struct transfers *transfers)
{
    free(transfers->pool);
    map_free(&transfers->chains);
    *transfers = (struct transfers){.diagnostics = transfers->diagnostics};
}
