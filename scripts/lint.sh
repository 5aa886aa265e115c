#!/usr/bin/env bash
# Runs clang-tidy on all that the build compiles, or on the units whose path matches the given pattern, as in
# `lint.sh ksweep_report`. Needs a configured build.
set -euo pipefail
cd "$(dirname "$0")/.."

sed -n 's|^ *"file": "\([^"]*\)".*|\1|p' build/compile_commands.json | sort -u | grep -e "${1:-.}" |
  xargs -d '\n' -n 1 -P "${KSWEEP_BUILD_JOBS:-$(nproc)}" \
    clang-tidy -p build --quiet --extra-arg=-Wno-unused-command-line-argument 2>&1 |
  { grep -v ' warnings\? generated\.$' || true; }
