# shellcheck shell=bash

# repaired TRACE...: it has backward messages, and --fix-clocks leaves none and loses nothing.
repaired() {
    run 0 topaje "$@"
    has err 'which --fix-clocks repairs'
    valid out
    sed 's/[0-9]* backward/0 backward/' tally >want
    columns Link 8,9,11,12 >messages
    run 0 topaje --fix-clocks "$@"
    has err 'repairing '
    lacks err 'which --fix-clocks repairs'
    valid out
    cmp want tally
    columns Link 8,9,11,12 | cmp messages
}

test_no_backward_message_is_left_in_any_format() {
    repaired "$FIXTURES/rastro/skew-sync"
    repaired "$FIXTURES/otf2/eztrace-mpi"
    repaired "$FIXTURES/otf2/communicators"

    workload tau tau 4 2000
    perl -0777 -i -pe 's/(.{16})(.{8})/$1 . pack("Q", unpack("Q", $2) + 5000)/gse' tau/tautrace.2.0.0.trc
    repaired tau
    has err 'clock of rank 2: offset -0.0049'

    workload paraver paraver 4 2000
    awk -F: -v OFS=: -v CONVFMT=%.0f '
        NR > 1 && $4 == 3 { $6 += 700000; if ($1 != 2) $7 += 700000 }
        $1 == 3 && $10 == 3 { $12 += 700000; $13 += 700000 } 1' paraver/halo.prv >skewed.prv
    repaired skewed.prv paraver/halo.pcf

    printf '%s\n' 1:1 2:2 >run.otf
    printf '%s\n' 'DP1NM"a"' 'DP2NM"b"' >run.0.def
    printf '%s\n' 64 '*1' S2L8T0C0 70 R2L8T0C0 >run.1.events
    printf '%s\n' 10 '*2' R1L8T0C0 12 S1L8T0C0 >run.2.events
    repaired run.otf
}

# The run lasts three seconds, and its clocks are up to 1.25 s and 120 parts per million apart.
test_estimate_is_close_to_the_known_skew() {
    local trace=$FIXTURES/rastro/skew-sync
    rst2paje --format csv --sync "$trace/sync.txt" "$trace" | grep ^State | sort -s -t, -k2,2 >true.csv
    rst2paje --format csv --fix-clocks "$trace" 2>err | grep ^State | sort -s -t, -k2,2 >fixed.csv
    has err 'clock of host node-2: offset +0.3'
    has err 'receives moved after that: 0'
    paste -d, true.csv fixed.csv | awk -F, '{ at = NF / 2 } ($4 - $(at + 4)) ^ 2 > 1e-4 ^ 2 { print; exit 1 }'
}

test_consistent_trace_is_unchanged() {
    local trace
    for trace in "${SAMPLES[@]}"; do
        run 0 topaje --analyse --format summary "$trace"
        ! grep -q fix-clocks err || continue
        run 0 topaje "$trace"
        has_states out
        topaje --fix-clocks "$trace" 2>again | cmp out
        cmp err again
    done
}

# No offset can mend this: of three quick exchanges, one arrives early each way.
test_receives_still_early_move_with_their_states() {
    prv t 2 1:1:1:1:1:0:1000:1 1:2:1:2:1:0:92:1 1:2:1:2:1:92:1000:2 3:1:1:1:1:100:100:2:1:2:1:0:90:8:0 \
        3:2:1:2:1:95:95:1:1:1:1:0:96:8:0 3:2:1:2:1:200:200:1:1:1:1:0:190:8:0 3:1:1:1:1:300:300:2:1:2:1:0:290:8:0
    repaired t.prv
    has rows 'State, rank1, STATE, 0.000000000, 0.000000100,'
    has rows 'State, rank0, STATE, 0.000000000, 0.000001000,'
    same '0.000000100,0.000000100 0.000000100,0.000000100 0.000000200,0.000000200 0.000000300,0.000000300' "$(columns Link 4,5 | xargs)"
}
