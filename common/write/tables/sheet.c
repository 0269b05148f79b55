#include "common/write/tables/sheet.h"

#include "common/write/digits.h"

enum {
    INDEX_NAMES,
    INDEX_KEYS,
    NUMBER_ROOM = 64,
    SAMPLED_ROWS = 1 << 14,
    /* Most columns appear early. The file is put right at these rows, while that is cheap. */
    FIRST_REWRITE = 1 << 13,
    SECOND_REWRITE = 1 << 18,
};

/* False if a column has that name. */
static bool claim_name(struct sheet *sheet, const char *name, size_t length)
{
    struct key key = key_of_text(INDEX_NAMES, name, length);
    bool unused = map_get(&sheet->index, key) == MAP_ABSENT;
    map_set(&sheet->index, key, 0);
    return unused;
}

static void write_header(struct sheet *sheet)
{
    output_bytes(sheet->output, sheet->header.bytes, sheet->header.size);
    output_text(sheet->output, "\n");
    sheet->count_in_file = sheet->count;
}

void sheet_open(struct sheet *sheet, struct writing *writing, const char *file, const char *header)
{
    *sheet = (struct sheet){.writing = writing,
                            .output = writing->create_file(writing->place, file),
                            .next_rewrite = FIRST_REWRITE};
    buffer_add(&sheet->header, header, strlen(header));
    for (const char *name = header, *end = header; *end; name = end + 1, sheet->fixed_count++) {
        end = strchrnul(name, ',');
        claim_name(sheet, name, (size_t)(end - name));
    }
    write_header(sheet);
}

/* A name that is taken becomes NAME_2, or NAME_3, and so on. */
static size_t add_column(struct sheet *sheet, const char *wanted)
{
    char *name = mem_printf("%s", wanted);
    for (unsigned copy = 2; !*name || !claim_name(sheet, name, strlen(name)); copy++) {
        free(name);
        name = mem_printf("%s_%u", wanted, copy);
    }
    buffer_add(&sheet->header, ",", 1);
    quote_cell(&sheet->header, name, strlen(name));
    free(name);
    sheet->narrow_rows = sheet->rows;
    GROW_TO(sheet->columns, sheet->capacity, sheet->count);
    return sheet->count++;
}

void sheet_set(struct sheet *sheet, const struct extras *extras, const struct attribute *attribute)
{
    struct column *column = NULL;
    for (struct key key = {INDEX_KEYS, attribute->key, 0}; !column || column->row > sheet->rows; key.c++) {
        uint64_t id = map_get(&sheet->index, key);
        if (id == MAP_ABSENT) {
            id = add_column(sheet, extras_name(extras, attribute->key));
            map_set(&sheet->index, key, id);
        }
        column = &sheet->columns[id];
    }
    column->row = sheet->rows + 1;
    column->from = sheet->cells.size;
    char *at = buffer_room(&sheet->cells, NUMBER_ROOM);
    if (attribute->text)
        quote_cell(&sheet->cells, attribute->text, attribute->length);
    else
        buffer_end_at(&sheet->cells, put_number(at, attribute->number));
    column->to = sheet->cells.size;
    unsigned kind = attribute->text
                        ? kind_of_cell(sheet->cells.bytes + column->from, column->to - column->from)
                        : kind_of_number(attribute->number);
    sheet->new_attribute |= (kind & ~column->kinds) != 0;
    column->kinds |= kind;
}

/* Where the reading of the old file stands. */
struct rewriting {
    struct sheet *sheet;
    uint64_t lines; /* That have ended, with the header. */
    size_t commas;  /* In this line, outside quotes. */
    bool begun, quoted;
};

static void end_old_row(const struct rewriting *rewriting)
{
    struct sheet *sheet = rewriting->sheet;
    for (size_t cells = rewriting->commas + 1; cells < sheet->fixed_count + sheet->count; cells++)
        output_bytes(sheet->output, ",", 1);
    output_bytes(sheet->output, "\n", 1);
}

/* Copies up to the end of a line, or of the bytes. Returns how many it took. */
static size_t copy_old_line(struct rewriting *rewriting, const char *bytes, size_t size)
{
    size_t length = 0, commas = 0;
    bool quoted = rewriting->quoted;
    for (; length < size && (bytes[length] != '\n' || quoted); length++) {
        quoted ^= bytes[length] == '"';
        commas += bytes[length] == ',' && !quoted;
    }
    rewriting->quoted = quoted;
    rewriting->commas += commas;
    if (rewriting->lines)
        output_bytes(rewriting->sheet->output, bytes, length);
    if (length == size)
        return size;
    if (rewriting->lines++)
        end_old_row(rewriting);
    rewriting->commas = 0;
    return length + 1;
}

static void write_top(struct sheet *sheet)
{
    struct buffer *rows = &sheet->top_rows;
    struct rewriting rewriting = {sheet, .lines = 1};
    write_header(sheet);
    for (size_t done = 0; done < rows->size;)
        done += copy_old_line(&rewriting, rows->bytes + done, rows->size - done);
    rows->size = 0;
}

static void copy_old_bytes(void *user, const char *bytes, size_t size)
{
    struct rewriting *rewriting = user;
    size_t done = 0;
    if (!rewriting->begun)
        write_top(rewriting->sheet);
    rewriting->begun = true;
    while (done < size && rewriting->lines <= rewriting->sheet->narrow_rows)
        done += copy_old_line(rewriting, bytes + done, size - done);
    output_bytes(rewriting->sheet->output, bytes + done, size - done);
}

static void rewrite_if_outdated(struct sheet *sheet)
{
    if (sheet->count_in_file < sheet->count || sheet->top_rows.size)
        sheet->writing->rewrite_file(sheet->writing->place, &sheet->output, copy_old_bytes,
                                     &(struct rewriting){.sheet = sheet});
}

static void gather_row_end(struct sheet *sheet)
{
    char *at = buffer_room(&sheet->row_end, sheet->count + sheet->cells.size + 1);
    for (size_t i = 0; i < sheet->count; i++) {
        const struct column *column = &sheet->columns[i];
        *at++ = ',';
        if (column->row == sheet->rows)
            at = mempcpy(at, sheet->cells.bytes + column->from, column->to - column->from);
    }
    *at = '\n';
    buffer_end_at(&sheet->row_end, at + 1);
}

void sheet_end_any_row(struct sheet *sheet, char *at)
{
    struct buffer *end = &sheet->row_end;
    gather_row_end(sheet);
    if ((sheet->new_attribute || sheet->kinds != sheet->known_kinds) && sheet->rows > SAMPLED_ROWS &&
        sheet->row) {
        buffer_add(&sheet->top_rows, sheet->row, (size_t)(at - sheet->row));
        buffer_add(&sheet->top_rows, end->bytes, end->size);
    } else {
        sheet->output->at = at;
        output_bytes(sheet->output, end->bytes, end->size);
    }
    sheet->known_kinds = sheet->kinds;
    sheet->new_attribute = false;
    sheet->cells.size = end->size = 0;
    if (sheet->rows == sheet->next_rewrite) {
        rewrite_if_outdated(sheet);
        sheet->next_rewrite = SECOND_REWRITE;
    }
}

void sheet_close(struct sheet *sheet)
{
    rewrite_if_outdated(sheet);
    map_free(&sheet->index);
    free(sheet->header.bytes);
    free(sheet->cells.bytes);
    free(sheet->row_end.bytes);
    free(sheet->top_rows.bytes);
    free(sheet->columns);
}
