#include "common/base/journal.h"

enum {
    BLOCKS_PER_WRITE = 128
};

/* Returns the block's number. */
static uint64_t store_block(struct journal_file *file, struct journal *journal)
{
    struct journal_block *block = journal->block;
    block->used = journal->place.used;
    if (!file->unwritten)
        file->unwritten = mem_resize(NULL, BLOCKS_PER_WRITE, sizeof *block);
    if (file->count == BLOCKS_PER_WRITE) {
        spill_write(&file->spill, file->unwritten, file->count * sizeof *block);
        file->count = 0;
    }
    file->unwritten[file->count++] = *block;
    return file->spill.size / sizeof *block + file->count;
}

/* Once the file has failed, every journal seems to be empty. */
static void load_block(struct journal_file *file, struct journal *journal, uint64_t number)
{
    struct journal_block *block = journal->block;
    uint64_t index = number - 1, written = file->spill.size / sizeof *block;
    if (index >= written && !file->spill.diagnostics->refusal)
        *block = file->unwritten[index - written];
    else if (file->spill.diagnostics->refusal ||
             !spill_read(&file->spill, index * sizeof *block, block, sizeof *block))
        block->used = block->previous = 0;
    journal->place = (struct journal_place){number, block->used};
}

void journal_next_block(struct journal_file *file, struct journal *journal)
{
    if (!journal->block) {
        journal->block = mem_zeroed(1, sizeof *journal->block);
        return;
    }
    journal->block->previous = store_block(file, journal);
    journal->place.used = 0;
}

bool journal_previous_block(struct journal_file *file, struct journal *journal)
{
    if (journal->block->previous)
        load_block(file, journal, journal->block->previous);
    return journal->place.used > 0;
}

void journal_go_to(struct journal_file *file, struct journal *journal, struct journal_place place)
{
    if (!journal->block)
        return;
    if (place.number != journal->place.number)
        load_block(file, journal, place.number);
    journal->place.used = MIN(place.used, journal->block->used);
}

void journal_rewind(struct journal_file *file, struct journal *journal)
{
    if (journal->block && !journal->end.number) {
        journal->place.number = store_block(file, journal);
        journal->end = journal->place;
    }
    journal_go_to(file, journal, journal->end);
}

void journal_reader_open(struct journal_reader *reader, struct journal_file *file, struct journal *journal)
{
    *reader = (struct journal_reader){.file = file, .journal = journal};
    journal_rewind(file, journal);
    for (bool more = journal->place.used; more; more = journal_previous_block(file, journal)) {
        *(struct journal_place *)journal_add(file, &reader->blocks, sizeof journal->place) = journal->place;
        journal->place.used = 0;
    }
}

bool journal_reader_next_block(struct journal_reader *reader)
{
    const struct journal_place *place = journal_take(reader->file, &reader->blocks, sizeof *place);
    if (!place)
        return false;
    journal_go_to(reader->file, reader->journal, *place);
    reader->at = reader->journal->block->entries;
    reader->end = reader->at + reader->journal->place.used;
    return reader->at != reader->end;
}

void journal_reader_close(struct journal_reader *reader)
{
    journal_free(&reader->blocks);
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
