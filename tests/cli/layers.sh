# shellcheck shell=bash
# The layers of docs/architecture.md.

# may_include FOLDER: the folders, beside its own, that its files may include from.
may_include() {
    local low='common/base common/io common/model'
    case $1 in
    common/base) ;;
    common/io | common/model) echo common/base ;;
    common/write) echo "$low common/figures" ;;
    common/run) echo "$low common/order common/repair common/pair common/clocks common/select common/analyse common/account common/index" ;;
    topaje) echo "$low common/cli" ;;
    libtopaje) echo "$low common/run common/write common/figures topaje" ;;
    common/baseline) echo "$low common/figures common/run" ;;
    common/cli) echo "$low common/figures common/baseline common/run" ;;
    rst2paje) echo "$low libaky" ;;
    libaky) ;;
    *) echo "$low" ;;
    esac
}

# trespasses: each "FILE HEADER" below the working folder that the layers forbid.
trespasses() {
    local from to
    grep -rHo --include='*.[ch]' '^#include "[^"]*/[^"]*"' common ./*2paje ./*topaje libaky | sed 's|^\./||; s/:#include "/ /; s/"$//' >"$OLDPWD/includes"
    while read -r from to; do
        [[ " $from $(may_include "$from") " = *" $to "* ]] || grep "^$from/[^ ]* $to/" "$OLDPWD/includes"
    done < <(sed -E 's#(^| )(common/[^/]*|[^/]*)/[^ ]*#\1\2#g' "$OLDPWD/includes" | sort -u)
}

test_includes_keep_to_the_layers() {
    cd "$ROOT" || exit
    same '' "$(trespasses)"
    [ "$(wc -l <"$OLDPWD/includes")" -gt 200 ]
}

test_an_include_against_the_layers_is_found() {
    mkdir -p tree/{common/repair,x2paje,topaje,libaky}
    cd tree || exit
    printf '#include "%s"\n' common/model/event.h common/pair/pair.h >common/repair/a.c
    printf '#include "%s"\n' x2paje/b.h common/cli/tool.h >x2paje/b.c
    same 'common/repair/a.c common/pair/pair.h x2paje/b.c common/cli/tool.h' "$(trespasses | xargs)"
}
