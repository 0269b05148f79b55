# Describes an archive for write_archive: every kind of event, in a random order, with numbers of every width.
# Location 0 has dense mapping tables and five clock offsets, location 1 sparse tables and two offsets, and
# location 2 a lone offset. Locations 0 and 1 fill more than one chunk.
function pick(n) { return int(rand() * n) }

function digits(most,    text, n) {
    text = 1 + pick(3)
    for (n = pick(most); n; n--)
        text = text pick(10)
    return text
}

# The fields of a kind: i is an id, r a rank, o an operation, and w, q and s are numbers.
function field(letter, time) {
    if (letter == "i" || letter == "r") return pick(3)
    if (letter == "o") return pick(23)
    if (letter == "w") return pick(9) ? digits(9) : 0
    if (letter == "q") return pick(9) ? digits(19) : pick(2) ? 0 : "-"
    if (letter == "s") return (pick(2) ? "-" : "") digits(18)
    if (letter == "t") return sprintf("%.0f", time + pick(3000000))
    return letter
}

function define(    id, subject) {
    print "ClockProperties 1000000000\nSystemTreeNode 0 host node -"
    for (id = 0; id < 3; id++) {
        print "LocationGroup", id, "process" id, "PROCESS 0 -\nLocation", id, "thread CPU", id
        print "Region", id, "region" id, "FUNCTION USER\nCallingContext", id, id, "-"
        print "MetricMember", id, "metric" id, "DECIMAL 0\nMetricClass", id, id "\nParameter", id, "parameter" id
    }
    print "Group 0 LOCATIONS MPI 0 1 2\nGroup 1 RANKS MPI 0 1 2\nGroup 2 RANKS MPI 2 0 1\nGroup 3 RANKS MPI 1 2 0"
    for (id = 0; id < 3; id++)
        print "Comm", id, id + 1 "\nRmaWin", id, id
    print "Attribute 0 first UINT64\nAttribute 1 second UINT64\nAttribute 2 third UINT64"
    for (subject = 0; subject < 15; subject++)
        print "Dense 0", subject, "2 0 1\nSparse 1", subject, "0 2 2 0"
    for (id = 1; id <= 5; id++)
        printf "ClockOffset 0 %.0f %d\n", START + id * 1000003, pick(200000) - 100000
    printf "ClockOffset 1 %.0f -7\nClockOffset 1 %.0f 31337\n", START + 999, START + 3000001
    print "ClockOffset 2 5 1000"
}

function write(location, time, kind,    parts, count, line, i) {
    # After a flush that ends past a clock offset, the library's times step back, which would move a link's start.
    if (!location && kind ~ /^Rma(Put|Get|Atomic)/)
        return
    count = split(kind, parts, ":")
    line = sprintf("%d %.0f %s", location, time, parts[1])
    for (i = 2; i <= count; i++)
        line = line " " field(parts[i], time)
    if (!pick(5))
        print "With", pick(3), "UINT64", field("q")
    print line
}

BEGIN {
    srand(1)
    START = 7000000000000000
    kinds = "Enter:i Leave:i Enter:i Leave:i BufferFlush:t MeasurementOnOff:ON Metric:i:UINT64:q Metric:i:INT64:s" \
        " ParameterString:i:i ParameterInt:i:s ParameterUnsignedInt:i:q ProgramEnd:s" \
        " CallingContextEnter:i CallingContextLeave:i CallingContextSample:i" \
        " MpiSend:r:i:w:q MpiRecv:r:i:w:q MpiIsend:r:i:w:q:q MpiIrecv:r:i:w:q:q MpiIsendComplete:q" \
        " MpiIrecvRequest:q MpiRequestTest:q MpiRequestCancelled:q MpiCollectiveBegin MpiCollectiveEnd:i:o:r:q:q" \
        " NonBlockingCollectiveRequest:q NonBlockingCollectiveComplete:i:o:r:q:q:q CommCreate:i CommDestroy:i" \
        " ThreadFork:w ThreadJoin ThreadTeamBegin:i ThreadTeamEnd:i ThreadTaskCreate:i:w:w ThreadTaskSwitch:i:w:w" \
        " ThreadTaskComplete:i:w:w ThreadCreate:i:q ThreadBegin:i:q ThreadWait:i:q ThreadEnd:i:q" \
        " ThreadAcquireLock:w ThreadReleaseLock:w OmpFork:- OmpJoin OmpAcquireLock:w:w OmpReleaseLock:w:w" \
        " OmpTaskCreate:q OmpTaskSwitch:q OmpTaskComplete:q" \
        " RmaPut:i:r:q:i RmaGet:i:r:q:i RmaAtomic:i:r:w:i:w RmaOpCompleteBlocking:i:i RmaOpCompleteNonBlocking:i:i" \
        " RmaOpCompleteRemote:i:i RmaOpTest:i:q RmaWinCreate:i RmaWinDestroy:i RmaCollectiveBegin" \
        " RmaCollectiveEnd:i:r:q:q RmaGroupSync:i:i RmaRequestLock:i:r:q RmaAcquireLock:i:r:q RmaTryLock:i:r:q" \
        " RmaReleaseLock:i:r:q RmaSync:i:r RmaWaitChange:i" \
        " IoCreateHandle:i IoDestroyHandle:i IoDuplicateHandle:i:i IoSeek:i:s:q IoChangeStatusFlags:i" \
        " IoDeleteFile:i IoOperationBegin:i:q:q IoOperationTest:i:q IoOperationIssued:i:q" \
        " IoOperationComplete:i:q:q IoOperationCancelled:i:q IoAcquireLock:i IoReleaseLock:i IoTryLock:i ProgramBegin"
    # So many arguments that the record's length takes eight bytes.
    for (i = 0; i < 200; i++)
        kinds = kinds ":i"
    count = split(kinds, kind, " ")
    define()
    for (location = 0; location < 3; location++) {
        time = START
        for (i = 0; i < (location < 2 ? 14000 : 500); i++) {
            time += pick(8) ? pick(1000) : 0
            write(location, time, kind[1 + pick(count)])
        }
    }
}
