/* The bytes or lines of an input, inflated if it is gzipped. Trouble is reported as damage, and ends it. */
#ifndef TOPAJE_INPUT_H
#define TOPAJE_INPUT_H

#include "common/base/snapshot.h"
#include "common/io/files.h"

enum {
    INPUT_PADDING = 64, /* This many bytes before `at` and after `end` may be loaded, whatever they hold. */
    INPUT_BLOCK = 1 << 17, /* How many are read at once of a lone file. */
};

/* The part of decoding that needs only the text, so that other threads can do it for blocks of a lone file.
 */
struct preparer {
    size_t room; /* For the items of a block. */
    /* `text` starts a line and has the padding. Returns how many items it has made. */
    size_t (*run)(const uint8_t *text, size_t size, void *items);
};

/* What a preparer has made of the text from `offset` on. */
struct prepared {
    void *items;
    size_t count;
    size_t next; /* For the caller; 0 at first. */
    uint64_t offset;
};

struct input {
    uint8_t *at, *end;               /* At hand. The caller consumes by moving `at`. */
    uint64_t line;                   /* The number of the line last taken. */
    bool unterminated;               /* That line had no newline. */
    bool failed;                     /* The bytes ended in damage, which has been reported. */
    const char *name;                /* For messages. */
    struct diagnostics *diagnostics; /* Where damage is reported. At first those of `files`. */
    const struct preparer *preparer; /* The caller may set it. */
    struct prepared prepared;        /* Of the block last read, and valid until more is. It may be empty. */

    struct files *files;
    struct bytes *bytes;
    struct blocks *blocks;
    struct inflating *inflating;
    uint8_t *buffer;
    size_t capacity, chunk;
    uint64_t end_offset;
    unsigned reads; /* Since the start or a seek. */
    bool lone, ended;
};

/*
 * `width` is how many inputs are read side by side: with many, buffers are smaller and a file is closed
 * between reads. Returns NULL, having reported why, if the file cannot be opened.
 */
struct input *input_open(struct files *files, const char *path, size_t width);
/* The same for a zlib stream, which may stop after a flush with no end mark. */
struct input *input_open_zlib(struct files *files, const char *path, size_t width);
void input_close(struct input *input);

/* Tries to have `want` bytes at hand, and returns how many there are: fewer only at the end. */
size_t input_refill(struct input *input, size_t want);

static inline size_t input_fill(struct input *input, size_t want)
{
    size_t have = (size_t)(input->end - input->at);
    return LIKELY(have >= want) ? have : input_refill(input, want);
}

/* Of `at`, among the inflated bytes. */
static inline uint64_t input_offset(const struct input *input)
{
    return input->end_offset - (uint64_t)(input->end - input->at);
}

void input_rewind(struct input *input);
/* The file's size, or -1 if it is compressed. */
int64_t input_size(const struct input *input);
/* In a compressed file, this unpacks all that comes before the offset. */
void input_seek(struct input *input, uint64_t offset);
/* Saves or loads the offset and the line's number. */
void input_snapshot(struct input *input, struct snapshot *snapshot);

/* For the start of a text. Returns false, having reported damage, if the mark is that of UTF-16. */
bool input_skip_byte_order_mark(struct input *input);

/*
 * The next line, or NULL at the end. It has no byte-order mark, line end or trailing blanks, and a NUL
 * inside it has become byte 1. The caller may change it, and use it until the next call.
 */
char *input_line(struct input *input);

/* Warns if the line last taken has no line end and stops in a number, decimal or hex, which may be cut. */
void input_check_last_number(struct input *input, const char *line);

/* Report damage at the byte `at`, or at the line last taken. */
void input_damage(struct input *input, const char *format, ...) PRINTF_LIKE(2);
void input_line_damage(struct input *input, const char *format, ...) PRINTF_LIKE(2);

#endif
