# shellcheck shell=bash
TOOLS=(tau2paje otf22paje otf2paje paraver2paje rst2paje chrome2paje paje2paje topaje)

# Each option as "--long" or "-s --long", sorted.
helped_options() {
    "$1" --help | sed -n 's/^  \(-., \|    \)\(--[a-z-]*\).*/\1\2/p' | tr -d , | sed 's/^ *//' | sort
}

documented_options() {
    grep '^\.It Fl' "$BUILD/man/$1.1" | sed 's/\\&//; s/Fl \(.\) , Fl \\-/Fl -\1 --/; s/Fl \\-/Fl --/g' |
        grep -oE 'Fl (-. )?--[a-z-]+' | cut -c 4- | sort
}

test_pages_list_exactly_the_real_options() {
    local tool
    for tool in "${TOOLS[@]}"; do
        helped_options "$tool" >helped
        [ "$(wc -l <helped)" -gt 30 ]
        documented_options "$tool" | diff helped - || fail "$tool: --help (<) and its page (>) differ"
    done
}

test_the_page_of_the_dump_lists_its_own_options() {
    diff <(helped_options topaje-dump | grep -xFf <(topaje-dump --help | sed '/^Output:/q' | grep -oE -- '(-., )?--[a-z-]+' | tr -d ,) | grep -vx -- --to) \
        <(documented_options topaje-dump)
}

# It looks for the pages referred to in the working folder, and those of other programs need not be installed.
test_pages_pass_mandoc() {
    need mandoc
    same "$(find "$ROOT/man" -name '*.[13]' | wc -l)" "$(find "$BUILD/man" -type f | wc -l)"
    cp "$BUILD"/man/* .
    touch {cat,pj_dump,vite,mpirun,smpirun}.1
    mandoc -Tlint ./*2paje.1 topaje*.1 ./*.3
}

test_docs_name_only_real_options_and_files() {
    local tool page target
    for tool in "${TOOLS[@]}" topaje-dump; do helped_options "$tool"; done | grep -oE -- '--[a-z-]+' | sort -u >real
    cd "$ROOT" || exit
    same '' "$(grep -hE '(2paje|topaje) |`--' README.md docs/*.md | grep -vE 'apex_exec|otf2-print' |
        grep -oE -- '[ `]--[a-z][a-z-]+' | cut -c 2- | sort -u | comm -23 - "$OLDPWD/real")"
    for page in README.md docs/*.md; do
        while read -r target; do
            [ -e "$(dirname "$page")/$target" ] || fail "$page links to $target"
        done < <(grep -oP '\]\((?!https:)\K[^)#]+' "$page" || true)
        [ "$page" = README.md ] || has README.md "($page)"
    done
}

# completions WORD...: what Tab offers for the last word.
completions() {
    local COMP_WORDS=("$@") COMP_CWORD=$(($# - 1)) COMPREPLY
    _topaje "$1" "${*: -1}" "${*: -2:1}"
    echo "${COMPREPLY[*]}"
}

test_completion() {
    # shellcheck source=completion/topaje.bash
    . "$ROOT/completion/topaje.bash"
    same '--flat-type --format --from --fix-clocks --fail-above --fail-on-change --flow-instants' "$(completions paraver2paje --f)"
    same --sync "$(completions aky_converter --sy)"
    same '' "$(completions tau2paje run)"
    same csv "$(completions topaje --format c)"
    same 'host' "$(completions topaje --group = h)"
    local option choice
    for option in --format --names --group; do
        for choice in $(completions topaje "$option" =); do
            run 0 topaje "$option=$choice" "${SAMPLES[0]}" -O "$choice.out"
        done
    done
}
