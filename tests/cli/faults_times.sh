# shellcheck shell=bash
# One damaged timestamp is reported, and spoils no other state.

# durations TRACE: leaves the states in ./states, and the messages in ./err.
durations() {
    run 0 topaje --format csv "$1"
    grep ^State out | sort >states
}

# only_one_state_differs TRACE: from ./sound. The record may be the trace's first, which moves the origin a little.
only_one_state_differs() {
    durations "$1"
    has err 'records whose time is far from those around them: 1;'
    same "$(wc -l <sound)" "$(wc -l <states)"
    (($(comm -23 <(cut -d, -f2,6- sound | sort) <(cut -d, -f2,6- states | sort) | wc -l) <= 1)) || fail "$1: $(diff sound states | head)"
    awk -F, '$5 > 60 { exit 1 }' states || fail "$1: the origin or an end has moved"
}

# otf RECORD TIME [MERGED]: two processes with 600 states each, in microseconds. That record of the first has that time.
otf() {
    rm -f run.*
    if [ -n "${3:-}" ]; then echo 1:1,2; else printf '%s\n' 1:1 2:2; fi >run.otf
    printf '%s\n' DTRf4240 'DP1NM"a"' 'DP2NM"b"' 'DF1G0NM"f"' >run.0.def
    awk -v wild="$1" -v time="$2" -v merged="${3:-}" 'BEGIN {
        for (k = 0; k < 1200; k++)
            for (p = 1; p <= 2; p++)
                printf "%s\n*%d\n%s\n", k == wild && p == 1 ? time : sprintf("100%08x", 50 * k + p), p, k % 2 ? "L1" : "E1" \
                    >("run." (merged ? 1 : p) ".events")
    }'
}

test_a_wild_time_anywhere_in_a_stream() {
    local merged record time
    for merged in '' yes; do
        otf -1 0 $merged
        durations run.otf
        mv states sound
        same 1200 "$(wc -l <sound)"
        # Batches end after 256 events, or 1024 if there is one stream.
        for record in 0 1 6 255 256 511 512 777 1198; do
            for time in fffffffffffffc18 7000000000000000 5 20000000000; do
                otf $record $time $merged
                only_one_state_differs run.otf
            done
        done
        otf 301 10000100000 $merged # One second ahead.
        only_one_state_differs run.otf
        otf 1199 5 $merged
        only_one_state_differs run.otf
    done
}

test_a_wild_time_in_a_tau_file() {
    local time
    workload tau run 2 2000
    durations run
    mv states sound
    cp run/tautrace.0.0.0.trc whole
    for time in 18446744073709551000 7 9000000000000000000; do
        perl -0777 -pe "substr(\$_, 24 * 1001 + 16, 8) = pack('Q', $time)" whole >run/tautrace.0.0.0.trc
        only_one_state_differs run
    done
}

test_long_states_and_late_starts_are_no_wild_times() {
    printf '%s\n' 1:1 2:2 >run.otf
    printf '%s\n' DTR1 'DP1NM"a"' 'DP2NM"b"' 'DF1G0NM"f"' >run.0.def
    printf '%s\n' 0 '*1' E1 1 L1 2 E1 10000 L1 10001 E1 20000 L1 >run.1.events
    printf '%s\n' 8000 '*2' E1 8001 L1 >run.2.events
    durations run.otf
    lacks err warning
    same '1 1 65534 65535' "$(cut -d, -f6 states | sed 's/\..*//' | sort -n | xargs)"
}
