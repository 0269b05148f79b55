/* The command line: one table of options feeds getopt_long, --help and --usage. */
#ifndef TOPAJE_COMMAND_H
#define TOPAJE_COMMAND_H

#include "common/model/reader.h"

/* Starts zeroed. */
struct command {
    struct settings settings;
    void *options; /* The format's own. */
    const char *const *inputs;
    size_t input_count;
    const char *after_only_mpi; /* The argument that followed a -o. */
    bool help, usage, version;
};

/* Wrong usage goes to the diagnostics. May reorder argv. */
void command_parse(struct command *command, const struct format *format, int argc, char **argv,
                   struct diagnostics *diagnostics);
/* Whether the word is exactly an option of the format's, whose value is the next word. */
bool command_takes_value(const struct format *format, const char *word);
void command_print_help(const struct format *format, FILE *out);
void command_print_usage(const struct format *format, FILE *out);
void command_free(struct command *command, const struct format *format);

#endif
