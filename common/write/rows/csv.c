/* The rows that `pj_dump -u -l 9` prints for our Paje. */
#include "common/write/rows/rows.h"

static void *csv_open(struct writing *writing)
{
    return rows_open(writing, (struct row_style){.decimals = 9,
                                                 .extras = !writing->settings->basic,
                                                 .for_spreadsheets = true,
                                                 .from = INT64_MIN,
                                                 .to = INT64_MAX});
}

const struct writer csv_writer = {
    .name = "csv",
    .suffixes = {".csv"},
    .open = csv_open,
    .write = rows_write,
    .close = rows_close,
    .skip = rows_skip,
    .snapshot = rows_snapshot,
};
