#include "common/cli/split_words.h"

#include <getopt.h>
#include <string.h>
#include <unistd.h>

enum {
    LONG_ONLY = 256
};

static void fill_getopt_tables(const struct option_table *table, struct option *longs, char *letters)
{
    *letters++ = ':';
    for (size_t i = 0; i < table->count; i++) {
        const struct option_spec *spec = &table->entries[i].spec;
        if (spec->name)
            *longs++ = (struct option){spec->name, spec->argument != NULL, NULL, LONG_ONLY + (int)i};
        if (!spec->letter || spec->letter == '?') /* To getopt, -? is what an unknown option becomes. */
            continue;
        *letters++ = spec->letter;
        if (spec->argument)
            *letters++ = ':';
    }
}

static const struct option_entry *entry_of_code(const struct option_table *table, int code)
{
    for (size_t i = 0; i < table->count; i++)
        if (code == LONG_ONLY + (int)i || (code && code == table->entries[i].spec.letter))
            return &table->entries[i];
    return NULL;
}

static char *describe_fault(const struct option_table *table, int code, const char *word)
{
    const struct option_entry *entry = entry_of_code(table, optopt);
    if (entry)
        return mem_printf("--%s %s", entry->spec.name, code == ':' ? "needs a value" : "takes no value");
    return optopt ? mem_printf("unknown option -%c", optopt)
                  : mem_printf("unknown or ambiguous option %s", word);
}

/* A writer's own program is a filter, unless it is asked about itself or its options are wrong. */
static bool implies_standard_input(const struct command *command, const struct words *words)
{
    for (size_t i = 0; i < words->option_count; i++) {
        const void *field = words->options[i].entry->field;
        if (field == &command->help || field == &command->usage || field == &command->version)
            return false;
    }
    return command->writer && !words->operand_count && !words->fault && !isatty(STDIN_FILENO);
}

struct words split_words(struct command *command, int argc, char **argv)
{
    struct words words = {.table = option_table_of(command)};
    struct option *longs = mem_zeroed(words.table.count + 1, sizeof *longs);
    char *letters = mem_zeroed(words.table.count + 1, 2);
    fill_getopt_tables(&words.table, longs, letters);
    /* getopt_long() moves the operands to the end of this copy. */
    char **copy = memcpy(mem_zeroed((size_t)argc + 1, sizeof *copy), argv, (size_t)argc * sizeof *copy);
    optind = 0;
    for (int code; (optopt = 0, code = getopt_long(argc, copy, letters, longs, NULL)) != -1;) {
        const struct option_entry *entry =
            code == ':' || (code == '?' && optopt != '?') ? NULL : entry_of_code(&words.table, code);
        if (!entry) {
            words.fault = words.fault ? words.fault : describe_fault(&words.table, code, copy[optind - 1]);
            continue;
        }
        GROW_TO(words.options, words.option_capacity, words.option_count);
        words.options[words.option_count++] =
            (struct given_option){entry, entry->spec.argument ? optarg : NULL};
        if (code == 'o' && entry->field == &command->settings.only_mpi &&
            text_ends_with(copy[optind - 1], "o"))
            words.after_only_mpi = copy[optind];
    }
    words.operand_count = (size_t)(argc - optind);
    words.operands = memmove(copy, copy + optind, words.operand_count * sizeof *copy);
    if (implies_standard_input(command, &words))
        words.operands[words.operand_count++] = "-";
    free(letters);
    free(longs);
    return words;
}

void words_free(struct words *words)
{
    free(words->table.entries);
    free(words->options);
    free(words->operands);
    free(words->fault);
}
