#!/usr/bin/env bash
# Installs what is missing, builds ksweep, and runs the ktest suite on the CPU and a part of it through OpenCL.
set -euo pipefail
cd "$(dirname "$0")/.."

scripts/install.sh build plugins
scripts/build.sh

ksweep=build/bin/ksweep
printf '\n$ %s\n' "$ksweep list"
$ksweep list
# Some processors' kernels in OpenBLAS read past their operands, which the default guard reports. That is for later.
printf '\n$ %s\n' "$ksweep run ktest --guard start"
$ksweep run ktest --guard start
if $ksweep list opencl_blas >/dev/null; then
  printf '\n$ %s\n' "$ksweep run ktest -b opencl_blas --function sgemm,sgemv"
  echo "(The first run compiles kernels, which can take a minute.)"
  $ksweep run ktest -b opencl_blas --function sgemm,sgemv
fi
printf '\nNext, to look for faults in BLAS and LAPACK: %s sweep\n' $ksweep
