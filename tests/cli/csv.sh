# shellcheck shell=bash

# pj_dump keeps 24 bits and nine decimals of a counter's value, so those are compared to five digits.
comparable() {
    awk -F ', ' -v OFS=', ' '$1 == "Variable" { $7 = sprintf("%.4e", sprintf("%.9f", $7) * 1.0000013) } 1' | sort
}

test_csv_equals_the_rows_of_pj_dump() {
    local trace options
    for trace in "${SAMPLES[@]}" "$FIXTURES"/{tau/opencl/merged,tau/pthreads-odd-names/merged,otf2/lo2s-samples,rastro/generic-all-fields}; do
        for options in '' '--from 30% --to 70%' '--basic --group=host --names=trace --from 10% --rebase'; do
            # shellcheck disable=SC2086
            rows topaje -q $options "$trace" && topaje -q $options "$trace" -O out.csv
            diff <(comparable <rows) <(sed "s/\([,;] *\)'\([-=+@]\)/\1\2/g" out.csv | comparable)
        done
    done
}

test_counter_values_are_exact() {
    prv t 1 2:1:1:1:1:0:1:123456789012345678:2:5 2:1:1:1:1:9:1:1
    printf 'EVENT_TYPE\n0 2 Small\nPRECISION 12\n' >t.pcf
    run 0 paraver2paje --format csv t.prv
    has out ', 123456789012345678.000000000'
    has out ', 5e-12'
}

test_formulas_stay_text() {
    prv t 1 1:1:1:1:1:0:1:1 1:1:1:1:1:1:2:2 1:1:1:1:1:2:3:3 1:1:1:1:1:3:4:4
    printf '%s\n' STATES '1 =1+1' '2 @SUM(A1, A2)' '3 -x' '4 +x' >t.pcf
    printf '%s\n' 'LEVEL THREAD SIZE 1' '=A1' >t.row
    run 0 paraver2paje --names trace -O out.csv.gz t.prv
    gzip -dc out.csv.gz >rows
    same "'=A1,'+x|'=A1,'-x|'=A1,'=1+1|'=A1,'@SUM(A1; A2)" "$(columns State 2,8 | paste -sd'|')"
}
