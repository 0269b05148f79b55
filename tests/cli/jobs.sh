# shellcheck shell=bash
# The expected output comes from the plain build, which is several times faster than a sanitized one.
PLAIN=$BUILD/bin/topaje

test_threads_change_no_byte() {
    local format output jobs reference
    for format in tau otf2 otf paraver rastro; do
        workload "$format" "$format" 6 40000
        [ "$format" != paraver ] || gzip -1 paraver/halo.prv
        for output in out.paje out.paje.gz out.csv out.html; do
            # The builds may compress with different libraries.
            reference=$PLAIN
            [[ $output != *.gz ]] || reference=topaje
            "$reference" --jobs 1 "$format" -O "one.$output"
            for jobs in 2 5; do
                topaje --jobs "$jobs" "$format" -O "$output"
                cmp "one.$output" "$output"
            done
        done
        gzip -dc out.paje.gz | cmp out.paje
        "$BUILD/tests/check_paje" <out.paje >tally
        has tally ' 24000 links 0 backward'
    done
}

test_threads_over_shards_change_no_byte() {
    local format output
    for format in tau otf2 paraver rastro; do
        workload "$format" "$format" 6 10000
        topaje "$format" --index --index-every 3000
        for output in out.paje out.csv; do
            "$PLAIN" --jobs 1 --no-index "$format" -O "one.$output"
            run 0 topaje --jobs 4 "$format" -O "$output"
            same '' "$(cat err)"
            [ -s "$output" ]
            cmp "one.$output" "$output"
        done
    done
}

# Names and timelines that appear late are defined by one thread while another writes.
test_threads_and_late_definitions() {
    prv t 2
    awk 'BEGIN { for (i = 1; i < 60000; i++) print "2:1:1:" i % 2 + 1 ":1:" i ":50000001:" i ":70000001:" i }' >>t.prv
    local trace options
    for trace in t.prv "${SAMPLES[@]}"; do
        for options in --exclude=7 --fix-clocks --slice=2/3 --format=summary; do
            "$PLAIN" --jobs 1 "$options" "$trace" >want 2>&1
            [ -s want ]
            topaje --jobs 3 "$options" "$trace" 2>&1 | cmp want
        done
    done
}

# Past 64 streams the merge is a tree. TAU's microseconds make many ties.
test_wide_merge_keeps_the_order_of_time_and_rank() {
    workload tau run 150 2000
    tau2paje --no-links run | awk '
        $1 == 6 { order[$3] = ++containers }
        $1 == 0 || $1 == 1 { states++; wrong += $2 < time || ($2 == time && order[$3] < rank); time = $2; rank = order[$3] }
        END { print states, wrong }' >got
    same '240000 0' "$(cat got)"
    rows tau2paje --no-links --from 4ms --to 5ms run
    local stopping
    stopping=$(sum 6 ^State)
    rows tau2paje --no-links --from 4ms run
    same "$(awk -F ', ' '$1 == "State" && $4 < 0.005 { sum += ($5 < 0.005 ? $5 : 0.005) - $4 } END { printf "%.6f", sum }' rows)" "$stopping"
}
