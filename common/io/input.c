#include "common/io/input.h"

#include <errno.h>
#include <inttypes.h>
#include <string.h>

#include "common/base/feed.h"
#include "common/io/bytes.h"

enum {
    LONE_CHUNK = 1 << 17,
    SHARED_BYTES = 1 << 26, /* For the buffers of all inputs that are read side by side. */
    MAX_CHUNK = 1 << 15,
    MIN_CHUNK = 1 << 11,
    HEADROOM = 1 << 14, /* Before a block read ahead, for what is left of the one before. */
};

struct ahead {
    struct feed *feed;
    struct bytes *bytes;
    uint8_t *blocks[FEED_SLOTS];
    size_t sizes[FEED_SLOTS];
};

static struct input *open_as(struct files *files, const char *path, size_t width, bool zlib)
{
    size_t chunk = width <= 1 ? LONE_CHUNK : MAX(MIN(SHARED_BYTES / width, MAX_CHUNK), MIN_CHUNK);
    struct bytes *bytes = bytes_open(files, path, chunk, zlib);
    if (!bytes) {
        diagnostics_io_error(files->diagnostics, path_shown(path), errno);
        return NULL;
    }
    struct input *input = mem_zeroed(1, sizeof *input);
    *input = (struct input){.files = files, .bytes = bytes, .chunk = chunk, .lone = width <= 1};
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

static bool fill_block(void *user, unsigned slot)
{
    struct ahead *ahead = user;
    if (!ahead->blocks[slot])
        ahead->blocks[slot] = mem_zeroed(1, INPUT_PADDING + HEADROOM + LONE_CHUNK + INPUT_PADDING);
    ahead->sizes[slot] = bytes_read(ahead->bytes, ahead->blocks[slot] + INPUT_PADDING + HEADROOM, LONE_CHUNK);
    return ahead->sizes[slot] > 0;
}

static void stop_ahead(struct input *input)
{
    if (!input->ahead)
        return;
    feed_close(input->ahead->feed);
    for (size_t i = 0; i < FEED_SLOTS; i++)
        free(input->ahead->blocks[i]);
    free(input->ahead);
    input->ahead = NULL;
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

static size_t take_block(struct input *input)
{
    size_t have = (size_t)(input->end - input->at);
    make_room(input, LONE_CHUNK);
    int slot = feed_next(input->ahead->feed);
    if (slot < 0)
        return 0;
    uint8_t *block = input->ahead->blocks[slot] + INPUT_PADDING + HEADROOM;
    size_t size = input->ahead->sizes[slot];
    if (have <= HEADROOM) {
        input->at = memcpy(block - have, input->at, have);
        input->end = block;
    } else {
        memcpy(input->end, block, size);
    }
    return size;
}

static size_t read_more(struct input *input)
{
    const struct files *files = input->files;
    /* Not for the first blocks: a small file is not worth a thread. */
    if (!input->ahead && input->lone && files->read_ahead && input->end_offset >= 4 * input->chunk &&
        (!files->cores_busy || input_size(input) < 0)) {
        input->ahead = mem_zeroed(1, sizeof *input->ahead);
        input->ahead->bytes = input->bytes;
        input->ahead->feed = feed_open(fill_block, input->ahead, true);
    }
    if (input->ahead)
        return take_block(input);
    make_room(input, input->chunk);
    return bytes_read(input->bytes, input->end, input->chunk);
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
            if (!diagnostics_refuse_shortage(input->files->diagnostics, input->name,
                                             bytes_errno(input->bytes)))
                diagnostics_damage(input->files->diagnostics, "%s: byte %" PRIu64 ": %s", input->name,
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
    diagnostics_damage_at(input->files->diagnostics, input->name, "byte", input_offset(input), format,
                          arguments);
    va_end(arguments);
}
