#include "common/cli/option_texts.h"

#include <string.h>

#include "common/io/files.h"

/* The option's part of one text, for the caller to free; NULL if that text leaves it out. */
typedef char *option_speller(const struct option_entry *entry, const char *argument);

/* A file stands for itself by its size and time, so that it may be named from any folder. */
static char *as_reader_option(const struct option_entry *entry, const char *argument)
{
    struct stat file;
    if (!entry->of_reader)
        return NULL;
    if (entry->spec.parse != parse_path || stat(argument, &file))
        return mem_printf("--%s=%s\n", entry->spec.name, argument ? argument : "");
    return mem_printf("--%s %jd %jd.%ld\n", entry->spec.name, (intmax_t)file.st_size,
                      (intmax_t)file.st_ctim.tv_sec, file.st_ctim.tv_nsec);
}

static char *as_selection(const struct option_entry *entry, const char *argument)
{
    if (!entry->spec.selects)
        return NULL;
    return mem_printf("--%s%s%s", entry->spec.name, argument ? "=" : "", argument ? argument : "");
}

/* As it would be typed in a shell. A page is sent to others, so a file is named without its folders. */
static char *as_shaping_option(const struct option_entry *entry, const char *argument)
{
    static const char plain[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789%+,-./:=@_";
    const char *name = entry->spec.name;
    if (entry->spec.incidental)
        return NULL;
    if (argument && entry->spec.parse == parse_path)
        argument = path_base(argument);
    if (!argument || (*argument && !argument[strspn(argument, plain)]))
        return mem_printf("--%s%s%s", name, argument ? " " : "", argument ? argument : "");
    char *quoted = mem_zeroed(strlen(name) + strlen(argument) + 2, sizeof "'\\''");
    char *at = quoted + sprintf(quoted, "--%s '", name);
    for (; *argument; *at++ = *argument++)
        if (*argument == '\'')
            at = stpcpy(at, "'\\'");
    *at = '\'';
    return quoted;
}

static int compare_words(const void *left, const void *right)
{
    return strcmp(*(char *const *)left, *(char *const *)right);
}

/* NULL if the text has no option. If it is `sorted`, the order in which they were given does not matter. */
static char *join(const struct words *given, option_speller *spell, bool sorted)
{
    char **words = mem_zeroed(given->option_count, sizeof *words), *text = NULL;
    size_t count = 0;
    for (size_t i = 0; i < given->option_count; i++)
        if ((words[count] = spell(given->options[i].entry, given->options[i].argument)))
            count++;
    if (sorted)
        qsort(words, count, sizeof *words, compare_words);
    for (size_t i = 0; i < count; i++) {
        char *longer = mem_printf("%s%s%s", i ? text : "", i ? " " : "", words[i]);
        free(words[i]);
        free(text);
        text = longer;
    }
    free(words);
    return text;
}

void set_option_texts(struct command *command, const struct words *given)
{
    command->reader_options = join(given, as_reader_option, false);
    command->settings.selection = join(given, as_selection, true);
    command->settings.shaping_options = join(given, as_shaping_option, false);
}
