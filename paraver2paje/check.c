/* Finds what is wrong with a record that is not as usual. */
#include <string.h>

#include "common/base/limits.h"
#include "paraver2paje/records.h"

/* Each field is any number, a part of an Object, a Time, or an End: a time, or -1 for never. */
static const char *const layouts[] = {
    [RECORD_STATE] = "..OOOTE.", [RECORD_EVENTS] = "..OOOT..", [RECORD_MESSAGE] = "..OOOT..OOOTT.."};

static const char *fault_of(char role, uint64_t value)
{
    if (role == 'O' && value - 1 >= UINT32_MAX)
        return "is not an application, task or thread, which count from 1";
    bool is_time = role == 'T' || (role == 'E' && value != UINT64_MAX);
    return is_time && value >= 1ULL << LIMIT_TIME_BITS ? "is not a time" : NULL;
}

size_t record_check(const struct lines *lines, struct record record)
{
    const char *layout = layouts[record.fields[FIELD_KIND]], *fault = NULL;
    bool pairs = record.fields[FIELD_KIND] == RECORD_EVENTS;
    size_t least = strlen(layout), good = 0;
    while (good < MIN(record.count, least) && !(fault = fault_of(layout[good], record.fields[good])))
        good++;
    const struct unusual_line *line = &lines->unusual;
    good = pairs && !fault ? record.count : good;
    if (!fault && !pairs && record.count + line->malformed > least)
        fault = "is one too many";
    else if (!fault && line->malformed)
        fault = "is not a whole number of 64 bits";
    else if (!fault && (good < least || (pairs && good % 2)))
        fault = "is missing";
    if (fault && (!line->earlier || (pairs && good >= COMMON_FIELDS))) /* Else the first piece has told. */
        lines_damage(lines, line->earlier + good + 1, fault);
    else if (!fault && !line->rest && lines->input->unterminated)
        diagnostics_named_flaw(lines->input->diagnostics, &flaw_no_line_end, lines->input->name, 1);
    /* The pairs before a malformed one are kept. */
    return !fault ? record.count : pairs && good >= least ? good - good % 2 : 0;
}
