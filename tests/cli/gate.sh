# shellcheck shell=bash
# No run whose time is not known passes a gate.

P2P=$FIXTURES/tau/mpi-p2p/unmerged
KILLED=$FIXTURES/tau/killed/unmerged
GATES=(--fail-above=1e9 --fail-on-change)

# shut REASON ARGUMENT...: every gate fails, and gives that reason even if it is quiet.
shut() {
    local gate
    for gate in "${GATES[@]}"; do
        run 3 topaje -q --dummy "$gate" "${@:2}"
        has err "time is not known, which fails ${gate%=*}: $1"
    done
}

# broken REASON TRACE [OPTION...]: it passes neither as the run nor as the baseline, be that a trace or a report.
broken() {
    run 0 topaje "${@:2}" -O saved.json
    has saved.json "\"run_time_unknown\": \"$1"
    shut "$1" "${@:2}" --baseline saved.json
    has err "the run's time"
    has err "the baseline's time"
    shut "$1" "${@:2}" --baseline "$2"
}

test_whole_runs_pass() {
    local trace gate
    for trace in "${SAMPLES[@]}"; do
        [ "$trace" != "$KILLED" ] || continue
        topaje -q "$trace" -O saved.json
        has saved.json '"run_time_unknown": null'
        for gate in "${GATES[@]}"; do
            run 0 topaje "$trace" --dummy --baseline saved.json "$gate"
            run 0 topaje "$trace" --dummy --baseline "$trace" "$gate" --from 10% --to 90%
        done
    done
}

test_a_killed_run_never_passes() {
    broken 'there are files or threads with no closing record' "$KILLED"
    shut 'there are files' "$KILLED" --baseline "$P2P"
    shut 'there are files' "$P2P" --baseline "$KILLED"
}

test_a_window_does_not_hide_that_the_run_was_killed() {
    workload tau whole 4 100000
    cp -r whole killed
    truncate -s 1920000 killed/*.trc
    shut 'there are files' killed --baseline whole --to 10%
    topaje -q killed --index
    shut 'there are files' killed --baseline whole --from 5% --to 10%
}

test_states_left_open_show_a_killed_run_in_other_formats() {
    local whole=$FIXTURES/otf/short
    cp -r "$whole" killed
    sed -i '/^L/d' killed/run.1.events
    shut 'it leaves more states open' killed --baseline "$whole"
    topaje -q killed -O killed.json
    shut 'it leaves more states open' "$whole" --baseline killed.json
    # A tracer that always leaves some open does not shut the gate.
    run 0 topaje killed --baseline killed.json --fail-above 0 --dummy
}

test_a_paje_file_that_is_cut_between_two_lines_never_passes() {
    topaje -q "$P2P" -O whole.paje
    head -n 900 whole.paje >cut.paje
    shut 'it ends fewer of its containers' cut.paje --baseline whole.paje
    topaje -q cut.paje --index
    topaje -q cut.paje --from 10% -O cut.json
    has cut.json '"containers_ended": "none"'
    shut 'it ends fewer of its containers' whole.paje --baseline cut.json --from 10%
    run 0 topaje whole.paje --baseline "$P2P" --fail-above 1% --fail-on-change --dummy
}

test_forgiven_damage_never_passes() {
    prv t 1 1:1:1:1:1:0:100:1 1:oops
    broken 'the trace is damaged' t.prv --ignore-errors
}

test_an_empty_trace_never_passes() {
    prv t 1
    shut '' t.prv --baseline "$P2P"
    small_paje >t.paje
    shut 'the trace is empty' t.paje --baseline "$P2P"
}

test_an_empty_selection_never_passes() {
    broken 'the selection keeps nothing' "$P2P" --ranks 7
    broken 'the selection keeps nothing' "$P2P" --containers typo
    broken 'the selection keeps nothing' "$P2P" --from 100
    broken 'the selection keeps no state' "$P2P" --match typo
    broken 'the selection keeps no state' "$P2P" --exclude .
}

test_a_window_that_ends_before_the_run_hides_its_time() {
    local rebase
    for rebase in --dummy --rebase; do
        run 3 topaje "$P2P" --baseline "$P2P" --fail-above 5% --from 0.1 --to 0.2 "$rebase"
        has err 'goes on past the end of the window'
        run 0 topaje "$P2P" --baseline "$P2P" --fail-above 5% --from 0.1 --to 100 "$rebase"
    done
}

test_a_list_of_events_does_not_switch_the_gate_off() {
    run 2 topaje "$FIXTURES/paraver/extrae-hybrid-halo" --list-events --baseline "$P2P" --fail-above 5%
    has err '--list-events converts nothing'
}

# The release 0.1.0 wrote the fixture: never write it again.
test_a_saved_report_carries_its_flaws() {
    need jq
    local baseline
    topaje -q "$KILLED" -O killed.json
    for baseline in "$KILLED" killed.json "$FIXTURES/reports/v1-killed.json"; do
        run 0 topaje "$P2P" --baseline "$baseline" -O r.json -O r.txt
        has err 'warning: baseline: files or threads with no closing record: 3'
        has r.txt "The baseline's true time is not known"
        same 'null 15' "$(query '.comparison | .speedup, (.baseline_flaws[] | select(.what == "states open at the end").count)' r.json)"
        valid_reports r.json
        shut 'there are files' "$P2P" --baseline "$baseline"
    done
}
