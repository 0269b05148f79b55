# shellcheck shell=bash
# otf22paje on damaged archives.

CHUNK=262144

# overwrite FILE OFFSET OCTAL_ESCAPES
overwrite() {
    printf '%b' "$3" | dd of="$1" bs=1 seek="$2" conv=notrunc status=none
}

# long_archive FOLDER: one location with 30000 states, in three chunks.
long_archive() {
    {
        printf '%s\n' 'ClockProperties 1' 'Location 0 only CPU 0' 'Region 1 work FUNCTION USER'
        seq 30000 | awk '{ print 0, 2 * $1, "Enter 1"; print 0, 2 * $1 + 1, "Leave 1" }'
    } | "$BUILD/tests/otf2/write_archive" "$1"
}

test_cut_event_file_gives_its_whole_records() {
    long_archive whole
    local size
    # After the header of 18 bytes, each record is a time of 9 bytes and 3 more.
    for size in 0 10 18 29 30 31 1000 $((CHUNK - 1)) $CHUNK $((CHUNK + 5)) $((CHUNK + 100)) $((2 * CHUNK + 50)); do
        rm -rf a && cp -r whole a
        truncate -s "$size" a/traces/0.evt
        run 1 otf22paje --format csv a
        has err "a/traces/0.evt: byte "
        has err "cut short"
        local full=$((size / CHUNK)) per_chunk rest=$((size % CHUNK))
        per_chunk=$(od -An -t u8 -j 10 -N 8 whole/traces/0.evt)
        rest=$((rest < 18 ? 0 : (rest - 18) / 12))
        same "$size $(((full * per_chunk + (rest < per_chunk ? rest : per_chunk) + 1) / 2))" \
            "$size $(grep -c ', work' out)"
    done
    run 0 otf22paje -i a
}

test_reading_goes_on_after_a_damaged_chunk() {
    long_archive a
    overwrite a/traces/0.evt $((18 + 12 * 100)) '\0\0\0\0'
    run 1 otf22paje --format csv a
    has err "a/traces/0.evt: byte 1218: undecodable record"
    local lost=$((($(od -An -t u8 -j 10 -N 8 a/traces/0.evt) - 100 + 1) / 2))
    same $((30000 - lost)) "$(grep -c ', work' out)"
}

test_lying_chunk_header_is_reported() {
    long_archive a
    overwrite a/traces/0.evt $((CHUNK + 17)) '\0177'
    run 1 otf22paje a
    has err "byte $CHUNK: the chunk announces"
}

test_list_longer_than_its_record_is_undecodable() {
    printf '%s\n' 'ClockProperties 1' 'Location 0 only CPU 0' '0 1 Metric 0 UINT64 1' |
        "$BUILD/tests/otf2/write_archive" a
    run 0 otf22paje a
    overwrite a/traces/0.evt 30 '\02'
    run 1 otf22paje a
    has err "0.evt: byte 27: undecodable record"
}

test_cycles_in_the_definitions_end() {
    "$BUILD/tests/otf2/write_archive" a <<'END'
ClockProperties 0
SystemTreeNode 0 a rack 1
SystemTreeNode 1 b rack 0
LocationGroup 0 p ACCELERATOR 0 0
Location 0 only CPU 0
Location - none CPU 0
CallingContext 0 4000000000 0
MetricInstance 0 0 0 OF_NODE 1
0 1 CallingContextSample 0
0 2 Metric 0 UINT64 1
0 3 CallingContextSample 5
END
    rows otf22paje a
    same 1024 "$(count '^State, .*region 4000000000')"
    has err "no clock resolution"
    has err "undefined calling context: 1;"
}

test_one_wild_time_spoils_no_other_state() {
    {
        printf '%s\n' 'ClockProperties 1000000' 'Location 0 only CPU 0' 'Region 1 work FUNCTION USER'
        printf 'ClockOffset 0 %s\n' '0 0' '1000 0' '2000 500'
        seq 10 | awk '{ print 0, 20 * $1, "Enter 1"; print 0, 20 * $1 + 10, "Leave 1" }'
    } | "$BUILD/tests/otf2/write_archive" a
    # The time of the fourth Leave.
    overwrite a/traces/0.evt $((18 + 12 * 7 + 1)) '\0\0377\0377\0377\0377\0377\0377\0377'
    survives 1 otf22paje a
    has err time
    same 9 "$(count '^State, .*, 0.000010000, .*work')"
}

test_lost_chunk_is_reported() {
    long_archive a
    mv a/traces/0.evt whole
    { head -c $CHUNK whole && tail -c +$((2 * CHUNK + 1)) whole; } >a/traces/0.evt
    run 1 otf22paje a
    has err "byte $CHUNK: the chunk starts with event"
}

test_archive_with_no_event_file_is_damaged() {
    cp -r "$FIXTURES/otf2/tau-jacobi" a
    gzip a/traces/*.evt
    run 1 otf22paje a
    has err "a/traces: no location has its .evt file"
}

test_missing_files() {
    cp -r "$FIXTURES/otf2/tau-jacobi" a
    rm a/traces/1.evt
    rows otf22paje a
    has err "locations with no .evt file: 1;"
    same 0 "$(count '^State, rank0.1,')"
    mkfifo a/traces/1.evt
    run 1 otf22paje a
    rm -r a/traces
    run 1 otf22paje a
    has err "a/traces: the folder of the events is missing"
    rm a/traces.def
    run 1 otf22paje a
    has err "a/traces.def: No such file"
}

test_archives_that_cannot_be_read_get_one_message() {
    local offset bytes text
    while read -r offset bytes text; do
        rm -rf a && cp -r "$FIXTURES/otf2/tau-jacobi" a
        overwrite a/traces.otf2 "$offset" "$bytes"
        run 1 otf22paje a
        has err "$text"
        same 1 "$(wc -l <err)"
    done <<'END'
2 X not the anchor file
8 \011 needs a newer topaje
19 \0177 impossible chunk size
28 \02 SIONlib
29 \02 compressed
52 \0\0\0\0200 cut or damaged
END
}

test_any_cut_or_overwritten_byte_is_survived() {
    local name file size round
    RANDOM=1
    for name in communicators lo2s-samples untied-tasks-rma; do
        cp -r "$FIXTURES/otf2/$name" "$name"
        for file in "$name"/*.otf2 "$name"/*.def "$name"/*/0.*; do
            cp "$file" intact
            size=$(wc -c <intact)
            for ((round = 0; round < ${ROUNDS:-12}; round++)); do
                if ((round % 4)); then
                    overwrite "$file" $((RANDOM % size)) "\\0$(printf %o $((RANDOM % 256)))"
                else
                    truncate -s $((RANDOM % size)) "$file"
                fi
                survives 1 otf22paje "$name"
                cp intact "$file"
            done
        done
    done
    damage_was_noticed
}
