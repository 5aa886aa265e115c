"""Runs the real program in a temporary folder."""

import json
import os
import subprocess
import tempfile
import unittest
from collections import Counter
from collections.abc import Iterable, Mapping
from pathlib import Path

BUILD = Path(os.environ.get("KSWEEP_BUILD", Path(__file__).parents[2] / "build")).resolve()

# Markup for HTML, XML and Markdown, a formula, and quotes. It has no comma, which would end a backend's setting.
HOSTILE = """=1+1</script><script>alert("x")</script><img src=//localhost/ onerror='alert(1)'>]]>&|`*[a](b){{rows}}"""


class ProgramTest(unittest.TestCase):
    def setUp(self) -> None:
        folder = tempfile.TemporaryDirectory(prefix="ksweep-test-")
        self.addCleanup(folder.cleanup)
        self.folder = Path(folder.name)

    def shell(self, command: str, *arguments: str) -> int:
        environment = {
            **os.environ,
            "PATH": f"{BUILD / 'bin'}:{os.environ['PATH']}",
            "KSWEEP_PLUGIN_PATH": str(BUILD / "tests"),
            "KSWEEP_BACKEND": "",
        }
        line = ["sh", "-c", f'{command} "$@"', "sh", *arguments]
        return subprocess.run(line, cwd=self.folder, env=environment, stdout=subprocess.DEVNULL).returncode

    def run_hostile(self, output: str) -> None:
        """A run with HOSTILE as a label, a device, an option's value and a failure's reason."""
        status = self.shell(
            f"ksweep run --function sgemm --M 2,13 --N 2 --K 2 -b cpu_blas --out {output}",
            *("--note", HOSTILE, "-b", f"toy_model:label={HOSTILE},words={HOSTILE}"),
        )
        self.assertEqual(status, 1)

    def write_results(self, name: str, cases: Iterable[Mapping[str, object]], is_whole: bool = True,
                      findings: Iterable[Mapping[str, object]] = (), **backend: object) -> None:
        """Each case's fields replace those of a pass of sdot, and each finding's those of a failure of it."""
        records = [
            {"type": "case", "backend": "a", "index": i, "function": "sdot", "case": f"--function sdot --N {i + 1}",
             "status": "pass", **case}
            for i, case in enumerate(cases)
        ]
        backend["label"] = "a"
        first = {"type": "run", "format": 1, "seed": 1, "backends": [backend]}
        last = [{"type": "end", "totals": Counter(record["status"] for record in records)}] if is_whole else []
        usual: dict[str, object] = {
            "type": "finding", "backend": "a", "function": "sdot", "status": "fail", "summary": ""}
        causes = [{**usual, **finding} for finding in findings]
        lines = [first, *records, *causes, *last]
        (self.folder / name).write_text("".join(json.dumps(line) + "\n" for line in lines))
