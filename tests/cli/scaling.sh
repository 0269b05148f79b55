# shellcheck shell=bash
# --baseline more than once

# strong RANKS MICROSECONDS: RANKS.prv, in which every rank works for that long.
strong() {
    seq "$1" | awk -v end="$2"000 '{ print "1:1:1:" $1 ":1:0:" end ":1" }' | piped_prv "$1"
    mv t.prv "$1.prv"
    printf 'STATES\n1 Running\n' >"$1.pcf"
}

test_a_column_for_each_run_by_its_ranks() {
    need jq
    strong 1 1200 && strong 2 800 && strong 4 400 && strong 2048 300
    topaje 2.prv -O 2.json
    run 0 topaje 4.prv --baseline 2048.prv --baseline 1.prv --baseline 2.json -O r.json -O r.txt -O r.html
    same '["1.prv",1,0.0012,1,1] ["2.json",2,0.0008,1.5,0.75] [null,4,0.0004,3,0.75] ["2048.prv",2048,0.0003,4,0.001953125]' \
        "$(query '.scaling[] | [.baseline, .ranks, .run_time, .speedup, .scaling_efficiency]' r.json)"
    valid_reports r.json
    same 'Scaling
 run (1) (2) (3) (4)
 ranks 1 2 4 2048
 run time (s) 0.001200 0.000800 0.000400 0.000300
 speed-up 1.00 1.50 3.00 4.00
 scaling efficiency 100.0 % 75.0 % 75.0 % 0.2 %
 (1) 1.prv
 (2) 2.json
 (3) this run' "$(head -n 9 r.txt | tr -s ' ')"
    has r.txt 'Compared with 2048.prv'
}

test_one_baseline_gives_no_table_and_stands_at_the_top() {
    strong 1 1200 && strong 2 800
    run 0 topaje 2.prv --baseline 1.prv --analyse -O r.txt -O r.json
    same 'Compared with 1.prv' "$(head -n 1 r.txt)"
    lacks r.json '"scaling"'
}

test_the_efficiencies_are_those_of_each_run_under_the_window() {
    need jq
    local traces=("$FIXTURES/paraver/extrae-hybrid-halo" "$FIXTURES/rastro/v2-collectives" "$FIXTURES/tau/mpi-p2p/unmerged") trace
    local options=(-q --analyse --from 20% --to 80%)
    for trace in "${traces[@]}"; do
        topaje "$trace" "${options[@]}" --format json | jq -c '[.span.seconds, .analysis.efficiency.parallel]'
    done | sort >want
    run 0 topaje "${traces[0]}" --baseline "${traces[1]}" --baseline "${traces[2]}" "${options[@]}" -O r.json -O r.txt
    jq -c '.scaling[] | [.run_time, .efficiency.parallel]' r.json | sort | diff want - >&2
    grep -qE '^  load balance( +([0-9.]+ %|-)){3}$' r.txt
}

test_the_table_says_what_its_runs_do_not_share() {
    local halo=$FIXTURES/paraver/extrae-hybrid-halo
    topaje -q "$halo" --analyse -O whole.json
    run 0 topaje "$halo" --analyse --to 50% --baseline "$halo" --baseline whole.json --format summary
    has out '(2) whole.json, saved with another selection (the whole trace)'
    same 1 "$(grep -c 'another selection' out)"
    has out '  MPI serialisation '
}

test_runs_without_ranks_have_no_row_of_ranks() {
    small_paje '7 0 a W 0 worker' '1 0 a S task' '2 1 a S' >t.paje
    run 0 topaje t.paje --baseline t.paje --baseline t.paje --format summary
    same 'run time' "$(sed -n 3p out | grep -o 'run time')"
}

test_a_killed_run_has_no_speed_up() {
    need jq
    strong 4 400 && strong 8 200
    run 0 topaje 8.prv --baseline 4.prv --baseline "$FIXTURES/reports/v1-killed.json" -O r.json -O r.txt
    same '[null,null] [0.0004,1] [0.0002,2]' "$(query '.scaling[] | [.run_time, .speedup]' r.json)"
    has r.txt 'v1-killed.json, whose time is not known'
    has err "warning: baseline $FIXTURES/reports/v1-killed.json: "
}

test_many_runs_and_a_gate_against_each() {
    local ranks options=()
    for ranks in {1..14}; do
        strong "$ranks" $((100 + ranks))
        options+=(--baseline "$ranks.prv")
    done
    run 3 topaje 3.prv "${options[@]}" --fail-above 0 --format summary
    same 'ranks 1 2 3 3 4 5 6 7 ranks 8 9 10 11 12 13 14' "$(sed '/(1) 1.prv/q' out | grep ranks | xargs)"
    same 'the baseline 1.prv the baseline 2.prv' "$(grep -o 'the baseline [0-9.]*prv' err | xargs)"
}
