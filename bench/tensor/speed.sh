#!/usr/bin/env bash
# On the first HIP device: permutations of 1 GiB beside a plain copy, and contractions beside the builtin sgemm of the
# same size, as ratios of speeds. Exits with 1 if a target is missed.
# Usage: bench/tensor/speed.sh amd|nvidia
set -euo pipefail
build=${KSWEEP_BUILD:-$(dirname "$0")/../../build}
platform=${1:?name amd or nvidia}
least=0.7

scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

# Prints "seconds case" for each case. A wrong result ends the script.
timed() {
  "$build/bin/ksweep" run -b hip_blas:provider=builtin --time --out "$scratch/results.jsonl" "$@" >"$scratch/log" ||
    { cat "$scratch/log" >&2 && return 1; }
  sed -nE '/"type":"case"/s/.*"case":"([^"]*)".*"seconds":([^,}]*).*/\2 \1/p' "$scratch/results.jsonl"
}

# The first line is the yardstick for the others.
ratios() {
  awk -v least=$least '
    NR == 1 { yardstick = $1 }
    { seconds = $1; $1 = ""; printf "%8.3f ms  %5.2f %s\n", seconds * 1e3, yardstick / seconds, $0 }
    yardstick / seconds < least { missed = 1 }
    END { exit missed }' "$1"
}

copy=$("$build/bench/device_copy_$platform")
echo "$copy a copy within the device" >"$scratch/permutations"
timed --function permutation --extents a=128,b=128,c=128,d=128 \
  --modes 'abcd->dcba' --modes 'abcd->badc' --modes 'abcd->cdab' --modes 'abcd->adcb' >>"$scratch/permutations"

timed --function sgemm --order column --M 4096 --N 4096 --K 4096 >"$scratch/contractions"
timed --function contraction --extents a=64,b=64,c=64,d=64,k=64,l=64 \
  --modes 'abkl,cdkl->abcd' --modes 'akbl,lckd->abcd' --modes 'kalb,dlck->cadb' >>"$scratch/contractions"

head -n 1 "$scratch/log"
echo "       time  ratio (target: $least)"
status=0
ratios "$scratch/permutations" || status=1
ratios "$scratch/contractions" || status=1
exit $status
