# shellcheck shell=bash
# Under a cap on memory and on processor time, which only a runaway reaches.

# capped MIB STATUS COMMAND...
capped() {
    run "$2" bash -c "ulimit -d $(($1 * 1024)) -t 60 -n 64 && exec \"\$@\"" capped "${@:3}"
    lacks err 'out of memory'
}

test_lying_headers_size_nothing() {
    echo '#Paraver (1:2):9_ns:4000000000:1:1(4000000000:4000000000)' >t.prv
    capped 32 1 paraver2paje t.prv
    has err 'more than 1048576 threads, which is the limit'
    echo '#Paraver (1:2):9_ns:1(1):4000000000:4000000000(1:1)' >t.prv
    capped 32 1 paraver2paje t.prv
    has err 'the header lacks'
    prv t 1 1:1:4000000000:4000000000:4000000000:0:5:18446744073709551615 2:1:1:1:1:0:18446744073709551615:1
    printf 'LEVEL THREAD SIZE 99999999999\nmain\n' >t.row
    capped 32 0 paraver2paje t.prv
    valid out
    sed '1s/^[0-9]*/99999999999/; $a 9000000000000000000 X 0 "far " EntryExit' "$FIXTURES/tau/mpi-p2p/merged/tau.edf" >tau.edf
    capped 32 0 tau2paje "$FIXTURES/tau/mpi-p2p/merged/tau.trc" tau.edf
}

test_too_deep_a_stack() {
    prv t 1
    seq 70000 | sed 's/.*/2:1:1:1:1:&:60000019:1/' >>t.prv
    capped 64 1 paraver2paje -i t.prv
    has err 'more than 65536 deep, which is the limit'
    "$BUILD/tests/check_paje" <out >tally
    has tally '65536 states'
    echo earlier >kept
    capped 64 1 paraver2paje t.prv -O kept
    same earlier "$(cat kept)"
}

test_too_many_names_types_and_timelines() {
    local line limit what
    while IFS='|' read -r line limit what; do
        seq $((limit + 100)) | awk -v line="$line" '{ printf line "\n", $1 }' | piped_prv 1
        capped 900 1 paraver2paje -d t.prv
        has err "more than $limit $what, which is the limit"
    done <<'END'
1:1:1:1:1:0:1:%d|2097152|names
2:1:1:1:1:0:%d:1|65536|event types
1:1:1:1:%d:0:1:1|1048576|timelines
END
}

test_too_long_a_line_and_a_long_name() {
    prv t 1 1:1:1:1:1:0:5:1
    printf 'STATES\n1 %09000d\n' 1 >t.pcf
    capped 32 0 paraver2paje t.prv
    valid out
    head -c 70000000 /dev/zero | tr '\0' 1 | gzip -1 | cat <(gzip <t.prv) - >long.prv.gz
    capped 400 1 paraver2paje long.prv.gz
    has err 'long.prv.gz: line 3: longer than 67108864 bytes'
}

test_sends_that_are_never_received() {
    FLAW=unreceived workload tau run 2 4000000
    capped 128 0 tau2paje -d run
    same 1600000 "$(grep -E 'no receive|given up' err | sed 's/.*: \([0-9]*\);.*/\1/' | awk '{ sum += $1 } END { print sum }')"
}

test_a_request_that_never_completes_holds_up_no_message() {
    local format
    for format in otf2 rastro; do
        FLAW=stuck workload "$format" "$format" 2 3000000
        capped 64 0 topaje "$format"
        "$BUILD/tests/check_paje" <out >tally
        has tally ' 600000 links 0 backward'
    done
}

test_reverse_order_in_bounded_memory() {
    FLAW=reverse workload paraver . 4 400000
    capped 64 0 paraver2paje halo.prv -O out.paje
    "$BUILD/tests/check_paje" <out.paje >tally
    same '960000 states 160000 links 0 backward 640000 samples 0 instants' "$(cat tally)"
}

test_wide_traces_with_few_descriptors() {
    local format
    for format in tau otf2 otf rastro; do
        workload "$format" "$format" 600 1500
        capped 200 0 topaje "$format"
        "$BUILD/tests/check_paje" <out >tally
        has tally '360000 states 90000 links 0 backward'
    done
}
