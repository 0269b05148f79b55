# shellcheck shell=bash
# Outputs that must stay right for unusual traces and texts.

test_no_cell_starts_a_formula_where_a_spreadsheet_splits_at_semicolons() {
    prv t 1 1:1:1:1:1:0:1:1 1:1:1:1:1:1:2:2 1:1:1:1:1:2:3:3 1:1:1:1:1:3:4:4
    printf '%s\n' STATES '1 x,=2+2' '2 x;  @a;-b;c-d' '3 y;+1' "4 $(printf ';=%.0s' {1..1900})" >t.pcf
    run 0 paraver2paje --format csv t.prv
    mv out rows
    same "x;  '@a;'-b;c-d|x;'=2+2|y;'+1" "$(columns State 8 | grep -v '^;' | LC_ALL=C sort | paste -sd'|')"
    has rows "$(printf ";'=%.0s" {1..1900})"
}

test_vite_reads_a_long_comment_with_no_warning() {
    need vite
    { printf 'same\nsame\n%%EventDef # x, y\n' && printf 'many words %.0s' {1..900}; } >notes
    run 0 topaje -m 'sixteen nodes' -n notes "$(tau_trace mpi-p2p)" -O t.paje
    has t.paje 'sixteen nodes'
    has t.paje '%EventDef # x, y'
    valid t.paje
    vite_accepts t.paje
}
