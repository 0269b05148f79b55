/* From -O and --format to a writer for each output. */
#ifndef TOPAJE_OUTPUT_REQUESTS_H
#define TOPAJE_OUTPUT_REQUESTS_H

#include "common/cli/command.h"

/* Their field is the struct command. A --format goes with the -O after it, or else with the one before. */
option_parser parse_output, parse_format;

/* When all options are parsed: gives every output its writer. */
void choose_writers(struct command *command, struct diagnostics *diagnostics);
/* The writer that has this name, or NULL. */
const struct writer *writer_named(const struct registry *registry, const char *name);
/* Whether --max-size applies to the writer: its output has every event. */
bool can_be_thinned(const struct writer *writer);
/* "paje, csv or html", for the caller to free. */
char *writer_names(const struct registry *registry);
/* If the output's name promises a packing that it will not have: a warning, for the caller to free. Else
 * NULL. */
char *output_name_warning(const struct output_request *request);

#endif
