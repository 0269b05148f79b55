/* The texts of the given options that reports show and an index keeps. */
#ifndef TOPAJE_OPTION_TEXTS_H
#define TOPAJE_OPTION_TEXTS_H

#include "common/cli/split_words.h"

/* Sets the command's `reader_options`, and its settings' `selection` and `shaping_options`. */
void set_option_texts(struct command *command, const struct words *given);

#endif
