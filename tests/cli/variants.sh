# shellcheck shell=bash
# Files as people save them give the same bytes as clean ones.

resave() {
    case $1 in
    crlf) sed 's/$/\r/' ;;
    bom) printf '\xef\xbb\xbf' && cat ;;
    blanks) sed 's/$/ \t/' ;;
    blank-lines) echo && sed G ;;
    no-newline) printf %s "$(cat)" ;;
    all) resave blanks | resave blank-lines | resave crlf | resave bom ;;
    esac
}

# holds FOLDER 'FILE...' COMMAND...: in a copy of the folder, whose name has blanks and accents.
holds() {
    local folder=$1 names=$2 copy="$PWD/résultats d'été, 100%" variant name
    shift 2
    (cd "$folder" && "$@") >want 2>want.err
    has_states want
    for variant in crlf bom blanks blank-lines no-newline all; do
        rm -rf "$copy"
        cp -r "$folder" "$copy"
        for name in $names; do
            resave "$variant" <"$folder/$name" >"$copy/$name"
        done
        (cd "$copy" && "$@") >got 2>got.err || fail "$variant: $(cat got.err)"
        cmp want got || fail "$variant of $names"
        # A file with no last line end may have been cut inside a number, so that is told.
        sed '/last lines with no line end (/d' got.err | cmp want.err
    done
}

test_every_text_input() {
    holds "$FIXTURES/tau/pthreads-odd-names/merged" tau.edf tau2paje --group=host .
    holds "$FIXTURES/paraver/extrae-hybrid-halo" 'halo.prv halo.pcf halo.row' paraver2paje --names=trace --group=host .
    holds "$FIXTURES/otf/long" 'run.otf run.0.def run.a.def run.1.events run.a.events run.b.events' otf2paje .
    holds "$FIXTURES/rastro/skew-sync" sync.txt rst2paje --sync sync.txt .
    mkdir texts
    random_paje 2 200 >texts/t.paje
    holds texts t.paje topaje t.paje
    holds "$FIXTURES/chrome/nccl-2ranks" 'a.json b.json' topaje .
    printf '%s\n' a:2 'b slots=2' >texts/hosts
    printf '%s\n' '<?xml version="1.0"?>' '<config><cutter>' '<tasks>' 1-3 '</tasks>' '</cutter></config>' >texts/cut.xml
    holds texts 'hosts cut.xml' paraver2paje --hostfile hosts --config cut.xml "$FIXTURES/paraver/extrae-hybrid-halo"
}

test_odd_folder_and_gzipped_files() {
    local trace copy="./-été [1] & 50%"
    for trace in "${SAMPLES[@]}"; do
        topaje -q "$trace" >want
        has_states want
        rm -rf "$copy"
        cp -r "$trace" "$copy"
        topaje -q "$copy" | cmp want
        [[ $trace != */otf2/* ]] || continue
        gzip "$copy"/*
        topaje -q "$copy/" | cmp want
    done
}

test_utf16_is_named() {
    iconv -t UTF-16 "$FIXTURES/tau/killed/merged/tau.edf" >tau.edf
    run 1 tau2paje "$FIXTURES/tau/killed/merged/tau.trc" tau.edf
    has err 'save it as UTF-8'
    iconv -t UTF-16 "$FIXTURES/chrome/nccl-2ranks/a.json" >a.json
    run 1 topaje a.json
    has err 'save it as UTF-8'
}

test_locale_with_a_decimal_comma() {
    localedef -i de_DE -f ISO-8859-1 ./comma 2>/dev/null || skip 'no locale sources (Debian: locales)'
    same 1,5 "$(env LOCPATH="$PWD" LC_ALL=comma printf %.1f 1,5)"
    local trace format
    for trace in "${SAMPLES[@]}"; do
        for format in paje csv summary html; do
            topaje -q --format "$format" --from 0.5% "$trace" >want
            [ -s want ]
            env LOCPATH="$PWD" LC_ALL=comma topaje -q --format "$format" --from 0.5% "$trace" | cmp want
        done
    done
}
