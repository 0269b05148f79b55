/* The members of "analysis" that come from the account of time. */
#include "common/write/json/members.h"

static void emit_totals(struct emitter *json, const struct account *account)
{
    emit_row(json, "roles");
    for (enum time_role role = 0; role < ROLES; role++)
        emit_seconds(json, role_keys[role],
                     account_total(account, role, false) + account_total(account, role, true));
    emit_end(json);
}

static void emit_rank_of(struct emitter *json, const struct defs *defs, uint32_t process)
{
    if (process == NONE)
        emit_null(json, "rank");
    else
        emit_whole(json, "rank", process_at(defs, process)->rank);
}

static void emit_timeline(struct emitter *json, const struct defs *defs,
                          const struct timeline_account *timeline)
{
    emit_row(json, NULL);
    emit_text(json, "name", timeline->name);
    emit_text(json, "kind", timeline->gpu ? "gpu" : "cpu");
    emit_rank_of(json, defs, timeline->process);
    for (enum time_role role = 0; role < ROLES; role++)
        emit_seconds(json, role_keys[role], timeline->times[role]);
    emit_end(json);
}

void emit_time_account(struct emitter *json, const struct writing *writing)
{
    const struct account *account = writing->account;
    if (account->absent) {
        emit_null(json, "time");
        return;
    }
    emit_object(json, "time");
    emit_seconds(json, "run_time", account->run_time);
    emit_totals(json, account);
    emit_whole(json, "threads", account->thread_count);
    emit_whole(json, "gpus", account->gpu_count);
    emit_row(json, "threads_left_out");
    for (size_t reason = 0; reason < OMISSIONS; reason++)
        emit_whole(json, omission_names[reason].key, account->omitted[reason]);
    emit_end(json);
    emit_seconds(json, "disturbed", account->disturbed);
    emit_text(json, "caveat", account->caveat);
    emit_array(json, "timelines");
    size_t count = account->thread_count + account->gpu_count;
    for (size_t i = 0; i < (json->timeline_limit ? MIN(count, json->timeline_limit) : count); i++)
        emit_timeline(json, writing->defs, &account->timelines[i]);
    emit_end(json);
    emit_end(json);
}

static void emit_factors(struct emitter *json, const struct account *account, enum efficiency_level level)
{
    for (size_t factor = 0; factor < EFFICIENCY_FACTORS; factor++) {
        struct efficiency efficiency = account->levels[level].factors[factor];
        if (!level_has_factor(level, factor))
            continue;
        if (efficiency.absent)
            emit_null(json, factor_name(factor).key);
        else
            emit_real(json, factor_name(factor).key, efficiency.value);
    }
}

void emit_efficiency(struct emitter *json, const struct account *account)
{
    emit_object(json, "efficiency");
    emit_factors(json, account, LEVEL_ALL_THREADS);
    for (enum efficiency_level level = LEVEL_MPI; level < EFFICIENCY_LEVELS; level++) {
        if (account->levels[level].absent) {
            emit_null(json, level_keys[level]);
            continue;
        }
        emit_row(json, level_keys[level]);
        emit_factors(json, account, level);
        emit_end(json);
    }
    emit_end(json);
}

static void emit_gpu_times(struct emitter *json, const struct writing *writing, const char *key,
                           size_t offset)
{
    emit_list(json, key);
    for (size_t i = 0; i < writing->analysis->rank_count; i++) {
        const struct gpu_account *gpus = &writing->account->gpus[writing->analysis->processes[i]];
        emit_seconds(json, NULL, *(const int64_t *)((const char *)gpus + offset));
    }
    emit_end(json);
}

void emit_gpu_account(struct emitter *json, const struct writing *writing)
{
    if (!writing->account->gpus) {
        emit_null(json, "gpu");
        return;
    }
    emit_object(json, "gpu");
    emit_gpu_times(json, writing, "compute", offsetof(struct gpu_account, compute));
    emit_gpu_times(json, writing, "communication", offsetof(struct gpu_account, communication));
    emit_gpu_times(json, writing, "copy", offsetof(struct gpu_account, copy));
    emit_gpu_times(json, writing, "idle", offsetof(struct gpu_account, idle));
    emit_list(json, "overlap");
    for (size_t i = 0; i < writing->analysis->rank_count; i++) {
        const struct gpu_account *gpus = &writing->account->gpus[writing->analysis->processes[i]];
        int64_t all = gpus->communication + gpus->hidden_communication;
        if (all)
            emit_real(json, NULL, (double)gpus->hidden_communication / (double)all);
        else
            emit_null(json, NULL);
    }
    emit_end(json);
    emit_end(json);
}

static void emit_value_name(struct emitter *json, const char *key, const struct defs *defs, uint32_t value)
{
    emit_text(json, key, value == NONE ? NULL : value_at(defs, value)->name);
}

void emit_loss(struct emitter *json, const struct defs *defs, const struct loss *loss)
{
    emit_object(json, NULL);
    emit_text(json, "text", loss->text);
    emit_seconds(json, "seconds", loss->time);
    emit_text(json, "kind", loss_keys[loss->kind]);
    emit_rank_of(json, defs, loss->worst.process);
    emit_value_name(json, "call", defs, loss->state);
    emit_value_name(json, "function", defs, loss->function);
    emit_whole(json, "waiting_ranks", loss->ranks);
    emit_whole(json, "count", loss->count);
    emit_text(json, "options", loss->options);
    emit_row(json, "worst");
    emit_seconds(json, "seconds", loss->worst.time);
    emit_seconds(json, "from", loss->worst.from);
    emit_seconds(json, "to", loss->worst.to);
    emit_rank_of(json, defs, loss->worst.process);
    emit_null(json, "caller");
    emit_end(json);
    emit_end(json);
}

/* The key of a factor follows that of its level, as in "mpi.transfer". */
static void emit_absent_factors(struct emitter *json, const struct account *account,
                                enum efficiency_level level)
{
    const char *prefix = level_keys[level];
    for (size_t factor = 0; factor < EFFICIENCY_FACTORS; factor++) {
        const char *reason = account->levels[level].factors[factor].absent;
        if (reason && level_has_factor(level, factor))
            emit_text(
                json,
                short_printf("%s%s%s", prefix ? prefix : "", prefix ? "." : "", factor_name(factor).key).text,
                reason);
    }
}

void emit_account_reasons(struct emitter *json, const struct account *account)
{
    if (account->absent)
        emit_text(json, "time", account->absent);
    for (enum efficiency_level level = 0; level < EFFICIENCY_LEVELS; level++) {
        if (level_keys[level] && account->levels[level].absent)
            emit_text(json, level_keys[level], account->levels[level].absent);
        else
            emit_absent_factors(json, account, level);
    }
    if (!account->gpus)
        emit_text(json, "gpu", "the trace shows no kernel or copy on a GPU of a rank");
}
