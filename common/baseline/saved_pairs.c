/* Another program may have put the members in any order, so what the pairs refer to is read first. */
#include "common/baseline/saved_pairs.h"

#include <string.h>

#include "common/baseline/json_values.h"

enum pair_member {
    PAIR_FROM,
    PAIR_TO,
    PAIR_COUNT,
    PAIR_BYTES, /* This one and those after it may be null or absent. */
    PAIR_FROM_APPLICATION,
    PAIR_TO_APPLICATION,
    PAIR_MEMBERS,
};

/* A container, or a kind of link. */
struct saved_party {
    uint64_t name;
    bool named;
    bool ranked; /* The container has a rank, or the links of this kind are between ranks. */
    __uint128_t rank;
};

struct saved_parties {
    struct saved_party *items;
    size_t count, capacity;
};

struct saved_matrix {
    struct pair_list *list;
    bool found, wrong;
    struct saved_parties containers, kinds;

    /* In the second reading. */
    size_t kinds_begun;
    bool in_pair, has[PAIR_MEMBERS];
    __uint128_t numbers[PAIR_MEMBERS];
};

static bool take_party(void *user, const struct json_value *value)
{
    struct saved_matrix *matrix = user;
    bool kind = json_key_is(value, 0, "matrix");
    struct saved_parties *parties = kind ? &matrix->kinds : &matrix->containers;
    if (!kind && !json_key_is(value, 0, "containers"))
        return !value->depth;
    matrix->found |= kind && value->depth == 1 && value->kind == JSON_ARRAY;
    if (value->depth == 2) {
        GROW_TO(parties->items, parties->capacity, parties->count);
        parties->count++;
    }
    if (value->depth < 3)
        return true;
    struct saved_party *party = &parties->items[parties->count - 1];
    if (json_key_is(value, 2, kind ? "kind" : "name")) {
        party->name = pair_list_name(matrix->list, value->text);
        party->named = true;
    } else if (json_key_is(value, 2, kind ? "between" : "rank")) {
        party->ranked = kind ? !strcmp(value->text, "ranks")
                             : value->kind == JSON_NUMBER && json_scaled(value->text, 0, &party->rank);
    }
    return false;
}

/* Returns false if the pair is not to be compared. */
static bool name_containers(struct saved_matrix *matrix, struct named_pair *pair)
{
    const struct saved_party *containers = matrix->containers.items;
    __uint128_t from = matrix->numbers[PAIR_FROM], to = matrix->numbers[PAIR_TO];
    matrix->wrong |=
        MAX(from, to) >= matrix->containers.count || !containers[from].named || !containers[to].named;
    if (matrix->wrong)
        return false;
    pair->from = containers[from].name;
    pair->to = containers[to].name;
    return !(containers[from].ranked && containers[to].ranked &&
             containers[from].rank == containers[to].rank);
}

static void end_pair(struct saved_matrix *matrix)
{
    if (!matrix->in_pair)
        return;
    const struct saved_party *kind = &matrix->kinds.items[matrix->kinds_begun - 1];
    const __uint128_t *numbers = matrix->numbers;
    struct named_pair pair = {
        kind->name,
        pair_list_rank((uint64_t)numbers[PAIR_FROM_APPLICATION], (uint64_t)numbers[PAIR_FROM]),
        pair_list_rank((uint64_t)numbers[PAIR_TO_APPLICATION], (uint64_t)numbers[PAIR_TO]),
        kind->ranked,
        {numbers[PAIR_BYTES], (uint64_t)numbers[PAIR_COUNT], matrix->has[PAIR_BYTES]}};
    matrix->wrong |=
        !kind->named || !matrix->has[PAIR_FROM] || !matrix->has[PAIR_TO] || !matrix->has[PAIR_COUNT];
    if (pair.of_ranks || name_containers(matrix, &pair))
        pair_list_add(matrix->list, &pair);
    matrix->in_pair = false;
    memset(matrix->has, 0, sizeof matrix->has);
    memset(matrix->numbers, 0, sizeof matrix->numbers);
}

static bool take_pair(void *user, const struct json_value *value)
{
    static const char *const keys[PAIR_MEMBERS] = {
        "from", "to", "count", "bytes", "from_application", "to_application"};
    struct saved_matrix *matrix = user;
    if (value->depth < 5) {
        end_pair(matrix);
        matrix->kinds_begun += value->depth == 2;
        matrix->in_pair = value->depth == 4;
        return value->depth == 1   ? json_key_is(value, 0, "matrix")
               : value->depth == 3 ? json_key_is(value, 2, "pairs")
                                   : matrix->kinds_begun <= matrix->kinds.count;
    }
    for (size_t i = 0; i < PAIR_MEMBERS; i++) {
        if (value->kind == JSON_NULL || !json_key_is(value, 4, keys[i]))
            continue;
        matrix->has[i] = true;
        matrix->wrong |= value->kind != JSON_NUMBER || !json_scaled(value->text, 0, &matrix->numbers[i]);
    }
    return false;
}

bool read_saved_pairs(struct input *input, struct pair_list *list)
{
    struct saved_matrix matrix = {.list = list};
    input_rewind(input);
    bool whole = json_visit(input, take_party, &matrix);
    input_rewind(input);
    whole = whole && json_visit(input, take_pair, &matrix);
    end_pair(&matrix);
    free(matrix.containers.items);
    free(matrix.kinds.items);
    return whole && matrix.found && !matrix.wrong;
}
