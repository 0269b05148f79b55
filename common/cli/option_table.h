/* The options of a command: one table feeds getopt_long, --help and --usage. */
#ifndef TOPAJE_OPTION_TABLE_H
#define TOPAJE_OPTION_TABLE_H

#include "common/cli/command.h"

/* An entry with no name is a heading of the help. */
struct option_table {
    struct option_entry {
        struct option_spec spec;
        void *field;
        bool of_reader;
    } * entries;
    size_t count, capacity;
};

/* Where two options share a name or a letter, the earlier has it. The caller frees `entries`. */
struct option_table option_table_of(struct command *command);

void print_help(struct command *command, FILE *out);
void print_usage(struct command *command, FILE *out);

#endif
