/* aky.h, and its Fortran names. */
#include "libaky/open_calls.h"
#include "libaky/process.h"

#pragma GCC visibility push(default)
#include "libaky/aky.h"
#pragma GCC visibility pop

enum {
    MAX_PIECES = 9,
    MAX_NAME = MAX_PIECES * RASTRO_MAX_STRING,
};

_Static_assert(MAX_PIECES + 1 <= RECORD_MAX_CODES && 24 + MAX_NAME + MAX_PIECES <= RECORD_MAX,
               "a probe fits");

static void record_probe(uint32_t type, const char *name, size_t length, const double *value)
{
    if (UNLIKELY(!this_thread.stream))
        process_start();
    if (UNLIKELY(this_thread.depth))
        open_calls_end_abandoned(__builtin_frame_address(0));
    struct stream *stream = stream_get();
    if (!stream)
        return;
    length = name ? strnlen(name, length < MAX_NAME ? length : MAX_NAME) : 0;
    uint64_t codes = codes_with_text(value ? RASTRO_D : 0, length);
    uint64_t time = stream_time(stream);
    open_calls_reach(time);
    char *at = put_long_head(stream_reserve(stream), type, codes, time);
    if (value)
        at = mempcpy(at, value, sizeof *value);
    stream_commit(stream, put_text(at, name ? name : "", length));
}

void aky_begin(const char *name)
{
    record_probe(RASTRO_REGION_ENTER, name, MAX_NAME, NULL);
}

void aky_end(const char *name)
{
    record_probe(RASTRO_REGION_LEAVE, name, MAX_NAME, NULL);
}

void aky_counter(const char *name, double value)
{
    record_probe(RASTRO_COUNTER, name, MAX_NAME, &value);
}

/* Fortran pads with blanks, and passes the length last: as an int with some compilers, so that only the
 * low half of the register can be trusted. */
static size_t trimmed(const char *name, size_t length)
{
    length = (uint32_t)length;
    while (length && name[length - 1] == ' ')
        length--;
    return length;
}

EXPORT void aky_begin_(const char *name, size_t length)
{
    record_probe(RASTRO_REGION_ENTER, name, trimmed(name, length), NULL);
}

EXPORT void aky_end_(const char *name, size_t length)
{
    record_probe(RASTRO_REGION_LEAVE, name, trimmed(name, length), NULL);
}

EXPORT void aky_counter_(const char *name, const double *value, size_t length)
{
    record_probe(RASTRO_COUNTER, name, trimmed(name, length), value);
}
