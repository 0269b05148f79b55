#!/usr/bin/env bash
# Runs a program on this machine under a real tracer, and leaves the trace in FOLDER.
# usage: [BUILD=DIR] [STEPS=30000] [MPIRUN=mpirun.openmpi] bench/record.sh libaky|eztrace|simgrid FOLDER
set -euo pipefail
root=$(cd "$(dirname "$0")/.." && pwd)
library=$(realpath "${BUILD:-$root/build}")/lib/libaky.so
steps=${STEPS:-30000}
export OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1 OMPI_MCA_rmaps_base_oversubscribe=1
export OMPI_MCA_mpi_yield_when_idle=1 OMPI_MCA_pml=ob1 OMPI_MCA_btl=self,vader OMPI_MCA_oob_tcp_if_include=lo
mkdir "$2"
folder=$(realpath "$2")
scratch=$(mktemp -d)
trap '[ $? = 0 ] || cat "$scratch/log" >&2; rm -rf "$scratch"' EXIT
cd "$scratch"

# lammps LAUNCHER...: on 4 ranks.
lammps() {
    "${MPIRUN:-mpirun.openmpi}" -n 4 "$@" lmp -in "$root/bench/melt.in" -var steps "$steps" -log none
}

simgrid() {
    cat >platform.xml <<'END'
<?xml version='1.0'?>
<!DOCTYPE platform SYSTEM "https://simgrid.org/simgrid.dtd">
<platform version="4.1">
  <cluster id="cluster" prefix="node-" suffix="" radical="0-15" speed="1Gf" bw="1GBps" lat="5us"/>
</platform>
END
    smpicc -O2 "$root/bench/heat.c" -o heat
    smpirun -np 16 -platform platform.xml -trace -trace-file "$folder/heat.paje" \
        --cfg=smpi/simulate-computation:no ./heat $((steps / 3))
}

case $1 in
libaky)
    ln -s "$library" . # LD_PRELOAD takes no path with a blank.
    lammps env "LD_PRELOAD=$scratch/libaky.so" "AKY_DIR=$folder"
    ;;
eztrace) lammps eztrace -t openmpi && mv lmp_trace/* "$folder" ;;
simgrid) simgrid ;;
*) echo "no tracer '$1'" && false ;;
esac >log 2>&1
