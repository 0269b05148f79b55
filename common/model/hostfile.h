/* An MPI hostfile, and where the processes of a trace run. */
#ifndef TOPAJE_HOSTFILE_H
#define TOPAJE_HOSTFILE_H

#include "common/io/files.h"

/* Starts zeroed. */
struct hostfile {
    struct hostfile_line {
        char *name;
        uint64_t slots_before, slots;
    } *lines;
    size_t count, capacity;
};

/* Lines are "NAME", "NAME:N" or "NAME slots=N", and # starts a comment. Refuses the run if one is not. */
void hostfile_read(struct hostfile *hostfile, struct files *files, const char *path);
void hostfile_free(struct hostfile *hostfile);

#endif
