# shellcheck shell=bash
# The index, and shards. All that is expected comes from runs with --no-index.

# A trace of each format that has checkpoints, in a folder of its name, with 6 ranks unless told.
indexable_traces() {
    local format
    for format in tau otf2 paraver rastro; do
        workload "$format" "$format" "${1:-6}" "${2:-3000}"
    done
    mkdir paje
    topaje tau -O paje/t.paje
    TRACES=(tau otf2 paraver rastro paje)
}

# alike TRACE OPTION...: the output and the messages are the same with the index and without.
alike() {
    topaje --no-index --jobs 1 "$@" >want 2>want.err
    topaje --jobs 4 "$@" >got 2>got.err
    [ "$(wc -c <want)" -gt 500 ] || fail "little output from $*"
    cmp want got || fail "the index changes $*"
    diff want.err got.err
}

# joined COUNT OPTION...: the shards, one after the other.
joined() {
    local part
    for part in $(seq "$1"); do
        topaje --shard "$part/$1" "${@:2}"
    done
}

# bytes_read COMMAND...
bytes_read() {
    ("$@" >/dev/null && sed -n 's/^rchar: //p' "/proc/$BASHPID/io")
}

test_an_index_changes_no_byte() {
    local trace options
    indexable_traces
    for trace in "${TRACES[@]}"; do
        run 0 topaje "$trace" --index --index-every 2000
        same '' "$(cat out err)"
        for options in '' --format=csv '--from=40% --to=70%' '--slice=5/5 --format=summary' \
            '--from=20ms --rebase --max-depth=1' '--from=70% --ranks=1-2' '--from=50% --fix-clocks --group=host'; do
            # shellcheck disable=SC2086
            alike "$trace" $options
        done
    done
}

# Real traces have counters, tasks, requests, flaws and late definitions.
test_an_index_changes_no_byte_of_real_traces() {
    local trace
    for trace in "${SAMPLES[@]}"; do
        rm -rf run
        cp -r "$trace" run
        run 0 topaje run --index --index-every 1
        alike run --format=csv
        alike run --from=55%
        topaje --no-index run >want 2>want.err
        joined 3 run 2>got.err | cmp want
        diff want.err got.err
        alike run --no-links
        joined 3 run --no-links 2>/dev/null | cmp want
    done
}

# Past 64 streams the merge is a tree, and a checkpoint may find streams in their first batch.
test_an_index_of_many_ranks() {
    local format
    for format in tau otf2; do
        workload "$format" "$format" 150 600
        topaje "$format" --index --index-every 4000
        alike "$format"
        alike "$format" --from=10% --to=20%
        alike "$format" --from=80%
    done
}

test_a_window_reads_little_of_an_indexed_trace() {
    local trace whole
    indexable_traces 2 250000
    for trace in "${TRACES[@]}"; do
        whole=$(bytes_read topaje --jobs 1 --no-index "$trace" --from 99%)
        topaje "$trace" --index
        (($(bytes_read topaje --jobs 1 "$trace" --from 99%) < whole / 2)) || fail "$trace is still read"
        (($(cat "$trace"/*.index | wc -c) < $(du -sb "$trace" | cut -f 1) / 100)) || fail "$trace has a big index"
    done
}

test_shards_join_to_the_whole() {
    local trace options
    indexable_traces
    for trace in "${TRACES[@]}"; do
        topaje "$trace" --index --index-every 2000
        for options in --format=paje --format=csv --no-index --exclude=kernel --names=id; do
            topaje --no-index "$trace" "$options" >want
            [ -s want ]
            joined 4 "$trace" "$options" | cmp want
        done
    done
    prv t 1 1:1:1:1:1:0:10:1
    topaje t.prv >want
    has_states want
    joined 30 t.prv | cmp want
}

test_the_recipes_of_the_manual() {
    need parallel
    workload tau run 4 5000
    topaje run -O want.paje
    has_states want.paje
    sed -n '/^With GNU parallel/,/^As a Slurm/p' "$ROOT/docs/big-traces.md" | grep -E '^(topaje|parallel|cat) ' >recipe
    HOME=$PWD bash -e recipe
    gzip -dc run.paje.gz | cmp want.paje
    rm part*
    sed -n '/^#!\/bin\/sh/,/^topaje/p' "$ROOT/docs/big-traces.md" >job
    for task in $(seq 16); do SLURM_ARRAY_TASK_ID=$task sh job; done
    cat part??.paje.gz | gzip -dc | cmp want.paje
}

test_gzipped_input_has_an_index_too() {
    workload paraver run 4 5000
    gzip run/halo.prv
    topaje run --index --index-every 2000
    [ -s run/halo.prv.gz.index ]
    alike run --from=60%
    alike run
}

# ignored REASON OPTION...
ignored() {
    topaje --no-index --from=50% run "${@:2}" >want
    has_states want
    run 0 topaje --from=50% --strict run "${@:2}"
    cmp want out
    has err 'is not used: '"$1"
}

test_an_index_that_does_not_fit_is_ignored_with_a_word() {
    local index=run/halo.prv.index
    workload paraver run 4 5000
    topaje run --index --index-every 2000
    cp "$index" sound
    ignored 'it was made with other options' --calls
    printf '\1\2\3\4' | dd of="$index" bs=1 seek=$(($(wc -c <sound) / 2)) conv=notrunc status=none
    ignored 'it is damaged'
    head -c -1 sound >"$index"
    ignored 'it is damaged'
    { printf 'topaje index x' && tail -c +15 sound; } >"$index"
    ignored 'another version'
    : >"$index"
    ignored 'it is no index'
    ignored 'No such file' --index-file absent

    # The size and the time of change are as they were.
    cp sound "$index"
    cp -p run/halo.prv old.prv
    sed '$s/1:/2:/2' old.prv >run/halo.prv
    touch -r old.prv run/halo.prv
    topaje --no-index --from=50% run -i >want 2>/dev/null
    run 0 topaje --from=50% run -i
    cmp want out
    has err 'it is stale'
}

test_an_index_is_stale_when_a_rank_comes_or_goes() {
    workload tau run 4 2000
    topaje run --index --index-every 1
    mv run/tautrace.3.* .
    run 0 topaje run --from=50%
    has err 'it is stale'
    topaje run --from=50% --no-index | cmp out
}

test_where_the_index_goes() {
    workload tau run 2 2000
    chmod a-w run
    if [ ! -w run ]; then
        run 1 topaje run --index
        has err '--index-file puts the index elsewhere'
    fi
    topaje run --index --index-every 1 --index-file 'an index'
    chmod u+w run
    alike run --index-file 'an index' --from=50%
    cp run/events.0.edf kept
    run 2 topaje run --index --index-file run/events.0.edf
    cmp kept run/events.0.edf
    run 2 topaje run --index -O out.paje
    topaje run | run 2 paje2paje - --index
    has err 'a pipe cannot have an index'
}

test_a_pattern_may_name_the_index_with_the_trace() {
    local format
    for format in tau paraver rastro; do
        workload "$format" "$format" 2 200
        topaje "$format"/* >want
        has_states want
        topaje "$format" --index
        topaje "$format"/* --index
        topaje "$format"/* | cmp want
    done
}

test_damage_is_told_with_an_index_too() {
    workload tau run 2 20000
    truncate -s 240005 run/tautrace.1.*
    run 1 topaje run --no-index
    mv out want
    mv err want.err
    run 1 topaje run --index --index-every 1
    run 0 topaje run --index --index-every 1 --ignore-errors
    run 1 topaje run --jobs 4
    cmp want out
    diff want.err err
}

test_wrong_shards() {
    workload tau run 2 100
    local options
    for options in --shard=0/2 --shard=3/2 '--shard=1/2 --from=1' '--shard=1/2 --analyse' '--shard=1/2 --format=html' \
        '--shard=1/2 -O a.paje -O b.csv'; do
        # shellcheck disable=SC2086
        run 2 topaje run $options
        has err shard
    done
}
