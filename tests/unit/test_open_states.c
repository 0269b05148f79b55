/* The follower of open states, and the call paths that it gives. */
#include <stdio.h>
#include <string.h>

#include "common/model/call_paths.h"
#include "tests/unit/suite.h"

static struct diagnostics diagnostics;
static struct defs *defs;
static struct call_paths *paths;
static struct open_states states;

static void set_up(void)
{
    defs = defs_open(&diagnostics, false);
    paths = call_paths_open(defs);
    states = (struct open_states){0};
}

static void tear_down(void)
{
    open_states_free(&states);
    call_paths_close(paths);
    defs_close(defs);
}

static uint32_t enter_from(uint32_t site, uint32_t track, int64_t time, const char *name)
{
    struct event event = {time, track, defs_value(defs, MAIN_TYPE, name), EVENT_ENTER, .flags = FLAG_SITE};
    event.state.site = site;
    return call_paths_enter(paths, &states, &event)->path;
}

static uint32_t enter(uint32_t track, int64_t time, const char *name)
{
    return enter_from(NO_SITE, track, time, name);
}

static struct closed_state leave(uint32_t track, int64_t time)
{
    return open_states_leave(&states, &(struct event){time, track, NONE, .kind = EVENT_LEAVE});
}

static const struct call_path *frame_of(uint32_t path)
{
    return &paths->items[path];
}

static void assert_path(uint32_t path, const char *expected)
{
    char *text = mem_printf("%s", paths->items[path].name);
    while ((path = paths->items[path].parent) != EMPTY_PATH) {
        char *longer = mem_printf("%s;%s", paths->items[path].name, text);
        free(text);
        text = longer;
    }
    ck_assert_str_eq(text, expected);
    free(text);
}

START_TEST(a_closed_state_has_its_start_depth_exclusive_time_and_path)
{
    enter(0, 10, "main");
    enter(5, 11, "main");
    enter(0, 20, "solve");
    enter(0, 25, "MPI_Recv");
    struct closed_state call = leave(0, 32);
    ck_assert(call.start == 25 && call.duration == 7 && call.exclusive == 7 && call.depth == 2);
    assert_path(call.state->path, "main;solve;MPI_Recv");
    ck_assert_int_eq(leave(0, 40).exclusive, 13);
    enter(0, 50, "solve");
    ck_assert_int_eq(leave(0, 51).exclusive, 1);
    struct closed_state outer = leave(0, 100);
    ck_assert(outer.start == 10 && outer.exclusive == 69 && outer.depth == 0);
    ck_assert_uint_eq(leave(5, 12).state->path, outer.state->path);
}
END_TEST

START_TEST(callers_are_frames_above_their_call)
{
    uint32_t in_main = defs_site(defs, "main", "a.c", 9, NO_SITE);
    uint32_t first = enter_from(defs_site(defs, "halo", "a.c", 3, in_main), 0, 0, "MPI_Recv");
    assert_path(first, "main;halo;MPI_Recv");
    ck_assert_uint_eq(enter_from(defs_site(defs, "halo", "a.c", 4, in_main), 1, 0, "MPI_Recv"), first);
    enter(2, 0, "main");
    ck_assert_uint_eq(enter_from(defs_site(defs, "halo", "a.c", 3, in_main), 2, 0, "MPI_Recv"), first);
    enter(3, 0, "main");
    enter(3, 0, "parallel");
    assert_path(enter_from(in_main, 3, 0, "MPI_Send"), "main;parallel;MPI_Send");
}
END_TEST

START_TEST(one_frame_stands_for_what_is_too_deep)
{
    for (uint32_t depth = 1; depth <= LIMIT_PATH_FRAMES; depth++)
        ck_assert_str_eq(frame_of(enter(0, 0, "f"))->name, "f");
    uint32_t cut = enter(0, 0, "f");
    ck_assert_str_eq(paths->items[cut].name, OTHER_CALLS);
    ck_assert_uint_eq(enter(0, 0, "g"), cut);
}
END_TEST

START_TEST(known_paths_stay_exact_past_the_limit)
{
    uint32_t known = enter(0, 0, "main");
    for (uint32_t i = 1; i <= LIMIT_PATHS + 9; i++) {
        char name[16];
        snprintf(name, sizeof name, "f%u", i);
        if (frame_of(enter(0, 0, name))->cut != (i >= LIMIT_PATHS))
            ck_abort_msg("the limit is not at path %u", i);
        leave(0, 0);
    }
    assert_path(enter(0, 0, "new"), "main;" OTHER_CALLS);
    ck_assert_uint_eq(enter(1, 0, "main"), known);
    assert_path(enter(1, 0, "f1"), "main;f1");
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("open states");
    TCase *tests = tcase_create("open states");
    tcase_add_checked_fixture(tests, set_up, tear_down);
    tcase_add_test(tests, a_closed_state_has_its_start_depth_exclusive_time_and_path);
    tcase_add_test(tests, callers_are_frames_above_their_call);
    tcase_add_test(tests, one_frame_stands_for_what_is_too_deep);
    tcase_add_test(tests, known_paths_stay_exact_past_the_limit);
    suite_add_tcase(suite, tests);
    return suite;
}
