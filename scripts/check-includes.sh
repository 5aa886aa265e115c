#!/usr/bin/env bash
# Checks that each framework folder includes only those before it, and that plugins include only the ABI.
set -euo pipefail
cd "$(dirname "$0")/.."

folders=(space operands functions results backend formats report run cli)
forbid() {
  local where=$1
  shift
  local IFS='|'
  if grep -rnE "#include [\"<]($*)/" "$where"; then
    echo "$where may not include those." >&2
    exit 1
  fi
}

for ((i = 0; i + 1 < ${#folders[@]}; ++i)); do forbid "framework/${folders[i]}" "${folders[@]:i+1}"; done
forbid framework/include "${folders[@]}"
forbid plugins "${folders[@]}"
