# shellcheck shell=bash
# --during and --nth

# Two ranks take three steps inside main, the second rank half a second later. Each step holds a substep.
steps() {
    local rank step lines=()
    for rank in 0 1; do
        lines+=("7 0 r$rank W 0 rank$rank" "1 0 r$rank S main")
        for step in 1 2 3; do
            lines+=("1 $((step * 10)).$((rank * 5)) r$rank S step" "1 $((step * 10 + 1)) r$rank S substep"
                "2 $((step * 10 + 2)) r$rank S" "2 $((step * 10 + ${1:-4})).$((rank * 5)) r$rank S")
        done
        lines+=("2 50 r$rank S")
    done
    small_paje "${lines[@]}"
}

# window_is FROM TO OPTION...
window_is() {
    topaje t.paje --from "$1" --to "$2" "${@:5}" >want
    has_states want
    topaje t.paje --during "$3" ${4:+--nth "$4"} "${@:5}" | cmp want
}

test_the_window_spans_the_matching_states() {
    steps >t.paje
    window_is 10 34.5 '^step' ''
    window_is 11 32 substep '' --rebase
    window_is 10.5 34.5 step '' --ranks 1
    window_is 10 34.5 step '' --exclude step
}

test_nth_counts_the_outermost_calls_of_each_timeline() {
    steps >t.paje
    window_is 20 24.5 step 2
    window_is 20 34.5 step 2-3
    window_is 30 34.5 step 3-99
    window_is 21 22 substep 2
}

test_every_format_gives_the_window_of_its_own_states() {
    local trace name from to
    for trace in "${SAMPLES[@]}"; do
        topaje -q "$trace" --format tables -O tables
        name=$(topaje -q "$trace" --format csv | awk -F ', ' '$1 == "State" && $8 ~ /^[A-Za-z_ ]+(\(\))?$/ && $6 > 0 { name = $8 } END { print name }')
        read -r from to < <(topaje -q "$trace" --format csv | awk -F ', ' -v name="$name" '$1 == "State" && $8 == name {
            if (from == "" || $4 < from + 0) from = $4; if ($5 > to + 0) to = $5 } END { print from, to }')
        topaje -q "$trace" --from "$from" --to "$to" >want
        has_states want
        topaje -q "$trace" --during "^${name//()/\\(\\)}\$" | cmp want
    done
}

test_the_window_follows_fixed_clocks() {
    need jq
    local trace=$FIXTURES/rastro/skew-sync
    topaje -q "$trace" --fix-clocks --format csv | awk -F ', ' '$8 == "MPI_Recv" { print $4; print $5 }' | sort -g | sed -n '1p; $p' | jq . | xargs >want
    run 0 topaje "$trace" --fix-clocks --during '^MPI_Recv$' --format json
    has err repairing
    same "$(cat want)" "$(query '.span | .start, .end')"
}

test_a_baseline_gets_its_own_window() {
    need jq
    steps 4 >old.paje
    steps 6 >new.paje
    run 3 topaje new.paje --baseline old.paje --during step --nth 2 --fail-above 40% --format json
    same '4.5 6.5' "$(query '.comparison.run_time | .baseline, .current')"
    run 0 topaje new.paje --baseline old.paje --during step --nth 2 --fail-above 50% --fail-on-change --dummy
    sed -i 's/substep/other/' old.paje
    run 2 topaje new.paje --baseline old.paje --during substep
    has err "baseline: --during: no state matches 'substep'"
}

test_no_match_lists_the_nearest_names() {
    echo earlier >kept
    run 2 topaje "$FIXTURES/tau/mpi-p2p/unmerged" --during mpi_watiall -O kept
    has err "no state matches 'mpi_watiall'; did you mean 'MPI_Waitall()', "
    same earlier "$(cat kept)"
    steps >t.paje
    run 2 topaje t.paje --during step --nth 4
    has err 'no timeline has more than 3'
    [ ! -s out ]
}

test_wrong_combinations_are_refused() {
    steps >t.paje
    local option
    for option in --from=1 --to=50% --slice=1/2 --shard=1/2 --nth=0 --nth=3-2 --nth=1,2; do
        run 2 topaje t.paje --during step "$option"
    done
    run 2 topaje t.paje --nth 1
    has err '--nth needs --during'
}

test_a_wide_trace_from_a_pipe_and_with_an_index() {
    need jq
    seq 3000 | awk '{ print "1:1:1:" $1 ":1:0:" 1000 + $1 ":1"; print "1:1:1:" $1 ":1:" 1000 + $1 ":" 5000 + $1 ":3"; print "1:1:1:" $1 ":1:9000:9900:1" }' | piped_prv 3000
    printf 'STATES\n1 setup\n3 solve\n' >t.pcf
    run 0 topaje - t.pcf --during solve --format json <t.prv
    same '1.001e-06 8e-06 3000' "$(query '.span.start, .span.end, .counts.ranks')"
    topaje -q t.prv --during setup --nth 2 >want
    has_states want
    topaje -q t.prv --index --index-every 500
    topaje -q t.prv --during setup --nth 2 | cmp want
}
