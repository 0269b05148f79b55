/*
 * Our keys of links end in "_" and a serial number. A file keeps those numbers, and so our own keeps its
 * keys, if every key has one and no two are the same: pj_dump refuses a key that is used again.
 */
#ifndef TOPAJE_PAJE_SERIALS_H
#define TOPAJE_PAJE_SERIALS_H

#include "paje2paje/words.h"

enum {
    SERIAL_WORDS = 1 << 14 /* A number may be a million behind the greatest so far. */
};

/* Starts zeroed. */
struct serials {
    bool unfit;
    uint64_t last_word;
    uint64_t seen[SERIAL_WORDS]; /* A ring of bits. */
};

bool serial_of_key(struct word key, uint64_t *serial);
/* Once for each link, until they are unfit. The links of one collective call have a `shared` number, and
 * their ends tell them apart. */
void serials_check(struct serials *serials, struct word key, bool shared);

#endif
