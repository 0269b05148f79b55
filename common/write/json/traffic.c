/* The members about links and collectives. */
#include "common/write/json/members.h"

static void emit_bytes(struct emitter *json, const char *key, bool known, __uint128_t bytes)
{
    if (known)
        emit_whole(json, key, bytes);
    else
        emit_null(json, key);
}

void emit_volume(struct emitter *json, const struct volume *volume)
{
    emit_whole(json, "count", volume->count);
    emit_bytes(json, "bytes", volume->sized || !volume->count, volume->bytes);
}

static void emit_kind(struct emitter *json, const struct defs *defs, uint32_t value)
{
    emit_text(json, "type", type_at(defs, value_at(defs, value)->type)->name);
    emit_text(json, "kind", value_at(defs, value)->name);
}

void emit_messages(struct emitter *json, const struct figures *figures)
{
    const struct stats *stats = figures->stats;
    emit_array(json, "messages");
    for (size_t i = 0; i < stats->traffic_count; i++) {
        const struct traffic *traffic = &stats->traffic[i];
        emit_row(json, NULL);
        emit_kind(json, figures->writing->defs, traffic->value);
        emit_volume(json, &traffic->volume);
        emit_whole(json, "sized", traffic->volume.sized);
        emit_whole(json, "backward", traffic->backward);
        emit_end(json);
    }
    emit_end(json);
}

void emit_collectives(struct emitter *json, const struct figures *figures)
{
    emit_array(json, "collectives");
    for (size_t i = 0; i < figures->collectives.count; i++) {
        const struct collective_row *row = &figures->collectives.rows[i];
        emit_row(json, NULL);
        emit_text(json, "operation", row->name);
        emit_whole(json, "calls", row->total.calls);
        emit_whole(json, "sized", row->total.sized);
        emit_bytes(json, "sent", row->total.sized, row->total.sent);
        emit_bytes(json, "received", row->total.sized, row->total.received);
        emit_end(json);
    }
    emit_end(json);
}

static void emit_pair(struct emitter *json, const struct defs *defs, const struct pair *pair)
{
    const struct process from =
        pair->of_ranks ? *process_at(defs, pair->from) : (struct process){.rank = pair->from};
    const struct process to =
        pair->of_ranks ? *process_at(defs, pair->to) : (struct process){.rank = pair->to};
    emit_row(json, NULL);
    emit_whole(json, "from", from.rank);
    emit_whole(json, "to", to.rank);
    emit_volume(json, &pair->volume);
    if (from.application || to.application) {
        emit_whole(json, "from_application", from.application);
        emit_whole(json, "to_application", to.application);
    }
    emit_end(json);
}

/* Returns the first pair of the next kind, or NULL. */
static const struct pair *emit_kind_of_pairs(struct emitter *json, const struct figures *figures,
                                             const struct pair *pair)
{
    const struct pair first = *pair;
    struct heaviest heaviest = {0};
    emit_object(json, NULL);
    emit_kind(json, figures->writing->defs, first.value);
    emit_text(json, "between", first.of_ranks ? "ranks" : "containers");
    emit_array(json, "pairs");
    for (; pair && pairs_are_of_one_kind(pair, &first); pair = pairs_next(figures->pairs)) {
        emit_pair(json, figures->writing->defs, pair);
        heaviest_offer(&heaviest, pair);
    }
    emit_end(json);
    emit_array(json, "heaviest");
    for (size_t i = 0; i < heaviest.count; i++)
        emit_pair(json, figures->writing->defs, &heaviest.pairs[i]);
    emit_end(json);
    emit_end(json);
    return pair;
}

void emit_matrix(struct emitter *json, const struct figures *figures)
{
    emit_array(json, "matrix");
    for (const struct pair *pair = pairs_first(figures->pairs); pair;)
        pair = emit_kind_of_pairs(json, figures, pair);
    emit_end(json);
}
