# shellcheck shell=bash
# Runs the recipes of docs/recipes.md as printed, and compares their numbers with the summary's.

# Leaves each block of the page in LANGUAGE1, LANGUAGE2, ..., and runs those for the shell.
prepare() {
    awk '/^```/ { file = length($0) > 3 ? substr($0, 4) (++seen[$0]) : ""; next } file { print >file }' "$ROOT/docs/recipes.md"
    ln -s "$FIXTURES/tau/mpi-p2p/unmerged" run
    bash -e sh1
    topaje run -O summary.txt
    sed -n '/^States of type STATE/,/^$/p' summary.txt | awk '$1 + 0' >profile
    awk '{ seconds = $3; $1 = $2 = $3 = $4 = $5 = $6 = $7 = ""; print $0, seconds }' profile | tidy >want_profile
    same 23 "$(wc -l <want_profile)"
    rows topaje run
    awk -F ', ' '$1 == "Link" { bytes[substr($8, 5), substr($9, 5)] += $11 }
        END { for (from = 0; from < 4; from++) print from, bytes[from, 0] + 0, bytes[from, 1] + 0, bytes[from, 2] + 0, bytes[from, 3] + 0 }' rows >want_matrix
}

tidy() {
    sed 's/^ *//; s/  */ /g' | sort
}

# What the three recipes have left. The chart's last line gives its bars, its rows and their total length.
check_results() {
    tail -n 23 out1 | tidy | diff want_profile -
    same "779 4 $(sum 6 '^State')" "$(tail -n 1 out2)"
    same PNG "$(head -c 4 gantt.png | tail -c 3)"
    tail -n 4 out3 | tidy | diff want_matrix -
}

test_recipes_in_r() {
    need Rscript
    prepare
    # shellcheck disable=SC2016
    Rscript -e 'rect <- function(left, bottom, right, ...) {
            graphics::rect(left, bottom, right, ...)
            cat(sprintf("%d %d %.6f\n", length(left), length(unique(bottom)), sum(right - left)))
        }
        for (i in 1:3) capture.output(source(paste0("r", i), local = new.env()), file = paste0("out", i))'
    check_results
}

test_recipes_in_python() {
    need_pandas
    prepare
    MPLCONFIGDIR=. /usr/bin/python3 -W error::FutureWarning - <<'END'
import contextlib, pathlib
for i in 1, 2, 3:
    with open(f"out{i}", "w") as out, contextlib.redirect_stdout(out):
        exec(pathlib.Path(f"python{i}").read_text(), names := {})
        if "chart" in names:
            bars = [path.vertices for bars in names["chart"].collections for path in bars.get_paths()]
            print(len(bars), len({bar[0, 1] for bar in bars}), f"{sum(bar[2, 0] - bar[0, 0] for bar in bars):.6f}")
END
    check_results
}

test_recipes_work_on_a_starpu_file() {
    need Rscript
    need_pandas
    prepare
    rm -r run tables
    printf '%s\n' 'CPU0 0 40 gemm' 'CPU0 40 50 Idle' 'CUDA0 0 20 gemm' | "$ROOT/tests/support/timelines_to_paje" 'Worker State' >run
    topaje --time-unit=s run --format tables -O tables
    same 'Idle 0.01 gemm 0.06 seconds' "$(Rscript r1 | tidy | LC_ALL=C sort | xargs)"
    same 'gemm 0.060000 Idle 0.010000' "$(/usr/bin/python3 python1 | tail -n 2 | xargs)"
    Rscript r2 && mv gantt.png r.png
    MPLCONFIGDIR=. /usr/bin/python3 python2
    same 'PNG PNG' "$(head -qc 4 r.png gantt.png | LC_ALL=C tr -c PNG ' ' | xargs)"
}

test_recipes_take_the_commonest_type_of_other_paje_files() {
    need Rscript
    need_pandas
    prepare
    paje 'states R W Rare' 'in 0 a R other' 'out 9 a R' 'in 1 a S send' 'out 2 a S' 'in 1 b S recv' 'out 4 b S'
    topaje t.paje --format tables -O tables
    same 'recv 3 seconds send 1' "$(Rscript r1 | tidy | xargs)"
    same 'recv 3.000000 send 1.000000' "$(/usr/bin/python3 python1 | tail -n 2 | xargs)"
    Rscript r2
    MPLCONFIGDIR=. /usr/bin/python3 python2
}

test_recipes_in_sql() {
    need_conda duckdb duckdb-cli=1.5.1
    prepare
    duckdb -csv -noheader <sql1 >out
    awk '$8 ~ /^MPI_/ { print $8 "," $1 "," $2 + 0 "," $7 + 0 }' OFMT=%.6f CONVFMT=%.9g profile | sort -t, -k3,3gr | sed -n 1,5p >want
    cut -d, -f 1-4 out | diff want -
    same "$(grep '^State.*MPI_Init' rows | sort -t, -k6,6gr | awk -F ', ' 'NR == 1 { print substr($2, 5) }')" "$(head -n 1 out | cut -d, -f 5)"
    duckdb <sql2
    same "779,$(sum 6 '^State')" "$(duckdb -csv -noheader -c "SELECT count(*), printf('%.6f', sum(duration)) FROM 'states.parquet'")"
}

test_recipe_for_cutting_starts_at_zero() {
    prepare
    bash -e sh2
    same '0.000000000 0.267984200' "$(awk -F , 'NR > 1 { print $4; print $5 }' part/states.csv | sort -n | sed -n '1p; $p' | xargs)"
}
