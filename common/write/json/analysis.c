/* The member "analysis". A figure that is absent is null, and "absent" gives its reason. */
#include "common/write/json/members.h"

static void emit_by_rank(struct emitter *json, const char *key, const struct analysis *analysis,
                         const __int128_t *times)
{
    emit_list(json, key);
    for (size_t i = 0; i < analysis->rank_count; i++)
        emit_seconds(json, NULL, times[i]);
    emit_end(json);
}

static const char *name_of(const struct defs *defs, uint32_t value)
{
    return value == NONE ? NULL : value_at(defs, value)->name;
}

static void emit_rank(struct emitter *json, const char *key, const struct defs *defs, uint32_t process)
{
    if (process == NONE)
        emit_null(json, key);
    else
        emit_whole(json, key, process_at(defs, process)->rank);
}

static void emit_place(struct emitter *json, const struct site *site)
{
    emit_text(json, "function", site->function);
    emit_text(json, "file", site->file);
    if (site->line)
        emit_whole(json, "line", site->line);
    else
        emit_null(json, "line");
}

static void emit_site(struct emitter *json, const char *key, const struct defs *defs, uint32_t id)
{
    if (id == NO_SITE) {
        emit_null(json, key);
        return;
    }
    const struct site *site = site_at(defs, id);
    emit_row(json, key);
    emit_place(json, site);
    emit_bool(json, "of_region", site->of_region);
    emit_array(json, "callers");
    for (id = site->caller; id != NO_SITE; id = site_at(defs, id)->caller) {
        emit_row(json, NULL);
        emit_place(json, site_at(defs, id));
        emit_end(json);
    }
    emit_end(json);
    emit_end(json);
}

static void emit_by_name(struct emitter *json, const char *key, const struct defs *defs,
                         struct named_times times)
{
    emit_array(json, key);
    for (size_t i = 0; i < times.count; i++) {
        emit_row(json, NULL);
        emit_text(json, "name", times.items[i].name);
        if (times.items[i].site != NO_SITE)
            emit_site(json, "site", defs, times.items[i].site);
        emit_seconds(json, "seconds", times.items[i].time);
        emit_end(json);
    }
    emit_end(json);
}

static void emit_finding(struct emitter *json, const struct defs *defs, const struct finding *finding)
{
    emit_object(json, NULL);
    emit_text(json, "text", finding->text);
    emit_seconds(json, "seconds", finding->time);
    emit_seconds(json, "direct_seconds", finding->direct);
    emit_text(json, "kind", wait_names[finding->kind].key);
    emit_rank(json, "rank", defs, finding->cause);
    emit_whole(json, "causing_ranks", finding->causing_ranks);
    emit_text(json, "call", name_of(defs, finding->call));
    emit_site(json, "site", defs, finding->site);
    emit_text(json, "cause_call", name_of(defs, finding->cause_call));
    emit_site(json, "cause_site", defs, finding->cause_site);
    emit_text(json, "function", name_of(defs, finding->function));
    emit_whole(json, "waiting_ranks", finding->waiting_ranks);
    emit_whole(json, "count", finding->count);
    emit_text(json, "options", finding->options);
    emit_row(json, "worst");
    emit_seconds(json, "seconds", finding->worst.time);
    emit_seconds(json, "from", finding->worst.from);
    emit_seconds(json, "to", finding->worst.to);
    emit_seconds(json, "wait_from", finding->worst.wait_from);
    emit_rank(json, "rank", defs, finding->worst.waiter);
    emit_rank(json, "cause", defs, finding->worst.cause);
    emit_text(json, "caller", name_of(defs, finding->worst.caller));
    emit_end(json);
    emit_end(json);
}

static void emit_waits(struct emitter *json, const struct writing *writing, enum wait_kind kind)
{
    const struct waits *waits = &writing->analysis->waits[kind];
    if (waits->absent) {
        emit_null(json, wait_names[kind].key);
        return;
    }
    emit_object(json, wait_names[kind].key);
    emit_seconds(json, "seconds", waits->time);
    emit_whole(json, "count", waits->count);
    emit_text(json, "lower_bound", waits->lower_bound);
    emit_by_rank(json, "by_rank", writing->analysis, waits->by_rank);
    emit_by_rank(json, "by_cause", writing->analysis, waits->by_cause);
    emit_by_name(json, "by_call", writing->defs, waits->by_call);
    emit_by_name(json, "by_caller", writing->defs, waits->by_caller);
    emit_by_name(json, "by_site", writing->defs, waits->by_site);
    emit_end(json);
}

static void emit_origins(struct emitter *json, const struct writing *writing)
{
    const struct analysis *analysis = writing->analysis;
    if (analysis->absent)
        return;
    emit_object(json, "origins");
    emit_by_rank(json, "direct", analysis, analysis->caused_directly);
    emit_by_rank(json, "indirect", analysis, analysis->caused_indirectly);
    emit_end(json);
    emit_object(json, "unexplained");
    emit_seconds(json, "seconds", analysis->unexplained.time);
    emit_by_rank(json, "by_rank", analysis, analysis->unexplained.by_rank);
    emit_by_name(json, "by_call", writing->defs, analysis->unexplained.by_call);
    emit_end(json);
}

static void emit_findings(struct emitter *json, const struct writing *writing)
{
    struct any_finding findings[MAX_FINDINGS];
    size_t count = merge_findings(findings, writing->analysis, writing->account);
    emit_array(json, "findings");
    for (size_t i = 0; i < count; i++) {
        if (findings[i].loss)
            emit_loss(json, writing->defs, findings[i].loss);
        else
            emit_finding(json, writing->defs, findings[i].wait);
    }
    emit_end(json);
}

static void emit_run_of_ranks(struct emitter *json, const struct analysis *analysis)
{
    if (analysis->absent)
        return;
    emit_seconds(json, "run_time", analysis->run_time);
    if (analysis->useful)
        emit_by_rank(json, "useful_by_rank", analysis, analysis->useful);
}

static void emit_path(struct emitter *json, const struct writing *writing)
{
    const struct critical_path *path = &writing->analysis->path;
    if (path->absent) {
        emit_null(json, "critical_path");
        return;
    }
    emit_object(json, "critical_path");
    emit_seconds(json, "seconds", path->time);
    emit_by_rank(json, "by_rank", writing->analysis, path->by_rank);
    emit_by_name(json, "by_state", writing->defs, path->by_state);
    emit_end(json);
}

static void emit_reasons(struct emitter *json, const struct analysis *analysis, const struct account *account)
{
    emit_object(json, "absent");
    for (size_t kind = 0; kind < WAIT_KINDS; kind++)
        if (analysis->waits[kind].absent)
            emit_text(json, wait_names[kind].key, analysis->waits[kind].absent);
    emit_account_reasons(json, account);
    if (analysis->path.absent)
        emit_text(json, "critical_path", analysis->path.absent);
    emit_end(json);
}

void emit_analysis(struct emitter *json, const struct writing *writing)
{
    const struct analysis *analysis = writing->analysis;
    if (!analysis)
        return;
    emit_object(json, "analysis");
    emit_time_account(json, writing);
    emit_findings(json, writing);
    emit_list(json, "ranks");
    for (size_t i = 0; i < analysis->rank_count; i++)
        emit_whole(json, NULL, process_at(writing->defs, analysis->processes[i])->rank);
    emit_end(json);
    emit_object(json, "waits");
    for (enum wait_kind kind = 0; kind < WAIT_KINDS; kind++)
        emit_waits(json, writing, kind);
    emit_end(json);
    emit_origins(json, writing);
    emit_efficiency(json, writing->account);
    emit_gpu_account(json, writing);
    emit_run_of_ranks(json, analysis);
    emit_path(json, writing);
    emit_whole(json, "clock_violations", analysis->clock_violations);
    emit_bool(json, "clocks_fixed", analysis->clocks_fixed);
    emit_reasons(json, analysis, writing->account);
    emit_end(json);
}
