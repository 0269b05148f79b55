/* The words of a command line, told apart into options and operands. No option's value is looked at yet. */
#ifndef TOPAJE_SPLIT_WORDS_H
#define TOPAJE_SPLIT_WORDS_H

#include "common/cli/option_table.h"

struct words {
    struct option_table table;
    struct given_option {
        const struct option_entry *entry;
        const char *argument; /* Or NULL. */
    } * options;              /* In the order of the command line. */
    size_t option_count, option_capacity;
    const char **operands; /* Words of argv, or the "-" that a filter implies. */
    size_t operand_count;
    char *fault;                /* About the first word that is no option of the command; or NULL. */
    const char *after_only_mpi; /* The word that followed a -o, or NULL. */
};

/* Goes by the options that the command's format and writers have. The command is not changed. */
struct words split_words(struct command *command, int argc, char **argv);
void words_free(struct words *words);

#endif
