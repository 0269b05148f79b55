# shellcheck shell=bash
# A long Paraver file is read once if it is in order and the output can be taken back. A pipe cannot, so what
# goes through one is the expected output. It comes from the plain build, which is faster than a sanitized one.

# long_prv [LINE]...: t.prv, of 12 MB. The lines stand at the time 1001000, between two samples. Task 3 ends
# early, in a state that lasts a while. As in Extrae's traces, a new type appears at the very end.
long_prv() {
    [ -e head ] || {
        prv head 3
        awk 'BEGIN {
            for (time = 20; time < 2000000; time += 20) {
                file = time <= 1001000 ? "head" : "tail"
                task = time / 20 % (time < 500000 ? 3 : 2) + 1
                at = ":1:1:" task ":1:" time
                print "1" at ":" time + (time == 499960 ? 9999 : 20) ":" int(time / 150000) >file
                print "2" at ":50000001:" int(time / 60) % 2 * (int(time / 100000) + 1) ":42000050:" time ":42000059:" time ":60000019:0" >file
                print "2" at ":42000050:" time >file
                if (time % 200 == 0) print "3" at ":" time ":1:1:1:1:" time + 50 ":" time + 90 ":8:1" >file
            }
            print "2:1:1:1:1:2000000:40000003:1\n2:1:1:1:1:2000010:40000003:0" >"tail"
        }'
        printf '%s\n' EVENT_TYPE '0 7 Phase' VALUES '1 One' >t.pcf
    }
    { cat head.prv head && printf '%s\n' "$@" && cat tail; } >t.prv
}

# readings COMMAND...: how many times it reads t.prv, rounded down. Its output goes to ./out.
readings() {
    local bytes
    bytes=$("$@" >out 2>err && sed -n 's/^rchar: //p' "/proc/$BASHPID/io")
    echo $((bytes / $(wc -c <t.prv)))
}

# as_through_a_pipe READINGS OPTION...
as_through_a_pipe() {
    "$BUILD/bin/topaje" --jobs 2 t.prv "${@:2}" 2>want.err | cat >want
    [ -s want ]
    same "$1" "$(readings topaje --jobs 1 t.prv "${@:2}")"
    cmp want out
    diff want.err err
}

test_a_file_in_order_is_read_once() { # cross-check
    long_prv
    as_through_a_pipe 1 --format perfetto
    as_through_a_pipe 1 --format json --ranks 1-2 --match 1
    as_through_a_pipe 1
    has out rank0.Event_40000003
    same 1 "$(readings topaje --jobs 1 t.prv -O got.paje -O /dev/null)"
    cmp want got.paje
}

test_a_window_a_filter_file_and_the_analysis_read_twice() {
    uses_libxml2
    long_prv
    as_through_a_pipe 2 --from 50%
    as_through_a_pipe 2 --analyse --format summary
    echo '<config><filter><discard_states>1</discard_states></filter></config>' >filter.xml
    as_through_a_pipe 2 --config filter.xml
}

# Each is what only a first reading could have found: a late event, a late link, a link from before the start,
# a new track, one that was idle, one of the tail, a new counter, a type that may nest, and a new thread.
test_a_wrong_guess_is_taken_back() {
    local line
    for line in 2:1:1:1:1:7:42000050:1 3:1:1:1:1:{45:45:1:1:2:1:46:46,5:5:1:1:2:1:1001000:1001050}:8:1 \
        2:1:1:{1:1:1001000:{60000001,60000019,40000003,42000051,7},4:1:1001000:42000050}:1; do
        long_prv "$line"
        as_through_a_pipe 2
    done
    long_prv 2:1:1:1:1:1001000:50000002:10:50100004:1 c:1:1:2:1:2
    as_through_a_pipe 2 --format json
    # A time out of range is told of first, before the damage that comes earlier.
    long_prv 2:1:1:1:1:x 1:1:1:1:1:1001000:100000000000000000:1
    sed -i 1s/_ns/_us/ t.prv
    as_through_a_pipe 2 -i
    has err '36 years'
}

test_a_tail_of_nothing_but_messages_leaves_nothing_unchecked() {
    long_prv 2:1:1:1:1:1001000:60000001:1
    sed -i '/:40000003:/d' t.prv
    seq 2000000 2020000 | awk '{ print "3:1:1:1:1:" $1 ":" $1 ":1:1:2:1:" $1 ":" $1 ":8:1" }' >>t.prv
    # The last time that is known of the first task is then in the head.
    awk -F : '!($1 < 3 && $4 == 1 && $6 > 20000 && $6 != 1001000)' t.prv >changed
    cat changed >t.prv
    topaje t.prv | cat >want
    has want rank0.Event_60000001
    run 0 topaje t.prv
    cmp want out
}

test_every_kind_of_output_is_taken_back() { # cross-check
    long_prv 2:1:1:1:1:7:42000050:1 2:1:1:1:1:x
    echo stale >t.prv.topaje-index
    run 1 bash -c 'set -o pipefail; topaje --index-file t.prv.topaje-index t.prv | cat'
    mv out want && mv err want.err
    has want.err 'is not used'
    mkdir made
    run 1 topaje --index-file t.prv.topaje-index t.prv -O made/a.paje.gz -O -
    cmp want out
    gzip -dc made/a.paje.gz | cmp want
    diff want.err err
    same a.paje.gz "$(ls -A made)"
    # What a file held before, and the messages that go to it, must stay.
    { echo first && topaje -i -q t.prv 2>err; } >out
    echo first | cat - want | cmp out
    topaje -i --index-file t.prv.topaje-index t.prv >out 2>&1
    has out 'is not used'
}
