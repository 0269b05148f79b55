/* The events that the rastro reader gives for the fixtures, where no output shows them all. */
#include "common/io/files.h"
#include "common/model/collective.h"
#include "common/model/reader.h"
#include "rst2paje/clock.h"
#include "tests/unit/suite.h"

#include <string.h>

extern const struct format rastro_format;

enum {
    BATCH = 7
};

struct fixture {
    const char *path;
    struct diagnostics diagnostics;
    struct files files;
    struct reading reading;
    void *reader;
};

static void open_fixture(struct fixture *fixture, const char *name, unsigned needs)
{
    *fixture = (struct fixture){.path = mem_printf("tests/fixtures/rastro/%s", name),
                                .files = {.diagnostics = &fixture->diagnostics}};
    fixture->reading = (struct reading){.inputs = &fixture->path,
                                        .input_count = 1,
                                        .options = mem_zeroed(1, rastro_format.options_size),
                                        .files = &fixture->files,
                                        .diagnostics = &fixture->diagnostics,
                                        .defs = defs_open(&fixture->diagnostics, false),
                                        .needs = needs};
    fixture->reader = rastro_format.open(&fixture->reading);
    ck_assert_ptr_nonnull(fixture->reader);
}

static void close_fixture(struct fixture *fixture)
{
    rastro_format.close(fixture->reader);
    ck_assert_uint_eq(fixture->diagnostics.damage_count, 0);
    defs_close(fixture->reading.defs);
    free(fixture->reading.streams);
    free((void *)fixture->reading.options);
    free((void *)fixture->path);
    files_free(&fixture->files);
    diagnostics_free(&fixture->diagnostics);
}

static struct events read_rest(struct fixture *fixture, uint32_t stream)
{
    struct events all = {0};
    while (rastro_format.read(fixture->reader, stream, &all, all.count + BATCH))
        continue;
    return all;
}

/* "operation members root sent received" for each, and a star if it does not block. */
static char *list_collectives(const char *name, uint32_t rank, unsigned needs)
{
    struct fixture fixture;
    open_fixture(&fixture, name, needs);
    struct events all = read_rest(&fixture, rank);
    char *list = NULL;
    size_t size;
    FILE *out = open_memstream(&list, &size);
    for (const struct event *event = all.items; event < all.items + all.count; event++) {
        const struct collective *it = &event->collective;
        if (event->kind != EVENT_COLLECTIVE)
            continue;
        ck_assert(event[1].kind == EVENT_LEAVE && event[1].time == event->time);
        fprintf(out, "%s%s %u %d", it->nonblocking ? "*" : "", operation_names[it->operation], it->members,
                it->root == NONE ? -1 : (int)process_at(fixture.reading.defs, it->root)->rank);
        if (event->flags & FLAG_SIZE)
            fprintf(out, " %d %d", (int)it->sent, (int)it->received);
        fputs(", ", out);
    }
    fclose(out);
    events_free(&all);
    close_fixture(&fixture);
    return list;
}

static const struct {
    const char *fixture;
    uint32_t rank;
    const char *part;
} collectives[] = {
    {"v2-collectives", 1, "Bcast 3 1 8 0, Reduce 3 1 12 12, Scatter 3 1 48 16, Gather 3 1 20 60, Scatterv"},
    {"v2-collectives", 2, "Alltoallw 3 -1 7 12, other 3 -1 4 4, "},
    {"v2-collectives", 1, "Bcast 2 2 0 36, Gather 3 -1 0 0, "},
    {"v2-nonblocking", 0, "*Barrier 3 -1 0 0, *Allreduce 3 -1 24 24, "},
    {"v1-messages", 1, "Bcast 0 0, Scatter 0 0, Gather 0 0, Reduce 0 0, "},
    {"v1-messages", 0, "Bcast 0 0, Scatter 0 0, Gather 0 0, Reduce 0 0, "},
    {"subcomm", 3, "Bcast 0 5, Scatter 0 5, Gather 0 5, Reduce 0 5, Bcast 0 1, "},
};

START_TEST(collectives_have_what_their_version_records)
{
    char *list = list_collectives(collectives[_i].fixture, collectives[_i].rank, NEED_COLLECTIVES);
    ck_assert_msg(strstr(list, collectives[_i].part), "got %s", list);
    free(list);
    list = list_collectives(collectives[_i].fixture, collectives[_i].rank, 0);
    ck_assert_str_eq(list, "");
    free(list);
}
END_TEST

/* Rank 0 of the first has a refused send, so that its blocking ones have requests too. */
START_TEST(each_request_of_a_send_ends_once_and_in_the_right_call)
{
    struct fixture fixture;
    struct map open = {0};
    size_t in_waits = 0;
    open_fixture(&fixture, _i ? "v2-mpi4" : "v2-messages", 0);
    struct events all = read_rest(&fixture, 0);
    const char *call = "";
    for (const struct event *event = all.items; event < all.items + all.count; event++) {
        struct key key = {event->half.request, 0, 0};
        if (event->kind == EVENT_ENTER) {
            call = value_at(fixture.reading.defs, event->value)->name;
        } else if (event->kind == EVENT_SEND) {
            bool blocks = strncmp(call, "MPI_I", 5) != 0 && strncmp(call, "MPI_Start", 9) != 0;
            ck_assert_int_eq(!!(event->flags & FLAG_REQUEST), !_i || !blocks);
            if (event->flags & FLAG_REQUEST)
                map_set(&open, key, blocks);
        } else if (event->kind == EVENT_SEND_CANCEL) {
            map_take(&open, key);
        } else if (event->kind == EVENT_SEND_DONE && map_get(&open, key) != MAP_ABSENT) {
            bool waits = strncmp(call, "MPI_Wait", 8) == 0 || strcmp(call, "MPI_Request_free") == 0;
            ck_assert_uint_eq(map_take(&open, key), !waits);
            in_waits += waits;
        }
    }
    ck_assert_uint_eq(open.count, 0);
    ck_assert_uint_ge(in_waits, 8);
    map_free(&open);
    events_free(&all);
    close_fixture(&fixture);
}
END_TEST

static const char *const snapshot_fixtures[] = {"v2-messages", "v1-messages", "subcomm", "layout-a-2012"};

static bool same_event(const struct event *a, const struct event *b)
{
    /* These two end in padding, whose bytes may be any. */
    size_t size = a->kind == EVENT_COLLECTIVE ? offsetof(struct collective, nonblocking) + 1
                  : a->kind == EVENT_ROOT || a->kind == EVENT_MEMBER
                      ? offsetof(struct group_half, to_root) + 1
                      : sizeof a->half;
    return a->time == b->time && a->kind == b->kind && a->value == b->value && a->flags == b->flags &&
           memcmp(&a->half, &b->half, size) == 0;
}

/* Each is loaded into the stream after it has ended. */
START_TEST(reading_goes_on_from_any_snapshot)
{
    struct fixture fixture;
    struct snapshot saved[64] = {0};
    size_t positions[COUNT_OF(saved)], count = 0;
    struct events all = {0};
    open_fixture(&fixture, snapshot_fixtures[_i], NEED_COLLECTIVES);
    do {
        if (count < COUNT_OF(saved)) {
            positions[count] = all.count;
            rastro_format.snapshot_stream(fixture.reader, 0, &saved[count++]);
        }
    } while (rastro_format.read(fixture.reader, 0, &all, all.count + BATCH));
    ck_assert_uint_gt(count, 4);
    while (count--) {
        saved[count].loading = true;
        rastro_format.snapshot_stream(fixture.reader, 0, &saved[count]);
        struct events rest = read_rest(&fixture, 0);
        size_t same = 0;
        ck_assert_uint_eq(positions[count] + rest.count, all.count);
        for (size_t n = 0; n < rest.count; n++)
            same += same_event(&rest.items[n], &all.items[positions[count] + n]);
        ck_assert_uint_eq(same, rest.count);
        events_free(&rest);
        free(saved[count].bytes);
    }
    events_free(&all);
    close_fixture(&fixture);
}
END_TEST

START_TEST(noisy_samples_of_a_short_run_still_give_the_offset)
{
    const uint64_t second = 1000000000, millisecond = 1000000;
    struct rastro_clock clock = {0};
    struct rastro_sample first = {500 * second, 400 * second};
    struct rastro_sample last = {first.local + 10 * millisecond, first.reference + 6 * millisecond};
    ck_assert(!rastro_clock_fit(&clock, first, last));
    ck_assert(rastro_clock_fit_measured(&clock, first, last));
    ck_assert_int_eq(clock.offset, -100 * (int64_t)second);
    ck_assert(clock.drift == 0);
    last.reference += second;
    ck_assert(!rastro_clock_fit_measured(&clock, first, last));
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("rastro");
    TCase *tests = tcase_create("rastro");
    tcase_add_loop_test(tests, collectives_have_what_their_version_records, 0, COUNT_OF(collectives));
    tcase_add_loop_test(tests, each_request_of_a_send_ends_once_and_in_the_right_call, 0, 2);
    tcase_add_loop_test(tests, reading_goes_on_from_any_snapshot, 0, COUNT_OF(snapshot_fixtures));
    tcase_add_test(tests, noisy_samples_of_a_short_run_still_give_the_offset);
    suite_add_tcase(suite, tests);
    return suite;
}
