#include <csignal>

#include "jtreg-lite/selftest/fixture.h"
#include "jtreg-lite/suite/requirements.h"
#include "jtreg-lite/suite/result.h"
#include "jtreg-lite/suite/test.h"
#include "jtreg-lite/support/error.h"

namespace minispot::jtreg {
namespace {

TEST_CASE_FIXTURE(Fixture, "each kind of header gets its verdict") {
  write("lib/util/Helper.java", "package util; public class Helper { public static int value() { return 7; } }");
  write("lib/Unnamed.java", "class Unnamed {}");
  write_test("Library", "@library lib\n * @build Unnamed",
             R"(Class.forName("Unn" + "amed"); System.out.println(util.Helper.value());)");
  write_test("Properties", "@key no-compare\n * @run main Properties a\n * @run main/othervm -Dx=1 Properties b",
             R"(var source = java.nio.file.Path.of(System.getProperty("test.src"), "Properties.java");
                var classes = java.nio.file.Path.of(System.getProperty("test.classes"), "Properties.class");
                boolean isRight = source.toFile().exists() && classes.toFile().exists();
                System.exit(isRight && args[0].equals(Integer.getInteger("x", 0) == 1 ? "b" : "a") ? 95 : 1);)");
  write_test("Throws", "@summary Both VMs fail alike.", "throw new Error();");
  write_test("ThrowsAlone", "@key no-compare", "throw new Error(\"<&>\");");
  write_test("ShouldFail", "@key no-compare\n * @run main/fail ShouldFail", "System.exit(3);");
  write_test("FailsToFail", "@key no-compare\n * @run main/fail FailsToFail");
  write_test("Broken", "@summary It does not compile.", "int x = ;");
  write_test("Ignored", "@ignore until later");
  write_test("Unknown", "@run applet Unknown");
  write_test("Elsewhere", "@requires os.family == \"windows\"");

  const Outcome outcome = run(". --junit out/results.xml");
  CHECK(outcome.exited_with(1));
  check_says(outcome, {"pass ./Library.java", "pass ./Properties.java", "pass ./ShouldFail.java", "pass ./Throws.java",
                       "warning: both VMs end with exit code 1", "FAIL ./ThrowsAlone.java", "though /fail expects",
                       "illegal start of expression", "@ignore until later", "@run applet is not supported",
                       "--vm=java ./FailsToFail.java"});
  CHECK(outcome.output.ends_with("\n4 passed, 3 failed, 3 skipped\n"));
  check_says({.output = read_file(path("out/results.xml"))}, {R"(tests="10" failures="3")", "&#60;&#38;&#62;"});
}

TEST_CASE_FIXTURE(Fixture, "a VM that differs, crashes or hangs fails, and the reference runs once") {
  write_test("Lines", "@run main/timeout=0.5 Lines");
  write_script("reference", "echo run >>" + path("runs").string() + "; printf 'one\\ntwo\\n'");
  const std::string arguments = "Lines.java --reference ./reference";
  write_script("vm", "printf 'one\\ntwo\\n'");
  check_says(run(arguments + " --timeout-factor 100 --modes", "./vm"), {"[c1-2]", "[xcomp]", "12 passed, 0 failed"});

  write_script("vm", "printf 'one\\ntwo\\r\\n'");
  check_says(run(arguments + " --timeout-factor 100", "./vm"),
             {"output differs at line 2", "this VM:   two\\x0d", "0 passed, 1 failed"});
  write_script("vm", "printf 'one\\ntwo\\n'; kill -SEGV $$");
  check_says(run(arguments + " --timeout-factor 100", "./vm"), {"killed by signal 11", "0 passed, 1 failed"});

  write_script("vm", "setsid sleep 1000 & echo $! >" + path("orphan").string() + "; sleep 1000");
  check_says(run(arguments + " --timeout-factor 4", "./vm"), {"timed out", "0 passed, 1 failed"});
  CHECK(kill(std::stoi(read_file(path("orphan"))), 0) != 0);
  CHECK(read_file(path("runs")) == "run\n");
}

TEST_CASE_FIXTURE(Fixture, "an edit to a source that a test uses is noticed") {
  write_test("User", "@key no-compare", "System.exit(Used.code());");
  write("Used.java", "class Used { static int code() { return 0; } }");
  CHECK(run("User.java").exited_with(0));
  write("Used.java", "class Used { static int code() { return 4; } }");
  check_says(run("User.java"), {"exit code 4"});
}

TEST_CASE_FIXTURE(Fixture, "shards split the tests between them") {
  for (const char* name : {"A", "B", "C"}) write_test(name, "@ignore");
  check_says(run(". --shard 1/2"), {"A.java", "C.java", "2 skipped"});
  check_says(run(". --shard 2/2"), {"B.java", "1 skipped"});
}

TEST_CASE_FIXTURE(Fixture, "a command line that cannot work says why") {
  write("Plain.java", "class Plain {}");
  const std::pair<const char*, const char*> cases[] = {
      {"absent", "there is no file or folder absent"}, {"Plain.java", "has no @test header"},
      {".", "there is no .java file with a @test"},    {". --shard 3/2", "--shard takes I/N"},
      {". --modes=c3", "there is no mode 'c3'"},       {"fuzz --count x", "--count takes a whole number"},
      {". --reference absent", "there is no program"}, {"compare Absent.java", "there is no file Absent.java"},
  };
  for (const auto& [arguments, message] : cases) {
    const Outcome outcome = run(arguments);
    CHECK(outcome.exited_with(2));
    check_says(outcome, {message});
  }
}

TEST_CASE_FIXTURE(Fixture, "a header may have a BOM, CRLF, tabs, and tags that share or span lines") {
  write("p/T.java",
        "\xef\xbb\xbf/**\r\n *\t@test @bug 1 2\r\n * @summary About @Override.\r\n * @run main/othervm/timeout=7 "
        "--add-opens a/b=c\r\n"
        " *      -Xint p.T -x \"two words\"\r\n */\r\n/* @test @frobnicate */ package p; class T {}");
  const std::vector<Test> tests = read_tests(path("p/T.java"));
  REQUIRE(tests.size() == 2);
  REQUIRE(tests[0].runs.size() == 1);
  CHECK(tests[0].runs[0].flags == Words{"--add-opens", "a/b=c", "-Xint"});
  CHECK(tests[0].runs[0].main_and_arguments == Words{"p.T", "-x", "two words"});
  CHECK(tests[0].runs[0].timeout_seconds == 7);
  CHECK(tests[0].source_path.front() == path("p").parent_path());
  CHECK(tests[1].skip_reason == "@frobnicate is not supported");
}

TEST_CASE("@requires") {
  CHECK(is_met(R"(os.family == "linux" & (vm.bits == "32" | os.maxMemory >= 1m) & !vm.debug)", {}));
  CHECK(is_met(R"(vm.compMode == "Xint" && !vm.compiler2.enabled && os.arch ~= "amd.*")", {"-Xint"}));
  CHECK(is_met("vm.opt.Inline == false & vm.opt.UseAVX == 1 & vm.opt.Other == null", {"-XX:-Inline", "-XX:UseAVX=1"}));
  CHECK_FALSE(is_met("vm.flagless | vm.gc.Z", {"-Xbatch"}));
  CHECK_THROWS_AS(is_met("vm.unheard", {}), Skip);
  CHECK_THROWS_WITH(is_met("(true", {}), "@requires (true: expected ) at the end");
}

TEST_CASE("JUnit XML holds any bytes as text") {
  const Result result{
      .test = "a/\"T\".java", .mode = "c2", .status = Result::Status::Failed, .message = "\x01\xff\xc3\xa9]]>\nmore"};
  check_says({.output = junit_xml({&result, 1})}, {"name=\"&#34;T&#34;.java [c2]\"", "message=\"&#233;]]&#62;\""});
}

}  // namespace
}  // namespace minispot::jtreg
