# shellcheck shell=bash
# Files and lines from the traces of other tracers. libaky-sites.sh has libaky's own.

# sites REGEX TRACE [OPTION]...: "COUNT NAME,FUNCTION,FILE,LINE" for the states that match, with bars between.
sites() {
    rm -rf tables
    run 0 topaje --format tables -O tables "${@:2}"
    python3 - "$1" <<'END' | sort | uniq -c | sed 's/^ *//' | paste -sd '|'
import csv, re, sys
for row in csv.DictReader(open("tables/states.csv")):
    if re.search(sys.argv[1], row["name"]):
        print(row["name"], *(row.get(f"site_{part}", "") for part in ("function", "file", "line")), sep=",")
END
}

test_the_name_of_a_tau_timer_gives_its_file_and_line() {
    local trace
    trace=$(tau_trace pthreads-odd-names)
    [[ $(sites fib "$trace") =~ ^[0-9]+\ 'int fib(int) [{fib.cpp} {3,1}-{9,1}],,fib.cpp,3'$ ]] || fail "$(sites fib "$trace")"
    # Line 0 stands beside the path of a binary, which is no source file.
    same "" "$(sites PTHREAD "$trace" | tr '|' '\n' | grep -v ',,,$' || true)"
    sites fib "$trace" --basic >/dev/null
    lacks tables/states.csv site_file
}

test_a_region_of_otf2_gives_its_file_and_line() {
    same "" "$(sites '^<unknown' "$FIXTURES/otf2/lo2s-samples" | tr '|' '\n' | grep -v ',,,$' || true)"
    same 'handle_amd,,./elf/../sysdeps/x86/dl-get-cpu-features.c,321' \
        "$(sites '^handle_amd$' "$FIXTURES/otf2/lo2s-samples" | cut -d ' ' -f 2-)"
}

test_a_call_with_no_site_is_placed_by_the_region_around_it() {
    need jq
    cp -r "$FIXTURES/tau/mpi-p2p/merged" trace
    sed -i 's/"\.TAU application *"/"main [{src\/ring.c} {40,1}-{90,1}]"/' trace/*.edf
    run 0 topaje --analyse --format json trace
    valid_reports out
    same '{"function":"main","file":"src/ring.c","line":40,"of_region":true,"callers":[]}' \
        "$(query '[.analysis.waits[]?.by_site[]?.site] | unique | .[]')"
    same '"main [{src/ring.c} {40,1}-{90,1}]"' "$(query '[.analysis.waits[]?.by_caller[]?.name] | unique | .[]')"
    run 0 topaje --analyse --format summary trace
    has out " at main (from ring.c:40)"
}

# callers_pcf: labels as Extrae's releases write them.
callers_pcf() {
    printf '%s\n' EVENT_TYPE '9 50000001 MPI Point-to-point' VALUES '1 MPI_Send' '41 MPI_Sendrecv' '0 Outside MPI' '' \
        EVENT_TYPE '0 70000001 Caller at level 1' '0 70000002 Caller at level 2' VALUES '0 End' '1 Unresolved' \
        '2 _NOT_Found' '3 main' '4 __halo_M..exchange [__halo_MOD_do_exchange]' '' \
        EVENT_TYPE '0 80000001 Caller line at level 1' '0 80000002 Caller line at level 2' VALUES '0 End' \
        '1 0 (Unresolved)' '2 0 (_NOT_Found)' '3 12 (app.c, app)' '4 129 (halo.f90) [app]' '5 0 (app.c, app)' >t.pcf
}

test_the_callers_of_extrae_are_the_site_of_their_call() {
    prv t 2 2:1:1:1:1:10:50000001:1:70000001:4:80000001:4:70000002:3:80000002:3 2:1:1:1:1:20:50000001:0 \
        2:1:1:1:1:30:70000001:3:80000001:5:50000001:1 2:1:1:1:1:40:50000001:0 \
        2:1:1:1:1:50:50000001:1:70000001:1:80000001:1 2:1:1:1:1:60:50000001:0 \
        2:1:1:1:1:70:50000001:41 3:1:1:1:1:70:70:1:1:2:1:75:75:8:0 2:1:1:1:1:70:70000001:3:80000001:3 \
        2:1:1:1:1:80:50000001:0 \
        2:1:1:1:1:90:50000001:41 2:1:1:2:1:90:70000001:4:80000001:4 2:1:1:1:1:100:50000001:0
    callers_pcf
    same '1 MPI_Send,,,|1 MPI_Send,__halo_MOD_do_exchange,halo.f90,129|1 MPI_Send,main,app.c,|1 MPI_Sendrecv,,,|1 MPI_Sendrecv,main,app.c,12' \
        "$(sites MPI t.prv)"
    run 0 topaje --format folded t.prv
    has out 'main;__halo_MOD_do_exchange;MPI_Send 10'
}

test_callers_reach_their_call_across_batches_and_from_an_index() {
    awk 'BEGIN { for (i = 1; i <= 20000; i++) {
        t = 10 * i
        print "2:1:1:1:1:" t ":50000001:41"
        for (n = i % 3; n > 0; n--) print "3:1:1:1:1:" t ":" t ":1:1:2:1:" t + 2 ":" t + 2 ":8:0"
        print "2:1:1:1:1:" t ":70000001:3:80000001:3"
        print "2:1:1:1:1:" t + 5 ":50000001:0" } }' | piped_prv 2
    callers_pcf
    same '20000 MPI_Sendrecv,main,app.c,12' "$(sites MPI t.prv)"
    run 0 topaje --index --index-every 1000 t.prv
    same '9999 MPI_Sendrecv,main,app.c,12' "$(sites MPI t.prv --from 100007ns --no-index)"
    same '9999 MPI_Sendrecv,main,app.c,12' "$(sites MPI t.prv --from 100007ns)"
}

test_every_call_of_a_real_extrae_trace_has_its_site() {
    sites '^MPI_(Sendrecv|Allreduce|Waitall)$' "$FIXTURES/paraver/extrae-hybrid-halo" | tr '|' '\n' >found
    same 3 "$(cut -d ' ' -f 2 found | cut -d, -f 1 | sort -u | wc -l)"
    same "" "$(grep -v ',main,halo.c,[0-9]*$' found || true)"
}
