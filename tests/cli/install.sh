# shellcheck shell=bash

# Leaves out the jobserver of a calling make, and keeps its variables so that nothing is built again.
make_here() {
    MAKEFLAGS=$(sed -n 's/.*\( -- .*\)/\1/p' <<<"${MAKEFLAGS:-}") \
        flock "$BUILD/obj" make -s -C "$ROOT" BUILD="${BUILD#"$ROOT"/}" "$@"
}

test_install_and_uninstall_under_destdir() {
    local file prefix="$PWD/a stage/opt/topaje"
    make_here install DESTDIR="$PWD/a stage" PREFIX=/opt/topaje
    for file in bin/{topaje,tau2paje,otf22paje,otf2paje,paraver2paje,rst2paje,aky_converter,chrome2paje,paje2paje,topaje-dump} lib/libaky.so{,.1} include/aky.h \
        lib/libtopaje.so{,.1} include/topaje.h share/man/man3/libtopaje.3 \
        share/topaje/report.schema.json \
        share/man/man1/{topaje,paraver2paje,aky_converter}.1 share/man/man3/libaky.3 share/bash-completion/completions/tau2paje; do
        [ -f "$prefix/$file" ] || fail "$file is not installed"
    done
    has "$prefix/lib/pkgconfig/aky.pc" libdir=/opt/topaje/lib
    has "$prefix/lib/pkgconfig/topaje.pc" libdir=/opt/topaje/lib
    lacks "$prefix/share/man/man1/topaje.1" '\" include'
    # shellcheck source=completion/topaje.bash
    . "$prefix/share/bash-completion/completions/tau2paje"
    same "$(ls "$prefix/bin")" "$(complete -p | awk '/ _topaje / { print $NF }' | sort)"
    same '' "$(find 'a stage' ! -perm -o=r)"
    PATH=/nowhere "$prefix/bin/topaje" "${SAMPLES[0]}" >out
    tau2paje "${SAMPLES[0]}" | cmp out
    touch "$prefix/bin/another"
    make_here uninstall DESTDIR="$PWD/a stage" PREFIX=/opt/topaje
    same "$prefix/bin/another" "$(find "$PWD/a stage" ! -type d)"
}

test_missing_libraries_are_skipped_and_named() {
    # From the objects of the full build, of which make compiles again those that depend on a library.
    mkdir bare
    flock "$BUILD/obj" cp -a "$BUILD"/{obj,gen} bare
    BUILD=$PWD/bare make_here -j2 ISAL=no PKG_CONFIG=false OTF2_CONFIG=false \
        MPICC=absent SMPICC=absent PREFIX="$PWD/prefix" install >said
    has said "skipping paraver2paje's --config"
    has said 'libaky has probes only'
    has said 'skipping --format otf2'
    run 2 prefix/bin/topaje "${SAMPLES[0]}" -O run.otf2
    has err 'needs the OTF2 library'
    rows prefix/bin/topaje "${SAMPLES[0]}"
    rows prefix/bin/topaje "$FIXTURES/otf2/tau-jacobi"
    has rows 'MPI_Send'
    has said 'libdw not found'
    run 0 prefix/bin/topaje --format folded "$FIXTURES/rastro/v3-sites"
    has out 'sites+0x1268;MPI_Recv'
    has err 'topaje was built without libdw'
    lacks prefix/bin/topaje libdw.so
    lacks prefix/bin/topaje libxml2.so
    lacks prefix/bin/topaje libisal.so
}

test_package_has_the_version_of_the_programs() {
    same "topaje ($(topaje --version | awk '{ print $NF }'))" "$(head -n 1 "$ROOT/debian/changelog" | cut -d ' ' -f 1-2)"
}

# With stand-ins for the package tools, which only note how they are called.
test_only_missing_packages_are_installed_and_sudo_is_announced() {
    mkdir bin
    printf '#!/bin/sh\necho 1000\n' >bin/id
    printf '#!/bin/sh\nexit 9\n' >bin/apt-get
    printf '#!/bin/sh\necho "sudo $*"\n' >bin/sudo
    printf '#!/bin/sh\ncase "$*" in *libisal-dev) exit 1 ;; *) echo "ii " ;; esac\n' >bin/dpkg-query
    chmod +x bin/*
    PATH=$PWD/bin:$PATH run 0 "$ROOT/scripts/install-packages" build
    same 'Using sudo to install: libisal-dev' "$(head -n 1 out)"
    has out ' install libisal-dev'
    PATH=$PWD/bin:$PATH run 0 "$ROOT/scripts/install-packages" develop
    same '' "$(cat out)"
    run 2 "$ROOT/scripts/install-packages" bulid
}
