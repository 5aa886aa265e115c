"""Drives the HTML report in headless Chromium."""

import json
import os
import shutil
import sys
import unittest
from typing import Any

from program import HOSTILE, ProgramTest

try:
    from selenium import webdriver
    from selenium.webdriver.chrome.service import Service
    from selenium.webdriver.common.keys import Keys
    from selenium.webdriver.remote.webelement import WebElement
    from selenium.webdriver.support.select import Select
except ImportError:
    print("SKIPPED: Selenium is not installed")
    sys.exit()

QUIET_FLAGS = """--headless --disable-gpu --disable-quic --no-first-run --disable-background-networking
    --disable-component-update --disable-sync --disable-dev-shm-usage --window-size=1300,900""".split()
CHROMIUM = shutil.which("chromium") or shutil.which("google-chrome")
DRIVER = shutil.which("chromedriver")


class PageTest(ProgramTest):
    browser: webdriver.Chrome

    @classmethod
    def setUpClass(cls) -> None:
        options = webdriver.ChromeOptions()
        options.binary_location = str(CHROMIUM)
        for flag in QUIET_FLAGS + (["--no-sandbox"] if os.geteuid() == 0 else []):
            options.add_argument(flag)
        options.set_capability("goog:loggingPrefs", {"browser": "ALL", "performance": "ALL"})
        cls.browser = webdriver.Chrome(service=Service(str(DRIVER)), options=options)
        cls.addClassCleanup(cls.browser.quit)

    def open(self) -> None:
        self.browser.get_log("performance")
        self.browser.get((self.folder / "r.html").as_uri())

    def open_faulty_run(self) -> None:
        run = "ksweep run --function sgemm,sdot --M 2,16,20 --N 3,4,8,32 --K 2,9 --data exact,real"
        backends = "-b cpu_blas -b toy_model:fault=1 --time --time-limit 0.0001"
        self.assertEqual(self.shell(f"{run} {backends} --out r.html"), 1)
        self.open()

    def tearDown(self) -> None:
        """Whatever a test did, the page logged nothing and fetched nothing."""
        self.assertEqual(self.browser.get_log("browser"), [])
        events = [json.loads(entry["message"])["message"] for entry in self.browser.get_log("performance")]
        urls = {event["params"]["request"]["url"] for event in events if event["method"] == "Network.requestWillBeSent"}
        own = {url for url in urls if not url.startswith(("data:", "chrome:", "chrome-untrusted:"))}
        self.assertEqual(own, {(self.folder / "r.html").as_uri()})

    def find(self, selector: str) -> WebElement:
        return self.browser.find_element("css selector", selector)

    def click(self, selector: str) -> None:
        self.browser.execute_script("arguments[0].scrollIntoView({block: 'center'})", self.find(selector))
        self.find(selector).click()

    def choose(self, selector: str, text: str) -> None:
        Select(self.find(selector)).select_by_visible_text(text)

    def case_rows(self) -> int:
        return len(self.browser.find_elements("css selector", "#case-table tr.case"))

    def series(self, figure: str) -> dict[str, list[Any]]:
        script = "return Chart.getChart(arguments[0]).data.datasets.map(({label, data}) => [label, data])"
        return dict(self.browser.execute_script(script, self.find(f"{figure} canvas")))

    def test_it_opens_on_the_verdict_and_a_finding_that_can_be_replayed(self) -> None:
        self.open_faulty_run()
        self.assertEqual(self.find("#verdict h1").text, "FAILED 92 pass, 12 fail, 8 unsupported")
        self.assertIn("sgemm: wrong value when N", self.find(".finding h3").text)
        self.assertLess(self.find(".finding .replay").location["y"], 700)
        self.click(".finding .replay button")
        self.find("#case-words").send_keys(Keys.CONTROL, "v")
        command = str(self.find("#case-words").get_property("value"))
        self.assertRegex(command, "^ksweep run -b toy_model:fault=1 .*--function sgemm ")
        self.assertEqual(self.shell(command), 1)

    def test_cases_can_be_filtered(self) -> None:
        self.open_faulty_run()
        self.assertEqual((self.find("#case-count").text, self.case_rows()), ("56 of 56.", 50))
        self.click("#case-more")
        self.assertEqual(self.case_rows(), 56)
        self.choose("#case-result", "fail")
        self.assertEqual(self.case_rows(), 12)
        self.find("#case-words").send_keys("--M 2 real")
        self.assertEqual(self.case_rows(), 2)
        self.choose("#case-backend", "cpu_blas")
        self.assertEqual(self.case_rows(), 0)
        self.click("#matrix tbody tr:last-child td:last-child button")
        self.assertEqual(self.case_rows(), 8)
        self.assertIn("unsupported", self.find("#case-table tr.case").text)

    def test_a_failing_case_shows_where_it_is_wrong(self) -> None:
        self.open_faulty_run()
        self.click("#case-table tr.case button")
        script = """const canvas = arguments[0];
            const line = canvas.getContext("2d").getImageData(0, 4, canvas.width, 1).data;
            const isRed = (x) => line[4 * x] > 2 * line[4 * x + 1];
            return [0.1, 0.5, 0.9].map((share) => isRed(Math.floor(share * canvas.width)));"""
        self.assertEqual(self.browser.execute_script(script, self.find(".detail .map canvas")), [False, False, True])
        self.assertEqual(self.shell(self.find(".detail:last-child .replay pre").text), 1)

    def test_plots_follow_their_controls_and_mark_modelled_times(self) -> None:
        self.open_faulty_run()
        self.assertEqual(list(self.series("#speed")), ["cpu_blas", "toy_model (modelled)"])
        self.assertIn("modelled vs measured", self.find("#matrix").text)
        errors = self.series("#accuracy")
        self.assertLess(max(point["y"] for point in errors["cpu_blas"]), 1)
        self.assertGreater(max(point["y"] for point in errors["toy_model"]), 1)
        self.choose("#plot-quantity", "time")
        largest = self.series("#speed")["toy_model (modelled)"][-1]
        self.assertAlmostEqual(largest["most"] * 1e9, 20 * 32 * 9 / 50 + (20 + 32) * 9 / 5 + 100)
        self.click("#matrix tbody tr:last-child th button")
        self.assertEqual([round(point["x"]) for point in self.series("#speed")["cpu_blas"]], [3, 4, 8, 32])

    def test_the_breakdown_has_the_parts_of_the_time_and_no_subtotal(self) -> None:
        self.open_faulty_run()
        parts = self.series("#breakdowns")
        self.assertEqual(list(parts), ["multiply", "load", "launch"])
        for shares in zip(*parts.values()):
            self.assertAlmostEqual(sum(shares), 100, places=1)

    def test_names_stay_text(self) -> None:
        self.run_hostile("r.html")
        self.open()
        self.click("#case-table tr.case button")
        for selector in ["#backends", "#findings", "#matrix", "#case-table", "#origins"]:
            self.assertIn(HOSTILE.split("'")[0], self.find(selector).text)
        self.assertEqual(self.browser.find_elements("css selector", "img, main script"), [])
        self.assertEqual(self.shell(self.find(".finding .replay pre").text), 1)

    def test_a_large_run_is_sampled_but_loses_no_rare_failure(self) -> None:
        padding = "x" * 500
        cases = [{"status": "crash"} if i % 9000 == 7 else {"reason": padding} for i in range(30_000)]
        self.write_results("r.jsonl", cases)
        self.assertEqual(self.shell("ksweep report r.jsonl --out r.html"), 1)
        self.assertLess((self.folder / "r.html").stat().st_size, 7 << 20)
        self.open()
        self.assertIn("a sample of 30,000", self.find("#case-count").text)
        self.choose("#case-result", "crash")
        self.assertEqual(self.case_rows(), 4)

    def test_an_unfinished_run_without_cases_says_so(self) -> None:
        self.write_results("r.jsonl", [], is_whole=False)
        self.assertEqual(self.shell("ksweep report r.jsonl --out r.html"), 2)
        self.open()
        self.assertRegex(self.find("#verdict").text, "(?s)^INCOMPLETE.*no `end` record")


if __name__ == "__main__":
    if CHROMIUM and DRIVER:
        unittest.main()
    else:
        print("SKIPPED: Chromium or ChromeDriver is not installed")
