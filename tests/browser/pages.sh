# shellcheck shell=bash
# The pages that the checks in checks/ open. Each NAME.html has a NAME.json from the same run.

# page NAME ARGUMENT...
page() {
    run 0 topaje -i "${@:2}" -O "$1.html" -O "$1.json"
}

# Two ranks for 1000 ns: rank0 is red, then blue from 400; rank1 is blue until 800, but for 1 ns of "brief".
# Two messages run side by side from 500, and one goes back in time. rank0 has a counter.
small_trace() {
    prv small 2 1:1:1:1:1:0:400:1 1:1:1:2:1:0:100:5 2:1:1:1:1:0:77:10 1:1:1:2:1:100:101:3 1:1:1:2:1:101:800:5 \
        1:1:1:1:1:400:1000:5 2:1:1:1:1:400:77:50 3:1:1:1:1:500:500:1:1:2:1:700:700:2048:1 \
        3:1:1:1:1:512:512:1:1:2:1:712:712:7:2 3:1:1:2:1:790:790:1:1:1:1:760:760:1:3
    printf '%s\n' STATES '1 red' '5 blue' '3 brief' '' STATES_COLOR '1 {255,0,0}' '5 {0,0,255}' '' \
        EVENT_TYPE '7 77 queue' >small.pcf
}

# Extrae's cycles: 200 until 100 ns, 9000 until 400, and 60 until 600. They are not counted from then until 800.
cycles_trace() {
    prv cycles 1 1:1:1:1:1:0:1000:1 2:1:1:1:1:{0:42000059:7,100:42000059:200,400:42000059:9000,600:42000059:60} \
        2:1:1:1:1:{800:41999999:1:42000059:0,1000:42000059:500}
}

# 99 short calls of gemm, and one on rank1 that takes nine tenths of its time.
tail_trace() {
    awk 'BEGIN { for (i = 0; i < 99; i++) print "1:1:1:1:1:" i * 1e4 ":" i * 1e4 + 1000 + i % 3 * 10 ":1"
                 print "1:1:1:2:1:2000000:2900000:1"; print "1:1:1:1:1:20000000:21000000:2" }' | piped_prv 2
    printf 'STATES\n1 gemm\n2 potrf\n' >t.pcf
}

# 200,000 turns of two states on rank0, with 40,000 messages.
long_trace() {
    awk 'BEGIN { for (t = 0; t < 2e8; t += 1000) {
                     printf "1:1:1:1:1:%d:%d:1\n", t, t + (t < 1e8 ? 750 : 250)
                     if (t % 5000 == 0) printf "3:1:1:1:1:%d:%d:1:1:2:1:%d:%d:1:1\n", t, t, t + 9, t + 9
                     if (t == 0) print "1:1:1:2:1:0:150000000:2"
                     printf "1:1:1:1:1:%d:%d:2\n", t + (t < 1e8 ? 750 : 250), t + 1000 } }' | piped_prv 2
    printf 'STATES\n1 red\n2 blue\n' >t.pcf
}

# As long, and with a finding: in each of 80,000 turns of 1000 ns, rank0 receives from rank1 until 500.
# rank1 sends at 400, but in turn 50,000 at 450.
late_trace() {
    awk 'BEGIN { for (t = 0; t < 8e7; t += 1000) {
                     s = t + (t == 5e7 ? 450 : 400)
                     printf "2:1:1:1:1:%d:50000001:2\n2:1:1:2:1:%d:50000001:1\n", t + 100, s
                     printf "3:1:1:2:1:%d:%d:1:1:1:1:%d:%d:8:1\n", s, s, t + 100, t + 500
                     printf "2:1:1:2:1:%d:50000001:0\n2:1:1:1:1:%d:50000001:0\n", s + 20, t + 500 } }' | piped_prv 2
    name_mpi_calls
}

# Two ranks take 2500 turns, so the critical path has as many stretches.
turns_trace() {
    awk 'BEGIN { for (t = 0; t < 2.5e6; t += 1000) {
                     from = t / 1000 % 2 + 1; to = 3 - from
                     printf "2:1:1:%d:1:%d:50000001:2\n2:1:1:%d:1:%d:50000001:1\n", to, t + 10, from, t + 900
                     printf "3:1:1:%d:1:%d:%d:1:1:%d:1:%d:%d:8:1\n", from, t + 900, t + 900, to, t + 10, t + 990
                     printf "2:1:1:%d:1:%d:50000001:0\n2:1:1:%d:1:%d:50000001:0\n", from, t + 920, to, t + 990 }
                 for (task = 1; task <= 2; task++) printf "2:1:1:%d:1:%d:50000001:3\n2:1:1:%d:1:%d:50000001:0\n", task, t, task, t + 9 }' |
        piped_prv 2
    name_mpi_calls
}

name_mpi_calls() {
    printf '%s\n' EVENT_TYPE '9 50000001 MPI Point-to-point' VALUES '0 Outside MPI' '1 MPI_Send' '2 MPI_Recv' \
        '3 MPI_Finalize' >t.pcf
}

# wide_trace RANKS: each has a state of its own, and sends the last one 2^53 + 1 bytes.
wide_trace() {
    seq "$1" | awk -v last="$1" '{ print "1:1:1:" $1 ":1:0:" 1000 + $1 ":" $1
                                   print "3:1:1:" $1 ":1:0:0:1:1:" last ":1:9:9:9007199254740993:1" }' | piped_prv "$1"
}

# Of 1024 ranks, all wait for rank701, and rank1 longest. rank703 makes the longest send.
straggler_trace() {
    awk 'BEGIN { for (task = 1; task <= 1024; task++) {
                     start = task == 702 ? 9000 : task == 2 ? 100 : 1000
                     print "1:1:1:" task ":1:0:" start ":1\n1:1:1:" task ":1:9300:10000:1"
                     if (task == 702) continue
                     printf "2:1:1:%d:1:%d:50000001:2\n2:1:1:%d:1:9100:50000001:0\n", task, start, task
                     printf "3:1:1:702:1:9000:9000:1:1:%d:1:%d:9100:8:1\n", task, start }
                 print "2:1:1:702:1:9000:50000001:1\n2:1:1:702:1:9020:50000001:0"
                 print "2:1:1:704:1:9200:50000001:1\n2:1:1:704:1:9290:50000001:0" }' | piped_prv 1024
    name_mpi_calls
}

# Of 1024 ranks, all wait for rank1001, and rank1 longest. Each has only an MPI call and a function.
far_trace() {
    awk 'BEGIN { for (task = 1; task <= 1024; task++) {
                     start = task == 1002 ? 9000 : task == 2 ? 100 : 1000
                     printf "2:1:1:%d:1:0:60000019:1\n2:1:1:%d:1:%d:60000019:0\n", task, task, start
                     printf "2:1:1:%d:1:%d:50000001:%d\n", task, start, task == 1002 ? 1 : 2
                     printf "2:1:1:%d:1:9100:50000001:0\n", task
                     if (task != 1002) printf "3:1:1:1002:1:9000:9000:1:1:%d:1:%d:9100:8:1\n", task, start } }' |
        piped_prv 1024
    name_mpi_calls
    printf '%s\n' '' EVENT_TYPE '0 60000019 User function' VALUES '0 End' '1 solve' >>t.pcf
}

# Of 1024 ranks, each even one waits for the next, twice. rank301 causes most of that, but rank701 the longest wait.
pairs_trace() {
    awk 'BEGIN { for (t = 0; t < 2e4; t += 1e4) for (to = 1; to < 1024; to += 2) {
                     from = to + 1; s = t + (from == 302 ? 5500 : from == 702 && !t ? 5800 : 5000)
                     printf "2:1:1:%d:1:%d:50000001:2\n2:1:1:%d:1:%d:50000001:0\n", to, t + 100, to, s + 30
                     printf "2:1:1:%d:1:%d:50000001:1\n2:1:1:%d:1:%d:50000001:0\n", from, s, from, s + 20
                     printf "3:1:1:%d:1:%d:%d:1:1:%d:1:%d:%d:8:1\n", from, s, s, to, t + 100, s + 30 } }' | piped_prv 1024
    name_mpi_calls
}

# A thread computes throughout, while the one that calls MPI mostly waits.
helper_trace() {
    echo '[{"ph": "X", "name": "compute", "pid": 1, "tid": 1, "ts": 0, "dur": 1000},
           {"ph": "X", "name": "MPI_Recv", "pid": 1, "tid": 2, "ts": 0, "dur": 900},
           {"ph": "X", "name": "unpack", "pid": 1, "tid": 2, "ts": 900, "dur": 100}]' >helper.in.json
}

# nested_trace NAME RANKS NANOSECONDS: each rank is in solve for 1000 of 4000 ns, and for so long in MPI_Recv inside it.
nested_trace() {
    local task records=()
    for task in $(seq "$2"); do
        records+=("2:1:1:$task:1:"{0:60000019:1,100:50000001:2,$((100 + $3)):50000001:0,1000:60000019:0,4000:77:1})
    done
    prv "$1" "$2" "${records[@]}"
    name_mpi_calls
    printf '%s\n' '' EVENT_TYPE '0 60000019 User function' VALUES '0 End' '1 solve' | cat t.pcf - >"$1.pcf"
}

# Two kernels whose names differ only near their starts, inside a step.
kernels_trace() {
    local rest='_RING_SIMPLE_Sum_float(ncclDevComm*,unsigned_long,ncclWork*)'
    small_paje '7 0 a W 0 rank0' '1 0 a S step' "1 0 a S ncclKernel_SendRecv$rest" '2 2 a S' \
        "1 2 a S ncclKernel_AllReduce$rest" '2 4 a S' '1 4 a S MODULE_SOLVER_CONJUGATE_GRADIENT::apply_left' '2 6 a S' \
        '2 10 a S' >kernels.paje
}

# rank0 is red, then blue, and sends rank1 500 bytes one by one. Eleven other pairs send more bytes, at the very end.
dense_trace() {
    awk 'BEGIN { print "1:1:1:1:1:0:500000:1\n1:1:1:1:1:500000:1000000:2"
                 for (t = 0; t < 1e6; t += 2000) printf "3:1:1:1:1:%d:%d:1:1:2:1:%d:%d:1:1\n", t, t, t + 9, t + 9
                 for (to = 1; to <= 11; to++) printf "3:1:1:12:1:999000:999000:1:1:%d:1:999009:999009:999:1\n", to }' | piped_prv 12
    printf 'STATES\n1 red\n2 blue\n' >t.pcf
}

# Names that differ only at their ends.
names_trace() {
    local long=MODULE_SOLVER_CONJUGATE_GRADIENT::apply_preconditioner
    paje_trace names.paje '1 T 0 T' '2 S T S' '4 L 0 T T L' '5 0 a T 0 MEMORYMANAGER_NODE0' '5 0 b T 0 MEMORYMANAGER_NODE1' \
        "6 0 a S ${long}_left" "6 0 b S ${long}_right" '8 1 0 L a copy k' '9 2 0 L b copy k'
}

# paje_trace FILE LINE...: containers, states, links and variables, in the order of their fields below.
paje_trace() {
    local number=0 name fields field
    while read -r name fields; do
        echo "%EventDef Paje$name $((++number))"
        for field in $fields; do
            [[ $field = *:* ]] || field+=:string
            echo "% ${field/:/ }"
        done
        echo '%EndEventDef'
    done >"$1" <<'END'
DefineContainerType Alias Type Name
DefineStateType Alias Type Name
DefineVariableType Alias Type Name
DefineLinkType Alias Type StartContainerType EndContainerType Name
CreateContainer Time:date Alias Type Container Name
SetState Time:date Container Type Value
SetVariable Time:date Container Type Value:double
StartLink Time:date Container Type StartContainer Value Key
EndLink Time:date Container Type EndContainer Value Key
END
    printf '%s\n' "${@:2}" >>"$1"
}

# As StarPU has it: a worker inside each thread, and the codelets on the workers.
starpu_trace() {
    local time codelets=(potrf trsm gemm) lines=('1 T 0 Thread' '1 W T Worker' '2 S T "Thread State"'
        '2 WS W "Worker State"' '5 0 t0 T 0 18190' '5 0 w0 W t0 CPU0' '5 0 t1 T 0 18191' '5 0 w1 W t1 CUDA0')
    for time in {1..12}; do
        lines+=("6 $time t$((time % 2)) S Executing" "6 $time w$((time % 2)) WS ${codelets[time % 3]}"
            "6 $time.$((time % 2 ? 3 : 9)) w$((time % 2)) WS Idle")
    done
    paje_trace starpu.paje "${lines[@]}"
}

hostile_trace() {
    local tag='</script><img/src=x/onerror=alert(1)>'
    paje_trace '<b>.paje' '1 T 0 T' "2 S T $tag" "3 V T $tag" "4 L 0 T T $tag" "5 0 a T 0 $tag" '5 0 b T 0 b' \
        "6 0 a S $tag" '7 0 a V 1' "8 1 0 L a $tag k" "9 2 0 L b $tag k" '6 4 a S "<!--<script> &amp; \"' \
        $'6 7 a S \377\342\200\256\303\251' "6 9 a S $(printf '<%.0s' $(seq 3000))" '6 9.5 a S __proto__' '7 10 a V 2'
}

# calls_trace FILE SOLVE: main lasts 1000 s, and spends SOLVE of them in solve, which waits for 100. Then a function
# with markup for a name recurses 50 deep for 200 s. A last call is too short to draw.
calls_trace() {
    local lines=('7 0 a W 0 rank0' '1 0 a S main' '1 0 a S solve' '1 0 a S MPI_Recv' '2 100 a S' "2 $2 a S")
    for _ in {1..50}; do lines+=('1 700 a S <b>f'); done
    for _ in {1..50}; do lines+=('2 900 a S'); done
    small_paje "${lines[@]}" "1 950 a S brief$2" '2 950.5 a S' '2 1000 a S' >"$1"
}

make_flame_pages() {
    calls_trace before.paje 400
    calls_trace calls.paje 600
    page flame calls.paje
    page grown calls.paje --baseline before.paje
    page pathless calls.paje --baseline "$FIXTURES/reports/v1.json"
    nested_trace on-four 4 300
    nested_trace on-two 2 450
    page fewer on-two.prv --baseline on-four.prv
    prv callers 1 1:1:1:1:1:0:1000:1 2:1:1:1:1:{100:50000001:2:70000001:3,200:50000001:0}
    printf '%s\n' '' EVENT_TYPE '0 70000001 Caller at level 1' VALUES '3 solve' | cat t.pcf - >callers.pcf
    page only-calls callers.prv
}

make_scaling_pages() {
    local halo=$FIXTURES/paraver/extrae-hybrid-halo/halo.prv
    prv four 4 1:1:1:{1..4}:1:0:100:1
    prv two 2 1:1:1:{1..2}:1:0:150:1
    page scaled two.prv --baseline "$PWD/four.prv"
    prv one 1 1:1:1:1:1:0:240:1
    page scaling four.prv --baseline two.prv --baseline "$PWD/one.prv"
    page whole one.prv
    page windows four.prv --to 50% --baseline two.prv --baseline whole.json
    mkdir -p {old,new}/run
    cp starpu.paje old/run
    cp starpu.paje new/run
    page rankless starpu.paje --baseline old/run/starpu.paje --baseline new/run/starpu.paje
    page hybrids "$halo" --analyse --baseline "$halo" --baseline "$halo"
}

make_pages() {
    local halo=$FIXTURES/paraver/extrae-hybrid-halo/halo.prv
    small_trace
    page small small.prv -m 'first try' --exclude "it's not"
    page edge small.prv --from 600ns --to 900ns --rebase
    page nothing small.prv --no-states --no-links --no-counters
    cycles_trace
    page cycles cycles.prv
    page late-cycles cycles.prv --from 250ns --rebase
    tail_trace
    page tail t.prv
    long_trace
    page long t.prv
    late_trace
    page late t.prv --analyse --calls
    turns_trace
    page turns t.prv --analyse --calls
    wide_trace 260
    page 260 t.prv
    wide_trace 1200
    page 1200 t.prv
    straggler_trace
    page straggler t.prv --analyse --calls
    page some-ranks t.prv --analyse --calls --ranks 0-3,701
    far_trace
    page far t.prv --analyse
    pairs_trace
    page pairs t.prv --analyse --calls
    dense_trace
    page dense t.prv
    names_trace
    page names names.paje
    kernels_trace
    page kernels kernels.paje
    make_flame_pages
    starpu_trace
    page starpu starpu.paje
    make_scaling_pages
    helper_trace
    page helper helper.in.json --analyse
    hostile_trace
    page hostile '<b>.paje' -m $'</title><b>"one"\ntwo'
    page gpu "$(tau_trace opencl)" -t
    page devices "$(tau_trace opencl)" --analyse
    page jacobi "$FIXTURES/otf2/tau-jacobi"
    page rebased "$FIXTURES/otf2/tau-jacobi" --analyse --from 80% --rebase
    page kinds "$FIXTURES/rastro/v1-messages" --analyse --from 1% --rebase
    page halo "$halo" --analyse --baseline "$FIXTURES/otf2/tau-jacobi"
}
