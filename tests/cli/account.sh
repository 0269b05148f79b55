# shellcheck shell=bash
# The account of time by role, and the efficiencies. losses.sh has the findings and the critical path.

# timelines [TYPE]: the states on standard input as t.paje. See tests/support/timelines_to_paje.
timelines() {
    "$ROOT/tests/support/timelines_to_paje" "$@" >t.paje
}

analyse() {
    need jq
    run 0 topaje --analyse --format json "$@"
}

# milli FILTER: that part of the analysis in ./out, with its numbers times a thousand.
milli() {
    query ".analysis | $1 | walk(if type == \"number\" then . * 1e3 | round else . end)"
}

roles() {
    milli '[.time.timelines[] | [.work, .mpi, .sync, .idle, .device, .copy, .io, .tracer]]'
}

test_each_instant_of_a_hybrid_run_has_one_role() {
    analyse "$FIXTURES/otf2/made-hybrid"
    same '[[48,33,10,0,0,0,5,4],[25,0,15,60,0,0,0,0],[78,17,0,5,0,0,0,0]]' "$(roles)"
    same '["rank0","rank0.1","rank1"] [1,1,0]' "$(query '.analysis.time | [.timelines[].name], [.threads_left_out[]]')"
    same '[503,645,780] [710,855,830,943,880] [709,754,940]' \
        "$(milli '.efficiency | [.parallel, .load_balance, .communication], [.mpi[]], [.threads[]]')"
    valid_reports out
}

test_the_streams_of_a_gpu_are_one_timeline() {
    analyse "$FIXTURES/otf2/made-streams"
    same '[[55,0,0,0,45,0,0,0],[40,0,0,50,0,10,0,0],[30,0,0,40,0,30,0,0]]' "$(roles)"
    same '[350,875,667,600,550] null' "$(milli '.efficiency | [.device[]], .mpi')"
    valid_reports out
}

# The two streams' kernels overlap, and the second hides the start of a copy.
test_paravers_streams_of_a_gpu_are_one_timeline() {
    printf '%s\n' '#Paraver (01/01/2027 at 00:00):100000000_ns:1(3):1:1(3:1)' 1:1:1:1:1:0:100000000:1 \
        1:2:1:1:2:10000000:40000000:1 1:3:1:1:3:30000000:50000000:1 1:2:1:1:2:45000000:70000000:17 >t.prv
    printf '%s\n' STATES '1 Running' '17 Memory transfer' >t.pcf
    printf '%s\n' 'LEVEL THREAD SIZE 3' 'THREAD 1.1.1' CUDA-D1.S1-node7 CUDA-D1.S2-node7 >t.row
    analyse t.prv
    same '[[100,0,0,0,0,0,0,0],[40,0,0,40,0,20,0,0]]' "$(roles)"
}

test_the_summary_opens_with_the_account() {
    run 0 topaje --analyse --format summary "$FIXTURES/otf2/made-hybrid"
    sed '/^Waits (/,$d' out >sections
    golden summary-account.txt sections
}

test_roles_add_up_over_slices_and_ignore_filters() {
    local trace slice
    for trace in "${SAMPLES[@]}" "$FIXTURES/otf2/made-streams" "$FIXTURES/tau/opencl/unmerged"; do
        analyse -i "$trace"
        mv out whole.json
        jq -e '.analysis.time | .run_time as $run | [.timelines[] | [del(.rank)[] | numbers] | min >= 0 and (add - $run | fabs) < 1e-8] |
            length > 0 and all' whole.json >/dev/null || fail "the roles of $trace do not add up"
        for slice in 1 2 3; do
            topaje -qi --analyse --slice $slice/3 "$trace" -O $slice.json
        done
        jq -se 'map(.analysis.time.roles) | . as [$all, $a, $b, $c] | all($all | keys[]; ($all[.] - $a[.] - $b[.] - $c[.] | fabs) < 1e-8)' \
            whole.json {1,2,3}.json >/dev/null || fail "the slices of $trace do not add up"
        analyse -i --ranks 0 --only-mpi --rebase "$trace"
        same "$(query .analysis.time whole.json)" "$(query .analysis.time)"
    done
}

test_a_paraver_trace_has_bscs_efficiency_however_it_is_read() {
    local trace=$FIXTURES/paraver/extrae-hybrid-halo want input
    want='[6409,3275,1683,12024,0,0,0,1] [274,478,573]'
    topaje -q "$trace" -O again.paje
    for input in "$trace" "--calls $trace" again.paje; do
        # shellcheck disable=SC2086
        analyse $input
        same "$want" "$(milli '[.time.roles[]], [.efficiency | .parallel, .load_balance, .communication]')"
    done
}

test_a_shell_is_work_only_where_nothing_else_tells() {
    timelines <<'END'
rank0 0 100 .TAU application
rank0.1 10 90 [PTHREAD] worker
rank0.1 20 50 solve
rank0.2 10 90 [PTHREAD] writer
rank0.2 20 30 fwrite
rank0.3 0 200 [PTHREAD] listener
rank0.3 0 200 pthread_cond_wait
END
    analyse t.paje
    same '[[100,0,0,0,0,0,0,0],[30,0,0,70,0,0,0,0],[70,0,0,20,0,0,10,0]]' "$(roles)"
    same 1 "$(query .analysis.time.threads_left_out.without_work)"
}

# Both ranks work for 20 and 10 ms, and rank 0 then flushes for that long while rank 1 waits.
flushing_run() {
    timelines <<END
rank0 0 20 solve
rank0 20 $((20 + $1)) buffer flush
rank1 0 10 solve
rank1 10 $((20 + $1)) MPI_Wait
END
    analyse t.paje
}

test_the_waits_and_flushes_of_eztraces_paje_are_no_work() {
    printf 'rank0 %s\n' '0 100 Working' '0 1 Blocked' '1 3 Blocked on a condition' '3 7 Blocked on an OpenMP lock' \
        '7 15 GOMP_Implicit_Barrier' '20 30 EZTrace Flush' '30 35 stdio_fwrite' '40 50 Holding an OpenMP lock' | timelines
    analyse --time-unit=s t.paje
    same '[[70,0,15,0,0,0,5,10]]' "$(roles)"
}

test_a_thread_of_lo2s_works_only_while_it_is_on_a_cpu() {
    analyse "$FIXTURES/otf2/lo2s-samples"
    same '[18,47,45] []' "$(milli '[.time.timelines[].work], .findings')"
}

test_the_efficiencies_leave_out_a_tracer_that_disturbs_the_run() {
    flushing_run 1
    same '[0,714]' "$(milli '[.time.disturbed, .efficiency.parallel]')"
    flushing_run 2
    same '[2,750,null]' "$(milli '[.time.disturbed, .efficiency.parallel, .efficiency.transfer]')"
    has out "the replay cannot leave out the tracer's time"
    run 0 topaje --analyse --format summary t.paje
    has out 'switched off during 9.1 % of the run'
    flushing_run 2000
    same '[2000,null]' "$(milli '[.time.roles.tracer, .efficiency.parallel]')"
    has out 'during over 99 % of the run'
}

test_a_trace_that_hides_waits_gives_no_figure_that_needs_them() {
    analyse "$FIXTURES/paraver/extrae-burst"
    same '[51,null]' "$(milli '[.efficiency.parallel, .efficiency.mpi]')"
    has out 'In burst mode'
    local trace
    for trace in rastro/v3-skipped chrome/gloo-2ranks; do
        analyse "$FIXTURES/$trace"
        same '[null] true' "$(query '.analysis | ([.efficiency[]] | unique), (.time.caveat | test("counts as work"))')"
    done
}

test_one_thread_stands_for_a_rank_in_all_figures() {
    timelines <<'END'
rank0 0 1 MPI_Init
rank0 1 100 solve
rank0.1 0 50 MPI_Probe
rank0.1 50 100 MPI_Probe
rank1 0 1 MPI_Init
rank1 1 34 solve
rank1 34 100 MPI_Wait
rank1.1 0 100 MPI_Probe
END
    analyse t.paje
    same '["rank0","rank1"] 0.5 0.666666667' "$(query '[.ranks[].name], .imbalance.outside_mpi.max_over_mean, .analysis.efficiency.load_balance')"
    run 0 topaje --format json --from 10ms t.paje
    same '["rank0","rank1"]' "$(query '[.ranks[].name]')"
}

test_a_report_on_some_ranks_ends_with_them() {
    printf '%s\n' '1:1:1:1:1:0:100000:1' '1:1:1:2:1:0:900000:1' | piped_prv 2
    analyse --ranks 0 t.prv
    same 0.0001 "$(query .span.seconds)"
}

test_gpu_figures_tell_what_compute_hides() {
    timelines <<'END'
rank0 0 100 main
rank0.gpu0 10 40 gemm
rank0.gpu0 70 80 gemm
rank0.gpu1 30 60 ncclKernel_AllReduce
rank1 0 100 main
END
    analyse t.paje
    same '{"compute":[40,0],"communication":[20,0],"copy":[0,0],"idle":[10,0],"overlap":[333,null]}' "$(milli .gpu)"
    analyse --from 35ms --to 65ms t.paje
    same '[5,20,5,200]' "$(milli '.gpu | [.compute, .communication, .idle, .overlap | first]')"
}

test_a_task_that_starpu_sets_twice_is_one_call_on_its_kind_of_worker() {
    need jq
    timelines 'Worker State' <<'END'
CPU0 0 0 gemm
CPU0 0 40 gemm
CPU0 40 40 Idle
CPU0 40 40 gemm
CPU0 40 100 gemm
CUDA0_0 0 0 gemm
CUDA0_0 0 10 gemm
CUDA0_1 5 20 gemm
CUDA0_1 20 100 Idle
END
    run 0 topaje --time-unit=s --analyse t.paje -O r.json -O r.txt -O r.csv
    same '[4,2,0.04,2,0.01]' "$(query '.states[] | select(.name == "gemm") | [.count, (.cpu, .gpu | .count, .min)]' r.json)"
    same '[["cpu",0.1],["gpu",0.02]]' "$(query '[.analysis.time.timelines[] | [.kind, .work]]' r.json)"
    same 7 "$(grep -c gemm r.csv)"
    tr -s ' ' <r.txt >squeezed
    has squeezed ' gemm CPU 2 0.100000 0.040000 0.040000 0.060000'
    has squeezed ' gemm GPU 2 0.025000 0.010000 0.010000 0.015000'
    lacks squeezed 'outside MPI'
}

test_paje_without_ranks_or_workers_has_no_account() {
    echo 'left 0 10 solve' | timelines
    analyse t.paje
    same 'null "no timeline is named for a rank, or is a worker"' "$(query '.analysis | .time, .absent.time')"
    valid_reports out
}
