#include "chrome2paje/cycles.h"

static bool is_recording(const struct rank_file *file)
{
    return file->start < file->end;
}

/* A process is known by its rank, or else by the pid of its busiest thread on the host. */
static struct key process_key(const struct rank_file *file)
{
    if (file->rank >= 0)
        return (struct key){(uint64_t)file->rank, 0, 0};
    struct thread busiest = {0};
    for (size_t i = 0; i < file->thread_count; i++)
        if (!file->threads[i].on_gpu && file->threads[i].spans > busiest.spans)
            busiest = file->threads[i];
    /* With no such thread, the file is like no other. */
    return (struct key){busiest.pid, 1, busiest.spans ? 0 : (uintptr_t)file};
}

static __int128_t with_base(const struct rank_file *file, int64_t time)
{
    return (__int128_t)file->base + time;
}

size_t count_later_cycles(const struct chrome_run *run)
{
    struct map firsts = {0};
    size_t count = 0;
    const struct rank_file *files = run->files, *end = files + run->file_count;
    for (const struct rank_file *file = files; file < end; file++) {
        uint64_t first = map_get(&firsts, process_key(file));
        if (is_recording(file) && (first == MAP_ABSENT || with_base(file, file->start) <
                                                              with_base(&files[first], files[first].start)))
            map_set(&firsts, process_key(file), (uint64_t)(file - files));
    }
    for (const struct rank_file *file = files; file < end; file++) {
        if (!is_recording(file))
            continue;
        const struct rank_file *first = &files[map_get(&firsts, process_key(file))];
        count += with_base(file, file->start) >= with_base(first, first->end);
    }
    map_free(&firsts);
    return count;
}
