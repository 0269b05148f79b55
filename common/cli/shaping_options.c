#include "common/cli/shaping_options.h"

#include <string.h>

#include "common/base/mem.h"

/* These say where an output goes or how it is made. A report shows the comment in its own place. */
static const char *const passed_over[] = {"output", "format",     "comment",     "commentfile", "quiet",
                                          "jobs",   "index-file", "index-every", "no-index",    "index"};

static bool is_shaping(const struct option_spec *spec)
{
    for (size_t i = 0; i < COUNT_OF(passed_over); i++)
        if (!strcmp(spec->name, passed_over[i]))
            return false;
    return true;
}

static char *quoted_for_shell(const char *word)
{
    static const char plain[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789%+,-./:=@_";
    if (*word && !word[strspn(word, plain)])
        return mem_printf("%s", word);
    char *quoted = mem_zeroed(strlen(word) + 1, sizeof "'\\''"), *at = quoted;
    *at++ = '\'';
    for (; *word; word++) {
        if (*word == '\'')
            at = stpcpy(at, "'\\'");
        *at++ = *word;
    }
    *at = '\'';
    return quoted;
}

void note_shaping_option(struct settings *settings, const struct option_spec *spec, const char *argument)
{
    if (!is_shaping(spec))
        return;
    char *before = settings->shaping_options, *word = spec->argument ? quoted_for_shell(argument) : NULL;
    settings->shaping_options = mem_printf("%s%s--%s%s%s", before ? before : "", before ? " " : "",
                                           spec->name, word ? " " : "", word ? word : "");
    free(before);
    free(word);
}
