#include <zlib.h>

#include "common/io/codec.h"

enum {
    ZLIB_WINDOW = 15,
    GZIP_WINDOW = 15 + 16,
    MEMORY_LEVEL = 8
};

struct inflater {
    z_stream stream;
};

struct inflater *inflater_restart(struct inflater *inflater, bool zlib)
{
    int window = zlib ? ZLIB_WINDOW : GZIP_WINDOW;
    if (inflater) {
        inflateReset2(&inflater->stream, window);
        return inflater;
    }
    inflater = mem_zeroed(1, sizeof *inflater);
    if (inflateInit2(&inflater->stream, window) != Z_OK)
        mem_exhausted();
    return inflater;
}

static void aim(z_stream *stream, struct span in, struct span out)
{
    stream->next_in = in.at;
    stream->avail_in = (uInt)in.size;
    stream->next_out = out.at;
    stream->avail_out = (uInt)out.size;
}

enum inflated inflater_run(struct inflater *inflater, struct span *in, struct span *out)
{
    z_stream *stream = &inflater->stream;
    aim(stream, *in, *out);
    int result = inflate(stream, Z_NO_FLUSH);
    *in = (struct span){stream->next_in, stream->avail_in};
    *out = (struct span){stream->next_out, stream->avail_out};
    if (result == Z_MEM_ERROR)
        mem_exhausted();
    if (result == Z_STREAM_END)
        return INFLATED_ALL;
    return result == Z_OK || result == Z_BUF_ERROR ? INFLATED_SOME : INFLATED_BADLY;
}

void inflater_close(struct inflater *inflater)
{
    if (inflater)
        inflateEnd(&inflater->stream);
    free(inflater);
}

size_t gzip_pack(struct span in, uint8_t *out, bool whole)
{
    z_stream stream = {0};
    if (deflateInit2(&stream, Z_BEST_SPEED, Z_DEFLATED, whole ? GZIP_WINDOW : -ZLIB_WINDOW, MEMORY_LEVEL,
                     Z_DEFAULT_STRATEGY) != Z_OK)
        mem_exhausted();
    aim(&stream, in, (struct span){out, gzip_bound(in.size)});
    deflate(&stream, whole ? Z_FINISH : Z_SYNC_FLUSH);
    size_t size = stream.total_out;
    deflateEnd(&stream);
    return size;
}

uint32_t gzip_checksum(uint32_t sum, struct span in)
{
    return (uint32_t)crc32(sum, in.at, (uInt)in.size);
}
