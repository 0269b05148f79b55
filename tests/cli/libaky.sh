# shellcheck shell=bash
# libaky under each MPI that is installed, and under smpirun. The traces are judged through rst2paje.

# shellcheck source=tests/mpi/lib.sh
. "$ROOT/tests/mpi/lib.sh"

check_ring() {
    same "3 15 15 15 15 15" "$(for name in Finalize Irecv Send Wait Reduce; do count "^State.* MPI_$name(,|$)"; done |
        xargs) $(count '^State.* smooth$')"
    same "5 rank0,rank1,8000 5 rank1,rank2,8000 5 rank2,rank0,8000" \
        "$(columns Link 7-9,11 | sed -n 's/^PTP,//p' | uniq -c | xargs)"
    same 10 "$(count '^Link.* AT1, rank[12], rank0, [^,]*, 8, 3$')"
    same "rank0,middle rank1,middle rank2,middle" "$(columns Variable 2,3 | uniq | xargs)"
}

examples() {
    export AKY_DIR="a trace/of C"
    compile "$ROOT/examples/ring.c"
    launch 3 ./program
    check_ring
    calls rank1 >calls_in_c
    need "mpif90$MPI"
    AKY_DIR=fortran
    "mpif90$MPI" -w "$ROOT/examples/ring.f90" -o program "${LINK[@]}"
    launch 3 ./program
    check_ring
    same "$(cat calls_in_c)" "$(calls rank1)"
}

test_example_and_its_fortran_twin_give_the_same_trace() {
    each_mpi examples
}

messages() {
    compile "$PROGRAMS/messages.c"
    launch 3 ./program
    same 157 "$(promised_arrows)"
    same "1TA,rank0,rank1,1001 1TA,rank0,rank1,3001 1TA,rank0,rank2,2001 1TA,rank0,rank2,3001 \
1TN,rank0,rank1,1002 1TN,rank0,rank2,2002 AT1,rank1,rank0,1008 AT1,rank2,rank0,2008 \
NT1,rank0,rank1,3002 NT1,rank1,rank0,1004 NT1,rank2,rank0,2004" "$(collective_arrows)"
}

test_every_message_gets_its_own_arrow() {
    each_mpi messages
}

wrapped() {
    echo '#include <mpi.h>' | "mpicc$MPI" -E -x c - | grep -oE '\bPMPI_\w+ *\(' | tr -d ' (' | cut -c2- | sort -u >declared
    "mpicc$MPI" -E -dM -include mpi.h -x c /dev/null | sed -n 's/^#define \(\w*\)(.*/\1/p' | sort >macros
    nm -D --defined-only "$AKY/lib/libaky.so" | awk '{ print $3 }' | sort >defined
    [ "$(wc -l <declared)" -gt 400 ] || fail "mpi.h was not understood"
    same "" "$(comm -23 declared defined | comm -23 - macros | xargs)"
    same 5 "$(grep -cE '^MPI_(Send|Bsend|Rsend|Ssend|Recv)_init$' defined)"
    scene other_calls
    has printed "sum 1"
    same "MPI_Comm_rank MPI_Comm_size MPI_File_open MPI_File_write_at_all MPI_File_close MPI_Win_allocate \
MPI_Win_fence MPI_Put MPI_Win_fence MPI_Iallreduce MPI_Wait MPI_Win_free MPI_Pcontrol MPI_Finalize" "$(calls rank1)"
}

test_every_function_is_wrapped_and_recorded_once() {
    each_mpi wrapped openmpi mpich openmpi5 mpich5
}

bindings() {
    local binding
    need "mpif90$MPI"
    for binding in 1 2 3; do
        "mpif90$MPI" -w -DBINDING=$binding "$PROGRAMS/bindings.F90" -o program "${LINK[@]}"
        launch 2 ./program
        same 2 "$(promised_arrows)"
        same "1TA,rank1,rank0,4" "$(collective_arrows)"
        same "MPI_Comm_rank MPI_Comm_split MPI_Comm_set_name MPI_Comm_get_name MPI_Comm_get_attr MPI_Wtick \
MPI_Isend MPI_Isend MPI_Waitall MPI_Waitall MPI_Allreduce MPI_Allgatherv MPI_Bcast MPI_Finalize" "$(calls rank0)"
    done
}

test_three_fortran_bindings_record_each_call_once() {
    each_mpi bindings openmpi mpich mpich5
}

preloaded() {
    need "mpif90$MPI"
    sed '/aky_/d; /<aky.h>/d' "$ROOT/examples/ring.c" >plain.c
    sed '/aky/d' "$ROOT/examples/ring.f90" >plain.f90
    "mpicc$MPI" -w plain.c -o c
    "mpif90$MPI" -w plain.f90 -o fortran
    launch 2 env LD_PRELOAD="$AKY/lib/libaky.so" ./c
    same 10 "$(count PTP)"
    # Preloaded into the launcher too, which must leave no file of its own.
    run 0 env LD_PRELOAD="$AKY/lib/libaky.so" AKY_DIR=trace "mpirun$MPI" -n 2 ./fortran
    same "rastro-0-0.rst rastro-1-0.rst" "$(cd trace && echo *)"
    rows rst2paje --strict trace
    same 10 "$(count PTP)"
}

test_an_untouched_program_is_traced_by_preloading() {
    each_mpi preloaded
}

threads() {
    scene threads
    same "rank0 rank0.1 rank0.2 rank0.3 rank1 rank1.1 rank1.2 rank1.3" "$(columns State 2 | uniq | xargs)"
    # Six lines only if all the messages of a size go from one thread to one thread.
    same "51 51 51 51 51 51" "$(columns Link 8,9,11 | uniq -c | awk '{ print $1 }' | xargs)"
    same 306 "$(count '^Link.* rank[01]\.[123], rank[01]\.[123], ')"
}

test_each_thread_has_a_timeline_and_its_arrows() {
    each_mpi threads
}

huge() {
    scene huge
    same "rank0,rank1,5368709120" "$(columns Link 8,9,11)"
    same 1 "$(count 'MPI_Isend, 5368709120, 0$')"
    same 1 "$(count '^State, rank0, .* MPI_Wait, 0$')"
}

test_sizes_have_64_bits() {
    each_mpi huge
}

cancelled_send() {
    scene cancels_send
    same 2 "$(count '^Link.* 2, 1$')"
    same "$({ grep -o delivered printed || true; } | wc -l)" "$(count '^Link.* 1, 0$')"
    "mpicc$MPI" -shared -fPIC "$PROGRAMS/cancelling.c" -o cancelling.so
    launch 2 env LD_PRELOAD="$AKY/lib/libaky.so $PWD/cancelling.so" ./program cancels_send
    same 2 "$(grep -o cancelled printed | wc -l)"
    same "rank0,rank0,2,1 rank1,rank1,2,1" "$(columns Link 8,9,11,12 | xargs)"
}

test_a_send_has_an_arrow_unless_it_was_cancelled() {
    each_mpi cancelled_send
}

skewed() {
    local mocked=(env LD_PRELOAD="$PWD/mocks.so")
    build_mocks
    compile "$PROGRAMS/scenes.c"
    run 0 "mpirun$MPI" -n 1 ./program slow_ring : -n 1 "${mocked[@]}" MOCK_HOST=late MOCK_SKEW=-40 ./program slow_ring
    rows rst2paje .
    # Each exchange has an arrow either way, and an error in the clocks turns one of them backwards.
    # Ranks that share a core measure to within a time slice; the drift alone comes to 80 ms.
    same 10 "$(count PTP)"
    same "" "$(columns Link 6 | awk '$1 < -0.04 || $1 > 5')"
    : >no_samples
    rows rst2paje --sync no_samples .
    same 10 "$(columns Link 6 | awk '$1 < -30 || $1 > 30' | wc -l)"
}

test_skewed_and_drifting_clocks_are_corrected() {
    each_mpi skewed
}

true_times() {
    # A strict conversion: no time steps back, and no message arrives before it was sent.
    scene ping_pong
    same 40000 "$(count PTP)"
    # One offset must put each of the program's own readings inside its region, to within 200 ns.
    grep '^State, rank0, .* clock$' rows | cut -d, -f4,5 | sort -g | paste -d, - printed | awk -F, '
        NR == 1 || $1 * 1e9 - $3 > low { low = $1 * 1e9 - $3 }
        NR == 1 || $2 * 1e9 - $3 < high { high = $2 * 1e9 - $3 }
        END { print NR, (low - high < 200 ? "agree" : low - high " ns apart") }' >verdict
    same "20 agree" "$(cat verdict)"
}

test_times_are_those_of_the_real_clock() {
    each_mpi true_times openmpi
}

many_hosts() {
    local host line=(1 ./program ring)
    build_mocks
    compile "$PROGRAMS/scenes.c"
    for host in 1 2 3; do
        line+=(: -n 1 env LD_PRELOAD="$PWD/mocks.so" "MOCK_HOST=node$host" "MOCK_SKEW=${host}00" ./program ring)
    done
    run 0 "mpirun$MPI" -n "${line[@]}"
    rows rst2paje .
    same 4 "$(columns Link 6 | awk '$1 > -1 && $1 < 5' | wc -l)"
    rows rst2paje --group=host .
    same 3 "$(count '^Container.* HOST, .* node[123]$')"
}

test_the_time_reaches_hosts_through_other_hosts() {
    each_mpi many_hosts openmpi
}

# The run failed, yet both ranks have their exchange, and rank 1 the receive that it was left in.
check_survival() {
    rows rst2paje .
    same 2 "$(count PTP)"
    same "MPI_Comm_rank MPI_Comm_size MPI_Sendrecv_replace$1" "$(calls rank0)"
    same "MPI_Comm_rank MPI_Comm_size MPI_Sendrecv_replace MPI_Recv" "$(calls rank1)"
    run 1 rst2paje --strict .
}

early_ends() {
    compile "$PROGRAMS/scenes.c"
    ulimit -c 0
    run 7 "mpirun$MPI" -n 2 ./program aborts
    check_survival " MPI_Abort"
    for name in exits crashes; do
        if timeout 60 "mpirun$MPI" -n 2 ./program $name >log 2>&1; then
            fail "the scene $name succeeded"
        fi
        check_survival ""
    done
}

test_the_trace_survives_abort_exit_and_a_crash() {
    each_mpi early_ends
}

terminated() {
    compile "$PROGRAMS/scenes.c"
    # With no saving in the background, only the signal handler can have written the records.
    AKY_SAVE_MS=0 "mpirun$MPI" -n 1 sh -c 'echo $$ >pid; exec ./program hangs' >log 2>&1 &
    for _ in {1..600}; do
        [ -e ready ] || sleep 0.05
    done
    kill -TERM "$(cat pid)"
    ! wait $! || fail "SIGTERM did not end the program"
    rows rst2paje .
    same "MPI_Comm_rank MPI_Comm_size MPI_Sendrecv_replace" "$(calls rank0)"

    rm ready
    OMPI_MCA_odls_base_sigkill_timeout=1 "mpirun$MPI" -n 2 ./program hangs >log 2>&1 &
    for _ in {1..600}; do
        [ -e ready ] || sleep 0.05
    done
    kill -TERM $!
    wait $! || true
    check_survival ""
}

test_the_trace_survives_sigterm() {
    each_mpi terminated
}

# stops_once TEXT COMMAND...: each of the two ranks says so once, and goes on.
stops_once() {
    local text=$1
    shift
    run 0 "mpirun$MPI" -n 2 "$@"
    same 2 "$(grep -o 'is done' out | wc -l)"
    same 2 "$(grep -c libaky err)"
    same 2 "$(grep -c "^libaky: .*$text; tracing stops" err)"
}

no_room() {
    build_mocks
    compile "$PROGRAMS/scenes.c"
    export RST_BUFFER_SIZE=8192
    stops_once "No space left on device" env LD_PRELOAD="$PWD/mocks.so" MOCK_DISK=20001 ./program many_calls
    rows rst2paje .
    [ "$(count '^State, rank1, .*MPI_Comm_size')" -gt 450 ] || fail "what did fit is lost"
    stops_once "File too large" ./program hits_file_limit
    rows rst2paje .
    stops_once "Not a directory" env AKY_DIR=program/trace ./program many_calls
    stops_once "Cannot allocate memory" env RST_BUFFER_SIZE=999999999999999 ./program many_calls
}

test_a_full_disk_stops_the_tracing_and_not_the_program() {
    each_mpi no_room mpich
}

buffers() {
    RST_BUFFER_SIZE=10000 scene many_calls
    same 20001 "$(count '^State, rank0, STATE, .*MPI_Comm_size$')"
    # 28 bytes a call, and a buffer is written when it has about 1 KB left.
    same 64 "$(count '^State, rank0[^,]*, FLUSH, ')"
    RST_BUFFER_SIZE=1000000 launch 2 ./program many_calls
    same 0 "$(count FLUSH)"
    run 0 env RST_BUFFER_SIZE=big "mpirun$MPI" -n 1 ./program ring
    has err "RST_BUFFER_SIZE=big is not a whole number"
}

test_the_buffer_has_the_size_asked_for() {
    each_mpi buffers openmpi
}

reruns() {
    compile "$PROGRAMS/scenes.c"
    echo kept >rastro-notes.txt
    launch 3 ./program ring
    launch 2 ./program ring
    same "rastro-0-0.rst rastro-1-0.rst rastro-notes.txt" "$(echo rastro*)"
    rows rst2paje --strict before-*
    same 3 "$(count PTP)"
    run 1 rst2paje rastro-0-0.rst before-*/rastro-2-0.rst
    has err "different runs"
}

test_a_new_run_sets_the_old_files_aside() {
    each_mpi reruns mpich
}

early_probes() {
    RST_BUFFER_SIZE=4096 scene early_probes
    same "rastro-0-0.rst rastro-0-1.rst rastro-1-0.rst rastro-1-1.rst" "$(echo rastro*)"
    same 1000 "$(count '^State, rank[01], .* 1.0*, setup$')"
    same 2 "$(count '^State, rank[01]\.1, .* helper$')"
    same 2 "$(count '^State, rank[01], .* 1.0*, MPI_Finalize$')"
}

test_probes_work_before_init_and_after_finalize() {
    each_mpi early_probes mpich
}

children() {
    scene forks
    same "4 0" "$(count PTP) $(count child)"
    OMPI_MCA_btl=self,tcp OMPI_MCA_btl_tcp_if_include=lo launch 2 ./program spawns
    same 2 "$(count PTP)"
    rows rst2paje --strict spawn-*
    same "1 2" "$(count PTP) $(count 'MPI_Recv,')"
}

test_child_processes_leave_the_parents_files_alone() {
    each_mpi children openmpi
}

test_probes_need_no_mpi() {
    need c++ pj_dump
    make -s -j2 -C "$ROOT" BUILD="$PWD/bare" MPICC=none SMPICC=none CFLAGS=-O0 libaky >said
    has said "none not found"
    for library in "$BUILD" "$PWD/bare"; do
        c++ -pthread -I"$library/include" "$PROGRAMS/probes.cpp" -o program -L"$library/lib" \
            "-Wl,-rpath,$library/lib" -laky
        run 0 ./program
        rows rst2paje --strict .
        same "rank0,whole run" "$(columns State 2,8 | grep whole)"
        same 3 "$(count '^State, rank0, .* 1.0*, x{250}$')"
        same "task" "$(calls rank0.1)"
        same "0.500000000 1.000000000 1.500000000" "$(columns Variable 7 | xargs)"
        run 5 ./program terminate
        rows rst2paje .
        same 5 "$(count ^State)"
        run 0 ./program leave
        rows rst2paje --strict .
        same 5 "$(count ^State)"
    done
    same 5 "$(find . -name 'before-*' | wc -l)"
}

test_the_installed_library_is_found_by_pkg_config() {
    need mpicc pkg-config pj_dump
    local mpicc mpifc
    read -r _ mpicc mpifc _ <"$BUILD/libaky/choice"
    local make=(make -s -C "$ROOT" BUILD="${BUILD#"$ROOT"/}" MPICC="$mpicc" MPIFC="$mpifc" PREFIX="$PWD/usr")
    "${make[@]}" install-libaky
    read -ra flags < <(PKG_CONFIG_PATH=usr/lib/pkgconfig pkg-config --cflags --libs aky)
    "$mpicc" "$ROOT/examples/ring.c" -o program "${flags[@]}"
    run 0 env LD_LIBRARY_PATH=usr/lib ./program
    rows rst2paje --strict .
    same 5 "$(count PTP)"
    "${make[@]}" uninstall-libaky
    same "" "$(find usr ! -type d)"
}

# simulate STATUS SOURCE RANKS ARGUMENT...
simulate() {
    local status=$1 source=$2 ranks=$3
    shift 3
    need smpicc smpirun pj_dump
    smpicc -w -I"$BUILD/include" "$source" -o program -L"$BUILD/lib" -laky-smpi
    run "$status" smpirun -np "$ranks" -platform "$PROGRAMS/platform.xml" --cfg=smpi/simulate-computation:no \
        ./program "$@"
}

test_smpi_gives_simulated_times_and_hosts() {
    simulate 0 "$ROOT/examples/ring.c" 3
    rows rst2paje --strict .
    check_ring
    # The platform's links have a latency of a minute.
    same 15 "$(grep PTP rows | awk -F', ' '$6 >= 60' | wc -l)"
    rows rst2paje --group=host .
    same "node-0 node-1 node-2" "$(grep ', HOST, ' rows | sed 's/.*, //' | sort | xargs)"
}

test_smpi_messages_get_their_arrows() {
    simulate 0 "$PROGRAMS/messages.c" 3 simulated
    rows rst2paje --strict .
    same 140 "$(promised_arrows)"
}

test_smpi_runs_more_ranks_than_it_has_descriptors() {
    ulimit -n 64
    simulate 0 "$ROOT/examples/ring.c" 2
    sed 's/200 \* (rank + 1)/1/' "$ROOT/examples/ring.c" >quick.c
    simulate 0 quick.c 100
    rows rst2paje --strict .
    same 500 "$(count PTP)"
    same 2 "$(find before-* -type f | wc -l)"
}

test_smpi_trace_survives_abort() {
    ulimit -c 0
    simulate 0 "$PROGRAMS/scenes.c" 2 aborts
    check_survival " MPI_Abort"
}
