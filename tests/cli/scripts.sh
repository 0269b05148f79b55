# shellcheck shell=bash
# Runs the examples of docs/scripts.md as printed.

# Leaves each block of the page in LANGUAGE1, LANGUAGE2, ..., and four traces in traces/, of which one is damaged.
prepare() {
    awk '/^```/ { file = length($0) > 3 ? substr($0, 4) (++seen[$0]) : ""; next } file { print >file }' "$ROOT/docs/scripts.md"
    mkdir -p traces/damaged
    cp -r "$FIXTURES/tau/killed/unmerged" traces/killed
    cp -r "$FIXTURES/otf2/communicators" "$FIXTURES/paraver/extrae-hybrid-halo" traces
    prv traces/damaged/t 1 1:1:1:1:1:0:100:1 1:oops
}

each_message_names_its_trace() {
    has err 'tau2paje: traces/killed: warning: states open at the end'
    has err 'paraver2paje: traces/damaged/t.prv: line 3'
    same '' "$(grep -vE '^([a-z0-9]+: traces/|make)' err)"
}

test_a_batch_with_gnu_parallel() {
    need parallel
    prepare
    HOME=$PWD run 1 bash -e sh1
    each_message_names_its_trace
    same 8 "$(find reports -type f -size +0 | wc -l)"
    topaje -q traces/killed --format json | cmp reports/killed.json
}

test_a_batch_with_make() {
    prepare
    run 2 env -u MAKEFLAGS make -j2 -k -f make1
    each_message_names_its_trace
    same 'communicators.json extrae-hybrid-halo.json killed.json' "$(find reports -type f -printf '%P\n' | sort | xargs)"
    rm -r traces/damaged
    touch -d tomorrow traces/killed/events.0.edf
    run 0 env -u MAKEFLAGS make -f make1
    same 'topaje traces/killed --jobs 1 -O reports/killed.json' "$(grep ^topaje out)"
}

# program NANOSECONDS BYTES POLLS: ./trace.sh then makes the trace of such a run.
program() {
    local polls
    mapfile -t polls < <(seq "$3" | awk '{ print "1:1:1:2:1:" $1 ":" $1 + 1 ":3" }')
    prv t 2 "1:1:1:1:1:0:$1:1" "${polls[@]}" "3:1:1:1:1:5:5:1:1:2:1:9:9:$2:1"
    printf 'STATES\n1 solve\n3 MPI_Test\n' >t.pcf
    # shellcheck disable=SC2016
    echo 'mkdir "$1" && cp t.prv t.pcf "$1"' >trace.sh
    chmod +x trace.sh
}

test_the_job_for_ci() {
    prepare
    program 1000 64 2
    sh trace.sh run
    sh -e sh2
    program 1500 64 7
    run 0 sh sh3
    program 1501 64 2
    run 3 sh sh3
    has err 'fails --fail-above 50%'
    program 1000 128 2
    rm report.html
    run 3 sh sh3
    has err 'PTP from rank 0 to rank 1: 1 before, 1 now; bytes: 64 before, 128 now'
    [ -s report.html ]
}

test_messages_name_several_inputs_and_a_pipe() {
    local trace=$FIXTURES/tau/killed/unmerged
    run 0 topaje --dummy "$trace"/tautrace.{0,1}.0.0.trc
    has err "tau2paje: $trace/tautrace.0.0.0.trc and 1 more: warning: "
    prv t 1 1:1:1:1:1:0:100:1
    run 0 topaje --dummy - <t.prv
    has err 'paraver2paje: standard input: warning: '
    run 1 topaje t.prv -O /dev/full
    has err 'paraver2paje: t.prv: /dev/full: No space'
}
