# shellcheck shell=bash
# --baseline and --fail-above

# two_phases NAME RANKS SOLVE: each rank spends 400 us in setup, and then that many nanoseconds in solve.
two_phases() {
    local lines
    mapfile -t lines < <(seq "$2" | awk -v end=$((400000 + $3)) '{ print "1:1:1:" $1 ":1:0:400000:1\n1:1:1:" $1 ":1:400000:" end ":3" }')
    prv "$1" "$2" "${lines[@]}" "3:1:1:1:1:5:5:1:1:2:1:9:9:$3:1"
    printf 'STATES\n1 setup\n3 solve\n' >"$1.pcf"
}

old_and_new() {
    two_phases old 2 600000
    two_phases new 2 700000
    topaje old.prv -O old.json
}

test_changes_come_largest_first() {
    need jq
    old_and_new
    run 0 topaje new.prv --baseline old.prv -O r.json -O r.txt
    same '' "$(cat err)"
    same '{"baseline":0.001,"current":0.0011,"change":0.0001,"relative":0.1} null' \
        "$(query '.comparison | .run_time, .scaling_efficiency' r.json)"
    same '["solve",0,0.0002] ["setup",0,0] 100000' \
        "$(query '.comparison | (.states[] | [.name, .count.change, .exclusive.change]), .messages[].bytes.change' r.json)"
    tr -s ' ' <r.txt >squeezed
    has squeezed 'run time 0.001000 s before, 0.001100 s now: +0.000100 s, +10.0 %'
    has squeezed ' solve 2 2 0.001200 0.001400 +0.000200 +16.7 %'
    has squeezed ' PTP 1 1 600000 700000 +100000 +16.7 %'
    valid_reports r.json
}

test_a_saved_report_gives_what_its_trace_gives() {
    need jq
    local trace
    for trace in "$(tau_trace pthreads-odd-names)" "$FIXTURES"/{otf2/communicators,paraver/extrae-hybrid-halo,rastro/v2-collectives}; do
        topaje -q "$trace" -O saved.json.gz
        topaje -q "$(tau_trace mpi-p2p)" --baseline "$trace" --format json | jq '.comparison | del(.baseline)' >want
        topaje -q "$(tau_trace mpi-p2p)" --baseline saved.json.gz --format json | jq '.comparison | del(.baseline)' | diff want - >&2
        run 0 topaje "$trace" --baseline saved.json.gz --format json --fail-above 0%
        same '[0]' "$(query '[.comparison | .. | .change? | values] | unique')"
    done
}

test_a_report_may_be_saved_again_by_other_programs() {
    need jq
    old_and_new
    sed -i 's/solve/r\xc3\xa9soudre \xf0\x9f\x90\x9f \xff/' old.pcf new.pcf
    topaje old.prv -O old.json
    topaje new.prv --baseline old.json --format json | jq .comparison.states >want
    same 2 "$(query length want)"
    jq -Sca '.later = {"states": [1]}' old.json >sorted
    { printf '\xef\xbb\xbf\r\n' && sed 's/0\.001200000/12E-4/g; s/$/\r/' old.json; } >windows
    local file
    for file in sorted windows <(cat old.json); do
        topaje new.prv --baseline "$file" --format json | jq .comparison.states | diff want - >&2
    done
}

test_names_match_across_formats() {
    need jq
    run 0 topaje "$FIXTURES/paraver/extrae-hybrid-halo" --baseline "$(tau_trace mpi-p2p)" --format json
    same '["MPI","MPI_Init",4,4]' \
        "$(query '.comparison.states[] | select(.name | test("MPI_Init")) | [.type, .name, .count.baseline, .count.current]')"
    old_and_new
    sed -i 's/solve/solve() [{a.c} {10,1}]/' old.pcf
    sed -i 's/solve/solve() [{a.c} {12,1}]/; s/setup/start/' new.pcf
    run 0 topaje new.prv --baseline old.prv --format json
    same '["setup",2,0] ["start",0,2] ["solve",2,2]' "$(query '.comparison.states[] | [.name[:5], .count.baseline, .count.current]')"
}

test_more_ranks_give_speed_up_and_scaling_efficiency() {
    two_phases old 2 1100000
    two_phases new 8 100000
    run 0 topaje new.prv --baseline old.prv --format summary
    has out '2 before, 8 now: speed-up 3.00, scaling efficiency 75.0 %'
}

test_efficiencies_are_compared_under_analyse() {
    need jq
    local old=$FIXTURES/paraver/extrae-hybrid-halo new=$FIXTURES/rastro/v2-collectives baseline
    topaje -q "$old" --analyse -O old.json
    topaje -q "$new" --analyse -O new.json
    for baseline in "$old" old.json; do
        run 0 topaje "$new" --analyse --baseline "$baseline" -O r.json -O r.txt
        same "$(query .analysis.efficiency.parallel old.json) $(query .analysis.efficiency.parallel new.json)" \
            "$(query '.comparison.efficiencies[] | select(.name == "parallel") | .baseline, .current' r.json)"
        same true "$(query '[.comparison.efficiencies[].change | fabs] | length > 2 and . == (sort | reverse)' r.json)"
        grep -qE '^  load balance +[0-9.]+ % +[0-9.]+ % +[-+][0-9.]+ points$' r.txt
    done
    topaje -q "$old" -O plain.json
    run 0 topaje "$new" --analyse --baseline plain.json --format summary
    has out 'a saved JSON needs --analyse too'
}

test_waits_and_roles_are_compared_under_analyse() {
    need jq
    local old=$FIXTURES/paraver/extrae-hybrid-halo new=$FIXTURES/tau/mpi-p2p/unmerged baseline options=(-q --analyse --from 30%)
    topaje "$old" "${options[@]}" -O old.json
    topaje "$new" "${options[@]}" -O new.json
    for baseline in "$old" old.json; do
        run 0 topaje "$new" "${options[@]}" --baseline "$baseline" -O r.json -O r.txt
        same "$(jq -c '.analysis | [.waits.late_sender.seconds, .time.roles.mpi]' old.json new.json | xargs)" \
            "$(query '.comparison | [(.waits[], .roles[]) | select(.name == ("late_sender", "mpi")).seconds] | map(.baseline), map(.current)' r.json)"
        same 'true true' "$(query '.comparison | .waits, .roles | map(.seconds.change | fabs) | .[0] > 0 and . == (sort | reverse)' r.json)"
        grep -qE '^  late sender( +[-+0-9.]+){4} %$' r.txt
        grep -qE '^  MPI( +[-+0-9.]+){4} %$' r.txt
    done
    run 0 topaje "$new" --analyse --baseline "$FIXTURES/reports/v1-mpi-p2p.json" -O r.json -O r.txt
    same '[0] []' "$(query '.comparison | (.waits | map(.seconds.change) | unique), .roles' r.json)"
    has r.txt 'Changes in time by role: not known of both runs'
    valid_reports r.json
}

test_a_report_of_version_1_has_the_unit_of_its_paje_file() {
    need jq
    small_paje '7 0 w W 0 w' '1 0 w S main' '2 2500 w S' >t.paje
    topaje t.paje --format json | jq 'del(.run_time_unknown)' >old.json
    run 0 topaje t.paje --time-unit ms --baseline old.json --format json
    same '2.5 2.5' "$(query '.comparison | .run_time.baseline, .states[0].exclusive.baseline')"
}

# The fixture pins version 1 of the report: never write it again.
test_a_report_of_version_1_is_a_baseline() {
    need jq
    old_and_new
    run 0 topaje new.prv --baseline "$FIXTURES/reports/v1.json" --format json
    same '0.1 0.0002 100000' "$(query '.comparison | .run_time.relative, .states[0].exclusive.change, .messages[0].bytes.change')"
}

test_the_gate_is_exact_and_holds_for_every_output() {
    old_and_new
    local option
    for option in --dummy --format={paje,csv,summary,json,html}; do
        run 0 topaje new.prv --baseline old.json --fail-above 10% "$option"
        run 3 topaje new.prv --baseline old.json --fail-above 9.9999 "$option" -q
        has err '(+10.0 %), which fails --fail-above 9.9999'
    done
    run 3 topaje new.prv --baseline old.prv --fail-above 5% -O new.paje
    has_states new.paje
    topaje new.prv | cmp new.paje
    run 0 topaje old.prv --baseline new.prv --fail-above 0% --dummy
    has err '(-9.1 %)'
}

test_statuses_1_and_2_come_first() {
    old_and_new
    run 2 topaje new.prv --fail-above 5%
    has err 'needs --baseline'
    run 2 topaje new.prv --baseline old.json --fail-above -5%
    run 1 topaje new.prv --baseline old.json --fail-above 5% -O /dev/full
    echo 1:oops >>new.prv
    run 1 topaje new.prv --baseline old.json --fail-above 5%
    run 3 topaje new.prv --baseline old.json --fail-above 5% --ignore-errors
}

test_the_selection_applies_to_a_trace_but_not_to_a_saved_report() {
    need jq
    old_and_new
    run 0 topaje new.prv --baseline old.prv --from 400us --ranks 1 --format json
    same '0.0006 0.0007 1' "$(query '.comparison | .run_time.baseline, .run_time.current, .ranks.baseline')"
    run 0 topaje new.prv --baseline old.json --from 400us --format summary
    has err 'another selection (the whole trace)'
    has out '0.001000 s before'
    topaje old.prv --ranks 1 --from 400us -O part.json
    run 3 topaje new.prv --baseline part.json --from 400us --ranks 1 --fail-above 15% --dummy
    lacks err 'another selection'
}

# refused BASELINE MESSAGE
refused() {
    run 1 topaje new.prv --baseline "$1" -O kept.txt
    has err "baseline: $1"
    has err "$2"
    same earlier "$(cat kept.txt)"
}

test_a_bad_baseline_is_a_clear_error() {
    old_and_new
    echo earlier >kept.txt
    refused absent.json 'No such file'
    refused absent 'No such file'
    head -c 600 old.json >bad.json && refused bad.json 'ends early'
    : >bad.json && refused bad.json 'ends early'
    sed '3s/,//' old.json >bad.json && refused bad.json 'line 4: not valid JSON'
    cat old.json old.json >bad.json && refused bad.json 'trailing garbage'
    iconv -t UTF-16 old.json >bad.json && refused bad.json UTF-16
    printf '[%.0s' {1..9999} >bad.json && refused bad.json 'ends early'
    echo '{"name": "x"}' >other && refused other 'not one that --format json wrote'
    sed 's/"version": 1/"version": 2/; s/"span"/"extent"/' old.json >bad.json && refused bad.json 'has version 2'
    sed 's/"span"/"extent"/' old.json >bad.json && refused bad.json '"span" is missing or damaged'
    sed 's/"exclusive": /&-/' old.json >bad.json && refused bad.json '"states" is missing or damaged'
    run 2 topaje new.prv --baseline old.json -O old.json
    echo 1:oops >>old.prv
    refused old.prv 'line 7'
    run 1 topaje old.prv -O bad.json
    refused bad.json 'report of a damaged trace'
    run 0 topaje new.prv --baseline old.prv --ignore-errors --dummy
    has err 'warning: baseline: old.prv: line 7'
}

test_a_cut_by_a_configuration_is_a_selection() {
    local trace=$FIXTURES/paraver/extrae-hybrid-halo
    echo '<config><cutter><maximum_time_percentage>20</maximum_time_percentage></cutter></config>' >cut.xml
    run 0 topaje "$trace" --config cut.xml -O cut.json
    run 0 topaje "$trace" --baseline cut.json --dummy
    has err 'saved with another selection (--config=cut.xml)'
}
