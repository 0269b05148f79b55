/*
 * Runs the tool that it is named after on libFuzzer's input. FUZZ_ARGUMENTS is its command
 * line. The input is cut at form feeds into the files that FUZZ_FILES names, or with none, into option
 * values.
 */
#include <errno.h>
#include <stdbool.h>
#include <string.h>
#include <unistd.h>

#include "common/cli/tool.h"
#include "tests/support/rules.h"
#include "topaje/registry.h"

enum {
    MAX_ARGUMENTS = 64
};

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

struct command_line {
    char *words[MAX_ARGUMENTS + 1], *owned[MAX_ARGUMENTS];
    int count;
};

static void add_word(struct command_line *line, char *word)
{
    line->owned[line->count] = line->words[line->count] = word;
    line->count++;
}

static void add_words(struct command_line *line, const char *text)
{
    for (size_t length; *text; text += length + (text[length] == ' ')) {
        length = strcspn(text, " ");
        add_word(line, mem_printf("%.*s", (int)length, text));
    }
}

static size_t next_part(const uint8_t **data, size_t *size, bool last)
{
    const uint8_t *end = last || !*size ? NULL : memchr(*data, '\f', *size);
    size_t length = end ? (size_t)(end - *data) : *size;
    *data += length + (end != NULL);
    *size -= length + (end != NULL);
    return length;
}

static void write_files(const char *names, const uint8_t *data, size_t size)
{
    struct command_line files = {0};
    add_words(&files, names);
    for (int i = 0; i < files.count; i++) {
        const uint8_t *part = data;
        size_t length = next_part(&data, &size, i + 1 == files.count);
        FILE *file = fopen(files.words[i], "wb");
        if (!file || fwrite(part, 1, length, file) != length || fclose(file))
            abort();
        free(files.words[i]);
    }
}

/* Not --match, whose parser is the C library's, nor the options that name a file. */
static void add_values(struct command_line *line, const uint8_t *data, size_t size)
{
    static const char *const names[] = {"from",         "to",         "slice",     "ranks",
                                        "min-duration", "resolution", "max-depth", "names",
                                        "group",        "comment",    "jobs",      "format"};
    while (size && line->count < MAX_ARGUMENTS / 2) {
        const uint8_t *part = data;
        size_t length = next_part(&data, &size, false);
        if (length)
            add_word(line,
                     mem_printf("--%s=%.*s", names[*part % COUNT_OF(names)], (int)length - 1, part + 1));
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static const char *const variations[] = {"",
                                             "--fix-clocks",
                                             "--from=20% --to=70% --rebase",
                                             "--format=csv",
                                             "--ranks=1",
                                             "--group=host --names=trace",
                                             "--format=summary",
                                             "--min-duration=2us --max-depth=2",
                                             "--format=html",
                                             "--format=json",
                                             "--slice=2/3 --fix-clocks",
                                             "-t"};
    const char *files = getenv("FUZZ_FILES"), *arguments = getenv("FUZZ_ARGUMENTS");
    if (!files || !arguments)
        abort();
    struct command_line line = {0};
    add_words(&line, program_invocation_short_name);
    add_words(&line, "--jobs=1 -O out");
    add_words(&line, arguments);
    const char *variation = variations[size % (COUNT_OF(variations) - (strstr(arguments, ".trc") ? 0 : 1))];
    if (!strstr(line.words[0], "dump") || !strstr(variation, "--format"))
        add_words(&line, variation);
    if (*files)
        write_files(files, data, size);
    else
        add_values(&line, data, size);
    unlink("out");
    int status = tool_main(line.count, line.words, &topaje_registry);
    FILE *out = fopen("out", "r");
    struct tally tally = {0};
    const char *fault = out && ungetc(fgetc(out), out) == '%' ? rules_check(out, &tally) : NULL;
    if (out)
        fclose(out);
    for (int i = 0; i < line.count; i++) {
        if (tally.backward_messages && !strcmp(line.owned[i], "--fix-clocks"))
            fault = "a message still goes backward";
        free(line.owned[i]);
    }
    if (fault || status < 0 || status > 2) {
        printf("status %d, line %zu: %s\n", status, (size_t)tally.line, fault ? fault : "");
        fflush(stdout);
        abort();
    }
    return 0;
}
