# shellcheck shell=bash
# topaje-dump's options, against pj_dump's.

# agrees OPTION...: both programs print the same lines for t.paje.
agrees() {
    pj_dump "$@" t.paje | sort >want
    [ -s want ]
    run 0 topaje-dump "$@" t.paje
    sort out | diff want - >&2 || fail "with $*"
}

test_options_that_print_the_same() {
    random_paje 2 200 >t.paje
    agrees -h
    agrees -c
    agrees -d
    agrees -n -z -u -l 3
    agrees -l 0
    agrees --float-precision=12 --user-defined
    topaje-dump <t.paje >piped
    topaje-dump -o -f t.paje | cmp piped
}

test_no_imbrication() {
    paje 'in 1 a S x' 'in 2 a S y' 'out 3 a S' 'in 4 a S z' 'out 5 a S' 'out 6 a S' 'end 7 N n'
    agrees -i
    same 5 "$(grep -c ^State out)"
}

test_header_names_the_extra_fields() {
    DEFINE='job PushState Time Container Type Value Job Size' paje 'job 1 a S x 7 64' 'end 2 N n'
    agrees -h -u
}

test_spans() {
    paje 'set 1 a S x' 'set 2 a S y' 'set 4 a S z' 'set 6 a S w' 'end 7 N n'
    agrees -a 5
    topaje-dump -s 3 -e 5 -l 0 t.paje >rows
    same '2,4,y 4,6,z' "$(columns State 4,5,8 | xargs)"
}

test_the_side_files_of_starvz() {
    random_paje 6 200 >t.paje
    pj_dump -o -n --user-defined --entity-hierarchy=want.entities --type-hierarchy=want.types <t.paje | sort >want
    gzip -c t.paje | topaje-dump -o -n --user-defined --entity-hierarchy=entities --type-hierarchy=types |
        grep -v '^Container, 0, 0, ' | sort | diff want -
    diff <(sort want.entities) <(sort entities)
    diff <(grep -v ', [0-9], Value' want.types | sort) <(grep -v ', [0-9], Value' types | sort)
    same 'Parent, Name, Type, Nature|Parent, Name, Nature' "$(head -qn 1 entities types | paste -sd'|')"
}

test_side_files_of_another_format() {
    topaje -q "${SAMPLES[1]}" -O t.paje
    pj_dump -q --entity-hierarchy=want.entities --type-hierarchy=want.types t.paje
    run 0 topaje-dump -q --entity-hierarchy=entities --type-hierarchy=types "${SAMPLES[1]}"
    [ ! -s out ]
    diff <(sort want.entities) <(sort entities)
    diff <(sort want.types) <(sort types)
}

test_time_version_and_what_is_missing() {
    paje
    run 0 topaje-dump -q -t t.paje
    grep -qxE '[0-9]+\.[0-9]{6}' out
    run 0 topaje-dump -v
    has out 'topaje-dump (topaje)'
    run 2 topaje-dump -p Activity t.paje
    has err 'which topaje-dump does not have'
}
