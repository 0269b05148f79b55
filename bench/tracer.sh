#!/usr/bin/env bash
# Prints what libaky costs, as ratios to two clock readings and to eztrace. It is CPU time, writing included.
# usage: [BUILD=DIR] [MPICC=mpicc] [MPIRUN=mpirun] [EZTRACE_MODULE=openmpi] [TURNS=N] bench/tracer.sh
set -euo pipefail
root=$(cd "$(dirname "$0")/.." && pwd)
library=$(realpath "${BUILD:-$root/build}")/lib/libaky.so
mpicc=${MPICC:-mpicc} mpirun=${MPIRUN:-mpirun} turns=${TURNS:-1000000}
if ! command -v "$mpicc" >/dev/null; then
    echo "skipping the tracer: $mpicc not found"
    exit 0
fi
export OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1 LC_ALL=C
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"
"$mpicc" -O2 "$root/bench/tracer.c" -o tracer

# measure LOOP TURNS [LAUNCHER...]: the best of seven runs, as "turn NS clocks NS peak KIB".
measure() {
    local loop=$1 count=$2
    shift 2
    for _ in {1..7}; do
        mkdir run
        (cd run && "$mpirun" -n 1 "$@" ../tracer "$loop" "$count" 2>log | grep '^turn ')
        rm -rf run
    done | sort -k 2 -n | sed -n 1p
}

# row WHAT NUMERATOR DENOMINATOR UNIT TARGET, the two as awk expressions.
row() {
    awk -v what="$1" -v unit="$4" -v target="$5" "BEGIN { a = $2; b = $3"'
        printf "| %s | %.0f / %.0f %s | %.2f | %s |\n", what, a, b, unit, a / b, target }'
}

ln -s "$library" . # LD_PRELOAD takes no path with a blank.
traced=(env "LD_PRELOAD=$scratch/libaky.so")
read -r _ bare_call _ < <(measure call "$turns")
read -r _ call _ clocks _ < <(measure call "$turns" "${traced[@]}")
read -r _ bare _ < <(measure message "$turns")
read -r _ aky _ _ _ peak < <(measure message "$turns" "${traced[@]}")
read -r _ _ _ _ _ short_peak < <(measure message $((turns / 10)) "${traced[@]}")
read -r _ deep _ < <(measure message $((turns / 10)) "${traced[@]}" AKY_CALLERS=4)
read -r _ bare_poll _ < <(measure poll $((turns / 200)))
read -r _ poll _ < <(measure poll $((turns / 200)) "${traced[@]}")

echo '| libaky | measured | ratio | target |'
echo '|---|---|---|---|'
row 'added to a call / two clock_gettime calls' "$call - $bare_call" "$clocks" ns 'at most 1.5'
if command -v eztrace >/dev/null; then
    read -r _ peer _ < <(measure message "$turns" eztrace -t "${EZTRACE_MODULE:-openmpi}")
    row 'added to Irecv + Send + Wait / what eztrace adds' "$aky - $bare" "$peer - $bare" ns 'at most 0.5'
else
    echo "| added to Irecv + Send + Wait | $aky - $bare ns | eztrace not found | |"
fi
row 'the same with AKY_CALLERS=4 / with one level' "$deep - $bare" "$aky - $bare" ns ''
row 'MPI_Testany over 10,000 requests, traced / untraced' "$poll / 1000" "$bare_poll / 1000" us 'under 2'
row 'peak memory / that of a run a tenth as long' "$peak" "$short_peak" KiB 'about 1'
