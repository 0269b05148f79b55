# shellcheck shell=bash
# Command lines that are easy to get wrong, and what is said of them.
P2P=$FIXTURES/tau/mpi-p2p/unmerged
KILLED=$FIXTURES/tau/killed/unmerged

test_several_outputs_have_the_bytes_of_each_alone() {
    local options name
    mkdir alone
    for options in '' '--from 20% --to 70% --ranks 1-2' --fix-clocks; do
        # shellcheck disable=SC2086
        run 0 topaje $options "$P2P" -O a.paje -O a.csv.gz -O a.txt -O a.json -O a.html
        has_states a.paje
        for name in a.paje a.csv.gz a.txt a.json a.html; do
            # shellcheck disable=SC2086
            topaje -q $options "$P2P" -O "alone/$name"
            cmp "$name" "alone/$name"
        done
    done
}

test_a_format_is_for_the_next_output_or_else_the_last() {
    topaje "$P2P" -O want.paje -O want.csv -O want.txt
    has_states want.paje
    run 0 topaje "$P2P" --format csv -O one -O two --format summary -O -
    cmp want.csv one
    cmp want.paje two
    cmp want.txt out
    rm two
    run 0 topaje "$P2P" -O one -O two --format csv
    cmp want.paje one
    cmp want.csv two
    run 2 topaje "$P2P" -O one --format csv -O three --format summary
    has err 'three has two formats'
    [ ! -e three ]
}

test_one_file_cannot_be_two_outputs() {
    local twin
    echo earlier >kept
    ln -s kept link
    mkdir folder
    for twin in kept ./kept folder/../kept link; do
        run 2 topaje "$P2P" -O kept --format csv -O "$twin"
        has err 'is named as two outputs'
        same earlier "$(cat kept)"
    done
    run 2 topaje "$P2P" -O - -O /dev/stdout
    has err 'only one output can go to standard output'
}

test_a_failure_in_one_output_keeps_all_earlier_files() {
    local bad
    for bad in /dev/full absent/out.paje; do
        echo earlier | tee first.csv >last.txt
        run 1 topaje "$P2P" -O first.csv -O "$bad" -O last.txt -O new.paje
        has err "$bad: "
        same 'earlier earlier' "$(cat first.csv last.txt | xargs)"
        same 'err first.csv last.txt out' "$(find . -type f -printf '%P\n' | sort | xargs)"
    done
}

test_a_suffix_that_promises_another_format_is_refused() {
    local name
    for name in a.parquet a.tsv a.SVG a.tsv.gz a.paje.zst a.csv.xz a.otf a.prv; do
        run 2 topaje "$P2P" -O "$name"
        has err "-O $name: "
        run 2 topaje-dump "$P2P" -O "$name"
        [ ! -e "$name" ]
    done
    for name in a.paje a.trace a a.paje.gz run.16; do
        run 0 topaje "$P2P" -O "$name"
    done
    run 0 topaje "$P2P" --format csv -O a.tsv
    lacks err 'is written in the format'
    run 0 topaje "$P2P" --format csv -O a.csv.xz
    has err 'a.csv.xz is written in the format csv, not packed'
}

test_a_word_before_the_folder_writes_nothing() {
    run 1 topaje summary "$P2P/"
    has err 'use --format summary'
    [ ! -s out ]
}

test_the_value_of_a_bundled_option_is_no_input() {
    topaje -q "$P2P" >want
    has_states want
    run 0 topaje -qO cut.prv "$P2P" --format paje
    cmp want cut.prv
    run 0 topaje -qO cut.prv "$P2P" --format paje # The file exists this time.
    cmp want cut.prv
    run 0 topaje -qm 'from halo.prv' "$P2P"
    has out 'from halo.prv'
}

test_strict_says_why_even_if_quiet() {
    run 0 topaje -q "$KILLED"
    [ ! -s err ]
    run 1 topaje --strict -q "$KILLED"
    has err 'warning: states open at the end'
}

test_harmless_notes_pass_strict() {
    run 0 topaje --strict --format summary "$FIXTURES/tau/opencl/unmerged"
    has err 'note: arrows other than messages that end before they start: 6;'
    lacks out 'Flaws: none'
    run 0 topaje --strict -q "$FIXTURES/tau/opencl/unmerged"
    [ ! -s err ]
}

# advises TOOL FOLDER TEXT: both topaje and that tool do.
advises() {
    local tool
    for tool in topaje "$1"; do
        run 1 "$tool" "$2"
        has err "$3"
        [ ! -s out ]
    done
}

test_advice_names_the_real_cause() {
    mkdir -p killed/traces extrae profiles outer
    cp "$FIXTURES"/otf2/untied-tasks-rma/traces/*.evt killed/traces
    touch extrae/TRACE.mpits profiles/profile.0.0.0
    cp -r "$P2P" outer/inner
    advises otf22paje killed 'no anchor file'
    advises otf22paje killed/traces 'no anchor file'
    advises paraver2paje extrae mpi2prv
    advises paraver2paje extrae/TRACE.mpits mpi2prv
    advises tau2paje profiles TAU_TRACE
    advises tau2paje profiles/profile.0.0.0 TAU_TRACE
    advises tau2paje outer outer/inner
}
