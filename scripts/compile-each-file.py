#!/usr/bin/env python3
"""Compiles each source file alone, so that a missing include shows.

The usual build joins a target's sources into one unit, where a file also sees what the files before it include. This
check only parses. It needs a configured build.

Usage: compile-each-file.py BUILD_FOLDER [PATTERN]
"""

import json
import os
import re
import shlex
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

# Most files get these through the project's headers anyway. Compiling them once halves the time.
COMMON_HEADERS = "algorithm array charconv cmath complex functional map memory optional span string variant vector"
# A precompiled header serves only the flags that it was made with.
FLAGS = ["-std=c++20", "-DNDEBUG", "-w"]


def commands_by_source(build: Path) -> dict[str, list[str]]:
    commands = {}
    for entry in json.loads((build / "compile_commands.json").read_text()):
        unit = Path(entry["file"])
        if unit.parent.name != "Unity":
            continue
        words = shlex.split(entry["command"])
        paths_and_macros = [word for word in words[1:words.index("-o")] if not re.match("-[OfWg]|--param", word)]
        # The build itself compiles a unit's first file with nothing before it.
        for source in re.findall(r'^#include "(.*)"', unit.read_text(), re.MULTILINE)[1:]:
            commands[source] = [words[0], *FLAGS, *paths_and_macros, "-fsyntax-only", source]
    return commands


def precompile_common_headers(compiler: str, folder: Path) -> Path:
    header = folder / "common.hpp"
    header.write_text("".join(f"#include <{name}>\n" for name in COMMON_HEADERS.split()))
    subprocess.run([compiler, *FLAGS, str(header), "-o", f"{header}.gch"], check=True)
    return header


def compiles(command: list[str]) -> bool:
    result = subprocess.run(command, capture_output=True, text=True, check=False)
    sys.stderr.write(result.stderr)
    return result.returncode == 0


def main() -> int:
    if len(sys.argv) not in (2, 3):
        sys.exit(__doc__)
    pattern = sys.argv[2] if len(sys.argv) == 3 else ""
    commands = {source: words for source, words in commands_by_source(Path(sys.argv[1])).items()
                if re.search(pattern, source)}
    if not commands:
        sys.exit(f"No file that needs this check matches '{pattern}'.")
    jobs = int(os.environ.get("KSWEEP_BUILD_JOBS", len(os.sched_getaffinity(0))))
    with tempfile.TemporaryDirectory() as folder, ThreadPoolExecutor(jobs) as pool:
        header = precompile_common_headers(next(iter(commands.values()))[0], Path(folder))
        results = pool.map(compiles, ([*words, "-include", str(header)] for words in commands.values()))
        failed = [source for source, ok in zip(commands, results) if not ok]
    for source in failed:
        print(f"{source} does not compile alone")
    print(f"{len(commands) - len(failed)} of {len(commands)} files compile alone")
    return 1 if failed else 0


if __name__ == "__main__":
    sys.exit(main())
