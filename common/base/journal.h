/* Lists that are written forwards and read backwards. All but one block of each is on disk. */
#ifndef TOPAJE_JOURNAL_H
#define TOPAJE_JOURNAL_H

#include "common/base/spill.h"

enum {
    JOURNAL_BYTES = 2032
};

/* Shared by many journals. Starts zeroed, apart from the spill's `diagnostics`. */
struct journal_file {
    struct spill spill;
    struct journal_block *unwritten;
    size_t count;
};

struct journal_block {
    uint64_t previous; /* The number of the block before, from 1; or 0. */
    uint64_t used;     /* Once it is stored. */
    uint8_t entries[JOURNAL_BYTES];
};

/* Starts zeroed. All its entries have one size. */
struct journal {
    struct journal_block *block;
    size_t used;   /* Here, and not in the block, so that adding an entry touches no other memory. */
    uint64_t last; /* Once it has been rewound: the number of its last block. */
};

/* For the functions below. */
void journal_next_block(struct journal_file *file, struct journal *journal);
bool journal_previous_block(struct journal_file *file, struct journal *journal);

/* Room for one more entry, which the caller fills. */
static inline void *journal_add(struct journal_file *file, struct journal *journal, size_t size)
{
    if (UNLIKELY(!journal->block || journal->used + size > JOURNAL_BYTES))
        journal_next_block(file, journal);
    journal->used += size;
    return journal->block->entries + journal->used - size;
}

static inline void journal_prefetch(const struct journal *journal)
{
    if (journal->block)
        __builtin_prefetch(journal->block->entries + journal->used, 1);
}

/* Goes to the last entry, for another reading. No entry may be added afterwards. */
void journal_rewind(struct journal_file *file, struct journal *journal);

/* The last entry that has not been passed, or NULL. It is valid until the next call. */
static inline const void *journal_peek(struct journal_file *file, struct journal *journal, size_t size)
{
    if (!journal->block || (!journal->used && !journal_previous_block(file, journal)))
        return NULL;
    return journal->block->entries + journal->used - size;
}

/* The same, and passes it. */
static inline const void *journal_take(struct journal_file *file, struct journal *journal, size_t size)
{
    const void *entry = journal_peek(file, journal, size);
    if (entry)
        journal->used -= size;
    return entry;
}

void journal_free(struct journal *journal);
void journal_file_free(struct journal_file *file);

#endif
