#include "common/run/fix_clocks.h"

#include <inttypes.h>

#include "common/clocks/early.h"
#include "common/clocks/estimate.h"
#include "common/run/pass.h"

enum {
    CLOCKS_TOLD = 16
};

/* The last stage of both passes. */
struct study {
    struct stage stage;
    const struct defs *defs;
    struct pass pass;
    uint64_t backward;
    struct routes routes;
    struct early early;
};

static void take_messages(struct stage *stage, struct events *batch)
{
    struct study *study = (struct study *)stage;
    const struct source *source = &study->pass.source;
    for (const struct event *event = batch->items, *end = event + batch->count; event < end; event++) {
        if (event->kind != EVENT_LINK || !link_is_message(study->defs, event))
            continue;
        const struct link *link = &event->link;
        int64_t start = link_start(event) - source->shift;
        study->backward += link->duration < 0;
        if (source->retiming.apply)
            early_take(&study->early, (struct recent){start, start + link->duration, event->track, link->to});
        else
            routes_add(&study->routes, track_at(study->defs, event->track)->process,
                       track_at(study->defs, link->to)->process, (struct flight){start, link->duration});
    }
}

static void read_messages(const struct job *job, struct defs *defs, struct study *study,
                          struct retiming retiming)
{
    job->files->diagnostics->muted = true;
    if (pass_open(&study->pass, job, defs, 0)) {
        study->pass.source.retiming = retiming;
        source_start(&study->pass.source);
        pass_add_common_stages(&study->pass, true);
        pass_add_stage(&study->pass, &study->stage);
        pass_run(&study->pass);
    }
    pass_free(&study->pass);
    job->files->diagnostics->muted = false;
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
            job_note(job, "clock of %s: offset %+.9f s, drift %+.3f ppm", name, (double)line.offset / 1e9,
                     line.drift * 1e6);
        free(name);
    }
    if (changed > CLOCKS_TOLD)
        job_note(job, "and %zu more clocks", changed - CLOCKS_TOLD);
    free(told);
}

bool fix_clocks(const struct job *job, struct defs *defs, struct correction *correction)
{
    struct study study = {.stage.take = take_messages, .defs = defs};
    read_messages(job, defs, &study, (struct retiming){0});
    bool needed = study.backward && !job->files->diagnostics->refusal;
    if (needed) {
        job_note(job, "repairing %" PRIu64 " messages received before they were sent", study.backward);
        tell_lines(job, defs, correction, estimate_clocks(&study.routes, defs, correction));
    }
    routes_free(&study.routes);
    if (!needed)
        return false;
    read_messages(job, defs, &study, (struct retiming){correction_apply, correction});
    job_note(job, "receives moved after that: %" PRIu64 ", by at most %.9f s", study.early.count,
             (double)study.early.farthest / 1e9);
    correction->timelines = study.early.moves.timelines;
    correction->timeline_capacity = study.early.moves.timeline_capacity;
    study.early.moves = (struct correction){0};
    early_free(&study.early);
    return true;
}
