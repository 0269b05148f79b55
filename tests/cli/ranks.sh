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

test_only_an_mpi_program_has_time_outside_mpi() {
    printf '%s\n' '1:1:1:1:1:0:100000:1' '1:1:1:2:1:0:900000:1' | piped_prv 2
    printf '%s\n' STATES '1 Running' >t.pcf
    run 0 topaje t.prv --format summary
    lacks out 'outside MPI'
    printf '%s\n' '' EVENT_TYPE '0 50000001 MPI Point-to-point' >>t.pcf
    run 0 topaje t.prv --format summary
    has out 'outside MPI'
}

test_many_ranks_show_their_extremes() {
    seq 100 | awk '{ print "1:1:1:" $1 ":1:0:" ($1 * 37 % 101) * 1000 ":1" }
        END { print "2:1:1:1:1:0:50000001:1"; print "2:1:1:1:1:0:50000001:0" }' | piped_prv 100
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
    same '2 0' "$(sed -n '/^Notes/,/^$/p' r.txt | grep -c 'not drawn') $(sed -n '/^Flaws/,/^$/p' r.txt | grep -c 'not drawn' || true)"
}

# paje_trace CONTAINER STATE LINK_VALUES: two containers of that name and a number, which live for 10 s. The first
# has the state for 4 s, the root another for 1 s, and each link value has one link.
paje_trace() {
    local event id=0 field
    for event in 'DefineContainerType Alias Type Name' 'DefineStateType Alias Type Name' \
        'DefineLinkType Alias Type StartContainerType EndContainerType Name' 'CreateContainer Time Alias Type Container Name' \
        'PushState Time Type Container Value' 'PopState Time Type Container' \
        'StartLink Time Type Container Value StartContainer Key' 'EndLink Time Type Container Value EndContainer Key' \
        'DestroyContainer Time Type Name'; do
        echo "%EventDef Paje${event%% *} $((id++))"
        for field in ${event#* }; do echo "% $field $([ "$field" = Time ] && echo date || echo string)"; done
        echo '%EndEventDef'
    done
    printf '%s\n' '0 W 0 Worker' '1 S W Task' '1 P 0 Phase' '2 L 0 W W Link' "3 0 a W 0 ${1}0" "3 0 b W 0 ${1}1" \
        '4 0 P 0 start' '5 1 P 0' "4 1 S a $2" '5 5 S a'
    seq "$3" | awk '{ print "6 6 L 0 v" $1 " a " $1 "\n7 6 L 0 v" $1 " b " $1 }'
    printf '%s\n' '8 10 W a' '8 10 W b'
}

test_a_tree_of_its_own_needs_no_ranks() {
    need jq
    paje_trace gpu gemm 53 >t.paje
    run 0 topaje t.paje -O r.txt -O r.json
    tr -s ' ' <r.txt >squeezed
    has squeezed 'Timelines 2 in 0 ranks'
    has squeezed ' start 1.000000 10.0 %'
    has squeezed ' (rest) 3 - 0'
    lacks squeezed 'Imbalance'
    same '[] 53 "gpu0" "gpu1"' "$(query '.ranks, (.matrix | length), .containers[.matrix[0].pairs[0] | .from, .to].name' r.json)"
    valid_reports r.json
}

test_simgrid_names_are_mpi_calls() {
    need jq
    paje_trace rank- PMPI_Ibcast 1 >simulated.paje
    paje_trace rank- 'MPI_Ibcast()' 1 >real.paje
    run 0 topaje simulated.paje --baseline real.paje --format json
    same '[6,4] [10,0] ["Ibcast",1] [0,0]' \
        "$(query '(.ranks[] | [.outside_mpi, .in_mpi]), (.collectives[] | [.operation, .calls]), [.comparison.states[].count.change]')"
}
