#include "common/write/html/tape.h"

#include <string.h>

static void write_block(struct tape *tape)
{
    tape->spill.diagnostics = &tape->diagnostics;
    spill_write(&tape->spill, tape->block, tape->used);
    tape->used = 0;
    tape->lost = tape->spill.size > TAPE_LIMIT || tape->diagnostics.refusal;
    if (tape->lost) {
        spill_free(&tape->spill);
        tape->spill = (struct spill){0};
    }
}

void tape_add(struct tape *tape, const void *record, size_t size)
{
    if (UNLIKELY(!tape->block))
        tape->block = mem_zeroed(TAPE_BLOCK, 1);
    if (UNLIKELY(tape->used + size > TAPE_BLOCK))
        write_block(tape);
    if (tape->lost)
        return;
    memcpy(tape->block + tape->used, record, size);
    tape->used += size;
}

void tape_play(struct tape *tape, size_t size, void (*take)(void *user, const void *record), void *user)
{
    if (tape->spill.open)
        write_block(tape);
    for (size_t at = 0; at < tape->used; at += size)
        take(user, tape->block + at);
    for (uint64_t offset = 0, bytes; offset < tape->spill.size; offset += bytes) {
        bytes = MIN(tape->spill.size - offset, TAPE_BLOCK / size * size);
        tape->lost = !spill_read(&tape->spill, offset, tape->block, (size_t)bytes);
        if (tape->lost)
            return;
        for (size_t at = 0; at < bytes; at += size)
            take(user, tape->block + at);
    }
}

void tape_free(struct tape *tape, struct diagnostics *diagnostics)
{
    spill_free(&tape->spill);
    diagnostics_absorb(diagnostics, &tape->diagnostics);
    free(tape->block);
}
