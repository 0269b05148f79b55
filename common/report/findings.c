#include "common/report/findings.h"

#include <inttypes.h>
#include <string.h>

static void add_line(struct findings *findings, char *line)
{
    REACH(findings->lines, findings->capacity, findings->count);
    findings->lines[findings->count++] = line;
}

/* The same trace gives the same report, by whatever path it was reached. */
static const char *without_folders(const char *message)
{
    const char *end = strstr(message, ": ");
    const char *slash = end ? memrchr(message, '/', (size_t)(end - message)) : NULL;
    return slash && slash + 1 < end ? slash + 1 : message;
}

struct findings findings_of(const struct report *report)
{
    struct findings findings = {0};
    if (report->refusal)
        add_line(&findings, mem_printf("stopped early: %s", without_folders(report->refusal)));
    for (size_t i = 0; i < MIN(report->damage_count, REPORT_MESSAGES); i++)
        add_line(&findings, mem_printf("damage: %s", without_folders(report->messages[i])));
    if (report->damage_count > REPORT_MESSAGES)
        add_line(&findings, mem_printf("damage: %" PRIu64 " more", report->damage_count - REPORT_MESSAGES));
    for (size_t i = 0; i < report->flaw_count; i++) {
        const struct flaw *flaw = &report->flaws[i];
        add_line(&findings, mem_printf("%s%s%s: %" PRIu64 "; %s", flaw->kind->what, *flaw->name ? " " : "",
                                       flaw->name, flaw->count, flaw->kind->advice));
    }
    return findings;
}

void findings_free(struct findings *findings)
{
    for (size_t i = 0; i < findings->count; i++)
        free(findings->lines[i]);
    free(findings->lines);
}
