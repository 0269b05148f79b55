#include "common/base/journal.h"

enum {
    BLOCKS_PER_WRITE = 128
};

/* Returns its number. */
static uint64_t store(struct journal_file *file, struct journal *journal)
{
    struct journal_block *block = journal->block;
    block->used = journal->used;
    if (!file->unwritten)
        file->unwritten = mem_resize(NULL, BLOCKS_PER_WRITE, sizeof *block);
    if (file->count == BLOCKS_PER_WRITE) {
        spill_write(&file->spill, file->unwritten, file->count * sizeof *block);
        file->count = 0;
    }
    file->unwritten[file->count++] = *block;
    return file->spill.size / sizeof *block + file->count;
}

void journal_next_block(struct journal_file *file, struct journal *journal)
{
    if (!journal->block) {
        journal->block = mem_zeroed(1, sizeof *journal->block);
        return;
    }
    journal->block->previous = store(file, journal);
    journal->used = 0;
}

bool journal_previous_block(struct journal_file *file, struct journal *journal)
{
    struct journal_block *block = journal->block;
    if (!block->previous || file->spill.diagnostics->refusal)
        return false;
    uint64_t index = block->previous - 1, written = file->spill.size / sizeof *block;
    if (index >= written)
        *block = file->unwritten[index - written];
    else if (!spill_read(&file->spill, index * sizeof *block, block, sizeof *block))
        block->used = 0;
    journal->used = block->used;
    return journal->used > 0;
}

void journal_rewind(struct journal_file *file, struct journal *journal)
{
    if (!journal->block)
        return;
    if (!journal->last)
        journal->last = store(file, journal);
    journal->block->previous = journal->last;
    journal->used = 0;
}

void journal_free(struct journal *journal)
{
    free(journal->block);
    *journal = (struct journal){0};
}

void journal_file_free(struct journal_file *file)
{
    spill_free(&file->spill);
    free(file->unwritten);
}
