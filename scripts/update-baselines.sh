#!/usr/bin/env bash
# Brings the files of configs/baselines/ up to date on Debian 12's libraries. Notes and comments stay.
#
#   scripts/update-baselines.sh [--function NAME,...] [openblas] [openblas:KERNELS] [blis] [netlib] [clblast]
#
# The default is all four, which takes hours. KSWEEP names the program, and BASELINES another folder to update.
set -euo pipefail
cd "$(dirname "$0")/.."

ksweep=${KSWEEP:-build/bin/ksweep}
folder=${BASELINES:-configs/baselines}
lib=/usr/lib/$(uname -m)-linux-gnu
functions=
if [[ ${1:-} == --function ]]; then
  functions=${2:?--function needs names}
  shift 2
fi
(($# > 0)) || set -- openblas blis netlib clblast

# OpenBLAS's kernel sets, each with the CPU flag that it needs.
declare -A needs=([Zen]=avx2 [Haswell]=avx2 [SkylakeX]=avx512vl [Cooperlake]=avx512_bf16 [Sandybridge]=avx
  [Nehalem]=sse4_2 [Prescott]=pni)

# update NAME BACKEND [FUNCTIONS]. With --baseline, no time goes into diagnosing the faults that the file already has.
update() {
  local file=$folder/$1.toml only=${functions:-${3:-}} status=0
  echo "== $1: $2"
  "$ksweep" sweep -b "$2" ${only:+--function "$only"} --baseline "$file" --write-baseline "$file" || status=$?
  # 1 says that something has changed.
  ((status <= 1)) || return "$status"
  # A library without kernel sets has the same faults on any device. Its path is this machine's alone.
  sed -i '/^device = /d; /^library = /{s/"\[[^]]*\]/"netlib BLAS/; s/ \[[^]]*\]//g}' "$file"
}

# The BLAS functions that the file covers, and the functions that have an entry for some kernels.
kernel_dependent_functions() {
  local file=$folder/openblas.toml
  grep '^  "' "$file" | grep -o '[a-z0-9_]*' | grep -xFf <("$ksweep" cases --function blas | cut -d' ' -f2)
  grep -A1 '^\(kernels\|seen_on\) = ' "$file" | sed -n 's/^function = "\(.*\)"/\1/p'
}

# The solvers are one code for all kernel sets, so only the first set sweeps them all.
update_openblas() {
  local kernels=$1 only=
  if ! grep -qw "${needs[$kernels]:?unknown kernels}" /proc/cpuinfo; then
    echo "== openblas: this CPU cannot run $kernels, whose entries stay as they are"
    return
  fi
  [[ $kernels == Zen ]] || only=$(kernel_dependent_functions | sort -u | paste -sd,)
  update openblas "cpu_blas:library=$lib/openblas-pthread/libopenblas.so.0,kernels=$kernels,lapacke=liblapacke.so.3" "$only"
}

for name in "$@"; do
  case $name in
    openblas) for kernels in Zen Haswell SkylakeX Cooperlake Sandybridge Nehalem Prescott; do update_openblas $kernels; done ;;
    openblas:*) update_openblas "${name#*:}" ;;
    blis) update blis "cpu_blas:library=$lib/blis-openmp/libblis.so.4,threads=1" ;;
    netlib) update netlib "cpu_blas:library=$lib/blas/libblas.so.3,lapack=$lib/lapack/liblapack.so.3" ;;
    clblast) update clblast opencl_blas:provider=clblast ;;
    *)
      echo "unknown baseline: $name" >&2
      exit 2
      ;;
  esac
done
