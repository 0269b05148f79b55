# shellcheck shell=bash
# MPI calls that never return, because an error handler throws or jumps.
# shellcheck source=tests/mpi/lib.sh
. "$ROOT/tests/mpi/lib.sh"

# nesting: the calls after the setting of the handler, each with its depth.
nesting() {
    grep '^State, rank0, ' rows | sort -t, -k4,4g -k7,7g | awk -F', ' '$8 !~ /_errhandler/ || $8 ~ /call/ {
        printf "%s%s %d", count++ ? ", " : "", $8, $7 }'
}

escapes() {
    local scene rest='MPI_Sendrecv_replace 0, MPI_Finalize 0'
    "mpicxx$MPI" -w -DOMPI_SKIP_MPICXX -DMPICH_SKIP_MPICXX "$PROGRAMS/escapes.cpp" -o program "${LINK[@]}"
    for scene in throw jump higher deeper plain receive probe signal switch; do
        echo "$scene"
        AKY_DIR=$scene launch 1 ./program $scene
        case $scene in
        plain) same "MPI_Comm_call_errhandler 0, $rest" "$(nesting)" ;;
        receive) same "MPI_Irecv 0, $rest" "$(nesting)" ;;
        probe) same "try 0, MPI_Send 1, $rest" "$(nesting)" ;;
        signal | switch) same "MPI_Send 0, MPI_Barrier 1, $rest" "$(nesting)" ;;
        *) same "MPI_Send 0, $rest" "$(nesting)" ;;
        esac
        # The sleep is in no call, and the failed call has no message.
        same '' "$(awk -F', ' '/^(State.*MPI_Send$|Link)/ && $6 > 0.19' rows)"
        same 1 "$(grep -c ^Link rows)"
    done
    AKY_DIR=broadcast launch 2 ./program broadcast
    same 'MPI_Bcast 0, MPI_Bcast 0, MPI_Finalize 0' "$(nesting)"
    same 4 "$(columns Link 11)"
    run 0 "mpirun$MPI" -n 1 ./program freed
}

test_a_call_that_its_error_handler_leaves_is_ended() {
    need mpicxx
    each_mpi escapes
}
