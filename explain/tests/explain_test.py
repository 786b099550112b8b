#!/usr/bin/python3
"""Uses minispot-explain as a person would, and clicks through its report in headless Chromium.

Usage: explain_test.py FOLDER-OF-THE-PROGRAMS
"""

import json
import os
import shutil
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

from selenium import webdriver
from selenium.webdriver.chrome.service import Service
from selenium.webdriver.common.by import By
from selenium.webdriver.support.wait import WebDriverWait

HERE = Path(__file__).resolve().parent
PROGRAMS = Path(sys.argv.pop(1)).resolve()
SOURCE = (HERE / "Story.java").read_text()
scratch = tempfile.TemporaryDirectory()
FOLDER = Path(scratch.name)


def explain(*arguments, exit_code=0):
    command = [PROGRAMS / "minispot-explain", *arguments]
    result = subprocess.run(command, cwd=FOLDER, capture_output=True, text=True, timeout=120)
    assert result.returncode == exit_code, result
    return result.stdout + result.stderr


def line_of(text):
    return SOURCE[: SOURCE.index(text)].count("\n") + 1


def setUpModule():
    global summary
    summary = explain("run", "-Xbatch", "-XX:CompileCommand=quiet", "-XX:CompileCommand=dontinline,Story::*", HERE / "Story.java")


def tearDownModule():
    scratch.cleanup()


class Answers(unittest.TestCase):
    def test_the_summary_follows_the_programs_output(self):
        self.assertRegex(summary, r"(?s)^done\n.*Story::rarely: tier 4, 1 of 1 allocation removed, 1 deoptimization")

    def test_why_follows_an_object_to_its_rematerialization(self):
        answer = explain("why", "report.jsonl", "Story.rarely")
        self.assertIn(f"line {line_of('new Note(number, MARKUP)')}: new Story$Note (NoEscape): removed", answer)
        self.assertRegex(answer, rf"line {line_of('kept = note')}: #\d+ lost its bet .*unstable_if")
        self.assertIn("rematerialized #0 Story$Note {number=-7, ", answer)

    def test_why_names_the_line_that_makes_an_object_escape(self):
        answer = explain("why", "report.jsonl", "always")
        self.assertIn(f"stored in the static field Story.kept at line {line_of('kept = escaping')}", answer)

    def test_why_names_the_cure_for_a_call(self):
        self.assertIn("drop the compile command", explain("why", "report.jsonl", "caller"))

    def test_why_gives_the_counts_of_a_cold_method(self):
        self.assertRegex(explain("why", "report.jsonl", "cold"), r"(?s)Not compiled.* 3 calls .* needs \d+ calls")

    def test_why_suggests_a_name(self):
        self.assertIn("It has Story::rarely.", explain("why", "report.jsonl", "rare", exit_code=1))

    def test_allocations_lists_the_removed_and_the_kept(self):
        self.assertRegex(explain("allocations", "report.jsonl"), r"(?s)\(NoEscape\): removed.*\(GlobalEscape\): kept")

    def test_diff_shows_what_a_flag_changes(self):
        flags = ["-Xbatch", "-XX:CompileCommand=dontinline,Story::*", "-XX:CompileCommand=exclude,Story::always"]
        explain("run", "-o", "other.html", *flags, HERE / "Story.java")
        changes = explain("diff", "report.jsonl", "other.jsonl")
        self.assertRegex(changes, r"(?s)Story::always\(int\)\n.*- reaches tier 4\n  \+ is not compiled")
        self.assertNotIn("Story::rarely", changes)
        self.assertIn("A compile command excludes it", explain("why", "other.jsonl", "always"))


class BadInput(unittest.TestCase):
    def variant(self, change):
        (FOLDER / "variant.jsonl").write_bytes(change((FOLDER / "report.jsonl").read_bytes()))
        return "variant.jsonl"

    def test_a_log_that_is_cut_off_is_read_up_to_the_cut(self):
        log = self.variant(lambda text: text[: text.index(b'"event":"counts"')])
        answer = explain("why", log, "rarely")
        self.assertIn("is cut off at line", answer)
        self.assertIn("rematerialized", answer)

    def test_a_log_saved_by_a_windows_editor_gives_the_same_answers(self):
        log = self.variant(lambda text: b"\xef\xbb\xbf" + text.replace(b"\n", b"\r\n"))
        self.assertEqual(explain("why", log, "rarely"), explain("why", "report.jsonl", "rarely"))

    def test_unknown_events_are_skipped(self):
        log = self.variant(lambda text: text.replace(b"\n", b'\n{"event":"new","time":1}\n', 1))
        self.assertEqual(explain("allocations", log), explain("allocations", "report.jsonl"))

    def test_a_newer_format_is_refused(self):
        log = self.variant(lambda text: text.replace(b'"version":1', b'"version":99', 1))
        self.assertIn("version 99", explain("report", log, exit_code=1))

    def test_other_files_are_refused_by_name(self):
        for path in (HERE / "Story.java", PROGRAMS / "minispot", FOLDER, "missing.jsonl", self.variant(lambda _: b"")):
            self.assertIn(f"'{path}'", explain("allocations", path, exit_code=1))

    def test_the_report_never_overwrites_its_log(self):
        self.assertIn("overwrite", explain("report", "-o", "report.jsonl", "report.jsonl", exit_code=1))

    def test_every_kind_of_event_is_documented(self):
        manual = (HERE / "../../docs/event-log.md").read_text()
        for event in map(json.loads, (FOLDER / "report.jsonl").read_text().splitlines()):
            for name in (event["event"], *event):
                self.assertTrue(f"`{name}`" in manual, name)


class Report(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        options = webdriver.ChromeOptions()
        options.binary_location = shutil.which("chromium")
        flags = """--headless --disable-gpu --disable-quic --no-first-run --disable-background-networking
                   --disable-component-update --disable-sync --window-size=1400,900""".split()
        for flag in flags + (["--no-sandbox"] if os.geteuid() == 0 else []):
            options.add_argument(flag)
        cls.browser = webdriver.Chrome(service=Service(shutil.which("chromedriver")), options=options)
        cls.addClassCleanup(cls.browser.quit)

    def setUp(self):
        self.browser.get((FOLDER / "report.html").as_uri())
        self.find("#search").send_keys("story.rarely")
        self.assertEqual(len(self.texts("#methods a")), 1)
        self.follow(self.find("#methods a"))

    def tearDown(self):
        self.assertEqual(self.browser.get_log("browser"), [])

    def find(self, selector):
        return self.browser.find_element(By.CSS_SELECTOR, selector)

    def texts(self, selector):
        return [each.get_attribute("textContent") for each in self.browser.find_elements(By.CSS_SELECTOR, selector)]

    def follow(self, link):
        view = self.find(".view")
        link.click()
        WebDriverWait(self.browser, 10).until(lambda _: self.find(".view") != view)

    def follow_text(self, text):
        self.follow(self.browser.find_element(By.PARTIAL_LINK_TEXT, text))

    def test_a_source_line_leads_to_its_assembly_and_its_deoptimization(self):
        self.find(f"#source [data-line='{line_of('note.number * 1234')}']").click()
        self.assertIn("imul", "".join(self.texts("#bytecode .chosen")))
        self.assertIn("0x4D2", "".join(self.texts("#assembly .chosen")))
        self.assertIn("new Note: removed", self.texts("#source .badge"))

        self.follow_text("deoptimized here")
        self.assertIn("#0 Story$Note ", self.texts("caption"))
        self.assertLessEqual({"scalar #0", "note", "number", "-7"}, set(self.texts("td")))

        self.follow_text(f"line {line_of('kept = note')}")
        self.assertIn("kept = note", self.texts("#source .chosen")[0])
        self.assertIn("trap unstable_if", "".join(self.texts("#assembly .chosen")))

    def test_the_programs_strings_stay_text(self):
        self.follow_text("Deoptimizations")
        self.assertIn('"</script><b id=bold><!--"', self.texts("td"))
        self.assertEqual(self.texts("#bold"), [])

    def test_the_graph_is_drawn_with_what_a_pass_removed(self):
        self.follow_text("Graphs")
        self.follow_text("escape")
        self.assertIn("= New", "".join(self.texts(".removed")))
        self.assertIn("= Return", "".join(self.texts(".graph svg text")))

    def test_the_inlining_tree_and_the_timeline(self):
        self.follow_text("Inlining")
        self.assertIn("Story$Note::<init>", self.texts(".call")[0])
        self.follow(self.find("#timeline .deoptimization:not(.library)"))
        self.assertIn("unstable_if", self.texts(".view h3")[0])


unittest.main()
