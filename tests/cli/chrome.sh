# shellcheck shell=bash
# Reading Chrome's Trace Event JSON. Bad files are in chrome_damage.sh.

# events EVENT...: ./t.json, a bare array. Each event is its members, with ' for ".
events() {
    printf '{%s}\n' "$@" | tr "'" '"' | paste -sd, | sed 's/.*/[&]/' >t.json
}

# span NAME TS DUR [MEMBERS]
span() {
    echo "'ph':'X','name':'$1','ts':$2,'dur':$3${4:+,$4}"
}

# shown KIND COLUMNS: of ./rows, with times in microseconds, joined by bars.
shown() {
    columns "$1" "$2" | sed -E 's/\b0\.000([0-9]{3})000\b/\1/g; s/\b0+([0-9]+)(,|$)/\1\2/g; s/\.0+(,|$)/\1/g' | sort -V | paste -sd'|'
}

# Container, start, end, depth and name.
states() {
    rows topaje "$@"
    shown State 2,4,5,7,8
}

# rank_file PATH NAME [MEMBERS OF distributedInfo]
rank_file() {
    mkdir -p "$(dirname "$1")"
    echo "{'traceEvents':[{$(span "$2" 0 1)}],'distributedInfo':{${3:-}}}" | tr "'" '"' >"$1"
}

test_spans_nest_by_time_whatever_their_order() {
    events "$(span child 0 5)" "$(span next 10 5)" "$(span parent 0 10)" "$(span twin 10 5)" "$(span '' 15 0)" \
        "'ph':'E','ts':9" "'ph':'B','ts':6,'name':'pair','dur':1" ''
    same 'rank0,0,5,1,child|rank0,0,10,0,parent|rank0,6,9,1,pair|rank0,10,15,0,next|rank0,10,15,1,twin|rank0,15,15,0,unnamed' \
        "$(states --strict t.json)"
    same '' "$(cat err)"
}

test_times_are_exact_in_every_spelling() {
    events "$(span a 1711964646000000.001 '"2.0005"')" "$(span b 1.711964646000010e15 15E-4)" \
        "$(span c '"1711964646000020.0004999"' 0.0004)"
    rows topaje t.json
    same '0.000000000,0.000002001,a 0.000009999,0.000010001,b 0.000019999,0.000019999,c' "$(columns State 4,5,8 | xargs)"
    events "$(span a -0.0015 0.001)" "$(span b 0 0)"
    rows topaje t.json
    same '0.000000000,0.000000001,a 0.000000002,0.000000002,b' "$(columns State 4,5,8 | xargs)"
}

test_each_file_has_its_own_base_even_after_its_events() {
    echo '{"traceEvents":[{"ph":"X","name":"a","ts":7,"dur":1}],"baseTimeNanoseconds":1711964646000000000}' >a.json
    echo '{"baseTimeNanoseconds":1711964646000005000,"traceEvents":[{"ph":"X","name":"b","ts":4,"dur":1}]}' >b.json
    same 'rank0,0,1,0,a|rank1,2,3,0,b' "$(states b.json a.json)"
}

test_crossing_and_async_spans_are_kept_whole_on_side_tracks() {
    events "$(span a 0 10)" "$(span b 5 10)" "$(span c 7 20)" "$(span d 8 4)" \
        "'ph':'b','ts':1,'name':'x','id':1" "'ph':'b','ts':2,'name':'x','id':'2'" "'ph':'e','ts':3,'name':'x','id':'1'" \
        "'ph':'e','ts':4,'name':'x','id':2,'tid':5" \
        "'ph':'b','ts':20,'name':'y','id2':{'global':1}" "'ph':'e','ts':21,'name':'y','id2':{'global':1},'pid':8"
    states --strict t.json | tr '|' '\n' | LC_ALL=C sort >got
    printf '%s\n' rank0,0,10,0,a rank0.ASYNC,1,3,0,x rank0.ASYNC,20,21,0,y rank0.ASYNC2,2,4,0,x \
        rank0.CROSSING,5,15,0,b rank0.CROSSING,8,12,1,d rank0.CROSSING2,7,27,0,c | diff - got
    has err 'note: spans that start inside another and end after it: 3;'
    mv out t.paje
    states --ranks 0 t.paje | tr '|' '\n' | LC_ALL=C sort | diff got -
}

test_side_tracks_are_used_again() {
    awk 'BEGIN { printf "["; for (i = 0; i < 5000; i++) printf "{\"ph\":\"X\",\"ts\":%d,\"dur\":100},", i }' >t.json
    rows topaje --strict t.json
    same '5000 0.500000' "$(count ^State) $(sum 6 ^State)"
    same 100 "$(columns State 2 | uniq | wc -l)"
}

test_unbalanced_spans_are_flaws() {
    events "'ph':'E','ts':0" "'ph':'B','ts':0,'name':'open'" "'ph':'B','ts':1,'name':'outer'" "'ph':'B','ts':2,'name':'inner'" \
        "'ph':'E','ts':3,'name':'outer'" "$(span negative 4 -1)" "'ph':'X','dur':1" "$(span last 5 4)" "'ph':'P','ts':1"
    same 'rank0,0,9,0,open|rank0,1,3,1,outer|rank0,2,3,2,inner|rank0,4,4,1,negative|rank0,5,9,1,last' "$(states t.json)"
    local text
    for text in 'never began' 'never end' 'an outer one' 'a negative one' 'no phase' '(ph P)'; do
        has err "$text: 1;"
    done
    run 1 topaje --strict t.json
}

test_flows_become_arrows() {
    local flow="'cat':'c','name':'n','id'"
    events "'ph':'f','ts':6,$flow:1,'tid':2" "'ph':'t','ts':3,$flow:1,'tid':1" "'ph':'s','ts':0,$flow:'1'" "'ph':'f','ts':7,$flow:1,'tid':2" \
        "'ph':'f','ts':1,$flow:2,'tid':1" "'ph':'s','ts':2,$flow:2" "'ph':'s','ts':4,$flow:3" "'ph':'f','ts':5,$flow:3,'cat':'other'"
    rows topaje --strict t.json
    same '0,3,FLOW,rank0,rank0.1|2,1,FLOW,rank0,rank0.1|3,6,FLOW,rank0.1,rank0.2|3,7,FLOW,rank0.1,rank0.2' "$(shown Link 4,5,7,8,9)"
    has err 'note: flows with only one end: 2;'
}

test_counters_and_instants() {
    events "'args':{'used':5,'unit':'kB','free':1.5},'ph':'C','ts':2,'name':'memory'" "'ph':'C','ts':0,'name':'memory','args':{'used':3}" \
        "'ph':'C','ts':2,'name':'memory','args':{'used':9},'pid':4" "'ph':'i','ts':1,'name':'mark','s':'g'" "$(span main 0 3)"
    rows topaje --strict t.json
    same 'rank0.1,memory used,2,9|task0,memory free,2,1.500000000|task0,memory used,0,3|task0,memory used,2,5' "$(shown Variable 2,3,4,7)"
    same rank0,INSTANT,1,mark "$(shown Event 2,3,4,5)"
}

test_args_become_attributes() {
    events "'args':{'n':12345678901234567890123,'x':1.50,'deep':[1,{'a':[true,null,'q\\\\']}],'s':'\\u00e9'},$(span a 0 1 "'cat':'op'")" \
        "'ph':'B','ts':2,'name':'b','args':{'n':-1,'x':2}" "'ph':'E','ts':3,'args':{'x':3}"
    run 0 topaje t.json --format tables -O tables
    same '12345678901234567890123|1.50|[1,{"a":[true,null,"q\\"]}]|é|op;-1|3|||;' "$(python3 -c 'import csv
for row in csv.DictReader(open("tables/states.csv", encoding="utf-8")):
    print(*(row[key] for key in ("n", "x", "deep", "s", "cat")), sep="|", end=";")')"
}

test_threads_streams_and_their_names() {
    events "$(span a 0 1 "'pid':9,'tid':10")" "$(span b 1 1 "'pid':9,'tid':10")" "$(span main 0 1 "'pid':9,'tid':'9'")" \
        "$(span k 0 1 "'pid':0,'tid':'stream 7','cat':'kernel'")" "$(span op 0 1 "'pid':3")" \
        "'ph':'M','name':'process_name','pid':3,'args':{'name':'/device:GPU:0'}" \
        "'args':{'name':'loader'},'ph':'M','name':'thread_name','pid':9,'tid':10"
    rows topaje t.json
    same 'rank0,main rank0.1,a rank0.1,b rank0.gpu0,k rank0.gpu1,op' "$(columns State 2,8 | LC_ALL=C sort | xargs)"
    rows topaje --names=trace t.json
    same '/device:GPU:0 0|0 stream 7|9 9|loader' "$(columns State 2 | LC_ALL=C sort -u | paste -sd'|')"
}

test_files_keep_the_ranks_that_they_tell() {
    rank_file run/a.json a "'rank':5,'world_size':8"
    rank_file run/b.json b "'rank':2,'world_size':8"
    gzip run/b.json
    echo '{"settings": [1]}' >run/settings.json
    same 'rank2,0,1,0,b|rank5,0,1,0,a' "$(states --strict run)"
    has err 'note: ranks of the run with no file: 6;'
    same 'rank5,0,1,0,a' "$(states run/a.json ./run/a.json)"
    same 'rank2,0,1,0,b' "$(states - <run/b.json.gz)"
    same 'rank2,0,1,0,b|rank5,0,1,0,a' "$(states <(cat run/a.json) <(cat run/b.json.gz))"
}

test_other_files_count_in_natural_order() {
    rank_file run/part10.json c
    rank_file run/part9.json b
    rank_file run/part08.json a
    same 'rank0,0,1,0,a|rank1,0,1,0,b|rank2,0,1,0,c' "$(states --strict run)"
    rank_file run/part9.json b "'rank':0"
    same 'rank0,0,1,0,a|rank1,0,1,0,b|rank2,0,1,0,c' "$(states run)"
    has err 'warning: runs whose files do not all tell different ranks'
}

test_other_json_in_the_folder_is_no_rank() {
    local other
    rank_file run/b.json b "'rank':5"
    for other in '[]' '[1,2,3]' '[{"step":1,"loss":2.0}]' '{"loss": NaN}' '[{"loss": NaN}]' $'{"a":1}\n{"a":2}' \
        "$(printf '{"loss":NaN,"more":"%0600000d"}' 0)"; do
        echo "$other" >run/a.json
        same 'rank5,0,1,0,b' "$(states --strict run)"
    done
}

# cycle PATH NAME START PID [MEMBERS OF distributedInfo]: a recording of 10 us.
cycle() {
    mkdir -p "$(dirname "$1")"
    echo "{'traceEvents':[{$(span "$2" "$3" 1 "'pid':$4")},{$(span all "$3" 10 "'cat':'Trace','pid':'Spans'")}],
        'distributedInfo':{${5:-}}}" | tr "'" '"' >"$1"
}

test_several_cycles_of_a_rank_are_converted_but_not_analysed() {
    cycle told/a.json one 2 7 "'rank':1"
    cycle told/b.json late 20 7 "'rank':1"
    cycle told/c.json zero 0 7 "'rank':0"
    same 'rank0,2,3,0,one|rank1,20,21,0,late|rank2,0,1,0,zero' "$(states told --exclude all)"
    has err 'warning: files with a later recording of the same rank: 1;'
    run 0 topaje --analyse --format json told
    same '[[],null,"the files hold several recordings of one rank"]' \
        "$(query '.analysis | [.findings, .efficiency.parallel, .absent.critical_path]')"
    cycle untold/a.json first 0 7
    cycle untold/b.json namesake 5 7
    cycle untold/c.json other 20 8
    run 0 topaje --strict untold
    cycle untold/d.json late 20 7
    run 0 topaje untold
    has err 'of the same rank: 1;'
}

test_our_own_outputs_in_the_folder_are_no_part_of_the_trace() {
    cp -r "$FIXTURES/chrome/gloo-2ranks" run
    topaje -q run -O want.paje
    for _ in 1 2; do
        run 0 topaje --strict run -O run/report.json -O run/out.paje
        cmp want.paje run/out.paje
    done
    run 1 topaje run/report.json
    has err 'not a '
    run 2 topaje run -O run/rank1.json.gz
    run 2 topaje run/rank0.json.gz -O run/rank1.json.gz
}

test_traceevents_may_follow_a_large_member() {
    { printf '{"other":"%0200000d",' 0 && echo '"traceEvents":[{"ph":"X","name":"a","ts":0,"dur":1}]}'; } >trace.log
    same rank0,0,1,0,a "$(states --strict trace.log)"
}

test_a_real_run_of_pytorch() {
    rows topaje --strict "$FIXTURES/chrome/gloo-2ranks"
    same '494 18 4' "$(count ^State) $(count ^Link) $(count ^Event)"
    same 0.610 "$(sum 6 '^State, rank1, .*, load$' 3)"
    need vite
    vite_accepts out
}

# More than the sorters hold in memory.
test_the_output_does_not_depend_on_the_number_of_cores() {
    workload chrome run 3 100000
    topaje --strict --jobs 1 run -O one.paje -O one.pftrace
    topaje --jobs 4 run -O four.paje -O four.pftrace
    cmp one.paje four.paje
    cmp one.pftrace four.pftrace
    run 0 topaje --format json run
    same '202158 49008' "$(query .counts.states) $(grep -c '^3 ' one.paje)"
    (($(wc -c <one.pftrace) * 2 < $(cat run/* | wc -c)))
}

test_the_straggler_of_a_run_over_gloo_is_named() {
    run 0 topaje --analyse --format json "$FIXTURES/chrome/gloo-2ranks"
    same '[1,"load",1,0.609971584] null' "$(query '.analysis | (.findings[0] | [.rank, .function, .waiting_ranks, .seconds]), .waits.all_to_all')"
    mkdir groups
    local rank
    for rank in 0 1; do
        zcat "$FIXTURES/chrome/gloo-2ranks/rank$rank.json.gz" | sed 's/"pg_count": *1/"pg_count": 2/' >groups/$rank.json
    done
    run 0 topaje --analyse --format summary groups
    lacks out 'makes rank'
}

# In each of 10 steps, rank 3 loads for 300 us longer, and all end their all-reduce together.
test_the_gpu_figures_and_the_waits_in_nccl() {
    workload chrome run 4 980
    run 0 topaje --analyse --format json run
    same '[0.003,0.003,0.003,0] [0.0068517,0.0068517,0.0068517,0.0068517]' "$(query '.analysis | .waits.all_to_all.by_rank, .gpu.compute')"
    same '[3,"load_batch"]' "$(query '.analysis.findings[] | select(.kind == "all_to_all") | [.rank, .function]')"
    rm run/rank1.json
    run 0 topaje --analyse --format json run
    same '[0,2,3] null' "$(query '.analysis | .ranks, .waits.all_to_all')"
}

test_the_totals_of_clang_are_no_threads() {
    events "$(span Frontend 0 1000 "'pid':1,'tid':1")" "$(span 'Total Frontend' 0 1000 "'pid':1,'tid':2")" \
        "$(span 'Total Source' 0 400 "'pid':1,'tid':3")" "$(span 'Total recall' 100 200 "'pid':1,'tid':4")"
    run 0 topaje --analyse --format json t.json
    same '[0.001,0.0002] 0' "$(query '.analysis.time | [.timelines[].work], ([.threads_left_out[]] | add)')"
}

# Thread 2 wakes once, thread 3 never does, and thread 4 works for a fifth of its time.
test_python_threads_that_sleep_do_not_count() {
    local python="'cat':'python_function','pid':1,'tid'"
    events "$(span all 0 1000 "'cat':'Trace'")" "$(span step 0 1000 "$python:1")" \
        "$(span 'monitor.py(60): run' 0 1000 "$python:2")" "$(span 'threading.py(359): wait' 1 499 "$python:2")" \
        "$(span '<built-in method acquire of _thread.lock object at 0x7c>' 502 498 "$python:2")" \
        "$(span 'threading.py(1012): run' 0 1000 "$python:3")" "$(span 'usage.py(251): report' 20 980 "$python:3")" \
        "$(span 'loader.py(5): pin' 0 1000 "$python:4")" "$(span '<built-in function sleep>' 100 800 "$python:4")"
    run 0 topaje --analyse --format json t.json
    same '[0.001,0.0002] 2' "$(query '.analysis.time | [.timelines[].work], .threads_left_out.without_work')"
}

test_cuptis_ranges_and_overhead_make_no_threads() {
    events "$(span op 0 10 "'pid':9,'tid':9")" "$(span k 5 5 "'cat':'cuda_profiler_range'")" \
        "$(span 'Buffer Flush' 2 1 "'cat':'overhead','pid':-1")"
    run 0 topaje --analyse --format json t.json
    same '["rank0"]' "$(query '[.analysis.time.timelines[].name]')"
}

test_the_analysis_of_many_side_tracks_is_not_quadratic() {
    awk 'BEGIN { printf "[{\"ph\":\"X\",\"ts\":0,\"dur\":100000}"
                 for (i = 0; i < 100000; i++) printf ",{\"ph\":\"%s\",\"ts\":%d,\"id\":%d}\n", i < 50000 ? "b" : "e", i, i % 50000 }' >t.json
    run 0 timeout 60 topaje --analyse --no-states --format json t.json
    same 0.1 "$(query .analysis.time.roles.work)"
}

test_an_annotation_named_like_its_kernel_is_no_work() {
    events "$(span k 0 10 "'cat':'gpu_user_annotation'")" "$(span k 1 2 "'cat':'kernel'")" "$(span k 9 3 "'cat':'kernel'")" \
        "$(span nccl:all_reduce 4 1 "'cat':'gpu_user_annotation'")"
    run 0 topaje --analyse --format json t.json
    same '[5e-06,0,6e-06]' "$(query '.analysis.gpu | [.compute[0], .communication[0], .idle[0]]')"
}
