# shellcheck shell=bash
# The bytes of --format html. page.sh has what a browser makes of them.
# shellcheck source=tests/browser/pages.sh
. "$ROOT/tests/browser/pages.sh"

# data PAGE FILTER: what jq makes of the page's data.
data() {
    need jq
    sed -n '/^<script id="data"/,/^<\/script>/p' "$1" | sed '1d;$d' | jq -c "$2"
}

test_page_carries_the_figures_of_the_json() {
    local trace members='{states, state_types, ranks, imbalance, messages, collectives, analysis, comparison}'
    members+=' | del(.comparison.baseline)'
    for trace in "$FIXTURES"/{paraver/extrae-hybrid-halo,tau/opencl/merged,otf2/tau-jacobi}; do
        page both "$trace" --analyse --baseline "$FIXTURES/rastro/subcomm" --from 5%
        same "$(jq -c "$members" both.json)" "$(data both.html ".report | $members")"
        lacks both.html "$FIXTURES"
        [ "$(data both.html '.report.states | length')" -gt 3 ]
    done
}

test_bytes_depend_on_the_trace_and_the_options_alone() {
    local files reversed window=(--from 30% --to 60%)
    cp -r "$FIXTURES/tau/mpi-p2p/unmerged" run
    files=(run/*.trc)
    mapfile -t reversed < <(printf '%s\n' "$PWD"/run/*.trc | tac)
    run 0 topaje "${files[@]}" "${window[@]}" -O page.html --jobs 1 --no-index
    same '["run/tautrace.0.0.0.trc and 3 more","--from 30% --to 60%"]' "$(data page.html '[.name, .options]')"
    run 0 topaje "${reversed[@]}" "${window[@]}" --format html --jobs 3 -q
    cmp page.html out
    lacks out "$PWD"
    run 0 topaje "${files[@]}" --index --index-file dense --index-every 50
    run 0 topaje "${files[@]}" --index-file dense "${window[@]}" -O other.html
    cmp page.html other.html
}

# Of three messages that leave the window, one ends just after it, one far after, and one beyond the reach.
test_arrows_that_leave_a_window_are_read_to_their_ends() {
    awk 'BEGIN { split("2000 90000000 150000000", ends)
                 for (i = 1; i <= 3; i++) print "3:1:1:1:1:500:500:1:1:2:1:" ends[i] ":" ends[i] ":8:1"
                 for (t = 1e4; t < 2e8; t += 1e4) printf "1:1:1:1:1:%d:%d:1\n", t, t + 9 }' | piped_prv 2
    run 0 topaje t.prv --to 1us -O page.html
    same '[2,100001000]' "$(data page.html '.arrows | [.acrossEdge.count, .reach]')"
    run 0 topaje t.prv --to 1us --analyse -O page.html
    same '[3,null]' "$(data page.html '.arrows | [.acrossEdge.count, .reach]')"
}

test_trace_is_named_by_what_tells_runs_apart() {
    cp -r "$FIXTURES/tau/killed/merged" 'my run'
    small_trace
    run 0 topaje ./small.prv -O file.html
    run 0 topaje 'my run/' -O folder.html
    (cd 'my run' && topaje -q tau.trc -O ../usual.html)
    same '"small.prv" "my run" "my run/tau.trc"' "$(for name in file folder usual; do data $name.html .name; done | paste -sd' ')"
}

test_hostile_names_make_no_markup() {
    hostile_trace
    page hostile '<b>.paje' -m '</script>'
    iconv -f UTF-8 -t UTF-8 hostile.html >/dev/null
    same 2 "$(grep -c '</script>' hostile.html)"
    lacks hostile.html '<!--'
    same '"</script><img/src=x/onerror=alert(1)>"' "$(data hostile.html '.counters[0].name')"
}

test_merged_amounts_keep_their_sum_and_their_time() {
    awk 'BEGIN { for (t = 0; t <= 20000; t++) print "2:1:1:1:1:" t * 10 ":42000059:3:43000059:" t * 3 }' | piped_prv 1
    run 0 topaje t.prv -O page.html
    same '[true,false]' "$(data page.html '[.counters[].amounts]')"
    same '[true,60000,200000]' "$(data page.html '.counters[0] | [.step > 10, (.points | (map(.[1]), map(.[3])) | add)]')"
}

test_mode_of_an_otf_counter_tells_whether_it_has_amounts() {
    printf '%s\n' 1:1 >t.otf
    printf '%s\n' DTR3b9aca00 'DP1NM"p"' 'DCNT1G0NM"spent"P8U""' 'DCNT2G0NM"level"P9U""' >t.0.def
    printf '%s\n' 2 '*1' CNT1Va CNT2Va 4 '*1' CNT1V14 CNT2V14 8 '*1' CNT1V1e CNT2V1e >t.1.events
    run 0 topaje t.otf -O page.html
    same '[true,false]' "$(data page.html '[.counters[].amounts]')"
    same '[[0,10,0,0],[2,20,0,2],[6,30,2,0]]' "$(data page.html '.counters[0].points')"
}

test_long_trace_makes_a_small_page() {
    long_trace
    run 0 topaje t.prv -O page.html
    [ "$(wc -c <page.html)" -lt 400000 ] || fail "$(wc -c <page.html) bytes"
    same '[40000,true]' "$(data page.html '.arrows.messages | [.count, .dropped]')"
}

# During the one wait, rank2 makes 160,000 calls.
# shellcheck disable=SC2016
test_close_up_leaves_out_a_row_that_is_too_full() {
    awk 'BEGIN { print "2:1:1:1:1:0:50000001:2"
                 for (t = 0; t < 1.6e6; t += 10) printf "2:1:1:3:1:%d:50000001:1\n2:1:1:3:1:%d:50000001:0\n", t, t + 5
                 print "2:1:1:2:1:2000000:50000001:1\n3:1:1:2:1:2000000:2000000:1:1:1:1:0:2000100:8:1"
                 print "2:1:1:2:1:2000020:50000001:0\n2:1:1:1:1:2000100:50000001:0" }' | piped_prv 3
    name_mpi_calls
    run 0 topaje t.prv --analyse --calls -O page.html
    same '["rank2",[null]]' "$(data page.html '.chart | (.rows[] | select(.bins)) as $row | [$row.name, [.closeUps[0].rows[$row.id]]]')"
}

test_lists_are_cut_past_their_limits() {
    wide_trace 8193
    run 0 topaje t.prv -O page.html
    same '[8192,1000,7193,17,17,482]' "$(data page.html \
        '[(.report | (.ranks, .states | length), .unlisted_states), .chart.stride, (.matrices[0] | .groupSize, (.groups | length))]')"
}

# With 363 ranks, each sending to each, there are more pairs than the page has cells.
test_dense_matrix_is_grouped_and_keeps_its_heaviest_pair() {
    awk 'BEGIN { for (from = 1; from <= 363; from++) for (to = 1; to <= 363; to++)
                     print "3:1:1:" from ":1:0:0:1:1:" to ":1:9:9:" (from == 200 && to == 7 ? 99 : 1) ":1" }' | piped_prv 363
    run 0 topaje t.prv -O page.html
    same '[2,["rank0","rank1"],["rank362"],{"from":"rank199","to":"rank6","count":1,"bytes":99}]' \
        "$(data page.html '.matrices[0] | [.groupSize, .groups[0, -1], .heaviest[0]]')"
}

test_whole_type_and_its_largest_kinds_get_matrices() {
    local kind key lines=('1 T 0 T' '4 L 0 T T L' '5 0 a T 0 a' '5 0 b T 0 b')
    for kind in {1..26}; do
        for ((key = 0; key < kind; key++)); do
            lines+=("8 $kind 0 L a k$kind $kind.$key" "9 $kind 0 L b k$kind $kind.$key")
        done
    done
    paje_trace t.paje "${lines[@]}"
    run 0 topaje t.paje -O page.html
    same '["k26","k3",2,[["a"],["b"]]]' "$(data page.html '[.matrices[1, -1].kind, .unlistedMatrices, .matrices[0].groups]')"
    same '["L",null,351]' "$(data page.html '.matrices[0] | [.type, .kind, .heaviest[0].count]')"
}
