/* The records that draw nothing. */
#include "otf22paje/stream.h"

/* The library dictates the parameters of its callbacks. */
#pragma GCC diagnostic ignored "-Wunused-parameter"

/* clang-format off */

/* The state around each of these, or an arrow, already shows it. */
#define SHOWN_RECORDS(X) \
    X(MpiRequestTest, RECORD, uint64_t request) \
    X(OmpJoin, RECORD) \
    X(OmpTaskComplete, RECORD, uint64_t task) \
    X(RmaWinCreate, RECORD, OTF2_RmaWinRef window) \
    X(RmaWinDestroy, RECORD, OTF2_RmaWinRef window) \
    X(RmaCollectiveBegin, RECORD) \
    X(RmaCollectiveEnd, RECORD, OTF2_CollectiveOp operation, OTF2_RmaSyncLevel level, OTF2_RmaWinRef window, \
      uint32_t root, uint64_t sent, uint64_t received) \
    X(RmaGroupSync, RECORD, OTF2_RmaSyncLevel level, OTF2_RmaWinRef window, OTF2_GroupRef group) \
    X(RmaRequestLock, RECORD, OTF2_RmaWinRef window, uint32_t rank, uint64_t lock, OTF2_LockType type) \
    X(RmaAcquireLock, RECORD, OTF2_RmaWinRef window, uint32_t rank, uint64_t lock, OTF2_LockType type) \
    X(RmaTryLock, RECORD, OTF2_RmaWinRef window, uint32_t rank, uint64_t lock, OTF2_LockType type) \
    X(RmaReleaseLock, RECORD, OTF2_RmaWinRef window, uint32_t rank, uint64_t lock) \
    X(RmaSync, RECORD, OTF2_RmaWinRef window, uint32_t rank, OTF2_RmaSyncType type) \
    X(RmaWaitChange, RECORD, OTF2_RmaWinRef window) \
    X(RmaOpTest, RECORD, OTF2_RmaWinRef window, uint64_t matching) \
    X(ThreadTeamEnd, RECORD, OTF2_CommRef team) \
    X(ThreadWait, RECORD, OTF2_CommRef contingent, uint64_t sequence) \
    X(ThreadEnd, RECORD, OTF2_CommRef contingent, uint64_t sequence) \
    X(ProgramBegin, RECORD, OTF2_StringRef name, uint32_t count, const OTF2_StringRef *arguments) \
    X(ProgramEnd, RECORD, int64_t status) \
    SHOWN_SINCE_3(X)

#if OTF2_VERSION_MAJOR >= 3
#define SHOWN_SINCE_3(X) \
    X(NonBlockingCollectiveRequest, RECORD, uint64_t request) \
    X(CommCreate, RECORD, OTF2_CommRef communicator) \
    X(CommDestroy, RECORD, OTF2_CommRef communicator)
#else
#define SHOWN_SINCE_3(X)
#endif

/* What these say is lost, so they are counted. */
#define COUNTED_RECORDS(X) \
    X(OmpFork, RECORD, uint32_t threads) \
    X(OmpAcquireLock, RECORD, uint32_t lock, uint32_t order) \
    X(OmpReleaseLock, RECORD, uint32_t lock, uint32_t order) \
    X(ThreadAcquireLock, RECORD, OTF2_Paradigm model, uint32_t lock, uint32_t order) \
    X(ThreadReleaseLock, RECORD, OTF2_Paradigm model, uint32_t lock, uint32_t order) \
    X(IoCreateHandle, RECORD, OTF2_IoHandleRef handle, OTF2_IoAccessMode mode, OTF2_IoCreationFlag creation, \
      OTF2_IoStatusFlag status) \
    X(IoDestroyHandle, RECORD, OTF2_IoHandleRef handle) \
    X(IoDuplicateHandle, RECORD, OTF2_IoHandleRef handle, OTF2_IoHandleRef copy, OTF2_IoStatusFlag status) \
    X(IoSeek, RECORD, OTF2_IoHandleRef handle, int64_t offset, OTF2_IoSeekOption whence, uint64_t result) \
    X(IoChangeStatusFlags, RECORD, OTF2_IoHandleRef handle, OTF2_IoStatusFlag status) \
    X(IoDeleteFile, RECORD, OTF2_IoParadigmRef paradigm, OTF2_IoFileRef file) \
    X(IoOperationBegin, RECORD, OTF2_IoHandleRef handle, OTF2_IoOperationMode mode, \
      OTF2_IoOperationFlag flags, uint64_t size, uint64_t matching) \
    X(IoOperationTest, RECORD, OTF2_IoHandleRef handle, uint64_t matching) \
    X(IoOperationIssued, RECORD, OTF2_IoHandleRef handle, uint64_t matching) \
    X(IoOperationComplete, RECORD, OTF2_IoHandleRef handle, uint64_t size, uint64_t matching) \
    X(IoOperationCancelled, RECORD, OTF2_IoHandleRef handle, uint64_t matching) \
    X(IoAcquireLock, RECORD, OTF2_IoHandleRef handle, OTF2_LockType type) \
    X(IoReleaseLock, RECORD, OTF2_IoHandleRef handle, OTF2_LockType type) \
    X(IoTryLock, RECORD, OTF2_IoHandleRef handle, OTF2_LockType type)

/* clang-format on */

#define DEFINE_SHOWN(kind, ...)                     \
    static OTF2_CallbackCode on_##kind(__VA_ARGS__) \
    {                                               \
        return stream_touch(user, time);            \
    }

#define DEFINE_COUNTED(kind, ...)                   \
    static OTF2_CallbackCode on_##kind(__VA_ARGS__) \
    {                                               \
        return stream_leave_out(user, time, #kind); \
    }

#define REGISTER(kind, ...) OTF2_EvtReaderCallbacks_Set##kind##Callback(table, on_##kind);

SHOWN_RECORDS(DEFINE_SHOWN)     /* NOLINT(misc-unused-parameters) */
COUNTED_RECORDS(DEFINE_COUNTED) /* NOLINT(misc-unused-parameters) */

static OTF2_CallbackCode on_unknown(RECORD)
{
    struct stream *stream = user;
    diagnostics_named_flaw(stream->archive->diagnostics, &flaw_not_converted, "Unknown", 1);
    return stream_touch(stream, time);
}

void undrawn_register(OTF2_EvtReaderCallbacks *table)
{
    OTF2_EvtReaderCallbacks_SetUnknownCallback(table, on_unknown);
    SHOWN_RECORDS(REGISTER)
    COUNTED_RECORDS(REGISTER)
}
