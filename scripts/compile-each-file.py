#!/usr/bin/env python3
"""Compiles each source file alone, so that a missing include shows.

The usual build joins a target's sources into one unit, where a file also sees what the files before it include. This
check only parses, and writes nothing. It needs a configured build.

Usage: compile-each-file.py BUILD_FOLDER [PATTERN]
"""

import json
import os
import re
import shlex
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path


def commands_by_source(build: Path) -> dict[str, list[str]]:
    commands = {}
    for entry in json.loads((build / "compile_commands.json").read_text()):
        unit = Path(entry["file"])
        if unit.parent.name != "Unity":
            continue
        words = shlex.split(entry["command"])
        # The build itself compiles a unit's first file with nothing before it.
        for source in re.findall(r'^#include "(.*)"', unit.read_text(), re.MULTILINE)[1:]:
            commands[source] = words[: words.index("-o")] + ["-fsyntax-only", "-w", source]
    return commands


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
    with ThreadPoolExecutor(int(os.environ.get("KSWEEP_BUILD_JOBS", len(os.sched_getaffinity(0))))) as pool:
        failed = [source for source, ok in zip(commands, pool.map(compiles, commands.values())) if not ok]
    for source in failed:
        print(f"{source} does not compile alone")
    print(f"{len(commands) - len(failed)} of {len(commands)} files compile alone")
    return 1 if failed else 0


if __name__ == "__main__":
    sys.exit(main())
