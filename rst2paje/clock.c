#include "rst2paje/clock.h"

#include <string.h>

#include "common/base/limits.h"
#include "common/base/scan.h"
#include "common/io/input.h"

/* With these bounds, a corrected time fits in 63 bits. */
#define MAX_OFFSET (INT64_C(1) << 61)
#define MAX_DRIFT 0.25
/* In nanoseconds: how far off a busy machine can make a sample. */
#define MAX_SAMPLE_ERROR 100000000

bool rastro_clock_fit(struct rastro_clock *clock, struct rastro_sample first, struct rastro_sample last)
{
    if ((first.local | first.reference | last.local | last.reference) >> 62)
        return false;
    int64_t offset = (int64_t)first.reference - (int64_t)first.local;
    int64_t span = (int64_t)last.local - (int64_t)first.local;
    int64_t gained = (int64_t)last.reference - (int64_t)first.reference - span;
    double drift = span ? (double)gained / (double)span : 0;
    if (offset > MAX_OFFSET || offset < -MAX_OFFSET || drift > MAX_DRIFT || drift < -MAX_DRIFT)
        return false;
    *clock = (struct rastro_clock){(int64_t)first.local, offset, drift};
    return true;
}

bool rastro_clock_fit_measured(struct rastro_clock *clock, struct rastro_sample first,
                               struct rastro_sample last)
{
    uint64_t gained = (last.reference - first.reference) - (last.local - first.local);
    return rastro_clock_fit(clock, first, last) ||
           (MIN(gained, -gained) <= MAX_SAMPLE_ERROR && rastro_clock_fit(clock, first, first));
}

static struct rastro_sync_host *add_host(struct rastro_sync *sync, const char *name, size_t length)
{
    struct key key = key_of_text(0, name, length);
    uint64_t index = map_get(&sync->index, key);
    if (index == MAP_ABSENT) {
        index = sync->count++;
        GROW_TO(sync->hosts, sync->capacity, index);
        map_set(&sync->index, key, index);
    }
    return &sync->hosts[index];
}

/* Returns what is wrong with the line, or NULL. */
static const char *add_line(struct rastro_sync *sync, const char *line)
{
    const char *reference, *name;
    struct rastro_sample sample;
    size_t reference_length = scan_word(&line, &reference);
    size_t length = scan_unsigned(&line, &sample.reference) ? scan_word(&line, &name) : 0;
    if (!length || !scan_unsigned(&line, &sample.local) || *line)
        return "expected REFERENCE_HOST TIME HOST TIME, as rastro_timesync prints";
    if (sync->count >= LIMIT_TRACKS)
        return "too many hosts";
    add_host(sync, reference, reference_length);
    if (length == reference_length && memcmp(name, reference, length) == 0)
        return NULL;
    struct rastro_sync_host *host = add_host(sync, name, length);
    struct rastro_sample first = host->sampled ? host->first : sample;
    struct rastro_clock clock;
    if (!rastro_clock_fit(&clock, first, sample))
        return "no real clock gives these times; are the lines all from one run?";
    *host = (struct rastro_sync_host){first, sample, true};
    return NULL;
}

bool rastro_sync_read(struct rastro_sync *sync, struct files *files, const char *path)
{
    struct input *input = input_open(files, path, 1);
    if (!input)
        return false;
    for (const char *line; (line = input_line(input));) {
        scan_blanks(&line);
        if (*line != '#')
            input_check_last_number(input, line);
        const char *fault = *line && *line != '#' ? add_line(sync, line) : NULL;
        if (fault)
            input_line_damage(input, "%s", fault);
    }
    input_close(input);
    return true;
}

const struct rastro_sync_host *rastro_sync_find(const struct rastro_sync *sync, const char *host)
{
    uint64_t index = map_get(&sync->index, key_of_text(0, host, strlen(host)));
    return index == MAP_ABSENT ? NULL : &sync->hosts[index];
}

void rastro_sync_free(struct rastro_sync *sync)
{
    map_free(&sync->index);
    free(sync->hosts);
}
