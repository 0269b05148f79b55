/* A file's bytes, inflated. Reading reports nothing by itself, so that it can run on any thread. */
#ifndef TOPAJE_BYTES_H
#define TOPAJE_BYTES_H

#include "common/io/files.h"

struct bytes;

/* Returns NULL with errno set. gzip is known by its magic; a zlib stream has none to trust. */
struct bytes *bytes_open(struct files *files, const char *path, size_t chunk, bool zlib);
/* Returns 0 at the end, or after trouble, which bytes_error() then names. */
size_t bytes_read(struct bytes *bytes, uint8_t *into, size_t size);
/* Of a plain file, on any thread. It changes nothing, so trouble only shows as fewer bytes. */
size_t bytes_read_at(const struct bytes *bytes, uint64_t offset, uint8_t *into, size_t size);
const char *bytes_error(const struct bytes *bytes);
/* The errno behind that trouble, or 0. */
int bytes_errno(const struct bytes *bytes);
const char *bytes_path(const struct bytes *bytes);
/* -1 if it is compressed; it can then only seek to 0. */
int64_t bytes_size(const struct bytes *bytes);
void bytes_seek(struct bytes *bytes, uint64_t offset);
void bytes_close(struct bytes *bytes);

#endif
