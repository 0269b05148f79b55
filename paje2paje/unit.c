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

static bool head_has(struct input *input, const char *text)
{
    size_t size = input_fill(input, PROBE_BYTES);
    return memmem(input->at, MIN(size, PROBE_BYTES), text, strlen(text));
}

/* A tracer is known by the names of its types and containers, which a cut that topaje has written keeps too.
 */
static enum tracer find_tracer(struct input *input)
{
    if (head_has(input, "\"MPI Program\"") &&
        (head_has(input, "\"Memory Node\"") || head_has(input, "\"Scheduler State\"")))
        return TRACER_STARPU;
    if (head_has(input, "Thread state") && (head_has(input, "EZTrace Flush") || head_has(input, "_T#")))
        return TRACER_EZTRACE;
    return TRACER_OTHER;
}

void choose_time_unit(struct trace *trace)
{
    const struct paje_options *options = trace->reading->options;
    trace->tracer = find_tracer(trace->input);
    int64_t unit = options->time_unit              ? options->time_unit
                   : trace->tracer == TRACER_OTHER ? BILLIONTHS
                                                   : MILLISECOND;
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
