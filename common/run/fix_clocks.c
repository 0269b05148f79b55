/* The two passes of --fix-clocks that come before the conversion: one for the lines, one for the moves. */
#include <inttypes.h>

#include "common/clocks/early.h"
#include "common/clocks/estimate.h"
#include "common/run/pass.h"

enum {
    CLOCKS_TOLD = 16
};

struct study {
    const struct defs *defs;
    struct pass pass;
    uint64_t backward;
    struct routes routes;
    struct early early;
};

static bool take_messages(void *user, struct events *batch)
{
    struct study *study = user;
    const struct source *source = &study->pass.source;
    for (size_t i = 0; i < batch->count; i++) {
        const struct event *link = &batch->items[i];
        if (link->kind != EVENT_LINK || link->link != LINK_PTP)
            continue;
        int64_t start = link_start(link) - source->shift;
        study->backward += link->duration < 0;
        if (source->correction)
            early_take(&study->early, (struct recent){start, start + link->duration, link->track, link->id});
        else
            routes_add(&study->routes, track_at(study->defs, link->track)->process,
                       track_at(study->defs, link->id)->process, (struct flight){start, link->duration});
    }
    return true;
}

static void read_messages(const struct job *job, struct defs *defs, struct study *study,
                          const struct correction *correction)
{
    job->files->diagnostics->muted = true;
    if (pass_open(&study->pass, job, defs)) {
        study->pass.source.correction = correction;
        source_start(&study->pass.source);
        pass_run(&study->pass, true, INT64_MAX, take_messages, study);
    }
    pass_free(&study->pass);
    job->files->diagnostics->muted = false;
}

static void tell(const struct job *job, char *text)
{
    job->note(job->progress.user, text);
    free(text);
}

static void tell_lines(const struct job *job, const struct defs *defs, const struct correction *correction,
                       bool by_host)
{
    bool *told = mem_zeroed(defs->nodes.count, sizeof *told);
    size_t changed = 0;
    for (uint32_t i = 0; i < correction->process_count; i++) {
        const struct process *process = process_at(defs, i);
        struct line line = correction->processes[i];
        bool host = by_host && process->host != NONE;
        if ((!line.offset && line.drift == 0) || (host && told[process->host]))
            continue;
        if (host)
            told[process->host] = true;
        char *name = host ? mem_printf("host %s", node_at(defs, process->host)->name)
                          : mem_printf("rank %" PRIu64, process->rank);
        if (changed++ < CLOCKS_TOLD)
            tell(job, mem_printf("clock of %s: offset %+.9f s, drift %+.3f ppm", name,
                                 (double)line.offset / 1e9, line.drift * 1e6));
        free(name);
    }
    if (changed > CLOCKS_TOLD)
        tell(job, mem_printf("and %zu more clocks", changed - CLOCKS_TOLD));
    free(told);
}

bool job_fix_clocks(const struct job *job, struct defs *defs, struct correction *correction)
{
    struct study study = {.defs = defs};
    read_messages(job, defs, &study, NULL);
    bool needed = study.backward && !job->files->diagnostics->refusal;
    if (needed) {
        tell(job,
             mem_printf("repairing %" PRIu64 " messages received before they were sent", study.backward));
        tell_lines(job, defs, correction, estimate_clocks(&study.routes, defs, correction));
    }
    routes_free(&study.routes);
    if (!needed)
        return false;
    read_messages(job, defs, &study, correction);
    tell(job, mem_printf("receives moved after that: %" PRIu64 ", by at most %.9f s", study.early.count,
                         (double)study.early.farthest / 1e9));
    correction->timelines = study.early.moves.timelines;
    correction->timeline_capacity = study.early.moves.timeline_capacity;
    study.early.moves = (struct correction){0};
    early_free(&study.early);
    return true;
}
