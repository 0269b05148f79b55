#include "common/figures/matrix.h"

#include <math.h>
#include <string.h>

#include "common/figures/track_list.h"

static bool is_of_kind(const struct pair *pair, const struct matrix *matrix)
{
    return pair && pair->value == matrix->value && pair->of_ranks == matrix->of_ranks;
}

static struct matrix *matrix_for(struct matrices *matrices, const struct pair *pair)
{
    for (size_t i = 0; i < matrices->count; i++)
        if (is_of_kind(pair, &matrices->items[i]))
            return &matrices->items[i];
    return NULL;
}

static void offer(struct matrices *matrices, const struct matrix *matrix)
{
    size_t at = matrices->count;
    while (at && matrix->total.count > matrices->items[at - 1].total.count)
        at--;
    matrices->unlisted += matrices->count == MATRIX_KINDS;
    if (at == MATRIX_KINDS)
        return;
    matrices->count = MIN(matrices->count + 1, MATRIX_KINDS);
    memmove(matrices->items + at + 1, matrices->items + at, (matrices->count - at - 1) * sizeof *matrix);
    matrices->items[at] = *matrix;
}

static void choose_kinds(struct matrices *matrices, struct pairs *pairs)
{
    for (const struct pair *pair = pairs_first(pairs); pair;) {
        struct matrix matrix = {.value = pair->value, .of_ranks = pair->of_ranks, .busiest.by_count = true};
        for (; is_of_kind(pair, &matrix); pair = pairs_next(pairs)) {
            volume_add(&matrix.total, pair->volume);
            matrix.pair_count++;
            heaviest_offer(&matrix.heaviest, pair);
            heaviest_offer(&matrix.busiest, pair);
        }
        offer(matrices, &matrix);
    }
}

/* For each container, a bit for each matrix whose links have an end there. */
static uint32_t *find_ends(struct matrices *matrices, const struct layout *layout, struct pairs *pairs)
{
    _Static_assert(MATRIX_KINDS <= 32, "a bit for each");
    uint32_t *ends = mem_zeroed(layout->count, sizeof *ends);
    for (const struct pair *pair = pairs_first(pairs); pair; pair = pairs_next(pairs)) {
        const struct matrix *matrix = pair->of_ranks ? NULL : matrix_for(matrices, pair);
        if (matrix) {
            ends[pair->from] |= 1U << (matrix - matrices->items);
            ends[pair->to] |= 1U << (matrix - matrices->items);
        }
    }
    return ends;
}

static int compare_ranks(const void *left, const void *right, void *defs)
{
    return compare_processes(defs, *(const uint32_t *)left, *(const uint32_t *)right);
}

static void list_ranks(struct matrix *matrix, const struct layout *layout)
{
    const struct defs *defs = layout->defs;
    bool *placed = mem_zeroed(defs->processes.count, sizeof *placed);
    matrix->parties = mem_zeroed(defs->processes.count, sizeof *matrix->parties);
    for (uint32_t track = 0; track < layout->placed_capacity; track++) {
        uint32_t process = layout->placed[track] ? track_at(defs, track)->process : NONE;
        if (process != NONE && !placed[process]) {
            placed[process] = true;
            matrix->parties[matrix->party_count++] = process;
        }
    }
    qsort_r(matrix->parties, matrix->party_count, sizeof *matrix->parties, compare_ranks, (void *)defs);
    free(placed);
}

static void list_containers(struct matrix *matrix, const struct layout *layout, const uint32_t *ends,
                            uint32_t bit)
{
    matrix->parties = mem_zeroed(layout->count, sizeof *matrix->parties);
    for (uint32_t i = 0; i < layout->count; i++)
        if (ends[i] & bit)
            matrix->parties[matrix->party_count++] = i;
}

static void choose_side(struct matrix *matrix, size_t cells)
{
    size_t side = matrix->pair_count <= cells ? MATRIX_SIDE : MIN((size_t)sqrt((double)cells), MATRIX_SIDE);
    matrix->group_size = MAX((matrix->party_count + side - 1) / side, 1);
    matrix->side = (matrix->party_count + matrix->group_size - 1) / matrix->group_size;
}

/* Leaves the row empty. */
static void keep_row(struct matrix *matrix, uint32_t from, struct volume row[MATRIX_SIDE])
{
    for (uint32_t to = 0; to < matrix->side; to++) {
        if (!row[to].count)
            continue;
        GROW_TO(matrix->cells, matrix->cell_capacity, matrix->cell_count);
        matrix->cells[matrix->cell_count++] = (struct matrix_cell){from, to, row[to]};
        row[to] = (struct volume){0};
    }
}

/* Takes the matrix's first pair, and returns that of the next kind. */
static const struct pair *fill(struct matrix *matrix, const struct layout *layout, struct pairs *pairs,
                               const struct pair *pair)
{
    uint32_t *groups =
        mem_zeroed(matrix->of_ranks ? layout->defs->processes.count : layout->count, sizeof *groups);
    for (size_t i = 0; i < matrix->party_count; i++)
        groups[matrix->parties[i]] = (uint32_t)(i / matrix->group_size);
    struct volume row[MATRIX_SIDE] = {0};
    while (is_of_kind(pair, matrix)) {
        uint32_t from = groups[pair->from];
        for (; is_of_kind(pair, matrix) && groups[pair->from] == from; pair = pairs_next(pairs))
            volume_add(&row[groups[pair->to]], pair->volume);
        keep_row(matrix, from, row);
    }
    free(groups);
    return pair;
}

struct matrices *matrices_of(const struct layout *layout, struct pairs *pairs)
{
    struct matrices *matrices = mem_zeroed(1, sizeof *matrices);
    choose_kinds(matrices, pairs);
    uint32_t *ends = find_ends(matrices, layout, pairs);
    /* What the kinds with few links leave over goes to those with many. */
    for (size_t i = matrices->count, cells = MATRIX_CELLS; i--;) {
        struct matrix *matrix = &matrices->items[i];
        if (matrix->of_ranks)
            list_ranks(matrix, layout);
        else
            list_containers(matrix, layout, ends, 1U << i);
        choose_side(matrix, cells / (i + 1));
        cells -= MIN(matrix->pair_count, matrix->side * matrix->side);
    }
    free(ends);
    for (const struct pair *pair = pairs_first(pairs); pair;) {
        struct matrix *matrix = matrix_for(matrices, pair);
        pair = matrix ? fill(matrix, layout, pairs, pair) : pairs_next(pairs);
    }
    return matrices;
}

void matrices_free(struct matrices *matrices)
{
    for (size_t i = 0; i < matrices->count; i++) {
        free(matrices->items[i].parties);
        free(matrices->items[i].cells);
    }
    free(matrices);
}

void type_pairs_add(struct type_pairs *by_type, struct layout *layout, const struct event *link)
{
    uint32_t id = value_at(layout->defs, link->value)->type;
    if (id == LINK_TYPE)
        return;
    GROW_TO(by_type->types, by_type->capacity, id);
    struct link_type_values *type = &by_type->types[id];
    if (!type->used)
        *type = (struct link_type_values){link->value, .used = true};
    type->several |= link->value != type->first;
    if (!by_type->pairs)
        by_type->pairs = pairs_open(layout, PAIRS_IN_MEMORY);
    struct event renamed = *link;
    renamed.value = type->first;
    pairs_add(by_type->pairs, &renamed);
}

void type_pairs_close(struct type_pairs *by_type, struct diagnostics *diagnostics)
{
    pairs_close(by_type->pairs, diagnostics);
    free(by_type->types);
}
