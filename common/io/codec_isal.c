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

size_t gzip_member(struct span in, uint8_t *out)
{
    struct isal_zstream stream;
    isal_deflate_stateless_init(&stream);
    stream.gzip_flag = IGZIP_GZIP;
    stream.end_of_stream = 1;
    stream.level = 1;
    stream.level_buf_size = ISAL_DEF_LVL1_DEFAULT;
    stream.level_buf = mem_resize(NULL, ISAL_DEF_LVL1_DEFAULT, 1);
    stream.next_in = in.at;
    stream.avail_in = (uint32_t)in.size;
    stream.next_out = out;
    stream.avail_out = (uint32_t)gzip_bound(in.size);
    isal_deflate_stateless(&stream);
    free(stream.level_buf);
    return stream.total_out;
}
