#include <isa-l/crc.h>
#include <isa-l/igzip_lib.h>

#include "common/io/codec.h"

/* The parts of a gzip header, after RFC 1952. It is read here, since ISA-L fails on one that spans two calls.
 */
enum part {
    PART_FIXED,
    PART_EXTRA_SIZE,
    PART_EXTRA,
    PART_NAME,
    PART_COMMENT,
    PART_CRC,
    PART_DATA,
};

/* The flag that each needs, and its size; 0 if a NUL ends it or the part before tells. */
static const struct {
    uint8_t flag, size;
} parts[] = {{0, 10}, {4, 2}, {4, 0}, {8, 0}, {16, 0}, {2, 2}, {0, 0}};

struct inflater {
    struct inflate_state state;
    struct header {
        enum part part;
        uint32_t seen, size, crc; /* `seen` and `size` are of this part. */
        uint16_t last;            /* The last two bytes, as a number. */
        uint8_t flags;
    } header;
};

struct inflater *inflater_restart(struct inflater *inflater, bool zlib)
{
    if (!inflater)
        inflater = mem_zeroed(1, sizeof *inflater);
    isal_inflate_init(&inflater->state);
    inflater->state.crc_flag = zlib ? ISAL_ZLIB : ISAL_GZIP_NO_HDR_VER;
    inflater->header = (struct header){zlib ? PART_DATA : PART_FIXED, .size = parts[PART_FIXED].size};
    return inflater;
}

/* False if it is wrong. */
static bool take_header_byte(struct header *header, uint8_t byte)
{
    if (header->part == PART_FIXED && header->seen < 3 && byte != (uint8_t) "\x1f\x8b\x08"[header->seen])
        return false;
    if (header->part == PART_FIXED && header->seen == 3 && (header->flags = byte) >> 5)
        return false;
    if (header->part != PART_CRC)
        header->crc = crc32_gzip_refl(header->crc, &byte, 1);
    header->last = (uint16_t)(header->last >> 8 | byte << 8);
    if (header->size ? ++header->seen < header->size : byte != 0)
        return true;
    if (header->part == PART_CRC && header->last != (uint16_t)header->crc)
        return false;
    do
        header->part++;
    while (parts[header->part].flag & ~header->flags || (header->part == PART_EXTRA && !header->last));
    header->seen = 0;
    header->size = header->part == PART_EXTRA ? header->last : parts[header->part].size;
    return true;
}

enum inflated inflater_run(struct inflater *inflater, struct span *in, struct span *out)
{
    for (; inflater->header.part != PART_DATA; in->at++, in->size--) {
        if (!in->size)
            return INFLATED_SOME;
        if (!take_header_byte(&inflater->header, *in->at))
            return INFLATED_BADLY;
    }
    struct inflate_state *state = &inflater->state;
    state->next_in = in->at;
    state->avail_in = (uint32_t)in->size;
    state->next_out = out->at;
    state->avail_out = (uint32_t)out->size;
    int result = isal_inflate(state);
    *in = (struct span){state->next_in, state->avail_in};
    *out = (struct span){state->next_out, state->avail_out};
    if (result != ISAL_DECOMP_OK)
        return INFLATED_BADLY;
    return state->block_state == ISAL_BLOCK_FINISH ? INFLATED_ALL : INFLATED_SOME;
}

void inflater_close(struct inflater *inflater)
{
    free(inflater);
}

/* At level 0, which packs Paje about as gzip -1 does. Levels 1 and 2 give bytes that depend on where `stream`
 * lies. */
size_t gzip_pack(struct span in, uint8_t *out, bool whole)
{
    struct isal_zstream stream = {0};
    isal_deflate_stateless_init(&stream);
    stream.gzip_flag = whole ? IGZIP_GZIP : IGZIP_DEFLATE;
    stream.flush = whole ? NO_FLUSH : FULL_FLUSH;
    stream.end_of_stream = whole;
    stream.next_in = in.at;
    stream.avail_in = (uint32_t)in.size;
    stream.next_out = out;
    stream.avail_out = (uint32_t)gzip_bound(in.size);
    isal_deflate_stateless(&stream);
    return stream.total_out;
}

uint32_t gzip_checksum(uint32_t sum, struct span in)
{
    return crc32_gzip_refl(sum, in.at, in.size);
}
