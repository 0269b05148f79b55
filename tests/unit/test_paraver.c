#include <inttypes.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "common/model/collective.h"
#include "paraver2paje/records.h"
#include "tests/unit/suite.h"

extern const struct format paraver_format;

/* Writes plain lines, at least `size` bytes, with numbers of up to `digits` digits. Returns their size. */
static size_t make_lines(char *text, size_t size, uint32_t digits, uint64_t *state, struct numbers *want)
{
    size_t at = 0, count = 0;
    for (want->lines = 0; at < size;) {
        for (uint32_t fields = test_random(state, 16) + 1; fields--; count++) {
            want->values[count] = 0;
            for (uint32_t length = test_random(state, digits) + 1; length--; at++) {
                text[at] = (char)('0' + test_random(state, 10));
                want->values[count] = want->values[count] * 10 + (uint64_t)(text[at] - '0');
            }
            text[at++] = fields ? ':' : '\n';
        }
        want->starts[++want->lines] = (uint16_t)count;
    }
    return at;
}

START_TEST(every_scanner_takes_the_plain_lines_and_no_other)
{
    static const char *const unusual[] = {"\n",      ":1\n",   "1::2\n", "1:2:\n",   "1:-2\n",
                                          "1:2\r\n", "1:2 \n", "1/2\n",  "1:\xb1\n", "1:1234567890123456\n",
                                          "1:2:3"};
    static struct numbers want, got;
    static char padded[NUMBERS_BYTES + 2 * INPUT_PADDING];
    char *text = padded + INPUT_PADDING;
    uint64_t state = 1;
    for (uint32_t round = 0; round < 2000; round++) {
        memset(padded, round % 2 ? '7' : '\n', sizeof padded);
        size_t plain =
            make_lines(text, test_random(&state, round < 50 ? 7000 : 200), round % 15 + 1, &state, &want);
        const char *last = unusual[round % COUNT_OF(unusual)];
        for (size_t i = 0; last[i]; i++)
            text[plain + i] = last[i];
        ck_assert_uint_eq(numbers_scan(&got, (uint8_t *)text, plain + strlen(last), (enum vectors)_i), plain);
        ck_assert(got.lines == want.lines &&
                  !memcmp(got.starts, want.starts, (want.lines + 1) * sizeof *want.starts) &&
                  !memcmp(got.values, want.values, want.starts[want.lines] * sizeof *want.values));
    }
}
END_TEST

struct opened {
    struct diagnostics diagnostics;
    struct files files;
    struct paraver_options options;
    struct reading reading;
    void *reader;
};

/* Takes over the definitions, unless they are NULL. */
static void open_trace(struct opened *opened, const char *const *path, struct defs *defs)
{
    opened->files.diagnostics = &opened->diagnostics;
    opened->reading = (struct reading){path,
                                       1,
                                       &opened->options,
                                       &opened->files,
                                       &opened->diagnostics,
                                       defs ? defs : defs_open(&opened->diagnostics, false),
                                       .needs = NEED_COLLECTIVES};
    opened->reader = paraver_format.open(&opened->reading);
    ck_assert_ptr_nonnull(opened->reader);
}

static void close_trace(struct opened *opened)
{
    paraver_format.close(opened->reader);
    files_free(&opened->files);
    diagnostics_free(&opened->diagnostics);
    free(opened->reading.streams);
}

/* Two broadcasts, the second with a line for each argument; then a long line, and many short ones. */
static void write_trace(char *path)
{
    FILE *file = fdopen(mkstemp(path), "w");
    fputs("#Paraver (1:2):9_ns:1(1):1:2(1:1,1:1),1\nc:1:7:2:1:2\n"
          "2:1:1:1:1:1:50000002:7:50100001:16:50100002:0:50100004:7\n"
          "2:1:1:2:1:2:50000002:7\n2:1:1:2:1:2:50100004:7\n2:1:1:2:1:2:50100002:5\n2:1:1:2:1:2:50100003:1\n"
          "2:1:1:1:1:3",
          file);
    for (int i = 0; i < 7000; i++)
        fprintf(file, ":42000000:%d", i);
    for (int i = 0; i < 3000; i++)
        fprintf(file, "\n2:1:1:1:1:%d:%d:%d", 4 + i, 50000001 + i % 2 * 2, i % 99 ? i % 5 : -1);
    fputs("\n", file);
    fclose(file);
}

START_TEST(collectives_have_their_arguments)
{
    char path[] = "/tmp/topaje-test-XXXXXX";
    write_trace(path);
    struct opened opened = {0};
    open_trace(&opened, &(const char *){path}, NULL);
    unlink(path);
    struct events batch = {0};
    paraver_format.read(opened.reader, 0, &batch, 6); /* Which is reached before the last arguments. */
    char text[128] = "";
    for (size_t i = 0; i < batch.count; i++) {
        struct collective *found = &batch.items[i].collective;
        if (batch.items[i].kind == EVENT_COLLECTIVE)
            snprintf(text + strlen(text), 64, "%s of %u, root %d, %" PRIu64 " and %" PRIu64 " bytes. ",
                     operation_names[found->operation], found->members, (int)found->root, found->sent,
                     found->received);
    }
    ck_assert_str_eq(text, "Bcast of 2, root -1, 16 and 0 bytes. Bcast of 2, root 1, 0 and 5 bytes. ");
    events_free(&batch);
    close_trace(&opened);
    defs_close(opened.reading.defs);
}
END_TEST

/* A digest of the next batch, and of the line that it ends on. */
static uint64_t next_batch(struct opened *opened, bool *more)
{
    struct events batch = {0};
    *more = paraver_format.read(opened->reader, 0, &batch, 100);
    uint64_t sum = lines_number(&((struct paraver *)opened->reader)->lines);
    for (const struct event *event = batch.items; event && event < batch.items + batch.count; event++)
        sum = sum * 31 + (uint64_t)event->time + event->value +
              (event->kind == EVENT_SWITCH ? event->flat.source : event->sample.number.whole);
    events_free(&batch);
    return sum;
}

START_TEST(a_snapshot_gives_the_same_batches)
{
    char name[] = "/tmp/topaje-test-XXXXXX";
    const char *path = name;
    write_trace(name);
    struct opened first = {0}, second = {0};
    struct snapshot saved[64] = {0}, learnt = {0};
    uint64_t sums[COUNT_OF(saved)];
    size_t count = 0;
    open_trace(&first, &path, NULL);
    for (bool more = true; more; count++) {
        paraver_format.snapshot_stream(first.reader, 0, &saved[count]);
        sums[count] = next_batch(&first, &more);
    }
    ck_assert_uint_gt(count, 30);
    paraver_format.snapshot_reader(first.reader, &learnt);
    open_trace(&second, &path, first.reading.defs);
    learnt.loading = true;
    paraver_format.snapshot_reader(second.reader, &learnt);
    for (bool more; count--; free(saved[count].bytes)) {
        saved[count].loading = true;
        paraver_format.snapshot_stream(second.reader, 0, &saved[count]);
        ck_assert_uint_eq(next_batch(&second, &more), sums[count]);
    }
    unlink(path);
    free(learnt.bytes);
    close_trace(&first);
    close_trace(&second);
    defs_close(first.reading.defs);
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("paraver");
    TCase *tests = tcase_create("all");
    tcase_add_loop_test(tests, every_scanner_takes_the_plain_lines_and_no_other, VECTORS_NONE,
                        (int)numbers_best_vectors() + 1);
    tcase_add_test(tests, collectives_have_their_arguments);
    tcase_add_test(tests, a_snapshot_gives_the_same_batches);
    suite_add_tcase(suite, tests);
    return suite;
}
