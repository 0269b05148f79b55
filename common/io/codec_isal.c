#include <isa-l/igzip_lib.h>

#include "common/io/codec.h"

struct inflater {
    struct inflate_state state;
};

struct inflater *inflater_restart(struct inflater *inflater, bool zlib)
{
    if (!inflater)
        inflater = mem_zeroed(1, sizeof *inflater);
    isal_inflate_init(&inflater->state);
    inflater->state.crc_flag = zlib ? ISAL_ZLIB : ISAL_GZIP;
    return inflater;
}

enum inflated inflater_run(struct inflater *inflater, struct span *in, struct span *out)
{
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
size_t gzip_member(struct span in, uint8_t *out)
{
    struct isal_zstream stream = {0};
    isal_deflate_stateless_init(&stream);
    stream.gzip_flag = IGZIP_GZIP;
    stream.end_of_stream = 1;
    stream.next_in = in.at;
    stream.avail_in = (uint32_t)in.size;
    stream.next_out = out;
    stream.avail_out = (uint32_t)gzip_bound(in.size);
    isal_deflate_stateless(&stream);
    return stream.total_out;
}
