/* The command line, parsed. */
#ifndef TOPAJE_COMMAND_H
#define TOPAJE_COMMAND_H

#include "common/model/registry.h"

struct output_request {
    const char *path;            /* NULL for standard output. */
    const struct writer *writer; /* NULL until the parsing ends, unless --format gave it. */
};

struct command {
    const struct registry *registry;
    const struct format *format; /* Whose options count; NULL for none. */
    const struct writer *writer; /* The only one, if the program has its name; else NULL. */

    struct settings settings;
    void *options;         /* The format's own, with room for those of any format. */
    void **writer_options; /* For each of the registry's writers. */
    const char **inputs;
    size_t input_count;
    struct output_request *outputs; /* At least one. */
    size_t output_count, output_capacity;
    const char *listing;  /* The name of an option that prints a list in place of a conversion, or NULL. */
    char *reader_options; /* See struct job. */
    bool help, usage, version;

    const struct writer *next_writer; /* Of a --format that waits for its -O. */
    char *format_choices;
};

/* Makes a command with no options yet. A program that has the name of a reader or a writer keeps to it. */
void command_open(struct command *command, const struct registry *registry, const char *program);
/* The name that the program goes by in messages. */
const char *command_tool(const struct command *command);
void *command_writer_options(const struct command *command, const struct writer *writer);
void command_free(struct command *command);

#endif
