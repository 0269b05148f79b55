# shellcheck shell=bash
# Call paths: --format folded, and the paths in the summary and the JSON.

# folded ARGUMENT...: the sorted lines, joined by bars.
folded() {
    run 0 topaje "$@" --format folded
    sort out | paste -sd'|'
}

# calls FILE WORD...: a Paje trace with the timelines a and b. A word is TIME+NAME or TIME-, on a, or the
# same after "b:". Times are nanoseconds.
calls() {
    local word lines=('7 0 a W 0 rank0' '7 0 b W 0 rank1')
    for word in "${@:2}"; do
        [[ $word =~ ^(b:)?([0-9]+)([+-])(.*)$ ]]
        printf -v word '%s 0.%09d %s S %s' "$([ "${BASH_REMATCH[3]}" = + ] && echo 1 || echo 2)" "${BASH_REMATCH[2]}" \
            "$([ -n "${BASH_REMATCH[1]}" ] && echo b || echo a)" "${BASH_REMATCH[4]:+\"${BASH_REMATCH[4]}\"}"
        lines+=("$word")
    done
    small_paje "${lines[@]}" >"$1"
}

two_ranks() {
    calls t.paje 0+main 10+solve 20+MPI_Recv 50- 60- 70+MPI_Recv 75- 100- b:0+main b:0+solve b:40- b:41-
}

name_functions_and_calls() {
    printf '%s\n' STATES '1 Running' '' EVENT_TYPE '9 50000001 MPI Point-to-point' VALUES '0 Outside MPI' '2 MPI_Recv' '' \
        EVENT_TYPE '0 60000019 User function' VALUES '0 End' '1 main' '2 solve' '' \
        EVENT_TYPE '0 60000001 Parallel (OMP)' VALUES '0 close' '3 REGION' >t.pcf
}

# The nanoseconds in the column "exclusive" of the summary's states of the type STATE.
summary_total() {
    awk '/^States of type STATE / { on = 1; next } !NF { on = 0 }
         on && $1 ~ /^[0-9]+$/ { split($3, part, "."); sum += part[1] * 1e9 + substr(part[2] "000", 1, 9) }
         END { printf "%.0f", sum }' "$1"
}

folded_total() {
    awk '{ sum += $NF } END { printf "%.0f", sum }' "$1"
}

test_a_line_has_the_exclusive_time_of_its_path_on_all_timelines() {
    two_ranks
    same 'main 46|main;MPI_Recv 5|main;solve 60|main;solve;MPI_Recv 30' "$(folded t.paje)"
    topaje t.paje -O t.folded
    cmp out t.folded
}

test_paths_follow_the_selection() {
    two_ranks
    same 'main 11|main;solve 20|main;solve;MPI_Recv 20' "$(folded t.paje --from 30ns --to 70ns)"
    same 'main 106|main;MPI_Recv 35' "$(folded t.paje --exclude solve)"
    same 'main 1|main;solve 40' "$(folded t.paje --ranks 1)"
    same '' "$(folded t.paje --no-states)"
}

test_no_name_breaks_a_line() {
    calls t.paje '0+for(;;)' '1+Step 15' 3- '3+f(int, int)' 6- $'6+a\tb\377' 10- 10-
    same 'for(,,) 1|for(,,);Step_15 2|for(,,);a b\xff 4|for(,,);f(int, int) 3' "$(LC_ALL=C folded t.paje)"
}

test_the_times_of_every_fixture_add_up_to_the_summarys() {
    local trace options total nonzero=0
    for trace in "$FIXTURES"/tau/*/*merged "$FIXTURES"/{chrome,otf,otf2,paraver,rastro}/*; do
        options=(-q -i)
        [[ $trace != */paraver/* ]] || options+=(--calls)
        for window in '' '--from=30% --to=70%'; do
            # shellcheck disable=SC2086
            topaje "$trace" "${options[@]}" $window -O t.txt -O t.folded
            total=$(summary_total t.txt)
            same "$trace $total" "$trace $(folded_total t.folded)"
            nonzero=$((nonzero + (total > 0)))
        done
    done
    ((nonzero > 60))
}

test_starpus_time_is_on_the_paths_of_its_workers_alone() {
    small_paje '5 T 0 Thread' '6 TS T "Thread State"' '6 WS W "Worker State"' '7 0 t T 0 t0' '7 0 w W 0 CPU0' \
        '1 0 t TS Executing' '1 0 w WS gemm' '2 3 t TS' '2 3 w WS' >t.paje
    same 'gemm 3' "$(folded t.paje --time-unit=ns)"
}

test_paravers_functions_and_calls_make_one_stack() {
    prv t 1 1:1:1:1:1:0:100:1 2:1:1:1:1:0:60000019:1 2:1:1:1:1:10:50000001:2:60000019:2 \
        2:1:1:1:1:30:50000001:0:60000019:0 2:1:1:1:1:40:60000001:3 2:1:1:1:1:50:60000019:2 2:1:1:1:1:60:60000019:0 \
        2:1:1:1:1:70:60000001:0 2:1:1:1:1:80:50000001:2 2:1:1:1:1:90:60000019:0 2:1:1:1:1:100:50000001:0
    name_functions_and_calls
    same 'MPI_Recv 10|main 30|main;MPI_Recv 10|main;REGION 20|main;REGION;solve 10|main;solve;MPI_Recv 20' "$(folded t.prv)"
    same 'main;REGION;solve 4' "$(folded t.prv --from 53ns --to 57ns --rebase)"
}

test_recorded_callers_are_frames_above_their_call() {
    run 0 topaje "$FIXTURES/rastro/v3-sites" --format folded
    has out 'sites+0x10dc;sites+0x1268;MPI_Recv 1223089375'
    has out 'sites+0x1238;sites+0x121c;MPI_Recv 37188'
}

test_extraes_callers_are_frames_unless_it_has_user_functions() {
    local halo=$FIXTURES/paraver/extrae-hybrid-halo
    run 0 topaje "$halo" --format folded
    grep -qx 'MPI_Allreduce 625772399' out
    cp "$halo/halo.pcf" t.pcf
    grep -v ':60000019:' "$halo/halo.prv" >t.prv
    run 0 topaje t.prv --format folded
    has out ';main;MPI_Allreduce 625772399'
}

test_paravers_thread_states_count_only_if_it_has_no_calls() {
    prv t 1 1:1:1:1:1:0:100:1
    name_functions_and_calls
    same 'Running 100' "$(folded t.prv)"
    echo 2:1:1:1:1:40:50000001:2 >>t.prv
    same 'MPI_Recv 60' "$(folded t.prv)"
}

test_paravers_stack_is_that_of_calls() {
    local trace window
    for trace in "$FIXTURES"/paraver/*; do
        for window in '' '--from=41% --to=63%' --min-duration=50us; do
            # shellcheck disable=SC2086
            same "$(folded "$trace" $window --calls)" "$(folded "$trace" $window | tee -a all)"
        done
    done
    has all ';MPI_'
}

# One function lasts while more MPI calls pass than are kept in memory.
test_a_long_paraver_stack_goes_through_a_temporary_file() {
    awk 'BEGIN { for (task = 1; task <= 2; task++) print "2:1:1:" task ":1:0:60000019:" task
                 for (t = 10; t <= 800000; t += 10) for (task = 1; task <= 2; task++)
                     printf "2:1:1:%d:1:%d:50000001:2\n2:1:1:%d:1:%d:50000001:0\n", task, t, task, t + task
                 for (task = 1; task <= 2; task++) print "2:1:1:" task ":1:900000:60000019:0" }' | piped_prv 2
    name_functions_and_calls
    same 'main 820000|main;MPI_Recv 80000|solve 740000|solve;MPI_Recv 160000' "$(folded t.prv)"
    TMPDIR=$PWD/missing run 1 topaje t.prv -O t.folded
    has err 'set TMPDIR'
    [ ! -e t.folded ]
}

# recursion DEPTH: ./t.paje, in which each level has 2 ns of its own.
recursion() {
    small_paje '7 0 a W 0 rank0' >t.paje
    awk -v depth="$1" 'BEGIN { for (i = 0; i < depth; i++) printf "1 0.%09d a S f\n", i
                               for (i = 1; i <= depth; i++) printf "2 0.%09d a S\n", depth + i }' >>t.paje
}

test_deep_recursion_is_cut_and_keeps_its_time() {
    recursion 2048
    run 0 topaje t.paje --format folded
    same '2048 4096' "$(wc -l <out) $(folded_total out)"
    lacks out other
    recursion 60000
    run 0 topaje t.paje --format folded
    same '2049 120000' "$(wc -l <out) $(folded_total out)"
    same 'f;(other calls) 115904' "$(tail -n 1 out | cut -d';' -f 2048-)"
}

# The rows of the summary's tree in ./out, with single blanks between the cells.
hottest() {
    sed -n '/^Hottest call paths/,/^$/p' out | sed -E '1,2d; /^$/d; s/^  //; s/([^ ])  +/\1 /g; s/0\.0+([0-9])/\1/g' | paste -sd'|'
}

test_the_summary_shows_the_hottest_paths_as_a_tree() {
    two_ranks
    run 0 topaje t.paje --format summary
    has out 'Hottest call paths (seconds, of 0.000000141 in 4 paths)'
    same 'main 141 100.0 % 46| solve 90 63.8 % 60|  MPI_Recv 30 21.3 % 30| MPI_Recv 5 3.5 % 5' "$(hottest)"
    run 0 topaje t.paje --format summary --max-depth 1
    lacks out 'call paths'
}

test_the_summary_shortens_long_chains_and_leaves_out_cold_paths() {
    local i words=()
    for i in {1..30}; do words+=("0+f$i"); done
    for i in {1..12}; do words+=("$((i * i))+g$i" "$(((i + 1) * (i + 1)))-"); done
    calls t.paje "${words[@]}" 169-{,,,,,,,,,,,,,,,,,,,,,,,,,,,,,}
    run 0 topaje t.paje --format summary
    same 'f1| (27 more frames)|  f29|   f30|    g12|    g11|    g10|    g9|    g8|    g7|    g6|    g5|    g4|    g3' \
        "$(hottest | sed -E 's/ [0-9]+ [0-9.]+ % [0-9]+//g')"
}

test_the_json_has_all_paths() {
    two_ranks
    run 0 topaje t.paje --format json
    same '["main",null,2,141,46] ["solve",0,2,90,60] ["MPI_Recv",1,1,30,30] ["MPI_Recv",0,1,5,5]' \
        "$(query '.call_paths[] | [.name, .parent, .count, (.inclusive, .exclusive | . * 1e9 | round)]')"
    valid_reports out
}

test_reports_of_deep_recursion_stay_small() {
    recursion 60000
    topaje t.paje -O t.json -O t.txt
    (($(wc -c <t.json) < 300000 && $(wc -c <t.txt) < 4000))
    has t.txt '(other calls) stands for 57952 calls'
}

test_paths_past_the_limit_keep_their_time() {
    small_paje '7 0 a W 0 rank0' >t.paje
    awk 'BEGIN { for (i = 0; i < 400; i++) {
                     printf "1 0.%09d a S f%d\n", t++, i
                     for (k = 0; k < 400; k++) { printf "1 0.%09d a S g%d\n", t++, k; printf "2 0.%09d a S\n", t++ }
                     printf "2 0.%09d a S\n", t++ } }' >>t.paje
    topaje t.paje -O t.folded -O t.txt
    same "131072 2 $(summary_total t.txt)" "$(grep -vc other t.folded) $(grep -c '(other calls)' t.folded) $(folded_total t.folded)"
}

test_a_baseline_shows_what_grew() {
    local baseline
    two_ranks
    calls before.paje '0+main() [{a.c} {1,1}-{9,1}]' 0+solve '10+MPI_Recv()' 20- 45- 45+gone 50- 50-
    topaje before.paje -O before.json
    for baseline in before.paje before.json; do
        run 0 topaje t.paje --baseline $baseline --format summary -O - -O t.json
        same 'main 141 100.0 % 46 +182.0 %| solve 90 63.8 % 60 +100.0 %|  MPI_Recv 30 21.3 % 30 +200.0 %| MPI_Recv 5 3.5 % 5 new' \
            "$(hottest)"
        same '[50,0] [45,35] [10,10] [0,0]' "$(query '.call_paths[].baseline | map(. * 1e9 | round)' t.json)"
    done
    valid_reports t.json
}

test_an_exact_name_matches_before_a_bare_one() {
    calls before.paje '0+f() [{a.c} {1,1}-{9,1}]' 7-
    calls t.paje '0+f() [{b.c} {1,1}-{9,1}]' 9- '9+f() [{a.c} {1,1}-{9,1}]' 10-
    run 0 topaje t.paje --baseline before.paje --format json
    same '0 7' "$(query '.call_paths[].baseline.inclusive * 1e9 | round')"
}

test_a_report_without_paths_is_still_a_baseline_and_a_damaged_one_is_not() {
    two_ranks
    run 0 topaje t.paje --baseline "$FIXTURES/reports/v1.json" --format json
    same '[false]' "$(query '[.call_paths[] | has("baseline")] | unique')"
    topaje t.paje --format json | sed 's/"parent": 1, "count"/"parent": 2, "count"/' >bad.json
    run 1 topaje t.paje --baseline bad.json --format json
    has err 'the member "call_paths" is missing or damaged'
}
