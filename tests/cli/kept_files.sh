# shellcheck shell=bash
# No output takes the place of an input, of another trace or of a log.

P2P=$FIXTURES/tau/mpi-p2p/unmerged

# spared FILE COMMAND...: the command is wrong usage, and the file is as it was.
spared() {
    cp "$1" before
    run 2 "${@:2}"
    cmp before "$1"
    same '' "$(find . -name '.topaje-*')"
}

test_a_forgotten_name_destroys_no_trace() {
    local trace file
    for trace in "$P2P" "$FIXTURES"/{otf2/communicators,otf/deflated,otf/short,paraver/extrae-hybrid-halo,rastro/subcomm}; do
        rm -rf run && cp -r "$trace" run
        for file in $(find run -type f -size +0 ! -name '*.md' ! -name '*.c' | sort | sed -n '1,5p;$p'); do
            # That name asks for OTF2, which may replace an archive of its own format.
            [[ $file = *.otf2 ]] || spared "$file" topaje -O "$file" "$FIXTURES/otf/long"
            spared "$file" topaje --format csv -O "$file" "$FIXTURES/otf/long"
            has err "would overwrite $file"
        done
    done
    cp -r "$P2P" tau
    spared tau/tautrace.0.0.0.trc topaje -O tau/*.trc
}

test_links_and_odd_names_hide_no_trace() {
    prv t 1 1:1:1:1:1:0:50:1
    ln -s t.pcf soft.paje
    spared t.pcf topaje "$P2P" -O soft.paje
    gzip <t.prv >saved.csv.gz
    spared saved.csv.gz topaje "$P2P" -O saved.csv.gz
    has err 'Paraver data'
    topaje "$P2P" -O plain
    spared plain topaje "$P2P" --format csv -O plain
    ln plain hard.paje
    spared plain topaje plain -O hard.paje
    has err 'which is an input'
}

test_side_files_tables_and_the_index_replace_no_trace() {
    prv t 1 1:1:1:1:1:0:50:1
    topaje "$P2P" -O in.paje
    for file in t.prv t.pcf in.paje; do
        spared "$file" topaje-dump in.paje --type-hierarchy "$file"
        spared "$file" topaje-dump in.paje --entity-hierarchy "$file"
        spared "$file" topaje in.paje --index --index-file "$file"
        rm -rf tables && mkdir tables && ln -s "../$file" tables/links.csv
        spared "$file" topaje in.paje --format tables -O tables
        same links.csv "$(ls tables)"
    done
}

test_what_was_read_earlier_is_an_input_too() {
    mkdir tables
    echo remark >tables/states.csv
    spared tables/states.csv topaje "$P2P" --commentfile tables/states.csv -O a.txt --format tables -O tables
    topaje "$P2P" -O tables/links.csv --format json
    spared tables/links.csv topaje "$P2P" --baseline tables/links.csv --format tables -O tables
    topaje "$P2P" -O in.paje
    spared in.paje sh -c 'topaje in.paje >>in.paje'
}

test_an_output_replaces_its_earlier_self() {
    local trace
    for trace in "${SAMPLES[@]}" "$P2P"; do
        run 0 topaje "$trace" -O a.paje -O a.trace.gz -O a.csv -O a.pftrace -O a.json -O a.html -O a.txt -O a \
            --format paje -O a.prv --format csv -O b.trace --format tables -O tables
        run 0 topaje "$trace" --index --index-file a.index
    done
    topaje "$P2P" | cmp a.prv
}

test_a_descriptor_is_written_to_and_not_replaced() {
    local path
    topaje -q "$P2P" --format summary | cat <(echo earlier) - >want
    ln -s /dev/fd/3 link
    for path in /dev/stderr /dev/fd/3 /proc/self/fd/3 link; do
        echo earlier >log
        topaje -q "$P2P" --format summary -O "$path" 2>>log 3>>log
        cmp want log
    done
    echo earlier >log
    bash -c 'topaje -q "$0" --format summary -O /proc/$$/fd/3 3>&-; true' "$P2P" 3>>log
    cmp want log
    run 2 topaje "$P2P" -O - -O /dev/fd/1
    has err 'only one output can go to standard output'
}

test_a_descriptor_that_was_not_given_is_an_error() {
    run 1 topaje "$P2P" -O a.csv -O /dev/fd/3 3>&-
    has err '/dev/fd/3: Bad file descriptor'
    [ ! -e a.csv ]
    # shellcheck disable=SC2016
    run 1 sh -c 'topaje "$0" -O a.csv -O - >&-' "$P2P"
    has err 'Bad file descriptor'
}

test_messages_stay_out_of_the_output_if_standard_error_is_closed() {
    topaje "$P2P" --ranks 9 -O want.json 2>err
    has err 'keeps no state'
    topaje "$P2P" --ranks 9 -O got.json 2>&-
    cmp want.json got.json
    topaje "$P2P" --ranks 9 -O got.json 2>&- >&- <&-
    cmp want.json got.json
}

test_a_list_of_events_replaces_no_report() {
    local trace=$FIXTURES/paraver/extrae-hybrid-halo name
    for name in r.json r.html r.csv r.paje; do
        topaje -q "$trace" -O "$name"
        spared "$name" topaje "$trace" --list-events -O "$name"
    done
    run 2 topaje "$trace" --list-events --format json
    run 0 topaje "$trace" --list-events -O list.txt
    topaje "$trace" --list-events | cmp list.txt
}

test_every_gzip_file_is_one_member() {
    workload tau run 4 30000
    topaje run -O a.paje.gz -O a.csv.gz -O a.pftrace.gz --format tables --gzip -O tables
    topaje-dump a.paje.gz -O dump.csv.gz
    local file
    for file in *.gz tables/states.csv.gz; do
        python3 -c 'import sys, zlib; sys.stdout.buffer.write(zlib.decompress(sys.stdin.buffer.read(), 31))' <"$file" >first
        zcat "$file" | cmp first
        [ "$(wc -c <first)" -gt 600000 ]
    done
}
