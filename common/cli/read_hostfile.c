#include "common/cli/read_hostfile.h"

#include <arpa/inet.h>
#include <inttypes.h>
#include <string.h>

#include "common/base/limits.h"
#include "common/base/scan.h"
#include "common/io/input.h"

static bool parse_slots(const char *text, uint64_t *slots)
{
    return scan_unsigned(&text, slots) && *slots <= LIMIT_TRACKS && strchr(" \t:", *text);
}

/* Open MPI's words after the name. Any other KEY=VALUE is no business of ours. */
static bool parse_line_words(const char *line, uint64_t *slots)
{
    bool given = false;
    const char *word;
    for (size_t length; (length = scan_word(&line, &word));) {
        bool exact =
            scan_literal(&word, "slots=") || scan_literal(&word, "cpu=") || scan_literal(&word, "count=");
        bool most = !given && (scan_literal(&word, "max-slots=") || scan_literal(&word, "max_slots="));
        if (exact || most ? !parse_slots(word, slots) : !memchr(word, '=', length))
            return false;
        given |= exact;
    }
    return true;
}

static bool is_ipv6(const char *name, size_t length)
{
    struct in6_addr address;
    char *text = mem_printf("%.*s", (int)length, name);
    bool is = inet_pton(AF_INET6, text, &address) == 1;
    free(text);
    return is;
}

static bool add_line(struct hostfile *hostfile, const char *line)
{
    const char *name;
    size_t length = scan_word(&line, &name);
    if (!length)
        return true;
    uint64_t slots = 1;
    const char *colon = memchr(name, ':', length);
    if (colon && !is_ipv6(name, length)) {
        length = (size_t)(colon - name);
        if (!length || !parse_slots(colon + 1, &slots))
            return false;
    }
    if (memchr(name, '[', length) || !parse_line_words(line, &slots)) /* Not a range such as node[1-4]. */
        return false;
    GROW_TO(hostfile->lines, hostfile->capacity, hostfile->count);
    struct hostfile_line *entry = &hostfile->lines[hostfile->count++];
    *entry = (struct hostfile_line){mem_printf("%.*s", (int)MIN(length, LIMIT_NAME_BYTES), name), 0, slots};
    if (hostfile->count > 1)
        entry->slots_before = entry[-1].slots_before + entry[-1].slots;
    return true;
}

void read_hostfile(struct hostfile *hostfile, struct files *files, const char *path)
{
    struct input *input = input_open(files, path, 1);
    for (char *line; input && !files->diagnostics->refusal && (line = input_line(input));) {
        line[strcspn(line, "#")] = 0;
        if (strpbrk(line, ":=")) /* It has a number of slots. */
            input_check_last_number(input, line);
        if (hostfile->count == LIMIT_TRACKS)
            diagnostics_refuse(files->diagnostics, "%s: more than %d hosts, which is the limit", path,
                               LIMIT_TRACKS);
        else if (!add_line(hostfile, line))
            diagnostics_refuse(files->diagnostics,
                               "%s: line %" PRIu64 ": expected NAME, NAME:N or NAME slots=N", path,
                               input->line);
    }
    if (!hostfile_slots(hostfile) || !input || input->failed)
        diagnostics_refuse(files->diagnostics, "%s: no hosts to be had from this hostfile", path);
    input_close(input);
}
