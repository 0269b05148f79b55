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
    QT_QPA_PLATFORM=offscreen vite "$1" -e view.svg >vite.log 2>&1 || true
    grep -q '^0 errors and 0 warnings' vite.log || fail "ViTE on $1: $(tail -n 3 vite.log)"
}

# golden NAME FILE: FILE equals tests/golden/NAME. UPDATE_GOLDEN=1 writes it instead.
golden() {
    [ -z "${UPDATE_GOLDEN:-}" ] || cp "$2" "$ROOT/tests/golden/$1"
    diff "$ROOT/tests/golden/$1" "$2" >&2
}
