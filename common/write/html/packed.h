/*
 * Many whole numbers in one JSON string, which script/packed.js reads: five bits a base-64 digit, lowest
 * first, and 32 added to each digit but the last.
 */
#ifndef TOPAJE_PACKED_H
#define TOPAJE_PACKED_H

#include "common/write/json/emit.h"

void packed_begin(struct emitter *json, const char *key);
void packed_end(struct emitter *json);

/* Returns the bytes that the number takes. With no emitter, it only counts. */
size_t packed_add(struct emitter *json, uint64_t number);
/* With the sign in bit 0. */
void packed_add_signed(struct emitter *json, int64_t number);

#endif
