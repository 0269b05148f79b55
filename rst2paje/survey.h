/* Finds the files of a rastro trace, and learns from their first records whose they are. */
#ifndef TOPAJE_RASTRO_SURVEY_H
#define TOPAJE_RASTRO_SURVEY_H

#include "common/model/reader.h"
#include "rst2paje/clock.h"
#include "rst2paje/record.h"

struct rastro_file {
    const char *path, *host;
    uint64_t rank, thread;
    uint64_t run;
    uint32_t version; /* 0 if it is not from this project's libaky. */
    uint32_t ranks;   /* Of its run, if the version says. */
    bool mpi, narrow;
    bool cancels_sends; /* This and the clock are the same for all the files of a rank. */
    struct rastro_clock clock;

    /* While it is read. */
    struct rastro_decoder decoder;
    uint32_t track;
    bool finalized; /* MPI_Finalize has returned, and no probe has followed. */
};

/* Starts zeroed. */
struct rastro_survey {
    struct rastro_file *files; /* By rank, then thread. */
    size_t count, capacity;
    struct paths paths;
    struct arena arena;
};

/* `sync` is the path of a file that replaces the trace's own clock samples, or NULL.
 * Returns false, having reported why, if there is nothing to convert. */
bool rastro_survey(struct rastro_survey *survey, const struct reading *reading, const char *sync);
void rastro_survey_free(struct rastro_survey *survey);

#endif
