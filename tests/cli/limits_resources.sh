# shellcheck shell=bash
# Running out of descriptors or memory is no damage of the trace.

# whole_or_untouched TRACE ULIMIT-OPTION LIMIT...: even with -i. The lowest limit must fail, and the highest do.
whole_or_untouched() {
    local limit status statuses=''
    topaje -q "$1" >whole
    [ -s whole ]
    for limit in "${@:3}"; do
        echo earlier >kept
        status=0
        bash -c "ulimit $2 $limit && exec \"\$@\"" limited topaje -i "$1" -O kept 2>err || status=$?
        statuses+=$status
        if [ "$status" = 0 ]; then
            cmp whole kept || fail "$1 under ulimit $2 $limit: $(cat err)"
        else
            same earlier "$(cat kept)"
            grep -qE 'Too many open files|out of memory|Cannot allocate' err || fail "$1 under ulimit $2 $limit: $(cat err)"
        fi
    done
    [[ $statuses = 1*0 ]] || fail "$1: the statuses are $statuses"
}

test_too_few_descriptors() {
    local trace
    workload otf wide 40 500
    topaje -q "$(tau_trace mpi-p2p)" -O t.paje
    for trace in "${SAMPLES[@]}" wide t.paje; do
        whole_or_untouched "$trace" -n 4 5 6 7 8 10 16 40
    done
}

test_too_little_memory() {
    local trace
    cp -r "$FIXTURES/tau/mpi-p2p/unmerged" packed
    gzip packed/*
    for trace in "${SAMPLES[@]}" packed; do
        whole_or_untouched "$trace" -d 800 1100 1500 2000 3000 4500 7000 64000
    done
}
