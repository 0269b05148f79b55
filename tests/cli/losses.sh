# shellcheck shell=bash
# The findings about threads, workers and GPUs, each on a planted cause; and the critical path through them.

# analyse [TYPE]: of the states on standard input. See tests/support/timelines_to_paje.
analyse() {
    need jq
    "$ROOT/tests/support/timelines_to_paje" "$@" >t.paje
    run 0 topaje --time-unit=s --analyse --format json t.paje
}

first_finding() {
    jq -r '.analysis.findings[0] | "\(.kind): \(.text) [\(.options | gsub("0{6}\\b"; ""))]"' out
}

# The critical path by state, in milliseconds.
path() {
    jq -r '[.analysis.critical_path.by_state[] | "\(.name) \(.seconds * 1e3 | round)"] | join(", ")' out
}

test_a_serial_stretch_is_named() {
    analyse <<'END'
rank0 0 60 read_mesh
rank0 80 100 OpenMP parallel
rank0.1 80 100 solve
rank0.2 80 100 solve
END
    same 'serial: threads idle for 160 ms while the main thread alone runs read_mesh (75 %) and untraced code before OpenMP parallel (25 %) [--from 0.000 --to 0.080]' "$(first_finding)"
    same '"read_mesh"' "$(query '.analysis.findings[0].function')"
    valid_reports out
}

test_locks_and_flushes_of_the_main_thread_do_not_end_a_serial_stretch() {
    analyse <<'END'
rank0 0 60 read_mesh
rank0 10 11 omp_set_lock
rank0 20 21 omp_unset_lock
rank0 40 41 buffer flush
rank0 60 70 solve
rank0 70 100 write_mesh
rank0.1 60 70 solve
END
    same 'serial: threads idle for 87.0 ms while the main thread alone runs read_mesh (66 %) and write_mesh (34 %) [--from 0.000 --to 0.060]' "$(first_finding)"
}

test_a_barrier_waits_for_one_thread_which_has_the_critical_path() {
    analyse <<'END'
rank0 0 10 solve
rank0 10 50 pthread_barrier_wait
rank0 50 60 solve
rank0 60 100 pthread_barrier_wait
rank0 100 101 report
rank0.1 0 10 solve
rank0.1 10 51 pthread_barrier_wait
rank0.1 51 60 solve
rank0.1 60 100 pthread_barrier_wait
rank0.2 0 49 refine
rank0.2 49 50 pthread_barrier_wait
rank0.2 50 99 refine
rank0.2 99 100 pthread_barrier_wait
END
    same 'thread_imbalance: threads wait 157 ms in pthread_barrier_wait for thread 2 (99 % of it) or another, which meanwhile runs mostly refine [--from 0.060 --to 0.099]' "$(first_finding)"
    same 'refine 98, pthread_barrier_wait 2, report 1' "$(path)"
}

test_a_join_waits_for_the_last_thread() {
    analyse <<'END'
rank0 0 10 start
rank0 10 100 pthread_join
rank0.1 10 20 light
rank0.2 10 99 heavy
END
    same 'thread_imbalance: threads idle for 79.0 ms while the main thread waits in pthread_join for thread 2, which meanwhile runs mostly heavy [--from 0.020 --to 0.099]' "$(first_finding)"
    same 'heavy 89, start 10, pthread_join 1' "$(path)"
}

test_a_lock_is_fought_over() {
    analyse <<'END'
rank0 0 100 update
rank0 50 90 pthread_mutex_lock
rank0.1 0 100 update
rank0.1 0 45 pthread_mutex_lock
END
    same 'lock: threads wait 85.0 ms to get a lock, in pthread_mutex_lock inside update [--from 0.000 --to 0.045]' "$(first_finding)"
}

test_threads_whose_code_is_not_traced_count_if_they_meet() {
    analyse <<'END'
rank0 0 100 Working
rank0.1 0 100 Working
rank0.1 0 50 pthread_mutex_lock
rank0.2 0 100 Working
rank0.2 50 90 pthread_mutex_lock
rank0.3 0 100 Working
rank0.3 10 10.1 pthread_mutex_lock
END
    same 'lock: threads wait 90.0 ms to get a lock, in pthread_mutex_lock [--from 0.000 --to 0.050]' "$(first_finding)"
    same '[0.1,0.05,0.06] 1' "$(query '.analysis.time | [.timelines[].work], .threads_left_out.without_work')"
}

# The last thread is MPI's own.
test_threads_whose_code_is_not_traced_count_if_they_are_joined() {
    analyse <<'END'
rank0 0 90 pthread_join
rank0 90 100 MPI_Finalize
rank0 91 99 pthread_join
rank0.1 0 20 Working
rank0.2 0 89 Working
rank0.3 0 98 Working
END
    same 'thread_imbalance: threads idle for 69.0 ms while the main thread waits in pthread_join for thread 2 [--from 0.020 --to 0.089]' "$(first_finding)"
    same '[0,0.02,0.089]' "$(query '[.analysis.time.timelines[].work]')"
}

test_an_untraced_thread_does_not_count_beside_a_traced_one_or_after_a_short_join() {
    printf '%s\n' 'rank0 0 90 pthread_join' 'rank0.1 0 80 Working' 'rank0.2 0 89 solve' | analyse
    same '["rank0","rank0.2"]' "$(query '[.analysis.time.timelines[].name]')"
    printf '%s\n' 'rank0 0 95 solve' 'rank0 95 100 pthread_join' 'rank0.1 0 99 Working' | analyse
    same '["rank0"]' "$(query '[.analysis.time.timelines[].name]')"
}

test_only_one_thread_at_a_time_works_in_a_critical_section() {
    analyse <<'END'
rank0 0 60 solve
rank0 0 20 OpenMP critical
rank0.1 0 60 solve
rank0.1 1 60 OpenMP critical
rank0.1 41 50 update
rank0.2 0 60 solve
rank0.2 2 40 OpenMP critical
rank1 0 60 OpenMP critical
END
    same 'lock: threads of rank 0 wait 57.0 ms to get a lock, in OpenMP critical inside solve [--from 0.001 --to 0.040 --ranks 0]' "$(first_finding)"
    same '[0,0.039,0.018,0]' "$(query '[.analysis.time.timelines[].sync]')"
    run 0 topaje --time-unit=s --analyse --format json --from 30ms --exclude critical t.paje
    same '[0,0.01,0,0]' "$(query '[.analysis.time.timelines[].sync]')"
}

test_a_long_name_loses_only_its_parameters() {
    analyse <<'END'
rank0 0 40 enumerate(DataLoader)#_SingleProcessDataLoaderIter.__next__
rank0 40 70 transformers/image_transforms.py(390): normalize
rank0 70 90 Mesh::operator()(std::vector<double> const&, void (*)(int)) const
rank0.gpu0 90 100 gemm
END
    first_finding >finding
    has finding 'in enumerate(DataLoader)#_SingleProcessDataLoaderIter.__next__ (44 %), transformers/image_transforms.py(390): normalize (33 %) and Mesh::operator() (22 %)'
}

test_workers_starve_and_the_finding_says_when() {
    analyse 'Worker State' <<'END'
CPU0 0 100 potrf
CPU1 0 40 gemm
CPU1 40 70 Sleeping
CPU1 70 100 gemm
CPU2 0 10 Idle
CPU2 10 40 gemm
CPU2 40 100 Idle
END
    same 'starvation: workers have nothing to run for 100 ms, most of all in the 30.0 ms from 40.0 ms on, when on average 2 of the 3 are idle [--from 0.040 --to 0.070]' "$(first_finding)"
    valid_reports out
}

test_starvation_does_not_take_the_whole_run_for_when() {
    printf '%s\n' 'CPU0 0 100 Idle' 'CPU0 30 40 gemm' 'CPU1 30 40 gemm' 'CPU2 30 40 gemm' | analyse 'Worker State'
    same 'starvation: workers have nothing to run for 270 ms, most of all in the 60.0 ms from 40.0 ms on, when all 3 are idle [--from 0.040 --to 0.100]' "$(first_finding)"
    printf '%s\n' 'CPU0 0 40 potrf' 'CPU0 42 100 potrf' 'CPU1 0 100 Idle' 'CPU2 0 100 Idle' | analyse 'Worker State'
    same 'starvation: workers have nothing to run for 202 ms, spread over the whole run, in which on average 2.02 of the 3 are idle [--from 0.040 --to 0.042]' "$(first_finding)"
}

test_threads_that_all_pause_are_found() {
    need jq
    run 0 topaje --analyse --format json "$FIXTURES/paraver/ovni-threads"
    first_finding >finding
    has finding 'starvation: threads have nothing to run for 10.0 ms, most of all in the 2.45 ms from 963 us on, when all 3 are idle'
    run 0 topaje --analyse --format json "$FIXTURES/paraver/extrae-hybrid-halo" # Its ranks are only created late.
    same '[]' "$(query '[.analysis.findings[] | select(.kind == "starvation")]')"
}

test_workers_lose_time_to_their_runtime_and_to_copies() {
    printf 'CPU0 %s\n' '0 30 Scheduling' '30 50 FetchingInput' '50 100 gemm' | analyse 'Worker State'
    same "[\"workers spend 30.0 ms in the runtime's state Scheduling\",\"workers spend 20.0 ms on copies that no task hides, in FetchingInput\"]" \
        "$(query '[.analysis.findings[].text]')"
}

test_a_gpu_idles_while_the_host_runs_a_named_function() {
    analyse <<'END'
rank0 0 70 load_batch
rank0 70 100 cudaDeviceSynchronize
rank0.1 0 1 cudaEventQuery
rank0.gpu0 70 100 gemm
END
    same 'gpu_idle: the GPU idles for 70.0 ms while the host is in load_batch (99 %) [--from 0.000 --to 0.070]' "$(first_finding)"
    same 1 "$(query '.analysis.findings | length')" # A helper thread that idles is no loss.
}

test_gpus_that_idle_in_turn_are_separate_instances() {
    need jq
    printf '%s\n' 'rank0 0 100 solve' 'rank0.gpu0 0 30 gemm' 'rank0.gpu1 30 100 gemm' >states
    jq -Rn '[inputs | split(" ") | {ph: "X", pid: .[0], tid: 1, ts: (.[1] | tonumber * 1000), dur: (((.[2] | tonumber) - (.[1] | tonumber)) * 1000),
        name: .[3], cat: (if .[3] == "gemm" then "kernel" else "cpu_op" end)}]' states >t.json
    run 0 topaje --analyse --format json t.json
    same 'gpu_idle: GPUs idle for 100 ms while the host is in solve [--from 0.030 --to 0.100]' "$(first_finding)"
}

test_copies_that_no_kernel_hides_are_found() {
    need jq
    run 0 topaje --analyse --format json "$FIXTURES/otf2/made-streams"
    same 0.04 "$(query '.analysis.findings[] | select(.kind == "copy") | .seconds')"
}

test_io_and_a_gpu_that_is_not_traced_are_found() {
    printf 'rank0 %s\n' '0 30 fwrite' '30 50 cudaMemcpy' '50 100 solve' | analyse
    same '["file I/O takes 30.0 ms, in fwrite","the host spends 20.0 ms on a GPU that the trace does not show, in cudaMemcpy"]' \
        "$(query '[.analysis.findings[].text]')"
}

test_losses_and_waits_are_in_one_order() {
    analyse <<'END'
rank0 0 60 setup
rank0 60 61 MPI_Barrier
rank0 61 70 fwrite
rank0.1 69 70 solve
rank0.2 69 70 solve
rank1 0 10 setup
rank1 10 61 MPI_Barrier
END
    same '[["serial",136],["barrier",50],["io",9]]' "$(query '[.analysis.findings[] | [.kind, (.seconds * 1e3 | round)]]')"
}

test_a_run_without_losses_has_no_finding() {
    printf '%s\n' 'rank0 0 100 solve' 'rank0.1 1 100 solve' | analyse
    same '[] null' "$(query '.analysis | .findings, .critical_path')"
}

# The second kernel is queued behind the first, and starts just as that ends.
test_the_path_goes_from_the_host_to_a_kernel_and_back_to_its_launch() {
    need jq
    jq -n '
        def span($tid; $cat; $name; $from; $to): {ph: "X", pid: 1, tid: $tid, cat: $cat, name: $name, ts: ($from * 1000), dur: (($to - $from) * 1000)};
        def launch($id; $from; $to): {ph: "s", tid: 1, ts: ($from * 1000)}, {ph: "f", tid: 7, ts: ($to * 1000)} | . + {pid: 1, id: $id, cat: "ac2g", name: "ac2g"};
        {traceEvents: [span(1; "cpu_op"; "prepare"; 0; 20), span(1; "cpu_op"; "log"; 20; 40),
            span(1; "cuda_runtime"; "cudaDeviceSynchronize"; 40; 91), span(1; "cpu_op"; "save"; 91; 100),
            span(7; "kernel"; "gemm"; 20; 60), span(7; "kernel"; "relu"; 60; 90), launch(1; 20; 20), launch(2; 30; 60)]}' >t.json
    run 0 topaje --analyse --format json t.json
    same 'gemm 40, relu 30, prepare 20, save 9, cudaDeviceSynchronize 1' "$(path)"
}

test_the_path_gives_no_time_to_an_idle_shell() {
    analyse <<'END'
rank0 0 40 prepare
rank0 40 90 wait_for_all
rank0 90 100 pthread_join
rank0.1 0 99 [PTHREAD] worker
rank0.1 40 80 gemm
END
    same 'gemm 40, prepare 40, wait_for_all 10, [PTHREAD] worker 9, pthread_join 1' "$(path)"
}

test_causes_planted_in_a_real_openmp_program_come_first() {
    local cause slow
    need jq eztrace clang otf2-print
    clang -fopenmp "$ROOT/tests/openmp/planted.c" -o planted || skip "clang has no OpenMP"
    for cause in serial imbalance lock; do
        OMP_WAIT_POLICY=passive eztrace -t ompt -o $cause ./planted $cause >eztrace.log 2>&1
        run 0 topaje --analyse --format json $cause/planted_trace
        first_finding >$cause.txt
        [ $cause != imbalance ] || same true "$(query '.analysis.critical_path | .by_state[0].name != "OpenMP implicit barrier" and .by_state[0].seconds > 1.1')"
    done
    has serial.txt 'serial: threads idle for'
    has imbalance.txt 'thread_imbalance: threads wait'
    # EZTrace numbers threads as they start. The slow one is the last of the three to reach the first barrier.
    slow=$(otf2-print imbalance/planted_trace/*.otf2 2>/dev/null | awk '/^ENTER.*"OpenMP barrier"/ && ++n == 3 { print $2 }')
    has imbalance.txt "for thread $slow "
    has lock.txt 'lock: threads wait'
}
