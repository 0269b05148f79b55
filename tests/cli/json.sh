# shellcheck shell=bash
# --format json

test_every_format_keeps_to_the_schema() {
    local trace n=0
    for trace in "${SAMPLES[@]}" "$(tau_trace opencl)" "$FIXTURES/rastro/v2-collectives"; do
        topaje -qi "$trace" -O $((++n)).json
        topaje -qi "$trace" --analyse --baseline 1.json -O $n-all.json
    done
    topaje "${SAMPLES[0]}" --from 10% --to 60% --rebase --ranks 1 -m text -O part.json
    topaje -q "${SAMPLES[0]}" --from 99 -O empty.json
    valid_reports ./*.json
    sed -i 's/"exclusive"/"self"/' 1.json
    ! valid_reports 1.json 2>err || fail 'the schema takes anything'
}

test_figures_are_those_of_the_summary() {
    need jq
    run 0 topaje "$(tau_trace mpi-p2p)" -O r.json -O r.txt
    same "$(awk '/^States of/ { on = 1 } !NF { on = 0 } on && $1 + 0 { for (i = 1; i <= 7; i++) printf "%.6f ", $i }' r.txt)" \
        "$(jq '.states[] | .count, .inclusive, .exclusive, .min, .median, .p99, .max' r.json | xargs printf '%.6f ')"
    same '1 1.339921 [4,779,655] ["PTP",247,14684152]' \
        "$(query '.version, .span.seconds, (.counts | [.ranks, .states, .counter_samples]), (.messages[] | [.kind, .count, .bytes])' r.json)"
    same '["rank2",0.218167,1.029684,61] "rank2"' \
        "$(query '(.ranks[2] | [.name, .outside_mpi, .in_mpi, .sent.count]), .imbalance.outside_mpi.max_on' r.json)"
}

test_matrix_has_the_links_of_the_csv() {
    need jq
    local trace
    for trace in "$FIXTURES/otf2/communicators" "$FIXTURES/rastro/v2-collectives"; do
        topaje -q "$trace" -O r.json -O r.csv
        awk -F ', ' '$1 == "Link" { key = $7 " " int(substr($8, 5)) " " int(substr($9, 5)); n[key]++; bytes[key] += $11 }
            END { for (key in n) printf "%s %d %.0f\n", key, n[key], bytes[key] }' r.csv | sort >want
        [ -s want ] || fail "no links in $trace"
        jq -r '.matrix[] | .kind as $kind | .pairs[] | "\($kind) \(.from) \(.to) \(.count) \(.bytes // 0)"' r.json | sort | diff want - >&2
        same true "$(query '[.matrix[] | [.heaviest[].bytes] == ([.pairs[].bytes] | sort | reverse)[:10]] | all' r.json)"
    done
}

# 520 ranks have more pairs than memory is given for, and each pair comes twice.
test_matrix_is_whole_past_its_memory() {
    awk 'BEGIN { for (t = 1; t <= 2; t++) for (a = 1; a <= 520; a++) for (b = 1; b <= 520; b++)
        print "3:1:1:" a ":1:" t ":" t ":1:1:" b ":1:" t ":" t ":" a * 1000 + b ":1" }' | piped_prv 520
    run 0 paraver2paje t.prv --format json
    same '270400 0' "$(sed '/"heaviest"/q' out | awk -F '[:,}]' '/"from"/ {
        wrong += $2 * 520 + $4 != n++ || $6 != 2 || $8 != 2 * (($2 + 1) * 1000 + $4 + 1) } END { print n, wrong }')"
    TMPDIR=$PWD/absent run 1 paraver2paje t.prv -O r.json
    [ ! -e r.json ]
}

test_gpu_calls_and_copies_stand_apart() {
    need jq
    run 0 topaje "$(tau_trace opencl)" --format json
    same true "$(query '[.states[] | select(.gpu) | .count == .gpu.count + (.cpu.count // 0)] | length > 0 and all')"
    # shellcheck disable=SC2016
    same true "$(query '.containers as $all | [.matrix[] | select(.between == "containers") | .pairs[] |
        $all[.from].name + $all[.to].name | test("gpu")] | length > 0 and all')"
}

test_names_are_raw_and_the_text_is_valid() {
    need jq
    piped_prv 1 <<<'1:1:1:1:1:0:10:1'
    printf 'STATES\n1 f(int, "a\\b")\033\302\233\377\355\240\200\342\200\256\303\251\n' >t.pcf
    run 0 paraver2paje t.prv --format json -m $'one\ttwo'
    has out '"name": "f(int, \"a\\b\")\u001b\u009b\\xff\\xed\\xa0\\x80\u202eé"'
    same '"one\ttwo\n"' "$(query .comment)"
    valid_reports out
}

test_sums_stay_exact_past_64_bits() {
    { seq 20 | awk '{ print "1:1:1:" $1 ":1:0:1000000000000000001:1" }' &&
        seq 3 | awk '{ print "3:1:1:1:1:5:5:1:1:2:1:9:9:9000000000000000000:1" }'; } | piped_prv 20
    run 0 paraver2paje t.prv --format json
    has out '"exclusive": 20000000000.000000020'
    has out '{"from": 0, "to": 1, "count": 3, "bytes": 27000000000000000000}'
}

test_flaws_and_damage_are_members() {
    need jq
    piped_prv 2 <<<$'1:1:1:1:1:0:10:1\n3:1:1:1:1:8:8:1:1:2:1:5:5:64:1\n1:1:1:1:1:oops'
    run 1 paraver2paje "$PWD/t.prv" --format json
    same '1 "t.prv: line 4" 1' "$(query '.damage.count, .damage.messages[0][:13], (.flaws[] | select(.advice | test("fix-clocks")).count)')"
    valid_reports out
}

# Paraver records a collective at its start. Three calls start before the cut and end after it.
test_a_collective_across_an_edge_counts_in_one_window() {
    need jq
    local trace=$FIXTURES/paraver/extrae-hybrid-halo
    run 0 topaje "$trace" --to 2.15 --format json
    same '3 3' "$(query '.collectives[] | .calls, .sized')"
    run 0 topaje "$trace" --from 2.15 --format json
    same '45 45' "$(query '.collectives[] | .calls, .sized')"
}
