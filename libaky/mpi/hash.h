/* The one hash function of the MPI layer. */
#ifndef LIBAKY_MPI_HASH_H
#define LIBAKY_MPI_HASH_H

#include <stdint.h>

/* Adds a value to a hash. The order matters, and every bit of the result is usable. */
static inline uint64_t hash_mix(uint64_t hash, uint64_t value)
{
    hash = (hash * UINT64_C(0x9E3779B97F4A7C15) + value + 1) * UINT64_C(0xD6E8FEB86659FD93);
    hash = (hash ^ hash >> 32) * UINT64_C(0xD6E8FEB86659FD93);
    return hash ^ hash >> 32;
}

static inline uint64_t hash_text(const char *text)
{
    uint64_t hash = 0;
    for (; *text; text++)
        hash = hash_mix(hash, (unsigned char)*text);
    return hash;
}

#endif
