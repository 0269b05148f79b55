# shellcheck shell=bash
# What the tests in tests/cli share. tests/run sets ROOT, BUILD and FIXTURES, and `set -euo pipefail`.
set -E
trap 'echo "line $LINENO: status $? from: $BASH_COMMAND" >&2' ERR

fail() {
    echo "$*" >&2
    exit 1
}

# skip REASON: CI has every program installed, so a skip there is a failure.
skip() {
    echo "$*"
    [ -z "${CI:-}" ] || exit 1
    exit 77
}

# need PROGRAM...
need() {
    local program
    for program; do
        command -v "$program" >/dev/null || skip "$program is not installed"
    done
}

# need_conda PROGRAM PACKAGE[=VERSION]: the program of this system, or else conda-forge's.
need_conda() {
    local prefix
    ! command -v "$1" >/dev/null || return 0
    need micromamba
    prefix=$("$ROOT/scripts/conda-prefix" "$2")
    PATH=$PATH:$prefix/bin
}

# Debian's Python, which need not be the first on the path.
need_pandas() {
    /usr/bin/python3 -c 'import importlib.util as u; exit(not (u.find_spec("pandas") and u.find_spec("matplotlib")))' ||
        skip 'python3-pandas or python3-matplotlib is not installed'
}

# same WANT GOT
same() {
    [ "$1" = "$2" ] || fail "line ${BASH_LINENO[0]}: want '$1', got '$2'"
}

# has FILE TEXT, lacks FILE TEXT
has() {
    grep -qF -- "$2" "$1" || fail "line ${BASH_LINENO[0]}: no '$2' in: $(head -c 1500 "$1")"
}

lacks() {
    ! grep -qF -- "$2" "$1" || fail "line ${BASH_LINENO[0]}: '$2' in: $(grep -m 3 -F -- "$2" "$1")"
}

# run STATUS COMMAND...: leaves standard output in ./out and standard error in ./err.
run() {
    local want=$1 got=0
    shift
    timeout 120 "$@" >out 2>err || got=$?
    [ "$got" = "$want" ] || fail "line ${BASH_LINENO[0]}: status $got, not $want, from $*: $(head -c 1500 err)"
}

# dump PAJE: pj_dump's rows, sorted. Fails on any complaint, since some come with status 0.
dump() {
    local text
    text=$(pj_dump -u -l 9 "$1" 2>&1) || fail "pj_dump rejects $1: ${text: -500}"
    if grep -a -m 3 -vE '^(Container|State|Link|Variable|Event), ' <<<"$text" >&2; then
        fail "pj_dump complains about $1"
    fi
    sort <<<"$text"
}

# rows COMMAND...: converts with status 0, and leaves pj_dump's sorted rows in ./rows.
rows() {
    run 0 "$@"
    [ -s out ] || fail "line ${BASH_LINENO[0]}: no output from $*"
    dump out >rows
}

# count REGEX: how many of ./rows match.
count() {
    grep -acE -- "$1" rows || true
}

# columns KIND LIST: those columns, as for cut, of ./rows of that kind, joined by commas and sorted.
columns() {
    { grep -a "^$1, " rows || true; } | sed 's/, /,/g' | cut -d, -f "$2" | sort
}

# vite_accepts PAJE
vite_accepts() {
    [ -s "$1" ] || fail "line ${BASH_LINENO[0]}: $1 is empty"
    QT_QPA_PLATFORM=offscreen vite "$1" -e view.svg >vite.log 2>&1 || true
    grep -q '^0 errors and 0 warnings' vite.log || fail "ViTE on $1: $(tail -n 3 vite.log)"
}

# golden NAME FILE: FILE equals tests/golden/NAME. UPDATE_GOLDEN=1 writes it instead.
golden() {
    [ -z "${UPDATE_GOLDEN:-}" ] || cp "$2" "$ROOT/tests/golden/$1"
    diff "$ROOT/tests/golden/$1" "$2" >&2
}

# valid PAJE: it keeps the writer's rules, and pj_dump reads it. Leaves what it holds in ./tally.
valid() {
    "$BUILD/tests/check_paje" <"$1" >tally || fail "line ${BASH_LINENO[0]}: $1 breaks a rule"
    [ ! -s "$1" ] || dump "$1" >rows
}

# has_states PAJE: for the expected side of a comparison, since two empty outputs are equal too.
has_states() {
    [[ $("$BUILD/tests/check_paje" <"$1") = [1-9]* ]] || fail "line ${BASH_LINENO[0]}: no state in $1"
}

# survives WORST_STATUS COMMAND...: on damaged input it ends by itself, says why if it fails or writes nothing,
# and writes only valid Paje.
REFUSED=0 CONVERTED=0
survives() {
    local status=0
    timeout 60 "${@:2}" >out 2>err || status=$?
    [ "$status" -le "$1" ] || fail "status $status from ${*:2}: $(head -c 2000 err)"
    [ -s err ] || { [ "$status" = 0 ] && [ -s out ]; } || fail "status $status and no message from ${*:2}"
    if [ -s out ]; then
        valid out
        CONVERTED=$((CONVERTED + 1))
    fi
    [ "$status" = 0 ] || REFUSED=$((REFUSED + 1))
}

# Of the runs of `survives`, some must have failed and some written a trace.
damage_was_noticed() {
    ((REFUSED > 0 && CONVERTED > 0)) || fail "$REFUSED runs failed, and $CONVERTED wrote a trace"
}

# sum COLUMN REGEX [DECIMALS]: over the matching ./rows.
sum() {
    { grep -aE -- "$2" rows || true; } | awk -F ', ' -v at="$1" -v format="%.${3:-6}f" '{ sum += $at } END { printf format, sum }'
}

# A trace of each format, for `topaje`, with nested states, messages, and in most of them counters.
# shellcheck disable=SC2034
SAMPLES=("$FIXTURES/tau/mpi-threads/unmerged" "$FIXTURES/tau/metrics-flush/merged" "$FIXTURES/tau/killed/unmerged"
    "$FIXTURES/otf2/communicators" "$FIXTURES/otf2/untied-tasks-rma" "$FIXTURES/otf/short"
    "$FIXTURES/paraver/extrae-hybrid-halo" "$FIXTURES/rastro/v1-messages" "$FIXTURES/rastro/subcomm"
    "$FIXTURES/chrome/nccl-2ranks")

# workload FORMAT FOLDER RANKS RECORDS_PER_RANK: the benchmark's trace.
workload() {
    mkdir -p "$2"
    "$BUILD/bench/gen_$1" "${@:2}"
}

# prv NAME THREADS LINE...: a Paraver trace in nanoseconds, of that many tasks, and an empty .pcf. Its header
# tells no end, unless END does.
prv() {
    local tasks
    tasks=$(seq "$2" | sed 's/.*/1:1/' | paste -sd,)
    printf '%s\n' "#Paraver (01/01/27 at 00:00):${END:-0}_ns:1(1):1:$2($tasks)" "${@:3}" >"$1.prv"
    echo STATES >"$1.pcf"
}

# small_paje LINE...: a Paje trace with the container type W and its state type S. Event 7 creates a container,
# 1 and 2 push and pop, and 3 and 4 do so with extra fields.
small_paje() {
    local state='% Time date\n% Container string\n% Type string\n'
    printf '%%EventDef %b%%EndEventDef\n' 'PajeDefineContainerType 5\n% Alias string\n% Type string\n% Name string\n' \
        'PajeDefineStateType 6\n% Alias string\n% Type string\n% Name string\n' \
        'PajeCreateContainer 7\n% Time date\n% Alias string\n% Type string\n% Container string\n% Name string\n' \
        "PajePushState 1\n$state% Value string\n" "PajePopState 2\n$state" \
        "PajePushState 3\n$state% Value string\n% Job string\n% name string\n" "PajePopState 4\n$state% Job string\n"
    printf '%s\n' '5 W 0 Worker' '6 S W STATE' "$@"
}

# piped_prv THREADS: the same from standard input, into ./t.prv.
piped_prv() {
    prv t "$1"
    cat >>t.prv
}

tau_trace() {
    echo "$FIXTURES/tau/$1/merged/tau.trc"
}

# valid_reports JSON...: each keeps to the schema, which must know all its members.
valid_reports() {
    /usr/bin/python3 -c 'import jsonschema' 2>/dev/null || skip 'python3-jsonschema is not installed'
    "$ROOT/tests/support/check_report.py" "$ROOT/docs/report.schema.json" "$@"
}

# query FILTER [JSON]: what jq makes of ./out, on one line.
query() {
    jq -c "$1" "${2:-out}" | paste -sd ' '
}

# paje LINE...: ./t.paje, of tests/support/paje_header and the lines. DEFINE has more kinds of line, between bars.
paje() {
    local more
    IFS='|' read -ra more <<<"${DEFINE:-}"
    { "$ROOT/tests/support/paje_header" "${more[@]}" && printf '%s\n' "$@"; } >t.paje
}

# random_paje SEED RECORDS [-v shuffle=1]
random_paje() {
    awk -v seed="$1" -v records="$2" "${@:3}" -f "$ROOT/tests/support/random_paje.awk"
}
