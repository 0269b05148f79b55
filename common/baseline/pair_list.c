#include "common/baseline/pair_list.h"

#include <inttypes.h>
#include <string.h>

#include "common/base/sorter.h"
#include "common/figures/matching.h"

enum {
    NAMED_PAIRS_IN_MEMORY = 1 << 17
};

struct pair_list {
    struct sorter *sorter;
    const struct named_pair *next;
    struct map name_index; /* From a name's number to its place in `names`. */
    const char **names;
    size_t name_count, name_capacity;
    struct arena arena;
};

int named_pair_compare(const struct named_pair *a, const struct named_pair *b)
{
    if (a->kind != b->kind)
        return COMPARE(a->kind, b->kind);
    if (a->of_ranks != b->of_ranks)
        return COMPARE(a->of_ranks, b->of_ranks);
    return a->from != b->from ? COMPARE(a->from, b->from) : COMPARE(a->to, b->to);
}

static int order_named_pairs(const void *left, const void *right, void *user)
{
    (void)user;
    return named_pair_compare(left, right);
}

struct pair_list *pair_list_open(struct diagnostics *diagnostics)
{
    struct pair_list *list = mem_zeroed(1, sizeof *list);
    list->sorter = sorter_open((struct sorting){sizeof(struct named_pair), NAMED_PAIRS_IN_MEMORY,
                                                order_named_pairs, .diagnostics = diagnostics});
    return list;
}

uint64_t pair_list_name(struct pair_list *list, const char *name)
{
    struct key key = {key_of_name(0, name, strlen(name)).c, 0, 0};
    if (map_get(&list->name_index, key) == MAP_ABSENT) {
        map_set(&list->name_index, key, list->name_count);
        GROW_TO(list->names, list->name_capacity, list->name_count);
        list->names[list->name_count++] = arena_text(&list->arena, name, strlen(name));
    }
    return key.a;
}

uint64_t pair_list_rank(uint64_t application, uint64_t rank)
{
    return application << 32 | rank;
}

void pair_list_add(struct pair_list *list, const struct named_pair *pair)
{
    sorter_add(list->sorter, pair);
}

void pair_list_rewind(struct pair_list *list)
{
    list->next = sorter_first(list->sorter);
}

bool pair_list_next(struct pair_list *list, struct named_pair *pair)
{
    if (!list->next)
        return false;
    *pair = *list->next;
    while ((list->next = sorter_next(list->sorter)) && !named_pair_compare(pair, list->next))
        volume_add(&pair->volume, list->next->volume);
    return true;
}

static const char *name_of_number(const struct pair_list *list, uint64_t number)
{
    return list->names[map_get(&list->name_index, (struct key){number, 0, 0})];
}

const char *pair_list_kind(const struct pair_list *list, const struct named_pair *pair)
{
    return name_of_number(list, pair->kind);
}

static char *describe_end(const struct pair_list *list, uint64_t end, bool of_ranks)
{
    if (!of_ranks)
        return mem_printf("%s", name_of_number(list, end));
    if (end >> 32)
        return mem_printf("rank %" PRIu32 " of application %" PRIu64, (uint32_t)end, end >> 32);
    return mem_printf("rank %" PRIu64, end);
}

char *pair_list_describe(const struct pair_list *list, const struct named_pair *pair)
{
    char *from = describe_end(list, pair->from, pair->of_ranks),
         *to = describe_end(list, pair->to, pair->of_ranks);
    char *text = mem_printf("%s from %s to %s", pair_list_kind(list, pair), from, to);
    free(from);
    free(to);
    return text;
}

void pair_list_close(struct pair_list *list)
{
    if (!list)
        return;
    sorter_close(list->sorter);
    map_free(&list->name_index);
    free(list->names);
    arena_free(&list->arena);
    free(list);
}
