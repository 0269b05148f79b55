# shellcheck shell=bash
# OTF2 as an output. OTF2's own otf2-print is the judge.

# archive ARGUMENT...: writes ./t.otf2 with status 0, and leaves its events in ./printed, with single blanks.
archive() {
    need otf2-print
    run 0 topaje "$@" -O t.otf2
    otf2-print -Werror t.otf2 2>complaints | sed 's/  */ /g; s/ *<[0-9]*>//g' >printed
    same '' "$(cat complaints)"
    same "$(find t -name '*.evt' | wc -l)" "$(find t -name '*.def' | wc -l)"
}

# records LOCATION: the kinds of its records, with the names of its regions.
records() {
    awk -v location="$1" '$2 == location && $1 !~ /^PROGRAM/ { gsub(/"/, ""); print $1 == "ENTER" ? $5 "(" : $1 == "LEAVE" ? ")" : $1 }' printed | xargs
}

# calls_and_messages TYPE ARGUMENT...: the states of that type and the messages, with times from the first of them.
calls_and_messages() {
    topaje -q --format csv "${@:2}" | awk -F ', ' -v type="$1" '
        function ns(seconds) { sub(/\./, "", seconds); return seconds + 0 }
        $1 == "State" && $3 ~ "^(" type ")$" && (type == "STATE" || $8 ~ /^MPI_/) { sub(/\.MPI$/, "", $2); text[++n] = $2 " " $8 }
        $1 == "Link" && $7 == "PTP" { text[++n] = $8 " " $9 " " ($11 + 0) }
        n > seen { seen = n; start[n] = ns($4); end[n] = ns($5); if (n == 1 || start[n] < first) first = start[n] }
        END { for (i = 1; i <= n; i++) printf "%s %.0f %.0f\n", text[i], start[i] - first, end[i] - first }' | sort
}

# The waits that a trace tells, in nanoseconds for each rank.
waits() {
    topaje -q --analyse --format json "$@" |
        jq -c '.analysis.waits // {} | to_entries[] | select(.value.by_rank?) | [.key, (.value.by_rank | map(. * 1e9 | round))]'
}

# Prints what is wrong with ./printed: a record outside any call, half a message, or a collective that lacks a member.
loose_ends() {
    awk '$1 == "ENTER" { depth[$2]++; if ($5 ~ /MPI_/ && !call[$2]) call[$2] = depth[$2] }
        $1 == "PROGRAM_BEGIN" { ranks[$2] }
        $1 == "LEAVE" { if (call[$2] == depth[$2]--) call[$2] = 0 }
        $1 ~ /^MPI_/ && $1 != "MPI_IRECV_REQUEST" && !call[$2] && !anywhere { print "outside a call:", $0 }
        $1 ~ /^MPI_I?SEND$/ { messages++ }
        $1 ~ /^MPI_I?RECV$/ { messages-- }
        $1 == "MPI_ISEND" || $1 == "MPI_IRECV_REQUEST" || $1 == "NON_BLOCKING_COLLECTIVE_REQUEST" { requests[$2]++ }
        $1 == "MPI_ISEND_COMPLETE" || $1 == "MPI_IRECV" || $1 == "NON_BLOCKING_COLLECTIVE_COMPLETE" { requests[$2]-- }
        $1 == "MPI_COLLECTIVE_END" && /"MPI_COMM_WORLD"/ { on_world[$2]++ }
        END {
            if (messages) print "half messages:", messages
            for (location in depth) {
                if (depth[location] || requests[location]) print "open states or requests on", location
                if (location in ranks && on_world[location] != on_world[0]) print "collectives differ on", location
            }
        }' anywhere="${ANYWHERE:-}" printed
}

# mpi_prv TASKS LINE...: ./t.prv, whose event 50000001 has Send, Recv, Isend, Irecv and Wait as 1 to 5.
mpi_prv() {
    prv t "$@"
    printf '%s\n' EVENT_TYPE '9 50000001 MPI Point-to-point' VALUES '0 Outside MPI' '1 MPI_Send' '2 MPI_Recv' '3 MPI_Isend' \
        '4 MPI_Irecv' '5 MPI_Wait' '' EVENT_TYPE '0 60000019 User function' VALUES '0 End' '1 solve' >t.pcf
}

# call TASK START END VALUE [TYPE], message FROM SENT TO POSTED RECEIVED SIZE: lines of Paraver.
call() { printf '%s\n' "2:$1:1:$1:1:$2:${5:-50000001}:$4" "2:$1:1:$1:1:$3:${5:-50000001}:0"; }
message() { echo "3:$1:1:$1:1:$2:$2:$3:1:$3:1:$4:$5:$6:7"; }

test_every_fixture_read_again_has_the_same_calls_messages_and_waits() {
    need jq
    local trace type compared=0
    for trace in "$FIXTURES"/{tau/*/unmerged,tau/*/merged,otf2/*,otf/*,paraver/*,rastro/*}; do
        topaje -q --dummy "$trace" || continue
        echo "$trace"
        archive "$trace"
        type=STATE
        [[ $trace != */paraver/* ]] || type='MPI|STATE'
        calls_and_messages "$type" "$trace" >want
        calls_and_messages "$type" t.otf2 | diff want -
        waits "$trace" >want_waits
        waits t.otf2 >got_waits
        same '' "$(grep -vxFf got_waits want_waits)"
        ! grep -q '[1-9]' want_waits || compared=$((compared + 1))
    done
    ((compared >= 12))
}

test_an_archive_keeps_its_communicators_requests_and_roots() {
    local trace=$FIXTURES/otf2/communicators
    archive "$trace"
    same '' "$(loose_ends | grep -v 'outside a call')"
    otf2-print "$trace"/*.otf2 >original
    local kind
    for kind in 'MPI_IRECV ' 'MPI_COLLECTIVE_END '; do
        same "$(grep -c "^$kind" original)" "$(grep -c "^$kind" printed)"
    done
    otf2-print -G t.otf2 >definitions
    has definitions INTER_COMM
    archive "$FIXTURES/rastro/v2-collectives"
    same '' "$(loose_ends)"
    grep -q '^MPI_COLLECTIVE_END .* BCAST, Communicator: "MPI_COMM_WORLD", Root: [0-9].* Received: [1-9]' printed
    archive "$FIXTURES/rastro/v2-nonblocking"
    same '' "$(loose_ends)"
    has printed NON_BLOCKING_COLLECTIVE_COMPLETE
}

test_a_record_between_touching_calls_lies_in_its_own() {
    mpi_prv 2 "$(call 1 0 100 1 60000019)" "$(call 1 0 10 3)" "$(call 1 10 20 1)" "$(call 2 0 5 4)" "$(call 2 5 30 2)" \
        "$(call 2 30 30 5)" "$(message 1 0 2 0 30 100)" "3:1:1:1:1:10:10:2:1:2:1:5:29:200:8" "1:1:1:1:1:0:100:1"
    archive t.prv
    same 'solve( MPI_Isend( MPI_SEND ) MPI_Send( MPI_SEND ) )' "$(records 0)"
    same 'MPI_Irecv( MPI_IRECV_REQUEST ) MPI_Recv( MPI_RECV ) MPI_Wait( MPI_IRECV )' "$(records 1)"
    has err 'records with no place in OTF2'
}

# The first wait completes nothing. Only the order of the records tells that the message belongs to the second.
test_the_order_of_the_records_decides_between_touching_calls() {
    need otf2-print
    mkdir own
    printf '%s\n' 1:1 2:2 >own/t.otf
    printf '%s\n' 'DTR3b9aca00' 'DP1NM"a"' 'DP2NM"b"' 'DFG1NM"MPI"' 'DF1G1NM"MPI_Send"' 'DF2G1NM"MPI_Wait"' >own/t.0.def
    printf '%s\n' 0 '*1' E1 5 L1 E1 S2L8T0C0 6 L1 >own/t.1.events
    printf '%s\n' 0 '*2' E2 9 L2 E2 R1L8T0C0 L2 >own/t.2.events
    archive own
    same 'MPI_Send( ) MPI_Send( MPI_SEND )' "$(records 0)"
    same 'MPI_Wait( ) MPI_Wait( MPI_RECV )' "$(records 1)"
}

test_a_message_that_overtakes_another_keeps_its_ends() {
    mpi_prv 2 "$(call 1 0 1 3)" "$(call 1 2 3 3)" "$(call 2 4 5 2)" "$(call 2 6 7 2)" "$(message 1 0 2 6 7 100)" \
        "$(message 1 2 2 4 5 200)"
    archive t.prv
    same 'rank0 rank1 100 0 7 rank0 rank1 200 2 5' "$(calls_and_messages none t.otf2 | xargs)"
    has printed 'overtaking messages 1'
}

# More records come between the ends of this message than are kept in order in memory.
test_a_message_in_flight_for_long_has_its_send_in_its_call() {
    mpi_prv 2 "$(call 1 0 1 3)" "$(call 2 90000 90001 2)" "3:1:1:1:1:0:0:2:1:2:1:90000:90001:5:9"
    awk 'BEGIN { for (t = 10; t < 80000; t += 10) printf "2:1:1:1:1:%d:50000001:1\n2:1:1:1:1:%d:50000001:0\n2:2:1:2:1:%d:50000001:2\n2:2:1:2:1:%d:50000001:0\n3:1:1:1:1:%d:%d:2:1:2:1:%d:%d:8:7\n", t, t + 1, t, t + 2, t, t, t, t + 2 }' >>t.prv
    archive t.prv
    same '' "$(loose_ends)"
    same 'MPI_Isend( MPI_SEND )' "$(records 0 | tr ' ' '\n' | sed -n 1,3p | xargs)"
    same 8000 "$(grep -c '^MPI_RECV' printed)"
}

test_a_window_stands_alone() {
    local trace from collectives=0
    for trace in "$FIXTURES"/{rastro/v2-collectives,rastro/v2-nonblocking,paraver/extrae-hybrid-halo}; do
        for from in 0 15 30 45 60 75; do
            archive "$trace" --from "$from%" --to "$((from + 24))%" --rebase
            same '' "$(loose_ends)"
            diff <(calls_and_messages none "$trace" --from "$from%" --to "$((from + 24))%") <(calls_and_messages none t.otf2)
            collectives=$((collectives + $(grep -c ^MPI_COLLECTIVE_END printed || true)))
        done
    done
    ((collectives > 0))
}

test_a_receive_posted_before_a_window_keeps_its_turn() {
    mpi_prv 2 "$(call 2 0 1 4)" "$(call 2 20 21 4)" "$(call 1 22 23 1)" "$(call 1 24 25 1)" "$(call 2 26 27 5)" \
        "$(call 2 28 29 5)" "$(message 1 22 2 0 27 100)" "$(message 1 24 2 20 29 200)"
    archive t.prv --from 10ns
    same 'rank0 rank1 100 0 5 rank0 rank1 200 2 7' "$(calls_and_messages none t.otf2 | xargs)"
}

test_a_filter_leaves_no_collective_without_a_member() {
    local trace=$FIXTURES/paraver/extrae-hybrid-halo all
    archive "$trace"
    all=$(grep -c ^MPI_COLLECTIVE_END printed)
    archive "$trace" --min-duration 100us
    same '' "$(ANYWHERE=1 loose_ends)"
    (($(grep -c ^MPI_COLLECTIVE_END printed || true) < all))
    has err 'collective calls whose other members'
    archive "$trace" --ranks 1-2
    same '' "$(loose_ends)"
    has printed '"MPI_Allreduce"'
    lacks printed MPI_COLLECTIVE_END
    has printed 'MPI_SEND'
}

test_collectives_with_only_names_are_on_the_world_unless_the_program_splits_it() {
    archive "$FIXTURES/rastro/layout-a-2012"
    has printed 'ALLREDUCE, Communicator: "MPI_COMM_WORLD"'
    archive "$FIXTURES/tau/mpi-p2p/unmerged"
    has printed '"MPI_Barrier()"'
    lacks printed MPI_COLLECTIVE_END
}

test_counters_transfers_and_roles_come_back() {
    need jq
    local trace
    for trace in "$FIXTURES"/{otf2/untied-tasks-rma,tau/metrics-flush/merged,tau/opencl/unmerged}; do
        archive "$trace"
        topaje -q "$trace" --format csv | awk -F ', ' '$1 == "Variable" { print $3, $7 } $7 == "RMA" { print $6, $8, $9, $11 }' | sort >want
        [ -s want ]
        topaje -q t.otf2 --format csv | awk -F ', ' '$1 == "Variable" { print $3, $7 } $7 == "RMA" { print $6, $8, $9, $11 }' | sort | diff want -
        diff <(topaje -q "$trace" --format json | jq -c '[.states[] | select(.type == "STATE") | [.name, .role]] | sort') \
            <(topaje -q t.otf2 --format json | jq -c '[.states[] | select(.type == "STATE") | [.name, .role]] | sort')
    done
    otf2-print -G t.otf2 >definitions
    has definitions ACCELERATOR_STREAM
}

test_workers_come_back_with_their_account() {
    need jq
    local input account='.analysis | (.time | .roles, [.timelines[] | [.kind, .work]]), .efficiency, [.findings[].text]'
    printf '%s\n' 'CPU0 0 70 read' 'CPU0 70 100 Scheduling' 'CPU1 0 40 gemm' 'CPU1 60 100 Idle' \
        'CUDA0_0 0 10 FetchingInput' 'CUDA0_0 10 20 gemm' 'CUDA0_0 20 30 Scheduling' |
        "$ROOT/tests/support/timelines_to_paje" 'Worker State' |
        sed 's/^boxes P 0 PROCESS/boxes T 0 Thread\nstates TS T "Thread State"\nboxes P T Worker/
            s/^new 0 \([^ ]*\) P 0 \(.*\)/new 0 t\1 T 0 t\1\nnew 0 \1 P t\1 \2/' >t.paje
    printf '%s\n' 'new 0.1 user T 0 user' 'in 0.1 user TS gemm' 'in 0.1 tCPU0 TS Executing' 'out 0.2 user TS' 'out 0.2 tCPU0 TS' >>t.paje
    archive --time-unit=s t.paje
    has err 'states of the type Thread State'
    same 4 "$(otf2-print -G t.otf2 | grep -c '^LOCATION ')" # The user's own thread is the fourth.
    topaje -q --time-unit=s --analyse t.paje -O want.json
    topaje -q t.otf2 -O again.otf2
    for input in t.otf2 again.otf2; do
        run 0 topaje --analyse --format json $input
        same "$(query "$account" want.json)" "$(query "$account")"
    done
}

test_the_time_off_a_cpu_comes_back_as_idle() {
    need jq
    archive "$FIXTURES/otf2/lo2s-samples"
    run 0 topaje --analyse --format json t.otf2
    same 0.01812553 "$(query '.analysis.time.timelines[0].work')"
}

test_an_archive_without_the_activity_of_its_threads_has_no_account() {
    need jq
    local trace
    for trace in ovni-threads extrae-hybrid-halo; do
        archive "$FIXTURES/paraver/$trace"
        run 0 topaje --analyse t.otf2 -O r.json -O r.txt -O r.html
        same 'null null' "$(query '.analysis | .time, .efficiency.parallel' r.json)"
        has r.txt 'lacks the states that tell when a thread works'
        valid_reports r.json
    done
}

test_fields_become_attributes_and_timelines_need_no_rank() {
    small_paje '7 0 a W 0 alpha' '3 1 a S work j1 "x, y"' '2 2 a S' >t.paje
    archive t.paje
    has printed '("Job"; STRING; "j1"), ("name"; STRING; "x, y")'
    same 'work( )' "$(records 0)"
}

test_an_archive_fits_a_size_limit() {
    workload rastro run 4 20000
    archive run --max-size 200K
    local size
    size=$(cat t.otf2 t.def t/* | wc -c)
    ((size > 100000 && size <= 204800))
    same '' "$(ANYWHERE=1 loose_ends)"
    has printed MPI_RECV
    archive "$FIXTURES/rastro/v2-collectives" --max-size 1M
    has printed MPI_COLLECTIVE_END
}

test_an_earlier_archive_is_replaced_whole() {
    workload tau wide 6 50
    workload tau narrow 2 50
    archive wide
    archive narrow
    same '0.def 0.evt 1.def 1.evt' "$(cd t && echo *)"
    run 0 topaje narrow --format otf2 -O 'other name'
    same './other name ./other name.def ./other name.otf2' "$(find . -maxdepth 1 \( -name 'other*' -o -name '.topaje*' \) | sort | paste -sd ' ')"
}

test_nothing_but_an_earlier_archive_is_replaced() {
    workload tau run 2 50
    archive run
    echo 'Bootstrap: docker' >image.def
    find run t t.* image.def -type f -exec cksum {} + >before
    run 2 topaje t.otf2 --ranks 0 -O ./t.otf2
    has err 'which is an input'
    run 2 topaje run -O run.otf2
    has err 'would also replace run,'
    run 2 topaje run -O image.otf2
    has err 'would also replace image.def,'
    run 2 topaje run -O t.otf2 -O t/more.paje
    touch t/notes.txt
    run 2 topaje run -O t.otf2
    rm t/notes.txt
    run 2 topaje run --format otf2
    run 2 topaje run --format otf2 -O /dev/null
    run 2 topaje run -O t.otf2.gz
    run 1 topaje absent.trc -O t.otf2
    find run t t.* image.def -type f -exec cksum {} + | diff before -
    same '' "$(find . -name '.topaje*')"
}

# The limits stop the temporary file, or a location's file as it is closed, or the definitions.
test_a_full_disk_leaves_the_earlier_archive_and_nothing_else() {
    export ASAN_OPTIONS=$ASAN_OPTIONS:detect_leaks=0 # The library cannot be closed after a failure.
    workload tau small 2 50
    workload tau short 1 5000
    workload tau long 1 200000
    workload tau wide 200 20
    archive small
    cksum t.* t/* >before
    local trace
    for trace in short long wide; do
        run 1 bash -c "ulimit -f 4 && exec topaje $trace -O t.otf2"
        has err 'File too large'
        cksum t.* t/* | diff before -
        same '' "$(find . -name '.topaje*')"
    done
}

test_thousands_of_ranks_need_few_descriptors() {
    workload paraver wide 4096 20
    run 0 bash -c 'ulimit -n 256 && exec topaje wide -O t.otf2'
    same 8192 "$(find t -type f | wc -l)"
    calls_and_messages none wide >want
    [ -s want ]
    calls_and_messages none t.otf2 | diff want -
}

test_no_other_output_takes_the_place_of_a_part() {
    local outputs words
    workload tau run 2 50
    for outputs in '-O q.otf2 -O q.def' '-O ./q.def -O q.otf2' '-O q.otf2 --format tables -O q' \
        '--format tables -O q/ -O q.otf2' '-O q.otf2 -O q.def.otf2' '-O q.otf2 -O q/a.csv'; do
        read -ra words <<<"$outputs"
        run 2 topaje run "${words[@]}"
        same '' "$(find . -name 'q*' -o -name '.topaje*')"
        mkdir q
        run 2 topaje run "${words[@]}"
        has err ' collide, '
        rmdir q
    done
}

test_collectives_that_are_not_mpis_are_counted() {
    archive "$FIXTURES/chrome/nccl-2ranks"
    has err 'such as those of NCCL and gloo: 4;'
    archive "$FIXTURES/chrome/nccl-2ranks" --ranks 1
    has err 'such as those of NCCL and gloo: 2;'
    archive "$FIXTURES/chrome/nccl-2ranks" --exclude nccl
    lacks err 'NCCL and gloo'
}

test_calls_with_other_names_keep_their_waits() {
    need jq
    local edit
    for edit in 's/MPI_Send()/Sending/; s/MPI_Recv()/Receiving/; s/ STATE$/ "Thread state"/' \
        's/ MPI_\([A-Za-z]*\)()/ PMPI_\1/; s/ STATE$/ MPI_STATE/'; do
        topaje -q "$FIXTURES/tau/mpi-p2p/unmerged" | sed "$edit" >renamed.paje
        lacks renamed.paje ' MPI_Recv'
        archive renamed.paje
        waits renamed.paje | grep 'late_sender.*[1-9]' >want
        waits t.otf2 | grep late_sender | diff want -
    done
}

test_a_thinned_archive_spans_the_whole_run() {
    need jq
    local trace=$FIXTURES/paraver/extrae-hybrid-halo
    archive "$trace" --max-size 30k -O whole.json
    has err 'to fit t.otf2'
    run 0 topaje t.otf2 --format json
    same "$(query .span whole.json)" "$(query .span)"
}
