# shellcheck shell=bash
TOOLS=(tau2paje otf22paje otf2paje paraver2paje rst2paje)
P2P=$FIXTURES/tau/mpi-p2p/unmerged

test_help_usage_and_version() {
    local tool flag
    for tool in "${TOOLS[@]}" topaje; do
        for flag in --help -h '-?' --usage; do
            run 0 "$tool" "$flag"
            has out "Usage: $tool"
            has out --no-links
        done
        run 0 "$tool" --version
        has out "$tool (topaje) 0."
    done
}

test_wrong_usage_is_one_line_and_a_pointer() {
    local words cause
    while IFS='|' read -r words cause; do
        # shellcheck disable=SC2086
        run 2 tau2paje "$P2P" $words
        has err "$cause"
        same "Try 'tau2paje --help' for more." "$(tail -n +2 err)"
        same '' "$(cat out)"
    done <<'END'
--nonsense|unknown or ambiguous option --nonsense
-x|unknown option -x
--from|--from needs a value
--quiet=1|--quiet takes no value
--from 1,5|--from: expected seconds with a decimal point
--to 101%|a percentage from 0 to 100
--from 2 --to 1|before its start
--slice 0/4|K from 1 to N
--slice 1/4 --to 2|--slice cannot go with
--ranks 3-1|such as 0-3,8
--match (|regular expression
--format xml|expected paje, csv,
--format csv -m text|no place for a comment
--jobs 0|from 1
-r 0|ticks per second
-o out.paje|use -O
END
    run 2 tau2paje
    has err 'no input'
}

test_wrong_tool_names_the_right_one_and_topaje_runs_it() {
    local -A traces=([tau2paje]=$P2P [otf22paje]=$FIXTURES/otf2/tau-jacobi/traces.otf2
        [otf2paje]=$FIXTURES/otf/short/run.otf [paraver2paje]=$FIXTURES/paraver/extrae-burst/pipem.prv
        [rst2paje]=$FIXTURES/rastro/subcomm)
    local tool right
    for right in "${TOOLS[@]}"; do
        for tool in "${TOOLS[@]}"; do
            [ "$tool" != "$right" ] || continue
            run 2 "$tool" "${traces[$right]}"
            has err "use $right"
        done
        run 0 "$right" -m x.prv --to 50% "${traces[$right]}"
        topaje -qm x "${traces[$right]}" >/dev/null
        topaje -q -m x.prv --to 50% "${traces[$right]}" | cmp out
    done
    cp "${traces[paraver2paje]}" nameless
    paraver2paje -q nameless >want
    gzip <nameless | topaje -q - | cmp want
    topaje -q <(cat nameless) | cmp want
    echo words >text
    run 1 topaje text
    has err 'not a TAU, OTF2'
    run 1 topaje absent
    has err 'absent: No such file'
    run 2 topaje nameless "$P2P"
    has err 'different formats'
}

test_kinds_can_be_left_out_in_every_format() {
    local trace option kind
    for trace in "${SAMPLES[@]}"; do
        rows topaje "$trace"
        grep -v ^Container rows >all
        for option in no-states:State no-links:Link no-counters:Variable no-events:Event; do
            kind=${option#*:}
            rows topaje "--${option%:*}" "$trace"
            diff <(grep -v "^$kind" all | cut -d, -f1-4,7-) <(grep -v ^Container rows | cut -d, -f1-4,7-)
        done
        rows topaje --basic "$trace"
        same 0 "$(count '^Link(, [^,]*){10}|^State(, [^,]*){8}')"
        run 0 topaje --dummy "$trace"
        same '' "$(cat out)"
    done
}

test_only_and_normalized_mpi_calls() {
    rows tau2paje "$P2P"
    local calls
    calls=$(count '^State.*, MPI[_ ]')
    rows tau2paje -o -z "$P2P"
    same "$calls $calls" "$(count ^State) $(count '^State.*, MPI[_ ][A-Za-z_ ]*$')"
    rows paraver2paje -o "$FIXTURES/paraver/extrae-hybrid-halo"
    same MPI "$(columns State 3 | uniq)"
    same 4 "$(count ', TRACK, ')"
}

test_a_name_has_one_colour_in_every_tool() {
    tau2paje -z "$P2P" | grep -o ' MPI_Send .*' >want
    rst2paje -q "$FIXTURES/rastro/v1-messages" | grep -o ' MPI_Send .*' | cmp want
}

test_comments_cannot_become_events() {
    printf 'one, "two\r\n\r\n7 1 @0 @0\n' >notes
    run 0 tau2paje -m "it's first" -n notes "$P2P"
    same "1: it's first|2: one, 'two|3: 7 1 @0 @0" "$(grep -E '^15 .* "[0-9]+: ' out | cut -d'"' -f2 | paste -sd'|')"
    dump out | cmp <(tau2paje "$P2P" >plain && dump plain)
    run 1 tau2paje -n absent "$P2P"
    has err 'absent: No such file'
}

# tree: "PARENT/NAME" of each container but the root, from ./rows.
tree() {
    columns Container 2,7 | grep -v '^0,' | tr , / | xargs
}

test_grouping_and_names() {
    printf '%s\n' '#Paraver (1:2):9_ns:2(1,1):1:2(2:1,1:2)' 1:1:1:1:1:0:5:1 >t.prv
    printf '%s\n' 'LEVEL NODE SIZE 2' root n-2 'LEVEL THREAD SIZE 3' main worker main >t.row
    rows paraver2paje t.prv
    same 'root/task0 root/task1 task0/rank0 task0/rank0.1 task1/rank1' "$(tree)"
    rows paraver2paje --group=none --names=trace t.prv
    same 'root/main (rank0) root/main (rank1) root/worker' "$(tree)"
    rows paraver2paje --group=host --names=id t.prv
    same 'n-2/task1 root/n-2 root/root~ root~/task0 task0/t0 task0/t1 task1/t2' "$(tree)"
    prv one 1 1:1:1:1:1:0:5:1
    rows paraver2paje --group=process one.prv
    same 'root/task0 task0/rank0' "$(tree)"
}

test_hostfile_places_ranks_by_slots_or_by_name() {
    printf '%s\n' '#Paraver (1:2):9_ns:0:1:4(1:1,1:1,1:1,1:1)' 1:1:1:1:1:0:5:1 >t.prv
    printf '%s\n' 'a slots=2 # two' '' 10.0.0.1:1 >hosts
    rows paraver2paje --hostfile hosts t.prv
    same '10.0.0.1/rank2 a/rank0 a/rank1 a/rank3 root/10.0.0.1 root/a' "$(tree)"
    printf '%s\n' n-1:2 gpu07:2 >hosts
    rows paraver2paje --hostfile hosts t.prv
    same 'gpu07/rank2 gpu07/rank3 gpu07.group/gpu07 n/n-1 n-1/rank0 n-1/rank1 root/gpu07.group root/n' "$(tree)"
    printf '%s\n' other-1.far.org node-1.near.org >hosts
    rows tau2paje --hostfile hosts "$P2P"
    same node-1 "$(columns Container 2,3 | grep -E 'PROCESS$' | cut -d, -f1 | uniq)"
    echo 'a slots=many' >hosts
    run 1 tau2paje --hostfile hosts "$P2P"
    has err 'hosts: line 1: expected'
}

test_progress_shows_only_on_a_terminal() {
    need script
    workload tau run 2 1500000
    # The reader of the pipe waits, so that the run takes over a second however fast the machine is.
    script -qec 'tau2paje run | (sleep 1.2; cat >/dev/null)' shown >/dev/null
    has shown 'million events read'
    tau2paje run 2>err | (sleep 1.2 && cat >/dev/null)
    same '' "$(cat err)"
}

test_no_argument_is_dropped_in_silence() {
    local trace extra
    for trace in "${SAMPLES[@]}"; do
        run 2 topaje "$trace" out.paje
        has err 'put -O before it'
    done
    for extra in 3 typo/ tautrace.2.0.0.tcr absent.trc absent.edf; do
        run 1 topaje "$P2P" "$extra"
        has err "$extra: No such file"
    done
    run 1 topaje "$FIXTURES/paraver/extrae-burst" typo
    has err 'typo: No such file'
    echo notes >notes
    run 2 tau2paje "$P2P" notes
}

test_a_selection_that_keeps_nothing_says_so() {
    local options
    for options in --ranks=9 --match=nothing '-t --from 0.5 --to 0.6'; do
        # shellcheck disable=SC2086
        run 0 tau2paje $options "$P2P"
        has err 'the selection keeps no state'
    done
    run 0 tau2paje --ranks=3 --match=MPI --to=90% "$P2P"
    same '' "$(cat err)"
}

test_hostfile_dialects_are_read_or_refused() {
    local line
    prv t 3 1:1:1:1:1:0:5:1
    for line in a:2:ifhn=x 'a cpu=2' 'a count=2' 'a max-slots=2' 'a slots=2 max_slots=9 port=22'; do
        printf '%s\n' "$line" fe80::1 >hosts
        rows paraver2paje --hostfile hosts t.prv
        same 'a/rank0 a/rank1 fe80::1/rank2 root/a root/fe80::1' "$(tree)"
    done
    for line in 'a 2' 'a slots = 2' 'node[1-2]'; do
        echo "$line" >hosts
        run 1 paraver2paje --hostfile hosts t.prv
        has err 'hosts: line 1: expected'
    done
}

test_topaje_takes_the_inner_folder_of_an_archive() {
    topaje -q "$FIXTURES/otf2/communicators/coupled" >inner
    topaje -q "$FIXTURES/otf2/communicators" | cmp inner
    run 1 topaje "$FIXTURES/otf2"
    has err 'name the very folder'
}

test_messages_hold_nothing_that_steers_a_terminal() {
    run 1 topaje $'a\e[2J\xc2\x9b\xe2\x80\xae\xc3\xa9.prv'
    has err $'a?[2J?????\xc3\xa9.prv'
}
