/* The state of the rastro reader, which its parts share. */
#ifndef TOPAJE_RASTRO_READER_H
#define TOPAJE_RASTRO_READER_H

#include "rst2paje/regions.h"
#include "rst2paje/trace.h"

enum {
    RASTRO_NAMED_UNKNOWN = 5
};

struct rastro_reader {
    struct reading *reading;
    struct rastro_trace trace;
    uint32_t *processes; /* Of the ranks below trace.count, plus 1; 0 until one is looked up. */

    /* By record type, plus 1; 0 until first used. */
    uint32_t call_values[RASTRO_TYPES], instant_values[RASTRO_TYPES];
    uint8_t operations[RASTRO_TYPES];
    struct map regions;
    struct rastro_sites sites;
    uint32_t collective_links[4]; /* The values for Scatter, Gather, Bcast and Reduce. */
    struct attribute_list attributes;

    uint32_t unknown_types[RASTRO_NAMED_UNKNOWN], unknown_count;
};

/* For a file of MPI calls, and for any other. As format.read, but the caller closes the input. */
bool rastro_read_mpi(struct rastro_reader *reader, struct rastro_file *file, struct events *out, size_t want);
bool rastro_read_instants(struct rastro_reader *reader, struct rastro_file *file, struct events *out,
                          size_t want);

/* As format.last_time. */
bool rastro_last_mpi_time(struct rastro_file *file, int64_t *time);

#endif
