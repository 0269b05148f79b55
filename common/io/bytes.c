#include "common/io/bytes.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <unistd.h>

#include "common/io/codec.h"

enum {
    MAX_HELD = 512
};

struct bytes {
    struct files *files;
    char *path;
    int descriptor; /* -1 if the file is opened for each read. */
    int64_t size;
    uint64_t offset;
    const char *error;
    int error_number;

    bool gzip, zlib, inside; /* Inside a compressed stream, which has yet to end. */
    struct inflater *inflater;
    uint8_t *packed;
    struct span rest;
    size_t chunk;
};

static bool may_hold(const struct files *files, const char *path)
{
    if (files->spool_count || !strcmp(path, "-"))
        return true;
    return files->held < MIN(MAX_HELD, files_spare_descriptors() / (files->peers + 1));
}

struct bytes *bytes_open(struct files *files, const char *path, size_t chunk, bool zlib)
{
    int descriptor = files_open(files, path);
    if (descriptor < 0)
        return NULL;
    struct stat status = {0};
    uint8_t magic[3] = {0};
    struct bytes *bytes = mem_zeroed(1, sizeof *bytes);
    *bytes = (struct bytes){files, mem_printf("%s", path), descriptor, .chunk = chunk};
    if (fstat(descriptor, &status) || pread(descriptor, magic, sizeof magic, 0) < 0)
        bytes->error = strerror(bytes->error_number = errno);
    bytes->size = status.st_size;
    bytes->gzip = !memcmp(magic, "\x1f\x8b\x08", sizeof magic);
    bytes->zlib = zlib && !bytes->gzip;
    files->seen_compressed |= bytes->gzip || bytes->zlib;
    if (may_hold(files, path)) {
        files->held++;
    } else {
        close(descriptor);
        bytes->descriptor = -1;
    }
    return bytes;
}

/* Sets errno if it fails. */
static ssize_t read_at(const struct bytes *bytes, uint64_t offset, uint8_t *into, size_t size)
{
    int descriptor = bytes->descriptor < 0 ? open(bytes->path, O_RDONLY | O_CLOEXEC) : bytes->descriptor;
    ssize_t got = descriptor < 0 ? -1 : pread(descriptor, into, size, (off_t)offset);
    int error = errno;
    if (descriptor != bytes->descriptor)
        close(descriptor);
    errno = error;
    return got;
}

size_t bytes_read_at(const struct bytes *bytes, uint64_t offset, uint8_t *into, size_t size)
{
    ssize_t got = read_at(bytes, offset, into, size);
    return (size_t)MAX(got, 0);
}

static size_t read_raw(struct bytes *bytes, uint8_t *into, size_t size)
{
    if (bytes->offset >= (uint64_t)bytes->size)
        return 0;
    ssize_t got = read_at(bytes, bytes->offset, into, MIN(size, (uint64_t)bytes->size - bytes->offset));
    if (got <= 0)
        bytes->error = got ? strerror(bytes->error_number = errno) : "the file shrank while it was read";
    bytes->offset += (uint64_t)MAX(got, 0);
    return (size_t)MAX(got, 0);
}

/* A file may hold several gzip members, and zeros after the last. Returns false if none starts here. */
static bool start_member(struct bytes *bytes)
{
    for (; bytes->rest.size && !*bytes->rest.at; bytes->rest.size--)
        bytes->rest.at++;
    if (!bytes->rest.size)
        return false;
    bytes->inflater = inflater_restart(bytes->inflater, bytes->zlib);
    return bytes->inside = true;
}

static size_t read_inflated(struct bytes *bytes, uint8_t *into, size_t size)
{
    struct span out = {into, size};
    if (!bytes->packed)
        bytes->packed = mem_zeroed(1, bytes->chunk);
    while (out.size && !bytes->error) {
        if (!bytes->rest.size)
            bytes->rest = (struct span){bytes->packed, read_raw(bytes, bytes->packed, bytes->chunk)};
        bool drained = !bytes->rest.size;
        size_t room = out.size;
        if (bytes->inside || start_member(bytes)) {
            enum inflated result = inflater_run(bytes->inflater, &bytes->rest, &out);
            bytes->inside = result != INFLATED_ALL;
            if (result == INFLATED_BADLY)
                bytes->error = "the compressed data are corrupt";
        }
        if (drained && out.size == room) {
            if (bytes->inside && bytes->gzip && !bytes->error)
                bytes->error = "the compressed data end early; was the copy cut short?";
            break;
        }
    }
    return size - out.size;
}

size_t bytes_read(struct bytes *bytes, uint8_t *into, size_t size)
{
    if (bytes->error)
        return 0;
    return bytes->gzip || bytes->zlib ? read_inflated(bytes, into, size) : read_raw(bytes, into, size);
}

const char *bytes_error(const struct bytes *bytes)
{
    return bytes->error;
}

int bytes_errno(const struct bytes *bytes)
{
    return bytes->error_number;
}

const char *bytes_path(const struct bytes *bytes)
{
    return bytes->path;
}

int64_t bytes_size(const struct bytes *bytes)
{
    return bytes->gzip || bytes->zlib ? -1 : bytes->size;
}

void bytes_seek(struct bytes *bytes, uint64_t offset)
{
    bytes->offset = offset;
    bytes->rest.size = 0;
    bytes->inside = false;
    bytes->error = NULL;
    bytes->error_number = 0;
}

void bytes_close(struct bytes *bytes)
{
    if (bytes->descriptor >= 0) {
        close(bytes->descriptor);
        bytes->files->held--;
    }
    inflater_close(bytes->inflater);
    free(bytes->packed);
    free(bytes->path);
    free(bytes);
}
