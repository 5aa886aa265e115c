#!/usr/bin/env bash
# Installs what is missing, builds everything, and runs the tests. Arguments go to CMake.
set -euo pipefail
cd "$(dirname "$0")/.."

scripts/install.sh build plugins test
scripts/build.sh -DKSWEEP_BUILD_TESTS=ON "$@"

status=0
ctest --test-dir build --parallel "$(nproc)" --output-on-failure || status=$?
grep -h '^SKIPPED' build/Testing/Temporary/LastTest.log | sort -u || true
exit $status
