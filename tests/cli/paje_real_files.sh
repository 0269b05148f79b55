# shellcheck shell=bash
# What StarPU, SimGrid and GTG put in their Paje files, and the unit of time.

# states [OPTION]...: the states of t.paje as container, start, end and name, joined by bars.
states() {
    run "${STATUS:-0}" topaje-dump -l "${DECIMALS:-1}" "$@" t.paje
    sort out >rows
    columns State 2,4,5,8 | paste -sd'|'
}

starpu() {
    paje 'boxes MPIP 0 "MPI Program"' 'boxes P MPIP "Program"' 'boxes Mn P "Memory Node"' 'states MS Mn "Memory Node State"' \
        'new 0 root MPIP 0 root' 'new 0 p P root program' 'new 0 m Mn p MEMNODE0' \
        'in 500.000001 m MS gemm' 'out 2000 m MS' 'in 2100 m MS trsm' 'out 2500 m MS'
}

test_starpu_counts_milliseconds_and_the_reports_seconds() {
    starpu
    run 0 topaje --strict --format json t.paje
    same 2.5 "$(query .span.seconds)"
    run 0 topaje --time-unit=s --format json t.paje
    same 2500 "$(query .span.seconds)"
    same 'MEMNODE0,2100.000000000,2500.000000000,trsm|MEMNODE0,500.000001000,2000.000000000,gemm' "$(DECIMALS=9 states)"
    has rows 'Container, program, Memory Node, 0, 2500, 2500, MEMNODE0'
    rows topaje t.paje --from 1 --to 2050ms
    same MEMNODE0,1000.000000000,2000.000000000 "$(columns State 2,4,5)"
    mv out cut.paje
    run 0 topaje --format json cut.paje
    same 2.05 "$(query .span.end)"
    rows topaje t.paje --min-duration 1
    same gemm "$(columns State 8)"
}

test_eztrace_counts_milliseconds_too() {
    paje 'boxes CT_Thread 0 Thread' 'states ST_Thread CT_Thread "Thread state"' 'new 0 t CT_Thread 0 "P#0_T#7"' \
        'in 500 t ST_Thread Working' 'out 2500 t ST_Thread'
    same 'P#0_T#7,500.0,2500.0,Working' "$(states)"
    topaje t.paje -O again.paje
    local file
    for file in t.paje again.paje; do
        run 0 topaje --strict --format json $file
        same 2.5 "$(query .span.seconds)"
    done
}

test_a_whole_starpu_file_is_as_complete_as_its_conversion() {
    starpu
    echo 'end 2500 Mn m' >>t.paje
    topaje t.paje -O again.paje
    has again.paje PajeDestroyContainer
    run 0 topaje t.paje --baseline again.paje --fail-above 1% --dummy
    run 0 topaje again.paje --baseline t.paje --fail-above 1% --dummy
}

test_the_advice_on_half_a_message_fits_the_file() {
    local lines=('new 0 r0 W n rank-0' 'new 0 r1 W n rank-1' 'from 1 n L r0 PTP k' 'to 2 n L r1 PTP other')
    paje "${lines[@]}"
    run 0 topaje --dummy t.paje
    same 2 "$(grep -c 'no arrow. Was the run killed' err)"
    paje 'links M N W W MIGRATE_LINK' "${lines[@]}"
    run 0 topaje --dummy t.paje
    lacks err SimGrid
    echo 'end 3 N n' >>t.paje
    run 0 topaje --dummy t.paje
    same 2 "$(grep -c 'no arrow. SimGrid leaves out' err)"
}

test_the_options_of_pj_dump_take_the_numbers_of_the_file() {
    starpu
    same MEMNODE0,2100.0,2500.0,trsm "$(states -s 2050)"
    same MEMNODE0,500.0,2000.0,gemm "$(states -e 2050)"
    same MEMNODE0,500.0,2000.0,gemm "$(states -e 2.05s)"
    same MEMNODE0,500.0,1000.0,gemm "$(states -a 1000)"
}

test_a_stated_unit_holds_for_times_of_any_size() {
    paje 'in 1 a S run' 'out 60000000001 a S'
    run 0 topaje --time-unit=ns --format json t.paje
    same 60.000000001 "$(query .span.seconds)"
    same left,1.0,60000000001.0,run "$(states --time-unit=ns)"
    rows topaje --time-unit=us t.paje
    same left,1.000000000,60000000001.000000000 "$(columns State 2,4,5)"
    run 2 topaje --time-unit=min t.paje
    has err 's, ms, us or ns'
}

test_a_time_finer_than_a_nanosecond_is_rounded_with_a_note() {
    paje 'in 1.0000006 a S run' 'out 2 a S' 'in 3 a S run' 'out 4 a S' 'in 5.0000004 a S run' 'out 6 a S'
    DECIMALS=7 states --time-unit=ms --strict >got
    has got 'left,1.0000010,2.0000000,run'
    has got 'left,5.0000000,6.0000000,run'
    has err 'times finer than a nanosecond: 2;'
}

test_an_index_serves_a_file_in_milliseconds() {
    starpu
    awk 'BEGIN { for (t = 3000; t < 23000; t++) print "in " t ".25 m MS a\nout " t ".5 m MS" }' >>t.paje
    topaje t.paje --from 15 --to 16 -O plain.paje
    topaje --index --index-every 1000 t.paje
    topaje t.paje --from 15 --to 16 | cmp plain.paje -
    dump plain.paje >rows
    same 1000 "$(count '^State')"
}

test_single_quotes_hold_a_word_and_apostrophes_stay() {
    paje "new 0 'c' 'W' 'n' 'third one'" "set 1 'c' 'S' 'it's # so'" "set 2 c S f'" "set 3 c S 'open" 'set 4 c S &x' 'end 5 W c'
    same "third one,1.0,2.0,it's # so|third one,2.0,3.0,f'|third one,3.0,4.0,'open|third one,4.0,5.0,&x" "$(states --strict)"
}

test_a_record_may_stand_before_its_container_of_the_same_time() {
    paje 'in 1 c S run' 'add 1 c V 2' 'from 1 n L c x k' 'new 1 c W n third' 'add 2 c V 3' 'to 2 n L a x k' 'out 3 c S'
    same third,1.0,3.0,run "$(states)"
    same 'third,2.0 third,5.0' "$(columns Variable 2,7 | paste -sd' ')"
    same third,left "$(columns Link 8,9)"
    paje 'in 1 c S run' 'in 0.5 c S early' 'new 1 c W n third' 'out 3 c S'
    same third,1.0,3.0,run "$(STATUS=1 states)"
    has err "no container 'c' has been created"
}

test_a_second_container_of_one_rank_is_a_thread_of_it() {
    paje 'new 0 c W n rank0' 'new 0 d W n rank1' 'new 0 e W n rank1' 'new 0 f W d inner' 'new 0 g W f innermost' \
        'set 1 c S zero' 'set 1 d S one' 'set 1 e S again' 'set 1 g S deep' 'end 2 N n'
    same rank0,1.0,2.0,zero "$(states --ranks 0)"
    has err 'an earlier one is: 1;'
    same 'innermost,1.0,2.0,deep|rank1,1.0,2.0,again|rank1,1.0,2.0,one' "$(states --ranks 1)"
}
