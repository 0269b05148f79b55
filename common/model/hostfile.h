/* An MPI hostfile. */
#ifndef TOPAJE_HOSTFILE_H
#define TOPAJE_HOSTFILE_H

#include "common/io/files.h"

/* Starts zeroed. */
struct hostfile {
    struct hostfile_line {
        char *name;
        uint64_t slots_before, slots;
    } * lines;
    size_t count, capacity;
};

/* Lines are "NAME", "NAME:N" or "NAME slots=N", and # starts a comment. Refuses the run if one is not. */
void hostfile_read(struct hostfile *hostfile, struct files *files, const char *path);
uint64_t hostfile_slots(const struct hostfile *hostfile);
/* The host that gets this rank when slots are filled in order, round after round. NULL if there is none. */
const char *hostfile_place(const struct hostfile *hostfile, uint64_t rank);
void hostfile_free(struct hostfile *hostfile);

#endif
