# Turns the output of otf2-print into that of print_events. A record that is not known here becomes OTHER.
# Each communicator must have three members, and the location of a rank must have that rank's number.
function after(label,    at, text) {
    at = index($0, label ": ")
    text = substr($0, at + length(label) + 2)
    sub(/, [A-Z].*/, "", text)
    return at ? text : 0
}

function number(label,    text) {
    text = after(label)
    return text == "UNDEFINED" ? "18446744073709551615" : text
}

function id(label,    text) {
    text = after(label)
    sub(/.*</, "", text)
    sub(/>.*/, "", text)
    return text
}

function name(text) {
    sub(/^[^"]*"/, "", text)
    sub(/".*/, "", text)
    return text
}

# Of `("name" <id>; TYPE; value)`.
function value(text) {
    sub(/.*; /, "", text)
    sub(/\).*/, "", text)
    return text
}

function half(kind, peer, size) {
    return kind " PTP peer " id(peer) " comm " id("Communicator") " tag " after("Tag") " size " size \
        " request " number("Request")
}

# Sizes that are both undefined are not known.
function bytes(    both) {
    both = number("Sent") " " number("Received")
    return both == "18446744073709551615 18446744073709551615" ? "0 0" : both
}
function collective(    operation) {
    operation = after("Operation")
    operation = operation ~ /HANDLE|ALLOCATE/ ? "other" : substr(operation, 1, 1) tolower(substr(operation, 2))
    return "COLLECTIVE " operation " comm " id("Communicator") " of 3 root " id("Root") " bytes " bytes() \
        ($1 ~ /^NON/ ? " nonblocking" : "")
}

function describe() {
    if ($1 == "ENTER" || $1 == "LEAVE") return $1 " " name($0)
    if ($1 ~ /^MPI_I?SEND$/) return half("SEND", "Receiver", number("Length"))
    if ($1 ~ /^MPI_I?RECV$/) return half("RECEIVE", "Sender", 0)
    if ($1 ~ /^MPI_(ISEND_COMPLETE|IRECV_REQUEST|REQUEST_CANCELLED)$/) return "REQUEST " number("Request")
    if ($1 ~ /^(MPI_COLLECTIVE_BEGIN|NON_BLOCKING_COLLECTIVE_REQUEST)$/) return "COLLECTIVE_BEGIN"
    if ($1 ~ /^(MPI_COLLECTIVE_END|NON_BLOCKING_COLLECTIVE_COMPLETE)$/) return collective()
    if ($1 == "METRIC") return "COUNTER " name($0) " " value($0)
    if ($1 == "PARAMETER_STRING") return "INSTANT " name($0) " " name(after("Value"))
    if ($1 ~ /^PARAMETER/) return "INSTANT " name($0) " " number("Value")
    if ($1 == "BUFFER_FLUSH") return "INTERVAL until " after("Stop Time")
    return "OTHER"
}

$1 == "ADDITIONAL" && line ~ / (ENTER|LEAVE|SEND|RECEIVE|COUNTER|INSTANT|LINK) / {
    line = line " " name($0) "=" value($0)
}

$2 ~ /^[0-9]+$/ && $3 ~ /^[0-9]+$/ {
    if (line) print line
    line = $2 " " $3 " " describe()
    if ($1 !~ /^RMA_(PUT|GET|ATOMIC)$/) next
    print line
    size = $1 == "RMA_ATOMIC" ? sprintf("%.0f", after("Sent") + after("Received")) : number("Bytes")
    fetches = $1 == "RMA_GET" || after("Received") + 0 > after("Sent") + 0
    line = (fetches ? id("Remote") : $2) " " $3 " LINK to " (fetches ? $2 : id("Remote")) " size " size
}

END { print line }
