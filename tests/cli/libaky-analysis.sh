# shellcheck shell=bash
# --analyse on real runs that libaky traces, each with one planted cause.

# shellcheck source=tests/mpi/lib.sh
. "$ROOT/tests/mpi/lib.sh"

# finds CAUSE RANKS CALL: the last rank is slow in force(), and the others wait for it in that call.
finds() {
    mkdir "$1"
    AKY_DIR=$1 launch "$2" ./program "$1"
    run 0 topaje --analyse --format json "$1"
    same "[\"$1\",$(($2 - 1)),\"force\",\"$3\"]" "$(query '.analysis.findings[0] | [.kind, .rank, .function, .call]')"
    same '"force"' "$(query '.analysis.critical_path.by_state[0].name')"
    [ "$1" = finalize ] || same '"exchange"' "$(query ".analysis.waits.$1.by_caller[0].name")"
}

planted_in_messages() {
    need jq
    compile "$PROGRAMS/planted.c"
    finds late_sender 2 MPI_Wait
    finds late_receiver 2 MPI_Ssend
}

planted_in_collectives() {
    need jq
    compile "$PROGRAMS/planted.c"
    finds barrier 3 MPI_Barrier
    finds all_to_all 3 MPI_Allreduce
    finds late_broadcast 3 MPI_Bcast
    finds early_reduce 2 MPI_Reduce
    finds finalize 2 MPI_Finalize
    run 0 topaje --analyse --format summary all_to_all
    grep -qE '^  1\. rank 2 makes 2 ranks wait [0-9.]+ m?s in MPI_Allreduce at communicate; it spends [0-9]+ (% longer than|times as long as) they do in force$' out
}

test_first_finding_names_the_rank_and_function_that_delay_a_message() {
    each_mpi planted_in_messages openmpi
}

test_first_finding_names_the_rank_and_function_that_delay_a_collective() {
    each_mpi planted_in_collectives openmpi
}
