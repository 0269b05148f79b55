#include "common/cli/command.h"

#include <string.h>

static bool is_named(const char *name, const char *program)
{
    return name && !strcmp(name, program);
}

void command_open(struct command *command, const struct registry *registry, const char *program)
{
    *command = (struct command){.registry = registry};
    command->writer_options = mem_zeroed(registry->writer_count, sizeof(void *));
    size_t options_size = 0;
    for (size_t i = 0; i < registry->format_count; i++) {
        const struct format *format = registry->formats[i];
        options_size = MAX(options_size, format->options_size);
        if (is_named(format->tool, program) || is_named(format->alias, program))
            command->format = format;
    }
    command->options = mem_zeroed(1, options_size);
    for (size_t i = 0; i < registry->writer_count; i++) {
        command->writer_options[i] = mem_zeroed(1, registry->writers[i]->options_size);
        if (is_named(registry->writers[i]->tool, program))
            command->writer = registry->writers[i];
    }
}

const char *command_tool(const struct command *command)
{
    return command->writer ? command->writer->tool : command->format ? command->format->tool : "topaje";
}

void *command_writer_options(const struct command *command, const struct writer *writer)
{
    size_t index = 0;
    while (command->registry->writers[index] != writer)
        index++;
    return command->writer_options[index];
}

void command_free(struct command *command)
{
    if (command->format && command->format->free_options)
        command->format->free_options(command->options);
    for (size_t i = 0; i < command->registry->writer_count; i++)
        free(command->writer_options[i]);
    free(command->writer_options);
    free(command->options);
    free(command->outputs);
    free(command->format_choices);
    free(command->inputs);
    free(command->reader_options);
    settings_free(&command->settings);
}
