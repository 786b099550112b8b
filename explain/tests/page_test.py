#!/usr/bin/python3
"""Clicks through the report, as a person would.

Usage: page_test.py FOLDER-OF-THE-PROGRAMS
"""

import gzip
import os
import re
import unittest

from browser import BrowserTest
from harness import FOLDER, HERE, explain, line_in
from selenium.webdriver.common.action_chains import ActionChains
from selenium.webdriver.common.keys import Keys


def run(report: str, program: str, *not_inlined: str, samples: str = "-"):
    """Samples order the methods, so a run without them gives the same page each time."""
    commands = [f"-XX:CompileCommand=dontinline,{method}" for method in not_inlined]
    explain("run", "-o", report, "-Xbatch", f"-XX:{samples}EventLogSamples", *commands, HERE / program)


def setUpModule():
    run("story.html", "Story.java", "Story::*")
    run(
        "tour.html",
        "Tour.java",
        *(f"Tour::{name}" for name in "refused mixed copies twice length apply branchy".split()),
    )


def tour_line(text: str) -> int:
    return line_in("Tour.java", text)


class Profile(BrowserTest):
    @classmethod
    def setUpClass(cls):
        run("planted.html", "Planted.java", "Planted::hot", samples="+")

    def percentages(self, selector: str) -> list[int]:
        return [int(text[:-1]) for text in self.texts(selector) if text]

    def test_the_report_opens_with_the_hottest_line_and_leads_to_its_instructions(self):
        self.open("planted.html")
        self.assertIn("// the hot line", self.texts("#most-time code")[0])
        share = self.percentages("#most-time .share")[0]
        self.follow(self.find("#most-time a"))
        self.assertIn("// the hot line", self.text("#source .chosen"))
        self.assertAlmostEqual(sum(self.percentages("#source .chosen .time")), share, delta=2)
        self.assertGreater(sum(self.percentages("#assembly .chosen .time")), share / 2)
        self.assertEqual(self.texts("#methods bdi")[0], "Planted::hot")

    def test_the_heaviest_allocation_has_its_reason_and_its_line(self):
        self.open("planted.html")
        self.assertRegex(self.texts("#most-bytes .finding")[0], r"new Planted\$Heavy.*static field Planted.kept.*Cure:")
        share = self.percentages("#most-bytes .share")[0]
        self.follow(self.find("#most-bytes a"))
        self.assertIn("new Heavy", self.text("#source .chosen"))
        self.assertAlmostEqual(sum(self.percentages("#source .chosen .bytes")), share, delta=2)

    def test_a_flame_is_as_wide_as_its_share_and_zooms(self):
        self.open("planted.html", "#page=flames")
        whole, hot = self.find(".flames").size["width"], self.find(".flames [title^='Planted::hot:']")
        share = int(re.search(r"(\d+)%", hot.get_attribute("title"))[1])
        self.assertAlmostEqual(100 * hot.size["width"] / whole, share, delta=1)
        self.assertIn("Planted::warm", self.texts(".flames a"))
        self.follow(hot)
        self.assertAlmostEqual(*(self.find(it).size["width"] for it in (".flames [aria-current]", ".flames")), delta=1)
        self.assertNotIn("Planted::warm", self.texts(".flames a"))
        self.follow_text("By bytes")
        self.assertIn("new Planted$Heavy", self.texts(".flames a"))
        self.navigate(self.browser.back)
        self.follow(self.find("#chosen-flame a"))
        self.assertIn("Planted::hot(long)", self.text("h2"))

    def test_a_log_of_version_1_opens_on_a_method(self):
        (FOLDER / "old.jsonl").write_bytes(gzip.decompress((HERE / "events-v1.jsonl.gz").read_bytes()))
        explain("report", "-o", "old.html", "old.jsonl")
        self.open("old.html")
        self.assertEqual((self.texts("#pages a"), self.texts(".share")), (["Events"], []))
        self.assertIn("removed", self.text("#source .marks"))
        for tab in ("Inlining", "Graphs", "Deoptimizations", "Why"):
            self.follow_text(tab)
        self.assertIn("Compiled up to tier 4", self.texts(".view h3"))


class Versus(BrowserTest):
    def test_it_is_the_first_tab_and_leads_to_the_lines(self):
        flags = ["-Xbatch", "-XX:CompileCommand=dontinline,Rivals::rarely"]
        explain("versus", "-o", "rivals.html", *flags, HERE / "Rivals.java", input="")
        self.open("rivals.html")
        self.assertEqual(self.text("#pages [aria-current]"), "Versus HotSpot")
        self.assertIn("for Rivals::rarelyremoved (except where it escapes)kept", self.text("#verdicts tr"))
        self.assertNotIn("new Long", self.text("#verdicts"))
        self.follow_text("Allocations")
        self.assertIn("new Longremovedremoved", self.text("#verdicts"))
        self.follow_text(f"line {line_in('Rivals.java', '// boxed')}")
        self.assertIn("// boxed", self.text("#source .chosen"))

    def test_names_from_hotspots_log_stay_text(self):
        name = "Odd &lt;/script&gt;&lt;b/id=bold&gt; ()V"
        nmethod = f"<nmethod compile_id='1' compiler='c2' level='4' method='{name}'/>"
        (FOLDER / "odd.xml").write_text(f"<hotspot_log>{nmethod}</hotspot_log>")
        explain("report", "-o", "odd.html", "--hotspot", "odd.xml", "story.jsonl")
        self.open("odd.html")
        self.assertIn("Odd::</script><b/id=bold>()", self.texts("#verdicts .method"))
        self.assertEqual(self.texts("#bold"), [])


class Story(BrowserTest):
    def setUp(self):
        self.open_method("story.html", "story.rarely")
        self.assertEqual(len(self.texts("#methods a")), 1)

    def test_a_source_line_leads_to_its_assembly_and_its_deoptimization(self):
        self.find(f"#source [data-line='{line_in('Story.java', 'note.number * 1234')}']").click()
        self.assertIn("imul", "".join(self.texts("#bytecode .chosen")))
        self.assertIn("0x4D2", "".join(self.texts("#assembly .chosen")))
        self.assertIn("new Note: removed", self.texts("#source .badge"))

        self.follow_text("deoptimized here")
        self.assertIn("#0 Story$Note ", self.texts("caption"))
        self.assertLessEqual({"scalar #0", "note", "number", "-7"}, set(self.texts("td")))

        self.follow_text(f"line {line_in('Story.java', 'kept = note')}")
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
        self.follow(self.find("#timeline a .deoptimization:not(.library)"))
        self.assertIn("unstable_if", self.texts(".view h3")[0])


class Methods(BrowserTest):
    def test_overloads_are_told_apart(self):
        self.open_method("tour.html", "Tour::size")
        self.assertCountEqual(self.texts("#methods bdi"), ["Tour::size(int)", "Tour::size(long[], String)"])
        self.open_method("tour.html", "Tour::mixed")
        self.assertEqual(self.texts("#bytecode h3"), ["Tour::mixed(int)", "Tour::size(int)"])

    def test_inlining_is_filtered_to_refusals(self):
        self.open_method("tour.html", "Tour::mixed", "Inlining")
        self.assertEqual(len(self.texts(".call")), 2)
        self.follow_text("Refusals (1)")
        self.assertRegex(self.text(".call"), r"\Aline \d+ Tour::refused\(int\).*disallowed by CompileCommand\Z")

    def test_an_interpreted_method_is_not_said_to_have_no_calls(self):
        self.open_method("tour.html", "Tour::once", "Inlining")
        self.assertIn("was not compiled", self.text(".view"))

    def test_why_links_to_its_lines(self):
        self.open_method("tour.html", "Tour::twice", "Why")
        self.follow_text(f"line {tour_line('new Pair(number, 2)')}")
        self.assertIn("new Pair(number, 2)", self.text("#source .chosen"))

    def test_a_method_that_is_compiled_again_shows_each_code(self):
        self.open_method("tour.html", "Tour::twice")
        allocation, bet = tour_line("new Pair(number, 2)"), tour_line("the first bet")
        self.assertIn("new Pair: only where it escapes", self.marks_on(allocation))
        self.assertNotIn("deoptimized here: unstable_if", self.marks_on(bet))
        self.follow_text("(C2), deoptimized")
        self.assertIn("new Pair: removed", self.marks_on(allocation))
        self.assertIn("deoptimized here: unstable_if", self.marks_on(bet))
        self.assertEqual(self.text(".choices").count("deoptimized"), 1)

    def test_why_follows_the_chosen_compilation(self):
        self.open_method("tour.html", "Tour::twice", "Why")
        self.assertIn("only on the paths where it escapes", self.text(".view"))
        self.follow_text("(C2), deoptimized")
        self.assertNotIn("only on the paths where it escapes", self.text(".view"))
        self.assertIn("new Tour$Pair (NoEscape): removed", self.text(".view"))

    def test_a_method_that_c2_has_only_inlined_leads_to_that_code(self):
        self.open_method("tour.html", "Tour::size(int)")
        self.follow_text("inlined into Tour::mixed")
        self.assertIn("Tour::mixed(int)", self.text("h2"))
        self.assertIn("number & 7", self.text("#source .chosen"))

    def test_each_inlined_copy_of_a_line_names_its_caller(self):
        self.open_method("tour.html", "Tour::copies")
        marks = self.marks_on(tour_line("made twice"))
        self.assertIn(f"new Pair: removed, for Tour::copies line {tour_line('the copy that stays')}", marks)
        self.assertIn(f"new Pair: on the heap, for Tour::copies line {tour_line('the copy that escapes')}", marks)

    def test_the_header_why_and_the_last_graph_count_alike(self):
        self.open_method("tour.html", "Tour::copies", "Why")
        self.assertEqual(self.text("h2 .faint"), "1 of 2 allocations removed")
        self.assertEqual(self.text(".view").count("new Tour$Pair"), 2)
        self.follow_text("Graphs")
        self.assertEqual(self.texts("#passes a :last-child")[-1], "1")

    def test_a_trap_in_the_library_is_marked_on_the_line_that_called_it(self):
        self.open_method("tour.html", "Tour::length")
        marks = self.marks_on(tour_line("a trap in the library"))
        self.assertRegex("\n".join(marks), r"deoptimized in Optional::ofNullable: \w+")

    def test_a_lambdas_class_is_not_linked_to_a_file(self):
        self.open_method("tour.html", "Tour::apply")
        self.assertEqual(self.texts("select option"), ["Tour.java"])
        for tab in ("Inlining", "Deoptimizations"):
            self.follow_text(tab)
            self.assertIn("$$Lambda", self.text(".view"))
            self.assertNotIn("line -1", self.text(".view"))
            self.assertEqual(self.find_all(".view a[href*='line=-']"), [])


class Timeline(BrowserTest):
    def covered_marks(self) -> int:
        return self.browser.execute_script(
            """return [...document.querySelectorAll("#timeline rect")].filter((mark) => {
                 const { x, y, width, height } = mark.getBoundingClientRect();
                 return document.elementFromPoint(x + width / 2, y + height / 2) !== mark;
               }).length"""
        )

    def labels(self) -> list[str]:
        return self.texts("#timeline text")

    def test_no_mark_covers_another_and_a_crowd_spreads_out(self):
        self.open("tour.html", "#page=events&only=own")
        self.assertEqual(self.covered_marks(), 0)
        whole_run, listed = self.labels(), len(self.texts(".list a"))
        for _ in range(10):
            for crowd in self.find_all("#timeline .crowd")[:1]:
                crowd.click()
        self.assertEqual(self.find_all("#timeline .crowd"), [])
        self.assertEqual(self.covered_marks(), 0)
        self.assertEqual(len(self.find_all("#timeline a > :not(.library)")), len(self.texts(".list a")))
        self.push("Zoom into the timeline")
        self.assertNotEqual(self.labels(), whole_run)
        self.push("Show the whole run")
        self.assertEqual((self.labels(), len(self.texts(".list a"))), (whole_run, listed))

    def test_the_list_leads_to_every_compilation_of_a_method(self):
        self.open_method("tour.html", "Tour::twice")
        compilations = [title.split()[0] for title in self.texts(".choices a")]
        self.follow_text("Events", "header")
        rows = [row for row in self.texts(".list tr") if row.endswith("Tour::twice(int)")]
        self.assertEqual(re.findall(r"(#\d+), tier", " ".join(rows)), compilations)
        self.follow_text("Tour::twice")
        self.assertIn(compilations[0], self.text(".choices [aria-current]"))


class Graphs(BrowserTest):
    def is_within_pane(self, selector: str) -> bool:
        script = """const [part, pane] = [...arguments].map((it) => document.querySelector(it).getBoundingClientRect());
                    return part.left >= pane.left && part.right <= pane.right &&
                           part.top >= pane.top && part.bottom <= pane.bottom"""
        return self.browser.execute_script(script, selector, "#drawing")

    def test_a_graph_opens_fitted_and_zooms_to_what_changed(self):
        self.open_method("tour.html", "Tour::branchy", "Graphs")
        self.follow_text("escape")
        self.assertTrue(self.is_within_pane("#drawing svg"))
        self.push("Go to the next block")
        self.assertFalse(self.is_within_pane("#drawing svg"))
        self.assertTrue(self.is_within_pane("#drawing .shown .added"))
        self.push("Fit the graph")
        self.assertTrue(self.is_within_pane("#drawing svg"))

    def test_allocations_are_counted_for_each_pass(self):
        self.open_method("story.html", "Story::rarely", "Graphs")
        counts = dict(zip(self.texts("#passes a :first-child"), self.texts("#passes a :last-child")))
        self.assertEqual((counts["parse"], counts["escape"]), ("1", "0"))

    def test_a_renumbered_node_is_not_listed_as_removed(self):
        self.open_method("tour.html", "Tour::branchy", "Graphs")
        numbers = []
        for name in ("parse", "escape"):
            self.follow_text(name)
            numbers += re.findall(r"(v\d+) = New", self.text("#drawing text title"))
        self.assertEqual(len(set(numbers)), 2, "the allocation has moved into a branch, under a new number")
        self.assertNotRegex(self.text(".removed"), "= New|= FrameState")

    def test_without_graphviz_they_are_listed(self):
        output = explain("report", "-o", "plain.html", "tour.jsonl", env={**os.environ, "PATH": str(FOLDER)})
        self.assertIn("without Graphviz", output)
        self.open_method("plain.html", "Tour::branchy", "Graphs")
        self.follow_text("escape")
        self.assertEqual(self.find_all("#drawing svg"), [])
        self.assertIn("= Return", self.text("#drawing pre"))
        self.push("Go to the next block")
        self.assertTrue(self.is_within_pane("#drawing .shown .added"))


class Place(BrowserTest):
    def sight(self):
        panes = [self.find(pane) for pane in ("#source", "#assembly")]
        search = self.find("#search").get_property("value")
        scrolls = [pane.get_property("scrollTop") for pane in panes]
        return self.texts("#source .chosen"), scrolls, panes[0].size, search, self.texts("#timeline text")

    def test_a_pane_is_resized_by_mouse_and_by_keyboard(self):
        self.open_method("tour.html", "Tour::branchy")
        width = self.find("#source").size["width"]
        ActionChains(self.browser).drag_and_drop_by_offset(self.find(".code .divider"), -100, 0).perform()
        self.assertAlmostEqual(self.find("#source").size["width"], width - 100, delta=3)
        self.find(".code .divider").send_keys(Keys.ARROW_RIGHT)
        self.assertAlmostEqual(self.find("#source").size["width"], width - 60, delta=3)

    def test_back_and_reload_keep_the_place(self):
        self.open_method("tour.html", "Tour::branchy")
        self.find(f"#source [data-line='{tour_line('sum -= refused')}']").click()
        self.find(".code .divider").send_keys(Keys.ARROW_LEFT)
        self.push("Zoom into the timeline")
        self.browser.execute_script("source.scrollTop = 123; assembly.scrollTop = 456")
        sight = self.sight()
        self.assertEqual(sight[1], [123, 456])
        self.follow_text("Inlining")
        self.navigate(self.browser.back)
        self.assertEqual(self.sight(), sight)
        self.browser.refresh()
        self.assertEqual(self.sight(), sight)

    def tab_to(self, selector: str):
        for _ in range(60):
            self.press(Keys.TAB)
            if self.find_all(f":is({selector}):focus"):
                return
        self.fail(f"Tab does not reach {selector}")

    def test_the_keyboard_reaches_a_line_and_a_pass(self):
        self.open("tour.html", "#page=events")
        self.navigate(lambda: self.press("/", "branchy", Keys.ARROW_DOWN, Keys.ENTER))
        self.tab_to("#source .row")
        start = int(self.find(":focus").get_attribute("data-line"))
        self.press(Keys.ARROW_DOWN * (tour_line("sum *= refused") - start), Keys.ENTER)
        self.assertIn("imul", self.text("#assembly .chosen"))
        self.tab_to("#assembly .chosen")
        self.tab_to(".tabs [href*=graphs]")
        self.navigate(lambda: self.press(Keys.ENTER))
        self.tab_to("#passes a")
        self.navigate(lambda: self.press(Keys.HOME, Keys.ENTER))
        self.assertEqual(self.texts("#passes [aria-current]:focus :first-child"), ["parse"])

    def test_a_bad_fragment_falls_back_to_the_start(self):
        self.open("tour.html")
        start = self.text("main")
        bad = """method=x method=-1 method=1.5 method=9999999 method=1&tab=none method=1&pass=NaN
                 page=none page=constructor page=versus page=hot %E0%A4 &&="""
        for fragment in bad.split():
            with self.subTest(fragment):
                self.navigate(lambda: self.browser.execute_script("location.hash = arguments[0]", fragment))
                self.assertEqual(self.text("main"), start)

    def test_a_log_that_is_cut_off_has_a_report_that_says_so(self):
        log = (FOLDER / "tour.jsonl").read_bytes()
        in_a_compilation = log.index(b'"pass":"escape"', log.index(b'"method":"Tour::branchy"'))
        for length in (in_a_compilation, log.index(b"\n") + 1):
            (FOLDER / "cut.jsonl").write_bytes(log[:length])
            explain("report", "-o", "cut.html", "cut.jsonl")
            self.open("cut.html")
            self.assertIn("is cut off", self.text(".warning"))
            self.navigate(lambda: self.browser.execute_script("location.hash = 'page=events&only=own'"))
            for last in self.find_all(".list a")[-1:]:
                self.follow(last)
                for tab in ("Inlining", "Graphs", "Deoptimizations", "Code", "Why"):
                    self.follow_text(tab)
                self.assertIn("not finished when the log ends", self.text(".view"))


unittest.main()
