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

# lost WHAT WHOLE PATTERN: ./lost, a copy without those files, is compared with no form of the whole run.
lost() {
    rm -rf lost
    cp -r "$2" lost
    find lost -name "$3" -delete
    topaje -q "$2" -O whole.json
    topaje -q lost -O lost.json
    shut "there are $1" lost --baseline "$2"
    shut "there are $1" lost --baseline whole.json
    shut "there are $1" "$2" --baseline lost.json
}

test_messages_show_that_the_highest_rank_is_lost() {
    lost 'ranks of the run with no file' "$FIXTURES/rastro/tags-anysource" 'rastro-3-*'
    lost 'ranks of the run with no file' "$P2P" '*.3.*'
    run 3 topaje lost --baseline "$P2P" --dummy --fail-above 0 --to 10% --ranks 2-3
    has err 'ranks of the run with no file: 1;'
    run 0 topaje lost --baseline "$P2P" --dummy --fail-above 0 --ranks 0-2
    lacks err 'no file'
}

test_the_peer_of_a_merged_copy_is_no_lost_rank() {
    local trace=$FIXTURES/tau/opencl/multimerge
    run 0 topaje "$trace" --baseline "$trace" --format summary --fail-above 0
    has out 'in 1 rank'
    lacks err 'no file'
}

test_one_rank_of_many_is_compared_only_with_another() {
    local trace
    for trace in "$FIXTURES/chrome/nccl-2ranks b.json" "$FIXTURES/tau/metrics-flush/unmerged *.1.0.0.trc" \
        "$FIXTURES/rastro/v2-failed rastro-1-*"; do
        lost 'ranks of the run with no file' "${trace% *}" "${trace##* }"
        run 0 topaje lost --baseline lost.json --dummy "${GATES[@]}"
    done
}

test_a_lost_thread_never_passes() {
    local whole=$FIXTURES/tau/mpi-threads/unmerged
    lost 'timelines whose file is missing' "$whole" '*.3.0.0.trc'
    run 1 topaje lost --strict --no-links --dummy
    has err 'warning: timelines whose file is missing or empty: 1;'
    run 0 topaje lost --baseline "$whole" --dummy --fail-above 0 --ranks 0-2
    lost 'timelines whose file is missing' "$whole" '*.3.0.1.trc'
    run 0 topaje lost --baseline lost.json --dummy "${GATES[@]}" # A tracer may always leave that gap.
    has err 'note: timelines whose file is missing or empty: 1;'
}

test_an_empty_otf_file_never_passes() {
    cp -r "$FIXTURES/otf/short" emptied
    : >emptied/run.1.events
    shut 'there are timelines whose file is missing or empty' emptied --baseline "$FIXTURES/otf/short"
}

test_a_starpu_file_without_its_last_event_never_passes() {
    paje 'at 1 a E stop_profiling' 'at 2 a E start_profiling' 'in 3 a S x' 'out 500 a S' 'in 600 a S x' 'out 999 a S' \
        'at 1000 a E stop_profiling'
    head -n -3 t.paje >cut.paje
    topaje -q t.paje -O whole.json
    shut 'it ends fewer of its containers' cut.paje --baseline t.paje
    shut 'it ends fewer of its containers' cut.paje --baseline whole.json
    run 0 topaje t.paje --baseline whole.json --dummy "${GATES[@]}"
}
