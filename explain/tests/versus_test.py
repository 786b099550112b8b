#!/usr/bin/python3
"""Compares a run with one on the JDK's own HotSpot, and with logs that are written here.

Usage: versus_test.py FOLDER-OF-THE-PROGRAMS
"""

import re
import unittest

from harness import FOLDER, HERE, explain, line_in

NOT_INLINED = "local boxed captured nested rarely indexed published".split()
FLAGS = [
    "-Xbatch",
    "-XX:CompileCommand=quiet",
    *(f"-XX:CompileCommand=dontinline,Rivals::{name}" for name in NOT_INLINED),
]


def setUpModule():
    global answer
    (FOLDER / "input").write_text("A")
    with open(FOLDER / "input") as file:
        answer = explain("versus", *FLAGS, HERE / "Rivals.java", stdin=file)


def line(text: str) -> str:
    return f"line {line_in('Rivals.java', text)}"


class VersusTest(unittest.TestCase):
    def assert_row(self, text: str, mark: str, minispot: str, hotspot: str, what: str):
        self.assertRegex(text, "(?m)^" + " +".join(map(re.escape, [mark, minispot, hotspot, what])) + "$")


class RealRun(VersusTest):
    def test_both_vms_run_the_program_on_the_same_input(self):
        first, second = re.findall(r"read 65, sum -?\d+", answer)
        self.assertEqual(first, second)

    def test_what_both_remove(self):
        for place, what in [
            ("// local", "new Rivals$Größe"),
            ("synchronized (size)", "lock"),
            ("return size.get()", "lock"),
            ("// boxed", "new Long"),
            ("// captured", "new Rivals$$Lambda"),
            ("// nested", "new Rivals$Größe"),
        ]:
            self.assert_row(answer, "", "removed", "removed", f"{line(place)}: {what}")

    def test_what_hotspot_keeps(self):
        made = f"{line('made for a caller')}: new Rivals$Größe, for Rivals::rarely"
        self.assert_row(answer, "*", "removed (except where it escapes)", "kept", made)
        self.assert_row(answer, "*", "removed (on the stack)", "kept", f"{line('new int[8]')}: new int[]")

    def test_what_both_keep_and_a_bet_that_both_lose_are_no_differences(self):
        self.assertNotIn("new long[]", answer)
        self.assertNotIn("trap unstable_if", answer.split("Rivals::indexed(int)")[1].split("\n\n")[0])

    def test_the_totals(self):
        self.assertRegex(answer, r"[\d,]+ ms +[\d,]+ ms +time\n")
        arrays = 25_000 * 8016 / 2**20
        for megabytes in re.search(r"([\d.]+) MB +([\d.]+) MB +allocated", answer).groups():
            self.assertAlmostEqual(float(megabytes), arrays, delta=arrays / 5)

    def test_a_flag_that_only_minispot_has_and_the_programs_exit_code(self):
        (FOLDER / "Exit.java").write_text(
            """class Exit { public static void main(String[] a) {
                 System.exit(System.getProperty("java.vm.name").startsWith("minispot") ? 3 : 4); } }"""
        )
        text = explain(
            "versus",
            "-o",
            "exit.html",
            "-XX:-EventLogSamples",
            "Exit.java",
            "\x01\udcff",
            exit_code=3,
            errors="replace",
        )
        self.assertIn("the exit code is 3 on minispot, and 4 on HotSpot", text)
        self.assertRegex(text, r"unknown +[\d.]+ MB +allocated")
        self.assertNotIn("damaged", text)


class WrittenLogs(VersusTest):
    NAMES = """<type id='1' name='int'/> <type id='2' name='void'/> <klass id='3' name='Rivals'/>
        <klass id='4' name='Rivals$Größe'/> <method id='5' holder='3' name='rarely' return='1' arguments='1'/>
        <method id='6' holder='3' name='make' return='4' arguments='1'/>
        <method id='7' holder='4' name='&lt;init&gt;' return='2' arguments='1'/>
        <method id='8' holder='3' name='indexed' return='1' arguments='1'/>"""

    def compare(self, log: str | bytes, exit_code: int = 0) -> str:
        (FOLDER / "written.xml").write_bytes(log.encode() if isinstance(log, str) else log)
        return explain("report", "-o", "written.html", "--hotspot", "written.xml", "report.jsonl", exit_code=exit_code)

    def with_task(self, method: str, content: str, events: str = "") -> str:
        named = f"compile_id='1' method='Rivals {method} (I)I'"
        return self.compare(
            f"""<hotspot_log><nmethod {named} compiler='c2' handler_table_offset='8'/>{events}
                <task {named}>{self.NAMES}{content}<task_done success='1'/></task></hotspot_log>"""
        )

    def test_a_refused_call_leads_into_the_callees_own_code(self):
        text = self.with_task(
            "rarely", "<parse method='5'><bc bci='1'/><call method='6'/><inline_fail reason='too big'/></parse>"
        )
        self.assert_row(text, "*", "inlined", "called (too big)", f"{line('= make(i)')}: call of Rivals::make")
        self.assertRegex(text, r"kept \(not compiled by C2\) +" + line("made for a caller"))
        self.assert_row(text, "*", "C2 (inlined)", "not compiled", "tier")
        self.assertRegex(text, r"ms +unknown +time")

    def test_only_the_last_try_of_a_compilation_counts(self):
        parse = (
            "<parse method='5'><bc bci='1'/><parse method='6'><bc bci='5'/><parse method='7'></parse></parse></parse>"
        )
        removal = (
            "<eliminate_allocation type='4'><jvms bci='0' method='6'/><jvms bci='1' method='5'/></eliminate_allocation>"
        )
        self.assertRegex(self.with_task("rarely", parse + removal), r"removed +" + line("made for a caller"))
        retried = self.with_task("rarely", parse + removal + "<failure reason='retry'/>" + parse)
        self.assertRegex(retried, r"kept +" + line("made for a caller"))

    def test_an_allocation_in_a_branch_that_was_left_out_is_unknown(self):
        for probability, verdict in (("always", "kept"), ("never", "unknown")):
            text = self.with_task(
                "indexed", f"<parse method='8'><bc bci='1'/><branch target_bci='6' prob='{probability}'/></parse>"
            )
            self.assertRegex(text, rf"{verdict} +" + line("new int[8]"))

    def test_an_object_that_only_a_removed_one_may_have_held_is_unknown(self):
        holder = """<klass id='9' name='Rivals$Holder'/>
            <method id='10' holder='9' name='&lt;init&gt;' return='2' arguments='4'/>
            <method id='11' holder='3' name='nested' return='1' arguments='1'/>
            <parse method='11'><bc bci='9'/><parse method='7'></parse>
            <bc bci='12'/><parse method='10'></parse></parse>"""
        removal = "<eliminate_allocation type='9'><jvms bci='0' method='11'/></eliminate_allocation>"
        held = f" +{line('// nested')}: new Rivals.Größe"
        self.assertRegex(self.with_task("nested", holder), "kept" + held)
        self.assertRegex(self.with_task("nested", holder + removal), "unknown" + held)

    def test_a_trap_in_the_library_counts_for_the_line_that_called_it(self):
        frames = "<jvms bci='1' method='java.lang.Math abs (I)I'/><jvms bci='1' method='Rivals rarely (I)I'/>"
        text = self.with_task("rarely", "", f"<uncommon_trap thread='1' reason='null_check'>{frames}</uncommon_trap>")
        self.assert_row(text, "*", "none", f"deoptimized ({line('= make(i)')})", "trap null_check")

    def test_escaped_names_are_decoded(self):
        text = self.compare(
            r"<hotspot_log><nmethod compiler='c2' method='Gr\u00f6 a b\ud835\udcb3 (J)V'/></hotspot_log>"
        )
        self.assertIn("Grö::a b𝒳(long)\n", text)

    def test_what_a_log_that_is_cut_off_lacks_is_unknown(self):
        log = (FOLDER / "report.hotspot.xml").read_bytes()
        text = self.compare(log[: log.index(b"<compilation_log") + 5])
        self.assertIn("is cut off or damaged at line", text)
        self.assert_row(text, "", "removed", "unknown", f"{line('// local')}: new Rivals$Größe")

    def test_other_files_are_refused_by_name(self):
        for content in ("", "<html/>", (FOLDER / "report.jsonl").read_bytes()):
            self.assertIn("'written.xml' is not a log of HotSpot's", self.compare(content, exit_code=1))
        self.assertIn("'missing.xml'", explain("report", "--hotspot", "missing.xml", "report.jsonl", exit_code=1))
        self.assertIn(
            "overwrite", explain("report", "-o", "written.xml", "--hotspot", "written.xml", "report.jsonl", exit_code=1)
        )


unittest.main()
