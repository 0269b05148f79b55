# shellcheck shell=bash

# program SOURCE: builds it into ./program.
program() {
    cc -Wall -Wextra -Werror "$ROOT/$1" -I"$BUILD/include" -L"$BUILD/lib" -Wl,-rpath,"$BUILD/lib" -ltopaje -o program
}

# The CSV's states, links and instants as "KIND CONTAINER START END", in nanoseconds.
csv_times() {
    topaje -q --format csv "$1" | awk -F ', ' '
        function ns(time) { sub(/\./, "", time); sub(/^0*/, "", time); return time == "" ? 0 : time }
        $1 == "State" { print $1, $2, ns($4), ns($5) }
        $1 == "Link" { print $1, $8, ns($4), ns($5) }
        $1 == "Event" { print $1, $2, ns($4), ns($4) }' | sort
}

test_library_gives_the_rows_of_the_program() {
    local trace
    program tests/library/rows.c
    for trace in "${SAMPLES[@]}"; do
        run 0 ./program "$trace"
        csv_times "$trace" >want
        has want State
        awk -F '|' '$1 != "Enter" && $1 != "Variable" { print $1, $2, $4, $5 }' out | sort | diff want -
        run 0 ./program "$trace" 5
        same 5 "$(wc -l <out)"
    done
}

test_library_gives_raw_names_ranks_sizes_and_exact_numbers() {
    program tests/library/rows.c
    prv t 2 1:1:1:1:1:0:9:1 2:1:1:1:1:3:42000050:18446744073709551615 3:1:1:1:1:2:2:1:1:2:1:7:7:64:5
    printf '%s\n' STATES '1 f(int, "a")' >t.pcf
    run 0 ./program t.prv
    has out 'State|rank0|STATE|0|9|f(int, "a")||0|-1|-1|-1'
    has out 'Link|rank0|LINK|2|7|PTP|rank1|0|1|64|5'
    has out '|3|3|18446744073709551615|'
}

test_library_tells_failures_and_flaws() {
    program tests/library/rows.c
    run 1 ./program absent
    has err 'absent: No such file'
    prv t 1 1:1:1:1:1:0:9:1 nonsense
    run 1 ./program t.prv
    has err 't.prv: line 3'
    has out State
    run 0 ./program "$FIXTURES/tau/killed/unmerged"
    has err 'states open at the end'
}

test_library_exports_only_its_header() {
    same 'topaje_close topaje_failed topaje_message topaje_next topaje_open' \
        "$(nm -D --defined-only "$BUILD/lib/libtopaje.so" | awk '$2 ~ /[TDBR]/ { print $3 }' | xargs)"
    program examples/longest.c
    prv t 2 1:1:1:1:1:0:9:1 1:1:1:2:1:0:4:1 3:1:1:1:1:2:2:1:1:2:1:7:7:64:5
    printf '%s\n' STATES '1 Running' >t.pcf
    ./program t.prv >out
    topaje --format summary t.prv | grep -q '^States  *2 '
    same 'longest of 2 states: 0.000000009 s, Running on rank0|largest of 1 links: 64 bytes, rank0 to rank1' "$(paste -sd '|' out)"
}
