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
    {20, "MpiRequestTest", "", stream_touch, NULL},
    {25, "OmpJoin", "", stream_touch, NULL},
    {30, "OmpTaskComplete", "", stream_touch, NULL},
    {35, "RmaWinCreate", "", stream_touch, NULL},
    {36, "RmaWinDestroy", "", stream_touch, NULL},
    {37, "RmaCollectiveBegin", "", stream_touch, NULL},
    {38, "RmaCollectiveEnd", "", stream_touch, NULL},
    {39, "RmaGroupSync", "", stream_touch, NULL},
    {40, "RmaRequestLock", "", stream_touch, NULL},
    {41, "RmaAcquireLock", "", stream_touch, NULL},
    {42, "RmaTryLock", "", stream_touch, NULL},
    {43, "RmaReleaseLock", "", stream_touch, NULL},
    {44, "RmaSync", "", stream_touch, NULL},
    {45, "RmaWaitChange", "", stream_touch, NULL},
    {51, "RmaOpTest", "", stream_touch, NULL},
    {64, "ThreadWait", "", stream_touch, NULL},
    {65, "ThreadEnd", "", stream_touch, NULL},
    {83, "ProgramBegin", "", stream_touch, NULL},
    {84, "ProgramEnd", "", stream_touch, NULL},
    {85, "NonBlockingCollectiveRequest", "", stream_touch, NULL},
    {87, "CommCreate", "", stream_touch, NULL},
    {88, "CommDestroy", "", stream_touch, NULL},

    /* What these say is lost, so they are counted. */
    {24, "OmpFork", "", count, NULL},
    {26, "OmpAcquireLock", "", count, NULL},
    {27, "OmpReleaseLock", "", count, NULL},
    {57, "ThreadAcquireLock", "", count, NULL},
    {58, "ThreadReleaseLock", "", count, NULL},
    {69, "IoCreateHandle", "", count, NULL},
    {70, "IoDestroyHandle", "", count, NULL},
    {71, "IoDuplicateHandle", "", count, NULL},
    {72, "IoSeek", "", count, NULL},
    {73, "IoChangeStatusFlags", "", count, NULL},
    {74, "IoDeleteFile", "", count, NULL},
    {75, "IoOperationBegin", "", count, NULL},
    {76, "IoOperationTest", "", count, NULL},
    {77, "IoOperationIssued", "", count, NULL},
    {78, "IoOperationComplete", "", count, NULL},
    {79, "IoOperationCancelled", "", count, NULL},
    {80, "IoAcquireLock", "", count, NULL},
    {81, "IoReleaseLock", "", count, NULL},
    {82, "IoTryLock", "", count, NULL},
    {0},
};
