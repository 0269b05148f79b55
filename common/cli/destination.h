/* Where the outputs go. A file or a folder gets its name only once all are whole, and no signal leaves a
 * part. */
#ifndef TOPAJE_DESTINATION_H
#define TOPAJE_DESTINATION_H

#include "common/io/files.h"
#include "common/io/output.h"
#include "common/model/registry.h"

/* All files of a run. Starts zeroed, apart from the first three fields. There is one at a time. */
struct destinations {
    const struct registry *registry;
    struct files *files;
    unsigned jobs;
    int error;    /* The errno of the first failure, or 0. */
    char *failed; /* Where it was. The caller frees it. */
};

/* Where the files of one output go: a folder that its writer fills, or else the working folder. Starts
 * zeroed, apart from the first three fields. */
struct destination_folder {
    struct destinations *destinations;
    const struct writer *writer; /* As for check_overwrite(). */
    bool may_start_again; /* destination_discard() may be called, so nothing reaches a pipe before the end. */
    const char *path;     /* As the user gave it; NULL for the working folder. */
    const char *build;    /* Where its files are made. */
};

/* NULL is standard output, and a name in .gz is compressed. After a failure or a refusal, the bytes are
 * dropped. */
struct output *destination_open(const struct destination_folder *folder, const char *path);
/* A folder that exists keeps its other files. */
void destination_open_folder(struct destination_folder *folder, const char *path);
/* Makes the temporary folder, `build`, in which the writer makes the parts of the archive. The name may lack
 * its suffix. */
void destination_open_archive(struct destination_folder *folder, const char *name);
/* destination_open() in a struct destination_folder. */
struct output *destination_open_inside(void *folder, const char *name);
/* rewrite_file() of struct writing. */
void destination_rewrite(void *folder, struct output **output, file_taker *take, void *user);
/* measure() of struct job_output. */
uint64_t destination_measure(void *folder, bool whole);
/* Removes all files of that output, which may then be opened again. */
void destination_discard(struct destination_folder *folder);
/* Closes all outputs. They get their names if `keep` is set and none has failed. */
void destinations_close(struct destinations *destinations, bool keep);

#endif
