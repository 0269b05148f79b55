# shellcheck shell=bash
# Each selection is held to the whole trace's rows, cut by awk.

# table [OPTION]... TRACE: pj_dump's rows in ./rows, and in ./table with tabs and times in nanoseconds.
table() {
    rows topaje -q "$@"
    awk -F ', ' -v OFS='\t' '$1 != "Container" {
        for (i = 4; i <= ($1 == "Event" ? 4 : 6); i++)
            $i = sprintf("%.0f", $i * 1e9)
        if ($1 == "Link")
            $10 = ""
        if ($1 == "State")
            $7 += 0
        print
    }' rows | sort >table
}

# cut_table PROGRAM [-v NAME=VALUE]...: ./whole through awk.
cut_table() {
    awk -F '\t' -v OFS='\t' -v CONVFMT=%.0f "${@:2}" "$1" whole | sort
}

# edge PERCENT: the start of a state, that far through the states of ./whole; and 1 ns more, unless it is even.
edge() {
    grep ^State whole | cut -f4 | sort -n | awk -v at="$1" '{ time[NR] = $1 } END { printf "%.0f", time[int(NR * at / 100) + 1] + at % 2 }'
}

test_window_holds_exactly_the_clipped_trace() {
    local trace edges from to
    for trace in "${SAMPLES[@]}"; do
        table "$trace"
        mv table whole
        for edges in 31:67 5:21 75:99; do
            from=$(edge "${edges%:*}") to=$(edge "${edges#*:}")
            table --from "${from}ns" --to "${to}ns" "$trace"
            # shellcheck disable=SC2016
            cut_table '
                function inside(time) { return time >= from && time <= to }
                function clip() { $4 = $4 < from ? from : $4; $5 = $5 > to ? to : $5; $6 = $5 - $4; print }
                $1 == "State" && ($6 ? $5 > from && $4 < to : inside($4)) { clip() }
                $1 == "Variable" && ($4 <= from ? $5 > from : $4 <= to) { clip() }
                $1 == "Link" && inside($4) && inside($5) || $1 == "Event" && inside($4)' \
                -v from="$from" -v to="$to" >want
            # A counter of a process or a host lasts as long as the root, which ends a tick late.
            diff <(sed '/^Variable/s/\t[0-9]*\t[0-9]*\(\t[^\t]*\)$/\1/' want) \
                <(sed '/^Variable/s/\t[0-9]*\t[0-9]*\(\t[^\t]*\)$/\1/' table)
            has table State
        done
    done
}

# Long enough that reading stops early, with a thread that is silent from before the window to long after.
test_early_stop_changes_nothing_inside_the_window() {
    local format
    for format in tau otf2 otf paraver rastro; do
        workload "$format" "$format" 3 20000
        table "$format"
        mv table whole
        table --from 10.000001ms --to 20.000001ms "$format"
        same '' "$(cat err)"
        # shellcheck disable=SC2016
        cut_table '$1 == "State" && $5 > 10000001 && $4 < 20000001 { print $2, ($4 < 10000001 ? 10000001 : $4), ($5 > 20000001 ? 20000001 : $5) }' |
            diff - <(grep ^State table | cut -f2,4,5 | sort)
    done
    truncate -s -5 tau/tautrace.1.0.0.trc
    run 0 tau2paje --to 10% tau
    run 1 tau2paje --from 90% tau
}

test_units_percentages_and_rebase() {
    prv t 1 1:1:1:1:1:1000:2001000:1
    table --from 25% --to 1.5ms t.prv
    same '500000 1500000' "$(cut -f4,5 table | xargs)"
    table --from 0.0005 --to 1500us --rebase t.prv
    same '0 1000000' "$(cut -f4,5 table | xargs)"
    run 0 topaje --from 1h t.prv
    valid out
    has err 'the output is empty'
}

test_slices_add_up_under_parallel() {
    need parallel
    local trace slice
    for trace in "${SAMPLES[@]}"; do
        table "$trace"
        mv table whole
        parallel --will-cite -q topaje -q --slice {}/5 -O {}.paje "$trace" ::: 1 2 3 4 5
        for slice in 1 2 3 4 5; do
            valid "$slice.paje"
            cat rows
        done | awk -F ', ' '$1 == "State" { sum[$2 " " $8] += sprintf("%.0f", $6 * 1e9) } END { for (key in sum) printf "%s %.0f\n", key, sum[key] }' |
            sort >got
        # shellcheck disable=SC2016
        cut_table '$1 == "State" { sum[$2 " " $8] += $6 } END { for (key in sum) printf "%s %.0f\n", key, sum[key] }' | diff - got
    done
}

test_ranks_keep_their_threads_times_and_messages() {
    local trace
    for trace in "${SAMPLES[@]}"; do
        table "$trace"
        mv table whole
        table --ranks 1-2,70 "$trace"
        has table $'State\trank1'
        # shellcheck disable=SC2016
        cut_table 'function kept(name) { return name ~ /^rank[12]($|\.)/ } $1 == "Link" ? kept($8) && kept($9) : kept($2)' |
            diff - <(grep -E $'^(Link|[A-Za-z]*\trank)' table)
        lacks rows ', rank0'
    done
}

test_files_of_other_ranks_are_not_read() {
    workload tau run 4 5000
    truncate -s -5 run/tautrace.3.0.0.trc
    run 0 tau2paje --strict --ranks 0-1 run
    run 1 tau2paje --ranks 0,3 run
}

test_states_by_name_depth_and_duration() {
    local trace
    # shellcheck disable=SC2016
    for trace in "${SAMPLES[@]}"; do
        table "$trace"
        grep ^State table >whole
        table --match 'MPI_|^m' --match '^s' --exclude Recv "$trace"
        cut_table '$8 ~ /MPI_|^m|^s/ && $8 !~ /Recv/ { print $2, $4, $5, $8 }' | diff - <(grep ^State table | cut -f2,4,5,8 | sort)
        table --max-depth 2 "$trace"
        cut_table '$7 < 2' | diff - <(grep ^State table)
        table --min-duration 20us "$trace"
        cut_table '$6 >= 20000' | diff - <(grep ^State table)
    done
}

# The span comes from the files' ends where it can, and from reading them all when they are gzipped.
test_percentages_do_not_depend_on_how_the_span_is_found() {
    local format trace
    for format in tau otf rastro; do workload "$format" "$format" 3 4000; done
    for trace in tau otf rastro "$FIXTURES"/rastro/v1-*; do
        rm -rf packed
        cp -r "$trace" packed
        gzip packed/*
        topaje -q --from 50% --to 99.9% packed >want
        has_states want
        topaje -q --from 50% --to 99.9% "$trace" | cmp want
    done
}

test_containers_by_name_in_any_format() {
    rows topaje --ranks 0-1 "${SAMPLES[0]}"
    mv rows want
    rows topaje --containers '^task1$' --containers 'rank0' "${SAMPLES[0]}"
    [ "$(count '^Link')" -gt 0 ]
    diff <(grep -E '^(State|Link)' want | cut -d, -f 1-9) <(grep -E '^(State|Link)' rows | cut -d, -f 1-9)
    run 0 topaje --containers nothing "${SAMPLES[0]}"
    has err 'the selection keeps no state'
}

test_a_report_of_containers_is_that_of_their_ranks() {
    local trace=$FIXTURES/tau/mpi-p2p/unmerged
    topaje -q "$trace" --format summary --ranks 1-2 >want
    topaje -q "$trace" --format summary --containers 'rank[12]' >got
    has got 'Timelines  2 in 2 ranks'
    diff want got
}

test_containers_of_a_paje_file() {
    paje 'new 0 c W a inner' 'in 1 a S x' 'in 1 b S x' 'in 1 c S x' 'from 2 n L a x 1' 'to 3 n L b x 1' 'from 2 n L a x 2' 'to 3 n L c x 2'
    rows topaje --containers 'left|0' t.paje
    same 'inner left' "$(columns State 2 | xargs)"
    same left,inner "$(columns Link 8,9)"
    same '0 inner left node' "$(columns Container 7 | xargs)"
}
