# shellcheck shell=bash
# --analyse on runs that are written out here, in microseconds. Each figure follows from docs/analysis.md.

# scenario FORMAT [FOLDER] <SCENARIO: see tests/support/write_scenario.py.
scenario() {
    need jq
    [ "$1" != otf2 ] || need otf22paje
    "$ROOT/tests/support/write_scenario.py" "$1" "${2:-$1}"
}

analyse() {
    run 0 topaje --analyse --format json "$@"
}

# micro FILTER: that part of the analysis in ./out, with its numbers times a million.
micro() {
    query ".analysis | $1 | walk(if type == \"number\" then . * 1e6 | round else . end)"
}

waits() {
    micro '[.waits[] | .by_rank][:7]'
}

three_ranks() {
    cat <<'END'
0 0 100 main
0 0 10 work
0 10 32 MPI_Send send:1:65536
0 33 54 exchange
0 40 52 MPI_Recv recv:2
0 55 72 MPI_Barrier
0 74 85 MPI_Allreduce
0 90 100 MPI_Finalize
1 0 100 main
1 0 29 work
1 30 33 MPI_Recv recv:0
1 60 72 MPI_Barrier
1 73 83 solve
1 84 86 MPI_Allreduce
1 88 100 MPI_Finalize
2 0 100 main
2 0 49 work
2 50 51 MPI_Send send:0
2 52 69 work
2 70 72 MPI_Barrier
2 75 86 MPI_Allreduce
2 95 100 MPI_Finalize
END
}

test_one_run_gives_the_same_figures_in_four_formats() {
    local format
    for format in tau otf2 paraver rastro; do
        three_ranks | scenario $format
        analyse --strict $format
        same '[[10,0,0],[20,0,0],[15,10,0],[10,0,9],[0,0,0],[0,0,0],[5,7,0]]' "$(waits)"
        same '[[0,0,10],[0,20,0],[0,0,25],[0,19,0],[0,0,0],[0,0,0],[0,0,12]]' "$(micro '[.waits[] | .by_cause][:7]')"
        same '[["exchange",10]]' "$(micro '.waits.late_sender.by_caller | map([.[]])')"
        same '[95,[0,14,81]]' "$(micro '.critical_path | [.seconds, .by_rank]')"
        same '[["work",66],["main",14],["solve",10],["MPI_Allreduce",2],["MPI_Barrier",2],["MPI_Send",1]]' \
            "$(micro '.critical_path.by_state | map([.[]])')"
        # Useful: 28, 71 and 81 of 100. The ideal run takes 91.
        same '[600000,740741,810000,900000,900000]' "$(micro '[.efficiency[] | numbers]')"
        jq .analysis out >$format.json
        cmp tau.json $format.json
    done
    valid_reports out
}

test_paje_with_ranks_is_analysed_too() {
    local trace
    three_ranks | scenario tau
    analyse tau
    jq -e .analysis out >want
    topaje tau -O plain.paje
    topaje --analyse tau -O tracks.paje
    for trace in plain.paje tracks.paje; do
        analyse $trace
        jq .analysis out | cmp want
    done
    sed 's/MPI_/PMPI_/' plain.paje >simgrid.paje
    analyse simgrid.paje
    same "$(jq -c '[.waits[].by_rank]' want)" "$(query '[.analysis.waits[].by_rank]')"
    sed -E 's/rank([0-9])/node\1/' plain.paje >nodes.paje
    analyse nodes.paje
    has out 'no timeline with MPI calls is named for a rank'
}

test_findings_come_first_and_by_the_time_at_stake() {
    three_ranks | scenario rastro
    run 0 topaje --analyze --format summary rastro
    sed -n '/^Findings/,+4p' out | diff - <(
        cat <<'END'
Findings
  1. rank 2 makes 2 ranks wait 35.0 us, most of all in MPI_Barrier; it spends 238 % longer than they do in work
     The worst of 3 (0.000015 s, called from main): --from 0.000050000 --to 0.000072000 --ranks 0,2
  2. rank 1 makes rank 0 wait 20.0 us in MPI_Send by receiving late; it spends 190 % longer than that rank does in work
     The worst of 1 (0.000020 s, called from main): --from 0.000000000 --to 0.000032000 --ranks 0,1
END
    )
    same 4 "$(grep -c '^  [0-9]\. ' out)"
    sed -n '/^Efficiency/,/^States of/p' out >sections
    golden summary-analysis.txt sections
}

test_each_finding_names_the_function_behind_it() {
    scenario tau <<'END'
0 0 10 first
0 10 51 MPI_Barrier
0 51 61 second
0 61 82 MPI_Allreduce
0 82 83 MPI_Send send:2
1 0 50 first
1 50 51 MPI_Barrier
1 51 81 second
1 81 82 MPI_Allreduce
2 0 50 first
2 50 51 MPI_Barrier
2 51 61 second
2 61 82 MPI_Allreduce
2 82 84 MPI_Recv recv:0
END
    analyse tau
    same '[[1,"MPI_Barrier","first"],[1,"MPI_Allreduce","second"]]' "$(query '.analysis.findings | map([.rank, .call, .function])')"
}

test_the_options_of_a_finding_cut_out_its_worst_instance() {
    local options
    three_ranks | scenario paraver
    analyse paraver
    read -ra options < <(jq -r '.analysis.findings[0].options' out)
    rows topaje --analyse "${options[@]}" paraver
    same 'rank0.WAIT,0.000055000,0.000070000,barrier' "$(columns State 2,4,5,8 | grep WAIT)"
    same 0 "$(count rank1)"
}

test_waits_and_the_path_are_tracks() {
    three_ranks | scenario tau
    run 0 topaje --analyse --format summary tau
    mv out alone
    run 0 topaje --analyse tau -O t.paje -O t.txt -O t.html
    cmp alone t.txt
    valid t.paje
    same 'rank1.PATH,0.000070000,0.000084000 rank2.PATH,0.000000000,0.000070000 rank2.PATH,0.000084000,0.000095000' \
        "$(columns State 2,4,5 | grep PATH | xargs)"
    same 0.000086 "$(sum 6 '^State, .*, WAIT,')"
    same 'late receiver,late sender,barrier,all-to-all,finalize' \
        "$(grep '^State, rank0.WAIT' rows | sort -t, -k4,4 | cut -d, -f8 | cut -c2- | paste -sd,)"
    grep -v 'WAIT\|PATH' rows >others
    rows topaje tau
    cmp rows others
}

test_the_rest_of_a_report_is_the_same_with_the_analysis() {
    local trace options
    need jq
    for trace in "${SAMPLES[@]}"; do
        for options in -q -l '--ranks 1-2' '--from 30% --to 60%'; do
            # shellcheck disable=SC2086
            topaje -qi --format json $options "$trace" -O plain.json && topaje -qi --analyse $options "$trace" -O with.json
            jq -n --slurpfile a plain.json --slurpfile b with.json -e \
                '[$a[0], $b[0] | del(.analysis, .run_time_unknown, .flaws, .notes, .span, .containers[].end)] | .[0] == .[1] and .[0].counts' >/dev/null || fail "$options $trace"
        done
    done
}

test_a_window_has_its_part_of_each_figure() {
    three_ranks | scenario otf2
    analyse --from 45us --to 65us --rebase otf2
    same '[[5,0,0],[0,0,0],[10,5,0],[0,0,0],[0,0,0],[0,0,0],[0,0,0]]' "$(waits)"
    same '[20,[0,0,20]]' "$(micro '.critical_path | [.seconds, .by_rank]')"
    same '[20,[3,15,19]]' "$(micro '[.run_time, .useful_by_rank]')"
    same '"--from 0.000050000 --to 0.000065000 --ranks 0,2"' "$(query '.analysis.findings[0].options')"
    analyse --from 1 otf2
    same '[[],null]' "$(query '.analysis | [.findings, .efficiency.parallel]')"
}

test_other_selections_and_an_index_change_no_figure() {
    local options
    three_ranks | scenario paraver
    analyse paraver
    jq -e .analysis out >want
    has want late_sender
    topaje -q --index paraver
    for options in '--ranks 0' --no-links --no-states --only-mpi '--exclude Recv' '--max-depth 1' '--min-duration 20us' \
        --calls '--events 50000001,60000019' '--from 0' '--jobs 1'; do
        # shellcheck disable=SC2086
        analyse $options paraver
        jq .analysis out | cmp want || fail "with $options"
    done
}

requests() {
    cat <<'END'
0 0 100 main
0 1 2 MPI_Irecv post:1
0 3 4 MPI_Irecv post:2
0 5 6 MPI_Isend send:1:8:3
0 10 45 MPI_Waitall recv:2:2 recv:1:1 done:3
0 46 47 MPI_Isend send:2:40000:4
0 50 62 MPI_Wait done:4
0 63 64 MPI_Irecv post:5
0 65 80 MPI_Test recv:1:5
1 0 100 main
1 20 21 MPI_Send send:0
1 40 41 MPI_Recv recv:0
1 70 71 MPI_Send send:0
2 0 100 main
2 30 31 MPI_Send send:0
2 60 61 MPI_Irecv post:1
2 62 63 MPI_Wait recv:0:1
END
}

test_a_call_waits_once_and_a_test_is_no_late_sender() {
    local format
    for format in otf2 rastro; do
        requests | scenario $format
        analyse $format
        same '[[[20,0,0],[0,0,20],null],[[10,0,0],[0,0,10],null]]' \
            "$(micro '.waits | [.late_sender, .late_receiver | [.by_rank, .by_cause, .lower_bound]]')"
        same '"the trace has no MPI_Finalize"' "$(query .analysis.absent.critical_path)"
    done
    for format in tau paraver; do
        requests | scenario $format
        analyse $format
        same '[20,0]' "$(micro '.waits | [.late_sender, .late_receiver | .seconds]')"
        has out '"lower_bound": "the trace does not tell where every receive is posted'
    done
}

rooted() {
    cat <<'END'
0 0 1 MPI_Comm_split
0 5 22 MPI_Bcast root:1
0 25 52 MPI_Reduce root:0
0 55 72 MPI_Barrier among:0,2
0 80 90 MPI_Finalize
1 0 1 MPI_Comm_split
1 20 21 MPI_Bcast root:1
1 30 31 MPI_Reduce root:0
1 40 90 MPI_Finalize
2 0 1 MPI_Comm_split
2 15 22 MPI_Bcast root:1
2 50 51 MPI_Reduce root:0
2 70 72 MPI_Barrier among:0,2
2 75 90 MPI_Finalize
END
}

test_roots_and_communicators_decide_who_waits() {
    local format
    for format in otf2 paraver rastro; do
        rooted | scenario $format
        analyse $format
        same '[[0,0,0],[0,0,0],[15,0,0],[0,0,0],[15,0,5],[25,0,0],[0,40,5]]' "$(waits)"
        same '[10,20,50]' "$(micro .critical_path.by_rank)"
    done
}

absent() {
    query '.analysis.absent | keys_unsorted - ["mpi.serialisation", "mpi.transfer", "threads", "device", "gpu"] | join(" ")' | tr -d '"'
}

test_what_the_trace_cannot_support_is_absent_with_its_reason() {
    rooted | scenario tau
    analyse tau
    same 'barrier late_broadcast early_reduce serialisation transfer critical_path' "$(absent)"
    same '[null,null,null,45]' "$(micro '[.waits.barrier, .efficiency.transfer, .critical_path, .waits.finalize.seconds]')"
    run 0 topaje --analyse --format summary tau
    has out 'barrier is absent: the program splits communicators'
    lacks out 'wait 20.0 us in MPI_Bcast'
    rows topaje --analyse tau
    same finalize "$(columns State 3,8 | sed -n 's/^WAIT,//p' | uniq)"

    rooted | grep -v 'split\|Barrier' | scenario tau
    analyse tau
    same 'late_broadcast early_reduce critical_path' "$(absent)"
    has out 'does not tell the roots'

    three_ranks | sed '/^1 /s/Barrier/Allreduce/' | scenario tau
    analyse tau
    same 'barrier all_to_all serialisation transfer critical_path' "$(absent)"

    three_ranks | sed 's/^0 90 100 MPI_Finalize/0 86 87 MPI_Allreduce\n&/' | scenario tau
    analyse --to 73us tau
    same 'barrier serialisation transfer critical_path' "$(absent)"

    three_ranks | sed 's/ [a-z]*:.*//' | scenario tau
    analyse tau
    same 'late_sender late_receiver large_send serialisation transfer critical_path' "$(absent)"

    three_ranks | grep -v MPI | scenario tau
    analyse tau -O t.json --format summary -O t.txt
    same '[null]' "$(query '.analysis | [.waits[], .efficiency.mpi, .efficiency.transfer, .critical_path] | unique' t.json)"
    has t.txt 'Findings: none, since no known loss'
    valid_reports t.json
}

test_a_missing_rank_or_a_killed_run_gives_no_guess() {
    local format
    for format in tau rastro; do
        three_ranks | scenario $format
        rm $format/*[.-]2[.-]*
        analyse -i $format
        same 'barrier all_to_all finalize serialisation transfer critical_path' "$(absent)"
        has out '"lower_bound": "the sends of some receives are not in the trace"'
    done
    three_ranks | grep -v 'Finalize\|^1.*Allreduce' | scenario rastro
    analyse rastro
    same 'all_to_all serialisation transfer critical_path' "$(absent)"
    analyse --to 73us rastro
    same critical_path "$(absent)"
}

test_clocks_that_disagree_are_told_and_can_be_fixed() {
    scenario otf2 <<'END'
0 0 100 main
0 10 11 MPI_Send send:1
0 12 40 MPI_Recv recv:1
0 50 61 MPI_Barrier
1 1000 1100 main
1 1005 1012 MPI_Recv recv:0
1 1038 1039 MPI_Send send:0
1 1060 1061 MPI_Barrier
END
    analyse otf2
    same '[[28,0],[11,0]]' "$(micro '.waits | [.late_sender, .barrier | .by_rank]')"
    same 2 "$(query .analysis.clock_violations)"
    same 2 "$(grep -c 'warning.*--fix-clocks' err)"
    run 0 topaje --analyse --format summary otf2
    has out 'waits may be wrong; try --fix-clocks'
    analyse --fix-clocks otf2
    lacks err warning
    same '[0,true,true]' "$(query '.analysis | [.clock_violations,
        (.waits.late_sender.seconds * 1e6 | round == 31), (.waits.barrier.seconds * 1e6 - 10 | fabs <= 2)]')"
}

# A worker makes the last call. It came to it through a task, which the master made after a long function.
test_the_path_follows_tasks_and_forks() {
    need otf22paje jq
    cat >description <<'END'
ClockProperties 1000000
SystemTreeNode 0 host node -
LocationGroup 0 process PROCESS 0 -
Location 0 master CPU 0
Location 1 worker CPU 0
Region 0 serial FUNCTION USER
Region 1 prepare FUNCTION USER
Region 2 idle FUNCTION USER
Region 3 task TASK OPENMP
Region 4 MPI_Finalize FUNCTION MPI
Group 0 LOCATIONS MPI 0
Group 1 LOCATIONS OPENMP 0 1
Group 2 RANKS OPENMP 0 1
Comm 0 2
0 0 Enter 0
0 10 Leave 0
0 10 ThreadFork 2
0 10 ThreadTeamBegin 0
0 10 Enter 1
0 40 ThreadTaskCreate 0 0 1
0 90 Leave 1
1 11 ThreadTeamBegin 0
1 11 Enter 2
1 42 ThreadTaskSwitch 0 0 1
1 42 Enter 3
1 60 Enter 4
1 61 Leave 4
1 62 Leave 3
1 62 ThreadTaskComplete 0 0 1
1 63 Leave 2
END
    "$BUILD/tests/otf2/write_archive" waiting <description
    analyse waiting
    same '[["prepare",30],["task",18],["serial",10],["idle",2]]' "$(micro '.critical_path.by_state | map([.[]])')"
    run 0 topaje --analyse waiting
    valid out
    same 'rank0.1.PATH,0.000040000,0.000060000 rank0.PATH,0.000000000,0.000040000' "$(columns State 2,4,5 | grep PATH | xargs)"
    sed '/^1 11 Enter/a 1 20 Enter 1\n1 41 Leave 1' description | "$BUILD/tests/otf2/write_archive" busy
    analyse busy
    same '[["prepare",21],["task",18],["idle",10],["serial",10],[null,1]]' "$(micro '.critical_path.by_state | map([.[]])')"
}

# Long enough for the journals to go to the temporary file. The path changes rank in each step.
test_a_long_path_is_read_back_from_a_temporary_file() {
    awk 'BEGIN {
        for (rank = 0; rank < 2; rank++) {
            for (step = 0; step < 3000; step++) {
                slow = step % 2 == rank
                print rank, step * 10, step * 10 + (slow ? 8 : 2), slow ? "slow" : "quick"
                print rank, step * 10 + (slow ? 8 : 2), step * 10 + 10, "MPI_Barrier"
            }
            print rank, 30000, 30001, "MPI_Finalize"
        } }' | scenario tau
    analyse tau
    same '[[9000,9000],[["slow",24000],["MPI_Barrier",6000]]]' \
        "$(micro '[.waits.barrier.by_rank, (.critical_path.by_state | map([.[]]))]')"
    rows topaje --analyse tau
    same '3000 3001' "$(count '^State.*, WAIT,') $(count '^State.*, PATH,')"
    TMPDIR=/nonexistent run 1 topaje --analyse --format json tau
    has err 'set TMPDIR'
}
