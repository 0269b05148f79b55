/* From the words of the command line to a command. */
#ifndef TOPAJE_PARSE_COMMAND_H
#define TOPAJE_PARSE_COMMAND_H

#include "common/cli/split_words.h"

/* The words were split for this very command. Wrong usage goes to the diagnostics. */
void parse_command(struct command *command, const struct words *words, struct diagnostics *diagnostics);

#endif
