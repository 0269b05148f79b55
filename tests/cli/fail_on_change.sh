# shellcheck shell=bash
# --fail-on-change

P2P=$FIXTURES/tau/mpi-p2p/unmerged

# exchange NAME RANKS STRETCH FROM:TO:BYTES...: a run with those messages. Each rank solves, and polls POLLS times.
exchange() {
    {
        seq "$2" | awk -v end=$((1000 * $3)) -v polls="${POLLS:-1}" '{
            for (i = 0; i < polls; i++) print "1:1:1:" $1 ":1:" i ":" i + 1 ":3"; print "1:1:1:" $1 ":1:100:" end ":1" }'
        printf '%s\n' "${@:4}" | awk -F : -v at=$((500 * $3)) '{ print "3:1:1:" $1 + 1 ":1:" at ":" at ":1:1:" $2 + 1 ":1:" at + 9 ":" at + 9 ":" $3 ":1" }'
    } | piped_prv "$2"
    mv t.prv "$1.prv"
    printf 'STATES\n1 solve\n3 poll\n' >"$1.pcf"
}

# differs OPTION...: new.prv fails against old.prv and its report alike, and ./lines has the differences.
differs() {
    topaje old.prv -O old.json "$@"
    run 3 topaje new.prv --baseline old.prv --fail-on-change --dummy -q "$@"
    sed -n 's/^[^ ]* [^ ]*   //p' err >lines
    run 3 topaje new.prv --baseline old.json --fail-on-change --dummy -q "$@"
    sed -n 's/^[^ ]* [^ ]*   //p' err | diff lines - >&2
}

test_times_play_no_part() {
    exchange old 3 1 0:1:64 1:2:64
    exchange new 3 7 1:2:64 0:1:64
    run 0 topaje new.prv --baseline old.prv --fail-on-change --dummy
    has err 'differs from the baseline in nothing but time'
    run 2 topaje new.prv --fail-on-change
    has err '--fail-on-change needs --baseline'
}

test_pairs_count_even_if_the_totals_are_equal() {
    exchange old 3 1 0:1:64 1:2:32
    exchange new 3 1 0:1:32 1:0:64
    differs
    same 'PTP from rank 1 to rank 0: 0 before, 1 now; bytes: 0 before, 64 now
PTP from rank 1 to rank 2: 1 before, 0 now; bytes: 32 before, 0 now
PTP from rank 0 to rank 1: 1 before, 1 now; bytes: 64 before, 32 now' "$(cat lines)"
}

test_the_largest_differences_come_first() {
    exchange old 2 1 0:1:8
    POLLS=9 exchange new 3 1 0:1:8 0:1:8 0:1:8
    differs
    same 'ranks: 2 before, 3 now
state poll: 2 before, 27 now
messages PTP: 1 before, 3 now; bytes: 8 before, 24 now
PTP from rank 0 to rank 1: 1 before, 3 now; bytes: 8 before, 24 now
state solve: 2 before, 3 now' "$(cat lines)"
}

test_filters_by_name_apply_to_a_saved_report_too() {
    exchange old 2 1 0:1:8
    POLLS=5 exchange new 2 1 0:1:8
    differs
    local baseline
    for baseline in old.prv old.json; do
        run 0 topaje new.prv --baseline "$baseline" --fail-on-change --exclude poll --dummy
        run 0 topaje new.prv --baseline "$baseline" --fail-on-change --match solve --no-links --dummy
        run 0 topaje new.prv --baseline "$baseline" --fail-on-change --no-states --dummy
        run 3 topaje new.prv --baseline "$baseline" --fail-on-change --exclude solve --dummy
    done
}

test_a_window_and_ranks_apply() {
    exchange old 3 1 0:1:8
    POLLS=5 exchange new 3 1 0:1:8 1:2:8
    differs --during solve
    lacks lines poll
    run 0 topaje new.prv --baseline old.prv --fail-on-change --from 100ns --to 900ns --ranks 0-1 --dummy
}

test_collectives_count_with_their_bytes() {
    need jq
    local trace=$FIXTURES/rastro/v2-collectives member
    topaje -q "$trace" -O saved.json
    for member in calls sent received; do
        jq "(.collectives[] | select(.operation == \"Allreduce\") | .$member) += 1" saved.json >other.json
        run 3 topaje "$trace" --baseline other.json --fail-on-change --dummy
        has err 'in 1 way,'
        has err '  collective Allreduce: '
        run 0 topaje "$trace" --baseline other.json --fail-on-change --dummy --exclude '^MPI_Allreduce$'
    done
}

test_pairs_of_containers_count_where_there_are_no_ranks() {
    local to
    for to in b c; do
        DEFINE='' paje_with_link "$to" >"$to.paje"
    done
    topaje b.paje -O b.json
    run 0 topaje b.paje --baseline b.json --fail-on-change --dummy
    run 3 topaje c.paje --baseline b.json --fail-on-change --dummy
    has err 'data from alpha to beta: 1 before, 0 now'
    has err 'data from alpha to gamma: 0 before, 1 now'
}

paje_with_link() {
    local half='% Time date\n% Type string\n% Container string\n% Value string\n% Key string\n'
    printf '%%EventDef %b%%EndEventDef\n' "PajeStartLink 8\n$half% StartContainer string\n" "PajeEndLink 9\n$half% EndContainer string\n" \
        'PajeDefineLinkType 10\n% Alias string\n% Type string\n% StartContainerType string\n% EndContainerType string\n% Name string\n'
    small_paje '10 L 0 W W L' '7 0 a W 0 alpha' '7 0 b W 0 beta' '7 0 c W 0 gamma' '8 1 L 0 data k a' "9 2 L 0 data k $1"
}

# The release 0.1.0 wrote the fixture: never write it again.
test_a_report_of_the_first_release_is_a_baseline() {
    need jq
    local saved=$FIXTURES/reports/v1-mpi-p2p.json
    run 0 topaje "$P2P" --baseline "$saved" --fail-on-change --fail-above 0 --dummy
    jq -S '.matrix[0].pairs[0].bytes += 1' "$saved" >sorted.json
    run 3 topaje "$P2P" --baseline sorted.json --fail-on-change --dummy
    has err 'in 1 way,'
    local edit
    for edit in 'del(.matrix)' 'del(.matrix[0].kind)' '.matrix[0].pairs[1].to = "x"' '.matrix[0].between = "containers" | .containers = []'; do
        jq "$edit" "$saved" >bad.json
        run 1 topaje "$P2P" --baseline bad.json --fail-on-change --dummy
        has err '"matrix" is missing or damaged'
    done
}

# More pairs than are held in memory, and more differences than are listed.
test_a_wide_trace() { # cross-check
    local all
    mapfile -t all < <(awk 'BEGIN { for (i = 0; i < 2000; i++) for (k = 1; k <= 70; k++) print i ":" (i + k) % 2000 ":8" }')
    exchange old 2000 1 "${all[@]}"
    exchange new 2000 2 "${all[@]:60}" 1999:0:8 1999:0:8
    run 0 topaje old.prv --baseline old.prv --fail-on-change --dummy
    differs
    has err 'in 62 ways'
    same 'PTP from rank 1999 to rank 0: 1 before, 3 now; bytes: 8 before, 24 now' "$(sed -n 2p lines)"
    same 'and 12 more, none of them larger' "$(sed -n '51,$p' lines)"
}

test_an_excluded_collective_takes_its_links_along() {
    need jq
    local trace=$FIXTURES/rastro/v2-collectives
    topaje -q "$trace" -O saved.json
    sed 's/"1TA"/"1TN"/' saved.json >other.json
    run 3 topaje "$trace" --baseline other.json --fail-on-change --dummy --exclude MPI_Scatter
    has err '  1TA from rank '
    lacks err 1TN
    run 0 topaje "$trace" --baseline other.json --fail-on-change --dummy --exclude 'MPI_Bcast|MPI_Scatter'
}
