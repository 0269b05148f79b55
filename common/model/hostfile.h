/* An MPI hostfile. */
#ifndef TOPAJE_HOSTFILE_H
#define TOPAJE_HOSTFILE_H

#include "common/base/mem.h"

/* Starts zeroed. */
struct hostfile {
    struct hostfile_line {
        char *name;
        uint64_t slots_before, slots;
    } * lines;
    size_t count, capacity;
};

uint64_t hostfile_slots(const struct hostfile *hostfile);
/* The host that gets this rank when slots are filled in order, round after round. NULL if there is none. */
const char *hostfile_place(const struct hostfile *hostfile, uint64_t rank);
void hostfile_free(struct hostfile *hostfile);

#endif
