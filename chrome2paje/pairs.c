/* Joins each B with its E, and each b with its e, into a whole span. */
#include "chrome2paje/parsing.h"

static const struct flaw_kind flaw_end_without_begin = {.what = "ends of spans that never began",
                                                        .advice = "they are left out"};
static const struct flaw_kind flaw_ended_by_outer = {.what = "spans closed by the end of an outer one",
                                                     .advice = "the program or its tracer left them unended"};
static const struct flaw_kind flaw_never_ended = {.what = "spans that never end",
                                                  .advice = "they close at their thread's last time"};

/* The halves of one thread's B and E, or of one async id, whose spans are still open. */
struct pairing {
    struct parsing *parsing;
    struct record *open;
    size_t depth, capacity;
    struct attribute_list of_begin, of_end, of_both;
};

static bool is_async(const struct record *half)
{
    return half->phase == 'b' || half->phase == 'e';
}

/* Zero for two halves that can close each other. */
static int compare_series(const struct record *a, const struct record *b)
{
    if (is_async(a) != is_async(b))
        return COMPARE(is_async(a), is_async(b));
    if (!is_async(a))
        return COMPARE(a->thread, b->thread);
    return a->id != b->id ? COMPARE(a->id, b->id) : COMPARE(a->id_rest, b->id_rest);
}

int compare_halves(const void *left, const void *right, void *user)
{
    const struct record *a = left, *b = right;
    (void)user;
    int order = compare_series(a, b);
    return order ? order : COMPARE(a->time, b->time);
}

static bool has_key(struct attribute_list *list, uint32_t key)
{
    list->next = 0;
    for (struct attribute attribute; attribute_list_next(list, &attribute);)
        if (attribute.key / 2 == key / 2)
            return true;
    return false;
}

/* Where both halves have a key, the end's value counts. */
static uint32_t merge_attributes(struct pairing *pairing, uint32_t of_begin, uint32_t of_end)
{
    if (!of_begin || !of_end)
        return of_begin | of_end;
    struct attribute_store *store = pairing->parsing->attributes;
    attribute_store_get(store, of_begin, &pairing->of_begin);
    attribute_store_get(store, of_end, &pairing->of_end);
    struct attribute attribute;
    while (attribute_list_next(&pairing->of_begin, &attribute))
        if (!has_key(&pairing->of_end, attribute.key))
            attribute_list_add(&pairing->of_both, &attribute);
    for (pairing->of_end.next = 0; attribute_list_next(&pairing->of_end, &attribute);)
        attribute_list_add(&pairing->of_both, &attribute);
    return attribute_store_put(store, &pairing->of_both);
}

static void close_innermost(struct pairing *pairing, int64_t time, uint32_t attributes)
{
    struct record span = pairing->open[--pairing->depth];
    span.phase = is_async(&span) ? 'b' : 'X';
    span.duration = MIN(time - span.time, ((int64_t)1 << LIMIT_TIME_BITS) - 1);
    span.attributes = merge_attributes(pairing, span.attributes, attributes);
    sorter_add(pairing->parsing->whole, &span);
}

static void take_end(struct pairing *pairing, const struct record *end)
{
    struct diagnostics *diagnostics = pairing->parsing->diagnostics;
    if (!pairing->depth) {
        diagnostics_flaw(diagnostics, &flaw_end_without_begin, 1);
        return;
    }
    size_t depth = end->name ? pairing->depth : 0;
    while (depth && pairing->open[depth - 1].name != end->name)
        depth--;
    while (depth && pairing->depth > depth) {
        diagnostics_flaw(diagnostics, &flaw_ended_by_outer, 1);
        close_innermost(pairing, end->time, 0);
    }
    close_innermost(pairing, end->time, end->attributes);
}

static void take_begin(struct pairing *pairing, const struct record *begin)
{
    struct parsing *parsing = pairing->parsing;
    if (pairing->depth == LIMIT_DEPTH)
        diagnostics_refuse(parsing->diagnostics,
                           "%s: spans nest more than %d deep, which is the limit; is \"%.200s\" never ended?",
                           path_shown(parsing->file->path), LIMIT_DEPTH,
                           vocabulary_text(parsing->words.vocabulary, begin->name));
    GROW_TO(pairing->open, pairing->capacity, pairing->depth);
    pairing->open[pairing->depth++] = *begin;
}

static void end_series(struct pairing *pairing)
{
    diagnostics_flaw(pairing->parsing->diagnostics, &flaw_never_ended, pairing->depth);
    while (pairing->depth)
        close_innermost(pairing, pairing->parsing->times[pairing->open[pairing->depth - 1].thread].last, 0);
}

void pair_halves(struct parsing *parsing)
{
    struct pairing pairing = {.parsing = parsing};
    for (const struct record *half = sorter_first(parsing->halves); half && !parsing->diagnostics->refusal;
         half = sorter_next(parsing->halves)) {
        if (pairing.depth && compare_series(pairing.open, half))
            end_series(&pairing);
        (half->phase == 'B' || half->phase == 'b' ? take_begin : take_end)(&pairing, half);
    }
    end_series(&pairing);
    free(pairing.open);
    attribute_list_free(&pairing.of_begin);
    attribute_list_free(&pairing.of_end);
    attribute_list_free(&pairing.of_both);
}
