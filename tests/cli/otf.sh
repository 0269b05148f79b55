# shellcheck shell=bash
# otf2paje. The three fixtures are one trace, written by libotf in short form, in long form and compressed.

# is KIND COLUMNS ROW...: those columns of ./rows of that kind, without zero decimals.
is() {
    local got
    got=$(columns "$1" "$2" | sed -E 's/\.0+(,|$)/\1/g; s/(\.[0-9]*[1-9])0+(,|$)/\1\2/g' | sort)
    shift 2
    same "$(printf '%s\n' "$@" | sort)" "$got"
}

# trace LINE...: t.otf, with one process whose events are these lines. A tick is a second.
trace() {
    echo 1:1 >t.otf
    printf '%s\n' DTR1 'DP1NM"only"' 'DF1G1NM"work"' >t.0.def
    printf '%s\n' "$@" >t.1.events
}

test_states_of_processes_threads_and_devices() {
    rows otf2paje "$FIXTURES/otf/short/run.otf"
    is State 2,4,5,7,8 rank0,0,10,0,main rank0,1,2,1,exchange rank0.1,1,3,0,idle rank1,0,9,0,main \
        "rank1.gpu0,6,7,0,kernel<1; 2>"
}

test_messages_pair_between_the_threads_that_they_name() {
    rows otf2paje "$FIXTURES/otf/short/run.otf"
    is Link 4,5,7,8,9,11 1,4,PTP,rank0,rank1,256 2,3,PTP,rank0.1,rank1,16 \
        5,6,RMA,rank1,rank1.gpu0,4096 7,8,RMA,rank1.gpu0,rank1,512 8,8,RMA,rank0,rank1,8
}

test_counters_of_every_type_and_comments() {
    rows otf2paje "$FIXTURES/otf/short/run.otf"
    is Variable 2,3,4,7 rank0,cycles,4,1000 rank0,balance,4,-5 rank0,load,4,0.5 rank0,residual,4,-1.25
    is Event 2,3,4,5 rank0,COMMENT,5,checkpoint
}

test_leftover_records_are_counted_by_name() {
    run 0 otf2paje --strict "$FIXTURES/otf/short"
    same 1 "$(wc -l <err)"
    grep -q 'not drawn.*FILEOP.*: 1;' err
    trace 1 '*1' E1 Z1 2 '*1' L1
    run 1 otf2paje --strict t.otf
    grep -q 'not converted.*unknown.*: 1;' err
}

test_only_mpi_goes_by_the_function_group() {
    rows otf2paje --only-mpi "$FIXTURES/otf/short"
    is State 2,8 rank0,exchange
}

test_timelines_take_the_names_or_ids_of_the_trace() {
    rows otf2paje --names=trace "$FIXTURES/otf/short"
    has rows "State, Thread 0:1, "
    rows otf2paje --names=id "$FIXTURES/otf/short"
    has rows "State, t65537, "
}

test_vite_accepts_the_output() {
    need vite
    run 0 otf2paje "$FIXTURES/otf/short"
    vite_accepts out
}

test_every_form_and_name_gives_the_same_bytes() {
    otf2paje -q "$FIXTURES/otf/short/run.otf" >want
    has_states want
    otf2paje -q "$FIXTURES/otf/long/run" | cmp - want
    otf2paje -q "$FIXTURES/otf/deflated" | cmp - want
}

test_files_as_people_save_them() {
    otf2paje -q "$FIXTURES/otf/long" >want
    has_states want
    local form file
    for form in short long; do
        cp -r "$FIXTURES/otf/$form" "$form été"
        for file in "$form été"/*; do
            printf '\357\273\277%s' "$(sed 's/$/ \t\r\n\r/' "$file" | head -n -1)" >saved
            mv saved "$file"
        done
        otf2paje -q "$form été" | cmp - want
        gzip "$form été"/*
        otf2paje -q "$form été" | cmp - want
        otf2paje -q "$form été/run.otf" | cmp - want
    done
}

test_long_compressed_stream_is_read_whole() {
    need otfcompress
    trace
    seq 20000 | awk '{ printf "%x\n*1\nE1\n%x\n*1\nL\n", 2 * $1, 2 * $1 + 1 }' >t.1.events
    otf2paje --to 400 t.otf >part
    otfcompress t.1.events
    [ ! -e t.1.events ]
    rows otf2paje --strict t.otf
    same 20000 "$(count ', work')"
    otf2paje --to 400 t.otf | cmp - part
    truncate -s 20000 t.1.events.z
    run 1 otf2paje t.otf
    has err "t.1.events.z: line "
    dump out >rows
}

test_share_of_the_span_is_found_from_the_end_of_the_file() {
    trace
    seq 0 19999 | awk '{ printf "%x\n*1\nE1\n%x\n*1\nL\n", 2 * $1, 2 * $1 + 2 }' >t.1.events
    otf2paje --to 400 t.otf >want
    has_states want
    otf2paje --to 1% t.otf | cmp - want
}

test_fix_clocks_leaves_no_message_that_arrives_early() {
    trace 0 '*1' E1 5 S2L1T0C0 9 L
    echo 2:2 >>t.otf
    printf '%s\n' 0 '*2' E1 2 R1L1T0C0 9 L >t.2.events
    rows otf2paje t.otf
    has err "received before they were sent: 1;"
    rows otf2paje --fix-clocks t.otf
    same "1 0" "$(count '^Link, ') $(count '^Link, .*, -[0-9]')"
}

test_window_holds_the_clipped_states() {
    rows otf2paje --from 1.5 --to 2.5 "$FIXTURES/otf/short"
    is State 2,4,5,8 rank0,1.5,2.5,main rank0,1.5,2,exchange rank0.1,1.5,2.5,idle rank1,1.5,2.5,main
}

test_names_may_hold_quotes() {
    trace 0 '*1' E2 CNT1V3 1 L
    printf '%s\n' 'DF2G1NM"operator""_km"X4' 'DCNT1G1NM"a "P" b"P0U"c"' >>t.0.def
    rows otf2paje --strict t.otf
    is State 8 "operator''_km"
    is Variable 3 "a 'P' b"
}

test_undefined_ids_are_named_and_counted() {
    trace 0 '*1' E1f CNT2V3 S9L1T1C1 1 L '*5' E1 2 L Z1
    rows otf2paje t.otf
    is State 2,8 "rank0,function 31" rank1,work
    is Variable 3 "counter 2"
    same 3 "$(grep -c 'definitions missing' err)"
    has err "peer is no rank of the trace: 1;"
    has err unknown
}

test_undecodable_line_is_reported_and_skipped() {
    trace 0 '*1' E1 E S1L 11112222333344445 '?' 4 L
    run 1 otf2paje t.otf
    has err "t.1.events: line 4: undecodable ENTER record"
    has err "t.1.events: line 7: expected a time"
    dump out >rows
    is State 4,5,8 0,4,work
    run 0 otf2paje -i t.otf
}

test_what_is_no_trace_is_refused() {
    trace 0 '*1' E1 1 L
    printf 'OTTO\0\n\0\200' >font.otf
    run 1 otf2paje font.otf
    has err "not the master file"
    run 2 otf2paje .
    has err "several traces"
    printf 'i1\n1:1\n' >shared.otf
    run 1 otf2paje shared.otf
    has err IOFSL
    echo 2:2 >>t.otf
    run 1 otf2paje t.otf
    has err "t.2.events: No such file"
    dump out >rows
    is State 8 work
}

test_any_cut_or_overwritten_byte_is_survived() {
    local file size round
    RANDOM=1
    cp -r "$FIXTURES/otf/short" "$FIXTURES/otf/deflated" .
    for file in short/run.{otf,0.def,1.events,b.events} deflated/run.1.events.z; do
        cp "$file" intact
        size=$(wc -c <intact)
        for ((round = 0; round < ${ROUNDS:-16}; round++)); do
            if ((round % 4)); then
                printf '%b' "\\0$(printf %o $((RANDOM % 128)))" |
                    dd of="$file" bs=1 seek=$((RANDOM % size)) conv=notrunc status=none
            else
                truncate -s $((RANDOM % size)) "$file"
            fi
            survives 1 otf2paje "${file%/*}"
            cp intact "$file"
        done
    done
    damage_was_noticed
}

test_a_missing_timer_resolution_is_told() {
    trace 0 '*1' E1 f4240 '*1' L1
    sed -i 1d t.0.def
    rows otf2paje t.otf
    is State 4,5 0,1
    has err 'a tick is taken for a microsecond'
}

test_counter_of_the_scope_last_holds_before_its_sample() {
    trace 1 '*1' E1 2 '*1' CNT1Va CNT2V1 4 '*1' CNT1V14 CNT2V2 8 '*1' CNT1V1e a '*1' L1
    printf '%s\n' 'DCNT1G0NM"last"P9U""' 'DCNT2G0NM"next"PdU""' >>t.0.def
    rows otf2paje t.otf
    is Variable 3,4,5,7 last,1,3,20 last,3,9,30 next,1,3,1 next,3,9,2
    rows otf2paje --to 2 t.otf
    is Variable 3,4,5,7 last,1,2,20 next,1,2,1
}

test_counters_of_one_name_stay_apart() {
    trace 1 '*1' E1 CNT1Va CNT2V14 4 '*1' L1
    printf '%s\n' 'DCNT1G0NM"energy"P1U""' 'DCNT2G0NM"energy"P1U""' >>t.0.def
    rows otf2paje t.otf
    is Variable 4,5,7 0,3,10 0,3,20
}

test_collectives_have_their_members_root_and_bytes() {
    trace 1 '*1' E1 COP1C7RT1S8R10D2 3 '*1' L1 4 '*1' E1 5 '*1' COPB2H9C7RT0S0R0 6 '*1' COPE9 7 '*1' L1
    printf '%s\n' 'DCO1NM"MPI_Bcast"Y2' 'DCO2NM"MPI_Barrier"Y1' 'DPG7M1,2,3,NM"three"' >>t.0.def
    "$BUILD/tests/print_events" otf2paje t.otf | grep COLLECTIVE >got
    diff - got <<'END'
1 1 COLLECTIVE_BEGIN
1 3 COLLECTIVE Bcast comm 7 of 3 root 0 bytes 8 16
1 5 COLLECTIVE_BEGIN
1 6 COLLECTIVE Barrier comm 7 of 3 root -1 bytes 0 0
END
}

test_ancestors_past_their_limit_are_told() {
    local last
    for last in 16 17; do
        trace 0 '*1' E1 1 '*1' L1
        seq 2 "$last" | awk '{ printf "DP%xNM\"child\"PT%x\n", $1, $1 - 1 }' >>t.0.def
        seq "$last" | awk '{ printf "%s%x", NR == 1 ? "1:" : ",", $1 } END { print "" }' >t.otf
        rows otf2paje t.otf
        same $((last - 16)) "$(grep -c 'pass their limit (processes)' err || true)"
        same $((last - 16)) "$(count '^Container, .*, rank1$')"
    done
}
