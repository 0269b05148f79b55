/* The members about states, ranks and containers. */
#include "common/write/json/members.h"

static void emit_time_if(struct emitter *json, const char *key, bool known, int64_t time)
{
    if (known)
        emit_seconds(json, key, time);
    else
        emit_null(json, key);
}

static void emit_share(struct emitter *json, const char *key, __uint128_t part, __uint128_t whole)
{
    emit_real(json, key, whole ? (double)part / (double)whole : 0);
}

static void emit_state_figures(struct emitter *json, const struct state_figures *state)
{
    emit_whole(json, "count", state->count);
    emit_seconds(json, "inclusive", (__int128_t)state->inclusive);
    emit_seconds(json, "exclusive", (__int128_t)state->exclusive);
    emit_seconds(json, "min", state->least);
    emit_time_if(json, "median", state->median >= 0, state->median);
    emit_time_if(json, "p99", state->p99 >= 0, state->p99);
    emit_seconds(json, "max", state->most);
    emit_bool(json, "estimated", state->estimated);
}

static void emit_state(struct emitter *json, const struct figures *figures, const struct profile_row *row)
{
    emit_row(json, NULL);
    emit_text(json, "type", row->type);
    emit_text(json, "name", row->name);
    emit_bool(json, "mpi", value_is_mpi_call(row->value));
    emit_bool(json, "bookkeeping", type_at(figures->writing->defs, row->value->type)->bookkeeping);
    emit_state_figures(json, &row->all);
    emit_share(json, "share", row->all.exclusive, figures->profile.types[row->value->type].time);
    bool of_workers = type_at(figures->writing->defs, row->value->type)->role == TYPE_IS_WORKER;
    for (enum processor on = 0; on < PROCESSORS && (of_workers || row->tally->durations[ON_GPU].count);
         on++) {
        struct state_figures part = state_figures_on(row->tally, on);
        if (!part.count)
            continue;
        emit_row(json, on == ON_GPU ? "gpu" : "cpu");
        emit_state_figures(json, &part);
        emit_end(json);
    }
    emit_end(json);
}

void emit_states(struct emitter *json, const struct figures *figures)
{
    const struct profile *profile = &figures->profile;
    emit_array(json, "state_types");
    for (size_t i = 0; i < profile->count; i = profile_type_end(profile, i)) {
        const struct type_time *type = &profile->types[profile->rows[i].value->type];
        emit_row(json, NULL);
        emit_text(json, "name", profile->rows[i].type);
        emit_seconds(json, "seconds", (__int128_t)type->time);
        emit_seconds(json, "outside_states", (__int128_t)type->outside);
        emit_end(json);
    }
    emit_end(json);
    emit_array(json, "states");
    for (size_t i = 0; i < profile->count; i++)
        emit_state(json, figures, &profile->rows[i]);
    emit_end(json);
}

static void emit_rank_row(struct emitter *json, const struct figures *figures, const struct rank_row *row)
{
    const struct process *process = process_at(figures->writing->defs, row->process);
    emit_row(json, NULL);
    emit_whole(json, "rank", process->rank);
    emit_whole(json, "application", process->application);
    emit_text(json, "name", row->name);
    emit_whole(json, "timelines", row->timelines);
    emit_time_if(json, "seconds", row->timed, row->outside_mpi + row->in_mpi);
    emit_time_if(json, "outside_mpi", row->timed, row->outside_mpi);
    emit_time_if(json, "in_mpi", row->timed, row->in_mpi);
    emit_row(json, "sent");
    emit_volume(json, &row->sent);
    emit_end(json);
    emit_row(json, "received");
    emit_volume(json, &row->received);
    emit_end(json);
    emit_end(json);
}

static void emit_balance_row(struct emitter *json, const char *key, const struct figures *figures,
                             size_t index)
{
    const struct balance_row *row = &figures->balance.rows[index];
    if (index >= figures->balance.count) {
        emit_null(json, key);
        return;
    }
    emit_row(json, key);
    emit_seconds(json, "min", row->least);
    emit_seconds(json, "mean", row->mean);
    emit_seconds(json, "max", row->most);
    emit_share(json, "max_over_mean", (__uint128_t)row->most * figures->balance.ranks - row->sum, row->sum);
    emit_text(json, "min_on", row->least_on->name);
    emit_text(json, "max_on", row->most_on->name);
    emit_end(json);
}

void emit_ranks(struct emitter *json, const struct figures *figures)
{
    emit_array(json, "ranks");
    for (size_t i = 0; i < figures->ranks.count; i++)
        emit_rank_row(json, figures, &figures->ranks.rows[i]);
    emit_end(json);
    emit_object(json, "imbalance");
    emit_whole(json, "ranks", figures->balance.ranks);
    emit_balance_row(json, "outside_mpi", figures, BALANCE_OUTSIDE_MPI);
    emit_balance_row(json, "in_mpi", figures, BALANCE_IN_MPI);
    emit_end(json);
}

void emit_containers(struct emitter *json, const struct figures *figures)
{
    const struct layout *layout = figures->writing->layout;
    emit_array(json, "containers");
    for (const struct container *container = layout->containers;
         container < layout->containers + layout->count; container++) {
        emit_row(json, NULL);
        emit_text(json, "name", container->name);
        emit_text(json, "type", container->type);
        if (container->parent != NONE)
            emit_whole(json, "parent", container->parent);
        if (container->process != NONE)
            emit_whole(json, "rank", process_at(layout->defs, container->process)->rank);
        emit_seconds(json, "start", container->start);
        emit_seconds(json, "end", container->end);
        emit_end(json);
    }
    emit_end(json);
}
