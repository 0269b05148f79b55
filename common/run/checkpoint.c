#include "common/run/checkpoint.h"

#include <inttypes.h>
#include <string.h>

#include "common/order/merge.h"

static struct key digest_layout(const struct job *job)
{
    const struct settings *settings = job->settings;
    const uint64_t choices[] = {settings->group, settings->names, settings->basic,
                                job->comment ? key_of_text(0, job->comment, strlen(job->comment)).c : 0};
    struct key digest = key_of_text(1, (const char *)choices, sizeof choices);
    for (size_t i = 0; i < job->hostfile.count; i++) {
        const struct hostfile_line *line = &job->hostfile.lines[i];
        digest.b = map_mix(digest.b + line->slots, key_of_text(0, line->name, strlen(line->name)).c | 1);
    }
    return digest;
}

struct indexed_trace describe_trace(const struct job *job)
{
    const char *options = job->reader_options ? job->reader_options : "";
    return (struct indexed_trace){job->files->seen_digest,
                                  key_of_text(job->settings->normalize_mpi, options, strlen(options)),
                                  .layout = digest_layout(job)};
}

struct key digest_sites(const struct defs *defs)
{
    struct key digest = {0};
    for (uint32_t id = 0; id < defs->sites.count; id++) {
        const struct site *site = site_at(defs, id);
        char *text = mem_printf("%" PRIx64 " %u %u %s %s", digest.b, site->line, site->caller,
                                site->function ? site->function : "", site->file ? site->file : "");
        digest = key_of_text(0, text, strlen(text));
        free(text);
    }
    return digest;
}

/* FILE.index for a trace that has one main file, else topaje.index beside the first of them. */
char *index_path(const struct job *job)
{
    const struct paths *seen = &job->files->seen;
    const char *first = NULL;
    size_t count = 0;
    if (job->files->spool_count || !seen->count)
        return NULL;
    if (job->settings->index_file)
        return mem_printf("%s", job->settings->index_file);
    for (size_t i = 0; i < seen->count; i++) {
        if (!strcmp(seen->items[i], "-"))
            return NULL;
        if (path_has_suffix(seen->items[i], job->format->suffixes, COUNT_OF(job->format->suffixes)) &&
            !count++)
            first = seen->items[i];
    }
    if (count > 1)
        return mem_printf("%.*stopaje.index", (int)(path_base(first) - first), first);
    return mem_printf("%s.index", first ? first : seen->items[0]);
}

void snapshot_late(struct attribute_store *store, struct keyed_event *events, size_t *count,
                   struct snapshot *snapshot)
{
    *count = snapshot_count(snapshot, *count);
    *count = MIN(*count, LATE_PER_RECORD);
    snapshot_bytes(snapshot, events, *count * sizeof *events);
    for (size_t i = 0; i < *count; i++)
        attribute_store_snapshot(store, &events[i].event.attributes, snapshot);
}

void snapshot_definitions(struct pass *pass, struct snapshot *snapshot)
{
    defs_snapshot(pass->context.defs, snapshot);
    if (pass->job->format->snapshot_reader)
        pass->job->format->snapshot_reader(pass->source.reader, snapshot);
}

void snapshot_pass(struct pass *pass, struct events *in_force, struct snapshot *snapshot)
{
    SNAPSHOT(snapshot, pass->reached);
    SNAPSHOT(snapshot, pass->merged);
    SNAPSHOT(snapshot, pass->far_times);
    for (uint32_t stream = 0; stream < pass->reading.stream_count; stream++) {
        if (snapshot->loading)
            source_load_stream(&pass->source, stream, snapshot);
        else
            source_save_stream(&pass->source, stream, merge_at_hand(pass->merge, stream), snapshot);
    }
    if (snapshot->loading)
        pass->source.floor = MAX(pass->reached, 0);
    diagnostics_snapshot(pass->reading.diagnostics, snapshot);
    diagnostics_snapshot(&pass->diagnostics, snapshot);
    for (struct stage *stage = pass->first; stage; stage = stage->next)
        if (stage->snapshot)
            stage->snapshot(stage, snapshot);
    events_snapshot(in_force, pass->context.defs->attributes, snapshot);
}
