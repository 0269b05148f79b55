#include "topaje/detect.h"

#include <string.h>

#include "common/io/input.h"

enum {
    HEAD_BYTES = 64
};

static const struct {
    const char *tool, *suffix; /* Of the file that makes a folder a trace. */
    const char *companions[3];
} formats[] = {
    {"tau2paje", ".trc", {".edf"}},
    {"otf22paje", ".otf2", {".evt"}},
    {"otf2paje", ".otf", {".events", ".events.z"}},
    {"paraver2paje", ".prv", {".pcf", ".row"}},
    {"rst2paje", ".rst", {NULL}},
};

/* A TAU file starts with a record whose parameter is 3, in either byte order and either record size. */
static bool starts_like_tau(const char *head, size_t size)
{
    for (size_t at = 8; at <= 16 && at + 16 <= size; at += 8)
        if (!memcmp(head + at, "\3\0\0\0\0\0\0\0", 8) || !memcmp(head + at, "\0\0\0\0\0\0\0\3", 8))
            return true;
    return false;
}

static const char *by_content(const char *head, size_t size)
{
    const char *text = head;
    scan_literal(&text, "\xef\xbb\xbf");
    scan_blanks(&text);
    if (!strncasecmp(text, "#Paraver", 8))
        return "paraver2paje";
    if (size > 7 && !memcmp(head + 2, "OTF2", 5))
        return "otf22paje";
    if (!memcmp(head, "\x10\x44\xff\xff", 4) || !memcmp(head, "\x10\x44\xfe\xff", 4) ||
        !memcmp(head, "\xff\xff\x44\x10", 4))
        return "rst2paje";
    return strstr(text, " dynamic_trace_events") || starts_like_tau(head, size) ? "tau2paje" : NULL;
}

static const char *by_name(const char *path)
{
    for (size_t i = 0; i < COUNT_OF(formats); i++) {
        bool matches = path_stem(path, formats[i].suffix) >= 0;
        for (const char *const *suffix = formats[i].companions; *suffix; suffix++)
            matches |= path_stem(path, *suffix) >= 0;
        if (matches)
            return formats[i].tool;
    }
    return NULL;
}

static const char *by_listing(const char *folder, const char *preferred)
{
    const char *tool = NULL;
    for (size_t i = 0; i < COUNT_OF(formats) && !(tool && preferred && !strcmp(tool, preferred)); i++) {
        struct paths paths = {0};
        bool is_preferred = preferred && !strcmp(formats[i].tool, preferred);
        if ((!tool || is_preferred) && paths_list(&paths, folder, formats[i].suffix))
            tool = formats[i].tool;
        paths_free(&paths);
    }
    struct paths events = {0};
    tool = tool || !paths_list(&events, folder, ".evt") ? tool : "otf22paje";
    paths_free(&events);
    return tool;
}

const char *detect_tool(struct files *files, const char *path, const char *preferred)
{
    if (path_is_folder(path))
        return by_listing(path, preferred);
    char head[HEAD_BYTES + 1] = "";
    size_t size = 0;
    bool muted = files->diagnostics->muted;
    files->diagnostics->muted = true;
    struct input *input = input_open(files, path, SIZE_MAX);
    if (input) {
        size = input_fill(input, HEAD_BYTES);
        size = MIN(size, HEAD_BYTES);
        memcpy(head, input->at, size);
    }
    input_close(input);
    files->diagnostics->muted = muted;
    const char *tool = by_content(head, size);
    return tool ? tool : by_name(path);
}
