#include "common/io/output.h"

#include <endian.h>
#include <stdio.h>
#include <string.h>

#include "common/base/feed.h"
#include "common/base/spill.h"
#include "common/io/codec.h"

enum {
    BLOCK_BYTES = 1 << 18,
    MAX_WORKERS = 8,
    SLOTS = 2 * MAX_WORKERS
};

struct output_blocks {
    int descriptor, error;
    bool gzip, closing;
    uint32_t checksum, size; /* Of what the gzip member holds so far. */
    struct span blocks[SLOTS];
    uint8_t *packed[SLOTS];
    unsigned slots;
    uint64_t filled, taken, written;
    pthread_t workers[MAX_WORKERS];
    unsigned worker_count;
    pthread_mutex_t lock;
    pthread_cond_t changed;
};

/* Called with the lock held, which it lets go of while it works. */
static void put_next_block(struct output_blocks *all)
{
    uint64_t number = all->taken++;
    struct span plain = all->blocks[number % all->slots], block = plain;
    if (all->gzip) {
        pthread_mutex_unlock(&all->lock);
        uint8_t *packed = all->packed[number % all->slots];
        block = (struct span){packed, block.size ? gzip_pack(block, packed, false) : 0};
        pthread_mutex_lock(&all->lock);
    }
    while (all->written != number)
        pthread_cond_wait(&all->changed, &all->lock);
    int error = all->error;
    pthread_mutex_unlock(&all->lock);
    if (all->gzip) {
        all->checksum = gzip_checksum(all->checksum, plain);
        all->size += (uint32_t)plain.size;
    }
    error = error ? error : write_all(all->descriptor, block.at, block.size);
    pthread_mutex_lock(&all->lock);
    all->error = error;
    all->written++;
    pthread_cond_broadcast(&all->changed);
}

static void *work(void *user)
{
    struct output_blocks *all = user;
    pthread_mutex_lock(&all->lock);
    while (all->taken < all->filled || !all->closing) {
        if (all->taken < all->filled)
            put_next_block(all);
        else
            pthread_cond_wait(&all->changed, &all->lock);
    }
    pthread_mutex_unlock(&all->lock);
    return NULL;
}

static void start_block(struct output *output)
{
    struct output_blocks *all = output->blocks;
    size_t slot = all->filled % all->slots;
    if (!all->blocks[slot].at) {
        all->blocks[slot].at = mem_zeroed(1, BLOCK_BYTES + OUTPUT_ROOM);
        all->packed[slot] = all->gzip ? mem_zeroed(1, gzip_bound(BLOCK_BYTES + OUTPUT_ROOM)) : NULL;
    }
    output->at = (char *)all->blocks[slot].at;
    output->full = output->at + BLOCK_BYTES;
}

/* The header and the trailer are those of RFC 1952. Returns 0, or errno. */
static int start_gzip_member(const struct output_blocks *all)
{
    static const uint8_t header[] = {0x1f, 0x8b, 8, 0, 0, 0, 0, 0, 0, 0xff};
    return write_all(all->descriptor, header, sizeof header);
}

struct output *output_open(int descriptor, bool gzip, unsigned jobs)
{
    struct output *output = mem_zeroed(1, sizeof *output);
    struct output_blocks *all = output->blocks = mem_zeroed(1, sizeof *all);
    all->descriptor = descriptor;
    all->gzip = gzip;
    output->error = all->error = gzip ? start_gzip_member(all) : 0;
    pthread_mutex_init(&all->lock, NULL);
    pthread_cond_init(&all->changed, NULL);
    /* On two cores a thread that only writes would get in the way of the two that convert. */
    unsigned wanted = jobs < 2 ? 0 : gzip ? MIN(jobs, MAX_WORKERS) : jobs > 2;
    all->slots = wanted ? SLOTS : 1;
    while (all->worker_count < wanted && thread_start(&all->workers[all->worker_count], work, all))
        all->worker_count++;
    start_block(output);
    return output;
}

/* Returns 0, or errno. */
static int end_member(const struct output_blocks *all)
{
    uint8_t end[10] = {3, 0}; /* An empty block that is marked as the last. */
    memcpy(end + 2, (uint32_t[]){htole32(all->checksum), htole32(all->size)}, 8);
    return write_all(all->descriptor, end, sizeof end);
}

/* What lies past the size of a block goes to the next, so that the packed bytes are always the same. */
void output_flush(struct output *output)
{
    if (output->flush) {
        output->flush(output);
        return;
    }
    struct output_blocks *all = output->blocks;
    struct span *block = &all->blocks[all->filled % all->slots];
    const char *rest = MIN(output->at, output->full);
    size_t rest_size = (size_t)(output->at - rest);
    block->size = (size_t)(rest - (char *)block->at);
    pthread_mutex_lock(&all->lock);
    all->filled++;
    if (!all->worker_count)
        put_next_block(all);
    if (all->filled - all->written >= SLOTS / 4) /* A wake-up is worth several blocks. */
        pthread_cond_broadcast(&all->changed);
    while (all->filled - all->written == all->slots)
        pthread_cond_wait(&all->changed, &all->lock);
    output->error = all->error;
    pthread_mutex_unlock(&all->lock);
    start_block(output);
    output->at = (char *)memmove(output->at, rest, rest_size) + rest_size;
}

static void flush_all(struct output *output)
{
    if (output->at > output->full)
        output_flush(output);
    output_flush(output);
}

/* For many bytes that need no packing: writes them with no copy. */
static void write_through(struct output *output, const void *bytes, size_t size)
{
    struct output_blocks *all = output->blocks;
    flush_all(output);
    pthread_mutex_lock(&all->lock);
    pthread_cond_broadcast(&all->changed);
    while (all->written < all->filled)
        pthread_cond_wait(&all->changed, &all->lock);
    output->error = all->error = all->error ? all->error : write_all(all->descriptor, bytes, size);
    pthread_mutex_unlock(&all->lock);
}

int output_close(struct output *output)
{
    struct output_blocks *all = output->blocks;
    flush_all(output);
    pthread_mutex_lock(&all->lock);
    all->closing = true;
    pthread_cond_broadcast(&all->changed);
    pthread_mutex_unlock(&all->lock);
    for (unsigned i = 0; i < all->worker_count; i++)
        pthread_join(all->workers[i], NULL);
    int error = all->gzip && !all->error ? end_member(all) : all->error;
    for (size_t i = 0; i < SLOTS; i++) {
        free(all->blocks[i].at);
        free(all->packed[i]);
    }
    pthread_mutex_destroy(&all->lock);
    pthread_cond_destroy(&all->changed);
    free(all);
    free(output);
    return error;
}

void output_bytes(struct output *output, const void *bytes, size_t size)
{
    if (size >= BLOCK_BYTES && output->blocks && !output->blocks->gzip) {
        write_through(output, bytes, size);
        return;
    }
    for (size_t done = 0, part; done < size; done += part) {
        part = MIN(size - done, OUTPUT_ROOM);
        output->at = mempcpy(output_room(output), (const char *)bytes + done, part);
    }
}

void output_text(struct output *output, const char *text)
{
    output_bytes(output, text, strlen(text));
}

void output_printf(struct output *output, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    int length = vsnprintf(output_room(output), OUTPUT_ROOM, format, arguments);
    va_end(arguments);
    output->at += MIN(MAX(length, 0), OUTPUT_ROOM - 1);
}
