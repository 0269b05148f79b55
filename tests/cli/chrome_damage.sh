# shellcheck shell=bash
# Chrome JSON that is cut, wrong or past a limit.

GOOD='{"ph":"X","name":"good","ts":0,"dur":1}'

# damaged BYTE CAUSE: t.json is reported so, and its one good span is converted.
damaged() {
    run 1 topaje t.json
    has err "t.json: byte $1"
    has err "$2"
    valid out
    same good "$(columns State 8)"
}

test_a_bare_array_may_stop_between_events() {
    local tail
    for tail in '' ',' $',\r\n'; do
        printf '[%s%s' "$GOOD" "$tail" >t.json
        rows topaje --strict t.json
        same good "$(columns State 8)"
    done
    for tail in ',{"ph":"X"' ',"ab' ',{'; do
        printf '[%s%s' "$GOOD" "$tail" >t.json
        damaged "$(wc -c <t.json):" 'the JSON ends early'
    done
}

test_an_object_must_be_closed() {
    local tail
    for tail in '' ',' ']' '],"other":1'; do
        printf '{"traceEvents":[%s%s' "$GOOD" "$tail" >t.json
        damaged "$(wc -c <t.json):" 'the JSON ends early'
    done
}

test_bad_syntax_is_reported_at_its_byte() {
    printf '[%s,{"ph":NaN},%s]' "$GOOD" "$GOOD" >t.json
    damaged 4 'bad JSON: invalid char in json text'
    printf '[%s]%s' "$GOOD" "$GOOD" >t.json
    damaged 4 'bad JSON: trailing garbage'
    printf '[%s,%200000s}]' "$GOOD" '' >t.json
    damaged 20004 'bad JSON'
    run 0 topaje --ignore-errors t.json
}

test_a_damaged_rank_leaves_the_others_whole() {
    mkdir run
    zcat "$FIXTURES/chrome/gloo-2ranks/rank0.json.gz" >run/rank0.json
    head -c 3000 "$FIXTURES/chrome/gloo-2ranks/rank1.json.gz" >run/rank1.json.gz
    : >run/rank2.json
    run 1 topaje run
    has err 'rank1.json.gz: byte '
    has err 'rank2.json: byte 0: the file is empty'
    valid out
    same 247 "$(count '^State, rank0')"
    (($(count '^State, rank1') > 50))
}

test_a_file_that_has_lost_its_base_takes_that_of_another_rank() {
    printf '{"traceEvents":[%s],"baseTimeNanoseconds":1711964646000000000}' "$GOOD" >a.json
    printf '{"traceEvents":[{"ph":"X","name":"cut","ts":2,"dur":1},{"p' >b.json
    run 1 topaje a.json b.json
    valid out
    same '0.000000000,0.000001000,good 0.000002000,0.000003000,cut' "$(columns State 4,5,8 | xargs)"
}

test_one_time_that_is_decades_off_spoils_no_other() {
    local times
    for times in '0 1700000000000000 1700000000000002' '1700000000000000 0 2'; do
        # shellcheck disable=SC2086
        printf '[{"ph":"X","ts":%s,"dur":1},{"ph":"X","ts":%s,"dur":1},{"ph":"X","ts":%s,"dur":1}]' $times >t.json
        run 1 topaje t.json
        has err 'decades from those of the others are left out: 1'
        valid out
        same '0.000000000,0.000001000 0.000002000,0.000003000' "$(columns State 4,5 | xargs)"
    done
}

test_a_cut_at_any_length() {
    local size whole=$FIXTURES/chrome/nccl-2ranks/b.json
    for size in $(seq 0 37 "$(wc -c <"$whole")"); do
        head -c "$size" "$whole" >t.json
        survives 1 chrome2paje t.json
    done
    damage_was_noticed
}

# nested DEPTH: so many arrays in the args of a second span.
nested() {
    printf '[%s,{"ph":"X","ts":1,"dur":1,"args":{"a":%s%s}}]' "$GOOD" "$(printf "%$1s" | tr ' ' '[')" "$(printf "%$1s" | tr ' ' ']')" >t.json
}

test_the_limit_of_nesting() {
    nested 117
    run 0 topaje --strict t.json --format tables -O tables
    has tables/states.csv "$(printf '%117s' '' | tr ' ' '[')]"
    nested 118
    damaged 1 'nest more than 120 deep'
}

test_the_limit_of_a_string() {
    { printf '[%s,{"other":"' "$GOOD" && head -c 60M /dev/zero | tr '\0' a && printf '"}]'; } >t.json
    run 0 topaje t.json
    { printf '[%s,{"other":"' "$GOOD" && head -c 80M /dev/zero | tr '\0' a && printf '"}]'; } >t.json
    damaged '' 'the limit of 64 MiB'
}

test_the_limit_of_open_spans() {
    local event
    for event in '"ph":"B"' '"ph":"b"' '"ph":"X","dur":5'; do
        seq 65537 | sed "s/.*/{$event,\"ts\":0},/; 1s/^/[/" >t.json
        run 1 topaje --ignore-errors t.json
        has err 'more than 65536 deep'
    done
}

test_odd_values_are_flaws_and_no_crash() {
    printf '[%s,7,[{}],{"ph":"X","ts":1e99,"dur":1},{"ph":"X","ts":null},{"ph":"X","ts":{"a":1},"args":[1]},{"ph":"C","ts":0,"args":3}]' "$GOOD" >t.json
    rows topaje t.json
    same good "$(columns State 8)"
    has err 'that are no objects: 2;'
    has err 'no time or no phase: 3;'
}

test_json_that_is_no_trace() {
    echo '{"a": 1}' >t.json
    run 1 chrome2paje t.json
    has err 'no JSON with traceEvents'
}

test_a_bad_file_in_a_folder_is_damage_if_it_may_be_a_ranks() {
    local bad
    mkdir run
    echo "[$GOOD]" >run/a.json
    for bad in '{"schemaVersion": 1, "dev' '[{"na' '{"a":1\0\0\0' '[{"ts":NaN,"ph":"X"}]' '{"a":NaN,"b":"%600000s","traceEvents":[]}'; do
        # shellcheck disable=SC2059
        printf "$bad" >run/b.json
        run 1 topaje run
        has err 'b.json: byte '
    done
}

test_utf16_is_named_as_the_cause() {
    local order
    for order in LE BE; do
        printf '\xef\xbb\xbf\n  [%s]' "$GOOD" | iconv -f UTF-8 -t UTF-16$order >t.json
        run 1 topaje t.json
        has err 'the file is in UTF-16'
    done
}
