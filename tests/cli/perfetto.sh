# shellcheck shell=bash
# tables.sh compares the Perfetto output of all fixtures with their CSV.

# perfetto ARGUMENT...: converts with status 0, and leaves what Perfetto would hold in ./rows.
perfetto() {
    need /usr/bin/python3
    run 0 topaje "$@" -O t.pftrace
    /usr/bin/python3 "$ROOT/tests/support/pftrace.py" t.pftrace >rows
}

# The names of the two slices of the flows, with their counts.
flow_names() {
    awk -F '|' '$1 == "Flow" { print $3 ">" $7 }' rows | sort | uniq -c | xargs
}

# state TASK START END VALUE, message FROM TIME TO TIME [SIZE]: lines of Paraver, with the states below.
state() { echo "1:$1:1:$1:1:$2:$3:$4"; }
message() { echo "3:$1:1:$1:1:$2:$2:$3:1:$3:1:$4:$4:${5:-8}:7"; }
name_states() { printf '%s\n' STATES '1 work' '2 MPI_Send' '3 MPI_Recv' '4 MPI_Irecv' >t.pcf; }

test_flows_join_the_calls_of_each_format() {
    local format
    for format in tau otf2 otf rastro; do
        workload "$format" "$format" 3 200
        perfetto "$format" --normalize-mpi
        same '60 MPI_Send>MPI_Recv' "$(flow_names)"
    done
    perfetto tau --normalize-mpi --min-duration 1ns
    same '60 MPI_Send>MPI_Recv' "$(flow_names)"
    perfetto tau --flow-instants
    same '60 PTP>PTP' "$(flow_names)"
    perfetto tau --exclude Recv --normalize-mpi
    same '60 MPI_Send>PTP' "$(flow_names)"
}

test_flows_at_the_edges_of_states() {
    prv t 2 "$(state 1 0 10 1)" "$(state 2 0 20 3)" "$(state 1 10 30 2)" \
        "$(message 1 10 2 20 200)" "$(message 1 15 2 20 300)" "$(state 2 20 40 4)" \
        "$(message 1 35 2 45)" "$(state 1 50 60 2)" "$(state 2 48 50 3)" "$(message 1 50 2 50)" "$(message 1 55 2 49)"
    name_states
    perfetto t.prv
    diff - <(grep '^Flow' rows) <<'END'
Flow|rank0|MPI_Send|10|30|rank1|MPI_Recv|0|20
Flow|rank0|MPI_Send|10|30|rank1|MPI_Recv|0|20
Flow|rank0|PTP|35|None|rank1|PTP|45|None
Flow|rank0|PTP|50|None|rank1|MPI_Recv|48|50
END
    has rows 'Slice|rank0|MPI_Send|10|30|0|PTP.size=200|PTP.tag=7|PTP_2.size=300|PTP_2.tag=7'
    has err 'links that end before they start: 1; Perfetto'
    has err 'try --fix-clocks'
    perfetto t.prv --basic
    lacks rows size=
}

# Rank 0 has 2000 other states before the receive. The idle ranks make what each track holds small.
long_flight() {
    {
        state 1 0 5 1 && state 1 5 6 "$1" && state 2 0 3000 3 && message 1 5 2 3000
        awk 'BEGIN { for (i = 6; i < 2006; i++) print "1:1:1:1:1:" i ":" i + 1 ":1" }' | awk '1; END { for (i = 0; i < 9000; i++) print "2:1:1:1:1:2500:1:" i }'
    } | piped_prv 1000
    name_states
}

test_a_send_is_held_until_its_message_arrives() {
    long_flight 2
    perfetto t.prv
    has rows 'Flow|rank000|MPI_Send|5|6|rank001|MPI_Recv|0|3000'
    same 2003 "$(count '^Slice.*\|0(\||$)')"
    lacks err Perfetto
    long_flight 1
    perfetto t.prv
    has rows 'Flow|rank000|PTP|5|None|rank001|MPI_Recv|0|3000'
    has err 'note: ends of links that came long after their states: 1;'
}

test_links_behind_an_open_request_find_their_calls() {
    need /usr/bin/python3
    FLAW=stuck workload rastro run 1024 300
    run 0 topaje run -O t.pftrace
    lacks err Perfetto
    # Only the instant of a link is named PTP, and the name is written only once it is used: here, for arguments.
    same 1 "$(grep -ao PTP t.pftrace | wc -l)"
    run 0 topaje run --jobs 1 -O one.pftrace.gz
    topaje -q run --jobs 3 -O three.pftrace.gz
    cmp one.pftrace.gz three.pftrace.gz
    # Like older versions of Perfetto, this reads only one gzip member.
    /usr/bin/python3 -c 'import sys, zlib; sys.stdout.buffer.write(zlib.decompress(sys.stdin.buffer.read(), 31))' <one.pftrace.gz | cmp t.pftrace
}

test_ranks_are_in_order_inside_their_hosts() {
    workload tau run 11 10
    printf '%s\n' b:10 a:1 >hosts
    perfetto run --hostfile hosts
    same "|root root|b $(echo 'b|rank0'{0..9}) root|a a|rank10" "$(grep ^Track rows | sort -t '|' -k 2,2n | cut -d '|' -f 3,4 | xargs)"
}

# The counter does not run from 400 to 800 ns.
test_amounts_lie_over_their_intervals_with_their_rates() {
    values() { grep -F "Counter|rank0 PAPI_TOT_CYC$1|" rows | cut -d'|' -f3,4 | sed 's/\.0$//' | sort -s -n | xargs; }
    prv t 1 2:1:1:1:1:{0:42000059:7,100:42000059:200,400:42000059:9000,800:41999999:1:42000059:0,1000:42000059:500}
    printf 'EVENT_TYPE\n7 42000059 PAPI_TOT_CYC\n' >t.pcf
    perfetto t.prv
    same '0|7 0|200 100|9000 400|0 800|500 1000|0' "$(values '')"
    same '0|2000000000 100|30000000000 400|0 800|2500000000 1000|0' "$(values ' per second')"
    perfetto t.prv --from 250ns --to 500ns
    same '250|9000 400|0' "$(values '')"
    same '250|30000000000 400|0' "$(values ' per second')"
}

test_counters_instants_and_attributes() {
    prv t 1 2:1:1:1:1:0:1:18446744073709551615 2:1:1:1:1:9:1:5
    printf 'EVENT_TYPE\n0 1 Level\n' >t.pcf
    perfetto t.prv
    same 'Counter|rank0 Level|0|1.8446744073709552e+19 Counter|rank0 Level|9|5' "$(grep ^Counter rows | xargs)"
    perfetto "$FIXTURES/rastro/generic-all-fields"
    [ "$(count '^Instant.*\|Fields=.')" -gt 3 ]
    perfetto "$FIXTURES/otf2/untied-tasks-rma"
    [ "$(count '^Slice.*\|task=[0-9]+_[0-9]+')" -gt 3 ]
}

test_deep_states_go_on_in_another_track() {
    { small_paje '7 0 a W 0 rank0' && seq -f '1 %g a S f' 260 && seq -f '2 %g a S' 301 559 && echo '4 560 a S 9'; } >t.paje
    perfetto t.paje
    same '250 rank0 10 STATE from depth 250' "$(grep ^Slice rows | cut -d '|' -f 2 | uniq -c | xargs)"
    has rows 'Slice|rank0|f|1000000000|560000000000|0|Job=9'
}
