# shellcheck shell=bash
# The critical path where a thread or a stream stands idle, and where several threads of a rank call MPI.

# gpu_run <LINES: analyses the spans "THREAD CATEGORY NAME FROM TO [LAUNCHER AT]", in milliseconds.
gpu_run() {
    need jq
    jq -Rn '{traceEvents: [inputs | split(" ") | map(tonumber? // .) | input_line_number as $id |
        {ph: "X", tid: .[0], cat: .[1], name: .[2], ts: (.[3] * 1000), dur: ((.[4] - .[3]) * 1000)},
        (select(.[5]) | {ph: "s", tid: .[5], ts: (.[6] * 1000)}, {ph: "f", tid: .[0], ts: (.[3] * 1000)} |
            . + {id: $id, cat: "ac2g", name: "ac2g"}) | .pid = 1]}' >t.json
    run 0 topaje --analyse --format json "$@" t.json
}

# mpi_run <LINES: see tests/support/timelines_to_paje.
mpi_run() {
    need jq
    "$ROOT/tests/support/timelines_to_paje" >t.paje
    run 0 topaje --time-unit=s --analyse --format json t.paje
}

path() {
    jq -r '[.analysis.critical_path.by_state[] | "\(.name) \(.seconds * 1e3 | round)"] | sort | join(", ")' out
}

two_training_steps() {
    local at
    for at in 0 100; do
        printf '%s\n' "1 cpu_op load $at $((at + 80))" "1 cpu_op backward $((at + 80)) $((at + 90))" \
            "2 cpu_op grad $((at + 81)) $((at + 84))" "2 cpu_op grad $((at + 85)) $((at + 90))" \
            "1 cuda_runtime cudaDeviceSynchronize $((at + 90)) $((at + 100))" \
            "7 kernel gemm $((at + 89)) $((at + 100)) 2 $((at + 89))"
    done
}

test_the_path_leaves_an_idle_helper_for_the_main_thread() {
    two_training_steps | gpu_run
    same 'backward 4, gemm 22, grad 14, load 160' "$(path)"
    two_training_steps | gpu_run --from 0.05 --to 0.15 --containers 'rank0$'
    same 'backward 2, gemm 11, grad 7, load 80' "$(path)"
}

test_the_path_leaves_an_idle_stream_for_the_one_that_it_waits_for() {
    gpu_run <<'END'
1 cpu_op launch 0 5
1 cuda_runtime cudaDeviceSynchronize 5 100
7 kernel first 1 10 1 1
8 kernel exchange 10 90 1 2
7 gpu_user_annotation update 89 100
7 kernel last 90 100 1 3
END
    same 'exchange 80, first 9, last 10, launch 1' "$(path)"
}

test_a_copy_that_blocks_leads_to_the_gpu() {
    gpu_run <<'END'
1 cpu_op launch 0 5
1 cuda_runtime cudaMemcpyAsync 5 92
1 cpu_op save 92 100
7 kernel gemm 1 90 1 1
7 gpu_memcpy download 90 91 1 5
END
    same 'cudaMemcpyAsync 1, download 1, gemm 89, launch 1, save 8' "$(path)"
}

test_a_slow_launch_is_the_time_of_the_host() {
    printf '%s\n' '1 cuda_runtime cudaLaunchKernel 0 90' '1 cuda_runtime cudaDeviceSynchronize 90 100' \
        '7 kernel gemm 90 99 1 0' | gpu_run
    same 'cudaDeviceSynchronize 1, cudaLaunchKernel 90, gemm 9' "$(path)"
}

# Rank 1 is late for each Allreduce, and rank 0 for Finalize.
test_the_path_goes_from_finalize_to_the_thread_that_makes_the_calls() {
    mpi_run <<'END'
rank0 102 104 MPI_Finalize
rank0.1 0 50 MPI_Allreduce
rank0.1 55 100 MPI_Allreduce
rank1 101 104 MPI_Finalize
rank1.1 49 50 MPI_Allreduce
rank1.1 99 100 MPI_Allreduce
END
    same '[[1,99],100]' "$(query '.analysis.critical_path | [(.by_rank | map(. * 1e3 | round)), (.seconds * 1e3 | round)]')"
}

# Between its two calls, the first thread of rank 0 may have worked, or waited for the second.
test_there_is_no_path_if_a_thread_may_have_waited_for_another() {
    mpi_run <<'END'
rank0 0 1 MPI_Comm_rank
rank0 91 92 MPI_Comm_rank
rank0 95 100 MPI_Finalize
rank0.1 5 90 MPI_Barrier
rank1 0 1 MPI_Comm_rank
rank1 89 90 MPI_Barrier
rank1 91 100 MPI_Finalize
END
    same null "$(query .analysis.critical_path)"
    has out 'several threads of a rank call MPI'
    run 0 topaje --time-unit=s --analyse --format csv t.paje
    lacks out 'critical path'
}
