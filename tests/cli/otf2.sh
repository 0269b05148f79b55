# shellcheck shell=bash
# otf22paje on archives of real tracers, and on small ones whose every record is in the test.

# archive FOLDER <RECORDS: adds the records to two ranks on one host. Rank 0 has a second thread, location 10.
# A tick is a second. Regions 0 to 3 are main, work, task and wait; communicator 0 is the world.
archive() {
    {
        cat <<'END'
ClockProperties 1
SystemTreeNode 0 alpha node -
LocationGroup 0 first PROCESS 0 -
LocationGroup 1 second PROCESS 0 -
Location 0 master CPU 0
Location 10 worker CPU 0
Location 1 master CPU 1
Region 0 main FUNCTION USER
Region 1 work FUNCTION USER
Region 2 task TASK OPENMP
Region 3 wait FUNCTION USER
Group 0 LOCATIONS MPI 0 1
Group 1 RANKS MPI 0 1
Comm 0 1
Group 2 LOCATIONS OPENMP 0 10 1
Group 3 RANKS OPENMP 0 1
Comm 1 3
RmaWin 0 0
0 0 Enter 0
1 0 Enter 0
10 0 MpiCollectiveEnd 0
END
        cat
        printf '%s\n' '0 1000000 Leave 0' '1 1000000 Leave 0'
    } | "$BUILD/tests/otf2/write_archive" "$1"
}

# is KIND COLUMNS ROW...: those columns of ./rows of that kind, main states aside and without zero decimals.
is() {
    local got
    got=$(columns "$1" "$2" | sed -E 's/\.0+(,|$)/\1/g' | { grep -v ',main$' || true; })
    shift 2
    same "$(printf '%s\n' "$@" | sort)" "$(sort <<<"$got")"
}

# Container, start, end, depth and name; and value, start, end, source and target.
STATES=2,4,5,7,8
LINKS=4,5,7,8,9

sum_of_sizes() {
    awk -F ', ' '$1 == "Link" && $7 == "PTP" { sum += $11 } END { printf "%.0f", sum }' rows
}

test_fixtures_hold_what_their_tracers_recorded() {
    local name states messages bytes
    while read -r name states messages bytes; do
        rows otf22paje "$FIXTURES/otf2/$name"
        same "$name $states $messages $bytes" \
            "$name $(count '^State, [^,]*, STATE,') $(count '^Link, .*, PTP,') $(sum_of_sizes)"
    done <<'END'
communicators 188 61 4295047617
eztrace-mpi 496 36 1632
eztrace-tasks 154 0 0
lo2s-samples 48 0 0
tau-jacobi 316 80 23520
untied-tasks-rma 118 0 0
END
}

test_vite_accepts_the_fixtures() {
    need vite
    local name
    for name in lo2s-samples untied-tasks-rma communicators; do
        run 0 otf22paje "$FIXTURES/otf2/$name"
        vite_accepts out
    done
}

test_clean_archives_leave_standard_error_silent() {
    local name
    for name in lo2s-samples tau-jacobi untied-tasks-rma; do
        run 0 otf22paje --strict "$FIXTURES/otf2/$name"
        has_states out
        same "" "$(cat err)"
    done
}

test_rows_of_tasks_and_transfers_are_stable() {
    rows otf22paje "$FIXTURES/otf2/untied-tasks-rma"
    same "10 2 10" "$(count ', TASK, rank') $(count ', FORK, ') $(count ', RMA, ')"
    grep -E '^(State|Link), ' rows | cut -d, -f1-9 >chosen
    golden otf2-untied-tasks-rma.rows chosen
}

test_archive_is_found_by_its_anchor_or_either_folder() {
    cp -r "$FIXTURES/otf2/eztrace-mpi" "an été run"
    otf22paje -q "an été run/eztrace_log.otf2" >want
    otf22paje -q "an été run" | cmp - want
    otf22paje -q "an été run/eztrace_log/" | cmp - want
    (cd "an été run" && otf22paje -q eztrace_log.otf2) | cmp - want
    cp "an été run/eztrace_log.otf2" "an été run/other.otf2"
    run 2 otf22paje "an été run"
    has err "several traces"
    run 2 otf22paje -
    mkdir empty
    run 1 otf22paje empty
    has err "no .otf2 file"
}

test_output_may_not_be_a_file_of_the_archive() {
    archive a </dev/null
    cp -r a before
    local file
    for file in traces.otf2 traces.def traces/1.evt; do
        run 2 otf22paje -O "a/$file" a
    done
    diff -r a before
}

# Clock offsets, mapping tables, posting order and every kind of communicator all bear on these sums.
test_messages_pair_through_every_kind_of_communicator() {
    rows otf22paje "$FIXTURES/otf2/communicators"
    same "0.000300718 1.8546e-09" "$(awk -F ', ' '$1 == "Link" { sum += $6; squares += $6 * $6 }
        END { printf "%.9f %.4e", sum, squares }' rows)"
    has err "sends with no receive: 1;"
    has err "receives with no send: 1;"
    has err "no .def file, where others have one: 1;"
}

test_any_thread_may_send_and_an_unknown_peer_is_counted() {
    archive a <<'END'
10 1 MpiSend 1 0 7 64
1 2 MpiRecv 0 0 7 9999
0 3 MpiSend 2 0 7 64
0 4 MpiSend 1 5 7 64
END
    rows otf22paje a
    is Link 4,5,7,8,9,11,12 1,2,PTP,rank0.1,rank1,64,7
    has err "whose peer is no rank of the trace: 2;"
}

test_containers_follow_the_system_tree() {
    rows otf22paje "$FIXTURES/otf2/communicators"
    same "login node-1 node-2" "$(columns Container 3,7 | sed -n 's/^HOST,//p' | xargs)"
    same "node-1,task0 node-1,task3" "$(columns Container 2,7 | grep ^node-1, | xargs)"
    rows otf22paje --flat "$FIXTURES/otf2/communicators"
    same 0 "$(count '^Container, [^,]*, HOST')"
    printf '%s\n' gpu07 login >hosts
    archive a </dev/null
    rows otf22paje -h hosts a
    same "gpu07,task0 login,task1" "$(columns Container 2,7 | grep ,task | xargs)"
}

test_host_is_found_above_a_process_node() {
    rows otf22paje "$FIXTURES/otf2/lo2s-samples"
    same "HOST,node-1" "$(columns Container 3,7 | grep HOST)"
}

test_timelines_are_named_by_rank_label_or_id() {
    archive a </dev/null
    timelines() {
        rows otf22paje "$@" a
        columns Container 3,7 | sed -n 's/^PROCESS,//p' | xargs -d '\n'
    }
    same "rank0 rank0.1 rank1" "$(timelines)"
    same "t0 t1 t10" "$(timelines --names=id)"
    timelines --names=trace >names
    has names worker
    same "2 3" "$(count '^Container, .*master') $(columns Container 3,7 | grep ^PROCESS | uniq | wc -l)"
}

test_gpu_streams_are_timelines_of_their_creator() {
    archive a <<'END'
SystemTreeNode 1 device0 device 0
LocationGroup 2 context ACCELERATOR 1 1
Location 20 stream GPU 2
Group 4 LOCATIONS CUDA 1 20
Group 5 RANKS CUDA 0 1
Comm 2 5
RmaWin 1 2
20 1 RmaGet 1 0 4096 42
20 2 RmaOpCompleteNonBlocking 1 42
20 3 Enter 1
20 5 Leave 1
END
    rows otf22paje --strict a
    is State $STATES rank1.gpu0,3,5,0,work
    is Link $LINKS 1,2,RMA,rank1,rank1.gpu0
}

test_untied_task_moves_with_its_states() {
    archive a <<'END'
0 1 ThreadFork 2
0 2 ThreadTeamBegin 1
10 3 ThreadTeamBegin 1
0 4 ThreadTaskCreate 1 0 7
0 5 ThreadTaskSwitch 1 0 7
0 5 Enter 2
0 6 Enter 1
0 7 ThreadTaskSwitch 1 0 0
10 8 ThreadTaskSwitch 1 0 7
10 9 Leave 1
10 10 Leave 2
10 10 ThreadTaskComplete 1 0 7
0 11 ThreadJoin
END
    rows otf22paje --strict a
    is State $STATES rank0,5,7,1,task rank0,6,7,2,work rank0.1,8,10,0,task rank0.1,8,9,1,work
    is Link $LINKS 1,3,FORK,rank0,rank0.1 4,5,TASK,rank0,rank0
    same 4 "$(count '^State, .*, (task|work), .*7$')"
}

test_created_threads_and_undefined_teams_get_fork_arrows() {
    archive a <<'END'
0 1 ThreadCreate 1 5
10 2 ThreadBegin 1 5
1 2 ThreadBegin 1 -
0 3 ThreadFork 4000000000
0 4 ThreadTeamBegin -
10 5 ThreadTeamBegin -
END
    rows otf22paje --strict a
    is Link $LINKS 1,2,FORK,rank0,rank0.1 3,5,FORK,rank0,rank0.1
}

test_tasks_from_before_version_1_2_get_arrows() {
    archive a <<'END'
0 1 OmpTaskCreate 9
10 2 Enter 3
10 3 OmpTaskSwitch 9
10 3 Enter 2
10 4 Leave 2
10 4 OmpTaskSwitch 4294967297
10 5 Leave 3
END
    rows otf22paje --strict a
    is State $STATES rank0.1,2,5,0,wait rank0.1,3,4,1,task
    is Link $LINKS 1,3,TASK,rank0,rank0.1
}

test_each_transfer_is_one_arrow() {
    archive a <<'END'
10 1 RmaPut 0 1 100 5
10 2 RmaAtomic 0 1 8 5
10 3 RmaGet 0 1 200 6
10 4 RmaOpCompleteNonBlocking 0 6
10 5 RmaOpCompleteNonBlocking 0 5
10 6 RmaOpCompleteRemote 0 5
10 7 RmaPut 0 1 300 7
10 8 RmaPut 9 1 400 8
10 9 RmaOpCompleteRemote 9 8
END
    rows otf22paje a
    is Link $LINKS,11 1,5,RMA,rank0.1,rank1,100 2,5,RMA,rank0.1,rank1,8 3,4,RMA,rank1,rank0.1,200 \
        7,9,RMA,rank0.1,rank1,300 8,9,RMA,rank0.1,rank0.1,400
    has err "transfers with no completion: 1;"
    has err "target is no rank of the trace: 1;"
}

test_transfers_that_never_complete_are_not_lost() {
    seq 20000 | awk '{ print 0, $1, "RmaPut 0 1 1", $1 }' | archive a
    rows otf22paje a
    same 20000 "$(count ', RMA, ')"
    has err "transfers with no completion: 20000;"
}

test_metrics_go_to_their_scope_with_their_scale() {
    archive a <<'END'
Location 30 sensor METRIC 1
MetricMember 0 cycles DECIMAL 0
MetricMember 1 memory BINARY 10
MetricMember 2 power DECIMAL -3
MetricClass 0 0
MetricClass 1 1
MetricClass 2 2
MetricInstance 3 1 30 OF_GROUP 0
MetricInstance 4 2 30 OF_NODE 0
MetricInstance 5 0 30 OF_LOCATION 10
0 1 Metric 0 INT64 -5
30 2 Metric 3 UINT64 3
30 3 Metric 4 UINT64 1500
30 4 Metric 5 UINT64 8
30 5 Metric 0 UINT64 9
30 6 Metric 77 UINT64 9
END
    rows otf22paje a
    is Variable 2,3,4,7 rank0,cycles,1,-5 task0,memory,2,3072 alpha,power,3,1.500000000 rank0.1,cycles,4,8 \
        task1,cycles,5,9
    same 3 "$(count '^Container, [^,]*, PROCESS')"
    has err "values of an undefined metric: 1;"
    rows otf22paje --ranks 0 a
    same 1 "$(count '^Variable, task0, memory')"
}

test_samples_have_a_stack_of_their_own() {
    archive a <<'END'
CallingContext 0 1 -
CallingContext 1 3 0
CallingContext 2 3 0
CallingContext 3 2 0
10 1 CallingContextEnter 0
10 2 CallingContextSample 1
10 3 CallingContextSample 2
10 4 CallingContextSample 3
10 5 CallingContextLeave 0
10 6 CallingContextSample 0
10 7 MpiCollectiveEnd 0
END
    rows otf22paje --strict a
    is State 3,4,5,7,8 STATE,1,5,0,work SAMPLE,2,5,0,work SAMPLE,2,4,1,wait SAMPLE,4,5,1,task SAMPLE,6,7,0,work
}

test_flushes_and_gaps_are_drawn_beside_the_timeline() {
    archive a <<'END'
10 1 BufferFlush 3
10 4 MeasurementOnOff OFF
10 6 MeasurementOnOff ON
10 7 MeasurementOnOff OFF
10 8 MpiCollectiveEnd 0
END
    rows otf22paje --strict a
    is State 3,4,5,8 "FLUSH,1,3,buffer flush" "MEASUREMENT,4,6,measurement off" "MEASUREMENT,7,8,measurement off"
    same 2 "$(count '^Container, [^,]*, TRACK')"
}

test_parameters_are_instants() {
    archive a <<'END'
Parameter 0 phase
Parameter 1 level
0 1 ParameterString 0 setup
0 2 ParameterInt 1 -3
END
    rows otf22paje --strict a
    is Event 2,3,4,5 rank0,phase,1,setup rank0,level,2,-3
}

test_leftover_records_are_counted_by_name() {
    archive a <<'END'
0 1 ThreadAcquireLock 1
0 2 ThreadAcquireLock 1
0 3 IoDestroyHandle 0
0 4 OmpFork 2
0 5 ProgramBegin solver input
END
    run 0 otf22paje --strict a
    same 3 "$(grep -c 'not drawn' err)"
    grep -q 'ThreadAcquireLock.*: 2;' err
    has err IoDestroyHandle
    has err OmpFork
}

test_values_of_the_last_modes_hold_before_their_sample() {
    archive a <<'END'
MetricMember 0 power DECIMAL 0 LAST
MetricMember 1 plain DECIMAL 0
MetricMember 2 energy DECIMAL 1 SUM_LAST
MetricClass 0 0 1
MetricClass 1 2
0 2 Metric 0 UINT64 10 1
0 3 Metric 1 UINT64 5
0 4 Metric 0 UINT64 20 2
0 8 Metric 0 UINT64 30 3
0 900 Metric 1 UINT64 6
END
    rows otf22paje a
    is Variable 3,4,7 power,2,20 power,4,30 plain,2,1 plain,4,2 plain,8,3 energy,3,60
    rows otf22paje --to 3.5 a
    is Variable 3,4,7 power,2,20 plain,2,1 energy,3,60
}

test_next_value_of_a_last_mode_is_found_in_a_later_chunk() {
    {
        printf '%s\n' 'MetricMember 0 power DECIMAL 0 LAST' 'MetricClass 0 0' '0 1 Metric 0 UINT64 10'
        seq 2 30000 | awk '{ print 0, $1, $1 % 2 ? "Leave 1" : "Enter 1" }'
        printf '%s\n' '0 40000 Metric 0 UINT64 20' '0 50000 Metric 0 UINT64 30'
    } | archive a
    rows otf22paje --no-states a
    is Variable 3,4,7 power,1,20 power,40000,30
}

test_members_of_one_name_stay_apart_only_where_they_meet() {
    archive a <<'END'
MetricMember 0 energy DECIMAL 0
MetricMember 1 energy DECIMAL 0
MetricMember 2 energy DECIMAL 0
MetricMember 3 energy DECIMAL 0
MetricClass 0 0 1
MetricClass 1 2
MetricClass 2 3
MetricInstance 3 1 0 OF_NODE 0
MetricInstance 4 2 1 OF_NODE 0
0 1 Metric 0 UINT64 11 22
0 2 Metric 1 UINT64 33
1 2 Metric 2 UINT64 44
0 3 Metric 3 UINT64 55
1 3 Metric 4 UINT64 66
END
    rows otf22paje a
    same 6 "$(columns Variable 2,3 | uniq | wc -l)"
    same 'alpha,55 rank0,11 rank1,44' "$(columns Variable 2,3,7 | sed -n 's/,energy,\([0-9]*\).*/,\1/p' | xargs)"
}

test_metrics_of_sockets_devices_and_racks_make_no_hosts() {
    archive a <<'END'
SystemTreeNode 1 A package 0
SystemTreeNode 2 B package 0
SystemTreeNode 3 core0 core 2
SystemTreeNode 4 A device 0
SystemTreeNode 5 east rack -
SystemTreeNode 6 beta node 5
LocationGroup 2 third PROCESS 6 -
Location 2 master CPU 2
MetricMember 0 power DECIMAL 0
MetricClass 0 0
MetricInstance 1 0 0 OF_NODE 1
MetricInstance 2 0 0 OF_NODE 2
MetricInstance 3 0 0 OF_NODE 3
MetricInstance 4 0 0 OF_NODE 4
MetricInstance 5 0 0 OF_NODE 5
MetricInstance 6 0 0 OF_NODE 0
2 0 Enter 1
2 1 Leave 1
0 1 Metric 1 UINT64 1
0 1 Metric 2 UINT64 2
0 1 Metric 3 UINT64 3
0 1 Metric 4 UINT64 4
0 1 Metric 5 UINT64 5
0 1 Metric 6 UINT64 6
END
    local option
    for option in --group=host --flat; do
        rows otf22paje "$option" a
        is Variable 2,7 'alpha.package A,1' 'alpha.package B,2' 'alpha.package B.core0,3' 'alpha.device A,4' \
            'rack east,5' alpha,6
        columns Container 2,3,7 >containers
        has containers 'alpha,package,alpha.package A'
        has containers 'alpha.package B,core,alpha.package B.core0'
        has containers 'alpha,device,alpha.device A'
        has containers 'root,rack,rack east'
        same "" "$(grep ',HOST,' containers | grep -v ',HOST,\(alpha\|beta\)$' || true)"
    done
}

test_atomic_has_the_bytes_of_both_directions() {
    archive a <<'END'
0 1 RmaAtomic 0 1 0 1 64
0 2 RmaOpCompleteBlocking 0 1
0 3 RmaAtomic 0 1 16 2 8
0 4 RmaOpCompleteBlocking 0 2
END
    rows otf22paje a
    is Link 4,8,9,11 1,rank1,rank0,64 3,rank0,rank1,24
}

test_task_goes_on_after_its_own_parallel_regions() {
    archive a <<'END'
Region 4 outer TASK OPENMP
Region 5 parallel FUNCTION OPENMP
Region 6 deepest TASK OPENMP
0 1 ThreadTeamBegin 1
0 2 ThreadTaskSwitch 1 0 1
0 2 Enter 4
0 3 ThreadTeamBegin 7
0 3 Enter 5
0 4 ThreadTaskSwitch 7 0 1
0 4 Enter 2
0 5 ThreadTeamBegin 8
0 5 ThreadTaskSwitch 8 0 1
0 5 Enter 6
0 6 Leave 6
0 6 ThreadTaskComplete 8 0 1
0 6 ThreadTaskSwitch 8 0 0
0 7 ThreadTeamEnd 8
0 8 Leave 2
0 8 ThreadTaskComplete 7 0 1
0 8 ThreadTaskSwitch 7 0 0
0 9 Leave 5
0 9 ThreadTeamEnd 7
0 10 ThreadTaskSwitch 1 0 0
10 11 ThreadTaskSwitch 1 0 1
10 12 Leave 4
10 12 ThreadTaskComplete 1 0 1
END
    rows otf22paje a
    sed -i 's/\(, \(outer\|parallel\|task\|deepest\)\), .*/\1/' rows
    is State "$STATES" rank0,2,10,1,outer rank0,3,9,2,parallel rank0,4,8,3,task rank0,5,6,4,deepest \
        rank0.1,11,12,0,outer
    lacks err leave
}

test_collectives_name_their_members_and_root() {
    archive a <<'END'
Group 4 RANKS MPI 1 0
Comm 2 4
Group 5 SELF MPI
Comm 3 5
Group 6 RANKS MPI 0
Group 7 RANKS MPI 1
InterComm 4 6 7
0 1 MpiCollectiveBegin
0 2 MpiCollectiveEnd 2 1 0 0 8
0 3 NonBlockingCollectiveComplete 0 11 - 4 4
0 4 MpiCollectiveEnd 3 0 -
1 4 MpiCollectiveEnd 3 0 -
0 5 MpiCollectiveEnd 4 12 4294967294 0 2
1 5 MpiCollectiveEnd 4 12 0 2 0
END
    "$BUILD/tests/print_events" otf22paje a | grep '^[01] .*COLLECTIVE' >got
    diff - got <<'END'
0 1 COLLECTIVE_BEGIN
0 2 COLLECTIVE Bcast comm 2 of 2 root 1 bytes 0 8
0 3 COLLECTIVE Allreduce comm 0 of 2 root -1 bytes 4 4 nonblocking
0 4 COLLECTIVE Barrier comm 3 of 1 root -1 bytes 0 0
0 5 COLLECTIVE Reduce comm 4 of 2 root 0 bytes 0 2
1 4 COLLECTIVE Barrier comm 3 of 1 root -1 bytes 0 0
1 5 COLLECTIVE Reduce comm 4 of 2 root 0 bytes 2 0
END
}

# The numbers after an attribute's id are OTF2's type and the bits of its value.
test_attributes_keep_their_types_and_references_become_names() {
    cat >records <<'END'
Attribute 0 a
Attribute 1 b
Attribute 2 c
SourceCodeLocation 0 solver.c 42
IoRegularFile 0 input.dat
CallingContext 0 3 -
MetricMember 0 power DECIMAL 0
MetricClass 0 0
Sparse 0 3 9 2
With 0 5 -3
With 1 6 -300
With 2 7 -70000
0 1 Enter 1
With 0 9 1069547520
With 1 10 -4611686018427387904
With 2 4 -
0 2 Leave 1
With 0 11 text
With 1 14 9
With 2 13 10
0 3 MpiSend 1 0 0 8
With 0 20 0
With 1 23 0
With 2 21 0
0 4 RmaPut 0 1 8 1
0 5 RmaOpCompleteBlocking 0 1
With 0 14 -
With 1 14 77
With 9 1 200
0 6 Metric 0 UINT64 1
With 0 25 1
1 7 MpiRecv 0 0 0 8
END
    archive a <records
    "$BUILD/tests/print_events" otf22paje a | sed -n 's/ peer.*request 0//; /=/p' >got
    diff - got <<'END'
0 1 ENTER work a=-3 b=-300 c=-70000
0 2 LEAVE work a=1.5 b=-2 c=18446744073709551615
0 3 SEND PTP a="text" b="task" c="worker"
0 4 LINK to 1 size 8 a="solver.c:42" b="input.dat" c="wait"
0 6 COUNTER power 1 b=77 attribute 9=200
1 7 RECEIVE PTP a="second"
END
    grep -v ^With records | archive bare
    run 0 otf22paje --format csv a
    has out work
    otf22paje --format csv bare | cmp - out
}

test_many_locations_need_few_descriptors() {
    workload otf2 a 200 3000
    otf22paje a >want
    has_states want
    (ulimit -n 40 && run 0 otf22paje a)
    cmp want out
}

test_only_mpi_goes_by_the_paradigm_too() {
    archive a <<'END'
Region 4 exchange FUNCTION MPI
0 1 Enter 4
0 2 Leave 4
END
    rows otf22paje --only-mpi a
    same "rank0,exchange" "$(columns State 2,8)"
}

test_window_holds_the_clipped_states() {
    seq 40000 | awk '{ print 10, 2 * $1, "Enter 1"; print 10, 2 * $1 + 1, "Leave 1" }' | archive a
    rows otf22paje --from 2.5 --to 6.5 a
    is State 2,4,5,8 rank0.1,2.500000000,3,work rank0.1,4,5,work rank0.1,6,6.500000000,work
    { seq 40000 | awk '{ print 10, 2 * $1, "Enter 1"; print 10, 2 * $1 + 1, "Leave 1" }' &&
        echo 10 2000000 MpiCollectiveEnd 0; } | archive b
    otf22paje --to 20000 b >want
    otf22paje --to 1% b | cmp - want
}

test_fix_clocks_leaves_no_message_that_arrives_early() {
    rows otf22paje "$FIXTURES/otf2/eztrace-mpi"
    has err "received before they were sent: 12;"
    rows otf22paje --fix-clocks "$FIXTURES/otf2/eztrace-mpi"
    same "36 0" "$(count '^Link, ') $(count '^Link, .*, -[0-9]')"
}

test_csv_equals_the_rows_of_pj_dump() {
    rows otf22paje "$FIXTURES/otf2/untied-tasks-rma"
    otf22paje --format csv "$FIXTURES/otf2/untied-tasks-rma" | grep -E '^(State|Link), ' | sort >ours
    grep -E '^(State|Link), ' rows | diff - ours
}

test_many_long_locations_need_few_descriptors() {
    awk 'BEGIN { for (i = 100; i < 400; i++) {
        print "Location", i, "thread CPU 1"
        for (t = 1; t < 300; t++) print i, t, "Enter 1\n" i, t, "Leave 1" } }' | archive a
    ulimit -n 256
    run 0 otf22paje --strict --format csv a
    same $((300 * 299)) "$(grep -c ', work' out)"
    otf22paje --jobs 1 a >alone
    otf22paje --jobs 3 a | cmp - alone
}

test_program_traced_by_eztrace() {
    need eztrace mpicc mpirun
    mpicc -o ring "$ROOT/tests/otf2/programs/ring.c"
    OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1 run 0 mpirun --oversubscribe --mca btl self,vader \
        --mca pml ob1 --mca oob_tcp_if_include lo -np 3 eztrace -t openmpi ./ring
    rows otf22paje ring_trace
    same "15 15 15" "$(count '^State, .*, MPI_Send') $(count '^State, .*, MPI_Recv') $(count '^Link, .*, PTP,')"
    same "rank0,rank1,400 rank1,rank2,400 rank2,rank0,400" "$(columns Link 8,9,11 | uniq | xargs)"
}

test_a_call_path_or_a_tree_past_its_limit_is_told() {
    local more
    for more in 0 1; do
        {
            echo 'CallingContext 0 1 -'
            seq $((1023 + more)) | awk '{ print "CallingContext", $1, 1, $1 - 1 }'
            printf '%s\n' "10 1 CallingContextSample $((1023 + more))" '10 2 MpiCollectiveEnd 0'
            seq $((15 + more)) | awk '{ print "SystemTreeNode", $1, "level" $1, "node", $1 - 1 }'
            printf '%s\n' "LocationGroup 2 third PROCESS $((15 + more)) -" 'Location 2 master CPU 2' '2 0 Enter 0' '2 1 Leave 0'
        } | archive "a$more"
        rows otf22paje "a$more"
        same 1024 "$(count ', SAMPLE, ')"
        same $((2 * more)) "$(grep -cE 'pass their limit \((call paths of samples|system tree)\)' err || true)"
    done
}
