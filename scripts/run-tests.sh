#!/usr/bin/env bash
# Runs the tests of a finished build, and says how many passed, failed and were skipped.
# Usage: run-tests.sh BUILD_FOLDER [CTEST_ARGUMENT...]
set -euo pipefail

build=$(realpath "$1")
report=$build/Testing/results.xml
rm -f "$report"

# CTest's own percentage counts a skipped test as passed, so that line is replaced.
status=0
ctest --test-dir "$build" --parallel "$(nproc)" --output-on-failure --no-tests=error --output-junit "$report" "${@:2}" |
  sed -u '/^[0-9]*% tests passed/d' || status=$?

count() { grep -c "$1" "$report" || true; }
passed=$(count '<testcase .* status="run"')
skipped=$(count '<skipped message="SKIP_')
grep -h '^SKIPPED' "$build/Testing/Temporary/LastTest.log" | sort -u || true
echo "$passed passed, $skipped skipped, $(($(count '<testcase ') - passed - skipped)) failed"
exit $status
