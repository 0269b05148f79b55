# shellcheck shell=bash
HALO=$FIXTURES/paraver/extrae-hybrid-halo

# states: "TYPE:NAME START-END" in nanoseconds, from ./rows.
states() {
    awk -F ', ' '$1 == "State" { printf "%s:%s %.0f-%.0f\n", $3, $8, $4 * 1e9, $5 * 1e9 }' rows | sort | paste -sd,
}

# The totals were computed from the records by another program.
test_real_traces_give_their_totals() {
    need vite
    local trace totals
    while read -r trace totals; do
        run 0 paraver2paje "$FIXTURES/paraver/$trace"
        valid out
        vite_accepts out
        same "$trace $totals" "$trace $(count '^State, .*, STATE, ') $(sum 6 '^State, .*, STATE, ') $(count ', PTP, ') $(count '^State, [^,]*, MPI, ')"
    done <<'END'
extrae-burst 63 0.259185 0 6
extrae-hybrid-halo 1351 20.106596 52 252
ovni-threads 0 0.000000 0 30
END
    rows paraver2paje "$FIXTURES/paraver/ovni-threads"
    golden paraver-ovni.rows rows
}

test_every_way_to_name_the_input() {
    paraver2paje -q --names=trace "$HALO/halo.prv" >want
    gzip <"$HALO/halo.prv" >'a.b+c.prv.gz'
    cp "$HALO/halo.pcf" a.b+c.pcf
    cp "$HALO/halo.row" a.b+c.row
    paraver2paje -q --names=trace a.b+c.prv.gz | cmp want
    paraver2paje -q --names=trace . | cmp want
    gzip <"$HALO/halo.prv" | paraver2paje -q --names=trace a.b+c.row - a.b+c.pcf | cmp want
    has want '"THREAD 1.4.2"'
    has want 'Running "0 0 1"'
}

test_without_labels_the_numbering_is_extraes() {
    run 0 paraver2paje - <"$HALO/halo.prv"
    has err 'no .pcf file'
    dump out >rows
    grep -E '^State, [^,]*, (MPI|STATE), ' rows >assumed
    rows paraver2paje "$HALO"
    grep -E '^State, [^,]*, (MPI|STATE), ' rows | diff assumed -
}

test_every_header_form() {
    local header want
    echo STATES >t.pcf
    while read -r want header; do
        printf '%s\n' "$header" 1:0:1:1:1:0:5:1 >t.prv
        rows paraver2paje --group=host t.prv
        same "$want" "$(columns State 6),$(columns Container 3,7 | grep -E 'HOST|PROCESS' | cut -d, -f2 | paste -sd,)"
    done <<'END'
0.000005000,node2,rank0 #Paraver (26/01/04 at 16:35):260199:4:1:1(1:2),8
0.005000000,unknown,rank0,rank0.1 #PARAVER (x):00000000000000000009_ms:0:1:1:(2:1)
0.000005000,node1,app2.rank0,rank0 #Paraver (1:2):1.5_us:2(4,4):2:1(1:1),1(1:1),0
0.000000005,node1,app2.rank0,rank0 #Paraver (1:2):1_ns:1(4):2:1(1:1):1(1:1)
END
    echo 'new format' >t.prv
    run 1 paraver2paje t.prv
    has err '"new format" is not supported'
    echo '#Paraver (1:2):1_ns:1(4):2:1(1:1)' >t.prv
    run 1 paraver2paje t.prv
    has err 't.prv: line 1: the header lacks TASKS'
}

test_message_runs_from_logical_send_to_the_later_receive() {
    prv t 2 1:1:1:1:1:0:90:1 3:1:1:1:1:10:20:2:1:2:1:5:30:8:1 3:1:1:1:1:11:21:2:1:2:1:50:40:5000000000:2 \
        3:1:1:2:1:70:75:2:1:1:1:60:61:0:3
    rows paraver2paje t.prv
    same '0.000000010,0.000000030,8,1 0.000000011,0.000000050,5000000000,2 0.000000070,0.000000061,0,3' \
        "$(columns Link 4,5,11,12 | xargs)"
    has err 'received before they were sent: 1'
}

test_odd_states() {
    prv t 1 1:1:1:1:1:0:20:1 1:1:1:1:1:10:30:2 1:1:1:1:1:40:35:1 1:1:1:1:1:50:-1:3 2:1:1:1:1:80:7:1 1:1:1:1:2:5:6:1
    rows paraver2paje t.prv
    same 'STATE:State 1 0-10,STATE:State 1 5-6,STATE:State 2 10-30,STATE:State 3 50-80' "$(states)"
    has err 'states that overlap the next: 1'
    has err 'no later than they begin: 1'
    has err 'threads that the header lacks: 1'
}

test_values_of_64_bits_and_lines_of_any_length() {
    prv t 1 2:1:1:1:1:0:42000000:18446744073709551615:42000001:-9223372036854775808:9:12345 \
        "2:1:1:1:1:5$(seq 100000 | sed 's/^/:70000001:/' | tr -d '\n')"
    printf 'EVENT_TYPE\n0 9 Power\nPRECISION 2\n' >t.pcf
    run 0 paraver2paje --format=csv t.prv
    has out ', 18446744073709551615.000000000'
    has out ', -9223372036854775808.000000000'
    has out 'Power, 0.000000000, 0.000000005, 0.000000005, 123.450000000'
    same 100000 "$(grep -c ^Event out)"
}

test_types_are_guessed_and_the_guess_can_be_overridden() {
    prv t 1 2:1:1:1:1:0:1:1:2:1:3:5 2:1:1:1:1:10:1:2:2:2:3:0 2:1:1:1:1:20:1:0:2:0 2:1:1:1:1:30:1:0:70000001:4
    printf 'EVENT_TYPE\n0 1 N\n0 2 F\nVALUES\n1 a\n2 b\nEVENT_TYPE\n0 3 Step\n' >t.pcf
    rows paraver2paje t.prv
    same 'F:a 0-10,F:b 10-20,N:a 0-30,N:b 10-20' "$(states)"
    same '2 1' "$(count ^Variable) $(count ^Event)"
    rows paraver2paje --flat-type 1,3 --nested-type 2 --counter-type 70000001 t.prv
    same 'F:a 0-30,F:b 10-20,N:a 0-10,N:b 10-20,Step:5 0-10' "$(states)"
    same '1 0' "$(count ^Variable) $(count ^Event)"
    rows paraver2paje --events 2-3 t.prv
    same 'F:a 0-10,F:b 10-20' "$(states)"
    run 0 paraver2paje --list-events t.prv
    same 'TYPE CLASS COUNT LABEL 1 nested 4 N 2 flat 3 F 3 counter 2 Step 70000001 instant 1 Event 70000001' "$(xargs <out)"
    (head -n 1 t.prv && tail -n +2 t.prv | tac) | paraver2paje --list-events - t.pcf | diff out -
}

test_calls_nest_on_one_stack() {
    rows paraver2paje "$HALO"
    local calls running
    calls=$(sum 6 '^State, [^,]*, (MPI|User function|[^,]*(OMP|OpenMP)[^,]*), ' 9) running=$(sum 6 ', STATE, .*, Running$' 9)
    rows paraver2paje --calls "$HALO"
    same "$calls" "$(sum 6 '^State, [^,]*, STATE, ' 9)"
    same "$running" "$(sum 6 ', Thread state, .*, Running$' 9)"
    same '0 REGION (open),1 main._omp_fn.0,2 Join (w wait)' "$(grep -E '^State, rank0, STATE, .*, (REGION|main._omp|Join)' rows |
        awk -F ', ' '{ print $7 + 0, $8 }' | sort -u | paste -sd,)"
}

# One line a time and thread, so that any order means the same.
test_any_order_gives_the_same_rows() {
    workload paraver . 4 90000
    paraver2paje --format=csv halo.prv | cut -d, -f1-9 | sort | md5sum >want
    (head -n 1 halo.prv && tail -n +2 halo.prv | tac) >reversed.prv
    (head -n 1 halo.prv && tail -n +2 halo.prv | sort -s -t: -k1,1r) >by-kind.prv
    (head -n 1 halo.prv && tail -n +2 halo.prv | awk 'NR % 1000 == 0 { late = late $0 "\n"; next } 1; END { printf "%s", late }') >stragglers.prv
    local order
    for order in reversed by-kind stragglers; do
        gzip -1 <"$order.prv" | paraver2paje --format=csv - halo.pcf | cut -d, -f1-9 | sort | md5sum | cmp want
    done
    TMPDIR=/nonexistent run 0 paraver2paje -d halo.prv
    TMPDIR=/nonexistent run 1 paraver2paje -d reversed.prv halo.pcf
    has err 'set TMPDIR'
}

test_malformed_line_is_damage_with_its_number() {
    local line cause
    while IFS='|' read -r line cause; do
        prv t 1 1:1:1:1:1:0:5:1 '' '# comment' "$line" 1:1:1:1:1:20:25:1
        run 1 paraver2paje t.prv
        has err "t.prv: line 5: field $cause"
        valid out
        same 'STATE:State 1 0-5,STATE:State 1 20-25' "$(states)"
    done <<'END'
1:1:1:1:1:5:9|8 is missing
1:1:1:1:1:5:9:1:1|9 is one too many
1:1:1:1:1:5:9:1x|8 is not a whole number
1:1:1:1:1::9:1|6 is not a whole number
2:1:1:1:1:-5:1:1|6 is not a time
2:1:1:0:1:5:1:1|4 is not an application, task or thread
2:1:1:1:1:5:1:18446744073709551616|8 is not a whole number
3:1:1:1:1:5:5:1:1:1:1:6:6:8|15 is missing
7:1:1:1:1:5:9:1|1 is not a kind of record
END
}

test_cutter_and_filter_file_equals_the_options() {
    cat >cut.xml <<'END'
<?xml version="1.0"?>
<config>
  <cutter>
    <tasks>1-2</tasks> <by_time>0</by_time> <original_time>0</original_time> <break_states>1</break_states>
    <minimum_time_percentage>70</minimum_time_percentage> <maximum_time_percentage>90</maximum_time_percentage>
  </cutter>
  <filter>
    <discard_states>0</discard_states> <states>All</states> <types><type>50000001-50000005</type></types>
  </filter>
  <software_counters/>
</config>
END
    run 0 paraver2paje --config cut.xml "$HALO"
    has err 'not applied (<software_counters>): 1'
    paraver2paje -q --ranks 0-1 --from 70% --to 90% --rebase --events 50000001-50000005 "$HALO" | cmp out
    has out MPI_
}

test_filter_file_keeps_states_values_and_sizes() {
    prv t 2 1:1:1:1:1:100:120:1 2:1:1:1:1:100:50000001:1:7:3 2:1:1:1:1:115:50000001:2 1:1:1:1:1:120:122:1 \
        3:1:1:1:1:121:121:2:1:2:1:125:125:8:1 3:1:1:1:1:121:121:2:1:2:1:126:126:64:1 1:1:1:1:1:122:130:2 \
        1:1:1:1:1:130:140:1 2:1:1:1:1:135:50000001:0 1:1:1:1:1:140:190:1
    printf 'STATES\n1 Running\n2 Other\n' >t.pcf
    cat >cut.xml <<'END'
<config><cutter><by_time>1</by_time><minimum_time>110</minimum_time><maximum_time>150</maximum_time>
<original_time>1</original_time><remove_first_states>1</remove_first_states><remove_last_states>1</remove_last_states></cutter>
<filter><states>Running<min_state_time>5</min_state_time></states><comms>64</comms>
<types use="discard"><type>50000001<value>2</value></type><type>7</type></types></filter></config>
END
    rows paraver2paje --config cut.xml t.prv
    same 'MPI:1 10-15,STATE:Running 30-40' "$(states)"
    same '64 0' "$(columns Link 11) $(count ^Variable)"
}

test_bad_configuration_is_refused_and_entities_are_not_read() {
    echo 1 >tasks.txt
    echo '<!DOCTYPE config [<!ENTITY t SYSTEM "tasks.txt">]><config><cutter><tasks>&t;</tasks></cutter></config>' >c.xml
    run 1 paraver2paje --config c.xml "$HALO"
    has err 'c.xml: line 1: <tasks>: expected plain text, not an entity'
    printf '\n<config>\n<cutter>\n</config>' >c.xml
    run 1 paraver2paje --config c.xml "$HALO"
    has err 'c.xml: line 4: '
    same '' "$(cat out)"
}

test_configuration_is_not_misread() {
    prv t 1 1:1:1:1:1:0:100:1
    printf 'STATES\n1 Running\n' >t.pcf
    echo '<config><cutter><minimum_time>10</minimum_time><maximum_time>40</maximum_time></cutter></config>' >c.xml
    rows paraver2paje --config c.xml t.prv
    same 0.000000030 "$(sum 6 ^State 9)"
    echo '<config><filter><states>Running, running</states></filter></config>' >c.xml
    run 0 paraver2paje --config c.xml t.prv
    same 'states of the configuration that the .pcf lacks (running)' "$(cut -d : -f 4 err | cut -c 2-)"
    echo '<config><filter><types use="Discard"><type>1</type></types></filter></config>' >c.xml
    run 1 paraver2paje --config c.xml t.prv
    has err 'expected use="keep" or use="discard"'
}

test_lines_that_end_in_cr_alone_are_named() {
    prv t 1 1:1:1:1:1:0:100:1
    tr '\n' '\r' <t.prv >mac.prv
    run 1 paraver2paje mac.prv t.pcf
    has err 'mac.prv: line 1: the lines end in CR alone'
}

test_configuration_means_what_it_does_to_paraver() {
    local config want
    printf '%s\n' '#Paraver (1:2):9:1(1):1:1(1:1)' 1:1:1:1:1:0:4:1 1:1:1:1:1:4:9:2 >t.prv # In microseconds.
    printf 'STATES\n1 Running\n2 Other\n' >t.pcf
    while IFS='|' read -r config want; do
        echo "<config>$config</config>" >c.xml
        rows paraver2paje --strict --config c.xml t.prv
        same "$want" "$(states)"
    done <<'END'
<cutter><by_time>1</by_time><minimum_time>5</minimum_time><maximum_time>7</maximum_time></cutter>|STATE:Other 5000-7000
<cutter><minimum_time>5</minimum_time><maximum_time>7</maximum_time><original_time>0</original_time></cutter>|STATE:Other 0-2000
<filter><states>All<min_state_time>5</min_state_time></states></filter>|STATE:Other 4000-9000
<filter><states> </states></filter>|STATE:Running 0-4000
<filter><states>Other,All</states></filter>|STATE:Other 4000-9000,STATE:Running 0-4000
END
}

test_types_of_extrae_5() {
    prv t 1 2:1:1:1:1:0:60002:1:60012:1:60013:1:40000013:1:40000059:1 2:1:1:1:1:10:60002:2:60005:1 2:1:1:1:1:15:60005:2 \
        2:1:1:1:1:20:60005:0:60002:0 2:1:1:1:1:30:60012:0:60002:0
    { echo EVENT_TYPE && printf '0 %s T\n' 60002 60005 60012 60013 40000013 40000059 && printf 'VALUES\n1 a\n2 b\n'; } >t.pcf
    rows paraver2paje --strict --calls t.prv
    same 'STATE:a 0-30,STATE:a 0-30,STATE:a 10-15,STATE:b 10-20,STATE:b 15-20' "$(states)"
    same 3 "$(count ^Event)"
}

test_sound_traces_are_strict_and_a_killed_run_is_not() {
    local option
    for option in --jobs=1 --calls; do
        rows paraver2paje --strict "$option" "$HALO"
        same '' "$(cat err)"
    done
    prv t 1 2:1:1:1:1:0:40000001:1:40000012:1:40000018:1:60000020:1 1:1:1:1:1:5:5:1 4:1:1:1:1:7:91:0:32:1:0 2:1:1:1:1:9:40000001:0
    rows paraver2paje --strict t.prv
    has err '(obsolete collectives, record 4): 1'
    has err '(states of no length): 1'
    sed -i '$s/40000001:0/50000001:1/' t.prv
    run 1 paraver2paje --strict t.prv
    has err 'states open at the end: 2;'
}

test_last_line_with_no_end_is_named() {
    prv t 1 1:1:1:1:1:0:9:1 2:1:1:1:1:5:42000050:4640
    truncate -s -2 t.prv
    rows paraver2paje t.prv
    has err 'last lines with no line end (t.prv): 1'
    same 464 "$(columns Variable 7 | cut -d. -f1)"
}

test_names_that_cannot_be_read_are_named() {
    prv t 1 1:1:1:1:1:0:9:1
    printf '\r\n' >t.pcf
    run 0 paraver2paje t.prv
    has err 'empty .pcf files (t.pcf): 1'
    printf '%s\n' DEFAULT_OPTIONS 'LEVEL THREAD' '# Comment' STATES '1 Running' $'2\xc2\xa0Other' 3 STATES_COLOR '1 {1,2}' \
        EVENT_TYPE '0 x y' >t.pcf
    printf '%s\n' 'LEVEL THREAD SIZE 1' main '' '# Comment' 'LEVEL NODE' host >t.row
    rows paraver2paje t.prv
    has err 'lines that are not understood (t.pcf, first at line 6): 3'
    has err 'lines that are not understood (t.row, first at line 5): 2'
    same 'STATE:Running 0-9' "$(states)"
}

test_long_line_is_handed_on_in_pieces() {
    prv t 1 "2:1:1:1:1:5$(seq 5000 | sed 's/^/:70000001:/' | tr -d '\n'):7" "2:1:1:0:1:5$(seq 5000 | sed 's/^/:7:/' | tr -d '\n')"
    run 1 paraver2paje --format=csv t.prv
    has err 'line 2: field 10008 is missing'
    same 1 "$(grep -c 'line 3: field 4 ' err)"
    same "$(seq 5000)" "$(awk -F ', ' '$1 == "Event" { print $5 }' out)"
}

# More than 2^17 are in flight at once, so both readings must agree on which to sort aside.
test_every_message_is_kept_when_many_are_in_flight() {
    awk 'BEGIN { for (i = 0; i < 210000; i++) printf "3:1:1:1:1:%d:%d:2:1:2:1:%d:%d:8:%d\n", i, i, i, i + (i % 9 ? 160000 : 7), i }' |
        piped_prv 2
    paraver2paje --format=csv t.prv >out
    same '210000 22049895000' "$(awk -F ', ' '$1 == "Link" { count++; tags += $12 } END { printf "%d %.0f", count, tags }' out)"
}

test_a_precision_past_its_limit_is_told() {
    prv t 1 2:1:1:1:1:0:9:12345
    printf 'EVENT_TYPE\n0 9 Power\nPRECISION 22\n' >t.pcf
    run 0 paraver2paje --strict t.prv
    sed -i s/22/23/ t.pcf
    run 1 paraver2paje --strict t.prv
    has err t.pcf
}
