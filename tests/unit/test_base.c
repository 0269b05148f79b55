#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

#include "common/model/defs.h"
#include "common/model/option.h"
#include "common/model/plain_names.h"
#include "common/order/ticks.h"
#include "common/write/digits.h"
#include "tests/unit/suite.h"

START_TEST(map_agrees_with_an_array)
{
    enum {
        KEYS = 2000
    };
    static uint64_t truth[KEYS];
    struct map map = {0};
    uint64_t state = 1, wrong = 0;
    memset(truth, 0xff, sizeof truth);
    for (uint64_t step = 0; step < 100000; step++) {
        uint32_t n = test_random(&state, KEYS);
        struct key key = {n % 7, n / 7, (uint64_t)n << 40};
        if (test_random(&state, 2)) {
            wrong += map_get(&map, key) != truth[n];
            map_set(&map, key, truth[n] = step);
        } else {
            wrong += map_take(&map, key) != truth[n];
            truth[n] = MAP_ABSENT;
        }
    }
    ck_assert_uint_eq(wrong, 0);
    map_free(&map);
}
END_TEST

static const char *const spellings[][2] = {{"  plain\t", "plain"},
                                           {"a \"b\", c", "a 'b'; c"},
                                           {"tab\tand\x7f\nline", "tab and  line"},
                                           {"", "?"},
                                           {"@1", "@1~"},
                                           {"@ 1", "@ 1"}};

START_TEST(names_are_made_safe)
{
    char clean[NAME_BUFFER];
    name_plain(clean, spellings[_i][0], strlen(spellings[_i][0]));
    ck_assert_str_eq(clean, spellings[_i][1]);
}
END_TEST

START_TEST(names_that_differed_stay_different)
{
    struct diagnostics diagnostics = {0};
    struct defs *defs = defs_open(&diagnostics, false);
    const char *names[] = {"a,b", "a;b~", "a;b", "a;b^"}, *want[] = {"a;b", "a;b~", "a;b^", "a;b^~"};
    struct plain_names plain = {.defs = defs};
    uint32_t base = defs->values.count;
    for (uint32_t i = 0; i < COUNT_OF(names); i++) {
        ck_assert_uint_eq(defs_value(defs, MAIN_TYPE, names[i]), base + i);
        ck_assert_str_eq(value_at(defs, base + i)->name, names[i]);
    }
    for (uint32_t i = COUNT_OF(names); i--;)
        ck_assert_str_eq(plain_value_name(&plain, base + i), want[i]);
    ck_assert_uint_eq(defs_value(defs, MAIN_TYPE, " a,b  "), base);
    char *one = mem_printf("%05000d", 1), *two = mem_printf("%05000d", 2);
    const char *first = plain_value_name(&plain, defs_value(defs, MAIN_TYPE, one));
    ck_assert_str_ne(first, plain_value_name(&plain, defs_value(defs, MAIN_TYPE, two)));
    ck_assert_uint_eq(strlen(first), LIMIT_NAME_BYTES + 3);
    free(one);
    free(two);
    plain_names_free(&plain);
    defs_close(defs);
}
END_TEST

/* Enough of them to go through the temporary file, some of them longer than what stays in memory. */
START_TEST(attributes_come_back_as_they_were_stored)
{
    enum {
        LISTS = 200000,
        LONG = 5 << 20
    };
    struct attribute_store *store = attribute_store_open();
    struct attribute_list list = {0};
    uint32_t *handles = mem_zeroed(LISTS, sizeof *handles), wrong = 0;
    char *text = memset(mem_zeroed(LONG, 1), 'x', LONG);
    for (uint32_t i = 0; i < LISTS; i++) {
        attribute_list_add_number(&list, i, number_integer(-(int64_t)i));
        attribute_list_add_text(&list, 7, text, i % 90000 ? i % 50 : LONG);
        handles[i] = attribute_store_put(store, &list);
    }
    ck_assert_uint_eq(attribute_store_put(store, &list), 0);
    for (uint32_t i = 0; i < LISTS; i += 9) {
        struct attribute number, words;
        attribute_store_get(store, handles[i], &list);
        wrong += !attribute_list_next(&list, &number) || !attribute_list_next(&list, &words) ||
                 number.key != i || number.text || number.number.form != NUMBER_INTEGER ||
                 number.number.integer != -(int64_t)i || words.key != 7 ||
                 strlen(words.text) != (i % 90000 ? i % 50 : LONG) || attribute_list_next(&list, &words);
    }
    ck_assert_uint_eq(wrong, 0);
    free(text);
    free(handles);
    attribute_list_free(&list);
    attribute_store_close(store);
}
END_TEST

static const char *const calls[][2] = {{"MPI_Send()  ", "MPI_Send"},
                                       {"int MPI_Send(void *) C", "MPI_Send"},
                                       {"MPI_Wait", "MPI_Wait"},
                                       {"solve(MPI_Comm)", NULL},
                                       {"MPI_Init() => load()", NULL}};

START_TEST(mpi_calls_are_known_by_their_function)
{
    struct diagnostics diagnostics = {0};
    struct defs *defs = defs_open(&diagnostics, true);
    const struct value *value = value_at(defs, defs_value(defs, MAIN_TYPE, calls[_i][0]));
    ck_assert_int_eq(value_is_mpi_call(value), calls[_i][1] != NULL);
    ck_assert_str_eq(value->name, calls[_i][1] ? calls[_i][1] : calls[_i][0]);
    defs_close(defs);
}
END_TEST

START_TEST(whole_numbers_print_as_printf_does)
{
    uint64_t power = 1;
    for (int i = 0; i < _i; i++)
        power *= 10;
    const uint64_t numbers[] = {power - 1, power, power + power / 7, UINT64_MAX / power};
    for (size_t i = 0; i < COUNT_OF(numbers); i++) {
        char got[64], want[64];
        *put_whole(got, numbers[i]) = 0;
        snprintf(want, sizeof want, "%" PRIu64, numbers[i]);
        ck_assert_str_eq(got, want);
    }
}
END_TEST

static const struct {
    double value;
    const char *text;
} reals[] = {{0.1, "0.1"},      {-12.5, "-12.5"},    {3e14, "300000000000000"},      {1e-12, "1e-12"},
             {1e300, "1e+300"}, {-INFINITY, "-inf"}, {1.0 / 3, "0.3333333333333333"}};

START_TEST(reals_print_briefly_and_exactly)
{
    char got[64];
    *put_number(got, number_real(reals[_i].value)) = 0;
    ck_assert_str_eq(got, reals[_i].text);
}
END_TEST

static const struct {
    double rate;
    int64_t ticks, nanoseconds;
} conversions[] = {{1e6, 5, 5000},
                   {1e9, -7, -7},
                   {3699958577, 3699958577000000 + 2, 1000000000000001},
                   {999999999, 4500000000000, 4500000004500},
                   {0.5, 3, 6000000000},
                   {1e3, INT64_MAX / 2, 1152921504606000000}};

START_TEST(ticks_become_the_nearest_nanosecond)
{
    const int64_t base = 1800000000000000000;
    struct ticks ticks = ticks_at_rate(conversions[_i].rate, base);
    struct event event = {.time = base + conversions[_i].ticks};
    ticks_convert(&ticks, &(struct events){&event, 1, 1});
    ck_assert_int_eq(event.time, conversions[_i].nanoseconds);
    ck_assert_int_eq(ticks.strayed, conversions[_i].ticks > INT64_MAX / 4);
}
END_TEST

static const struct {
    const char *text;
    int64_t nanoseconds; /* -1 if it is no time. */
} times[] = {{"1.5", 1500000000},
             {"250ms", 250000000},
             {"1800000000.000000001", 1800000000000000001},
             {"2 min", 120000000000},
             {"1e3us", 1000000},
             {"1,5", -1},
             {"-1", -1},
             {"nan", -1},
             {"ms", -1},
             {"1e30", -1}};

START_TEST(times_are_parsed_exactly)
{
    int64_t got = -1;
    const char *expected = parse_duration(times[_i].text, &got);
    ck_assert_int_eq(got, times[_i].nanoseconds);
    ck_assert_int_eq(expected != NULL, got < 0);
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("base");
    TCase *tests = tcase_create("base");
    tcase_add_test(tests, map_agrees_with_an_array);
    tcase_add_loop_test(tests, names_are_made_safe, 0, COUNT_OF(spellings));
    tcase_add_test(tests, names_that_differed_stay_different);
    tcase_add_test(tests, attributes_come_back_as_they_were_stored);
    tcase_add_loop_test(tests, mpi_calls_are_known_by_their_function, 0, COUNT_OF(calls));
    tcase_add_loop_test(tests, whole_numbers_print_as_printf_does, 0, 20);
    tcase_add_loop_test(tests, reals_print_briefly_and_exactly, 0, COUNT_OF(reals));
    tcase_add_loop_test(tests, ticks_become_the_nearest_nanosecond, 0, COUNT_OF(conversions));
    tcase_add_loop_test(tests, times_are_parsed_exactly, 0, COUNT_OF(times));
    suite_add_tcase(suite, tests);
    return suite;
}
