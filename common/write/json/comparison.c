/* The members "comparison" and "scaling". */
#include <math.h>

#include "common/write/json/members.h"

static void emit_amount(struct emitter *json, const char *key, bool seconds, bool known, __int128_t amount)
{
    if (!known)
        emit_null(json, key);
    else
        (seconds ? emit_seconds : emit_integer)(json, key, amount);
}

/* NULL stands for an amount that is not known. */
static void emit_difference(struct emitter *json, const char *key, bool seconds, const __uint128_t *before,
                            const __uint128_t *after)
{
    __int128_t from = before ? (__int128_t)*before : 0, to = after ? (__int128_t)*after : 0;
    emit_row(json, key);
    emit_amount(json, "baseline", seconds, before, from);
    emit_amount(json, "current", seconds, after, to);
    emit_amount(json, "change", seconds, before && after, to - from);
    emit_real(json, "relative", from && after ? (double)(to - from) / (double)from : NAN);
    emit_end(json);
}

static void emit_changes(struct emitter *json, const struct comparison *comparison, enum total_kind kind)
{
    const struct change_list *list = &comparison->lists[kind];
    bool states = kind == TOTALS_OF_STATES;
    emit_array(json, total_keys[kind].list);
    for (const struct change *change = list->items; change < list->items + list->count; change++) {
        const struct total *before = change->before, *after = change->after;
        emit_row(json, NULL);
        if (kind != TOTALS_OF_COLLECTIVES)
            emit_text(json, "type", change->type);
        emit_text(json, total_keys[kind].name, change->name);
        emit_difference(json, total_keys[kind].count, false, &before->count, &after->count);
        emit_difference(json, total_keys[kind].amount, states, before->unknown ? NULL : &before->amount,
                        after->unknown ? NULL : &after->amount);
        if (states)
            emit_difference(json, "inclusive", true, &before->inclusive, &after->inclusive);
        emit_end(json);
    }
    emit_end(json);
}

static void emit_efficiency_changes(struct emitter *json, const struct comparison *comparison)
{
    emit_array(json, "efficiencies");
    for (size_t i = 0; i < comparison->efficiency_count; i++) {
        enum efficiency_kind kind = comparison->efficiencies[i];
        double before = comparison->before->efficiencies[kind], after = comparison->after->efficiencies[kind];
        emit_row(json, NULL);
        emit_text(json, "name", efficiency_names[kind].key);
        emit_real(json, "baseline", before);
        emit_real(json, "current", after);
        emit_real(json, "change", round((after - before) * 1e8) / 1e8); /* A saved one has nine digits. */
        emit_end(json);
    }
    emit_end(json);
}

static void emit_time_changes(struct emitter *json, const char *key, const struct time_changes *list)
{
    emit_array(json, key);
    for (const struct time_change *change = list->items; change < list->items + list->count; change++) {
        emit_row(json, NULL);
        emit_text(json, "name", change->name.key);
        emit_difference(json, "seconds", true, &(__uint128_t){(__uint128_t)change->before},
                        &(__uint128_t){(__uint128_t)change->after});
        emit_bool(json, "lower_bound", change->lower_bound);
        emit_end(json);
    }
    emit_end(json);
}

void emit_comparison(struct emitter *json, const struct comparison *comparison)
{
    const struct run_totals *before = comparison->before, *after = comparison->after;
    emit_object(json, "comparison");
    emit_text(json, "baseline", before->name);
    emit_text(json, "baseline_selection", before->selection);
    emit_array(json, "baseline_flaws");
    for (size_t i = 0; i < before->flaws.count; i++) {
        emit_row(json, NULL);
        emit_text(json, "what", before->flaws.items[i].name);
        emit_whole(json, "count", before->flaws.items[i].count);
        emit_end(json);
    }
    emit_end(json);
    emit_row(json, "run_time_unknown");
    emit_text(json, "baseline", comparison->before_unknown);
    emit_text(json, "current", comparison->after_unknown);
    emit_end(json);
    emit_difference(json, "run_time", true, &(__uint128_t){(uint64_t)before->time},
                    &(__uint128_t){(uint64_t)after->time});
    emit_difference(json, "ranks", false, &(__uint128_t){before->ranks}, &(__uint128_t){after->ranks});
    emit_real(json, "speedup", comparison->speedup);
    emit_real(json, "scaling_efficiency", comparison->scaling_efficiency);
    emit_efficiency_changes(json, comparison);
    emit_time_changes(json, "waits", &comparison->waits);
    emit_time_changes(json, "roles", &comparison->roles);
    for (enum total_kind kind = 0; kind < TOTAL_KINDS; kind++)
        emit_changes(json, comparison, kind);
    emit_end(json);
}

void emit_scaling(struct emitter *json, const struct scaling *scaling)
{
    if (!scaling->count)
        return;
    emit_array(json, "scaling");
    for (const struct scaling_column *column = scaling->columns; column < scaling->columns + scaling->count;
         column++) {
        const struct run_totals *run = column->run;
        emit_row(json, NULL);
        emit_text(json, "baseline", run->name);
        emit_whole(json, "ranks", run->ranks);
        emit_amount(json, "run_time", true, !column->time_unknown, run->time);
        emit_text(json, "run_time_unknown", column->time_unknown);
        emit_real(json, "speedup", column->speedup);
        emit_real(json, "scaling_efficiency", column->efficiency);
        emit_row(json, "efficiency");
        for (enum efficiency_kind kind = 0; kind < EFFICIENCY_KINDS; kind++)
            emit_real(json, efficiency_names[kind].key,
                      run->has_efficiency[kind] ? run->efficiencies[kind] : NAN);
        emit_end(json);
        emit_end(json);
    }
    emit_end(json);
}
