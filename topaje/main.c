/* Finds the input among the arguments, and hands them all to the tool that reads it. */
#include <errno.h>
#include <limits.h>
#include <string.h>
#include <unistd.h>

#include "common/cli/command.h"
#include "common/cli/console.h"
#include "topaje/detect.h"

static const struct format any_format = {
    .tool = "topaje",
    .inputs = "INPUT...",
    .summary = "Converts a TAU, OTF2, OTF, Paraver or rastro trace, with the tool that reads it:\n"
               "tau2paje, otf22paje, otf2paje, paraver2paje or rst2paje. Their own options\n"
               "work here too.",
};

/* Which options take a value depends on the tool, but the value of a common one is surely no input. */
static const char *choose_tool(int argc, char **argv, struct files *files)
{
    const char *tool = NULL, *chosen_by = NULL, *unknown = NULL;
    bool options = true;
    for (int i = 1; i < argc; i++) {
        if (options && argv[i][0] == '-' && argv[i][1]) {
            options = strcmp(argv[i], "--") != 0;
            i += options && command_takes_value(&any_format, argv[i]);
            continue;
        }
        const char *found = detect_tool(files, argv[i], tool);
        if (found && tool && strcmp(found, tool) != 0)
            diagnostics_usage(files->diagnostics,
                              "%s and %s are in different formats; convert one trace at a time",
                              path_shown(chosen_by), path_shown(argv[i]));
        *(found ? &chosen_by : &unknown) = argv[i];
        tool = found ? found : tool;
    }
    if (!tool && !unknown)
        diagnostics_usage(files->diagnostics, "no input; expected a trace's files or their folder");
    else if (!tool && strcmp(unknown, "-") != 0 && files_check(files, unknown) < 0)
        diagnostics_refuse(files->diagnostics, "%s: %s", unknown, strerror(errno));
    else if (!tool)
        diagnostics_refuse(files->diagnostics, "%s: not a TAU, OTF2, OTF, Paraver or rastro trace%s",
                           path_shown(unknown),
                           path_is_folder(unknown) ? "; name the very folder that holds its files" : "");
    return tool;
}

/* A pipe has been read to know its format, so the tool gets the copy in its place. */
static void hand_over_pipes(int argc, char **argv, struct files *files, struct paths *names)
{
    for (const struct spool *spool = files->spools; spool && spool < files->spools + files->spool_count;
         spool++) {
        lseek(spool->descriptor, 0, SEEK_SET);
        if (!strcmp(spool->path, "-")) {
            dup2(spool->descriptor, STDIN_FILENO);
            continue;
        }
        char *name = mem_printf("/dev/fd/%d", dup(spool->descriptor));
        paths_add(names, name);
        free(name);
        for (int i = 1; i < argc; i++)
            if (!strcmp(argv[i], spool->path))
                argv[i] = names->items[names->count - 1];
    }
}

/* Returns only if it cannot. */
static void run_sibling(const char *tool, char **argv, struct diagnostics *diagnostics)
{
    char self[PATH_MAX] = "";
    int folder = readlink("/proc/self/exe", self, sizeof self - 1) > 0 ? (int)(path_base(self) - self) : 0;
    argv[0] = mem_printf("%.*s%s", folder, self, tool);
    execvp(argv[0], argv);
    diagnostics_refuse(diagnostics, "this trace needs %s: %s", argv[0], strerror(errno));
    free(argv[0]);
}

static bool asks_about(int argc, char **argv)
{
    struct command command = {0};
    struct diagnostics diagnostics = {0};
    if (argc == 2)
        command_parse(&command, &any_format, argc, argv, &diagnostics);
    bool about = command.help || command.usage || command.version;
    command_free(&command, &any_format);
    diagnostics_free(&diagnostics);
    return about;
}

int main(int argc, char **argv)
{
    if (asks_about(argc, argv))
        return tool_main(argc, argv, &any_format, detect_tool);
    struct diagnostics diagnostics = {0};
    struct files files = {.diagnostics = &diagnostics};
    struct paths names = {0};
    const char *tool = choose_tool(argc, argv, &files);
    if (tool && !diagnostics.refusal) {
        hand_over_pipes(argc, argv, &files, &names);
        run_sibling(tool, argv, &diagnostics);
    }
    struct console console = console_open(any_format.tool, false);
    console_diagnostics(&console, &diagnostics);
    int status = diagnostics.usage ? 2 : 1;
    paths_free(&names);
    files_free(&files);
    diagnostics_free(&diagnostics);
    return status;
}
