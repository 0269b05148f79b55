#include "paraver2paje/spellings.h"

#include <inttypes.h>
#include <stdio.h>

void spellings_open(struct spellings *spellings, const struct objects *objects)
{
    size_t count = 1024, next = 0;
    while (count < 4 * objects->thread_count)
        count *= 2;
    *spellings = (struct spellings){mem_zeroed(count, sizeof *spellings->slots), count - 1};
    for (size_t i = 0; i < objects->task_count; i++) {
        const struct paraver_task *task = &objects->tasks[i];
        for (uint64_t thread = 1; thread <= task->threads; thread++, next++) {
            char padded[MAX_DIGITS + 64] = "", *start = padded + MAX_DIGITS;
            size_t length = (size_t)sprintf(start, ":%" PRIu32 ":%" PRIu32 ":%" PRIu64, task->application + 1,
                                            task->rank + 1, thread);
            if (length > MAX_DIGITS)
                continue;
            struct text text = text_before((const uint8_t *)start + length, length);
            *spellings_find(spellings, text) = (struct spelling){text, objects->threads[next]};
        }
    }
}

void spellings_free(struct spellings *spellings)
{
    free(spellings->slots);
}
