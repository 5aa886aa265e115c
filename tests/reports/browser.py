"""Opens a report in headless Chromium. Without that, importing this module skips the test."""

import functools
import json
import os
import shutil
import sys
import time
import unittest
from pathlib import Path
from typing import Any

from program import ProgramTest

try:
    from selenium import webdriver
    from selenium.webdriver.chrome.service import Service
    from selenium.webdriver.remote.webelement import WebElement
    from selenium.webdriver.support.select import Select
except ImportError:
    print("SKIPPED: Selenium is not installed")
    sys.exit()

QUIET_FLAGS = """--headless --disable-gpu --disable-quic --no-first-run --disable-background-networking
    --disable-component-update --disable-sync --disable-dev-shm-usage --window-size=1280,800""".split()
CHROMIUM = shutil.which("chromium") or shutil.which("google-chrome")
DRIVER = shutil.which("chromedriver")
if not CHROMIUM or not DRIVER:
    print("SKIPPED: Chromium or ChromeDriver is not installed")
    sys.exit()


@functools.cache
def shared_browser() -> webdriver.Chrome:
    options = webdriver.ChromeOptions()
    options.binary_location = str(CHROMIUM)
    for flag in QUIET_FLAGS + (["--no-sandbox"] if os.geteuid() == 0 else []):
        options.add_argument(flag)
    options.set_capability("goog:loggingPrefs", {"browser": "ALL", "performance": "ALL"})
    browser = webdriver.Chrome(service=Service(str(DRIVER)), options=options)
    unittest.addModuleCleanup(browser.quit)
    return browser


class BrowserTest(ProgramTest):
    @property
    def browser(self) -> webdriver.Chrome:
        return shared_browser()

    def open(self, command: str, status: int = 0) -> None:
        """Runs a command that takes --out, and opens its page."""
        (self.folder / "r.html").unlink(missing_ok=True)
        self.assertEqual(self.shell(f"{command} --out r.html"), status)
        self.visit()

    def visit(self, view: str = "") -> None:
        self.browser.get("about:blank")
        self.browser.get_log("performance")
        self.browser.get((self.folder / "r.html").as_uri() + view)

    def tearDown(self) -> None:
        """Whatever a test did, the page logged nothing and fetched nothing."""
        self.assertEqual(self.browser.get_log("browser"), [])
        events = [json.loads(entry["message"])["message"] for entry in self.browser.get_log("performance")]
        urls = {event["params"]["request"]["url"] for event in events if event["method"] == "Network.requestWillBeSent"}
        own = {url for url in urls if not url.startswith(("data:", "blob:", "chrome:", "chrome-untrusted:"))}
        self.assertEqual(own, {(self.folder / "r.html").as_uri()})

    def find(self, selector: str) -> WebElement:
        return self.browser.find_element("css selector", selector)

    def script(self, text: str, *arguments: object) -> Any:
        return self.browser.execute_script(text, *arguments)

    def texts(self, selector: str) -> list[str]:
        script = "return [...document.querySelectorAll(arguments[0])].map((element) => element.textContent)"
        return list(self.script(script, selector))

    def text(self, selector: str) -> str:
        return self.texts(selector)[0]

    def click(self, selector: str) -> None:
        element = self.find(selector)
        self.script("arguments[0].scrollIntoView({block: 'center'})", element)
        element.click()

    def choose(self, selector: str, value: str) -> None:
        Select(self.find(selector)).select_by_value(value)

    def value(self, selector: str) -> str:
        return str(self.find(selector).get_property("value"))

    def search(self, words: str) -> int:
        """Types the words in place of the earlier ones, and gives the number of cases that match."""
        script = "arguments[0].value = arguments[1]; arguments[0].dispatchEvent(new Event('input'))"
        self.script(script, self.find("#case-words"), words)
        return self.matches()

    def matches(self) -> int:
        return int(self.text("#case-count").split()[0].replace(",", ""))

    def column(self, key: str) -> list[str]:
        """The cells of the table of cases under the heading that sorts by this key."""
        place = self.script("return document.getElementById(arguments[0]).parentElement.cellIndex", f"sort-{key}")
        return self.texts(f"tr.case td:nth-child({place + 1})")

    def series(self) -> dict[str, dict[str, float]]:
        """By name, the y at each x."""
        script = "return shownPlot.series.map(({name, points}) => [name, points.map(({x, y}) => [x, String(y)])])"
        return {name: {x: float(y) for x, y in points} for name, points in self.script(script)}

    def download(self, button: str, pattern: str) -> Path:
        behaviour = {"behavior": "allow", "downloadPath": str(self.folder)}
        self.browser.execute_cdp_cmd("Page.setDownloadBehavior", behaviour)
        self.click(button)
        deadline = time.monotonic() + 60
        while not any(file.stat().st_size for file in self.folder.glob(pattern)) and time.monotonic() < deadline:
            time.sleep(0.02)
        return next(self.folder.glob(pattern))
