/*
 * The data of the chart's arrows. The packed numbers of each are: rows from and to, start and length with
 * their signs, kind * 2 + has a size, size.
 */
#include "common/write/html/packed.h"
#include "common/write/html/page.h"

/* Numbers the kinds in the order of their first arrows, and lists their names. */
static void add_kinds(struct emitter *json, struct map *kinds, const struct defs *defs,
                      const struct arrow_list *list)
{
    for (size_t i = 0; i < list->links.count; i++) {
        struct key key = {list->links.items[i].value, 0, 0};
        if (map_get(kinds, key) != MAP_ABSENT)
            continue;
        map_set(kinds, key, kinds->count);
        emit_text(json, NULL, value_at(defs, list->links.items[i].value)->name);
    }
}

static void pack_arrow(struct emitter *json, const struct chart *chart, const struct map *kinds,
                       const struct event *link)
{
    const struct chart_row *from = chart_row_of(chart, link->track), *to = chart_row_of(chart, link->link.to);
    bool sized = link->flags & FLAG_SIZE;
    if (!from || !to)
        return;
    packed_add(json, (uint64_t)(from - chart->rows));
    packed_add(json, (uint64_t)(to - chart->rows));
    packed_add_signed(json, link_start(link) - chart->origin);
    packed_add_signed(json, link->link.duration);
    packed_add(json, map_get(kinds, (struct key){link->value, 0, 0}) * 2 + sized);
    packed_add(json, sized ? link->link.size : 0);
}

static void put_list(struct emitter *json, const char *key, const struct chart *chart,
                     const struct map *kinds, const struct arrow_list *list)
{
    emit_row(json, key);
    emit_whole(json, "count", list->count);
    emit_bool(json, "dropped", list->dropped);
    packed_begin(json, "packed");
    for (size_t i = 0; i < list->links.count; i++)
        pack_arrow(json, chart, kinds, &list->links.items[i]);
    packed_end(json);
    emit_end(json);
}

void page_put_arrows(struct emitter *json, const struct page *page)
{
    static const char *const keys[ARROW_SORTS] = {"messages", "others", "acrossEdge"};
    const struct chart *chart = page->chart;
    const struct close_ups *close_ups = &page->close_ups;
    const struct time_window *window = &page->writing->window;
    struct map kinds = {0};
    page_limit_names(json, PAGE_ROWS);
    emit_object(json, "arrows");
    emit_whole(json, "count", page->links);
    if (window->preview_end < INT64_MAX)
        emit_integer(json, "reach", window->preview_end - window->rebase - chart->origin);
    emit_list(json, "kinds");
    for (size_t sort = 0; sort < ARROW_SORTS; sort++)
        add_kinds(json, &kinds, chart->defs, &chart->arrows.sorts[sort]);
    for (size_t i = 0; i < close_ups->count; i++)
        add_kinds(json, &kinds, chart->defs, &close_ups->items[i].arrows);
    emit_end(json);
    for (size_t sort = 0; sort < ARROW_SORTS; sort++)
        put_list(json, keys[sort], chart, &kinds, &chart->arrows.sorts[sort]);
    emit_array(json, "closeUps");
    for (size_t i = 0; i < close_ups->count; i++)
        put_list(json, NULL, chart, &kinds, &close_ups->items[i].arrows);
    emit_end(json);
    emit_end(json);
    map_free(&kinds);
}
