#!/usr/bin/env bash
# Runs a ksweep command in shards, and merges them:
#
#   sbatch --ntasks=8 --gpus-per-task=1 sweep.sbatch sweep -b hip_blas
#
# After a time limit or a preemption, submit the same line from the same folder, and it runs what is left.
#SBATCH --job-name=ksweep
#SBATCH --ntasks=4
#SBATCH --time=1:00:00
#SBATCH --requeue
#SBATCH --open-mode=append
set -euo pipefail

results=${KSWEEP_RESULTS:-results}
mkdir -p "$results/shards"
(($# > 0)) || set -- sweep

# A shard that finds a fault exits with 1, which must not stop the others.
status=0
srun --kill-on-bad-exit=0 --wait=0 --label ksweep "$@" --shard auto --resume --out "$results/shards/{shard}.jsonl" ||
  status=$?
ksweep report "$results"/shards/*.jsonl --out "$results/all.jsonl" --out "$results/report.html"

# If the shards refused to resume, the report was of an earlier command's files.
exit "$status"
