# shellcheck shell=bash
P2P=$FIXTURES/tau/mpi-p2p/unmerged

test_output_file_and_its_format() {
    tau2paje "$P2P" >want
    mkdir to
    (umask 027 && tau2paje "$P2P" -O to/a.paje)
    cmp want to/a.paje
    same 640 "$(stat -c %a to/a.paje)"
    tau2paje "$P2P" --output to/a.paje.gz
    gzip -dc to/a.paje.gz | cmp want
    ln -s b.paje to/link
    tau2paje "$P2P" -O to/link
    cmp want to/b.paje
    tau2paje "$P2P" -O - | cmp want
    tau2paje "$P2P" -O >(cat >piped) && wait $!
    cmp want piped
    tau2paje "$P2P" -O to/a.html
    has to/a.html '<html'
    tau2paje "$P2P" -O to/a.txt
    tau2paje "$P2P" --format summary | cmp to/a.txt
    same 'a.html a.paje a.paje.gz a.txt b.paje link' "$(find to -mindepth 1 -printf '%f\n' | sort | xargs)"
}

test_failed_write_spares_the_earlier_file() {
    local jobs name
    workload tau run 2 50000
    mkdir to
    for jobs in 1 2; do
        run 1 sh -c "tau2paje --jobs $jobs run >/dev/full"
        has err 'standard output: No space left on device'
        for name in a.paje a.paje.gz; do
            echo earlier >"to/$name"
            run 1 sh -c "ulimit -f 100 && tau2paje -i --jobs $jobs run -O to/$name"
            has err "to/$name: File too large"
            same earlier "$(cat "to/$name")"
        done
    done
    run 1 tau2paje absent.trc -O to/a.paje
    same earlier "$(cat to/a.paje)"
    same 2 "$(find to -type f | wc -l)"
    run 1 tau2paje run -O absent/a.paje
    has err 'absent/a.paje: No such file'
}

test_closed_pipe_ends_quietly() {
    workload tau run 2 50000
    { tau2paje run 2>err || true; } | head -n 1 >first
    same '' "$(cat err)"
    (trap '' PIPE && { tau2paje run 2>err || echo $? >status; } | head -n 1 >first)
    same 1 "$(cat status err)"
}

# The event file is a pipe that nobody writes to, so the run waits with its output open.
test_signal_leaves_no_file() {
    local signal process status
    mkdir to run temporary
    cp "$FIXTURES/tau/mpi-p2p/merged/tau.trc" run
    mkfifo run/tau.edf
    set -m # Or a background job ignores SIGINT.
    for signal in INT TERM; do
        TMPDIR=temporary tau2paje run -O to/a.paje &
        process=$! status=0
        exec 3>run/tau.edf
        same 1 "$(find to -type f | wc -l)"
        kill -s "$signal" "$process"
        exec 3>&-
        wait "$process" || status=$?
        same "$signal" "$(kill -l "$status")"
        same '' "$(find to temporary -type f)"
    done
}

test_output_may_not_be_an_input() {
    local trace file
    for trace in "${SAMPLES[@]}"; do
        rm -rf copy
        cp -r "$trace" copy
        while read -r file; do
            run 2 topaje copy --format paje -O "./copy/../$file"
            has err 'would overwrite'
        done < <(find copy -type f)
        diff -r "$trace" copy
    done
    echo node-1 >hosts
    ln hosts same
    run 2 tau2paje "$P2P" --hostfile hosts -O same
}

# The trace has messages that go backward, of which Perfetto's writer warns.
test_a_report_is_the_same_beside_other_outputs() {
    local trace=$FIXTURES/rastro/skew-sync format
    run 0 topaje "$trace" --analyse -O all.pftrace -O all.paje -O all.json -O all.txt
    has err 'Perfetto'
    for format in json txt; do
        run 0 topaje "$trace" --analyse -O "alone.$format"
        cmp "alone.$format" "all.$format"
    done
}
