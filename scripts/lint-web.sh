#!/usr/bin/env bash
# Lints and type-checks the HTML report's JavaScript, and the Python of the package, tests and benchmarks.
set -euo pipefail
cd "$(dirname "$0")/.."

export NODE_PATH=/usr/share/nodejs # where Debian's ESLint has its modules, which another Node.js would not search
page=reports/html/page
eslint --format unix --max-warnings 0 "$page"
tsc --project "$page"

mapfile -t python < <(git ls-files --cached --others --exclude-standard '*.py')
flake8 --max-line-length 120 "${python[@]}"
mypy --strict --cache-dir build/mypy python/ksweep
# Functions for the plugin are written as its users would write them, without annotations.
mapfile -t typed < <(printf '%s\n' "${python[@]}" | grep -vE '(^|/)python/')
# Debian's Selenium has only some of its annotations.
mypy --strict --allow-untyped-calls --ignore-missing-imports --cache-dir build/mypy "${typed[@]}"
