#!/usr/bin/env bash
# Checks the layout: that each folder includes only those that it may use, and that the framework stays small.
set -euo pipefail
cd "$(dirname "$0")/.."

# allow FOLDER PREFIX... fails if the folder's code includes a header of the project that starts with none of these.
allow() {
  local where=$1
  shift
  local IFS='|'
  if grep -rnE '^#include "[a-z_]+/' "$where" | grep -vE "#include \"(ksweep|expression|signatures|$*)/"; then
    echo "$where may not include those." >&2
    exit 1
  fi
}

allow sdk ksweep
allow simd simd
framework=(simd)
for folder in base space operands function sweep backend family results protocol worker supervisor findings session; do
  framework+=("$folder")
  allow "framework/$folder" "${framework[@]}"
done
allow checks "${framework[@]}" checks
allow timing "${framework[@]}" timing
allow conclusions "${framework[@]}" checks conclusions
allow formats "${framework[@]}" formats
allow reports "${framework[@]}" reports
allow forking "${framework[@]}" forking
allow interpreters "${framework[@]}" forking interpreters
allow cli "${framework[@]}" formats reports interpreters cli
allow families simd base space operands function families
for tool in tools/*/; do
  allow "$tool" "${framework[@]}" formats reports cli families common tools/common tools/reproduce "${tool%/}"
done
for plugin in plugins/*/; do allow "$plugin" common kernels "$(basename "$plugin")"; done

# The fmt of Debian 12 would not notice, but from version 11 on these do not compile.
if git grep -l 'fmt::join' -- '*.cpp' '*.hpp' | xargs grep -L '<fmt/ranges.h>' | grep . || git grep -l '<fmt/core.h>' -- '*.?pp'; then
  echo "Those files need <fmt/ranges.h> for fmt::join, or <fmt/format.h> in place of <fmt/core.h>." >&2
  exit 1
fi

most_lines=16000
lines=$(find framework -type f -exec cat {} + | wc -l)
if ((lines > most_lines)); then
  echo "framework/ has $lines lines, and may have $most_lines. Can a check, a family or a tool take the new code?" >&2
  exit 1
fi
