/* One file of a rastro trace: what its first records say, and where its reading stands. */
#ifndef TOPAJE_RASTRO_HEADER_H
#define TOPAJE_RASTRO_HEADER_H

#include "rst2paje/clock.h"
#include "rst2paje/record.h"
#include "rst2paje/sites.h"

/* What a file's records leave for the translation of the next ones. Plain bytes, for a snapshot. */
struct rastro_calls {
    uint32_t entered; /* The type of the last enter, or 0 after a leave. */
    uint32_t awaited; /* The type of a leave that needs an event before it, or 0. That event is: */
    uint64_t mark;    /* the end of this send, or */
    uint64_t comm;    /* that of a collective of which only a link record tells. */
    uint32_t members, root;
    bool finalized; /* MPI_Finalize has returned, and no probe has followed. */
};

struct rastro_file {
    const char *path, *host;
    uint64_t rank, thread;
    uint64_t run;
    int64_t start;
    uint32_t version; /* 0 if it is not from this project's libaky. */
    uint32_t ranks;   /* Of its run, if the version says. */
    bool mpi, narrow;
    bool skips_calls;   /* The user had libaky leave some out. */
    bool cancels_sends; /* This and the clock are the same for all the files of a rank. */
    struct rastro_clock clock;

    /* While it is read. */
    uint32_t track;
    struct rastro_decoder decoder;
    uint64_t resume_at; /* If not 0: once opened, it goes on from this offset with the decoder as it is. */
    struct rastro_calls calls;
    struct rastro_numbers numbers;
};

enum rastro_header {
    HEADER_READ,
    HEADER_EMPTY,
    HEADER_DAMAGED, /* That has been reported. */
};

extern const struct flaw_kind rastro_flaw_bad_clock;

/* The file borrows the path, and its host's name lives in the arena. */
enum rastro_header rastro_read_header(struct rastro_file *file, const char *path, struct files *files,
                                      struct arena *arena);

/* Reports what is amiss at the end of a file, which `stopped` says was a STOP record. Returns false. */
bool rastro_file_ended(const struct rastro_file *file, bool stopped);

#endif
