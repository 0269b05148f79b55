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

# The manual's tables have no column of targets.
heading() {
    if [ -n "${brief:-}" ]; then
        printf '\n| %s | seconds | ratio | peak MiB |\n|---|---|---|---|\n' "$1"
    else
        printf '\n| %s | seconds | ratio | peak MiB | target |\n|---|---|---|---|---|\n' "$1"
    fi
}

# row WHAT cpu|wall [TARGET [MIB]]: the least time of each side of the last comparison, and its greatest memory.
# The ratio should be at most TARGET, and the first side's memory at most MIB.
# $less seconds are taken off the first side, and the ratio has $decimals decimals.
row() {
    awk -v what="$1" -v clock="$2" -v target="${3:-}" -v mib="${4:-}" -v less="${less:-0}" \
        -v decimals="${decimals:-2}" -v brief="${brief:-}" '
        function verdict(value, most, unit) { return most == "" ? "" : most unit (value > most + 0 ? ", missed" : "") }
        FNR == 1 { side++ }
        { time = clock == "cpu" ? $1 : $2 }
        FNR == 1 || time < least[side] { least[side] = time }
        $3 / 1024 > peak[side] { peak[side] = $3 / 1024 }
        END {
            least[1] = least[1] > less ? least[1] - less : 0
            ratio = sprintf("%." decimals "f", least[1] / least[2])
            printf "| %s | %.2f / %.2f | %s | %.0f / %.0f |", what, least[1], least[2], ratio, peak[1], peak[2]
            targets = verdict(ratio + 0, target) (target != "" && mib != "" ? "; " : "") verdict(peak[1], mib, " MiB")
            print brief ? "" : " " targets " |"
        }' times.1 times.2
}

# size_row WHAT BYTES BYTES_OF_THE_BASE TARGET
size_row() {
    awk -v what="$1" -v size="$2" -v base="$3" -v target="$4" -v decimals="${decimals:-2}" -v brief="${brief:-}" 'BEGIN {
        printf "| %s | %.1f / %.0f | %." decimals "f | |", what, size / 1e6, base / 1e6, size / base
        print brief ? "" : " " target (size > base * target ? ", missed" : "") " |" }'
}
