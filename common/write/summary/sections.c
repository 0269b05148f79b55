#include "common/write/summary/sections.h"

#include <string.h>

void summary_put_text(const struct summary *summary, const char *before, const char *text, size_t length,
                      const char *after)
{
    char *printable = text_printable(text, length, SIZE_MAX);
    output_text(summary->output, before);
    output_text(summary->output, printable);
    output_text(summary->output, after);
    free(printable);
}

void summary_put_name(const struct summary *summary, const char *before, const char *name, const char *after)
{
    summary_put_text(summary, before, name, strlen(name), after);
}
