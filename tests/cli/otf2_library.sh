# shellcheck shell=bash
# Our decoding of OTF2, judged by otf2-print.

# agrees FOLDER: the reader has events at the times of all records and at no others, and has all the fields that
# tests/otf2/printed.awk knows. Leaves the reader's events in ./got.
agrees() {
    need otf2-print
    otf2-print "$1/traces.otf2" 2>/dev/null | awk -f "$ROOT/tests/otf2/printed.awk" | LC_ALL=C sort -u >want
    "$BUILD/tests/print_events" otf22paje "$1" | LC_ALL=C sort -u >got
    has want ENTER
    same "" "$(diff <(cut -d ' ' -f 1,2 want | uniq) <(cut -d ' ' -f 1,2 got | uniq) | sed -n 1,9p)"
    same "" "$(grep -v ' OTHER$' want | LC_ALL=C comm -23 - got | sed -n 1,9p)"
}

every_kind() {
    awk -f "$ROOT/tests/otf2/every_kind.awk" | "$BUILD/tests/otf2/write_archive" "$1"
}

test_every_kind_of_record_with_mappings_and_clock_offsets() {
    every_kind a
    (($(wc -c <a/traces/0.evt) > 262144)) || fail "the archive has one chunk"
    agrees a
    same 79 "$(otf2-print a/traces.otf2 2>/dev/null | awk '$3 ~ /^7[0-9]+$/ { print $1 }' | sort -u | wc -l)"
    run 0 otf22paje --dummy a
    has err 'not drawn (IoTryLock)'
    lacks err 'not converted'
}

test_an_index_restores_all_that_a_stream_remembers() {
    every_kind a
    run 0 otf22paje --index --index-every=1 --index-file=index a
    local from
    for from in 30% 60% 95%; do
        otf22paje -q --no-index --from "$from" a >want
        run 0 otf22paje --index-file=index --from "$from" a
        lacks err index
        has_states want
        cmp want out
    done
}

test_both_byte_orders_and_older_and_newer_versions() {
    need python3
    local order version
    for order in little big; do
        for version in old new; do
            python3 "$ROOT/tests/otf2/other_versions.py" "$order-$version" "$order" "$version"
            agrees "$order-$version"
            has got 'ENTER exchange power=515'
            rows otf22paje --only-mpi "$order-$version"
            same '3 3' "$(count '^State.*, exchange$') $(count '^Link.*, 8589934597')"
            same 0 "$(count '^State.*, work$')"
        done
        has err 'not converted (Unknown): 3;'
    done
}

test_definitions_in_several_chunks() {
    {
        printf '%s\n' 'ClockProperties 1' 'Location 0 only CPU 0'
        seq 0 11999 | awk '{ print "Region", $1, "region-" $1, "FUNCTION USER" }'
        seq 0 500 11999 | awk '{ print 0, $1, "Enter", $1 }'
    } | "$BUILD/tests/otf2/write_archive" a
    (($(wc -c <a/traces.def) > 262144)) || fail "the definitions have one chunk"
    agrees a
}
