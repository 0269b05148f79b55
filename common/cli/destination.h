/* Where the outputs go. A file or a folder gets its name only once all are whole, and no signal leaves a
 * part. */
#ifndef TOPAJE_DESTINATION_H
#define TOPAJE_DESTINATION_H

#include "common/io/files.h"
#include "common/io/output.h"
#include "common/model/writer.h"

/* All files of a run. Starts zeroed, apart from the first two fields. There is one at a time. */
struct destinations {
    struct files *files;
    unsigned jobs;
    int error;    /* The errno of the first failure, or 0. */
    char *failed; /* Where it was. The caller frees it. */
};

/* A folder that a writer fills, or the working folder. */
struct destination_folder {
    struct destinations *destinations;
    const char *path;  /* As the user gave it; NULL for the working folder. */
    const char *build; /* Where its files are made. */
};

/* NULL, "-" or /dev/stdout. */
bool is_standard_output(const char *path);
/* A name in .gz is compressed. After a failure, the bytes are dropped. */
struct output *destination_open(struct destinations *destinations, const char *path);
/* A folder that exists keeps its other files. */
struct destination_folder destination_open_folder(struct destinations *destinations, const char *path);
/* destination_open() in a struct destination_folder. */
struct output *destination_open_inside(void *folder, const char *name);
/* rewrite_file() of struct writing. */
void destination_rewrite(void *folder, struct output **output, file_taker *take, void *user);
/* Closes all outputs. They get their names if `keep` is set and none has failed. */
void destinations_close(struct destinations *destinations, bool keep);

#endif
