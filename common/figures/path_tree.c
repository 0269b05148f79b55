#include "common/figures/path_tree.h"

#include <string.h>

#include "common/figures/matching.h"

/* Returns a row for each path but the empty one. Their parents are ids of paths. */
static struct path_row *rows_by_path(const struct path_times *times)
{
    const struct call_paths *paths = times->paths;
    struct path_row *rows = mem_zeroed(paths->count, sizeof *rows);
    for (size_t id = paths->count; --id;) {
        struct path_row *row = &rows[id];
        row->path = &paths->items[id];
        row->calls = times->items[id].calls;
        row->exclusive = times->items[id].exclusive;
        row->inclusive += row->exclusive;
        rows[row->path->parent].inclusive += row->inclusive;
    }
    return rows;
}

/* A path comes after its parent, which has at least as much time, and fewer frames. */
static int compare_path_rows(const void *left, const void *right)
{
    const struct path_row *a = left, *b = right;
    if (a->inclusive != b->inclusive)
        return COMPARE(b->inclusive, a->inclusive);
    int order = COMPARE(a->path->frames, b->path->frames);
    order = order ? order : strcmp(a->path->name, b->path->name);
    return order ? order : COMPARE(a->path, b->path);
}

/* Copies rows that are sorted by time into the order of the tree. */
static void arrange_rows(struct path_tree *tree, const struct path_row *sorted,
                         const struct call_paths *paths)
{
    struct subtree {
        uint32_t row, descendants, next_free;
    } *subtrees = mem_zeroed(paths->count, sizeof *subtrees);
    for (size_t i = tree->count; i--;)
        subtrees[sorted[i].path->parent].descendants +=
            subtrees[sorted[i].path - paths->items].descendants + 1;
    subtrees[EMPTY_PATH].row = NONE;
    for (size_t i = 0; i < tree->count; i++) {
        struct subtree *own = &subtrees[sorted[i].path - paths->items];
        struct subtree *parent = &subtrees[sorted[i].path->parent];
        own->row = parent->next_free;
        own->next_free = own->row + 1;
        parent->next_free += own->descendants + 1;
        tree->rows[own->row] = sorted[i];
        tree->rows[own->row].parent = parent->row;
    }
    free(subtrees);
}

static struct key exact_key(uint32_t parent, const char *name)
{
    return key_of_text(parent, name, strlen(name));
}

/* Its scope is above those of the exact keys. */
static struct key loose_key(uint32_t parent, const char *name)
{
    return key_of_bare_name((1ULL << 32) + parent, name);
}

/* The paths of the baseline, under their parents and their exact or bare names. */
struct path_matching {
    const struct path_totals *baseline;
    struct map earlier;
    struct map later;   /* The exact keys of this run's rows. */
    uint32_t *partners; /* By row: a path of the baseline, or NONE. */
};

/* A bare name may not take a path that another row matches exactly. */
static uint32_t find_partner(struct path_matching *matching, const struct path_row *row)
{
    uint32_t parent = row->parent == NONE ? NONE : matching->partners[row->parent];
    if (row->parent != NONE && parent == NONE)
        return NONE;
    uint64_t partner = map_get(&matching->earlier, exact_key(parent, row->path->name));
    if (partner != MAP_ABSENT)
        return (uint32_t)partner;
    partner = map_take(&matching->earlier, loose_key(parent, row->path->name));
    bool vacant = partner != MAP_ABSENT &&
                  map_get(&matching->later,
                          exact_key(row->parent, matching->baseline->items[partner].name)) == MAP_ABSENT;
    return vacant ? (uint32_t)partner : NONE;
}

static void compare_paths(struct path_tree *tree, const struct path_totals *baseline)
{
    struct path_matching matching = {baseline, .partners = mem_zeroed(tree->count, sizeof(uint32_t))};
    for (size_t i = baseline->count; i--;) {
        const struct path_total *path = &baseline->items[i];
        map_set(&matching.earlier, exact_key(path->parent, path->name), i);
        map_set(&matching.earlier, loose_key(path->parent, path->name), i);
        tree->time_before += path->exclusive;
    }
    for (size_t i = 0; i < tree->count; i++)
        map_set(&matching.later, exact_key(tree->rows[i].parent, tree->rows[i].path->name), i);
    for (size_t i = 0; i < tree->count; i++) {
        uint32_t partner = matching.partners[i] = find_partner(&matching, &tree->rows[i]);
        if (partner != NONE) {
            tree->rows[i].inclusive_before = baseline->items[partner].inclusive;
            tree->rows[i].exclusive_before = baseline->items[partner].exclusive;
        }
    }
    tree->compared = true;
    map_free(&matching.earlier);
    map_free(&matching.later);
    free(matching.partners);
}

struct path_tree path_tree_of(const struct path_times *times, size_t limit, const struct run_totals *baseline)
{
    size_t all = times->paths->count - 1, count = MIN(all, limit);
    struct path_row *rows = rows_by_path(times);
    struct path_tree tree = {mem_zeroed(count, sizeof *rows), count, all - count, .time = rows->inclusive};
    for (size_t id = 1; id <= all; id++)
        tree.cut_calls += rows[id].path->cut ? rows[id].calls : 0;
    qsort(rows + 1, all, sizeof *rows, compare_path_rows);
    arrange_rows(&tree, rows + 1, times->paths);
    free(rows);
    if (baseline && baseline->paths.known)
        compare_paths(&tree, &baseline->paths);
    return tree;
}

void path_tree_free(struct path_tree *tree)
{
    free(tree->rows);
}
