# shellcheck shell=bash
# rst2paje, on traces from real tracers and on files made here byte by byte.

RASTRO=$FIXTURES/rastro

# le BYTES VALUE...
le() {
    local size=$1 value byte escape
    shift
    for value; do
        for ((byte = 0; byte < size; byte++)); do
            printf -v escape '\\x%02x' $((value >> 8 * byte & 255))
            printf %b "$escape"
        done
    done
}

# record TYPE TICKS [l=N | i=N]...: up to four fields.
record() {
    local header=$(($1 << 18 | 1 << 17)) ticks=$2 shift=12 field
    shift 2
    for field; do
        [[ $field == l=* ]] && header=$((header | 4 << shift)) || header=$((header | 7 << shift))
        shift=$((shift - 4))
    done
    le 4 $header
    le 8 "$ticks"
    for field; do
        if [[ $field == l=* ]]; then le 8 "${field#l=}"; else le 4 "${field#i=}"; fi
    done
}

# start RANK [TICKS_PER_SECOND]: how Akypuera's tracer begins a file, on the host "abc".
start() {
    le 4 0xFFFF4410
    le 8 1700000000 "${2:-1000000000}" 0 "$1" 0
    printf 'abc\0'
    record 1000 0
}

stop() {
    record 16382 "$1"
}

# overwrite FILE OFFSET BYTES VALUE
overwrite() {
    le "$3" "$4" | dd of="$1" bs=1 seek="$2" conv=notrunc status=none
}

copy() {
    cp -r "$RASTRO/$1" trace
    chmod -R u+w trace
}

backward_arrows() {
    columns Link 6 | grep -c '^-' || true
}

test_version_1_converts_whole() {
    rows rst2paje --strict "$RASTRO/v1-messages"
    same "" "$(cat err)"
    same 157 "$(awk -f "$ROOT/tests/mpi/arrows.awk" rows)"
    same 11 "$(count '^Link.* (1TN|NT1|1TA|AT1), ')"
    same 2 "$(count '^State.* FLUSH, ')"
    same 0 "$(backward_arrows)"
    grep -E '^(State|Link), ' rows | cksum >sum
    golden rastro-v1-messages.cksum sum
}

test_version_1_probes_sizes_and_cancellation() {
    local name
    for name in probes huge cancelled; do
        rows rst2paje --strict "$RASTRO/v1-$name"
        grep -v '^Container' rows | sed -E 's/x{250}/250 x/'
    done >all
    golden rastro-v1.rows all
}

test_version_2_converts_whole() {
    local name
    for name in collectives nonblocking failed mpi4 messages; do
        rows rst2paje --strict "$RASTRO/v2-$name"
        echo "$name $(count ^State) $(count ^Link) $(grep -E '^(State|Link), ' rows | cksum)"
    done >sums
    same 157 "$(awk -f "$ROOT/tests/mpi/arrows.awk" rows)"
    golden rastro-v2.cksum sums
}

# The programs of these traces are not on this machine, so their sites are offsets.
test_version_3_converts_whole() {
    local name
    for name in sites skipped; do
        rows rst2paje --strict "$RASTRO/v3-$name"
        echo "$name $(count ^State) $(count ^Link) $(grep -E '^(State|Link), ' rows | cksum)"
    done >all
    same 157 "$(awk -f "$ROOT/tests/mpi/arrows.awk" rows)"
    same 0 "$(count 'MPI_(Test|Irecv|Ssend,)')"
    run 0 rst2paje --strict --format folded "$RASTRO/v3-sites"
    # The C library of the run has its names only on a system that has the same build.
    sed -E 's/^(__libc_start_call_main|libc\.so[^;]*);/libc;/' out | sort >>all
    golden rastro-v3.txt all
}

test_a_newer_version_is_refused() {
    copy v1-huge
    overwrite trace/rastro-1-0.rst 88 4 4
    run 1 rst2paje -i trace
    has err "rastro-1-0.rst has format version 4, and this rst2paje reads up to 3"
}

test_rows_are_those_of_aky_converter() {
    rows aky_converter "$RASTRO"/tags-anysource/*.rst
    same "" "$(cat err)"
    same 31 "$(count '^Link, root, LINK, .* PTP, rank., rank., [0-9]_[0-9]_[0-9]+, [0-9]+, [0-9]+$')"
    same 1 "$(count '^Link.*, 1234567, [0-9]+$')"
    same "PROCESS,rank0 PROCESS,rank1 PROCESS,rank2 PROCESS,rank3" "$(columns Container 3,7 | grep ^PROC | xargs)"
    grep -E '^(State|Link), ' rows >kept
    golden rastro-tags-anysource.rows kept
}

test_folder_files_and_gzip_give_the_same_bytes() {
    copy subcomm
    rst2paje trace >folder.paje
    has_states folder.paje
    rst2paje trace/rastro-{5,3,1,0,2,4}-0.rst trace/rastro-0-0.rst | cmp - folder.paje
    mv trace/rastro-1-0.rst "trace/any name.rst"
    gzip trace/rastro-[024]-0.rst
    rst2paje trace | cmp - folder.paje
    rst2paje - <trace/rastro-3-0.rst 2>/dev/null >piped.paje
    rst2paje -q trace/rastro-3-0.rst | cmp - piped.paje
}

test_collective_arrows_stay_inside_their_communicator() {
    rows rst2paje --strict "$RASTRO/subcomm"
    same "8 1TA 8 1TN 8 AT1 8 NT1 18 PTP" "$(columns Link 7 | uniq -c | xargs)"
    # The communicators are the even ranks and the odd ones.
    same "" "$(columns Link 7-9 | grep -v PTP | grep -E 'rank[024],rank[135]|rank[135],rank[024]' || true)"
}

test_the_layout_of_2011() {
    rows rst2paje --strict "$RASTRO/layout-a-2012"
    same "240 240 12" "$(count 'PTP.*, 800, [0-9]+$') $(count 'MPI_Isend, [0-9]+$') $(count 'MPI_Allreduce$')"
    same 0.339551 "$(grep MPI_Finalize rows | awk -F', ' '{ sum += $6 } END { print sum }')"
}

test_every_historical_payload() {
    {
        start 0
        record 161 10 && record 5000 11 i=1 && record 162 12
        record 161 20 l=1 && record 5000 21 l=1 i=1 i=100 && record 162 22
        record 161 30 l=2 i=4000000000 && record 5000 31 l=2 i=1 i=4000000000 && record 162 32
        record 211 40 l=2 && record 212 41
        record 1001 50 && stop 50
    } >rastro-0-0.rst
    {
        start 1
        record 155 60 && record 5001 61 i=0 && record 5001 61 i=0 && record 156 62
        record 155 70 i=8 && record 5001 71 i=0 && record 5001 71 i=-1 && record 156 72
        stop 80
    } >rastro-1-0.rst
    rows rst2paje --strict .
    same "MPI_Recv MPI_Recv,8 MPI_Send MPI_Send,1 MPI_Send,4000000000,2 MPI_Wait,2" "$(columns State 8- | xargs)"
    same "0.000000011,0.000000061 0.000000021,0.000000061,100,1 0.000000031,0.000000071,4000000000,2" \
        "$(columns Link 4,5,11,12 | xargs)"
}

test_times_are_exact_at_any_rate_and_after_a_new_base() {
    {
        start 0 999999999
        record 11 999999999
        le 4 $((12 << 18 | 3 << 16))
        le 8 1700004000 1000 1
        stop 2
    } >rastro-0-0.rst
    rows rst2paje --strict .
    same "1.000000000,4000.001000000,MPI_Barrier" "$(columns State 4,5,8)"
}

test_a_null_peer_is_no_message_and_lost_receives_are_counted() {
    rows rst2paje "$RASTRO/procnull"
    same 3 "$(count ^Link)"
    same 1 "$(wc -l <err)"
    has err "sends with no receive: 4"
}

test_sync_file_corrects_offset_and_drift() {
    copy skew-sync
    rows rst2paje trace
    same 80 "$(backward_arrows)"
    rows rst2paje --strict --sync trace/sync.txt trace
    same "240 0" "$(count ^Link) $(backward_arrows)"
    mv out plain.paje
    { printf '\xef\xbb\xbf\r\n' && sed 's/$/ \r\n/' trace/sync.txt | head -c -3; } >saved.txt
    rst2paje -z saved.txt trace | cmp - plain.paje
}

test_sync_is_the_line_through_the_first_and_last_samples() {
    { start 0 && record 11 1000000000 && record 12 9000000001 && stop 9000000001; } >rastro-0-0.rst
    printf 'ref 17000000%s000000000 abc 17000000%s000000000\n' 50 00 55 04 61 10 >sync
    rows rst2paje --strict -z sync .
    same "1.100000000,9.900000001" "$(columns State 4,5)"
}

test_a_wrong_sync_file_is_reported() {
    printf 'node-1 5 node-2\n' >sync
    run 1 rst2paje -z sync "$RASTRO/skew-sync"
    has err "sync: line 1: expected REFERENCE_HOST"
    printf 'node-1 0 node-2 0\nnode-1 10 node-2 1000\n' >sync
    run 1 rst2paje -z sync "$RASTRO/skew-sync"
    has err "sync: line 2: no real clock"
    grep -v node-3 "$RASTRO/skew-sync/sync.txt" >sync
    run 0 rst2paje -z sync "$RASTRO/skew-sync"
    has err "does not name: 2"
    run 1 rst2paje -z absent "$RASTRO/skew-sync"
    has err "absent: No such file"
}

test_another_programs_records_become_instants() {
    rows rst2paje --strict "$RASTRO/generic-all-fields"
    same "264 0" "$(count '^Event, rank12345.8589934592, EVENT, ') $(count ^State)"
    columns Event 5- | uniq >fields
    golden rastro-generic.fields fields
}

test_unknown_types_in_an_mpi_file_are_counted() {
    { start 0 && record 900 1 && record 900 2 i=1 && record 6005 3 && record 11 4 && record 12 5 && stop 6; } >a.rst
    rows rst2paje a.rst
    same 1 "$(count ^State)"
    has err "(type 900): 2"
    has err "(type 6005): 1"
}

test_a_killed_run_converts_with_warnings() {
    copy killed-flushes
    : >trace/rastro-2-0.rst
    rows rst2paje trace
    same 1516 "$(count ^State)"
    has err "empty files: 1"
    run 1 rst2paje --strict trace
    run 1 rst2paje -i trace/rastro-2-0.rst
    has err "rastro-2-0.rst: empty"
}

test_missing_repeated_and_foreign_files() {
    copy v1-huge
    run 0 rst2paje trace/rastro-0-0.rst
    has err "ranks of the run with no file: 1"
    run 1 rst2paje trace absent.rst
    has err "absent.rst: No such file"
    cp trace/rastro-1-0.rst twin.rst
    run 1 rst2paje trace twin.rst
    has err "holds rank 1, thread 0 too"
    echo 'some text that is no trace' >text.rst
    rows rst2paje -i trace text.rst
    has err "text.rst: byte 0: not a rastro file"
    same 1 "$(count ^Link)"
    mkdir nothing
    run 1 rst2paje nothing
    has err "no .rst file"
}

test_damage_is_reported_at_its_record_and_what_precedes_is_kept() {
    local text
    { start 0 && record 11 1 && record 12 2; } >good
    damaged() {
        text=$1
        cat good - >a.rst
        run 1 rst2paje a.rst
        has err "a.rst: byte 84: "
        has err "$text"
        dump out >rows
        same 1 "$(count MPI_Barrier)"
    }
    record 161 3 l=1 i=1 >whole
    head -c 21 whole | damaged "ends 21 bytes into a record"
    { le 4 $((11 << 18 | 1 << 17 | 0x9000)) && le 8 3 3; } | damaged "no known kind"
    record 11 -1 | damaged "time is out of range"
    { le 4 $((11 << 18 | 3 << 16)) && le 8 1 0 1; } | damaged "0 ticks per second"
    head -c 4096 /dev/zero | damaged "has a gap"
    { le 4 $((11 << 18 | 1 << 17 | 0x1000)) && le 8 3 && head -c 70000 /dev/zero | tr '\0' x; } | damaged "64 KiB"
    { cat good && stop 3 && record 11 4; } >a.rst
    run 1 rst2paje a.rst
    has err "byte 96: the file goes on after its STOP"
}

test_every_cut_is_an_error_or_a_warning() {
    local length file=$RASTRO/v1-cancelled/rastro-0-0.rst
    for ((length = 1; length < $(wc -c <"$file"); length += 3)); do
        head -c $length "$file" >cut.rst
        run 1 rst2paje --strict cut.rst
        [ -s err ] || fail "nothing said of a cut at $length"
        [ ! -s out ] || dump out >rows
    done
}

test_huge_ids_size_nothing() {
    { start $((1 << 62)) && record 5000 1 l=0 i=2000000000 i=1 && record 5006 2 l=9 i=2000000000 i=1 && stop 3; } >a.rst
    rows rst2paje a.rst
    same 1 "$(count 'rank4611686018427387904$')"
    has err "sends with no receive: 1"
}

test_a_run_killed_while_it_names_its_files_is_whole() {
    copy v2-mpi4
    rows rst2paje --strict trace
    mv rows whole
    mv trace/rastro-1-0.rst trace/rastro-00ff-0.part
    rows topaje --strict trace
    cmp whole rows
    mv trace/rastro-0-0.rst trace/rastro-ff00-0.part
    rows topaje --strict trace
    cmp whole rows
    same 12 "$(count PTP)"
}
