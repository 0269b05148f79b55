/* The records that are understood, and draw nothing. */
#include "otf22paje/stream.h"

void stream_leave_out(struct stream *stream, struct decoded *event, const char *name)
{
    diagnostics_named_flaw(stream_diagnostics(stream), &flaw_not_drawn, name, 1);
    stream_touch(stream, event);
}

static void count(struct stream *stream, struct decoded *event)
{
    stream_leave_out(stream, event, stream->archive->rules[event->record.kind]->name);
}

const struct event_rule undrawn_rules[] = {
    /* The state around each of these, or an arrow, already shows it. */
    {20, "MpiRequestTest", "", stream_touch},
    {25, "OmpJoin", "", stream_touch},
    {30, "OmpTaskComplete", "", stream_touch},
    {35, "RmaWinCreate", "", stream_touch},
    {36, "RmaWinDestroy", "", stream_touch},
    {37, "RmaCollectiveBegin", "", stream_touch},
    {38, "RmaCollectiveEnd", "", stream_touch},
    {39, "RmaGroupSync", "", stream_touch},
    {40, "RmaRequestLock", "", stream_touch},
    {41, "RmaAcquireLock", "", stream_touch},
    {42, "RmaTryLock", "", stream_touch},
    {43, "RmaReleaseLock", "", stream_touch},
    {44, "RmaSync", "", stream_touch},
    {45, "RmaWaitChange", "", stream_touch},
    {51, "RmaOpTest", "", stream_touch},
    {64, "ThreadWait", "", stream_touch},
    {65, "ThreadEnd", "", stream_touch},
    {83, "ProgramBegin", "", stream_touch},
    {84, "ProgramEnd", "", stream_touch},
    {87, "CommCreate", "", stream_touch},
    {88, "CommDestroy", "", stream_touch},

    /* What these say is lost, so they are counted. */
    {24, "OmpFork", "", count},
    {26, "OmpAcquireLock", "", count},
    {27, "OmpReleaseLock", "", count},
    {57, "ThreadAcquireLock", "", count},
    {58, "ThreadReleaseLock", "", count},
    {69, "IoCreateHandle", "", count},
    {70, "IoDestroyHandle", "", count},
    {71, "IoDuplicateHandle", "", count},
    {72, "IoSeek", "", count},
    {73, "IoChangeStatusFlags", "", count},
    {74, "IoDeleteFile", "", count},
    {75, "IoOperationBegin", "", count},
    {76, "IoOperationTest", "", count},
    {77, "IoOperationIssued", "", count},
    {78, "IoOperationComplete", "", count},
    {79, "IoOperationCancelled", "", count},
    {80, "IoAcquireLock", "", count},
    {81, "IoReleaseLock", "", count},
    {82, "IoTryLock", "", count},
    {0},
};
