# shellcheck shell=bash
# --max-size

# bytes_of PATH...: of the files there.
bytes_of() {
    find "$@" -type f -printf '%s\n' | awk '{ sum += $1 } END { print sum }'
}

# fills LIMIT PATH...: it fits, and uses at least half.
fills() {
    local bytes
    bytes=$(bytes_of "${@:2}")
    ((bytes <= $1 && 2 * bytes >= $1)) || fail "line ${BASH_LINENO[0]}: $bytes bytes in $2, for a limit of $1"
}

test_every_output_fits_and_is_what_it_would_be_alone() {
    workload tau run 8 20000
    run 0 topaje run --max-size 200k -O a.paje -O a.csv -O a.pftrace -O a.paje.gz --format tables -O tables -O a.json
    same 5 "$(grep -c 'to fit .* in 200k, left out .* states .* links.*with --from and --to' err)"
    local output
    for output in a.paje a.csv a.pftrace a.paje.gz tables; do
        fills 200000 "$output"
    done
    valid a.paje
    topaje run --format json | cmp a.json
    topaje run --max-size 200k --jobs 1 | cmp a.paje
    topaje run --max-size 200k --jobs 4 -O b.paje.gz
    cmp a.paje.gz b.paje.gz
    topaje run --max-size 100KiB --format tables --gzip -O packed
    fills 102400 packed
    topaje-dump run --max-size 100k >dumped
    fills 100000 dumped
    same '' "$(find . -name '.topaje-*')"
}

test_an_otf2_archive_fits_with_all_its_parts() {
    need otf2-print
    workload tau run 8 20000
    mkdir out.d
    run 0 topaje run --max-size 200k -O out.d/a.otf2
    fills 200000 out.d
    same 'a a.def a.otf2' "$(find out.d -mindepth 1 -maxdepth 1 -printf '%P\n' | sort | xargs)"
    otf2-print --silent out.d/a.otf2
    run 0 topaje out.d/a.otf2 --strict --format summary
    has out '8 in 8 ranks'
}

test_every_format_of_trace_fits() {
    local trace whole
    for trace in "${SAMPLES[@]}"; do
        topaje -q "$trace" --format csv >whole.csv
        whole=$(wc -c <whole.csv)
        run 0 topaje "$trace" --format csv --max-size $((whole * 2 / 3))
        fills $((whole * 2 / 3)) out
        diff <(grep ^Container whole.csv | sort) <(grep ^Container out | sort)
        same '' "$(grep -E '^(State|Link|Event)' out | sort | comm -23 - <(sort whole.csv))"
        whole=$(topaje -q "$trace" | wc -c)
        topaje -q "$trace" --max-size $((whole - 1)) >thinned.paje
        fills $((whole - 1)) thinned.paje
        valid thinned.paje
    done
}

test_an_output_that_fits_is_left_as_it_is() {
    workload tau run 4 5000
    local name
    for name in a.paje a.csv.gz a.pftrace; do
        topaje run -O "$name"
        run 0 topaje run -O "same-$name" --max-size "$(wc -c <"$name")"
        cmp "$name" "same-$name"
        lacks err 'left out'
    done
    topaje run --max-size 1G | cmp a.paje
}

test_the_shortest_states_go_first() {
    awk 'BEGIN { for (i = 0; i < 200000; i++) printf "1:1:1:%d:1:%.0f:%.0f:1\n", i % 4 + 1, i * 100000, i * 100000 + 1 + i * 7919 % 200000 }' | piped_prv 4
    run 0 topaje t.prv --format csv --max-size 100k
    fills 100000 out
    local kept
    kept=$(grep -c ^State out)
    same "$((200001 - kept))" "$(awk -F ', ' '$1 == "State" { printf "%.0f\n", $6 * 1e9 }' out | sort -n | sed -n 1p)"
    has err "left out $((200000 - kept)) of 200000 states"
}

test_equal_states_and_links_stay_spread_over_the_run_and_the_ranks() {
    awk 'BEGIN { for (t = 0; t < 5000000; t += 1000) for (r = 1; r <= 4; r++) {
        print "1:1:1:" r ":1:" t ":" t + 500 ":1"; print "3:1:1:" r ":1:" t ":" t ":1:1:" r % 4 + 1 ":1:" t + 9 ":" t + 9 ":8:1" } }' | piped_prv 4
    run 0 topaje t.prv --format csv --max-size 150k
    fills 150000 out
    same 40 "$(awk -F ', ' '$1 == "State" { print $2, int($4 * 2000) }' out | sort -u | wc -l)"
    same 40 "$(awk -F ', ' '$1 == "Link" { print $8, int($4 * 2000) }' out | sort -u | wc -l)"
}

test_a_counter_of_amounts_keeps_its_sum() {
    awk 'BEGIN { for (t = 1; t <= 20000; t++) print "2:1:1:1:1:" t * 10 ":42000050:" t % 7 }' | piped_prv 1
    printf 'EVENT_TYPE\n7 42000050 PAPI_TOT_INS\n' >t.pcf
    run 0 topaje t.prv --format csv --max-size 20k
    has err 'of 20000 counter samples'
    same 59998 "$(awk -F ', ' '$1 == "Variable" { sum += $7 } END { print sum }' out)"
}

test_a_window_of_a_wide_trace_keeps_all_ranks() {
    workload tau run 1024 400
    topaje run --from 30% --to 70% --rebase --format csv | grep ^Container | sort >want
    run 0 topaje run --from 30% --to 70% --rebase --max-size 500k -O a.csv -O a.paje -O a.pftrace
    fills 500000 a.csv
    fills 500000 a.paje
    fills 500000 a.pftrace
    valid a.paje
    grep ^Container a.csv | sort | diff want - >&2
}

test_a_size_that_nothing_fits_is_an_error() {
    echo earlier >kept
    run 1 topaje "${SAMPLES[0]}" --max-size 100 -O kept -O -
    has err 'cannot fit in 100: its containers and names alone take'
    same earlier "$(cat kept out)"
    local option
    for option in --max-size={0,-1,5x,M,1iB} --format={json,html,summary} --shard=1/2 --index; do
        run 2 topaje "${SAMPLES[0]}" --max-size 1M "$option"
    done
}

test_a_failed_write_is_still_an_error() {
    workload tau run 2 5000
    run 1 topaje run --max-size 50k -O /dev/full
    has err 'No space'
    TMPDIR=absent run 1 topaje run --max-size 50k
    [ ! -s out ]
}
