"""Reads the JUnit, CSV and Markdown reports back."""

import csv
import re
import unittest
from xml.etree import ElementTree

from program import HOSTILE, ProgramTest

FAULTY_RUN = "ksweep run --function sgemm,sdot --M 2 --N 3,4 --K 2 -b cpu_blas -b toy_model:fault=1"


class JunitTest(ProgramTest):
    def read(self) -> ElementTree.Element:
        """Also checks the counts, and that no two tests have one name."""
        root = ElementTree.parse(self.folder / "r.xml").getroot()
        for node in [root, *root]:
            for counter, tag in [("tests", "testcase"), ("failures", "failure"), ("errors", "error")]:
                self.assertEqual(int(node.attrib[counter]), len(list(node.iter(tag))))
        names = [(test.get("classname"), test.get("name")) for test in root.iter("testcase")]
        self.assertEqual(len(names), len(set(names)))
        return root

    def test_a_failure_has_a_command_that_repeats_it(self) -> None:
        self.assertEqual(self.shell(f"{FAULTY_RUN} --seed 5 --out r.xml"), 1)
        root = self.read()
        self.assertEqual(root.get("tests"), "8")
        [failure] = root.iter("failure")
        command = (failure.text or "").split("repeat: ")[1]
        self.assertEqual(self.shell(f"{command} --out again.xml"), 1)
        again = ElementTree.parse(self.folder / "again.xml")
        self.assertEqual([one.get("message") for one in again.iter("failure")], [failure.get("message")])

    def test_only_a_pass_is_a_pass(self) -> None:
        statuses = "pass fail crash timeout unsupported invalid unchecked estimated skipped".split()
        self.write_results("r.jsonl", [{"status": status, "case": "--function sdot"} for status in statuses])
        self.assertEqual(self.shell("ksweep report r.jsonl --out r.xml"), 1)
        marks = ["".join(mark.tag for mark in test) for test in self.read().iter("testcase")]
        self.assertEqual(marks, ["", "failure", "error", "error"] + ["skipped"] * 5)

    def test_what_fails_the_run_fails_a_test(self) -> None:
        self.write_results("cut.jsonl", [{}], is_whole=False)
        self.write_results("none.jsonl", [{"status": "unsupported"}])
        self.write_results("old.jsonl", [{"digest": "1", "seconds": 1, "clock": "measured"}])
        self.write_results("slow.jsonl", [{"digest": "1", "seconds": 2, "clock": "measured"}])
        self.write_results("other.jsonl", [{"digest": "2"}])
        for arguments, status, counter in [
            ("report cut.jsonl", 2, "errors"),
            ("report none.jsonl", 2, "errors"),
            ("compare old.jsonl slow.jsonl --max-slowdown 10", 1, "failures"),
            ("compare old.jsonl other.jsonl", 1, "failures"),
        ]:
            self.assertEqual(self.shell(f"ksweep {arguments} --out r.xml"), status)
            self.assertEqual(self.read().get(counter), "1", arguments)
            (self.folder / "r.xml").unlink()

    def test_a_large_run_lists_its_failures_and_counts_the_rest(self) -> None:
        self.write_results("r.jsonl", [{"status": "pass"}] * 25_000 + [{"status": "fail"}])
        self.assertEqual(self.shell("ksweep report r.jsonl --out r.xml"), 1)
        names = [test.get("name") for test in self.read().iter("testcase")]
        self.assertEqual(names, ["--function sdot --N 25001", "pass: 25,000 cases"])

    def test_names_stay_text(self) -> None:
        self.run_hostile("r.xml")
        suite = self.read()[1]
        self.assertEqual(suite.get("name"), HOSTILE)
        self.assertIn(HOSTILE, next(suite.iter("failure")).attrib["message"])


class CsvTest(ProgramTest):
    def read(self) -> list[dict[str, str]]:
        with open(self.folder / "r.csv", newline="", encoding="utf-8") as file:
            [headings, *rows] = csv.reader(file, strict=True)
        self.assertEqual(len(headings), len(set(headings)))
        return [dict(zip(headings, row, strict=True)) for row in rows]

    def test_rows_name_options_and_metrics(self) -> None:
        self.assertEqual(self.shell(f"{FAULTY_RUN} --out r.csv"), 1)
        rows = self.read()
        self.assertEqual([row["index"] for row in rows], list("01230123"))
        self.assertEqual([(row["M"], row["N"]) for row in rows[:4]], [("2", "3"), ("2", "4"), ("", "3"), ("", "4")])
        self.assertEqual([row["answers"] for row in rows[4:]], ["differ", "agree", "", ""])
        self.assertEqual([row["wrong"] for row in rows if row["answers"] == "differ"], ["", "true"])
        self.assertEqual((rows[5]["launch_ns"], rows[5]["clock"], rows[1]["launch_ns"]), ("100", "modelled", ""))

    def test_rows_follow_the_index(self) -> None:
        self.write_results("r.jsonl", [{"index": index} for index in [10**12, 2, 40_000, 1]])
        self.assertEqual(self.shell("ksweep report r.jsonl --out r.csv"), 0)
        self.assertEqual([int(row["index"]) for row in self.read()], [1, 2, 40_000, 10**12])

    def test_names_stay_text(self) -> None:
        self.run_hostile("r.csv")
        failed = self.read()[-1]
        self.assertEqual((failed["backend"], failed["note"]), ("'" + HOSTILE, "'" + HOSTILE))

    def test_only_numbers_may_start_like_a_formula(self) -> None:
        values = ["-2", "-1e-3", "-1+2", "+x", "@x", " =x", "a,b\nc"]
        self.write_results("r.jsonl", [{"case": f"--function f --status '{value}'"} for value in values])
        self.assertEqual(self.shell("ksweep report r.jsonl --out r.csv"), 0)
        cells = [row["option_status"] for row in self.read()]
        self.assertEqual(cells, ["-2", "-1e-3", "'-1+2", "'+x", "'@x", "' =x", "a,b\nc"])


class MarkdownTest(ProgramTest):
    def read(self) -> str:
        return (self.folder / "r.md").read_text(encoding="utf-8")

    def test_it_opens_on_the_verdict_and_has_a_command_for_each_finding(self) -> None:
        self.assertEqual(self.shell(f"{FAULTY_RUN} --out r.md"), 1)
        text = self.read()
        self.assertTrue(text.startswith("## ksweep: FAILED\n"))
        self.assertIn("| sgemm | 2 | **1 differ; 1 agree; wrong: toy_model** |", text)
        [command] = re.findall("```sh\n(.*)\n```", text)
        self.assertEqual(self.shell(command), 1)

    def test_estimates_are_not_mistaken_for_checks(self) -> None:
        self.assertEqual(self.shell("ksweep run --function sgemm -b toy_model --estimate --out r.md"), 0)
        self.assertIn("The host checked no case.", self.read())

    def test_it_fits_a_comment(self) -> None:
        self.write_results("r.jsonl", [{"function": f"f{i}"} for i in range(9000)] + [{"status": "crash"}])
        self.assertEqual(self.shell("ksweep report r.jsonl --out r.md"), 1)
        self.assertLess(len(self.read()), 65_536)
        self.assertIn("| sdot | **1 crash** |", self.read())

    def test_names_stay_text(self) -> None:
        self.run_hostile("r.md")
        prose = re.sub(r"\\.", "", re.sub("(?s)```sh\n.*?\n```\n", "", self.read()))
        self.assertIn("&lt;script&gt;", prose)
        self.assertNotRegex(prose, r"<|`|\[")
        for table in re.findall(r"(?m)(?:^\|.*\n)+", prose):
            self.assertEqual(len({line.count("|") for line in table.splitlines()}), 1, table)


if __name__ == "__main__":
    unittest.main()
