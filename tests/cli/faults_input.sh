# shellcheck shell=bash
# Inputs that once gave a wrong result in silence.

test_a_last_line_with_no_end_may_be_cut_inside_a_number() {
    local name
    for name in run.otf run.1.events; do
        cp -r "$FIXTURES/otf/long" "$name.cut"
        truncate -s -1 "$name.cut/$name"
        run 0 topaje "$name.cut"
        has err "last lines with no line end ($name.cut/$name): 1;"
    done
    printf %s "$(cat "$FIXTURES/rastro/skew-sync/sync.txt")" >sync.txt
    run 0 rst2paje --sync sync.txt "$FIXTURES/rastro/skew-sync"
    has err 'no line end (sync.txt)'
    printf %s "$(topaje "$(tau_trace mpi-p2p)")" >t.paje
    run 0 topaje t.paje
    has err 'no line end (t.paje)'
    printf 'a:2\nb:1' >hosts
    run 0 topaje --hostfile hosts "$(tau_trace mpi-p2p)"
    has err 'no line end (hosts)'
    printf 'node1\nnode2' >hosts
    run 0 topaje --hostfile hosts "$(tau_trace mpi-p2p)"
    lacks err 'no line end'
}

# tau_thread NUMBER 'TIME ID PARAMETER'...
tau_thread() {
    perl -e '$thread = shift; for (@ARGV) { ($time, $id, $parameter) = split; print pack "lSSqQ", $id, 0, $thread, $parameter, 1e15 + $time }' \
        "$1" '0 60000 3' "${@:2}" '999 60003 0' >"tautrace.0.0.$1.trc"
}

test_host_timers_in_gpu_groups_stay_on_the_host() {
    cat >events.0.edf <<'END'
12 dynamic_trace_events
1 TAU_GPU_MEMORY_COPY 0 "cudaMemcpy " EntryExit
2 TAU_GPU_API 0 "cudaLaunchKernel " EntryExit
3 TAU_GPU_MEMORY_COPY 0 "Memory copy " EntryExit
4 TAU_GPU_KERNEL 0 "saxpy " EntryExit
5 TRACER 0 "FLUSH" EntryExit
60000 TRACER 0 "EV_INIT" none
60003 TRACER 0 "FLUSH_CLOSE" none
70000 TAUEVENT 0 "ONESIDED_MESSAGE_SEND" TriggerValue
70001 TAUEVENT 0 "ONESIDED_MESSAGE_RECV" TriggerValue
70002 TAUEVENT 0 "ONESIDED_MESSAGE_ID_TriggerValueT1" TriggerValue
70003 TAUEVENT 0 "ONESIDED_MESSAGE_ID_TriggerValueT2" TriggerValue
70004 TAUEVENT 0 "ONESIDED_MESSAGE" TriggerValue
END
    tau_thread 0
    tau_thread 1 '10 1 1' '10 5 1' '10 5 -1' '10 '{'70000 64','70002 1','70003 1'} '20 1 -1' '30 2 1' '31 2 -1' \
        '50 1 1' '50 '{'70001 -1','70002 1','70003 2'} '60 1 -1' '70 1 1' '70 '{'70004 8','70002 1','70003 3'} '71 1 -1'
    # This queue only copies, the second time inside its caller, as with TAU_CALLPATH.
    tau_thread 2 '12 3 1' '18 3 -1' '18 '{'70001 64','70002 1','70003 1'} \
        '52 2 1' '52 3 1' '58 3 -1' '58 2 -1' '58 '{'70000 32','70002 1','70003 2'}
    tau_thread 3 '32 4 1' '40 4 -1'
    rows tau2paje --strict .
    same 'rank0.1,rank0.gpu0,64 rank0.gpu0,rank0.1,32' "$(columns Link 8,9,11 | xargs)"
    same 'rank0.1,cudaMemcpy rank0.gpu1,saxpy' "$(columns State 2,8 | grep -E 'saxpy|cudaMemcpy' | uniq | xargs)"
    rows tau2paje --containers gpu1 . # It keeps its name without gpu0.
    same rank0.gpu1,saxpy "$(columns State 2,8)"
    has err 'note: records not drawn (copies with no direction): 1;'
}
