#include "common/index/index_file.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <unistd.h>

#include "common/io/codec.h"

enum {
    MAX_PACKING = 1100 /* Deflate cannot do better than about 1032 to 1. */
};

static const char kind[] = "topaje index ";
/* SOURCE_SUM is a checksum of all the source. The word tells the byte order. */
static const struct title {
    char text[64];
    uint64_t word;
} title = {"topaje index " TOPAJE_VERSION " " SOURCE_SUM "\n", sizeof(void *)};

static size_t write_packed(struct index_writer *writer, struct index_entry *entry, void *bytes, size_t size)
{
    if (!writer->size)
        output_bytes(writer->output, &title, writer->size = sizeof title);
    uint8_t *packed = mem_resize(NULL, gzip_bound(size), 1);
    entry->offset = writer->size;
    entry->size = size;
    entry->packed_size = gzip_member((struct span){bytes, size}, packed);
    output_bytes(writer->output, packed, entry->packed_size);
    writer->size += entry->packed_size;
    free(packed);
    return entry->packed_size;
}

size_t index_write(struct index_writer *writer, struct index_entry entry, struct snapshot *snapshot)
{
    size_t size = write_packed(writer, &entry, snapshot->bytes, snapshot->size);
    GROW_TO(writer->entries, writer->capacity, writer->count);
    writer->entries[writer->count++] = entry;
    snapshot->size = 0;
    return size;
}

void index_write_end(struct index_writer *writer)
{
    struct index_entry list = {0};
    write_packed(writer, &list, writer->entries, writer->count * sizeof *writer->entries);
    output_bytes(writer->output, &list, sizeof list);
    free(writer->entries);
}

bool index_read(const struct index_file *file, const struct index_entry *entry, struct snapshot *snapshot)
{
    GROW_TO(snapshot->bytes, snapshot->capacity, entry->size);
    *snapshot = (struct snapshot){snapshot->bytes, entry->size, snapshot->capacity, .loading = true};
    uint8_t *packed = mem_resize(NULL, entry->packed_size, 1);
    struct span in = {packed, entry->packed_size}, out = {snapshot->bytes, entry->size + 1};
    struct inflater *inflater = inflater_restart(NULL, false);
    enum inflated result = pread(file->descriptor, packed, in.size, (off_t)entry->offset) == (ssize_t)in.size
                               ? INFLATED_SOME
                               : INFLATED_BADLY;
    for (size_t left = SIZE_MAX; result == INFLATED_SOME && in.size + out.size < left;) {
        left = in.size + out.size;
        result = inflater_run(inflater, &in, &out);
    }
    inflater_close(inflater);
    free(packed);
    return result == INFLATED_ALL && out.size == 1;
}

static bool is_sound(const struct index_file *file, const struct index_entry *entry, uint64_t file_size,
                     struct snapshot *snapshot)
{
    return entry->offset < file_size && entry->packed_size <= file_size - entry->offset &&
           entry->size / MAX_PACKING <= entry->packed_size && entry->size < UINT32_MAX &&
           index_read(file, entry, snapshot);
}

static bool read_entries(struct index_file *file, uint64_t size)
{
    struct index_entry list;
    struct snapshot snapshot = {0};
    bool sound = size > sizeof list &&
                 pread(file->descriptor, &list, sizeof list, (off_t)(size - sizeof list)) == sizeof list &&
                 is_sound(file, &list, size, &snapshot);
    file->entries = (struct index_entry *)snapshot.bytes;
    file->count = snapshot.size / sizeof list;
    snapshot = (struct snapshot){0};
    for (size_t i = 0; sound && i < file->count; i++)
        sound = is_sound(file, &file->entries[i], size, &snapshot);
    free(snapshot.bytes);
    return sound && index_find(file, RECORD_TRACE) && index_find(file, RECORD_SURVEY) &&
           index_find(file, RECORD_DEFINITIONS);
}

static const char *find_fault(struct index_file *file)
{
    struct stat status;
    struct title found = {0};
    if (file->descriptor < 0 || fstat(file->descriptor, &status) ||
        pread(file->descriptor, &found, sizeof found, 0) < 0)
        return strerror(errno);
    if (memcmp(found.text, kind, strlen(kind)) != 0)
        return "it is no index";
    if (memcmp(&found, &title, sizeof title) != 0)
        return "another version of topaje made it";
    return read_entries(file, (uint64_t)status.st_size) ? NULL : "it is damaged";
}

struct index_file *index_open(const char *path, const char **fault)
{
    struct index_file *file = mem_zeroed(1, sizeof *file);
    file->descriptor = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    if (!(*fault = find_fault(file)))
        return file;
    index_close(file);
    return NULL;
}

bool index_has_title(const char *path)
{
    char text[sizeof kind] = "";
    int descriptor = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    if (descriptor < 0)
        return false;
    bool titled = pread(descriptor, text, strlen(kind), 0) > 0 && !strcmp(text, kind);
    close(descriptor);
    return titled;
}

const struct index_entry *index_find(const struct index_file *file, enum index_record record)
{
    for (size_t i = 0; i < file->count; i++)
        if (file->entries[i].record == record)
            return &file->entries[i];
    return NULL;
}

void index_close(struct index_file *file)
{
    if (!file)
        return;
    if (file->descriptor >= 0)
        close(file->descriptor);
    free(file->entries);
    free(file);
}
