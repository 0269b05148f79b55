# shellcheck shell=bash
# The figures of a rank's GPUs, where its work overlaps on one stream or has no length.

# on_stream "CATEGORY NAME START DURATION"...: ./t.json, and its analysis in ./out.
on_stream() {
    need jq
    printf '%s\n' "$@" | jq -Rs '{traceEvents: [split("\n")[] | select(. != "") | split(" ") |
        {ph: "X", cat: .[0], name: .[1], ts: (.[2] | tonumber), dur: (.[3] | tonumber), pid: 0, tid: 7}]}' >t.json
    run 0 topaje t.json --analyse --format json
}

MICROSECONDS='.analysis.gpu | [.compute, .communication, .copy, .idle] | map(.[0] * 1e6 | round)'

test_work_inside_other_work_on_one_stream_counts_too() {
    on_stream 'kernel gemm 0 100' 'gpu_memcpy copy 10 20' 'kernel ncclAllReduce 40 10' 'kernel ncclAllReduce 110 30'
    same '[100,30,0,10]' "$(query "$MICROSECONDS")"
    same '[0.25]' "$(query .analysis.gpu.overlap)"
}

test_work_of_no_length_bounds_the_idle_time() {
    on_stream 'gpu_memset clear 0 0' 'kernel gemm 30 10' 'gpu_memset clear 45 0'
    same '[10,0,0,35]' "$(query "$MICROSECONDS")"
}

test_a_group_of_one_rank_never_waits() {
    on_stream 'kernel ncclAllReduce 0 10'
    same '[0]' "$(query .analysis.waits.all_to_all.by_rank)"
}

test_a_kernel_on_a_side_track_matches_those_of_other_ranks() {
    mkdir run
    on_stream 'kernel ncclAllReduce 0 30' && mv t.json run/0.json
    on_stream 'kernel gemm 0 15' 'kernel ncclAllReduce 10 20' && mv t.json run/1.json
    run 0 topaje run --analyse --format json
    same '[10,0]' "$(query '.analysis.waits.all_to_all.by_rank | map(. * 1e6 | round)')"
}
