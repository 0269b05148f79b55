# shellcheck shell=bash
# The expected output comes from the plain build, which is several times faster than a sanitized one.
PLAIN=$BUILD/bin/topaje

test_threads_change_no_byte() {
    local format output jobs reference others=(out.csv out.paje.gz out.html) turn=0
    for format in tau otf2 otf paraver rastro; do
        workload "$format" "$format" 6 15000
        for output in out.paje "${others[turn++ % 3]}"; do
            # The builds may compress with different libraries.
            reference=$PLAIN
            [[ $output != *.gz ]] || reference=topaje
            "$reference" --jobs 1 "$format" -O "one.$output"
            for jobs in 2 5; do
                topaje --jobs "$jobs" "$format" -O "$output"
                cmp "one.$output" "$output"
            done
            [[ $output != *.gz ]] || gzip -dc "$output" | cmp out.paje
        done
        "$BUILD/tests/check_paje" <out.paje >tally
        has tally ' 9000 links 0 backward'
    done
}

# same_on_threads STATUS ARGUMENT...: the output and the messages are those of one thread.
same_on_threads() {
    local jobs
    run "$1" "$PLAIN" --jobs 1 "${@:2}"
    [ -s out ]
    mv out want && mv err want.err
    for jobs in 2 5; do
        run "$1" topaje --jobs "$jobs" "${@:2}"
        cmp want out
        diff want.err err
    done
}

# Whatever defines something, is counted or is damaged does so in the order of the merge.
test_otf2_streams_decoded_at_once() {
    awk -f "$ROOT/tests/otf2/every_kind.awk" | "$BUILD/tests/otf2/write_archive" kinds
    same_on_threads 0 kinds
    same_on_threads 0 --format perfetto kinds
    awk 'BEGIN {
        print "ClockProperties 1000\nRegion 1 work FUNCTION USER"
        for (at = 0; at < 4; at++) {
            print "Location", at, "thread CPU 0"
            for (i = 1; i <= 15000; i++) {
                region = i % 700 ? 1 : (i / 700 + at) % 9 + 2
                print at, 2 * i, "Enter", region
                print at, 2 * i + 1, "Leave", region
            }
        }
    }' | "$BUILD/tests/otf2/write_archive" long
    printf '\0' | dd of=long/traces/1.evt bs=1 seek=120018 conv=notrunc status=none
    truncate -s 200005 long/traces/2.evt
    same_on_threads 1 long
    has err 'definitions missing (region): 9;'
    has err '1.evt: byte 120018: undecodable'
    has err '2.evt: byte 199998: the file is cut short'
    same_on_threads 0 --to 9 long
}

test_otf_streams_decoded_at_once() {
    workload otf run 4 20000
    local file rank=0
    for file in run/*.events; do
        awk -v rank=$((++rank)) '{ print }
            NR % 9000 == 3 * rank { printf "E%x\nL\nCNT%xV1\n#\"note %d\"\nS%xL1T1C1\nFO\nE\n", 4000 + NR, 99 + rank, NR, 76 + rank }
            NR == 30000 { printf "*%x\nE1\nL\n", 77 + rank }' "$file" >changed
        mv changed "$file"
    done
    gzip -1 "$file"
    same_on_threads 1 run
    has err 'definitions missing (function): 28;'
    has err 'definitions missing (process): 4;'
    has err 'undecodable ENTER record'
    same_on_threads 1 --to 50% run
    # No file is kept open then, and each thread that reads needs a descriptor.
    workload otf wide 16 5000
    (ulimit -n 7 && exec "$PLAIN" --jobs 8 wide -O few.paje)
    "$PLAIN" wide | cmp few.paje
}

# Lines that are not plain lie inside blocks, and one is longer than a block.
test_text_scanned_at_once() {
    workload paraver run 6 8000
    awk '{ print }
        NR % 997 == 0 { print "# remark" }
        NR % 9973 == 0 { print "2:1:1:1:1:5:42000050:-1\r\n2:1:1:1:1:x" }
        NR == 30000 { for (i = 0; i < 20000; i++) printf "%s:42000050:%d", i ? "" : "2:1:1:1:1:7", i; print "" }' \
        run/halo.prv >changed
    mv changed run/halo.prv
    same_on_threads 1 run
    has err 'line 9985: field 6'
    gzip -1 run/halo.prv
    same_on_threads 1 run
    workload tau tau 6 15000
    "$PLAIN" tau | awk '{ print } NR % 997 == 0 && NR > 200 { print "\n# remark" } NR == 60000 { print "1 soon @1 @2" }' >t.paje
    same_on_threads 1 t.paje
    has err "the time 'soon' is not a number"
    random_paje 1 60000 >t.paje
    same_on_threads 0 t.paje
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
            topaje --jobs 4 "$options" "$trace" 2>&1 | cmp want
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
