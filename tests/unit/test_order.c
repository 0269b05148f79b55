#include "common/base/sorter.h"
#include "common/order/order.h"
#include "common/order/tournament.h"
#include "tests/unit/suite.h"

enum {
    EVENTS = 5000
};

/* With keys so far apart that they cannot be packed beside the player. */
START_TEST(tournament_orders_by_key_then_player)
{
    size_t players = (size_t)_i * 13 + 1, played = 0, wrong = 0, last = 0;
    uint64_t state = (uint64_t)_i, last_key = 0;
    struct tournament tournament = {0};
    tournament_open(&tournament, players);
    for (size_t i = 0; i < players; i++)
        tournament.keys[i] = test_random(&state, 3);
    for (size_t winner = tournament_start(&tournament); winner != NO_WINNER; played++) {
        uint64_t key = tournament.keys[winner];
        wrong += key < last_key || (key == last_key && winner < last);
        last_key = key;
        last = winner;
        key += test_random(&state, 8) ? test_random(&state, 2) : 1ULL << 61;
        winner = tournament_replay(&tournament, winner, key >> 63 ? KEY_OUT : key);
        winner = winner == NO_WINNER ? tournament_start(&tournament) : winner;
    }
    ck_assert_uint_eq(wrong, 0);
    ck_assert_uint_ge(played, 4 * players);
    for (size_t i = 0; i < players; i++)
        ck_assert_uint_eq(tournament.keys[i], KEY_OUT);
    tournament_free(&tournament);
}
END_TEST

static const size_t run_sizes[] = {1, 7, 100, EVENTS - 1, EVENTS, 2 * (size_t)EVENTS};

static int compare_keys(const void *left, const void *right, void *unused)
{
    (void)unused;
    return COMPARE(((const struct keyed_event *)left)->key, ((const struct keyed_event *)right)->key);
}

START_TEST(sorter_is_stable_in_memory_and_on_disk)
{
    struct diagnostics diagnostics = {0};
    struct sorter *sorter = sorter_open((struct sorting){sizeof(struct keyed_event), run_sizes[_i],
                                                         compare_keys, .diagnostics = &diagnostics});
    uint64_t state = 1;
    for (uint32_t i = 0; i < EVENTS; i++)
        sorter_add(sorter, &(struct keyed_event){(int64_t)test_random(&state, 300) - 150, {.value = i}});
    for (int reading = 0; reading < 2; reading++) {
        struct keyed_event last = {.key = INT64_MIN};
        size_t count = 0, wrong = 0;
        for (const struct keyed_event *next = sorter_first(sorter); next;
             next = sorter_next(sorter), count++) {
            wrong += next->key < last.key || (next->key == last.key && next->event.value <= last.event.value);
            last = *next;
        }
        ck_assert_uint_eq(wrong, 0);
        ck_assert_uint_eq(count, EVENTS);
    }
    sorter_close(sorter);
}
END_TEST

struct file {
    struct event events[EVENTS];
    size_t next;
};

static bool fetch(void *user, struct events *batch)
{
    struct file *file = user;
    for (batch->count = 0; batch->count < 37 && file->next < EVENTS;)
        events_copy(batch, &file->events[file->next++]);
    return batch->count;
}

/* Appends the events in the order that comes out, and returns how many were late. */
static size_t reorder(struct file *file, enum stream_order kind, struct events *all)
{
    struct diagnostics diagnostics = {0};
    struct order *order = order_open(kind, &diagnostics, fetch, file);
    struct events batch = {0};
    size_t late = 0;
    for (; fetch(file, &batch); late += batch.count)
        order_sift(order, &batch);
    file->next = 0;
    for (order_start(order); order_read(order, &batch, 50);)
        for (size_t i = 0; i < batch.count; i++)
            events_copy(all, &batch.items[i]);
    events_free(&batch);
    order_close(order);
    return late;
}

/* `value` is each event's place in the file. _i is how far events stray from their places. */
START_TEST(any_disorder_is_undone_and_ties_keep_their_order)
{
    static struct file file;
    uint64_t state = (uint64_t)_i;
    file.next = 0;
    for (uint32_t i = 0; i < EVENTS; i++) {
        struct event *event = &file.events[i];
        *event = (struct event){i / 3 + test_random(&state, (uint32_t)(1 + _i * _i * _i)),
                                .kind = EVENT_TOUCH, .value = i};
        if (i % 10 == 0) {
            event->kind = EVENT_LINK;
            link_set_times(event, event->time, event->time + test_random(&state, 500));
        }
    }
    struct events all = {0};
    ck_assert_int_eq(reorder(&file, STREAM_BY_TIME, &all) == 0, _i == 0);
    ck_assert_uint_eq(all.count, EVENTS);
    uint64_t sum = 0, wrong = 0;
    struct event last = {0}, last_touch = {.time = -1};
    for (size_t i = 0; i < all.count; last = all.items[i++]) {
        const struct event *event = &all.items[i];
        sum += (uint64_t)event->value * event->value;
        wrong += event->time < last.time;
        if (event->kind == EVENT_TOUCH) {
            wrong += event->time == last_touch.time && event->value < last_touch.value;
            last_touch = *event;
        }
    }
    ck_assert_uint_eq(wrong, 0);
    ck_assert_uint_eq(sum, (EVENTS - 1ULL) * EVENTS * (2 * EVENTS - 1) / 6);
    events_free(&all);
}
END_TEST

START_TEST(each_track_keeps_its_own_order_where_time_steps_back)
{
    static struct file file;
    uint64_t state = 5, next[3] = {0}, wrong = 0;
    for (uint32_t i = 0; i < EVENTS; i++) {
        uint32_t track = test_random(&state, 3);
        file.events[i] =
            (struct event){i + 400 * track + test_random(&state, 20), track, .kind = EVENT_TOUCH, .value = i};
    }
    struct events all = {0};
    ck_assert_uint_gt(reorder(&file, STREAM_BY_TRACK, &all), EVENTS / 2);
    ck_assert_uint_eq(all.count, EVENTS);
    for (size_t i = 0; i < all.count; i++) {
        wrong += all.items[i].value < next[all.items[i].track] ||
                 (i && all.items[i].time + 20 < all.items[i - 1].time);
        next[all.items[i].track] = all.items[i].value + 1;
    }
    ck_assert_uint_eq(wrong, 0);
    events_free(&all);
}
END_TEST

START_TEST(what_is_only_for_the_survey_is_not_kept)
{
    struct diagnostics diagnostics = {0};
    struct order *order = order_open(STREAM_BY_TIME, &diagnostics, fetch, NULL);
    struct events batch = {0};
    events_add(&batch, EVENT_TOUCH, 9, 0, 0);
    events_add(&batch, EVENT_TOUCH, 1, 0, 0)->flags = FLAG_SURVEY;
    events_add(&batch, EVENT_TOUCH, 2, 0, 0);
    order_sift(order, &batch);
    struct late_list late = order_late_list(order);
    ck_assert_int_eq(late.at(late.user, 0)->key, 2);
    ck_assert_ptr_null(late.at(late.user, 1));
    events_free(&batch);
    order_close(order);
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("order");
    TCase *tests = tcase_create("order");
    tcase_add_loop_test(tests, tournament_orders_by_key_then_player, 0, 8);
    tcase_add_loop_test(tests, sorter_is_stable_in_memory_and_on_disk, 0, COUNT_OF(run_sizes));
    tcase_add_loop_test(tests, any_disorder_is_undone_and_ties_keep_their_order, 0, 20);
    tcase_add_test(tests, each_track_keeps_its_own_order_where_time_steps_back);
    tcase_add_test(tests, what_is_only_for_the_survey_is_not_kept);
    suite_add_tcase(suite, tests);
    return suite;
}
