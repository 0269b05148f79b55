# shellcheck shell=bash
# The reports' figures of ranks, shares and collectives.

# Three ranks live for 1000 us, the second from 100 us on. They are in MPI_Barrier from 200, 500 and 800 us
# until 900 us.
barrier_trace() {
    local rank enter=(0 200000 500000 800000)
    for rank in 1 2 3; do
        [ $rank != 2 ] || echo '1:1:1:2:1:0:100000:2'
        echo "1:1:1:$rank:1:$((rank == 2 ? 100000 : 0)):1000000:1"
        echo "2:1:1:$rank:1:${enter[rank]}:50000002:8"
        echo "2:1:1:$rank:1:900000:50000002:0"
    done | sort -t : -k 6n | piped_prv "${1:-3}"
    printf '%s\n' STATES '1 Running' '2 Not created' '' EVENT_TYPE '9 50000002 MPI Collective Comm' VALUES \
        '0 Outside MPI' '8 MPI_Barrier' >t.pcf
}

# rank_times OPTION...: each rank's microseconds outside MPI and in it.
rank_times() {
    run 0 paraver2paje t.prv --format json "$@"
    query '.ranks[] | [.outside_mpi, .in_mpi | values * 1e6 | round]'
}

test_a_window_clips_each_lifetime() {
    need jq
    barrier_trace
    same '[300,700] [500,400] [900,100]' "$(rank_times)"
    same '[0,200] [100,100] [200,0]' "$(rank_times --from 400us --to 600us)"
    same '"rank0" "rank2" 1' "$(query '.imbalance.outside_mpi | .min_on, .max_on, .max_over_mean')"
    same '[0,200] [100,100] [200,0]' "$(rank_times --from 400us --to 600us --rebase)"
    same '[50,0] [0,0] [50,0]' "$(rank_times --to 50us)"
    same '[500,400]' "$(rank_times --ranks 1)"
}

test_no_filter_turns_waiting_into_work() {
    need jq
    barrier_trace
    local filter
    for filter in --only-mpi --no-states '--exclude=MPI|Not' --match=Running --min-duration=750us '--calls --max-depth=1'; do
        # shellcheck disable=SC2086
        same "$filter [300,700] [500,400] [900,100]" "$filter $(rank_times $filter)"
        same '["Barrier",3,null]' "$(query '.collectives[] | [.operation, .calls, .sent]')"
    done
}

test_a_rank_with_no_record_has_no_times() {
    need jq
    barrier_trace 4
    same '[300,700] [500,400] [900,100] []' "$(rank_times)"
    same 3 "$(query .imbalance.ranks)"
}

test_summary_has_shares_and_a_row_for_each_rank() {
    barrier_trace
    run 0 paraver2paje t.prv --format summary
    tr -s ' ' <out >squeezed
    has squeezed ' MPI_Barrier 0.001200 40.0 %'
    has squeezed ' (outside any state) 0.001800 60.0 %'
    has squeezed ' rank1 0.000900 0.000500 0.000400 44.4 % 0 0 0 0'
    has squeezed ' Barrier 3 - -'
}

test_many_ranks_show_their_extremes() {
    seq 100 | awk '{ print "1:1:1:" $1 ":1:0:" ($1 * 37 % 101) * 1000 ":1" }' | piped_prv 100
    run 0 paraver2paje t.prv --format summary
    same '100 99 98 97 96 95 94 93 8 7 6 5 4 3 2 1' "$(awk '/^  rank[0-9]/ { print $3 * 1e6 }' out | xargs)"
    has out 'the other 84'
}

test_collectives_have_their_bytes_and_add_up_over_slices() {
    need jq
    local trace=$FIXTURES/paraver/extrae-hybrid-halo slice
    run 0 topaje "$trace" --format json
    same '["Allreduce",48,384,384]' "$(query '.collectives[] | [.operation, .calls, .sent, .received]')"
    for slice in 1 2 3; do
        topaje -q "$trace" --slice $slice/3 --format json
    done >out
    same 384 "$(jq -s '[.[].collectives[].sent] | add' out)"
    run 0 topaje "$trace" --format json --ranks 1
    same '[12,96]' "$(query '.collectives[] | [.calls, .sent]')"
}

test_harmless_flaws_are_notes() {
    need jq
    topaje -q "$FIXTURES/otf2/eztrace-tasks" -O r.json -O r.txt
    same '["ThreadAcquireLock","ThreadReleaseLock"] []' "$(query '[.notes[].name], [.flaws[] | select(.what | test("drawn"))]' r.json)"
    same '2 0' "$(sed -n '/^Notes/,/^$/p' r.txt | grep -c 'not drawn') $(sed -n '/^Flaws/,$p' r.txt | grep -c 'not drawn' || true)"
}
