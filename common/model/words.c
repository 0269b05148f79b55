#include "common/model/words.h"

#include <inttypes.h>
#include <stdio.h>

struct words rank_words(const struct defs *defs, uint32_t id)
{
    const struct process *process = process_at(defs, id);
    struct words words;
    snprintf(words.text, sizeof words.text,
             process->application ? "rank %" PRIu64 " of application %" PRIu32 : "rank %" PRIu64,
             process->rank, process->application + 1);
    return words;
}

struct words time_words(__int128_t nanoseconds)
{
    static const char *const units[] = {"ns", "us", "ms", "s"};
    double amount = (double)nanoseconds;
    size_t unit = 0;
    for (; amount >= 999.5 && unit + 1 < COUNT_OF(units); unit++)
        amount /= 1000;
    struct words words;
    snprintf(words.text, sizeof words.text, "%.*f %s",
             !unit || amount >= 99.95 ? 0
             : amount >= 9.995        ? 1
                                      : 2,
             amount, units[unit]);
    return words;
}

struct words window_words(int64_t from, int64_t to)
{
    const int64_t second = 1000000000;
    struct words words;
    snprintf(words.text, sizeof words.text, "--from %" PRId64 ".%09" PRId64 " --to %" PRId64 ".%09" PRId64,
             from / second, from % second, to / second, to % second);
    return words;
}
