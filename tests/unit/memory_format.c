#include "tests/unit/memory_format.h"

#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "common/base/pool.h"
#include "common/io/output.h"

extern const struct writer paje_writer, csv_writer;

struct memory_reader {
    const struct memory_run *run;
    size_t next[MEMORY_TRACKS];
};

static void *memory_open(struct reading *reading)
{
    struct memory_reader *reader = mem_zeroed(1, sizeof *reader);
    reader->run = reading->options;
    for (uint32_t i = 0; i < MEMORY_TRACKS; i++) {
        uint32_t process = defs_process(reading->defs, 0, i / 2);
        defs_thread(reading->defs, process, i % 2);
        reading_add_stream(reading, STREAM_ORDERED, process);
    }
    for (uint32_t i = 0; i < MEMORY_VALUES; i++)
        value_at(reading->defs, defs_value(reading->defs, MAIN_TYPE, (char[]){(char)('a' + i), 0}))
            ->meaning.construct = i < 2 ? CONSTRUCT_TASK : CONSTRUCT_NONE;
    defs_link_value(reading->defs, LINK_TYPE, "1TA", LINK_IS_COLLECTIVE, NONE);
    defs_type(reading->defs, TYPE_COUNTER, "counter");
    defs_type(reading->defs, TYPE_INSTANT, "instant");
    return reader;
}

static bool memory_read(void *user, uint32_t stream, struct events *out, size_t want)
{
    struct memory_reader *reader = user;
    const struct events *track = &reader->run->tracks[stream];
    while (out->count < want && reader->next[stream] < track->count)
        events_copy(out, &track->items[reader->next[stream]++]);
    return reader->next[stream] < track->count;
}

const char *memory_convert(struct memory_run *run)
{
    static const struct format format = {
        .tool = "memory", .open = memory_open, .read = memory_read, .close = free};
    static const char *const inputs[] = {"memory"};
    diagnostics_free(&run->diagnostics);
    struct files files = {.diagnostics = &run->diagnostics, .pool = pool_open(run->settings.jobs)};

    int file = memfd_create("out", 0);
    struct output *output = output_open(file, false, run->settings.jobs);
    struct job_output wanted = {run->csv ? &csv_writer : &paje_writer, .output = output};
    job_run(&(struct job){&format, run, &run->settings, inputs, 1, &files, &wanted, .output_count = 1});
    pool_close(files.pool);
    if (output_close(output))
        abort();
    size_t size = (size_t)lseek(file, 0, SEEK_END);
    free(run->text);
    run->text = mem_zeroed(size + 1, 1);
    FILE *text = pread(file, run->text, size, 0) == (ssize_t)size ? fmemopen(run->text, size, "r") : NULL;
    if (!text)
        abort();
    const char *fault = run->csv ? NULL : rules_check(text, &run->tally);
    fclose(text);
    close(file);
    return fault;
}

void memory_free(struct memory_run *run)
{
    for (size_t i = 0; i < MEMORY_TRACKS; i++)
        events_free(&run->tracks[i]);
    diagnostics_free(&run->diagnostics);
    settings_free(&run->settings);
    free(run->text);
}
