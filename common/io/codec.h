/* Deflate. The build takes either codec_isal.c or codec_zlib.c. */
#ifndef TOPAJE_CODEC_H
#define TOPAJE_CODEC_H

#include <stdbool.h>

#include "common/base/mem.h"

/* What is left of a buffer, of less than 4 GiB. */
struct span {
    uint8_t *at;
    size_t size;
};

enum inflated {
    INFLATED_SOME,
    INFLATED_ALL,
    INFLATED_BADLY,
};

struct inflater;

/* Gets ready for a gzip member or a zlib stream. Makes a new inflater out of NULL. */
struct inflater *inflater_restart(struct inflater *inflater, bool zlib);
/* Advances both spans. */
enum inflated inflater_run(struct inflater *inflater, struct span *in, struct span *out);
void inflater_close(struct inflater *inflater);

static inline size_t gzip_bound(size_t size)
{
    return size + size / 8 + 1024;
}

/* Packs `in`, favouring speed, into gzip_bound() bytes, and returns their count. They are one gzip member if
 * `whole` is set; else a part of a member's data, which ends on a byte and leaves room for more. */
size_t gzip_pack(struct span in, uint8_t *out, bool whole);
/* Continues gzip's checksum, which starts as 0. */
uint32_t gzip_checksum(uint32_t sum, struct span in);

static inline size_t gzip_member(struct span in, uint8_t *out)
{
    return gzip_pack(in, out, true);
}

#endif
