/* POP's efficiencies for MPI and threads, and TALP's for GPUs. */
#ifndef TOPAJE_EFFICIENCIES_H
#define TOPAJE_EFFICIENCIES_H

#include "common/account/timelines.h"

/* What the figures are worked out from. */
struct efficiency_basis {
    const struct timelines *timelines;
    bool undisturbed; /* Which of their ledgers count. */
    int64_t run_time;
    const char *no_mpi; /* NULL, or why the time in MPI is not known. */
    struct efficiency serialisation;
};

void efficiencies_find(struct efficiencies levels[EFFICIENCY_LEVELS], const struct efficiency_basis *basis);
void efficiencies_set_absent(struct efficiencies *level, const char *reason);

#endif
