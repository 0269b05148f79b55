/* The options as they were given, and the texts of them that reports show and an index keeps. */
#ifndef TOPAJE_OPTION_TEXTS_H
#define TOPAJE_OPTION_TEXTS_H

#include "common/cli/option_table.h"

/* In the order of the command line. Starts zeroed. */
struct given_options {
    struct given_option {
        const struct option_entry *entry;
        const char *argument; /* Or NULL. */
    } * items;
    size_t count, capacity;
};

/* Sets the command's `reader_options`, and its settings' `selection` and `shaping_options`. */
void set_option_texts(struct command *command, const struct given_options *given);

#endif
