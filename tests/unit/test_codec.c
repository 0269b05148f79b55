#include <string.h>

#include "common/io/codec.h"
#include "tests/unit/suite.h"

static const char text[] = "one line, one line, one line\n";

static uint32_t crc_of(const uint8_t *bytes, size_t size)
{
    uint32_t crc = UINT32_MAX;
    for (size_t bit = 0; bit < 8 * size; bit++)
        crc = crc >> 1 ^ ((crc ^ bytes[bit / 8] >> bit % 8) & 1 ? 0xedb88320 : 0);
    return ~crc;
}

/* A member whose header has the optional parts that the flags name. Returns its size. */
static size_t write_member(uint8_t *member, uint8_t flags, size_t *header_size)
{
    uint8_t plain[2048], *at = member;
    size_t size = gzip_member((struct span){(uint8_t *)text, sizeof text}, plain);
    at = mempcpy(at, plain, 10);
    member[3] = flags;
    at = mempcpy(at, flags & 1 ? "\3\0x\0z" : "\0", flags & 4 ? 2 + 3 * (flags & 1U) : 0);
    at = mempcpy(at, "name", flags & 8 ? 5 : 0);
    at = mempcpy(at, "comment", flags & 16 ? 8 : 0);
    uint32_t crc = crc_of(member, (size_t)(at - member));
    at = mempcpy(at, (uint8_t[]){(uint8_t)crc, (uint8_t)(crc >> 8)}, flags & 2);
    *header_size = (size_t)(at - member);
    memcpy(at, plain + 10, size - 10);
    return *header_size + size - 10;
}

static bool inflates_in_two_reads(uint8_t *member, size_t size, size_t cut)
{
    uint8_t got[2 * sizeof text];
    struct inflater *inflater = inflater_restart(NULL, false);
    struct span first = {member, cut}, second = {member + cut, size - cut}, out = {got, sizeof got};
    bool whole = inflater_run(inflater, &first, &out) == INFLATED_SOME && !first.size &&
                 inflater_run(inflater, &second, &out) == INFLATED_ALL && !second.size;
    inflater_close(inflater);
    return whole && out.at == got + sizeof text && !memcmp(got, text, sizeof text);
}

START_TEST(a_gzip_member_may_span_two_reads_anywhere)
{
    uint8_t member[256];
    size_t header_size, size = write_member(member, (uint8_t)_i, &header_size);
    for (size_t cut = 1; cut < size; cut++)
        ck_assert_msg(inflates_in_two_reads(member, size, cut), "cut at %zu of %zu", cut, size);
    member[_i & 2 ? header_size - 1 : size - 6] ^= 1; /* The header's CRC, or else that of the data. */
    ck_assert(!inflates_in_two_reads(member, size, 5));
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("codec");
    TCase *tests = tcase_create("codec");
    tcase_add_loop_test(tests, a_gzip_member_may_span_two_reads_anywhere, 0, 32);
    suite_add_tcase(suite, tests);
    return suite;
}
