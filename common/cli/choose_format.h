/* Parses the command line with the options of the format that its inputs are in, and checks those inputs. */
#ifndef TOPAJE_CHOOSE_FORMAT_H
#define TOPAJE_CHOOSE_FORMAT_H

#include "common/cli/command.h"
#include "common/io/files.h"

/* The command has no format only if the run is refused, or it asks for help or the version. */
void parse_and_choose_format(struct command *command, const struct registry *registry, int argc, char **argv,
                             struct files *files);

#endif
