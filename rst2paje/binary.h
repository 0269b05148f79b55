/* A program or library on this machine, which gives names to its addresses. binary_libdw.c reads it with
 * elfutils, and binary_none.c stands in for that in a build without. */
#ifndef TOPAJE_RASTRO_BINARY_H
#define TOPAJE_RASTRO_BINARY_H

#include "common/model/defs.h"

/* What tells one build of a module from another. */
struct build {
    const char *id;          /* In hexadecimal; empty if the linker gave it none. */
    uint64_t size, modified; /* Of the file, in bytes and in nanoseconds. They count only without an id. */
};

enum binary_status {
    BINARY_FOUND,
    BINARY_MISSING,
    BINARY_REBUILT,
    BINARY_UNSUPPORTED, /* topaje was built without libdw. */
};

struct binary;

/* Returns NULL unless the file is that very build. */
struct binary *binary_open(const char *path, const struct build *build, enum binary_status *status);

/* Defines the site of the call that returns to an address of the file, and under it those of the functions
 * that were inlined there. `calls_mpi` says that the next frame on the stack was MPI's. Returns NO_SITE if no
 * function is known to have the address. */
uint32_t binary_site(struct binary *binary, struct defs *defs, uint64_t return_address, bool calls_mpi,
                     uint32_t caller);

void binary_close(struct binary *binary);

#endif
