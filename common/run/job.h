/* One run of a tool, as the command line has described it. */
#ifndef TOPAJE_JOB_H
#define TOPAJE_JOB_H

#include "common/io/files.h"
#include "common/model/registry.h"
#include "common/order/source.h"

/* One thing to write. All but the first field are as in struct writing. */
struct job_output {
    const struct writer *writer;
    const void *options;
    struct output *output;
    struct output *(*create_file)(void *place, const char *name);
    void (*rewrite_file)(void *place, struct output **output, file_taker *take, void *user);
    void *place;
    const char *path, *temporary_folder;

    /* These two are set if the output is to fit --max-size. The first gives the bytes that have reached its
     * files, and with `whole` closes those first. The second discards them, opens the output afresh and
     * updates the fields above; it returns false once any output has failed. */
    uint64_t (*measure)(void *place, bool whole);
    bool (*start_again)(struct job_output *output);
};

struct job {
    const struct format *format;
    const void *options;
    const struct settings *settings;
    const char *const *inputs;
    size_t input_count;
    struct files *files;              /* All that goes wrong ends up in its diagnostics. */
    const struct job_output *outputs; /* With none, the trace is only checked. */
    size_t output_count;
    struct hostfile hostfile;
    const char *comment;
    struct progress progress;
    void (*note)(void *user, const char *text); /* Optional: tells what was done; gets progress.user. */
    const struct run_totals *baseline;          /* Or NULL. */
    const char *reader_options; /* The format's own as a text, or NULL. An index is for the same ones only. */
    struct index_file *index;   /* The trace's, if it is open already; else NULL. */
};

/* Passes the text to note(). */
void job_note(const struct job *job, const char *format, ...) PRINTF_LIKE(2);

/* Converts the trace into the outputs. Returns whether the input held anything. */
bool job_run(const struct job *job);
/* Writes the trace's index, through the destination's create_file(), and no output. Returns as job_run(). */
bool job_make_index(const struct job *job, const struct registry *registry, struct job_output destination);

#endif
