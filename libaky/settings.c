#include "libaky/settings.h"

#include "libaky/tracer.h"

#include <fnmatch.h>
#include <stdlib.h>
#include <string.h>

enum {
    DEFAULT_BUFFER_SIZE = 1 << 20,
    MIN_BUFFER_SIZE = 4096,
    DEFAULT_SAVE_MS = 200,
};

/* Leaves *value alone, and returns false, unless the variable holds a number. */
static bool read_setting(const char *name, uint64_t *value)
{
    const char *text = getenv(name);
    if (!text || !*text)
        return false;
    size_t digits = strspn(text, "0123456789");
    if (text[digits] || digits > 15) {
        fprintf(stderr, "libaky: %s=%s is not a whole number of up to 15 digits; ignoring it\n", name, text);
        return false;
    }
    *value = strtoull(text, NULL, 10);
    return true;
}

static const struct {
    uint16_t type;
    const char *name;
} calls[] = {
#define CALL(type, name) {type, #name},
#include "libaky/calls.def"
#undef CALL
};

/* A reader needs these to see how a run has ended. */
static bool ends_the_run(uint32_t type)
{
    return type == RASTRO_MPI_Finalize || type == RASTRO_MPI_Session_finalize || type == RASTRO_MPI_Abort;
}

static void skip_calls(const char *pattern)
{
    bool found = false;
    for (size_t i = 0; i < sizeof calls / sizeof *calls; i++) {
        bool matches = fnmatch(pattern, calls[i].name, FNM_CASEFOLD) == 0 ||
                       fnmatch(pattern, calls[i].name + strlen("MPI_"), FNM_CASEFOLD) == 0;
        if (matches && !ends_the_run(calls[i].type))
            found = tracer.skipped[calls[i].type] = true;
    }
    if (found)
        tracer.flags |= RASTRO_FLAG_SKIPS_CALLS;
    else
        fprintf(stderr, "libaky: AKY_SKIP: %s is no MPI call that can be left out; ignoring it\n", pattern);
}

static void read_skipped_calls(void)
{
    static const char separators[] = ", \t\r\n";
    const char *text = getenv("AKY_SKIP");
    char *list = text ? strdup(text) : NULL, *rest;
    if (!list)
        return;
    for (const char *name = strtok_r(list, separators, &rest); name; name = strtok_r(NULL, separators, &rest))
        skip_calls(name);
    free(list);
}

static void read_callers(void)
{
    uint64_t levels = 1;
    read_setting("AKY_CALLERS", &levels);
    if (levels > TRACER_MAX_CALLERS)
        fprintf(stderr, "libaky: AKY_CALLERS is at most %d; using that\n", TRACER_MAX_CALLERS);
    tracer.callers = levels > TRACER_MAX_CALLERS ? TRACER_MAX_CALLERS : (uint32_t)levels;
}

void settings_read(void)
{
    uint64_t size = DEFAULT_BUFFER_SIZE;
    /* Whoever sizes the buffer expects no writing until it is full. */
    tracer.save_ms = read_setting("RST_BUFFER_SIZE", &size) ? 0 : DEFAULT_SAVE_MS;
    tracer.buffer_size = size < MIN_BUFFER_SIZE ? MIN_BUFFER_SIZE : (size_t)size;
    read_setting("AKY_SAVE_MS", &tracer.save_ms);
    if (SIMULATED)
        tracer.save_ms = 0;
    uint64_t sync = 1;
    read_setting("AKY_SYNC", &sync);
    tracer.synchronizes = sync != 0;
    read_callers();
    read_skipped_calls();
}
