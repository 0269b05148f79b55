#include "paraver2paje/lines.h"

#include <inttypes.h>
#include <string.h>

#include "common/base/scan.h"

/* No plain line has more, so that where a line is split does not depend on how it was read. */
enum {
    PIECE_FIELDS = NUMBERS_BYTES / 2
};

struct prepared_block {
    size_t start; /* In the text. */
    struct numbers numbers;
};

enum {
    PREPARED_BLOCKS = INPUT_BLOCK / NUMBERS_BYTES + 2
};

static size_t scan_blocks(const uint8_t *text, size_t size, void *items)
{
    struct prepared_block *blocks = items;
    enum vectors vectors = numbers_best_vectors();
    size_t count = 0;
    for (const uint8_t *at = text, *end = text + size; at < end && count < PREPARED_BLOCKS;) {
        blocks[count].start = (size_t)(at - text);
        size_t taken = numbers_scan(&blocks[count].numbers, at, (size_t)(end - at), vectors);
        const uint8_t *last = taken ? at + taken - 1 : memchr(at, '\n', (size_t)(end - at));
        at = last ? last + 1 : end;
        count += taken > 0;
    }
    return count;
}

void lines_open(struct lines *lines, struct input *input)
{
    static const struct preparer scanner = {PREPARED_BLOCKS * sizeof(struct prepared_block), scan_blocks};
    lines->input = input;
    lines->vectors = numbers_best_vectors();
    lines->block = &lines->scanned;
    input->preparer = &scanner;
}

/* Moves the input past the lines that were taken, and forgets the others. */
static void leave_block(struct lines *lines)
{
    lines->input->at += numbers_offset(lines->block, lines->next);
    lines->input->line += lines->next;
    lines->next = lines->scanned.lines = 0;
    lines->block = &lines->scanned;
}

/* A number from -2^63 to 2^64 - 1, with blanks around it, before a colon or the end. */
static bool scan_field(const char **text, uint64_t *value, bool *negative)
{
    *negative = scan_literal(text, "-");
    if (!scan_unsigned(text, value) || (*negative && *value > 1ULL << 63))
        return false;
    *negative &= *value != 0;
    *value = *negative ? -*value : *value;
    scan_blanks(text);
    return !**text || **text == ':';
}

/* Adds to the `count` fields that the block has. */
static struct record take_piece(struct lines *lines, uint32_t count)
{
    struct unusual_line *line = &lines->unusual;
    uint64_t *fields = lines->scanned.values;
    while (count < PIECE_FIELDS && !line->malformed && scan_literal(&line->rest, ":")) {
        line->malformed = !scan_field(&line->rest, &fields[count], &line->negative[count]);
        count += !line->malformed;
    }
    if (line->malformed || !*line->rest)
        line->rest = NULL;
    return (struct record){fields, count, true};
}

static struct record take_unusual(struct lines *lines)
{
    struct unusual_line *line = &lines->unusual;
    lines->unusual_offset = input_offset(lines->input);
    line->text = input_line(lines->input);
    if (!line->text)
        return (struct record){0};
    scan_blanks(&line->text);
    if (line->text[0] < '0' || line->text[0] > '9' || line->text[1] != ':')
        return (struct record){lines->scanned.values, 0, true};
    lines->scanned.values[FIELD_KIND] = (uint64_t)(line->text[0] - '0');
    line->rest = line->text + 1;
    return take_piece(lines, 1);
}

/* Takes the prepared block that starts here. Else returns how many of `size` bytes come before the next. */
static size_t take_prepared(struct lines *lines, size_t size)
{
    struct prepared *prepared = &lines->input->prepared;
    const struct prepared_block *blocks = prepared->items;
    for (uint64_t offset = input_offset(lines->input); prepared->next < prepared->count; prepared->next++) {
        uint64_t start = prepared->offset + blocks[prepared->next].start;
        if (start == offset)
            lines->block = &blocks[prepared->next].numbers;
        if (start >= offset)
            return start - offset;
    }
    return size;
}

struct record lines_refill(struct lines *lines)
{
    if (lines->unusual.rest) {
        lines->unusual.earlier += PIECE_FIELDS - COMMON_FIELDS;
        return take_piece(lines, COMMON_FIELDS);
    }
    leave_block(lines);
    lines->unusual.earlier = 0;
    lines->unusual.malformed = false;
    size_t size = take_prepared(lines, input_fill(lines->input, 1));
    if (size)
        numbers_scan(&lines->scanned, lines->input->at, size, lines->vectors);
    return lines->block->lines ? lines_plain(lines, lines->next++) : take_unusual(lines);
}

void lines_seek(struct lines *lines, uint64_t offset, uint64_t line)
{
    leave_block(lines);
    lines->unusual.rest = NULL;
    input_seek(lines->input, offset);
    lines->input->line = line;
    lines->input->unterminated = false;
}

void lines_damage(const struct lines *lines, size_t field, const char *fault)
{
    const struct input *input = lines->input;
    diagnostics_damage(input->diagnostics, "%s: line %" PRIu64 ": field %zu %s%s", input->name,
                       lines_number(lines), field, fault,
                       input->unterminated ? "; was the file cut short?" : "");
}

void lines_snapshot(struct lines *lines, struct snapshot *snapshot)
{
    leave_block(lines);
    bool inside = lines->unusual.rest;
    uint64_t offset = inside ? lines->unusual_offset : input_offset(lines->input);
    uint64_t line = lines->input->line - inside;
    uint64_t pieces = inside ? lines->unusual.earlier / (PIECE_FIELDS - COMMON_FIELDS) + 1 : 0;
    SNAPSHOT(snapshot, offset);
    SNAPSHOT(snapshot, line);
    SNAPSHOT(snapshot, pieces);
    if (!snapshot->loading)
        return;
    lines_seek(lines, offset, line);
    while (pieces-- && lines_next(lines).fields && lines->unusual.rest)
        continue;
}
