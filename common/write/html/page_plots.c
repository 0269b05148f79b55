/*
 * The data of the histograms, the matrices and the counters. The packed numbers are:
 *   a bar:  its place on the axis, calls, time, shortest, longest; then of the longest call its start,
 *           1 + its row or 0, and 1 + its rank or 0
 *   a cell: sender, receiver, links, then the bytes in three parts of 48 bits, lowest first
 */
#include <inttypes.h>

#include "common/write/html/packed.h"
#include "common/write/html/page.h"
#include "common/write/json/members.h"

enum {
    BYTES_PARTS = 3,
    PART_BITS = 48
};

static void put_histogram(struct emitter *json, const char *key, const struct histogram *histogram,
                          const struct chart *chart)
{
    if (!histogram->count)
        return;
    emit_row(json, key);
    emit_real(json, "barsPerDoubling", (double)HISTOGRAM_STEPS / (1U << histogram->shift));
    packed_begin(json, "bars");
    for (const struct bar *bar = histogram->bars; bar < histogram->bars + histogram->count; bar++) {
        const struct chart_row *row = chart_row_of(chart, bar->track);
        uint32_t process = track_at(chart->defs, bar->track)->process;
        packed_add(json, bar->step >> histogram->shift);
        packed_add(json, bar->count);
        packed_add(json, bar->time);
        packed_add(json, (uint64_t)bar->least);
        packed_add(json, (uint64_t)bar->most);
        packed_add(json, (uint64_t)(bar->start - chart->origin));
        packed_add(json, row ? (uint64_t)(row - chart->rows) + 1 : 0);
        packed_add(json, process == NONE ? 0 : process_at(chart->defs, process)->rank + 1);
    }
    packed_end(json);
    emit_end(json);
}

void page_put_histograms(struct emitter *json, const struct page *page)
{
    const struct profile *profile = &page->figures->profile;
    const struct stats *stats = page->figures->stats;
    emit_array(json, "histograms");
    for (size_t i = 0; i < profile->count; i++) {
        const struct histogram *histograms = stats->histograms[profile->rows[i].tally - stats->tallies];
        emit_row(json, NULL);
        put_histogram(json, "cpu", &histograms[ON_CPU], page->chart);
        put_histogram(json, "gpu", &histograms[ON_GPU], page->chart);
        emit_end(json);
    }
    emit_end(json);
}

static void put_party(struct emitter *json, const char *key, const struct figures *figures,
                      const struct matrix *matrix, uint32_t party)
{
    if (matrix->of_ranks)
        emit_text(json, key, rank_name(process_at(figures->writing->defs, party)).text);
    else
        emit_text(json, key, figures->writing->layout->containers[party].name);
}

/* Each is a list of its one party, or of its first and its last. */
static void put_groups(struct emitter *json, const struct figures *figures, const struct matrix *matrix)
{
    emit_list(json, "groups");
    for (size_t first = 0; first < matrix->party_count; first += matrix->group_size) {
        size_t last = MIN(first + matrix->group_size, matrix->party_count) - 1;
        emit_list(json, NULL);
        put_party(json, NULL, figures, matrix, matrix->parties[first]);
        if (last > first)
            put_party(json, NULL, figures, matrix, matrix->parties[last]);
        emit_end(json);
    }
    emit_end(json);
}

static void put_cells(struct emitter *json, const struct matrix *matrix)
{
    packed_begin(json, "cells");
    for (const struct matrix_cell *cell = matrix->cells; cell < matrix->cells + matrix->cell_count; cell++) {
        packed_add(json, cell->from);
        packed_add(json, cell->to);
        packed_add(json, cell->volume.count);
        for (size_t part = 0; part < BYTES_PARTS; part++)
            packed_add(json, (uint64_t)(cell->volume.bytes >> part * PART_BITS) % ((uint64_t)1 << PART_BITS));
    }
    packed_end(json);
}

static void put_top_pairs(struct emitter *json, const char *key, const struct figures *figures,
                          const struct matrix *matrix, const struct heaviest *top)
{
    emit_array(json, key);
    for (const struct pair *pair = top->pairs; pair < top->pairs + top->count; pair++) {
        emit_row(json, NULL);
        put_party(json, "from", figures, matrix, pair->from);
        put_party(json, "to", figures, matrix, pair->to);
        emit_volume(json, &pair->volume);
        emit_end(json);
    }
    emit_end(json);
}

/* That of a whole type has no kind. */
static void put_matrix(struct emitter *json, const struct figures *figures, const struct matrix *matrix,
                       bool of_type)
{
    const struct value *value = value_at(figures->writing->defs, matrix->value);
    emit_object(json, NULL);
    emit_text(json, "type", type_at(figures->writing->defs, value->type)->name);
    emit_text(json, "kind", of_type ? NULL : value->name);
    emit_text(json, "meaning", collective_link_meaning(value->name));
    emit_bool(json, "messages", value->role == LINK_IS_MESSAGE);
    emit_text(json, "between", matrix->of_ranks ? "ranks" : "containers");
    emit_volume(json, &matrix->total);
    emit_whole(json, "groupSize", matrix->group_size);
    put_groups(json, figures, matrix);
    put_cells(json, matrix);
    put_top_pairs(json, "heaviest", figures, matrix, &matrix->heaviest);
    put_top_pairs(json, "busiest", figures, matrix, &matrix->busiest);
    emit_end(json);
}

/* A type with one value has that value's matrix already. */
static void put_matrices_of_types(struct emitter *json, const struct page *page)
{
    struct matrices *matrices = matrices_of(page->writing->layout, page->by_type.pairs);
    for (const struct matrix *matrix = matrices->items; matrix < matrices->items + matrices->count; matrix++)
        if (page->by_type.types[value_at(page->writing->defs, matrix->value)->type].several)
            put_matrix(json, page->figures, matrix, true);
    matrices_free(matrices);
}

void page_put_matrices(struct emitter *json, const struct page *page)
{
    page_limit_names(json, MATRIX_SIDE);
    emit_array(json, "matrices");
    if (page->by_type.pairs)
        put_matrices_of_types(json, page);
    struct matrices *matrices = matrices_of(page->writing->layout, page->figures->pairs);
    for (size_t i = 0; i < matrices->count; i++)
        put_matrix(json, page->figures, &matrices->items[i], false);
    emit_end(json);
    emit_whole(json, "unlistedMatrices", matrices->unlisted);
    matrices_free(matrices);
}

/* Each point is a list of its time and its value; then of its lowest and its highest value, if they differ.
 * That of an amount goes on with its start and its length instead. */
static void put_points(struct emitter *json, const struct counter_series *series)
{
    emit_list(json, "points");
    for (size_t i = 0; i < series->count; i++) {
        const struct counter_point *point = &series->points[i];
        emit_verbatim(json, NULL, "[");
        output_printf(json->output, "%" PRIu64 ",%.16g", point->time, point->value);
        if (series->meaning != SAMPLE_HOLDS)
            output_printf(json->output, ",%" PRIu64 ",%" PRIu64, point->from, point->length);
        else if (point->low != point->high)
            output_printf(json->output, ",%.16g,%.16g", point->low, point->high);
        output_text(json->output, "]");
    }
    emit_end(json);
}

void page_put_counters(struct emitter *json, const struct page *page)
{
    const struct counters *counters = &page->counters;
    const struct layout *layout = page->writing->layout;
    page_limit_names(json, counters->count);
    emit_bool(json, "countersFull", counters->full);
    emit_array(json, "counters");
    for (size_t i = 0; i < counters->count; i++) {
        const struct counter_series *series = &counters->series[i];
        const struct container *container = &layout->containers[layout->placed[series->track]];
        emit_row(json, NULL);
        emit_text(json, "name", type_at(layout->defs, series->type)->name);
        emit_text(json, "on", container->name);
        emit_integer(json, "end", container->end - counters->origin);
        emit_bool(json, "amounts", series->meaning != SAMPLE_HOLDS);
        emit_whole(json, "step", (uint64_t)1 << series->shift);
        put_points(json, series);
        emit_end(json);
    }
    emit_end(json);
}
