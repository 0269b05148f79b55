# shellcheck shell=bash
# --format summary

# summary_states: ./out's state tables, as "type|name|count|inclusive|exclusive|min|median|p99|max" in ns.
summary_states() {
    awk '/^States of type / { type = substr($0, 16, length($0) - 25); next }
         !/^  / { type = "" }
         type != "" && $1 != "count" {
             line = $1
             for (i = 2; i <= 7; i++) line = line "|" sprintf("%.0f", $i * 1e9)
             for (i = 1; i <= 7; i++) sub(/^ *[^ ]+/, "")
             print type "|" substr($0, 3) "|" line
         }' out | sort
}

# dumped_states PAJE: the same from pj_dump, whose rows come in the order in which the states began.
dumped_states() {
    pj_dump -l 9 "$1" | awk -F ', ' '$1 == "State" {
            key = $3 "|" $8; time = sprintf("%.0f", $6 * 1e9); depth = $7 + 0
            open[depth] = key; outermost = 1
            for (i = 0; i < depth; i++) if (open[i] == key) outermost = 0
            print key "\t" time "\t" outermost "\t" (depth ? open[depth - 1] : "")
        }' | sort -t $'\t' -k2,2n | awk -F '\t' '
        { times[$1, ++count[$1]] = $2; inclusive[$1] += $2 * $3; exclusive[$1] += $2; exclusive[$4] -= $2 }
        END {
            for (key in count) {
                n = count[key]
                printf "%s|%d|%.0f|%.0f|%s|%s|%s|%s\n", key, n, inclusive[key], exclusive[key], times[key, 1],
                    times[key, int((n + 1) / 2)], times[key, int((n * 99 + 99) / 100)], times[key, n]
            }
        }' | sort
}

# agrees COMMAND...: the summary's states, timelines and messages are those of the Paje output.
agrees() {
    rows "$@"
    dumped_states out >want
    [ -s want ] || fail "no states from $*"
    run 0 "$@" --format summary
    summary_states | diff want - >&2
    has out "Timelines  $(count '^Container, [^,]*, PROCESS, ') in"
    same "$(awk -F ', ' '$1 == "Link" && $7 == "PTP" { n++; bytes += $11 } END { if (n) print n, bytes }' rows)" \
        "$(awk '$1 == "PTP" { print $2, $3 }' out)"
}

test_figures_equal_those_of_pj_dump() {
    need pj_dump
    local name
    for name in starpu-cholesky mpi-p2p opencl; do
        agrees tau2paje "$(tau_trace "$name")"
    done
}

test_every_state_type_has_its_table() {
    need pj_dump
    agrees paraver2paje "$FIXTURES/paraver/extrae-hybrid-halo/halo.prv"
    has out 'States of type MPI'
}

test_figures_follow_the_selection() {
    need pj_dump
    agrees tau2paje "$(tau_trace mpi-p2p)" --from 40% --to 99%
    agrees tau2paje "$(tau_trace mpi-p2p)" --ranks 0,1 --only-mpi
}

test_layout_is_stable() {
    run 0 tau2paje "$(tau_trace mpi-p2p)" --format summary -m 'four ranks'
    golden summary-mpi-p2p.txt out
}

test_gpu_timelines_are_counted() {
    need pj_dump
    rows tau2paje "$(tau_trace opencl)"
    run 0 tau2paje "$(tau_trace opencl)" --format summary
    has out ", $(count '^Container, .*\.gpu[0-9]+$') on GPUs"
}

test_span_is_that_of_the_window() {
    piped_prv 1 <<<$'1:1:1:1:1:0:1000:1\n1:1:1:1:1:1000:5001:2'
    run 0 paraver2paje t.prv --format summary
    has out 'Span       0.000005001 s, from 0.000000000 to 0.000005001'
    run 0 paraver2paje t.prv --format summary --from 2us --to 3us
    has out 'Span       0.000001 s, from 0.000002 to 0.000003'
    run 0 paraver2paje t.prv --format summary --from 2us --to 3us --rebase
    has out 'Span       0.000001 s, from 0.000000 to 0.000001'
}

test_literal_timestamps_change_only_the_origin() {
    run 0 tau2paje "$(tau_trace mpi-p2p)" --format summary
    sed 's/, from .*//' out >want
    run 0 tau2paje "$(tau_trace mpi-p2p)" --format summary --literal-timestamps
    grep -qE '^Span .* from [0-9]{10}\.' out || fail "$(grep Span out)"
    sed 's/, from .*//' out | diff want - >&2
}

test_imbalance_splits_time_at_mpi() {
    piped_prv 2 <<'END'
1:1:1:1:1:0:10000:1
1:1:1:2:1:0:10000:1
2:1:1:1:1:3000:50000001:1
2:1:1:2:1:9000:50000001:1
2:1:1:1:1:10000:50000001:0
2:1:1:2:1:10000:50000001:0
END
    printf 'EVENT_TYPE\n9 50000001 MPI Point-to-point\nVALUES\n0 Outside MPI\n1 MPI_Send\n' >t.pcf
    run 0 paraver2paje t.prv --format summary
    tr -s ' ' <out >squeezed
    has squeezed 'States of type MPI'
    has squeezed 'outside MPI 0.000003 0.000006 0.000009 50.0 % min on rank0, max on rank1'
    has squeezed 'in MPI 0.000001 0.000004 0.000007 75.0 % min on rank1, max on rank0'
}

test_sums_pass_64_bits() {
    { seq 20 | awk '{ print "1:1:1:" $1 ":1:0:1000000000000000001:1" }' &&
        seq 3 | awk '{ print "3:1:1:1:1:5:5:1:1:2:1:9:9:9000000000000000000:1" }'; } | piped_prv 20
    run 0 paraver2paje t.prv --format summary
    has out '20  20000000000.000000020  20000000000.000000020'
    has out ' 27000000000000000000 '
}

test_long_lists_are_cut_and_say_so() {
    seq 10005 | awk '{ print "1:1:1:1:1:" $1 * 20000 ":" $1 * 20001 ":" $1 }' | piped_prv 1
    run 0 paraver2paje t.prv --format summary
    has out 'Not listed: 5 more'
    same '10000 6' "$(summary_states | cut -d '|' -f 5 | sort -n | awk 'NR == 1 { least = $1 } END { print NR, least }')"
}

test_estimates_are_announced() {
    seq 5000 | awk '{ print "1:1:1:1:1:" $1 * 20000 ":" $1 * 20001 ":1" }' | piped_prv 1
    run 0 paraver2paje t.prv --format summary
    has out 'Above a count of 4096, median and p99 may be up to 0.4 % short'
    same '5000|12502500|12502500|1|2496|4944|5000' "$(summary_states | cut -d '|' -f 3-)"
}

test_names_and_comments_cannot_steer_the_terminal() {
    piped_prv 1 <<<'1:1:1:1:1:0:10:1'
    printf 'STATES\n1 a\033[2Jb\302\233c\377d\342\200\256e\303\251 %%s\n' >t.pcf
    run 0 paraver2paje t.prv --format summary -m $'one\033]0;x\a\r\ntwo'
    has out 'a [2Jb\xc2\x9bc\xffd\xe2\x80\xaeeé %s'
    has out 'Comment    two'
    same 'éé' "$(tr -d '\n -~' <out)"
}

test_no_report_names_the_folder_of_a_flawed_file() {
    local index report
    mkdir hidden
    prv hidden/t 1
    printf 1:1:1:1:1:0:10:1 >>hidden/t.prv
    : >hidden/t.pcf
    echo odd >hidden/t.row
    topaje -q --index hidden/t.prv
    for index in --no-index --from=1ns; do
        run 0 topaje "$index" "$PWD/hidden/t.prv" -O r.json -O r.html --format summary -O r.txt
        has err hidden/t.pcf
        for report in r.json r.html r.txt; do
            has "$report" 't.pcf'
            has "$report" 't.row, first at line 1'
            has "$report" 'last lines with no line end'
            lacks "$report" hidden/t
        done
    done
}

test_flaws_and_damage_are_listed() {
    piped_prv 2 <<<$'1:1:1:1:1:0:10:1\n3:1:1:1:1:8:8:1:1:2:1:5:5:64:1\n1:1:1:1:1:oops'
    run 1 paraver2paje "$PWD/t.prv" --format summary
    same 'PTP 1 64 1' "$(awk '$1 == "PTP" { $1 = $1; print }' out)"
    has out '  damage: t.prv: line 4'
    lacks out "$PWD"
    has out "  $(sed -n 's/.*warning: //p' err | grep -e --fix-clocks)"
}

test_a_selection_may_leave_nothing() {
    run 0 tau2paje "$(tau_trace mpi-p2p)" --format summary --no-states --no-links
    has out 'States     0 of 0 names'
    has out 'Messages: none'
}

test_links_of_collectives_are_explained() {
    run 0 topaje "$FIXTURES/rastro/v1-messages" --format summary
    has out '1TA is one to all, as in Bcast'
    has out 'AT1 is all to one, as in Reduce'
}
