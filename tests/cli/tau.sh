# shellcheck shell=bash
TAU=$FIXTURES/tau

# The totals were computed from the records by another program.
test_real_traces_give_their_totals() {
    local trace totals
    while read -r trace totals; do
        run 0 tau2paje "$TAU/$trace"
        valid out
        same "$trace $totals" "$trace $(count '^State, .*, STATE, ') $(sum 6 ^State) $(count ', PTP, ') $(sum 11 ', PTP, ' 0) $(cut -d' ' -f7 tally)"
        pj_dump -o -q out
    done <<'END'
killed/unmerged 1313 2.330047 307 78592 642
metrics-flush/unmerged 420 1.679592 40 320 2048
mpi-p2p/unmerged 779 10.131568 247 14684152 655
mpi-threads/unmerged 646 26.580215 90 18000 180
multimerge-big-endian 646 26.580215 90 18000 180
opencl/unmerged 77 22.763938 0 0 60
pthreads-odd-names/unmerged 462 0.169182 0 0 48
remote-one-sided/merged 240 4.112797 60 9600 60
remote-one-sided/unmerged 240 4.112797 60 9600 60
starpu-cholesky/unmerged 149 5.643761 0 0 8
tau2005-24byte-be/unmerged 184 0.690666 60 948400 60
tau2005-32byte-le 152 0.068896 48 797760 48
END
}

test_merged_and_unmerged_give_the_same_rows() {
    local trace
    for trace in killed metrics-flush mpi-p2p mpi-threads opencl pthreads-odd-names starpu-cholesky tau2005-24byte-be; do
        rows tau2paje --group=host "$TAU/$trace/unmerged"
        cut -d, -f1-9 rows >unmerged
        rows tau2paje --group=host "$TAU/$trace/merged"
        cut -d, -f1-9 rows | diff unmerged -
    done
}

test_starpu_shows_workers_and_codelets() {
    need vite
    run 0 tau2paje "$TAU/starpu-cholesky/unmerged"
    same '' "$(cat err)"
    golden tau-starpu.paje out
    vite_accepts out
    dump out >rows
    same 'gemm potrf syrk trsm' "$(columns State 8 | grep -E '^(gemm|potrf|syrk|trsm)$' | uniq | xargs)"
    same 0 "$(count '^State, rank0, .*, gemm$')"
}

test_every_way_to_name_the_input() {
    local merged=$TAU/mpi-p2p/merged unmerged=$TAU/mpi-p2p/unmerged
    tau2paje "$merged/tau.trc" "$merged/tau.edf" >want
    tau2paje "$merged/tau.edf" "$merged/tau.trc" | cmp want
    tau2paje "$merged/tau.trc" | cmp want
    gzip <"$merged/tau.trc" | tau2paje - "$merged/tau.edf" | cmp want
    tau2paje <(cat "$merged/tau.trc") <(cat "$merged/tau.edf") | cmp want
    tau2paje "$unmerged" >want
    # shellcheck disable=SC2046
    (cd "$unmerged" && tau2paje $(printf '%s\n' ./* | sort -r) tautrace.0.0.0.trc) | cmp want
    mkdir both
    cp "$merged"/* "$unmerged"/* both
    tau2paje both | cmp want
    tau2paje both/* | cmp want
    rm both/events.*
    tau2paje both | cmp <(tau2paje "$merged")
    run 2 tau2paje "$unmerged" "$TAU/killed/unmerged"
    has err 'two traces'
    run 2 tau2paje -
    has err 'needs its event file'
}

test_missing_event_file_is_named() {
    cp -r "$TAU/mpi-p2p/unmerged" run
    rm run/events.1.edf
    run 1 tau2paje run
    has err 'run/events.1.edf: No such file'
    valid out
    has rows 'State, rank0,'
    run 0 tau2paje -i run
    cp "$TAU/mpi-p2p/merged/tau.trc" lone.trc
    run 1 tau2paje -i lone.trc
    has err 'lone.edf: No such file'
}

test_cut_record_is_reported_at_its_start() {
    local extra
    for extra in $(seq 23); do
        head -c $((4800 + extra)) "$TAU/mpi-p2p/merged/tau.trc" >run.trc
        run 1 tau2paje run.trc "$TAU/mpi-p2p/merged/tau.edf"
        has err "tau2paje: run.trc: byte 4800: record has $extra of 24 bytes; was the run killed?"
    done
    valid out
    has rows State
}

test_undefined_event_loses_one_record() {
    cp "$TAU/starpu-cholesky/merged"/* .
    printf '\x77\x77' | dd of=tau.trc bs=1 seek=$((24 * 100)) conv=notrunc status=none
    head -c 48 /dev/zero >>tau.trc
    run 1 tau2paje tau.trc
    has err 'tau.trc: byte 2400: event 30583 is not defined in tau.edf'
    valid out
    [ "$(count ^State)" -ge $(($(tau2paje --format=csv "$TAU/starpu-cholesky/merged" | grep -c ^State) - 1)) ]
}

test_messages_pair_by_tag_with_the_size_of_the_send() {
    rows tau2paje "$TAU/mpi-p2p/unmerged"
    same 0.038405967 "$(awk -F ', ' '$7 == "PTP" { sum += $6 * $6 } END { printf "%.9f", sum }' rows)"
    has rows ', 40000'
}

test_gpu_queue_is_a_timeline_and_copies_are_arrows() {
    rows tau2paje "$TAU/opencl/unmerged"
    same 6 "$(count '^State, rank0.gpu0, .*, scale$')"
    same 6 "$(count ', COPY, rank0, rank0.gpu0, .*, 262144, 0$')"
    same 6 "$(count ', COPY, rank0.gpu0, rank0, .*, 131072, 0$')"
}

test_counters_have_no_zero_spikes_and_metadata_name_hosts() {
    rows tau2paje --group=host "$TAU/killed/merged"
    same 256.000000000 "$(grep 'Message size sent' rows | cut -d, -f7 | sort -u | xargs)"
    rows tau2paje --group=host "$TAU/mpi-p2p/merged"
    same 'root,HOST,node-1' "$(columns Container 2,3,7 | grep HOST)"
    lacks rows 'Hostname'
}

test_killed_run_is_a_flaw() {
    run 0 tau2paje "$TAU/killed/unmerged"
    has err 'warning: states open at the end: 15;'
    has err 'warning: sends with no receive: 15;'
    has err 'warning: receives with no send: 12;'
    has err 'no closing record: 3;'
    cp out want
    run 1 tau2paje --strict "$TAU/killed/unmerged"
    cmp want out
    run 0 tau2paje -q "$TAU/killed/unmerged"
    same '' "$(cat err)"
}

test_odd_names_stay_text() {
    need vite
    run 0 tau2paje "$TAU/pthreads-odd-names/unmerged"
    vite_accepts out
    dump out >rows
    same 8 "$(grep ^State rows | awk -F ', ' '{ print NF }' | sort -u)"
    sed 's/"gemm /"two\nlines /' "$TAU/starpu-cholesky/merged/tau.edf" >odd.edf
    rows tau2paje "$TAU/starpu-cholesky/merged/tau.trc" odd.edf
    has rows ', two lines'
}

test_resolution_and_literal_timestamps() {
    local trace=$TAU/starpu-cholesky/merged first
    rows tau2paje "$trace"
    first=$(sum 6 ', gemm$')
    rows tau2paje -r 1e3 "$trace"
    same "$(awk "BEGIN { printf \"%.3f\", $first * 1000 }")" "$(sum 6 ', gemm$' 3)"
    run 0 tau2paje -t "$trace"
    valid out
    first=$(od -An -j 16 -N 8 -t u8 "$trace/tau.trc" | xargs)
    has out "6 ${first:0:10}.${first:10}000 @0 @0 0 root"
}
