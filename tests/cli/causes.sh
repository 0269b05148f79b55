# shellcheck shell=bash
# The causes that --analyse names, on runs that are written out here in microseconds, or made up from a seed.

# analysed FORMAT [OPTION...] <SCENARIO: see tests/support/write_scenario.py.
analysed() {
    need jq
    [ "$1" != otf2 ] || need otf22paje
    rm -rf "$1"
    "$ROOT/tests/support/write_scenario.py" "$1" "$1"
    run 0 topaje --analyse --format json "$@"
}

# in_micro FILTER: that part of the analysis in ./out, with its numbers times a million.
in_micro() {
    query ".analysis | $1 | walk(if type == \"number\" then . * 1e6 | round else . end)"
}

first_finding() {
    jq -r '.analysis.findings[0].text' out
}

# planted_delays FORMAT [OPTION]: PROGRAMS=1000 makes a longer search.
planted_delays() {
    local seed
    for seed in $(seq "${PROGRAMS:-25}"); do
        "$ROOT/tests/support/planted_delay.py" "$seed" answer "${@:2}" >scenario
        analysed "$1" <scenario
        same "seed $seed: $(cat answer) true true" "seed $seed: $(jq -c '.analysis | (.findings[0] | [.rank, .function]),
            .critical_path.by_rank[.findings[0].rank] > 0.02,
            ((([.waits[].seconds] | add) - ([.origins[][]] | add) | fabs) < 1e-6)' out | paste -sd' ')"
    done
}

test_a_planted_delay_is_the_first_finding_in_otf2() {
    planted_delays otf2
}

test_a_planted_delay_is_the_first_finding_in_rastro() {
    planted_delays rastro
}

test_a_planted_delay_is_the_first_finding_in_paraver() {
    planted_delays paraver --no-requests
}

chain() {
    cat <<'END'
0 0 105 assemble
0 105 106 MPI_Send send:1
1 0 5 assemble
1 5 106 MPI_Recv recv:0
1 106 108 unpack
1 108 109 MPI_Send send:2
2 0 5 assemble
2 5 109 MPI_Recv recv:1
END
}

test_waiting_is_passed_back_to_the_start_of_a_chain() {
    chain | analysed tau
    same '[[100,3,0],[100,0,0]]' "$(in_micro '.origins | [.direct, .indirect]')"
    same '[100,103,0]' "$(in_micro .waits.late_sender.by_cause)"
    same 'rank 0 makes rank 1 wait 100 us in MPI_Recv, which passes 100 us more on to others; it spends 21 times as long as that rank does in assemble' "$(first_finding)"
    same '"--from 0.000000000 --to 0.000106000 --ranks 0,1"' "$(query '.analysis.findings[0].options')"
    valid_reports out
}

test_the_worst_wait_of_a_finding_says_how_much_of_it_is_passed_on() {
    chain | analysed tau
    run 0 topaje --analyse --format summary tau
    has out 'The worst of 1 (0.000103 s, of which that rank passes on 0.000100 s)'
}

test_the_tables_have_each_wait_with_its_cause() {
    chain | analysed tau
    run 0 topaje --analyse tau --format tables -O all
    diff - all/waits.csv <<'END'
container,rank,kind,call,start,end,duration,direct,cause,cause_call,cause_site
rank1.WAIT,1,late sender,MPI_Recv,0.000005000,0.000105000,0.000100000,0.000100000,0,MPI_Send,
rank2.WAIT,2,late sender,MPI_Recv,0.000005000,0.000108000,0.000103000,0.000003000,1,MPI_Send,
END
    run 0 topaje --analyse tau --format tables -O cut --ranks 1 --from 55us --rebase
    same 'rank1.WAIT,1,late sender,MPI_Recv,0.000000000,0.000050000,0.000050000,0.000050000,0,MPI_Send,' "$(tail -n +2 cut/waits.csv)"
    run 0 topaje tau --format tables -O plain
    [ ! -e plain/waits.csv ]
}

test_the_sites_of_waits_reach_the_tables_and_no_call_path() {
    local trace=$FIXTURES/paraver/extrae-hybrid-halo
    run 0 topaje "$trace" -O plain.folded
    run 0 topaje --analyse "$trace" -O with.folded --format tables -O tables
    cmp plain.folded with.folded
    has tables/waits.csv cause_site,site_function,site_file,site_line
    grep -qE ',MPI_[A-Za-z]+,[a-z_]+ \([a-z]+\.c:[0-9]+\),' tables/waits.csv
}

test_a_chain_that_begins_before_the_window_is_followed_there() {
    chain | analysed tau --from 105us
    same '[0,"assemble",0,5]' "$(query '.analysis.findings[0] | [.rank, .function, .direct_seconds, (.worst.from * 1e6 | round)]')"
    has out 'rank 0 makes others wait 2.91 us, by holding up rank 1 in MPI_Recv'
}

# The wait in MPI_Recv costs more, with those that it causes, but that in MPI_Barrier is longer.
test_a_finding_of_several_calls_names_the_one_with_most_of_its_direct_time() {
    analysed otf2 <<'END'
0 0 30 solve
0 30 31 MPI_Send send:1
0 31 71 solve
0 71 72 MPI_Barrier among:0,1
1 0 31 MPI_Recv recv:0
1 31 31 MPI_Send send:2
1 31 72 MPI_Barrier among:0,1
2 0 32 MPI_Recv recv:1
END
    has out 'rank 0 makes rank 1 wait 70.0 us, most of all in MPI_Barrier, which passes 30.0 us more on to others'
}

test_time_in_a_call_whose_waits_are_absent_says_why() {
    printf '%s\n' '0 0 50 MPI_Bcast' '1 0 49 solve' '1 49 50 MPI_Bcast' | analysed tau
    same '2 ranks spend 51.0 us in MPI_Bcast that no known wait explains: the trace does not tell the roots of collectives' "$(first_finding)"
}

# Ranks 1 and 2 both wait for rank 0. Then rank 1 is slow by itself.
test_a_wait_that_both_have_had_is_not_passed_on() {
    analysed tau <<'END'
0 0 50 setup
0 50 51 MPI_Send send:1
0 51 52 MPI_Send send:2
1 0 52 MPI_Recv recv:0
1 52 92 solve
1 92 93 MPI_Send send:2
2 0 52 MPI_Recv recv:0
2 52 93 MPI_Recv recv:1
END
    same '[[101,40,0],[0,0,0]]' "$(in_micro '.origins | [.direct, .indirect]')"
}

# Rank 1 waits a little for rank 0, 500 times, and so comes late to a barrier for which rank 2 waits.
test_many_short_waits_are_passed_on_as_one() {
    awk 'BEGIN {
        for (t = 0; t < 5000; t += 10) print 0, t, t + 9, "produce\n0", t + 9, t + 10, "MPI_Send send:1\n1", t + 1, t + 10, "MPI_Recv recv:0"
        print "0 5000 5011 MPI_Barrier\n1 5000 5010 last\n1 5010 5011 MPI_Barrier\n2 0 5011 MPI_Barrier" }' | sort -s -n -k1,1 | analysed otf2
    same '[4000,4000]' "$(in_micro '.origins | [.direct[0], .indirect[0]]')"
}

test_the_function_of_a_finding_ran_since_the_ranks_last_met() {
    analysed otf2 <<'END'
0 0 300 read_input
0 300 301 MPI_Barrier
0 301 341 assemble
0 341 391 smooth
0 391 392 MPI_Allreduce
1 0 300 build_mesh
1 300 301 MPI_Barrier
1 301 311 assemble
1 311 361 smooth
1 361 392 MPI_Allreduce
END
    same 'rank 0 makes rank 1 wait 30.0 us in MPI_Allreduce; it spends 300 % longer than that rank does in assemble' "$(first_finding)"
}

test_a_small_difference_in_a_long_function_is_no_reason() {
    printf '%s\n' '0 0 10030 solve' '0 10030 10031 MPI_Barrier' '1 0 10000 solve' '1 10000 10031 MPI_Barrier' | analysed tau
    same 'rank 0 makes rank 1 wait 30.0 us in MPI_Barrier' "$(first_finding)"
}

test_a_late_start_is_told_as_such() {
    printf '%s\n' '0 500 510 solve' '0 510 511 MPI_Barrier' '1 0 10 solve' '1 10 511 MPI_Barrier' | analysed tau
    same 'rank 0 makes rank 1 wait 500 us in MPI_Barrier; it starts later than that rank does' "$(first_finding)"
}

# Each rank in turn is late for another kind of call, by 0.04 % of the ranks' time.
test_waits_that_are_small_at_every_call_still_make_a_finding() {
    awk 'BEGIN {
        split("MPI_Barrier MPI_Allreduce MPI_Allgather MPI_Alltoall", calls)
        for (rank = 0; rank < 2; rank++)
            for (step = 0; step < 4; step++) {
                end = step * 10033 + 10000 + 32 * (step % 2 == rank)
                print rank, step * 10033, end, "solve\n" rank, end, (step + 1) * 10033, calls[step + 1]
            } }' | analysed tau
    same '["MPI_Barrier"]' "$(query '.analysis.findings | map(.call)')"
}

test_a_thread_that_only_listens_makes_no_finding() {
    need otf22paje jq
    "$BUILD/tests/otf2/write_archive" run <<'END'
ClockProperties 1000000
SystemTreeNode 0 host node -
LocationGroup 0 first PROCESS 0 -
LocationGroup 1 second PROCESS 0 -
Location 0 master CPU 0
Location 1 master CPU 1
Location 2 listener CPU 1
Region 0 MPI_Init FUNCTION MPI
Region 1 solve FUNCTION USER
Region 2 MPI_Send FUNCTION MPI
Region 3 MPI_Recv FUNCTION MPI
Group 0 LOCATIONS MPI 0 1
Group 1 RANKS MPI 0 1
Comm 0 1
0 0 Enter 0
0 1 Leave 0
0 1 Enter 1
0 999 Leave 1
0 999 Enter 2
0 999 MpiSend 1 0 0 8
0 1000 Leave 2
1 0 Enter 0
1 1 Leave 0
1 1 Enter 1
1 1000 Leave 1
2 2 Enter 3
2 1000 MpiRecv 0 0 0 8
2 1000 Leave 3
END
    run 0 topaje --analyse --format json run
    same '[997,[]]' "$(in_micro '[.waits.late_sender.seconds, .findings]')"
}

# No single rank costs 0.1 % of the time, and MPI_Init takes most of the run.
test_waits_that_all_ranks_cause_in_turn_are_one_finding() {
    awk 'BEGIN {
        for (rank = 0; rank < 40; rank++) {
            print rank, 0, 1000000, "MPI_Init"
            for (step = 0; step < 40; step++) {
                t = 1000000 + step * 1031
                print rank, t, t + 1000 + 30 * (step == rank), "solve"
                print rank, t + 1000 + 30 * (step == rank), t + 1031, "MPI_Barrier"
            }
        } }' | analysed tau
    same '40 ranks, each in its turn, make 40 ranks wait 46.8 ms in MPI_Barrier; the late one spends about 3 % longer than they do in solve' "$(first_finding)"
    same 1 "$(query '.analysis.findings | length')"
}

test_a_probe_waits_for_the_message_of_the_next_receive() {
    local format
    for format in tau otf2 paraver rastro; do
        analysed $format <<'END'
0 0 40 solve
0 40 41 MPI_Send send:1
1 5 42 MPI_Mprobe
1 43 44 MPI_Get_count
1 45 46 MPI_Mrecv recv:0
END
        same '[["MPI_Mprobe",35]]' "$(in_micro '.waits.late_sender.by_call | map([.[]])')"
        same '[5,35]' "$(in_micro '.findings[0].worst | [.wait_from, .seconds]')"
    done
}

test_the_receives_after_a_row_of_probes_take_them_in_turn() {
    local sends=('1 0 10 solve' '1 10 11 MPI_Send send:0' '2 0 50 solve' '2 50 51 MPI_Send send:0' '3 0 1 MPI_Send send:0')
    printf '%s\n' '0 0 11 MPI_Probe' '0 12 51 MPI_Probe' '0 52 53 MPI_Probe' '0 54 55 MPI_Recv recv:1' '0 56 57 MPI_Recv recv:2' \
        '0 58 59 MPI_Recv recv:3' "${sends[@]}" | analysed otf2
    same '[0,10,38,0]' "$(in_micro .waits.late_sender.by_cause)"
    printf '%s\n' '0 0 11 MPI_Probe' '0 11 12 MPI_Irecv post:1' '0 12 51 MPI_Probe' '0 52 53 MPI_Irecv post:2' \
        '0 54 55 MPI_Waitall recv:1:1 recv:2:2' '0 58 59 MPI_Recv recv:3' "${sends[@]}" | analysed otf2
    same '[0,10,38,0]' "$(in_micro .waits.late_sender.by_cause)"
    printf '%s\n' '0 0 11 MPI_Probe' '0 11 12 MPI_Probe' '0 12 13 MPI_Recv recv:1' '0 14 51 MPI_Probe' '0 52 53 MPI_Recv recv:2' \
        '0 58 59 MPI_Recv recv:3' "${sends[@]}" | analysed otf2
    same '[0,10,36,0]' "$(in_micro .waits.late_sender.by_cause)"
}

test_a_probe_that_ends_before_the_send_begins_has_not_waited_for_it() {
    printf '%s\n' '0 0 2 MPI_Iprobe' '0 2 150 solve' '0 150 151 MPI_Recv recv:1' '0 151 152 MPI_Finalize' \
        '1 0 100 solve' '1 100 101 MPI_Send send:0' '1 101 152 MPI_Finalize' | analysed otf2
    same '[0,[151,0]]' "$(in_micro '[.waits.polling.seconds, .critical_path.by_rank]')"
}

# late_receiver BYTES: rank 1 waits a little for a message of rank 0, and ends only once rank 2 receives its own.
late_receiver() {
    printf '%s\n' '0 0 10 solve' '0 10 11 MPI_Send send:1' '0 11 104 MPI_Finalize' '1 0 1 MPI_Irecv post:1' \
        "1 1 2 MPI_Isend send:2:$1:2" '1 2 102 MPI_Waitall recv:0:1 done:2' '1 103 104 MPI_Finalize' \
        '2 0 100 solve' '2 100 101 MPI_Recv recv:1' '2 101 104 MPI_Finalize'
}

test_a_large_send_goes_on_waiting_after_a_late_sender() {
    late_receiver 32768 | analysed otf2
    same '[[8,0,90],[0,3,100]]' "$(in_micro '[(.waits | [.late_sender, .late_receiver, .large_send | .seconds]), .critical_path.by_rank]')"
    same '[2,"large_send"]' "$(query '.analysis.findings[0] | [.rank, .kind]')"
    valid_reports out
    late_receiver 32767 | analysed otf2
    same 0 "$(in_micro .waits.large_send.seconds)"
    printf '%s\n' '0 0 102 MPI_Sendrecv send:1:40000' '1 0 100 solve' '1 100 101 MPI_Recv recv:0' | analysed otf2
    same '[0,100]' "$(in_micro '.waits | [.late_receiver, .large_send | .seconds]')"
}

# polls STEP [STATE]: rank 1 calls MPI_Test for 1 us in each step, until rank 0 sends at 1000 us.
polls() {
    printf '%s\n' '0 0 1000 solve' '0 1000 1001 MPI_Send send:1' '1 0 0 MPI_Irecv post:1'
    awk -v step="$1" -v state="${2:-}" 'BEGIN {
        for (t = 0; t < 1000; t += step) {
            print 1, t, t + 1, "MPI_Test"
            if (state) print 1, t + 1, t + step, state
        }
        print "1 1001 1002 MPI_Test recv:0:1" }'
}

test_a_loop_of_tests_waits_unless_the_program_computes_in_it() {
    polls 2 | analysed rastro
    same '[[0,1000],0]' "$(in_micro '.waits | [.polling.by_rank, .late_sender.seconds]')"
    has out 'rank 0 makes rank 1 wait 1.00 ms in a loop of MPI_Test;'
    polls 100 | analysed rastro
    same 0 "$(in_micro .waits.polling.seconds)"
    polls 2 update | analysed rastro
    same '[0,["MPI_Test",501]]' "$(in_micro '[.waits.polling.seconds, (.unexplained.by_call[0] | [.[]])]')"
    same '["unexplained",null,"MPI_Test"]' "$(query '.analysis.findings[0] | [.kind, .rank, .call]')"
    valid_reports out
}

# Rank 1 polls for rank 0, and rank 2 a little longer for rank 1. Both pause for 99 us after each poll.
test_polls_with_long_pauses_are_told_as_a_doubt() {
    {
        polls 100
        printf '%s\n' '0 1001 1200 MPI_Finalize' '1 1050 1051 MPI_Send send:2' '1 1051 1200 MPI_Finalize' '2 0 0 MPI_Irecv post:1'
        seq 0 100 1000 | awk '{ print 2, $1, $1 + 1, "MPI_Test" }'
        printf '%s\n' '2 1100 1101 MPI_Test recv:1:1' '2 1101 1200 MPI_Finalize'
    } | sort -s -n -k1,1 >scenario
    analysed rastro <scenario
    same '2 ranks may wait up to 2.05 ms in a loop of MPI_Test, above all for rank 0; the trace does not tell whether the long pauses between the polls are work or sleep' "$(first_finding)"
    same '[0,null,"ranks poll with long pauses, in which they may work or sleep"]' \
        "$(query '.analysis | [.findings[0].rank, .critical_path, .waits.polling.lower_bound]')"
    valid_reports out
    analysed rastro --from 900us <scenario
    has out '2 ranks may wait up to 250 us'
    polls 200 | analysed rastro
    lacks out 'may wait'
}

# shellcheck disable=SC2016 # The variable is jq's.
test_waits_and_unexplained_time_add_up_to_the_time_in_mpi() {
    local trace
    need jq
    for trace in "$FIXTURES"/{otf2/communicators,rastro/subcomm,rastro/v2-collectives,tau/mpi-p2p/unmerged}; do
        run 0 topaje -q --analyse --format json "$trace"
        same "$trace true" "$trace $(query '([.ranks[].in_mpi] | add) as $all | .analysis |
            $all > 0 and (.unexplained.seconds + ([.waits[].seconds] | add) - $all | fabs) < 1e-8')"
    done
}

# The two ranks complete their two operations in opposite orders.
test_nonblocking_collectives_match_in_the_order_of_their_starts() {
    local format
    for format in otf2 rastro; do
        analysed $format <<'END'
0 0 1 MPI_Iallreduce start:1
0 2 3 MPI_Iallreduce start:2
0 4 21 MPI_Wait finish:1
0 22 51 MPI_Wait finish:2
1 20 21 MPI_Iallreduce start:1
1 50 51 MPI_Iallreduce start:2
1 52 53 MPI_Wait finish:2
1 54 55 MPI_Wait finish:1
END
        same '[44,0]' "$(in_micro .waits.nonblocking_collective.by_rank)"
    done
}

test_without_requests_a_wait_finishes_the_only_nonblocking_collective() {
    local lines=('0 0 1 MPI_Iallreduce' '0 4 21 MPI_Wait' '1 20 21 MPI_Iallreduce' '1 22 23 MPI_Wait')
    printf '%s\n' "${lines[@]}" | analysed tau
    same '[16,0]' "$(in_micro .waits.nonblocking_collective.by_rank)"
    printf '%s\n' "${lines[0]}" '0 2 3 MPI_Isend' "${lines[@]:1}" | analysed tau
    same '[0,0]' "$(in_micro .waits.nonblocking_collective.by_rank)"
}

test_nonblocking_collectives_of_unknown_members_void_the_path_only_if_they_take_long() {
    local wait
    for wait in 1 30; do
        printf '%s\n' '0 0 1 MPI_Comm_split' '0 2 3 MPI_Ibarrier' "0 4 $((4 + wait)) MPI_Wait" '0 500 501 MPI_Finalize' \
            '1 0 1 MPI_Comm_split' '1 2 3 MPI_Ibarrier' '1 4 5 MPI_Wait' '1 6 501 MPI_Finalize' | analysed tau
        query '.analysis | [.waits.nonblocking_collective, .critical_path.seconds]' >>got
    done
    same '[null,0.0005] [null,null]' "$(paste -sd' ' got)"
}

test_our_paje_of_eztraces_gives_the_same_analysis() {
    printf '%s\n' '0 0 40 solve' '0 40 41 MPI_Send send:1' '1 0 42 MPI_Recv recv:0' | analysed tau
    topaje tau | sed -E 's/MPI_Send/Sending/; s/MPI_Recv/Receiving/; s/ STATE$/ "Thread state"/' >eztrace.paje
    lacks eztrace.paje MPI_
    run 0 topaje --analyse --format json eztrace.paje
    same '[0,40]' "$(in_micro .waits.late_sender.by_rank)"
}

# Ranks 0 and 1 reduce among themselves, and so do 2 and 3. SimGrid leaves no state of the split.
test_a_simulated_collective_that_ends_early_had_other_members() {
    printf '%s\n' '0 0 1 MPI_Allreduce' '1 0 1 MPI_Allreduce' '2 0 51 MPI_Allreduce' '3 50 51 MPI_Allreduce' \
        '0 60 61 MPI_Send send:1' '1 60 62 MPI_Recv recv:0' | analysed tau
    topaje tau | sed 's/ LINK$/ MIGRATE_LINK/' >simgrid.paje
    has simgrid.paje MIGRATE_LINK
    run 0 topaje --analyse --fix-clocks --format json simgrid.paje
    same '' "$(cat err)"
    same '[null,0]' "$(query '.analysis | [.waits.all_to_all, .clock_violations]')"
}

# EZTrace records a collective with MPI_IN_PLACE like this.
test_members_that_receive_bytes_wait_even_if_none_counts_any_as_sent() {
    printf '%s\n' '0 0 31 MPI_Allreduce unsent:1' '1 30 31 MPI_Allreduce unsent:1' | analysed otf2
    same '[30,0]' "$(in_micro .waits.all_to_all.by_rank)"
}

test_a_scan_waits_only_for_those_that_it_needs() {
    printf '%s\n' '0 0 1 MPI_Scan' '1 30 31 MPI_Scan' '2 5 32 MPI_Scan' '3 90 91 MPI_Scan' | analysed otf2
    same '[[0,0,25,0],[0,25,0,0],0]' "$(in_micro '[(.waits.other_collective | .by_rank, .by_cause), .clock_violations]')"
}

test_a_fence_that_has_no_record_waits_for_a_rank_that_enters_near_its_end() {
    printf '%s\n' '0 0 31 MPI_Win_fence' '1 30 32 MPI_Win_fence' '0 40 90 MPI_Win_fence' '1 45 90 MPI_Win_fence' | analysed rastro
    same '[30,0]' "$(in_micro .waits.other_collective.by_rank)"
}

test_a_fence_does_not_wait_for_the_next_fence_of_a_rank_that_has_left_first() {
    printf '%s\n' '0 0 51 MPI_Win_fence' '0 51 55 MPI_Win_fence' '1 0 52 MPI_Win_fence' '1 52 55 MPI_Win_fence' \
        '2 50 52 MPI_Win_fence' '2 52 55 MPI_Win_fence' | analysed rastro
    same '[0,0,100]' "$(in_micro .waits.other_collective.by_cause)"
}

test_a_rank_that_has_made_one_more_call_on_its_own_is_still_waited_for() {
    printf '%s\n' '0 2 51 MPI_Win_fence' '0 52 101 MPI_Win_fence' '1 0 1 MPI_Win_fence' '1 50 52 MPI_Win_fence' \
        '1 100 101 MPI_Win_fence' | analysed rastro
    same 96 "$(in_micro '.waits.other_collective.by_cause[1]')"
}

test_an_irecv_that_receives_nothing_loses_no_message() {
    printf '%s\n' '0 0 50 work' '0 50 51 MPI_Recv recv:1' '0 51 53 MPI_Finalize' \
        '1 0 1 MPI_Irecv post:1' '1 1 2 MPI_Isend send:0:8:2' '1 2 60 MPI_Wait done:2' '1 60 61 MPI_Finalize' | analysed otf2
    same '[[50,10],null]' "$(in_micro '[.critical_path.by_rank, .waits.late_sender.lower_bound]')"
}

test_waits_for_receives_that_never_complete_are_not_known_to_be_none() {
    printf '%s\n' '0 0 1 MPI_Send send:1' '0 1 50 work' '0 50 51 MPI_Send send:1' '0 51 53 MPI_Finalize' \
        '1 0 1 MPI_Recv recv:0' '1 1 2 MPI_Irecv post:1' '1 2 52 MPI_Wait' '1 52 53 MPI_Finalize' | analysed otf2
    same '[null,null,"the trace does not tell which call completes an MPI_Irecv"]' \
        "$(query '.analysis | [.critical_path, .efficiency.serialisation, .waits.late_sender.lower_bound]')"
    has out "in MPI_Wait that no known wait explains: for over 1 % of the ranks' time, they are in receives whose messages"
}

test_long_receives_without_messages_make_the_path_absent() {
    local lines=('0 0 50 work' '0 50 51 MPI_Send send:1' '0 51 101 MPI_Recv' '0 101 102 MPI_Finalize'
        '1 0 51 MPI_Recv recv:0' '1 51 100 work' '1 100 101 MPI_Send' '1 101 102 MPI_Finalize')
    printf '%s\n' "${lines[@]}" | analysed paraver
    same '[null,null,"the sends of some receives are not in the trace"]' \
        "$(query '.analysis | [.critical_path, .efficiency.serialisation, .waits.late_sender.lower_bound]')"
    printf '%s\n' "${lines[@]/51 101 MPI_Recv/100 101 MPI_Recv}" | analysed paraver
    same true "$(query '.analysis.critical_path.seconds > 0')"
}

test_a_send_where_two_calls_touch_is_the_second_ones() {
    local format
    for format in tau paraver; do
        printf '%s\n' '0 0 500 MPI_Send send:1' '0 500 501 MPI_Send send:2' '1 490 500 MPI_Recv recv:0' '2 0 502 MPI_Recv recv:0' |
            analysed $format
        same '[0,0,500]' "$(in_micro .waits.late_sender.by_rank)"
    done
}

# turns OFFSET...: each rank in turn is 2 ms late for a barrier, by a clock that is so far ahead.
turns() {
    awk -v offsets="$*" 'BEGIN {
        ranks = split(offsets, ahead)
        for (rank = 0; rank < ranks; rank++) {
            for (step = 0; step < 2 * ranks; step++) {
                t = ahead[rank + 1] + step * 2102
                print rank, t, t + 100 + 2000 * (step % ranks == rank), "solve"
                print rank, t + 100 + 2000 * (step % ranks == rank), t + 2102, "MPI_Barrier"
            }
        } }'
}

test_collectives_alone_repair_the_clocks() {
    local format
    for format in tau otf2 paraver rastro; do
        turns 0 700 300 | analysed $format
        has err 'which --fix-clocks repairs'
        turns 0 700 300 | analysed $format --fix-clocks
        lacks err warning
        same '[0,[8,8,8]]' "$(query '.analysis | [.clock_violations, (.waits.barrier.by_rank | map(. * 1000 | round))]')"
    done
}

# The first barrier of rank 0 is on a communicator of its own, which TAU does not tell.
test_collectives_whose_members_are_in_doubt_move_no_clock() {
    printf '%s\n' '0 0 1 MPI_Barrier' '0 50 61 MPI_Barrier' '1 60 61 MPI_Barrier' | analysed tau --fix-clocks
    lacks err repairing
    same 0.000061 "$(query '.span.end' | xargs printf %f)"
}

test_a_member_that_seems_to_end_too_early_still_leads_the_path_to_the_late_one() {
    local call
    for call in MPI_Barrier MPI_Alltoallv; do
        printf '%s\n' "0 0 2999 $call" '0 3000 3010 output' '0 3010 3011 MPI_Finalize' '1 0 3000 solve' "1 3000 3001 $call" \
            '1 3001 3011 MPI_Finalize' | analysed otf2
        same '[11,3000]' "$(in_micro .critical_path.by_rank)"
    done
}

# Ranks 0 and 1 are one group, and rank 2 is the other.
test_a_collective_on_an_inter_communicator_keeps_the_path() {
    need otf22paje jq
    {
        printf '%s\n' 'ClockProperties 1000000' 'SystemTreeNode 0 host node -' 'Region 0 MPI_Barrier FUNCTION MPI' \
            'Region 1 MPI_Finalize FUNCTION MPI'
        printf 'LocationGroup %d process PROCESS 0 -\nLocation %d master CPU %d\n' 0 0 0 1 1 1 2 2 2
        printf '%s\n' 'Group 0 LOCATIONS MPI 0 1 2' 'Group 1 RANKS MPI 0 1' 'Group 2 RANKS MPI 2' 'InterComm 0 1 2'
        awk 'BEGIN { for (r = 0; r < 3; r++) print r, 40 * (r == 2), "Enter 0\n" r, "41 MpiCollectiveEnd 0 0 - 0 0\n" \
            r, "41 Leave 0\n" r, "42 Enter 1\n" r, "43 Leave 1" }'
    } | "$BUILD/tests/otf2/write_archive" run
    run 0 topaje --analyse --format json run
    same '[[40,40,0],[2,0,40]]' "$(in_micro '[.waits.other_collective.by_rank, .critical_path.by_rank]')"
}
