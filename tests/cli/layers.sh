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

# uses OBJECT...: a line "USER DEFINER" for each object that refers to a symbol of another.
uses() {
    nm -gPA "$@" | awk '
        { sub(/:$/, "", $1) }
        $3 == "U" { user[++count] = $1; symbol[count] = $2; next }
        { definer[$2] = $1 }
        END { for (i = 1; i <= count; i++) if (symbol[i] in definer) print user[i], definer[symbol[i]] }' | sort -u
}

# circles OBJECT...: the objects that lie on a circle, which tsort names as its errors.
circles() {
    uses "$@" | { tsort 2>&1 >/dev/null || true; } | sed -n 's/^tsort: \(.*\.o\)$/\1/p' | sort -u
}

# objects_of FOLDER SOURCE...: those that this build has made. Objects of deleted files may still lie about.
objects_of() {
    local source
    for source in "${@:2}"; do
        [ ! -e "$1/${source%.c}.o" ] || echo "$1/${source%.c}.o"
    done
}

test_no_files_of_the_program_call_each_other() {
    local objects
    cd "$ROOT" || exit
    mapfile -t objects < <(objects_of "$BUILD/obj" common/*/*.c common/*/*/*.c ./*2paje/*.c ./*topaje/*.c)
    [ "$(uses "${objects[@]}" | wc -l)" -gt 200 ]
    same '' "$(circles "${objects[@]}")"
}

test_no_files_of_libaky_call_each_other() {
    local objects
    cd "$ROOT/libaky" || exit
    mapfile -t objects < <(objects_of "$BUILD/libaky/native" ./*.c ./*/*.c)
    [ "$(uses "${objects[@]}" | wc -l)" -gt 10 ]
    same '' "$(circles "${objects[@]}")"
}

test_a_circle_of_files_is_found() {
    echo 'int b(void); int a(void) { return b(); }' >a.c
    echo 'extern int c; int b(void) { return c; }' >b.c
    echo 'int a(void); int c; int other(void) { return a(); }' >c.c
    echo 'int a(void); int d(void) { return a(); }' >d.c
    cc -c {a,b,c,d}.c
    same 'a.o b.o c.o' "$(circles {a,b,c,d}.o | xargs)"
    same '' "$(circles {a,b,d}.o)"
}
