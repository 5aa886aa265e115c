"""Drives the HTML report in one headless Chromium."""

import math
import re
import struct
import unittest
from xml.etree import ElementTree

from browser import BrowserTest
from program import HOSTILE

TOY = "ksweep run --function sgemm -b toy_model"
FAULTY = ("ksweep run --function sgemm,sdot --M 2,16,20 --N 3,4,8,32 --K 2,9 --data exact,real "
          "-b cpu_blas -b toy_model:fault=1 --time --time-limit 0.0001")
BATCHES = "ksweep run --function pim_token --model Llama-3-70B --sequences 1:64:x2"


def toy_seconds(m: int, n: int, k: int, tile: int = 1) -> float:
    return (m * n * k / 50 / tile + (m + n) * k / 5 + 100) * 1e-9


def timed(seconds: float) -> dict[str, object]:
    return {"seconds": seconds, "clock": "modelled"}


class VerdictTest(BrowserTest):
    def test_it_opens_on_the_verdict_and_a_finding_that_can_be_replayed(self) -> None:
        self.open(FAULTY, 1)
        self.assertRegex(self.text("#verdict h1"), "^FAILED 92 pass, 12 fail, 8 unsupported")
        self.assertEqual(self.text(".finding .tag"), "wrong answer")
        self.assertIn("sgemm: wrong value when N", self.text(".finding h3"))
        self.assertLess(self.find(".finding .replay").location["y"], 700)
        self.click(".finding .replay button")
        control, release = "\ue009", "\ue000"
        self.find("#case-words").send_keys(control, "v", release)
        command = self.value("#case-words")
        self.assertRegex(command, "^ksweep run -b toy_model:fault=1 .*--function sgemm ")
        self.assertEqual(self.shell(command), 1)

    def test_a_finding_leads_to_its_own_cases(self) -> None:
        self.open("ksweep run --function sgemm -b toy_model:fault=1,words=no --M 2,13,20 --N 2,3,7 --K 2", 1)
        self.assertEqual(self.texts(".finding p button"), ["4 cases", "3 cases"])
        self.click(".finding:nth-of-type(2) p button")
        self.assertEqual(self.column("--M"), ["13", "13", "13"])

    def test_findings_of_one_cause_are_one_entry_and_the_worst_is_first(self) -> None:
        failures = [{"status": "fail", "function": name, "case": f"--function {name}"}
                    for name in ["sdot", "drotg", "zrotg", "zrotg"]]
        self.write_results("r.jsonl", failures, findings=[
            {"cause": "a", "count": 1, "indices": [0], "root": "sdot-1", "severity": "empty problem"},
            {"function": "zrotg", "cause": "b", "count": 2, "indices": [2, 3], "root": "drotg-1"},
            {"function": "drotg", "cause": "c", "count": 1, "indices": [1], "root": "drotg-1"}])
        self.open("ksweep report r.jsonl", 1)
        self.assertEqual(self.texts(".finding .tag"), ["wrong answer", "empty problem"])
        self.assertIn("zrotg", self.text(".finding summary"))
        self.click(".finding p button")
        self.assertEqual(self.column("case"), ["drotg", "zrotg", "zrotg"])

    def test_a_file_that_does_not_list_a_findings_cases_says_so(self) -> None:
        findings = [{"cause": cause, "count": 1} for cause in "ab"]
        self.write_results("r.jsonl", [{"status": "fail"}, {"status": "fail"}, {}], findings=findings)
        self.open("ksweep report r.jsonl", 1)
        self.click(".finding p button")
        self.assertRegex(self.text("#case-count"), "^2 of 3.*some of these belong to others")

    def test_new_failures_are_counted_come_first_and_can_be_filtered(self) -> None:
        run = "ksweep run --function sgemm -b toy_model:fault=1,words=paper --N 2,3 --K 2"
        self.assertEqual(self.shell(f"{run} --M 2,4,5 --write-baseline b.toml"), 1)
        self.open(f"{run} --M 2,4,5 --baseline b.toml")
        self.assertEqual(self.texts("#matrix .bad, .bar .bad, #case-table .bad"), [])
        self.assertIn("3 fail (all known)", self.text("#matrix td.caution"))
        self.open(f"{run} --M 2,4,5,13 --baseline b.toml", 1)
        self.assertIn("5 fail (2 new, 3 known)", self.text("#matrix td.bad"))
        self.assertEqual(self.column("toy_model:result"), 2 * ["fail, new"] + 3 * ["fail, known"] + 3 * ["pass"])
        self.assertEqual(self.text("#verdict button"), "2 new failures")
        self.click("#verdict button")
        self.assertEqual(self.column("--M"), ["13", "13"])

    def test_a_killed_run_says_what_never_ran_and_why_there_is_no_finding(self) -> None:
        self.write_results("r.jsonl", [{}, {"status": "fail"}], is_whole=False, functions=["sdot", "sgemm", "dgemm"])
        self.open("ksweep report r.jsonl", 2)
        self.assertRegex(self.text("#verdict"), "^INCOMPLETE.*never ran 2 functions: sgemm and dgemm.*no `end` record")
        self.assertIn("1 failure has no finding: findings are written when a run ends", self.text("#findings"))
        self.assertEqual(self.texts("#matrix td")[1:], ["never ran", "never ran"])
        self.write_results("r.jsonl", [], is_whole=False)
        self.open("ksweep report r.jsonl", 2)
        self.assertIn("did not get to is absent", self.text("#verdict"))

    def test_winners_are_called_so(self) -> None:
        self.open(f"{TOY} --estimate --M 8,16 --tile 1,2,4 --best-of tile")
        self.assertRegex(self.text("#verdict"), "2 estimated.*fastest choice")

    def test_the_worst_error_is_said_to_be_of_the_passes(self) -> None:
        self.write_results("r.jsonl", [{"error": 0.22}, {"status": "fail", "error": 900}])
        self.open("ksweep report r.jsonl", 1)
        self.assertIn("worst error of a pass: 0.22", self.text("#matrix td"))
        self.assertIn("1 is the limit", self.text("#functions h2"))

    def test_names_stay_text(self) -> None:
        self.run_hostile("r.html")
        self.visit()
        self.click("tr.case button")
        for selector in ["#backends", "#findings", "#matrix", "#case-table", "#origins", "#picture"]:
            self.assertIn(HOSTILE.split("'")[0], self.text(selector))
        self.assertEqual(self.texts("img, main script"), [])
        self.assertEqual(self.shell(self.text(".finding .replay pre")), 1)
        ElementTree.parse(self.download("#save-svg", "*.svg"))

    def test_many_functions_are_listed_worst_first_and_found_by_name(self) -> None:
        cases = [{"function": f"f{i}", "case": f"--function f{i}", "status": "fail" if i == 1400 else "unchecked"}
                 for i in range(1500)]
        self.write_results("r.jsonl", cases)
        self.open("ksweep report r.jsonl", 1)
        names = self.texts("#matrix tbody th")
        self.assertEqual((names[0], len(names)), ("f1400", 25))
        self.find("#matrix-name").send_keys("F149")
        self.assertEqual(len(self.texts("#matrix tbody th")), 11)


class ComparisonTest(BrowserTest):
    def compare(self, count: int, ratios: dict[int, float], reason: str = "") -> None:
        """Two runs of sdot whose times differ only at these values of N."""
        self.write_results("old.jsonl", [{**timed(1e-6), "reason": reason}] * count)
        self.write_results("new.jsonl", [timed(1e-6 * ratios.get(n + 1, 1)) for n in range(count)])
        self.open("ksweep compare old.jsonl new.jsonl --max-slowdown 10%", 1)

    def test_it_opens_on_the_worst_regressions(self) -> None:
        self.compare(210, {3: 2, 45: 33, 100: 4})
        self.assertEqual(self.texts("#slowdowns th"), ["33× slower", "4× slower", "2× slower"])
        self.assertLess(self.find("#slowdowns").location["y"], 600)
        self.assertEqual(self.text("#slowdowns code"), "sdot --N 45")
        self.assertEqual(self.column("--N")[:4], ["45", "100", "3", "1"])
        self.assertIn("3 of 210 cases slower than allowed, the worst 33×", self.text("#matrix td.cell.bad"))
        self.assertNotIn("within noise", self.text("#verdict") + self.text("#matrix"))
        self.assertEqual(max(next(iter(self.series().values())).values()), 33)

    def test_the_sample_of_a_large_comparison_keeps_the_worst_regressions(self) -> None:
        ratios = {n: 2 + n * 7919 % 3001 / 100 for n in range(1, 3001)}
        self.compare(3000, ratios, reason="x" * 4000)
        self.assertRegex(self.text("#case-count"), r"a sample of 3,000")
        self.assertIn("a sample of", self.text("#figure figcaption"))
        worst = sorted(ratios, key=lambda n: -ratios[n])
        self.assertEqual(self.column("--N"), [str(n) for n in worst[:50]])
        self.assertEqual(self.search(f"--N {worst[-1]}"), 1)

    def test_the_sample_of_a_large_run_loses_no_rare_finding(self) -> None:
        cases = [{"status": "fail" if i % 2 else "pass", "reason": "x" * 5000, "error": 0.9 if i == 1000 else 0.1}
                 for i in range(4000)]
        rare = [7, 901, 3999]
        common = [i for i in range(1, 4000, 2) if i not in rare]
        self.write_results("r.jsonl", cases, findings=[
            {"cause": "common", "count": len(common), "indices": common},
            {"cause": "rare", "count": 3, "indices": rare}])
        self.open("ksweep report r.jsonl", 1)
        self.assertLess((self.folder / "r.html").stat().st_size, 13 << 20)
        self.assertEqual(self.search("--N 1001"), 1)
        self.click(".finding:nth-of-type(2) p button")
        self.assertEqual(self.column("--N"), ["8", "902", "4000"])

    def test_backends_are_plotted_on_the_same_cases(self) -> None:
        self.assertEqual(self.shell(f"{TOY}:label=one --estimate --M 16 --N 16 --K 16 --out one.jsonl"), 0)
        shapes = [(16, 16, 16), (64, 64, 1), (1, 64, 64), (4, 4, 256), (256, 4, 4)]
        lines = [f"--function sgemm --M {m} --N {n} --K {k}\n" for m, n, k in shapes]
        (self.folder / "five.txt").write_text("".join(lines))
        self.assertEqual(self.shell("ksweep run five.txt -b toy_model:label=five --estimate --out five.jsonl"), 0)
        self.open("ksweep report one.jsonl five.jsonl")
        self.visit("#x=size&series=backend")
        series = self.series()
        self.assertEqual(series["one (modelled)"], series["five (modelled)"])
        self.assertIn("leaves out 4 cases", self.text("#figure figcaption"))


class PlotTest(BrowserTest):
    def test_the_axes_and_series_follow_their_controls_and_the_filters(self) -> None:
        self.open(f"{TOY} --estimate --M 8,16,32,64 --N 8 --K 8 --tile 1,2")
        self.assertEqual(self.texts(".x-axis text"), ["8", "16", "32", "64", "M"])
        self.assertEqual(self.text(".y-axis .title"), "GFLOP/s")
        self.assertEqual(self.texts("svg .legend text"), ["tile 1", "tile 2"])
        self.assertAlmostEqual(self.series()["tile 2"]["64"], 2 * 64**2 / toy_seconds(64, 8, 8, 2) / 1e9, places=3)
        self.assertEqual(self.text("#figure figcaption"), "")

        self.choose("#plot-y", "multiply_ns")
        self.choose("#plot-x", "--tile")
        self.assertEqual(self.texts(".x-axis text"), ["1", "2", "tile"])
        self.assertEqual(self.series()["M 32"], {"1": 40.96, "2": 20.48})
        self.search("M>=32")
        self.assertEqual(list(self.series()), ["M 32", "M 64"])
        self.choose("#option-M", "64")
        self.assertEqual((self.value("#case-words"), self.matches()), ("--M 64", 2))
        self.assertRegex(self.text(".heading"), r"^Modelled multiply_ns against tile: sgemm \(M 64")

    def test_a_point_is_drawn_where_the_axes_say(self) -> None:
        self.write_results("r.jsonl", [timed(seconds) for seconds in [1, 2, 5]])
        self.open("ksweep report r.jsonl")
        self.choose("#plot-y", "time")
        for scale in ["linear", "log"]:
            self.choose("#plot-yscale", scale)
            places = re.findall(r"M([\d.]+),([\d.]+)", str(self.find(".series .markers").get_attribute("d")))
            script = """return [...document.querySelectorAll(arguments[0])].map((line) =>
                [line.nextSibling.textContent, line.getPointAtLength(0)[arguments[1]]])"""
            xs, ys = (dict(self.script(script, f".{axis}-axis path", axis)) for axis in "xy")
            for (x, y), n, time in zip(places, "123", ["1 s", "2 s", "5 s"], strict=True):
                self.assertLess(math.hypot(float(x) - xs[n], float(y) - ys[time]), 0.1)
        self.assertAlmostEqual((ys["1 s"] - ys["5 s"]) / (ys["1 s"] - ys["2 s"]), math.log2(5), places=2)

    def test_an_average_of_unlike_cases_is_announced_also_when_saved(self) -> None:
        self.open(f"{TOY} --estimate --M 8,16,32 --N 8 --K 8 --tile 1,2")
        self.visit("#y=time&series=backend")
        note = "geometric mean of up to 2 unlike cases, which differ in --tile"
        self.assertIn(note, self.text("#figure figcaption"))
        mean = math.sqrt(toy_seconds(32, 8, 8) * toy_seconds(32, 8, 8, 2))
        self.assertAlmostEqual(self.series()["toy_model (modelled)"]["32"] / mean, 1, places=4)
        saved = ElementTree.parse(self.download("#save-svg", "*.svg")).getroot()
        self.assertEqual(saved.tag, "{http://www.w3.org/2000/svg}svg")
        self.assertIn(note, " ".join(saved.itertext()))
        picture = self.download("#save-png", "*.png").read_bytes()
        self.assertEqual((picture[1:4], *struct.unpack(">II", picture[16:24])),
                         (b"PNG", 1920, 2 * int(saved.attrib["height"])))
        self.assertGreater(len(picture), 40_000)  # a blank one is far smaller

    def test_modelled_times_are_marked_and_failures_are_not_timed(self) -> None:
        self.open(FAULTY, 1)
        self.visit("#series=backend&combine=each")
        self.assertEqual(self.texts("svg .legend text"), ["cpu_blas", "toy_model (modelled)"])
        self.assertIn("Left out: 12 failed", self.text("#figure figcaption"))
        self.assertIn("modelled vs measured", self.text("#matrix"))

    def test_failures_without_a_finite_error_are_marked(self) -> None:
        cases: list[dict[str, object]] = [
            {"error": 0.1}, {"status": "fail", "error": "inf"}, {"status": "fail", "error": 50}, {"status": "crash"}]
        self.write_results("r.jsonl", cases)
        self.open("ksweep report r.jsonl", 1)
        self.assertEqual(self.series(), {"a": {"1": 0.1, "2": math.inf, "3": 50, "4": math.inf}})
        self.assertEqual(str(self.find(".series .failures").get_attribute("d")).count("M"), 2)
        self.assertIn("mark 2 failures with no finite error", self.text("#figure figcaption"))

    def test_a_study_of_batches_opens_on_speedup_for_each_machine(self) -> None:
        machines = ["stock", "shared-units", "four-alus", "gddr6-aim"]
        self.open(BATCHES + "".join(f" -b pim_model:machine={name}" for name in machines))
        self.assertEqual(self.texts("svg .title"), ["sequences", "speedup"])
        series = self.series()
        self.assertEqual([len(points) for points in series.values()], [7, 7, 7])
        self.assertGreater(series["LPDDR5X with four ALUs in a unit (modelled)"]["4"], 6)
        self.assertLess(series["LPDDR5X with a unit for each bank (modelled)"]["4"], 2)
        self.assertIn("does not fit in 16 GiB", self.text("#figure figcaption"))

    def test_every_word_along_the_axis_is_named_and_a_point_opens_its_case(self) -> None:
        names = [f"a-rather-long-name-{i}" for i in range(20)]
        self.write_results("r.jsonl", [{**timed(i + 1), "function": "f", "case": f"--function f --kind {name}"}
                                       for i, name in enumerate(names)])
        self.open("ksweep report r.jsonl")
        self.assertEqual(self.texts(".x-axis text"), [*names, "kind"])
        self.script("""const markers = document.querySelector(".series .markers");
            const { x, y } = markers.getPointAtLength(markers.getTotalLength()).matrixTransform(markers.getScreenCTM());
            for (const type of ["mousemove", "click"])
              markers.dispatchEvent(new MouseEvent(type, { clientX: x, clientY: y, bubbles: true }));""")
        self.assertIn("time 20 s at kind a-rather-long-name-19", self.text("#tip"))
        self.assertRegex(self.text(".detail .replay pre"), "--kind a-rather-long-name-19$")

    def test_a_design_space_has_a_series_for_each_machine_and_whole_labels(self) -> None:
        self.open("ksweep run configs/pim/design-space.toml -b pim_model --estimate")
        self.assertEqual([len(points) for points in self.series().values()], 36 * [3])
        self.assertEqual(self.text("#figure figcaption"), "Along a series, the cases also differ in --source and --M.")
        labels = self.texts(".breakdown .name")
        self.assertEqual(len(set(labels)), 10)
        for label in labels:
            self.assertRegex(label, r"^channels_per_stack\s\d+, .*, M\s\d+, K\s\d+$")

    def test_the_breakdown_has_the_parts_of_the_time_and_no_subtotal(self) -> None:
        self.open(f"{TOY} --estimate --M 100 --N 100 --K 10")
        self.assertEqual(self.texts("#breakdowns .legend > span"), ["multiply", "load", "launch"])
        widths = self.script("return [...document.querySelectorAll('.parts span')].map((part) => part.style.width)")
        self.assertEqual(widths, ["80%", "16%", "4%"])


class TableTest(BrowserTest):
    def test_cases_can_be_filtered(self) -> None:
        self.open(FAULTY, 1)
        self.assertEqual((self.text("#case-count"), len(self.texts("tr.case"))), ("56 of 56.", 50))
        self.click("#case-more")
        self.assertEqual(len(self.texts("tr.case")), 56)
        self.choose("#case-result", "fail")
        self.assertEqual(self.matches(), 12)
        self.find("#case-words").send_keys("--M 2 real")
        self.assertEqual(self.matches(), 2)
        self.choose("#case-backend", "cpu_blas")
        self.assertEqual(self.matches(), 0)
        self.click("#matrix tbody tr:last-child td:last-child button")
        self.assertEqual(self.column("toy_model:result"), 8 * ["unsupported"])

    def test_words_find_an_option_however_it_is_written_and_at_its_default(self) -> None:
        self.open(f"{TOY} --estimate --M 16,160 --N 2,3,4 --K 16")
        counts = {"--M 16": 3, "--M=16": 3, "M = 16": 3, "--m 16 --N 2,4": 2, "N>2": 4, "N!=2 M<=16": 2, "--M 1": 0,
                  "--transA n": 6, "--transA t": 0, "--alpha 1.0": 6, "--ldc 3": 2, "--function sgemm": 6,
                  "--tile 1": 6, "--tile 2": 0, "--constructor 1": 0}
        self.assertEqual({words: self.search(words) for words in counts}, counts)

    def test_every_column_sorts(self) -> None:
        self.open(f"{TOY} --estimate --M 9,100,20 --N 2 --K 50,3")
        self.click("#sort---M")
        self.assertEqual(self.column("--M"), ["9", "9", "20", "20", "100", "100"])
        self.click("#sort---M")
        self.assertEqual(self.column("--M"), ["100", "100", "20", "20", "9", "9"])
        self.click("[id='sort-toy_model:time']")
        self.assertEqual(self.column("toy_model:time"), ["1.32 µs", "360 ns", "228 ns", "173 ns", "116 ns", "108 ns"])
        self.assertEqual(self.text("[aria-sort=descending]"), "modelled time ▼")
        for _ in range(2):
            self.click("[id='sort-toy_model:time']")
        self.assertEqual(self.column("--M"), ["9", "9", "100", "100", "20", "20"])

    def test_the_view_survives_a_reload_and_back_and_can_be_sent(self) -> None:
        self.open(FAULTY, 1)

        def view() -> list[object]:
            controls = [self.value(f"#{name}") for name in ["case-result", "case-words", "plot-y", "plot-x"]]
            return [controls, self.texts("#case-table tr"), self.series()]

        first = view()
        self.choose("#case-result", "fail")
        failures = view()
        self.find("#case-words").send_keys("--K 9")
        typed = view()
        self.choose("#plot-y", "error")
        self.click("#sort---M")
        self.click("tr.case button")
        last = view()
        self.assertEqual(len(self.texts("tr.details")), 1)
        self.browser.refresh()
        self.assertEqual(view(), last)
        address = self.browser.current_url
        for steps, expected in [(3, typed), (1, failures), (1, first)]:
            for _ in range(steps):
                self.browser.back()
            self.assertEqual(view(), expected)
        self.visit(address[address.index("#"):])
        self.assertEqual(view(), last)
        self.assertLess(self.script("return document.getElementById('cases').getBoundingClientRect().top"), 200)

    def test_an_address_from_another_report_shows_the_filter_that_it_applies(self) -> None:
        self.open(f"{TOY} --estimate --M 2,4")
        self.visit("#function=zdot&y=absent&x=--absent&sort=absent&open=99&rows=x")
        self.assertEqual((self.value("#case-function"), self.matches()), ("zdot", 0))
        self.click("#case-clear")
        self.assertEqual((self.matches(), self.value("#plot-x")), (2, "--M"))

    def test_a_failing_case_shows_where_it_is_wrong(self) -> None:
        self.open(FAULTY, 1)
        self.click("tr.case button")
        script = """const canvas = arguments[0];
            const line = canvas.getContext("2d").getImageData(0, 4, canvas.width, 1).data;
            const isRed = (x) => line[4 * x] > 2 * line[4 * x + 1];
            return [0.1, 0.5, 0.9].map((share) => isRed(Math.floor(share * canvas.width)));"""
        self.assertEqual(self.script(script, self.find(".detail .map canvas")), [False, False, True])
        self.assertEqual(self.shell(self.text(".detail:last-child .replay pre")), 1)

    def test_the_command_of_a_timeout_keeps_its_limit(self) -> None:
        (self.folder / "hold").touch()
        self.open("ksweep run -b choosy:env.WAITS_AT=5 --function scopy --N 5 --timeout 0.1 --no-shrink", 1)
        self.click("tr.case button")
        self.assertIn("--timeout 0.1", self.text(".detail .replay pre"))
        self.assertEqual(self.shell(self.text(".detail .replay pre")), 1)

    def test_counts_are_shown_in_full(self) -> None:
        self.open("ksweep run -b pim_model --function pim_gemv --M 4096 --K 18743296")
        self.click("tr.case button")
        self.assertIn("mac_commands 18,743,296\n", self.text(".metrics"))

    def test_long_labels_leave_the_copy_buttons_on_the_screen_and_flags_whole(self) -> None:
        backends = " ".join(f"-b toy_model:label={'a-very-long-label-' * 4}{i}" for i in range(5))
        self.open(f"ksweep run --function sgemm {backends} --estimate --M 2,3 --transA n --transB n --order row")
        self.click("tr.case button")
        script = """const boxes = (selector) => [...document.querySelectorAll(selector)];
            const lines = (flag) => Math.round(flag.offsetHeight / parseFloat(getComputedStyle(flag).lineHeight));
            return [boxes(".detail .replay button").map((button) => button.getBoundingClientRect().right <= innerWidth),
                    Math.max(...boxes(".detail .flag").map(lines)), lines(boxes(".detail .replay pre")[0]) > 1,
                    document.documentElement.scrollWidth <= innerWidth];"""
        self.assertEqual(self.script(script), [5 * [True], 1, True, True])


if __name__ == "__main__":
    unittest.main()
