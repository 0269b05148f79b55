# shellcheck shell=bash
# Reading Paje. The options of topaje-dump are in dump.sh.

# dumped [OPTION]...: the rows of t.paje with one decimal and no containers, joined by bars. Leaves all in ./rows.
dumped() {
    run "${STATUS:-0}" topaje-dump -u -l 1 "$@" t.paje
    sort out >rows
    { grep -av '^Container' rows || true; } | sed 's/, /,/g' | paste -sd'|'
}

test_our_own_paje_keeps_its_rows_over_all_fixtures() {
    local trace tried=0
    for trace in "$FIXTURES"/tau/*/*merged "$FIXTURES"/{otf,otf2,paraver,rastro}/*/; do
        topaje -qi "$trace" -O first.paje 2>err || continue
        topaje -q first.paje -O again.paje
        dump first.paje >want
        dump again.paje | diff want - >&2 || fail "$trace, written again"
        topaje-dump -u -l 9 first.paje 2>err | sort >got
        diff <(grep -av '^Variable' want) <(grep -av '^Variable' got) >&2 || fail "$trace, dumped"
        topaje-dump --ignore-errors -u -l 9 "$trace" 2>err | sort | diff got - >&2 || fail "$trace, dumped directly"
        tried=$((tried + 1))
    done
    [ "$tried" -gt 30 ]
}

# Those columns that Paje written by us keeps: a link gets our key, and a name no comma.
kept_columns() {
    sed -E 's/,([^ ])/;\1/g; s/, (com_[0-9]+|the key [0-9]+|0_0_[0-9]+)//' | sort
}

test_random_files_give_the_rows_of_pj_dump() {
    local seed
    for seed in {1..12}; do
        random_paje "$seed" $((seed > 2 ? 300 : 6000)) >t.paje
        dump t.paje >want
        run 0 topaje-dump --strict -u -l 9 t.paje
        sort out | diff want - >&2 || fail "seed $seed"
        diff <(pj_dump t.paje | sort) <(topaje-dump t.paje | sort) >&2 || fail "seed $seed, with six decimals"
        random_paje "$seed" $((seed > 2 ? 300 : 6000)) -v shuffle=1 >shuffled.paje
        run 0 topaje-dump -u -l 9 shuffled.paje
        has err 'they are sorted by time'
        sort out | diff want - >&2 || fail "seed $seed, shuffled"
        topaje -q shuffled.paje -O again.paje
        valid again.paje
        diff <(kept_columns <want) <(kept_columns <rows) >&2 || fail "seed $seed, written again"
        diff <(topaje -q --format csv t.paje | sed "s/, '/, /g" | grep -v ^Var | sort) <(grep -v ^Var rows) >&2 || fail "seed $seed, as CSV"
    done
}

test_vite_takes_what_is_written_again() {
    need vite
    random_paje 5 300 -v shuffle=1 | topaje -q - -O again.paje
    vite_accepts again.paje
}

test_a_trace_from_smpirun() {
    need smpicc smpirun
    smpicc -O0 -o ring "$ROOT/tests/otf2/programs/ring.c"
    printf '%s\n' "<?xml version='1.0'?>" '<!DOCTYPE platform SYSTEM "https://simgrid.org/simgrid.dtd">' \
        '<platform version="4.1"><cluster id="c" prefix="node" suffix="" radical="0-3" speed="1Gf" bw="1GBps" lat="50us"/></platform>' >cluster.xml
    smpirun -np 4 -platform cluster.xml -trace -trace-file t.trace --cfg=tracing/smpi/display-sizes:yes ./ring >log 2>&1
    dump t.trace >want
    run 0 topaje-dump -u -l 9 t.trace
    # pj_dump prints only one of the states that start at the very end.
    diff <(grep -v Finalize want) <(grep -v Finalize out | sort)
    rows topaje --ranks 1-2 --only-mpi t.trace
    same 'rank-1 rank-2' "$(columns State 2 | uniq | xargs)"
    same rank-1,rank-2 "$(columns Link 8,9 | uniq)"
    run 0 topaje --format summary --analyse t.trace
    has out ' in 4 ranks'
    lacks out 'has no MPI calls'
}

# summary OPTION...: up to its notes, and with no trace of how many decimals the format has.
summary() {
    topaje -q --format summary "$@" | sed -E '/^(Flaws|Notes|Collectives)/,$d; s/(\.[0-9]{6})00[01]\b/\1/g; s/ +/ /g'
}

test_our_ranks_threads_and_sizes_are_known_again() {
    local trace
    for trace in "$FIXTURES"/tau/{mpi-threads/unmerged,opencl/merged,metrics-flush/merged}; do
        topaje -q "$trace" -O t.paje
        summary "$trace" >want
        has want ' rank'
        summary t.paje | diff want - >&2 || fail "$trace"
        diff <(topaje -q --format csv --ranks 0-1 "$trace" | grep -E '^(State|Link)' | cut -d, -f 1-9 | sort) \
            <(topaje -q --format csv --ranks 0-1 t.paje | grep -E '^(State|Link)' | cut -d, -f 1-9 | sort)
    done
}

test_an_index_gives_the_same_bytes() {
    local options
    random_paje 7 30000 >t.paje
    grep -m 50 -E '^12\s' t.paje >late
    cat late >>t.paje
    topaje -q --index --index-every 3000 t.paje
    for options in '--jobs 3' '--from 40% --to 60%' '--from 90%'; do
        # shellcheck disable=SC2086
        topaje -q --no-index $options t.paje >want && topaje -q $options t.paje | cmp want
        has_states want
    done
    diff <(topaje-dump --from 50% t.paje 2>err) <(topaje-dump --from 50% --no-index t.paje 2>err)
}

test_clocks_are_fixed() {
    topaje -q "$FIXTURES/rastro/skew-sync" -O skewed.paje
    run 0 topaje skewed.paje
    has err 'messages received before they were sent'
    rows topaje --fix-clocks skewed.paje
    [ "$(count '^Link')" -gt 0 ]
    same 0 "$(count '^Link, ([^,]*, ){4}-')"
}

test_no_ranks_is_said() {
    paje 'from 2 n L a PTP k' 'to 1 n L b PTP k'
    run 2 topaje --ranks 0 t.paje
    has err 'this trace has no ranks; choose by name, with --containers'
    run 0 topaje --fix-clocks --analyse t.paje
    has err '--fix-clocks changes nothing'
}

test_a_container_ends_with_its_ancestor_wherever_that_is_said() {
    paje 'in 1 a S run' 'is 2 b V 3' 'in 6 a S late' 'from 7 n L a x k' 'to 8 n L b x k' 'at 4 b E before' 'end 4 N n' 'at 4 b E after'
    same 'Event,right,Mark,4.0,before|State,left,Activity,1.0,4.0,3.0,0.0,run|Variable,right,load,2.0,4.0,2.0,3.0' "$(dumped)"
    has err "records after their container's end: 4"
    has rows 'Container, node, Worker, 0, 4, 4, left'
    has rows 'Container, 0, 0, 0, 8, 8, 0'
}

# The same records, in batches that are far apart, so that the late one is set aside before its container's end is known.
test_a_late_record_past_the_end_is_left_out() {
    paje 'at 9 b E first'
    { seq 5000 | sed 's/.*/set 9 b S x/' && echo 'at 5 a E late' && echo 'end 4 W a'; } >>t.paje
    dumped >/dev/null
    same first "$(columns Event 5)"
}

test_an_alias_is_free_again_after_its_container() {
    paje 'set 1 a S x' 'set 2 a S x' 'set 3 a S x' 'new 3 a W n refused' 'end 4 W a' 'new 5 a W n heir' 'set 6 a S x' 'at 7 left E gone'
    dumped >/dev/null
    same 'heir,6.0,7.0 left,1.0,2.0 left,2.0,3.0 left,3.0,4.0' "$(columns State 2,4,5 | xargs)"
    has err 'aliases defined twice, or after their use: 1'
}

test_an_id_may_be_defined_again() {
    paje 'in 1 a S x' 'in 2 a S x' '%EventDef PajeSetState in' '% Time date' '% Container string' '% Type string' '% Value string' \
        '%EndEventDef' 'in 3 a S x' 'end 4 N n'
    dumped >/dev/null
    same '1.0,3.0,0.0 2.0,3.0,1.0 3.0,4.0,0.0' "$(columns State 4,5,7 | xargs)"
}

test_keys_may_be_used_again() {
    paje 'from 1 n L a x 0_1' 'from 2 n L a x 0_1' 'to 3 n L b x 0_1' 'to 4 n L b y 0_1' 'from 5 n L a x lost'
    same 'Link,node,Transfer,1.0,3.0,2.0,x,left,right,0_1|Link,node,Transfer,2.0,4.0,2.0,x,left,right,0_1' "$(dumped)"
    has err 'links whose ends differ in value: 1'
    has err 'with only one end'
    paje 'from 1 n L a x 0_1' 'to 2 n L b x 0_1' 'from 3 n L a x 0_1' 'to 4 n L b x 0_1'
    rows topaje t.paje
    same '0_0_0 0_0_1' "$(columns Link 10 | xargs)"
}

test_fields_of_both_halves_come_in_the_order_of_the_file() {
    DEFINE='send StartLink Time Container Type StartContainer Value Key Size|got EndLink Time Container Type EndContainer Value Key Tag Line' \
        paje 'got 2 n L b x k end 99' 'send 1 n L a x k 64'
    same 'Link,node,Transfer,1.0,2.0,1.0,x,left,right,k,end,64' "$(dumped)"
    rows topaje t.paje
    same 64,end "$(columns Link 11-)"
}

test_what_lies_outside_the_hierarchy_is_kept() {
    paje 'new 0 c W a inner' 'in 1 n S x' 'in 1 0 S y' 'from 2 n L n x k' 'to 3 n L c x k'
    rows topaje t.paje
    has err "outside their type's place: 4"
    same '0,y node,x' "$(columns State 2,8 | xargs)"
    same node,inner "$(columns Link 8,9)"
}

test_two_types_of_one_name_keep_their_stacks() {
    local parent
    for parent in W N; do
        paje "states T $parent Activity" 'value v T y red' 'in 1 a S x' 'in 2 a T v' 'out 3 a S' 'out 4 a T'
        same 'State,left,Activity,1.0,3.0,2.0,0.0,x|State,left,Activity,2.0,4.0,2.0,0.0,y' "$(dumped)"
        rows topaje t.paje
        same '3.000000000,x 4.000000000,y' "$(columns State 5,8 | xargs)"
    done
}

test_old_field_names() {
    printf '%s\n' '%EventDef PajeDefineContainerType 1' '% NewType string' '% ContainerType string' '% NewName string' '%EndEventDef' \
        '%EventDef PajeCreateContainer 2' '% Time date' '% NewContainer string' '% NewContainerType string' '% Container string' \
        '% NewName string' '%EndEventDef' '%EventDef PajeDestroyContainer 3' '% Time date' '% EntityType string' '% Container string' \
        '%EndEventDef' '1 H 0 Host' '2 1 h H 0 one' '3 2 H h' >t.paje
    dumped --strict >/dev/null
    has rows 'Container, 0, Host, 1, 2, 1, one'
}

test_numbers_are_exact() {
    paje 'variables X W big red' 'is .5 a X 18446744073709551615' 'is 1. a X -9007199254740993' 'is 1.9465596e+01 a V 1e-3' 'add 20 a V .25' \
        'is 12345678.0000000015 a V inf' 'add 1e8 b V 2'
    run 0 topaje-dump -l 9 t.paje
    sort out >rows
    same '0.500000000,18446744073709551615.000000000 1.000000000,-9007199254740993.000000000 100000000.000000000,2.000000000 12345678.000000002,inf 19.465596000,0.001000000 20.000000000,0.251000000' \
        "$(columns Variable 4,7 | xargs)"
    has err 'variables changed before they are set: 1'
}

test_times_before_zero() {
    paje 'in -2 a S x' 'out 1 a S'
    same 'State,left,Activity,-2.0,1.0,3.0,0.0,x' "$(dumped)"
    rows topaje --strict t.paje
    has err 'times before 0'
    same 0.000000000,3.000000000 "$(columns State 4,5)"
    paje 'new -1 c W n early' 'in 1 c S x' 'out 2 c S'
    rows topaje t.paje
    same 1.000000000,2.000000000 "$(columns State 4,5)"
}

test_colours_are_kept() {
    paje 'value r S Run "0 1 0.2"' 'value d L data "0.4, 0, 1"' 'value m E stop "1 0 1"' 'in 1 a S r' 'is 1 a V 1' 'from 1 n L a d k' 'to 2 n L b d k' 'at 2 a E m'
    rows topaje t.paje
    has out 'Run "0 1 0.2"'
    has out 'data "0.4 0 1"'
    has out 'load "1 0 0"'
    has out 'stop "1 0 1"'
    same stop "$(columns Event 5)"
}

test_damage_names_its_line_and_cause() {
    local line cause
    while IFS='|' read -r line cause; do
        paje 'at 1 a E x' "$line" 'at 2 a E y'
        same 'Event,left,Mark,1.0,x|Event,left,Mark,2.0,y' "$(STATUS=1 dumped)"
        has err "t.paje: line $(($(wc -l <t.paje) - 1)): $cause"
    done <<'END'
up 1 a S x|no %EventDef has the id 'up'
in 1 z S x|no container 'z' has been created
in 1 a Z x|no type 'Z' has been defined
in 1 a V x|'V' is a type of variables
in 1,5 a S x|the time '1,5' is not a number
in 5e9 a S x|the time 5e9 is not within 4000000000 of 0
is 1 a V much|the value 'much' is not a number
in 1 a S|it has 3 of 4 fields
END
}

test_cut_and_scrambled_files() {
    local size
    random_paje 3 60 >whole.paje
    for size in 700 3300 3900 4442 5100; do
        head -c "$size" whole.paje >t.paje
        survives 1 topaje t.paje
        cp whole.paje t.paje
        "$BUILD/tests/scramble" $((size + 1)) t.paje
        survives 1 paje2paje t.paje
    done
    damage_was_noticed
}

test_fields_and_names_past_the_bounds_of_a_line() {
    local long
    long=$(printf %040000d 7)
    DEFINE="wide PushState Time Container Type Value $(echo F{1..30})" paje "wide 1 a S $long $(echo {1..30})" "wide 2 a S x $long $(echo {2..30})"
    dumped >/dev/null
    has rows ", $long, $(seq -s ', ' 30)"
    has rows ", x, $long, $(seq -s ', ' 2 30)"
    run 0 topaje t.paje
    has err 'records whose extra fields do not fit a line of Paje: 2'
    valid out
    DEFINE="wide PushState $(echo F{1..255})" paje
    run 1 topaje t.paje
    has err 'more than 254 fields, which is the limit'
}

test_any_way_in() {
    random_paje 4 100 >t.paje
    topaje t.paje >want
    has_states want
    gzip -c t.paje | topaje - | cmp want
    mkdir folder
    gzip -c t.paje >folder/paje.trace.gz
    topaje folder | cmp want
    cp t.paje no-suffix
    topaje no-suffix | cmp want
    run 2 paje2paje t.paje folder/paje.trace.gz
    has err 'are of two traces'
}
