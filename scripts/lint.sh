#!/usr/bin/env bash
# Runs clang-tidy on the given sources, or on all that the build compiles. Needs a configured build.
set -euo pipefail
cd "$(dirname "$0")/.."

sources=("$@")
if ((${#sources[@]} == 0)); then
  mapfile -t sources < <(sed -n "s|^ *\"file\": \"$PWD/\([^\"]*\)\".*|\1|p" build/compile_commands.json | grep -v '^build/' | sort -u)
fi
printf '%s\0' "${sources[@]}" | xargs -0 -n 1 -P "${KSWEEP_BUILD_JOBS:-$(nproc)}" clang-tidy -p build --quiet 2>&1 |
  { grep -v ' warnings\? generated\.$' || true; }
