# shellcheck shell=bash
# What the tests of libaky share.

export OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1 OMPI_MCA_rmaps_base_oversubscribe=1
export OMPI_MCA_mpi_yield_when_idle=1 OMPI_MCA_pml=ob1 OMPI_MCA_btl=self,vader OMPI_MCA_oob_tcp_if_include=lo
export OMPI_MCA_odls_base_sigkill_timeout=0 UCX_TLS=self,sm UCX_LOG_LEVEL=error HYDRA_IFACE=lo
# A run starts sooner if it does not look for devices.
export HWLOC_PLUGINS_PATH=/nonexistent HWLOC_COMPONENTS=-linuxio OMPI_MCA_osc=^ucx OMPI_MCA_mtl=^ofi,psm,psm2
unset AKY_DIR AKY_SYNC AKY_SAVE_MS RST_BUFFER_SIZE MAKEFLAGS
PROGRAMS=$ROOT/tests/mpi

# use_mpi SUFFIX: sets MPI, to follow the names of its commands, and AKY, the build of libaky for it.
use_mpi() {
    local built
    MPI=$1 AKY=$BUILD
    read -r built _ <"$BUILD/libaky/choice"
    if [ "$built" != "$(realpath "$(command -v "mpicc$MPI")")" ]; then
        AKY=$BUILD/libaky$MPI
        flock "$BUILD" make -s -j2 -C "$ROOT" BUILD="${AKY#"$ROOT"/}" MPICC="mpicc$MPI" SMPICC=none CFLAGS=-O0 libaky >/dev/null
    fi
    LINK=(-I"$AKY/include" -L"$AKY/lib" "-Wl,-rpath,$AKY/lib" -laky)
    LINK+=("$BUILD/obj/tests/mpi/yield.o" -ldl)
}

# add_conda_mpi NAME: puts conda-forge's mpich5 or openmpi5 on the path, under names like those that Debian gives
# its MPIs, such as mpicc.mpich5. The Fortran modules of MPICH 5 need a newer gfortran than Debian 12 has.
add_conda_mpi() {
    local prefix fortran=gfortran command folder=$BUILD/conda-$1
    need micromamba
    prefix=$("$ROOT/scripts/conda-prefix" "${1%5}=5" 2>conda.log) || fail "$(cat conda.log)"
    [ "$1" != mpich5 ] || fortran=$("$ROOT/scripts/conda-prefix" gfortran=15)/bin/gfortran
    [ "$1" != openmpi5 ] || unshare -rn ip link set lo up || skip "Open MPI 5 cannot be kept to the loopback device"
    mkdir -p "$folder"
    for command in mpicc mpicxx mpif90 mpirun mpiexec; do
        printf '#!/bin/sh\nexec "%s" "%s" "%s" %s "$@"\n' "$(realpath "$PROGRAMS/conda-command")" "$prefix" "$fortran" \
            $command >"$folder/new.$$"
        chmod +x "$folder/new.$$"
        mv "$folder/new.$$" "$folder/$command.$1"
    done
    PATH=$PATH:$folder
}

# each_mpi FUNCTION [NAME]...: runs it in a folder for each of those MPIs (default: $MPIS, or Debian's two).
# The names are openmpi and mpich for Debian's, and openmpi5 and mpich5 for conda-forge's.
each_mpi() {
    local body=$1 name suffixes=()
    shift
    need mpicc pj_dump
    # shellcheck disable=SC2086
    [ $# -gt 0 ] || set -- ${MPIS:-openmpi mpich}
    for name; do
        [[ $name != *5 ]] || add_conda_mpi "$name"
        if command -v "mpicc.$name" >/dev/null; then
            suffixes+=(".$name")
        elif [ -n "${CI:-}" ]; then
            skip "mpicc.$name is not installed"
        fi
    done
    for name in "${suffixes[@]:-}"; do
        echo "with mpicc$name"
        mkdir "mpi$name"
        (cd "mpi$name" && use_mpi "$name" && "$body")
    done
}

# compile SOURCE: gives ./program, linked with libaky.
compile() {
    "mpicc$MPI" -w -pthread "$1" -o program "${LINK[@]}"
}

# launch RANKS ARGUMENT...: the run must succeed, and its trace convert with no warning into ./rows.
launch() {
    run 0 "mpirun$MPI" -n "$@"
    mv out printed
    lacks err libaky
    rows rst2paje --strict "${AKY_DIR:-.}"
}

scene() {
    compile "$PROGRAMS/scenes.c"
    launch 2 ./program "$1"
}

# calls TIMELINE: its states in the order of time, on one line.
calls() {
    grep "^State, $1, " rows | sort -t, -k4,4g -k7,7g | cut -d, -f8 | tr -d '\n' | cut -c2-
}

promised_arrows() {
    awk -f "$PROGRAMS/arrows.awk" rows
}

# collective_arrows: as "value,from,to,size", on one line.
collective_arrows() {
    columns Link 7-9,11 | grep -v ^PTP | xargs
}

build_mocks() {
    cc -shared -fPIC -D_GNU_SOURCE "$PROGRAMS/mocks.c" -o mocks.so -ldl
}

# records FILE: a line for each record of a rank's first thread, with its type and the values of its fields.
# rst2paje shows those for a file that is not libaky's, so a copy gets another type for its second record.
records() {
    local host
    host=$(uname -n)
    cp "$1" foreign.rst
    printf '\0' | dd of=foreign.rst bs=1 seek=$((44 + ${#host} / 4 * 4 + 4 + 3)) conv=notrunc status=none
    rst2paje -q --format csv foreign.rst | grep '^Event, ' | cut -d, -f5- | sed -E 's/^ |,//g; s/ [a-z]=/ /g'
    rm foreign.rst
}
