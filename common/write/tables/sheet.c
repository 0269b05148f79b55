#include "common/write/tables/sheet.h"

#include "common/write/digits.h"
#include "common/write/tables/quote.h"

enum {
    INDEX_NAMES,
    INDEX_KEYS,
    NUMBER_ROOM = 64,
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
    *sheet = (struct sheet){.writing = writing, .output = writing->create_file(writing->place, file)};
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
    *column = (struct column){sheet->rows + 1, .from = sheet->cells.size};
    char *at = buffer_room(&sheet->cells, NUMBER_ROOM);
    if (attribute->text)
        quote_cell(&sheet->cells, attribute->text, attribute->length);
    else
        buffer_end_at(&sheet->cells, put_number(at, attribute->number));
    column->to = sheet->cells.size;
}

/* Where the reading of the old file stands. */
struct rewriting {
    struct sheet *sheet;
    uint64_t lines; /* That have ended, with the header. */
    size_t commas;  /* In this line, outside quotes. */
    bool quoted;
};

static void end_old_line(struct rewriting *rewriting)
{
    struct sheet *sheet = rewriting->sheet;
    if (rewriting->lines++) {
        for (size_t cells = rewriting->commas + 1; cells < sheet->fixed_count + sheet->count; cells++)
            output_bytes(sheet->output, ",", 1);
        output_bytes(sheet->output, "\n", 1);
    } else {
        write_header(sheet);
    }
    rewriting->commas = 0;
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
    end_old_line(rewriting);
    return length + 1;
}

static void copy_old_bytes(void *user, const char *bytes, size_t size)
{
    struct rewriting *rewriting = user;
    size_t done = 0;
    while (done < size && rewriting->lines <= rewriting->sheet->narrow_rows)
        done += copy_old_line(rewriting, bytes + done, size - done);
    output_bytes(rewriting->sheet->output, bytes + done, size - done);
}

static void rewrite_if_outdated(struct sheet *sheet)
{
    if (sheet->count_in_file < sheet->count)
        sheet->writing->rewrite_file(sheet->writing->place, &sheet->output, copy_old_bytes,
                                     &(struct rewriting){.sheet = sheet});
}

void sheet_end_any_row(struct sheet *sheet)
{
    struct output *output = sheet->output;
    sheet->rows++;
    for (const struct column *column = sheet->columns; column < sheet->columns + sheet->count; column++) {
        *output_room(output) = ',';
        output->at++;
        if (column->row == sheet->rows)
            output_bytes(output, sheet->cells.bytes + column->from, column->to - column->from);
    }
    *output_room(output) = '\n';
    output->at++;
    sheet->cells.size = 0;
    if (UNLIKELY(sheet->rows == FIRST_REWRITE || sheet->rows == SECOND_REWRITE))
        rewrite_if_outdated(sheet);
}

void sheet_close(struct sheet *sheet)
{
    rewrite_if_outdated(sheet);
    map_free(&sheet->index);
    free(sheet->header.bytes);
    free(sheet->cells.bytes);
    free(sheet->columns);
}
