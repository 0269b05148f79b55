#include "libaky/settings.h"

#include "libaky/tracer.h"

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
}
