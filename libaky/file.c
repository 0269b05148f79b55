#include "libaky/file.h"

#include "libaky/descriptor.h"
#include "libaky/folder.h"
#include "libaky/platform.h"
#include "libaky/record.h"

#include <errno.h>
#include <sys/resource.h>

enum {
    MAX_OPEN_FILES = 16, /* They stay open between saves: an open is costly on a parallel file system. */
};

static bool fail(const struct file *file, int error)
{
    char path[FOLDER_PATH_SIZE];
    folder_path(path, &file->identity, file->thread);
    tracer_stop(path, error);
    return false;
}

static bool open_file(struct file *file)
{
    char path[FOLDER_PATH_SIZE];
    folder_path(path, &file->identity, file->thread);
    file->fd = descriptor_open(path, O_WRONLY | (file->header_size ? 0 : O_CREAT | O_EXCL));
    return file->fd >= 0 || fail(file, errno);
}

static void close_file(struct file *file)
{
    if (file->fd >= 0 && descriptor_close(file->fd) != 0)
        fail(file, errno);
    file->fd = -1;
}

static void close_unless_private(struct file *file)
{
    if (!tracer_has_private_descriptors || file->fd >= MAX_OPEN_FILES)
        close_file(file);
}

/* Returns 0 or an errno value. */
static int write_all(int fd, const char *bytes, size_t size, uint64_t offset)
{
    /* Writing past `ulimit -f` would kill the program with SIGXFSZ. */
    struct rlimit limit;
    if (getrlimit(RLIMIT_FSIZE, &limit) == 0 && offset + size > limit.rlim_cur)
        return EFBIG;
    for (size_t done = 0; done < size;) {
        long count = descriptor_write_at(fd, bytes + done, size - done, offset + done);
        if (count > 0)
            done += (size_t)count;
        else if (count == 0 || errno != EINTR)
            return count == 0 ? ENOSPC : errno;
    }
    return 0;
}

static bool write_at(struct file *file, const char *bytes, size_t size, uint64_t offset)
{
    if (tracer.stopped || (file->fd < 0 && !open_file(file)))
        return false;
    int error = write_all(file->fd, bytes, size, offset);
    if (!error)
        return true;
    fail(file, error);
    char path[FOLDER_PATH_SIZE];
    folder_path(path, &file->identity, file->thread);
    return truncate(path, (off_t)file->size) == 0 ? false : fail(file, errno);
}

static char *put_header(char *at, const struct file *file)
{
    const struct identity *identity = &tracer.identity;
    at = put_i(at, RASTRO_HEADER(RASTRO_INIT, RASTRO_FIELDS_LLS) | RASTRO_NEW_BASE);
    at = put_l(put_l(put_l(at, 0), NANOSECONDS), file->start_time);
    at = put_s(put_l(put_l(at, identity->rank), file->thread), tracer.host, strlen(tracer.host));
    /* Akypuera's converter creates the rank's container at each of these. */
    if (file->thread == 0)
        at = put_head(at, RASTRO_MPI_START, RASTRO_FIELDS_NONE, file->start_time);

    at = put_l(put_long_head(at, RASTRO_FORMAT, RASTRO_FORMAT_CODES, file->start_time), identity->run);
    at = put_i(put_i(put_i(at, RASTRO_VERSION), identity->ranks), file->flags);
    at = put_s(at, RASTRO_SIGNATURE, strlen(RASTRO_SIGNATURE));

    at = put_head(at, RASTRO_CLOCK, RASTRO_FIELDS_LLLL, file->start_time);
    at = put_l(put_l(at, identity->first.local), identity->first.reference);
    return put_l(put_l(at, identity->last.local), identity->last.reference);
}

/* The header keeps its size, so that it can be rewritten in place. */
static bool write_header(struct file *file)
{
    char header[RECORD_MAX];
    uint32_t size = (uint32_t)(put_header(header, file) - header);
    if (!write_at(file, header, size, 0))
        return false;
    if (!file->header_size)
        file->size = file->header_size = size;
    return true;
}

static void update_name(struct file *file)
{
    char from[FOLDER_PATH_SIZE], to[FOLDER_PATH_SIZE];
    folder_path(from, &file->identity, file->thread);
    folder_path(to, &tracer.identity, file->thread);
    if (strcmp(from, to) != 0 && rename(from, to) != 0)
        fail(file, errno);
    file->identity = tracer.identity;
}

/* The header comes first, so that a file with the name of a rank never holds another. */
static void bring_up_to_date(struct file *file)
{
    uint32_t flags = tracer.flags;
    if (!file->header_size)
        file->identity = tracer.identity;
    else if (file->identity.revision == tracer.identity.revision && file->flags == flags)
        return;
    file->flags = flags;
    if (write_header(file))
        update_name(file);
}

void file_append(struct file *file, const char *records, size_t size)
{
    bool was_closed = file->fd < 0;
    bring_up_to_date(file);
    if (size && write_at(file, records, size, file->size))
        file->size += size;
    /* The file of a thread that has ended must not stay open after a change of its header. */
    if (was_closed && !size)
        close_file(file);
    close_unless_private(file);
}

void file_overwrite(struct file *file, uint64_t position, uint32_t word)
{
    write_at(file, (const char *)&word, sizeof word, file->header_size + position);
    close_unless_private(file);
}

void file_mark_complete(struct file *file, uint64_t time)
{
    char stop[16];
    size_t size = (size_t)(put_head(stop, RASTRO_STOP, RASTRO_FIELDS_NONE, time) - stop);
    write_at(file, stop, size, file->size);
    close_file(file);
}
