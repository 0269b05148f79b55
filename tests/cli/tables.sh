# shellcheck shell=bash

# Each trace of the fixtures becomes N.csv, N.pftrace and the folder N. Prints the Ns.
convert_fixtures() {
    local trace count=0
    for trace in "$FIXTURES"/tau/*/{merged,unmerged} "$FIXTURES"/{otf,otf2,paraver,rastro}/*/ "$FIXTURES"/paje/*; do
        [ -e "$trace" ] || continue
        count=$((count + 1))
        topaje -qi "$trace" -O "$count.csv" -O "$count.pftrace" --format tables -O "$count"
        echo "$count"
    done
}

test_tables_and_perfetto_hold_the_rows_of_the_csv() {
    need /usr/bin/python3
    local stems trace
    mapfile -t stems < <(convert_fixtures)
    [ "${#stems[@]}" -gt 40 ]
    for trace in "${SAMPLES[@]}"; do
        stems+=("cut${#stems[@]}")
        topaje -q "$trace" --from 20% --to 70% --rebase --ranks 0-2 --min-duration 5us --exclude Recv --fix-clocks \
            -O "${stems[-1]}.csv" -O "${stems[-1]}.pftrace" --format tables -O "${stems[-1]}"
    done
    /usr/bin/python3 "$ROOT/tests/support/tables_equal_csv.py" "${stems[@]}"
    /usr/bin/python3 "$ROOT/tests/support/pftrace.py" --equal "${stems[@]}"
}

# A long trace, whose first attributes and first quotes come after every point at which a table is put right.
late_attributes() {
    small_paje '7 0 a W 0 first'
    awk -v count="$1" 'BEGIN { for (i = 0; i < count; i++) printf "1 %d a S plain\n2 %d a S\n", i, i + 1 }'
    printf '%s\n' "3 $1 a S \"f(int, int)\" -7 =A1" "4 $(($1 + 2)) a S 8" "1 $(($1 + 2)) a S last" "2 $(($1 + 3)) a S"
}

test_attributes_that_appear_late_get_columns() {
    local count
    for count in 0 9000 270000; do
        late_attributes "$count" >t.paje
        run 0 topaje t.paje --format tables -O plain
        same 'container,type,name,start,end,duration,depth,Job,name_2,Job_2' "$(head -n 1 plain/states.csv)"
        same "$count" "$(grep -c '^first,STATE,plain,[0-9.]*,[0-9.]*,1.000000000,0,,,$' plain/states.csv)"
        same "first,STATE,\"f(int, int)\",$count.000000000,$((count + 2)).000000000,2.000000000,0,-7,'=A1,8" "$(grep -F '"' plain/states.csv)"
        same $((count + 3)) "$(wc -l <plain/states.csv)"
    done
    run 0 topaje t.paje --format tables --gzip -O packed
    gzip -dc packed/states.csv.gz | cmp plain/states.csv
    same 'containers.csv.gz events.csv.gz links.csv.gz states.csv.gz variables.csv.gz' "$(find packed -type f -printf '%f\n' | sort | xargs)"
    run 0 topaje t.paje --format tables --basic -O plain
    same 'container,type,name,start,end,duration,depth' "$(head -n 1 plain/states.csv)"
}

test_own_fields_are_attributes() {
    run 0 topaje "$FIXTURES/rastro/v1-messages" --format tables -O t
    same 'container,type,name,start,end,duration,depth,size,mark' "$(head -n 1 t/states.csv)"
    same 'type,name,from,to,start,end,duration,size,tag,mark' "$(head -n 1 t/links.csv)"
    same '' "$(awk -F , 'NR > 1 && ($10 == "" || ($2 == "PTP") != ($9 != ""))' t/links.csv)"
    run 0 topaje "$FIXTURES/otf2/untied-tasks-rma" --format tables -O t
    has t/states.csv depth,task
    run 0 topaje "$FIXTURES/tau/mpi-p2p/unmerged" --format tables -O t
    same 'type,name,from,to,start,end,duration,size,tag' "$(head -n 1 t/links.csv)"
    same 'name,parent,type,start,end,rank root,,ROOT,0.000000000,1.339921001,' "$(head -n 2 t/containers.csv | xargs)"
}

test_containers_of_one_name_get_ids() {
    small_paje '7 0 a W 0 T0' '7 0 b W 0 T0' '1 0 b S x' '2 1 b S' >t.paje
    run 0 topaje t.paje --format tables -O t
    same '0,,0, T0,0,1,0 T0,0,2,0' "$(tail -n +2 t/containers.csv | cut -d, -f 1,2,7,8 | xargs)"
    same 'container,container_id T0,2' "$(cut -d, -f 1,8 t/states.csv | xargs)"
}

odd_names() {
    prv t 1 1:1:1:1:1:{0:1:1,1:2:2,2:3:3,3:4:4,4:5:5,5:6:6}
    printf '%s\n' STATES '1 =1+1' '2 f(int, int)' '3 say "hi"' $'4 caf\xe9 \xc3\xa9' '5 -x' "6 $(printf 'long%.0s' {1..900})" >t.pcf
}

test_names_are_raw_and_stay_text() {
    odd_names
    run 0 topaje t.prv --format tables -O t
    same "'=1+1|\"f(int, int)\"|\"say \"\"hi\"\"\"|caf\\xe9 é|'-x" "$(sed -n '2,6s/^rank0,STATE,\(.*\)\(,[0-9.]*\)\{4\}$/\1/p' t/states.csv | paste -sd '|')"
    has t/states.csv ",$(printf 'long%.0s' {1..900}),"
}

# Leaves folders of tables, and in ./want a line for each: the count of states, the time of the outermost
# ones, the count of links and their bytes. The first has the figures of its summary.
tables_to_load() {
    odd_names
    late_attributes 30000 >t.paje
    topaje -q "$FIXTURES/tau/mpi-p2p/unmerged" --format tables -O a
    topaje -q t.prv --format tables --gzip -O b
    topaje -q t.paje --format tables -O c
    printf '%s\n' "$(figures_of_summary)" '6 0.000000006 0 0' '30002 30003.000000000 0 0' >want
}

figures_of_summary() {
    topaje -q "$FIXTURES/tau/mpi-p2p/unmerged" --format summary |
        awk '/^States of type/, /^$/ { count += $1; time += $3 } $NF == "PTP" || $1 == "PTP" { sub(/PTP/, ""); links = $1 " " $2 }
            END { printf "%d %.9f %s\n", count, time, links }'
}

test_pandas_loads_the_tables() {
    need_pandas
    tables_to_load
    /usr/bin/python3 - <<'END' | diff want -
import glob, pandas
for folder in "abc":
    containers, events, links, states, variables = map(pandas.read_csv, sorted(glob.glob(f"{folder}/*")))
    print(len(states), f"{states.duration[states.depth == 0].sum():.9f}", len(links), links["size"].sum())
assert list(states.Job.dropna()) == [-7] and "f(int, int)" in set(states.name)
END
}

test_r_loads_the_tables() {
    need Rscript
    tables_to_load
    # shellcheck disable=SC2016
    Rscript -e 'options(warn = 2); for (folder in c("a", "b", "c")) {
        t <- setNames(lapply(list.files(folder, full.names = TRUE), read.csv), c("containers", "events", "links", "states", "variables"))
        cat(sprintf("%d %.9f %d %d\n", nrow(t$states), sum(t$states$duration[t$states$depth == 0]), nrow(t$links), sum(t$links$size))) }' | diff want -
}

test_duckdb_loads_the_tables() {
    need_conda duckdb duckdb-cli=1.5.1
    tables_to_load
    local folder
    for folder in a b c; do
        echo "CREATE OR REPLACE TABLE s AS FROM '$(echo "$folder"/states.*)'; CREATE OR REPLACE TABLE l AS FROM '$(echo "$folder"/links.*)';
            SELECT printf('%d %.9f', count(*), sum(duration) FILTER (depth = 0)), (SELECT count(*) || ' ' || coalesce(sum(size::BIGINT), 0) FROM l) FROM s;"
    done | duckdb -bail -list -noheader -separator ' ' | diff want -
}

test_duckdb_guesses_types_that_fit_late_rows() {
    need_conda duckdb duckdb-cli=1.5.1
    { seq -f '2:1:1:1:1:%g:2:30' 21000 && echo 2:1:1:1:1:30000:2:5; } | piped_prv 1
    printf '%s\n' EVENT_TYPE '0 2 Tenths' 'PRECISION 1' >t.pcf
    run 0 topaje t.prv --format tables -O t
    same 21001,63000.5 "$(duckdb -csv -noheader -c "SELECT count(*), sum(value) FROM 't/variables.csv'")"
}

test_existing_folder_keeps_its_other_files() {
    mkdir to
    echo earlier | tee to/states.csv >to/notes
    run 0 topaje "${SAMPLES[0]}" --format tables -O to/
    same 'containers.csv events.csv links.csv notes states.csv variables.csv' "$(find to -mindepth 1 -printf '%f\n' | sort | xargs)"
    same earlier "$(cat to/notes)"
    (umask 027 && topaje -q "${SAMPLES[0]}" --jobs 1 --format tables -O 'new été/')
    same '750 640' "$(stat -c %a 'new été' 'new été/states.csv' | xargs)"
    diff -r -x notes to 'new été'
    run 1 topaje "${SAMPLES[0]}" --format tables -O to/notes
    has err 'to/notes: Not a directory'
    run 1 topaje "${SAMPLES[0]}" --format tables -O absent/to
    has err 'absent/to: No such file'
    run 2 topaje "${SAMPLES[0]}" --format tables
    run 2 topaje "${SAMPLES[0]}" --format tables -O twice --format tables -O twice/
    run 2 topaje "${SAMPLES[0]}" --gzip -O a.csv
    has err '--gzip goes with --format tables'
    same 'err new été out to' "$(find . -mindepth 1 -maxdepth 1 -printf '%f\n' | sort | xargs)"
}

test_failed_write_leaves_no_part_of_a_folder() {
    local folder size
    late_attributes 20000 >t.paje
    topaje t.paje --format tables -O whole
    mkdir -p to/old
    echo earlier >to/old/links.csv
    # The second limit is passed only when the table is written again, with its padding.
    for size in 10000 $(($(stat -c %s whole/states.csv) - 1000)); do
        for folder in new old; do
            run 1 prlimit --fsize="$size" topaje t.paje --format tables -O "to/$folder"
            has err "to/$folder/states.csv: File too large"
        done
    done
    ln -s /dev/full to/old/states.csv
    run 1 topaje t.paje --format tables -O to/old
    has err 'to/old/states.csv: No space left on device'
    run 1 topaje absent.trc --format tables -O to/new
    same 'links.csv old states.csv' "$(find to -mindepth 1 -printf '%f\n' | sort | xargs)"
    same earlier "$(cat to/old/links.csv)"
}

# The second output is a pipe that is not read, so the run waits with its tables half written.
test_signal_leaves_no_part_of_a_folder() {
    local folder process status
    workload tau run 2 100000
    mkdir -p to/old
    mkfifo pipe
    exec 3<>pipe
    for folder in new old; do
        topaje run --format tables -O "to/$folder" -O pipe &
        process=$! status=0
        until [ "$(find to -type f | wc -l)" = 5 ]; do kill -0 "$process" && sleep 0.02; done
        kill "$process"
        wait "$process" || status=$?
        same '143 to to/old' "$status $(find to | paste -sd " ")"
    done
}
