#include "libaky/file.h"

#include "libaky/folder.h"
#include "libaky/platform.h"
#include "libaky/record.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/resource.h>

static bool fail(const struct file *file, int error)
{
    char path[FOLDER_PATH_SIZE];
    folder_path(path, file->stage, file->thread);
    tracer_stop(path, error);
    return false;
}

/* Returns 0 or an errno value. */
static int write_all(int fd, const char *bytes, size_t size, uint64_t offset)
{
    /* Writing past `ulimit -f` would kill the program with SIGXFSZ. */
    struct rlimit limit;
    if (getrlimit(RLIMIT_FSIZE, &limit) == 0 && offset + size > limit.rlim_cur)
        return EFBIG;
    for (size_t done = 0; done < size;) {
        ssize_t count = pwrite(fd, bytes + done, size - done, (off_t)(offset + done));
        if (count > 0)
            done += (size_t)count;
        else if (count == 0 || errno != EINTR)
            return count == 0 ? ENOSPC : errno;
    }
    return 0;
}

static bool write_at(const struct file *file, const char *bytes, size_t size, uint64_t offset)
{
    int error = write_all(file->fd, bytes, size, offset);
    if (!error)
        return true;
    fail(file, error);
    return ftruncate(file->fd, (off_t)file->size) == 0 ? false : fail(file, errno);
}

static char *put_header(char *at, const struct file *file)
{
    const struct identity *identity = &tracer.identities[file->stage];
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
    size_t size = (size_t)(put_header(header, file) - header);
    if (!write_at(file, header, size, 0))
        return false;
    if (!file->size)
        file->size = size;
    return true;
}

static bool open_file(struct file *file)
{
    char path[FOLDER_PATH_SIZE];
    folder_path(path, file->stage, file->thread);
    file->fd = open(path, O_WRONLY | O_CLOEXEC | (file->size ? 0 : O_CREAT | O_EXCL), 0666);
    return file->fd >= 0 || fail(file, errno);
}

static bool take_name(const struct file *file, enum stage stage)
{
    char from[FOLDER_PATH_SIZE], to[FOLDER_PATH_SIZE];
    folder_path(from, file->stage, file->thread);
    folder_path(to, stage, file->thread);
    return rename(from, to) == 0 || fail(file, errno);
}

static bool bring_up_to_date(struct file *file)
{
    enum stage stage = tracer.stage;
    uint32_t flags = tracer.flags;
    bool stale = !file->size || file->stage != stage || file->flags != flags;
    if (file->size && file->stage < STAGE_NAMED && file->stage != stage && !take_name(file, stage))
        return false;
    file->stage = stage;
    file->flags = flags;
    return (file->fd >= 0 || open_file(file)) && (!stale || write_header(file));
}

void file_append(struct file *file, const char *records, size_t size)
{
    if (!tracer.stopped && bring_up_to_date(file) && size && write_at(file, records, size, file->size))
        file->size += size;
}

void file_mark_complete(struct file *file, uint64_t time)
{
    char stop[16];
    size_t size = (size_t)(put_head(stop, RASTRO_STOP, RASTRO_FIELDS_NONE, time) - stop);
    if (!tracer.stopped)
        write_at(file, stop, size, file->size);
}

void file_close(struct file *file)
{
    if (file->fd >= 0 && close(file->fd) != 0)
        fail(file, errno);
    file->fd = -1;
}
