# shellcheck shell=bash

# scramble FOLDER...: cuts each trace, and overwrites bytes of it, in one file at a time, once for each of SEEDS.
scramble() {
    local options=('' --fix-clocks '--from 20% --to 80%' --group=host) trace files seed file turn=0
    for trace; do
        rm -rf copy
        cp -r "$trace" copy
        mapfile -t files < <(cd "$trace" && find . -type f -size +0 | sort)
        for seed in $(seq "${SEEDS:-4}"); do
            file=${files[(seed * 7 + seed / 4) % ${#files[@]}]}
            echo "$trace, seed $seed in $file"
            "$BUILD/tests/scramble" "$seed" "copy/$file"
            # shellcheck disable=SC2086
            survives 2 topaje ${options[(seed / 4 + turn) % 4]} copy
            cp "$trace/$file" "copy/$file"
        done
        turn=$((turn + 1))
    done
    damage_was_noticed
}

test_damaged_tau() {
    scramble "$FIXTURES"/tau/*/{merged,unmerged} "$FIXTURES"/tau/{multimerge-big-endian,tau2005-32byte-le}
}

test_damaged_otf2_and_otf() {
    scramble "$FIXTURES"/otf2/*/ "$FIXTURES"/otf/*/
}

test_damaged_paraver() {
    SEEDS=$((${SEEDS:-4} * 3)) scramble "$FIXTURES"/paraver/*/
}

test_damaged_rastro() {
    scramble "$FIXTURES"/rastro/*/
}

test_cut_or_corrupt_gzip_keeps_what_came_before() {
    workload paraver . 2 20000
    gzip halo.prv
    head -c 100000 halo.prv.gz >cut.prv.gz
    run 1 paraver2paje cut.prv.gz halo.pcf
    has err 'the compressed data end early'
    lacks err 'field'
    valid out
    [ "$(count ^State)" -gt 1000 ]
    printf XXXX | dd of=halo.prv.gz bs=1 seek=$(($(wc -c <halo.prv.gz) - 8)) conv=notrunc status=none
    run 1 paraver2paje halo.prv.gz
    has err 'the compressed data are corrupt'
}

test_missing_empty_and_foreign_files() {
    local tool
    : >empty
    seq 1000 >numbers
    mkdir folder
    for tool in tau2paje otf22paje otf2paje paraver2paje rst2paje; do
        run 1 "$tool" -i absent
        has err 'absent: No such file'
        run 1 "$tool" -i folder
        has err folder
        run 1 "$tool" -i numbers
        has err numbers
        valid out
    done
}
