/* Lists that are written forwards and read either way. All but one block of each is on disk. */
#ifndef TOPAJE_JOURNAL_H
#define TOPAJE_JOURNAL_H

#include "common/base/prefetch.h"
#include "common/base/spill.h"

enum {
    JOURNAL_BYTES = 2032
};

/* Many journals share one. It starts zeroed, apart from the spill's `diagnostics`. */
struct journal_file {
    struct spill spill;
    struct journal_block *unwritten;
    size_t count;
};

struct journal_block {
    uint64_t previous; /* The number of the block before, from 1; or 0. */
    uint64_t used;     /* It is set when the block is stored. */
    uint8_t entries[JOURNAL_BYTES];
};

/* How far a journal has been read. */
struct journal_place {
    uint64_t number; /* Of the block; 0 for one that is not stored. */
    size_t used;     /* The bytes of that block that come before this place. */
};

/* Starts zeroed. To be read backwards, all its entries must have one size. */
struct journal {
    struct journal_block *block;
    struct journal_place place;
    struct journal_place end; /* It is known from the first rewind on. */
};

/* These two serve the inline functions below. */
void journal_next_block(struct journal_file *file, struct journal *journal);
bool journal_previous_block(struct journal_file *file, struct journal *journal);

/* Returns room for one more entry, which the caller fills. */
static inline void *journal_add(struct journal_file *file, struct journal *journal, size_t size)
{
    if (UNLIKELY(!journal->block || journal->place.used + size > JOURNAL_BYTES))
        journal_next_block(file, journal);
    journal->place.used += size;
    return journal->block->entries + journal->place.used - size;
}

/* Shortens the entry that was added last. */
static inline void journal_give_back(struct journal *journal, size_t size)
{
    journal->place.used -= size;
}

static inline void journal_prefetch(const struct journal *journal)
{
    if (journal->block)
        prefetch(journal->block->entries + journal->place.used);
}

/* Goes to the last entry, for another reading. No entry may be added afterwards. */
void journal_rewind(struct journal_file *file, struct journal *journal);
/* Returns to a `place` that the journal has had since its first rewind. */
void journal_go_to(struct journal_file *file, struct journal *journal, struct journal_place place);

/* Returns the last entry that has not been passed, or NULL. It is valid until the next call. */
static inline const void *journal_peek(struct journal_file *file, struct journal *journal, size_t size)
{
    if (!journal->block || (!journal->place.used && !journal_previous_block(file, journal)))
        return NULL;
    return journal->block->entries + journal->place.used - size;
}

/* Does the same, and passes that entry. */
static inline const void *journal_take(struct journal_file *file, struct journal *journal, size_t size)
{
    const void *entry = journal_peek(file, journal, size);
    if (entry)
        journal->place.used -= size;
    return entry;
}

/* Reads a journal forwards. Its user takes whole entries from `at`, and moves that on. */
struct journal_reader {
    const uint8_t *at, *end;
    struct journal_file *file;
    struct journal *journal;
    struct journal blocks; /* The places at which the blocks end, from the last to the first. */
};

/* No entry may be added afterwards. */
void journal_reader_open(struct journal_reader *reader, struct journal_file *file, struct journal *journal);
bool journal_reader_next_block(struct journal_reader *reader);
void journal_reader_close(struct journal_reader *reader);

static inline bool journal_reader_has_more(struct journal_reader *reader)
{
    return LIKELY(reader->at != reader->end) || journal_reader_next_block(reader);
}

void journal_free(struct journal *journal);
void journal_file_free(struct journal_file *file);

#endif
