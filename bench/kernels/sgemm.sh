#!/usr/bin/env bash
# The builtin sgemm beside a vendor's on one device, as a ratio of speeds. Exits with 1 if the target is missed.
# Usage: bench/kernels/sgemm.sh cublas|hipblas|clblast [SIZE [DEVICE]]
set -euo pipefail
ksweep=${KSWEEP:-$(dirname "$0")/../../build/bin/ksweep}
vendor=${1:?name cublas, hipblas or clblast}
size=${2:-4096}
device=${3:+,device=$3}
if [[ $vendor == clblast ]]; then plugin=opencl_blas least=1; else plugin=hip_blas least=0.8; fi

scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

# Prints the seconds of one call. A wrong result ends the script.
seconds_of() {
  "$ksweep" run -b "$plugin:provider=$1$device" --function sgemm --M "$size" --N "$size" --K "$size" --time \
    --out "$scratch/results.jsonl" >"$scratch/$1.log" || { cat "$scratch/$1.log" >&2 && return 1; }
  sed -nE '/"type":"case"/s/.*"seconds":([^,}]*).*/\1/p' "$scratch/results.jsonl"
}

# In turns, so that a drifting clock treats both alike.
for _ in 1 2 3; do
  for provider in builtin "$vendor"; do seconds_of "$provider" >>"$scratch/$provider"; done
done
head -qn 1 "$scratch/builtin.log" "$scratch/$vendor.log"
median() { sort -g "$scratch/$1" | sed -n 2p; }
awk -v ours="$(median builtin)" -v theirs="$(median "$vendor")" -v vendor="$vendor" -v size="$size" -v least=$least '
  function show(name, seconds) { printf "%-8s %9.3f ms %9.1f GFLOP/s\n", name, seconds * 1e3, 2e-9 * size ^ 3 / seconds }
  BEGIN {
    show("builtin", ours)
    show(vendor, theirs)
    printf "ratio    %9.2f (target: %s)\n", theirs / ours, least
    exit theirs / ours < least
  }'
