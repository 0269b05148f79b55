# shellcheck shell=bash
# libaky where MPIs differ: in a program of another MPI, in joined groups, and under the newest releases.

# shellcheck source=tests/mpi/lib.sh
. "$ROOT/tests/mpi/lib.sh"

# runs_untraced COMMAND...: with $FOREIGN preloaded, both ranks say what that was built for, and end well.
runs_untraced() {
    run 0 "mpirun$MPI" -n 2 env AKY_DIR=trace LD_PRELOAD="libm.so.6 $FOREIGN" "$@"
    has out total
    same 2 "$(grep -c libaky err)"
    same 2 "$(grep -c "^libaky: built for $BUILT_FOR.*, but the program uses /.*libmpi.*untraced" err)"
    [ ! -e trace ] || fail "a trace was begun"
}

with_foreign_libaky() {
    need "mpif90$MPI"
    sed '/aky_/d; /<aky.h>/d' "$ROOT/examples/ring.c" >plain.c
    sed '/aky/d' "$ROOT/examples/ring.f90" >plain.f90
    "mpicc$MPI" -w plain.c -o c
    "mpif90$MPI" -w plain.f90 -o fortran
    runs_untraced ./c
    # The libraries of Open MPI 4 and 5 have the same names, so the dynamic linker mixes them in the other cases.
    [ "$MPI" != .openmpi5 ] || return 0
    runs_untraced ./fortran
    "mpicc$MPI" -w -shared -fPIC plain.c -o plain.so
    cc "$PROGRAMS/opening.c" -o opening -ldl
    runs_untraced ./opening ./plain.so
    same 2 "$(grep -c opening out)"
}

test_a_program_of_another_mpi_runs_untraced_and_is_told_why() {
    need mpicc.openmpi mpicc.mpich
    use_mpi .mpich
    FOREIGN=$AKY/lib/libaky.so BUILT_FOR=MPICH each_mpi with_foreign_libaky openmpi
    use_mpi .openmpi
    FOREIGN=$AKY/lib/libaky.so BUILT_FOR="Open MPI" each_mpi with_foreign_libaky mpich openmpi5
}

with_libaky_of_an_older_mpich() {
    sed '/aky_/d; /<aky.h>/d' "$ROOT/examples/ring.c" >plain.c
    "mpicc$MPI" -w plain.c -o program
    launch 2 env LD_PRELOAD="$OLDER" ./program
    same 10 "$(count PTP)"
}

test_an_mpi_with_the_same_binary_interface_is_traced() {
    need mpicc.mpich
    use_mpi .mpich
    OLDER=$AKY/lib/libaky.so each_mpi with_libaky_of_an_older_mpich mpich5
}

opened_late() {
    sed '/aky_/d; /<aky.h>/d' "$ROOT/examples/ring.c" >plain.c
    "mpicc$MPI" -w -shared -fPIC plain.c -o plain.so
    cc "$PROGRAMS/opening.c" -o opening -ldl
    launch 2 env LD_PRELOAD="$AKY/lib/libaky.so" ./opening ./plain.so
    same 10 "$(count PTP)"
}

test_a_program_that_opens_its_mpi_itself_is_traced() {
    each_mpi opened_late
}

spawning() {
    [ "$MPI" != .openmpi ] || export OMPI_MCA_btl=self,tcp OMPI_MCA_btl_tcp_if_include=lo
    build_mocks
    compile "$PROGRAMS/joining.c"
    MOCK_SLOW_DISK=1 LD_PRELOAD=$PWD/mocks.so AKY_DIR=slow launch 2 ./program spawns
    rows rst2paje --strict slow/spawn-*
    same "MPI_Comm_get_parent MPI_Recv MPI_Recv MPI_Barrier MPI_Comm_disconnect MPI_Finalize" "$(calls rank0)"

    AKY_DIR=two launch 1 ./program spawns_two
    same "two/rastro-0-0.rst two/spawn-/rastro-0-0.rst two/spawn-/rastro-1-0.rst" \
        "$(find two -type f | sed 's/spawn-[0-9a-f]*/spawn-/' | sort | xargs)"
    same 1 "$(find two -name 'spawn-*' | wc -l)"
    rows rst2paje --strict two/spawn-*
    same 2 "$(count PTP)"
}

test_a_spawned_process_is_not_held_up_at_its_start() {
    each_mpi spawning mpich5 openmpi
}

other_tags() {
    compile "$PROGRAMS/joining.c"
    launch 4 ./program other_tags
    same 4 "$(promised_arrows)"
}

test_only_the_leaders_need_the_tag_of_an_inter_communicator() {
    each_mpi other_tags
}

large_counts() {
    "mpif90$MPI" -w "$PROGRAMS/large.f90" -o program "${LINK[@]}"
    launch 2 ./program
    same "MPI_Comm_rank MPI_Recv MPI_Get_count MPI_Finalize" "$(calls rank1)"
    same "rank0,rank1,12" "$(columns Link 8,9,11)"
}

test_the_large_counts_of_fortran_are_traced() {
    each_mpi large_counts mpich mpich5
}
