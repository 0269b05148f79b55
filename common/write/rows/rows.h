/* Rows as pj_dump prints them, each as soon as it is complete. The CSV and topaje-dump are two styles of
 * them. */
#ifndef TOPAJE_ROWS_H
#define TOPAJE_ROWS_H

#include "common/model/writer.h"

struct row_style {
    unsigned decimals;
    bool extras;
    bool for_spreadsheets; /* No text looks like a formula, and a counter's value keeps all its digits. */
    bool verbatim;    /* Names, fields, keys and times are the very ones of the file; see NEED_VERBATIM. */
    bool flat;        /* A state's row ends where an inner one starts, and another starts where that ends. */
    int64_t from, to; /* Only rows that touch this span are written, whole. */
    int64_t time_shift; /* Taken from every time that is shown. */
};

struct rows;

struct rows *rows_open(struct writing *writing, struct row_style style);
/* These are as in struct writer. The last two are not for the flat style. */
void rows_write(void *writer, const struct event *events, size_t count);
void rows_close(void *writer);
void rows_skip(void *writer, const struct event *events, size_t count);
void rows_snapshot(void *writer, struct snapshot *snapshot);

#endif
