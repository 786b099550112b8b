"""Works a report in headless Chromium."""

import functools
import itertools
import os
import shutil
import unittest
from typing import Callable

from harness import FOLDER
from selenium import webdriver
from selenium.webdriver.chrome.service import Service
from selenium.webdriver.common.action_chains import ActionChains
from selenium.webdriver.common.by import By
from selenium.webdriver.remote.webelement import WebElement
from selenium.webdriver.support.expected_conditions import staleness_of
from selenium.webdriver.support.wait import WebDriverWait


@functools.cache
def shared_browser() -> webdriver.Chrome:
    options = webdriver.ChromeOptions()
    options.binary_location = shutil.which("chromium")
    flags = """--headless --disable-gpu --disable-quic --no-first-run --disable-background-networking
               --disable-component-update --disable-sync --disable-smooth-scrolling --window-size=1400,900""".split()
    for flag in flags + (["--no-sandbox"] if os.geteuid() == 0 else []):
        options.add_argument(flag)
    browser = webdriver.Chrome(service=Service(shutil.which("chromedriver")), options=options)
    unittest.addModuleCleanup(browser.quit)
    return browser


class BrowserTest(unittest.TestCase):
    openings = itertools.count()

    @property
    def browser(self) -> webdriver.Chrome:
        return shared_browser()

    def tearDown(self):
        self.assertEqual(self.browser.get_log("browser"), [])

    def open(self, report: str, fragment: str = ""):
        """Under a new name, of which the browser remembers nothing."""
        copy = shutil.copy(FOLDER / report, FOLDER / f"opened-{next(self.openings)}.html")
        self.browser.get(copy.as_uri() + fragment)

    def open_method(self, report: str, name: str, tab: str = ""):
        self.open(report)
        self.find("#search").send_keys(name)
        self.follow(self.find("#methods a"))
        if tab:
            self.follow_text(tab)

    def find(self, selector: str) -> WebElement:
        return self.browser.find_element(By.CSS_SELECTOR, selector)

    def find_all(self, selector: str) -> list[WebElement]:
        return self.browser.find_elements(By.CSS_SELECTOR, selector)

    def texts(self, selector: str) -> list[str]:
        script = "return [...document.querySelectorAll(arguments[0])].map((each) => each.textContent)"
        return self.browser.execute_script(script, selector)

    def text(self, selector: str) -> str:
        return "\n".join(self.texts(selector))

    def navigate(self, act: Callable[[], None]):
        view = self.find(".view")
        act()
        WebDriverWait(self.browser, 120, poll_frequency=0.05).until(staleness_of(view))

    def follow(self, link: WebElement):
        self.navigate(link.click)

    def follow_text(self, text: str, within: str = "main"):
        self.follow(self.find(within).find_element(By.PARTIAL_LINK_TEXT, text))

    def push(self, label: str):
        self.find(f"button[aria-label^='{label}']").click()

    def press(self, *keys: str):
        ActionChains(self.browser).send_keys(*keys).perform()

    def marks_on(self, line: int) -> list[str]:
        return self.texts(f"#source [data-line='{line}'] + .marks .badge")
