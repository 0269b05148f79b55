#include "common/io/input.h"

#include <errno.h>
#include <inttypes.h>
#include <string.h>

#include "common/base/feed.h"
#include "common/io/blocks.h"

enum {
    SHARED_BYTES = 1 << 26, /* For the buffers of all inputs that are read side by side. */
    MAX_CHUNK = 1 << 15,
    MIN_CHUNK = 1 << 10,
    READS_ALONE = 4, /* Before other threads read ahead: a small part of a file is not worth them. */
};

/* A lone compressed file has a thread of its own. */
struct inflating {
    struct feed *feed;
    struct bytes *bytes;
    struct block blocks[FEED_SLOTS];
};

static struct input *open_as(struct files *files, const char *path, size_t width, bool zlib)
{
    size_t chunk = width <= 1 ? INPUT_BLOCK : MAX(MIN(SHARED_BYTES / width, MAX_CHUNK), MIN_CHUNK);
    struct bytes *bytes = bytes_open(files, path, chunk, zlib);
    if (!bytes) {
        diagnostics_io_error(files->diagnostics, path_shown(path), errno);
        return NULL;
    }
    struct input *input = mem_zeroed(1, sizeof *input);
    *input = (struct input){.files = files, .bytes = bytes, .chunk = chunk, .lone = width <= 1};
    input->diagnostics = files->diagnostics;
    input->name = path_shown(bytes_path(bytes));
    input->buffer = mem_zeroed(2, INPUT_PADDING);
    input->at = input->end = input->buffer + INPUT_PADDING;
    return input;
}

struct input *input_open(struct files *files, const char *path, size_t width)
{
    return open_as(files, path, width, false);
}

struct input *input_open_zlib(struct files *files, const char *path, size_t width)
{
    return open_as(files, path, width, true);
}

static bool inflate_block(void *user, unsigned slot)
{
    struct inflating *inflating = user;
    struct block *block = &inflating->blocks[slot];
    if (!block->bytes)
        block_allocate(block);
    block->size = bytes_read(inflating->bytes, block->bytes, INPUT_BLOCK);
    return block->size > 0;
}

static void start_ahead(struct input *input)
{
    if (input_size(input) >= 0) {
        input->blocks = blocks_open(input->files->pool, input->bytes, input->end_offset, input->preparer);
        return;
    }
    input->inflating = mem_zeroed(1, sizeof *input->inflating);
    input->inflating->bytes = input->bytes;
    input->inflating->feed = feed_open(inflate_block, input->inflating, true);
}

static void stop_ahead(struct input *input)
{
    blocks_close(input->blocks);
    if (input->inflating)
        feed_close(input->inflating->feed);
    for (size_t i = 0; input->inflating && i < FEED_SLOTS; i++)
        block_free(&input->inflating->blocks[i]);
    free(input->inflating);
    input->blocks = NULL;
    input->inflating = NULL;
    input->prepared = (struct prepared){0};
    input->reads = 0;
}

void input_close(struct input *input)
{
    if (!input)
        return;
    stop_ahead(input);
    bytes_close(input->bytes);
    free(input->buffer);
    free(input);
}

/* Moves what is at hand to the start of the input's own buffer, with room for `more` after it. */
static void make_room(struct input *input, size_t more)
{
    size_t have = (size_t)(input->end - input->at);
    uint8_t *old = NULL;
    if (have + more > input->capacity) {
        old = input->buffer;
        input->capacity = have * 2 + more + INPUT_PADDING;
        input->buffer = mem_zeroed(1, INPUT_PADDING + input->capacity + INPUT_PADDING);
    }
    if (input->at != input->buffer + INPUT_PADDING)
        input->at = memmove(input->buffer + INPUT_PADDING, input->at, have);
    input->end = input->at + have;
    free(old);
}

static size_t take_block(struct input *input, const struct block *block)
{
    size_t have = (size_t)(input->end - input->at);
    if (have <= BLOCK_HEADROOM) {
        input->at = memcpy(block->bytes - have, input->at, have);
        input->end = block->bytes;
    } else {
        memcpy(input->end, block->bytes, block->size);
    }
    input->prepared = block->prepared;
    return block->size;
}

static size_t read_more(struct input *input)
{
    if (input->lone && input->files->pool && input->reads <= READS_ALONE && input->reads++ == READS_ALONE)
        start_ahead(input);
    make_room(input, input->chunk);
    input->prepared = (struct prepared){0};
    if (input->inflating) {
        int slot = feed_next(input->inflating->feed);
        return slot < 0 ? 0 : take_block(input, &input->inflating->blocks[slot]);
    }
    const struct block *block = input->blocks ? blocks_next(input->blocks, input->end_offset) : NULL;
    if (!block)
        return bytes_read(input->bytes, input->end, input->chunk);
    bytes_seek(input->bytes, input->end_offset + block->size);
    return take_block(input, block);
}

size_t input_refill(struct input *input, size_t want)
{
    while (!input->ended && (size_t)(input->end - input->at) < want) {
        size_t size = read_more(input);
        input->end += size;
        input->end_offset += size;
        input->ended = !size;
        if (input->ended && bytes_error(input->bytes)) {
            input->failed = true;
            if (!diagnostics_refuse_shortage(input->diagnostics, input->name, bytes_errno(input->bytes)))
                diagnostics_damage(input->diagnostics, "%s: byte %" PRIu64 ": %s", input->name,
                                   input->end_offset, bytes_error(input->bytes));
        }
    }
    return (size_t)(input->end - input->at);
}

static void restart_at(struct input *input, uint64_t offset)
{
    stop_ahead(input);
    bytes_seek(input->bytes, offset);
    input->at = input->end = input->buffer + INPUT_PADDING;
    input->end_offset = offset;
    input->ended = input->failed = false;
}

void input_seek(struct input *input, uint64_t offset)
{
    if (input_size(input) >= 0) {
        restart_at(input, offset);
        return;
    }
    if (!offset || offset < input_offset(input))
        restart_at(input, 0);
    for (size_t have; input_offset(input) < offset && (have = input_fill(input, 1));)
        input->at += MIN(have, offset - input_offset(input));
}

void input_snapshot(struct input *input, struct snapshot *snapshot)
{
    uint64_t offset = input_offset(input);
    SNAPSHOT(snapshot, offset);
    SNAPSHOT(snapshot, input->line);
    if (snapshot->loading)
        input_seek(input, offset);
}

void input_rewind(struct input *input)
{
    input_seek(input, 0);
    input->line = 0;
}

int64_t input_size(const struct input *input)
{
    return bytes_size(input->bytes);
}

void input_damage(struct input *input, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    diagnostics_damage_at(input->diagnostics, input->name, "byte", input_offset(input), format, arguments);
    va_end(arguments);
}
