/* The summary's tree of the call paths with the most exclusive time. */
#include <inttypes.h>
#include <string.h>

#include "common/figures/path_tree.h"
#include "common/write/summary/sections.h"

enum {
    HOTTEST_PATHS = 10,
    WIDEST_PATH = 64, /* The indentation takes some of these characters. */
    SHORTEST_GAP = 6, /* Fewer frames than these are not left out of a chain. */
};

/* How the summary shows one row of the tree. */
struct showing {
    bool hot, shown; /* A row is shown if it is hot, or leads to one that is. */
    uint32_t shown_children;
    int indent;
};

static void mark_hottest(const struct path_tree *tree, struct showing *showings)
{
    for (size_t turn = 0; turn < HOTTEST_PATHS; turn++) {
        uint32_t hottest = NONE;
        for (uint32_t i = 0; i < tree->count; i++)
            if (!showings[i].hot &&
                tree->rows[i].exclusive > (hottest == NONE ? 0 : tree->rows[hottest].exclusive))
                hottest = i;
        if (hottest == NONE)
            return;
        showings[hottest].hot = true;
        for (uint32_t row = hottest; row != NONE && !showings[row].shown; row = tree->rows[row].parent) {
            showings[row].shown = true;
            if (tree->rows[row].parent != NONE)
                showings[tree->rows[row].parent].shown_children++;
        }
    }
}

static uint32_t next_shown(const struct path_tree *tree, const struct showing *showings, uint32_t row)
{
    while (row < tree->count && !showings[row].shown)
        row++;
    return row;
}

/* Returns the first row from this one on that is hot, or at which the shown tree branches. */
static uint32_t end_of_chain(const struct path_tree *tree, const struct showing *showings, uint32_t row)
{
    while (!showings[row].hot && showings[row].shown_children == 1)
        row = next_shown(tree, showings, row + 1);
    return row;
}

static void start_indented_row(struct text_table *table, int indent, const char *name)
{
    char plain[NAME_BUFFER]; /* As in the other tables. */
    char *indented = mem_printf("%*s%.*s", indent, "", (int)name_plain(plain, name, strlen(name)), plain);
    table_row(table, indented);
    free(indented);
}

static void add_figures(const struct summary *summary, const struct path_tree *tree, struct text_table *table,
                        const struct path_row *row)
{
    table_cell(table, summary_seconds(summary, (__int128_t)row->inclusive));
    table_cell(table, show_percent(row->inclusive, tree->time));
    table_cell(table, summary_seconds(summary, (__int128_t)row->exclusive));
    if (tree->compared)
        table_cell(table, row->inclusive_before ? show_change(row->inclusive_before, row->inclusive)
                                                : short_printf("new"));
}

/* Of a long chain of frames, only the first and the last two are listed. */
static void add_chain(const struct summary *summary, const struct path_tree *tree, struct text_table *table,
                      struct showing *showings, uint32_t first, uint32_t last)
{
    uint32_t parent = tree->rows[first].parent;
    uint32_t length = tree->rows[last].path->frames - tree->rows[first].path->frames + 1;
    uint32_t gap = length >= SHORTEST_GAP + 3 ? length - 3 : 0;
    int indent = parent == NONE ? 0 : showings[parent].indent + 1;
    for (uint32_t row = first, step = 0; step < length; step++, row = next_shown(tree, showings, row + 1)) {
        if (!step || step > gap) {
            showings[row].indent = indent;
            start_indented_row(table, indent++, tree->rows[row].path->name);
            add_figures(summary, tree, table, &tree->rows[row]);
        } else if (step == 1) {
            start_indented_row(table, indent++, short_printf("(%" PRIu32 " more frames)", gap).text);
        }
    }
}

/* Without nesting, the tree would only repeat the table of shares. */
static bool has_nesting(const struct path_tree *tree)
{
    for (size_t i = 0; i < tree->count; i++)
        if (tree->rows[i].parent != NONE)
            return true;
    return false;
}

static void put_tree(const struct summary *summary, const struct path_tree *tree)
{
    struct showing *showings = mem_zeroed(tree->count, sizeof *showings);
    struct text_table table = {.name_first = true, .widest_name = WIDEST_PATH};
    mark_hottest(tree, showings);
    table_heads(&table, "path",
                (const char *[]){"inclusive", "share", "exclusive", tree->compared ? "change" : NULL, NULL});
    for (uint32_t first = 0, last; (first = next_shown(tree, showings, first)) < tree->count;
         first = last + 1) {
        last = end_of_chain(tree, showings, first);
        add_chain(summary, tree, &table, showings, first, last);
    }
    output_printf(summary->output, "\nHottest call paths (seconds, of %s in %zu paths)\n",
                  summary_seconds(summary, (__int128_t)tree->time).text, tree->count);
    table_write(&table, summary->output);
    if (tree->cut_calls)
        output_printf(summary->output,
                      "Past the limit of %d paths or %d frames, " OTHER_CALLS " stands for %" PRIu64
                      " calls.\n",
                      LIMIT_PATHS, LIMIT_PATH_FRAMES, tree->cut_calls);
    free(showings);
}

void summary_put_paths(const struct summary *summary)
{
    const struct figures *figures = summary->figures;
    struct path_tree tree = path_tree_of(&figures->stats->paths, SIZE_MAX, figures->writing->baseline);
    if (tree.time && has_nesting(&tree))
        put_tree(summary, &tree);
    path_tree_free(&tree);
}
