#include "common/run/first_reading.h"

static bool open_reader(struct first_reading *reading)
{
    struct diagnostics *diagnostics = reading->job->files->diagnostics;
    if (reading->defs)
        reading->was_sealed = reading->defs->sealed;
    else
        reading->own_defs = defs_open(diagnostics, reading->job->settings->normalize_mpi);
    diagnostics->muted = true;
    bool opened = pass_open(&reading->pass, reading->job, reading->defs ? reading->defs : reading->own_defs,
                            reading->needs);
    reading->pass.source.retiming = reading->retiming;
    return opened;
}

bool first_reading_open(struct first_reading *reading)
{
    if (!open_reader(reading))
        return false;
    source_start(&reading->pass.source);
    pass_add_common_stages(&reading->pass, true);
    return true;
}

void first_reading_close(struct first_reading *reading)
{
    pass_free(&reading->pass);
    defs_close(reading->own_defs);
    if (reading->defs)
        reading->defs->sealed = reading->was_sealed;
    reading->job->files->diagnostics->muted = false;
}

bool any_stream_is_ordered(const struct reading *reading)
{
    for (size_t i = 0; i < reading->stream_count; i++)
        if (reading->streams[i].order == STREAM_ORDERED)
            return true;
    return false;
}

int64_t first_reading_find_end(struct first_reading reading)
{
    int64_t last = -1;
    if (open_reader(&reading) && any_stream_is_ordered(&reading.pass.reading)) {
        reading.pass.source.measuring = true;
        source_start(&reading.pass.source);
        last = reading.pass.source.last;
    }
    first_reading_close(&reading);
    return last;
}
