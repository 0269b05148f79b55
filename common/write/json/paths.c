/* The member "call_paths". It is a flat list, so that its size does not depend on the depth of the calls. */
#include "common/write/json/members.h"

void emit_path_times(struct emitter *json, const struct path_tree *tree, const struct path_row *row)
{
    emit_seconds(json, "inclusive", (__int128_t)row->inclusive);
    emit_seconds(json, "exclusive", (__int128_t)row->exclusive);
    if (!tree->compared)
        return;
    emit_row(json, "baseline");
    emit_seconds(json, "inclusive", (__int128_t)row->inclusive_before);
    emit_seconds(json, "exclusive", (__int128_t)row->exclusive_before);
    emit_end(json);
}

void emit_call_paths(struct emitter *json, const struct path_tree *tree)
{
    emit_array(json, "call_paths");
    for (const struct path_row *row = tree->rows; row < tree->rows + tree->count; row++) {
        emit_row(json, NULL);
        emit_text(json, "name", row->path->name);
        if (row->parent == NONE)
            emit_null(json, "parent");
        else
            emit_whole(json, "parent", row->parent);
        emit_whole(json, "count", row->calls);
        emit_path_times(json, tree, row);
        emit_end(json);
    }
    emit_end(json);
}
