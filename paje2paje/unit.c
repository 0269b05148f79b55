/* The unit of a file's times. Paje does not name one, so the user states it, or it follows from the tracer.
 */
#include "paje2paje/trace.h"

static const struct flaw_kind flaw_finer_than_nanosecond = {
    .what = "times finer than a nanosecond",
    .advice = "they are rounded to one; --time-unit=s keeps all nine decimals of the file's numbers",
    .harmless = true};

enum {
    MILLISECOND = 1000000
};

const char *parse_time_unit(const char *text, void *field)
{
    static const char *const names[] = {"ns", "us", "ms", "s"};
    int64_t unit = 1;
    for (size_t i = 0; i < COUNT_OF(names); i++, unit *= 1000) {
        if (!strcmp(text, names[i])) {
            *(int64_t *)field = unit;
            return NULL;
        }
    }
    return "s, ms, us or ns";
}

/* StarPU is known by the names of its types, which a cut that topaje has written keeps too. */
static bool is_starpu(struct input *input)
{
    size_t size = input_fill(input, PROBE_BYTES);
    static const char *const names[] = {"\"MPI Program\"", "\"Memory Node\"", "\"Scheduler State\""};
    bool found[COUNT_OF(names)];
    for (size_t i = 0; i < COUNT_OF(names); i++)
        found[i] = memmem(input->at, MIN(size, PROBE_BYTES), names[i], strlen(names[i]));
    return found[0] && (found[1] || found[2]);
}

void choose_time_unit(struct trace *trace)
{
    const struct paje_options *options = trace->reading->options;
    int64_t unit = options->time_unit        ? options->time_unit
                   : is_starpu(trace->input) ? MILLISECOND
                                             : BILLIONTHS;
    if (!trace->defs->sealed)
        trace->defs->time_unit = unit;
    trace->billionths_per_tick = BILLIONTHS / unit;
}

bool read_time(struct trace *trace, struct word word, int64_t *time)
{
    int decimals = 0;
    for (int64_t unit = trace->defs->time_unit; unit > 1; unit /= 10)
        decimals++;
    if (!word_to_any_time(word, decimals, time)) {
        struct number number;
        if (word_to_number(word, &number))
            input_line_damage(trace->input, "the time %.*s is not within %.0f of 0, which is the limit",
                              WORD_SHOWN(word), (double)(FARTHEST_TIME * trace->billionths_per_tick));
        else
            input_line_damage(trace->input, "the time '%.*s' is not a number", WORD_SHOWN(word));
        return false;
    }
    int64_t billionths;
    if (word_to_any_time(word, 9, &billionths) && billionths % trace->billionths_per_tick)
        diagnostics_flaw(trace->reading->diagnostics, &flaw_finer_than_nanosecond, 1);
    return true;
}
