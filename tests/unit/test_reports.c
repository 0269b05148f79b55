#include "common/baseline/json_values.h"
#include "common/figures/pairs.h"
#include "tests/unit/suite.h"

enum {
    RANKS = 9
};

static bool want_all(void *user, uint32_t track)
{
    (void)user;
    return track != NONE;
}

static void expect_matrix(struct pairs *pairs, const struct defs *defs, struct volume want[2][RANKS][RANKS])
{
    const struct pair *pair = pairs_first(pairs);
    for (uint32_t i = 0; i < 2 * RANKS * RANKS; i++) {
        uint32_t value = i / (RANKS * RANKS), from = i / RANKS % RANKS, to = i % RANKS;
        const struct volume *volume = &want[value][from][to];
        if (!volume->count)
            continue;
        ck_assert(pair && pair->value == value && pair->of_ranks);
        ck_assert(process_at(defs, pair->from)->rank == from && process_at(defs, pair->to)->rank == to);
        ck_assert(pair->volume.count == volume->count && pair->volume.sized == volume->sized &&
                  pair->volume.bytes == volume->bytes);
        pair = pairs_next(pairs);
    }
    ck_assert_ptr_null(pair);
}

static const size_t memories[] = {1, 2, 7, 100, PAIRS_IN_MEMORY};

/* The ranks are defined backward, so that their order is not that of their ids. */
START_TEST(matrix_is_exact_and_in_order_with_any_memory)
{
    struct diagnostics diagnostics = {0};
    const struct settings settings = {0};
    const struct hostfile hostfile = {0};
    struct defs *defs = defs_open(&diagnostics, false);
    uint32_t tracks[RANKS];
    for (uint32_t rank = RANKS; rank--;)
        tracks[rank] = defs_thread(defs, defs_process(defs, 0, rank), 0);
    struct layout *layout = layout_open(defs, &settings, &hostfile, want_all, NULL);
    struct pairs *pairs = pairs_open(layout, memories[_i]);
    struct volume want[2][RANKS][RANKS] = {0};
    for (uint64_t i = 0, random = 1; i < 400; i++, random = random * 6364136223846793005U + 1) {
        uint32_t value = random >> 63 ? LINK_RMA : LINK_PTP, from = (uint32_t)(random >> 40) % RANKS,
                 to = (uint32_t)(random >> 20) % RANKS;
        struct event link = {
            .track = tracks[from], .value = value, .kind = EVENT_LINK, .flags = i % 5 ? FLAG_SIZE : 0};
        link.link = (struct link){.size = random, .to = tracks[to]};
        pairs_add(pairs, &link);
        volume_add(&want[value][from][to], volume_of_link(&link));
    }
    expect_matrix(pairs, defs, want);
    expect_matrix(pairs, defs, want);
    pairs_close(pairs, &diagnostics);
    ck_assert_ptr_null(diagnostics.refusal);
    layout_close(layout);
    defs_close(defs);
}
END_TEST

static const struct {
    const char *text;
    int64_t nanoseconds; /* -1 if it is refused. */
} numbers[] = {
    {"0", 0},
    {"12", 12000000000},
    {"0.000000001", 1},
    {"1e-05", 10000},
    {"0.00012E+3", 120000000},
    {"0.29999999999999999", 300000000},
    {"0.0000000005", 1},
    {"4e-10", 0},
    {"9e-11", 0},
    {"1000000000.000000001", 1000000000000000001},
    {"0e999999999999999999999", 0},
    {"1e-999999999999999999999", 0},
    {"1e999999999999999999999", -1},
    {"1e22", -1},
    {"-1", -1},
};

START_TEST(seconds_are_read_exactly_in_any_spelling)
{
    __uint128_t result;
    bool valid = json_scaled(numbers[_i].text, 9, &result);
    ck_assert_int_eq(valid ? (int64_t)result : -1, numbers[_i].nanoseconds);
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("reports");
    TCase *tests = tcase_create("reports");
    tcase_add_loop_test(tests, matrix_is_exact_and_in_order_with_any_memory, 0, COUNT_OF(memories));
    tcase_add_loop_test(tests, seconds_are_read_exactly_in_any_spelling, 0, COUNT_OF(numbers));
    suite_add_tcase(suite, tests);
    return suite;
}
