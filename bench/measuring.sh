# shellcheck shell=bash
# How bench/run measures and prints. Enters a scratch folder that goes when the script ends.
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch" || exit

# compare COMMAND BASE: runs the two in turn, $runs times, each after $before, with their output discarded.
compare() {
    local side
    rm -f times.1 times.2
    for _ in $(seq "${runs:?}"); do
        for side in 1 2; do
            ${before:-}
            "$BUILD/bench/measure" bash -c "${!side}" >/dev/null 2>log || {
                echo "bench/run: this failed: ${!side}" && cat log && exit 1
            } >&2
            tail -n 1 log >>"times.$side"
        done
    done
}

heading() {
    printf '\n| %s | seconds | ratio | target | peak MiB |\n|---|---|---|---|---|\n' "$1"
}

# row WHAT cpu|wall [TARGET]: the least time of each side of the last comparison, and its greatest memory.
# $less seconds are taken off the first side, and the ratio has $decimals decimals.
row() {
    awk -v what="$1" -v clock="$2" -v target="${3:-}" -v less="${less:-0}" -v decimals="${decimals:-2}" '
        FNR == 1 { side++ }
        { time = clock == "cpu" ? $1 : $2 }
        FNR == 1 || time < least[side] { least[side] = time }
        $3 > peak[side] { peak[side] = $3 }
        END {
            least[1] = least[1] > less ? least[1] - less : 0
            ratio = sprintf("%." decimals "f", least[1] / least[2])
            printf "| %s | %.2f / %.2f | %s | %s | %.0f / %.0f |\n", what, least[1], least[2], ratio,
                target (target != "" && ratio + 0 > target + 0 ? ", missed" : ""), peak[1] / 1024, peak[2] / 1024
        }' times.1 times.2
}

# size_row WHAT BYTES BYTES_OF_THE_BASE TARGET
size_row() {
    awk -v what="$1" -v size="$2" -v base="$3" -v target="$4" -v decimals="${decimals:-2}" 'BEGIN {
        printf "| %s | %.1f / %.0f | %." decimals "f | %s | |\n", what, size / 1e6, base / 1e6, size / base,
            target (size > base * target ? ", missed" : "") }'
}
