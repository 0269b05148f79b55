/* The definitions in an index. */
#include "common/model/defs.h"

/* Returns how many entries the table has from now on. A loaded one may have more than before, never fewer. */
static uint32_t snapshot_table(struct defs *defs, struct table *table, size_t size, struct snapshot *snapshot)
{
    uint32_t count = (uint32_t)snapshot_count(snapshot, table->count);
    for (uint32_t id = 0; id < count; id += TABLE_CHUNK)
        if (!table->chunks[id / TABLE_CHUNK])
            table->chunks[id / TABLE_CHUNK] = arena_zeroed(&defs->arena, TABLE_CHUNK * size);
    return table->count = count;
}

/* An entry whose texts are pointers at those offsets. They are saved apart, so that no address is. */
static void snapshot_entry(struct defs *defs, void *entry, size_t size, const size_t *texts,
                           size_t text_count, struct snapshot *snapshot)
{
    const char *kept[2];
    for (size_t i = 0; i < text_count; i++) {
        const char **text = (const char **)((char *)entry + texts[i]);
        kept[i] = *text;
        *text = NULL;
        snapshot_text(snapshot, &kept[i], &defs->arena);
    }
    snapshot_bytes(snapshot, entry, size);
    for (size_t i = 0; i < text_count; i++)
        *(const char **)((char *)entry + texts[i]) = kept[i];
}

#define SNAPSHOT_TABLE(name, table, ...)                                                             \
    for (uint32_t id = 0, count = snapshot_table(defs, &defs->table, sizeof(struct name), snapshot); \
         id < count; id++)                                                                           \
    snapshot_entry(defs, name##_at(defs, id), sizeof(struct name), (size_t[]){__VA_ARGS__},          \
                   COUNT_OF(((size_t[]){__VA_ARGS__})), snapshot)

void defs_snapshot(struct defs *defs, struct snapshot *snapshot)
{
    SNAPSHOT_TABLE(node, nodes, offsetof(struct node, name), offsetof(struct node, type));
    SNAPSHOT_TABLE(process, processes, offsetof(struct process, label));
    SNAPSHOT_TABLE(track, tracks, offsetof(struct track, label), offsetof(struct track, gpu));
    SNAPSHOT_TABLE(type, types, offsetof(struct type, name));
    SNAPSHOT_TABLE(value, values, offsetof(struct value, name));
    SNAPSHOT_TABLE(site, sites, offsetof(struct site, function), offsetof(struct site, file));
    SNAPSHOT_TABLE(attribute_key, keys, offsetof(struct attribute_key, name));
    SNAPSHOT_TABLE(field_list, field_lists, offsetof(struct field_list, names));
    SNAPSHOT_TABLE(declared_type, declarations, offsetof(struct declared_type, name),
                   offsetof(struct declared_type, alias));
    for (uint32_t id = 0; id < defs->nodes.count; id++)
        attribute_store_snapshot(defs->attributes, &node_at(defs, id)->attributes, snapshot);
    SNAPSHOT(snapshot, defs->endings);
    snapshot_map(snapshot, &defs->index);
    snapshot_map(snapshot, &defs->names.taken);
}
