# shellcheck shell=bash
# libaky on collectives, requests and MPI 4, and where it might wait when the program would not.

# shellcheck source=tests/mpi/lib.sh
. "$ROOT/tests/mpi/lib.sh"

has_macro() {
    "mpicc$MPI" -E -dM -include mpi.h -x c /dev/null | grep -E "^#define $1" >/dev/null
}

# Open MPI 5 calls itself MPI 3.1, although it has all of MPI 4 but the large counts.
has_mpi_4() {
    has_macro 'MPI_SESSION_NULL '
}

collectives() {
    local form rank forms=(0 1)
    ! has_mpi_4 || forms+=(2)
    ! has_macro 'MPI_VERSION +[4-9]' || forms+=(3)
    for form in "${forms[@]}"; do
        "mpicc$MPI" -w -DFORM="$form" "$PROGRAMS/collectives.c" -o program "${LINK[@]}"
        launch 3 ./program
        for rank in 0 1 2; do
            records rastro-$rank-0.rst >records$rank
        done
        awk -f "$PROGRAMS/collectives.awk" "$ROOT/libaky/calls.def" records[012] |
            diff <(grep -v '^#' "$PROGRAMS/collectives.expected") -
        same $((form == 1 || form == 2 ? 24 : 0)) "$(grep -c '^6011 ' records0 || true)"
    done
}

test_every_collective_has_its_communicator_root_and_bytes() {
    each_mpi collectives openmpi mpich openmpi5
}

requests() {
    compile "$PROGRAMS/requests.c"
    launch 2 ./program restarts_buffered_send
    same 3 "$(promised_arrows)"
    same "0 1 2" "$(records rastro-0-0.rst | sed -n 's/^6012 //p' | xargs)"

    launch 2 ./program ends_sends
    same 1000 "$(count PTP)"
    records rastro-0-0.rst | sed -n 's/^6012 //p' >ended
    same "$(seq 999 -1 500)" "$(head -n 500 ended)"
    same "$(seq 0 999)" "$(sort -n ended)"
}

test_each_completion_names_the_send_that_it_ended() {
    each_mpi requests
}

failures() {
    compile "$PROGRAMS/requests.c"
    launch 2 ./program fails_collectives
    same 2 "$(grep -o '4 refused' printed | wc -l)"
    same "1TA,rank0,rank1,8 1TN,rank0,rank1,8 AT1,rank1,rank0,8 NT1,rank1,rank0,8" "$(collective_arrows)"
    same 4 "$(records rastro-0-0.rst | grep -c '^6010 ')"
}

test_a_failed_collective_leaves_nothing_but_its_state() {
    each_mpi failures
}

deadlocks() {
    compile "$PROGRAMS/requests.c"
    "mpicc$MPI" -shared -fPIC -D_GNU_SOURCE "$PROGRAMS/disconnecting.c" -o disconnecting.so -ldl
    launch 2 env LD_PRELOAD="$AKY/lib/libaky.so $PWD/disconnecting.so" ./program disconnects
    same "rank0,rank1,4" "$(columns Link 8,9,11)"

    # Two hosts, so that there are clocks to compare.
    build_mocks
    run 0 "mpirun$MPI" -n 1 ./program sends_in_finalize : \
        -n 1 env LD_PRELOAD="$PWD/mocks.so" MOCK_HOST=other ./program sends_in_finalize
    rows rst2paje --sync /dev/null .
    same 1 "$(promised_arrows)"
}

test_libaky_holds_up_neither_disconnect_nor_finalize() {
    each_mpi deadlocks
}

unsynchronized() {
    sed '/aky_/d; /<aky.h>/d' "$ROOT/examples/ring.c" >plain.c
    "mpicc$MPI" -w plain.c -o program
    local traced=(env AKY_SYNC=0 LD_PRELOAD="$AKY/lib/libaky.so" ./program)
    launch 3 "${traced[@]}"
    same 15 "$(count PTP)"
    run 0 "mpirun$MPI" -n 1 "${traced[@]}" : -n 1 ./program
    same "rastro-0-0.rst rastro-1-0.rst" "$(echo rastro*)"
    rows rst2paje rastro-0-0.rst
    same 5 "$(count '^State, rank0, .* MPI_Send,')"
}

test_with_no_synchronization_some_ranks_may_run_untraced() {
    each_mpi unsynchronized
}

mpi_4_messages() {
    compile "$PROGRAMS/mpi4.c"
    launch 2 ./program messages
    same 12 "$(promised_arrows)"
    run 0 "mpirun$MPI" -n 2 ./program wildcards
    rows rst2paje .
    if has_macro 'MPICH '; then
        # MPICH does not say whose message a wildcard took, and a guess would give wrong arrows.
        has err "sends with no receive: 2"
        same "rank0,rank1,14 rank1,rank0,14" "$(columns Link 8,9,11 | xargs)"
    else
        same "rank0,rank1,13 rank0,rank1,14 rank1,rank0,13 rank1,rank0,14" "$(columns Link 8,9,11 | xargs)"
    fi
}

test_the_messages_of_mpi_4_get_their_arrows() {
    each_mpi mpi_4_messages mpich mpich5 openmpi5
}

sessions() {
    compile "$PROGRAMS/mpi4.c"
    launch 2 ./program sessions
    same 4 "$(promised_arrows)"
    launch 2 ./program both_models
    same 4 "$(promised_arrows)"
    launch 2 ./program apart
    same "MPI_Group_from_session_pset MPI_Group_rank MPI_Group_free MPI_Session_finalize" "$(calls rank1)"
    same "2 6" "$(echo rastro* | wc -w) $(find . -name 'rastro*' | wc -l)"
}

test_sessions_are_traced_with_or_without_mpi_init() {
    each_mpi sessions mpich mpich5 openmpi5
}
