# shellcheck shell=bash
# Traces that lack a part, or hold something odd, are never taken in silence, and the advice names the cause.

# scenario FORMAT: three ranks in ./run that exchange no message.
scenario() {
    rm -rf run
    printf '%s 0 1000 work\n' 0 1 2 | "$ROOT/tests/support/write_scenario.py" "$1" run
    run 0 topaje --strict --dummy run
}

test_a_lost_tau_file_is_a_flaw_though_no_message_names_its_rank() {
    local rank
    for rank in 0 1 2; do
        scenario tau
        rm "run/tautrace.$rank.0.0.trc"
        run 1 topaje --strict --dummy run
        has err 'ranks of the run with no file: 1;'
        run 1 topaje --strict --dummy run/*.trc
    done
    scenario tau
    rm run/tautrace.1.0.0.trc run/events.1.edf
    run 0 topaje --dummy run
    has err 'ranks of the run with no file: 1;'
}

test_a_merged_tau_file_that_lacks_a_rank() {
    scenario tau
    cat run/tautrace.[02].0.0.trc >tau.trc
    run 1 topaje --strict --dummy tau.trc run/events.0.edf
    has err 'ranks of the run with no file: 1;'
}

test_a_lost_otf2_or_rastro_file_is_a_flaw() {
    scenario otf2
    rm run/traces/2.evt
    run 1 topaje --strict --dummy run
    has err 'locations with no .evt file: 1;'
    scenario rastro
    rm run/*-1-*.rst
    run 1 topaje --strict --dummy run
    has err 'ranks of the run with no file: 1;'
}

test_a_lost_otf2_file_where_the_tracer_announces_no_events() {
    sed 's/packed(1, rank))/packed(0, rank))/' "$ROOT/tests/otf2/other_versions.py" >write.py
    has write.py 'packed(0, rank))'
    python3 write.py run little old
    rm run/traces/1.evt
    run 0 topaje --dummy run
    has err 'locations with no .evt file: 1;'
}

test_a_gap_in_the_ranks_of_akypueras_own_files() {
    cp -r "$FIXTURES/rastro/subcomm" run
    rm run/*-1-*.rst
    run 1 topaje --strict --no-links --dummy run
    has err 'ranks of the run with no file: 1;'
}

# steps COUNT: that many states of 1000 ns, one after the other.
steps() {
    seq 0 $(($1 - 1)) | awk '{ print "1:1:1:1:1:" $1 * 1000 ":" $1 * 1000 + 1000 ":1" }'
}

test_a_prv_that_stops_long_before_the_end_in_its_header() {
    local count
    for count in 0 8 17; do
        steps $count | END=20000 piped_prv 1
        run 1 topaje --strict --dummy t.prv
        has err 'stop long before the end in their header: 1;'
    done
    steps 19 | END=20000 piped_prv 1
    run 0 topaje --strict --dummy t.prv
}

test_a_cut_prv_is_noticed_under_a_window_and_an_index() {
    steps 40000 | END=80000000 piped_prv 1
    local options
    run 0 topaje --index --index-every 1000 t.prv
    for options in '--no-index --to 10%' '--from 50% --to 60%' '--fix-clocks' '--jobs 4'; do
        # shellcheck disable=SC2086
        run 0 topaje $options t.prv
        has err 'stop long before the end in their header: 1;'
    done
}

test_a_wild_time_anywhere_in_a_prv() {
    local line wild
    for line in 1 500 30000; do
        for wild in 2:1:1:1:1:90000000:42000050:5 1:1:1:1:1:5:90000000:1; do
            steps 30000 | sed "${line}a $wild" | END=30000000 piped_prv 1
            run 0 topaje --dummy t.prv
            has err 'past all other records: 1;'
        done
    done
    steps 30000 | END=3000 piped_prv 1 # Some tracers write a header that is simply wrong.
    run 0 topaje --strict --dummy t.prv
}

test_a_tau_sample_far_ahead_does_not_stretch_the_run() {
    cp -r "$FIXTURES/tau/metrics-flush/unmerged" run
    topaje -q --format json run >sound.json
    local ahead id
    id=$(awk '/TriggerValue/ && /PAPI|P_WALL|CPU_TIME|GET_TIME/ { print $1; exit }' run/events.0.edf)
    cp run/tautrace.0.0.0.trc whole
    for ahead in 5 1800; do
        perl -0777 -pe "for (\$at = 2400; unpack('l', substr(\$_, \$at, 4)) != $id; \$at += 24) { die if \$at > length }
            substr(\$_, \$at + 16, 8) = pack('Q', unpack('Q', substr(\$_, \$at + 16, 8)) + ${ahead}e6)" whole >run/tautrace.0.0.0.trc
        run 0 topaje --format json run
        has err 'records whose time is far from those around them: 1;'
        same "$(query .span.seconds sound.json)" "$(query .span.seconds)"
    done
}

# The installed library cannot write matched probes, so records with the same fields get their kinds.
test_a_matched_probe_receives_its_message_and_a_plain_probe_does_not() {
    printf '%s\n' 'ClockProperties 1' 'LocationGroup 0 a PROCESS - -' 'LocationGroup 1 b PROCESS - -' 'Location 0 a CPU 0' \
        'Location 1 b CPU 1' 'Group 0 LOCATIONS MPI 0 1' 'Group 1 RANKS MPI 0 1' 'Comm 0 1' \
        '0 1 MpiSend 1 0 5 100' '0 6 MpiSend 1 0 5 200' '1 2 MpiRecv 0 0 5 -' '1 3 MpiRecv 0 0 5 119' \
        '1 4 OmpAcquireLock 119 100' '1 8 MpiRecv 0 0 5 200' | "$BUILD/tests/otf2/write_archive" run
    perl -0777 -pi -e 's/\x12(.\0\0\x01\x05(\xff|\x01\x77))/\x59$1/gs == 2 && s/\x1a(.\x01\x77)/\x5a$1/s or die' run/traces/1.evt
    rows topaje --strict run
    same '0.000000000,2.000000000,100 5.000000000,7.000000000,200' "$(columns Link 4,5,11 | paste -sd' ')"
    perl -0777 -pi -e 's/\x59/\x70/g' run/traces/1.evt
    run 0 topaje --dummy run
    has err 'other messages may be joined wrongly'
}

test_sends_whose_receives_the_tracer_never_completes() {
    run 0 topaje --dummy "$FIXTURES/otf2/eztrace-mpi"
    has err 'the completion of none'
    lacks err killed
}

test_a_packed_trace_gets_the_advice_to_unpack_it() {
    paje 'in 1 a S run' 'out 2 a S'
    mkdir folder
    python3 -c 'import bz2, lzma
text = open("t.paje", "rb").read()
open("t.paje.bz2", "wb").write(bz2.compress(text))
open("folder/t.prv.xz", "wb").write(lzma.compress(text))
open("t.paje.zst", "wb").write(b"\x28\xb5\x2f\xfd" + text)'
    tar czf run.tar.gz -C "$FIXTURES/tau/mpi-p2p" unmerged
    local input tool
    for input in t.paje.bz2:bzip2 folder:xz t.paje.zst:zstd run.tar.gz:tar; do
        for tool in topaje paraver2paje; do
            run 1 $tool "${input%:*}"
            has err "packed with ${input#*:}; unpack it first"
        done
    done
    run 1 topaje - <t.paje.bz2
    has err 'unpack it first'
}

# named_when_packed STATUS TRACE GLOB [INPUT]: the last line names the file of ./run that only seems missing.
named_when_packed() {
    local file
    rm -rf run
    cp -r "$FIXTURES/$2" run
    file=$(compgen -G "run/$3" | sort | tail -n 1)
    cp "$file" "$file.xz"
    run 0 topaje --dummy run
    lacks err packed
    rm "$file"
    # shellcheck disable=SC2086
    run "$1" topaje --dummy ${4:-run}
    tail -n 1 err >last
    has last "$file.xz is packed with xz, and was not read; unpack it first"
}

test_a_packed_file_of_a_trace_is_named() {
    named_when_packed 0 tau/mpi-p2p/unmerged '*.trc'
    named_when_packed 0 tau/mpi-p2p/unmerged '*.trc' 'run/*.trc'
    named_when_packed 1 tau/mpi-p2p/unmerged '*.edf' 'run/*.trc'
    named_when_packed 0 rastro/subcomm '*.rst'
    named_when_packed 1 otf/short '*.events'
    named_when_packed 1 otf2/tau-jacobi '*.otf2'
    named_when_packed 1 otf2/tau-jacobi '*.def'
    named_when_packed 0 otf2/tau-jacobi '*/*.evt' 'run/*.otf2'
    named_when_packed 0 paraver/extrae-hybrid-halo '*.pcf' 'run/*.prv*'
    run 0 topaje --dummy "$FIXTURES/otf/short" --baseline run
    has err 'baseline: run/'
}

test_the_packed_files_of_another_trace_are_not_named() {
    paje 'in 1 a S run' 'out 2 a S'
    touch t2.paje.xz
    run 0 topaje --format csv t.paje
    has out run
    lacks err packed
}

test_an_archive_without_its_local_definitions_passes_no_gate() {
    local whole=$FIXTURES/otf2/tau-jacobi
    cp -r "$whole" packed
    gzip packed/*/*.def
    run 3 topaje --dummy packed --baseline "$whole" --fail-above 1e9
    has err 'warning: locations whose .def file is missing'
    has err 'unpack them first, with gzip'
    cp -r "$whole" lost
    rm lost/*/*.def
    run 0 topaje --dummy lost
    lacks err '.def file'
    perl -0777 -pi -e 's/^(.{46}[^\0]*\0)/$1Score-P 9.0/s' lost/*.otf2
    run 3 topaje --dummy lost --baseline "$whole" --fail-above 1e9
    has err 'warning: locations whose .def file is missing'
}

# spread FIRST LAST: Chrome JSON with 3000 events in 3 s, from the second 2000 on, and one more at each of these.
spread() {
    awk -v first="$1" -v last="$2" 'function add(second) { printf "{\"ph\": \"i\", \"name\": \"a\", \"pid\": 1, \"ts\": %.0f}", second * 1e6 }
        BEGIN { printf "["; add(first); for (i = 0; i < 3000; i++) { print ","; add(2000 + i / 1000) } print ","; add(last); print "]" }' >t.json
}

test_a_few_times_far_from_all_others_get_a_note() {
    spread 0 2003
    run 0 topaje --strict --format json t.json
    has err 'note: times far before all the others: 1;'
    same 2003 "$(query .span.seconds)"
    spread 2000 4000
    run 0 topaje --strict --dummy t.json
    has err 'note: times far after all the others: 1;'
    spread 1950 2050
    run 0 topaje --dummy t.json
    lacks err far
    paje "$(seq 5000 | awk '{ print "set", 2000 + $1 / 1000, "a S x" $1 % 2 }')" 'end 4000 W a'
    run 0 topaje --index --index-every 500 t.paje
    local options
    for options in --no-index '--jobs 4' '--from 2004'; do
        # shellcheck disable=SC2086
        run 0 topaje $options t.paje
        has err 'note: times far before all the others: 1;'
        has err 'note: times far after all the others: 1;'
    done
}
