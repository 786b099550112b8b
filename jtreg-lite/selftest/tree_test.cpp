#include "jtreg-lite/selftest/fixture.h"

namespace minispot::jtreg {
namespace {

// A tree for jtreg in the folder "tree", with a library beside it.
struct Tree : Fixture {
  Tree() {
    write("tree/TEST.ROOT", "# A comment.\nkeys = a \\\n b\nexternal.lib.roots = ..\n");
    write("shared/lib/util/Seven.java",
          "package util; public class Seven { public static int get() { return Aside.N; } }"
          "class Aside { static int N = 7; }");
  }

  void add(const std::string& name, const std::string& tags, const std::string& statements = "") const {
    write_test(name, tags, statements);
    fs::rename(path(name + ".java"), path("tree") / (name + ".java"));
  }
};

TEST_CASE_FIXTURE(Tree, "a tree's test passes by how its main action ends") {
  add("Noisy", "", "System.out.println(System.nanoTime()); new Thread(() -> { while (true); }).start();");
  add("OnlyHere", "", R"(if (Boolean.getBoolean("faulty")) throw new Error("only here");)");
  add("ThreadThrows", "", "new Thread(() -> { throw new Error(\"aside\"); }).start(); Thread.sleep(100_000);");
  add("ExitsItself", "", "System.exit(0);");
  add("Expected", "@run main/fail Expected", "throw new Error();");
  add("Broken", "", "int x = ;");
  write("tree/jtreg/SkippedException.java", "package jtreg; public class SkippedException extends RuntimeException {}");
  add("SkipsItself", "", "throw new jtreg.SkippedException();");

  const Outcome outcome = run("tree --keep kept", "java -Dfaulty=true");
  CHECK(outcome.exited_with(1));
  check_says(outcome,
             {"pass tree/Noisy.java", "FAIL tree/OnlyHere.java", "apart tree/ThreadThrows.java", "Error: aside",
              "apart tree/ExitsItself.java", "pass tree/Expected.java", "apart tree/Broken.java",
              "skip tree/SkipsItself.java", "2 passed, 1 failed, 1 skipped, 3 set apart as failing on the"});
  CHECK(contains_text(read_file(path("kept/OnlyHere.java/id0-default/stderr")), "only here"));
  CHECK_FALSE(fs::exists(path("kept/Noisy.java/id0-default")));
}

TEST_CASE_FIXTURE(Tree, "actions happen in order, and tests share a library's classes") {
  write("tree/one/V.java", "class V { static int n = 1; }");
  write("tree/two/V.java", "class V { static int n = 2; }");
  add("Ordered",
      "@compile one/V.java\n * @run driver Ordered 1\n * @compile two/V.java\n * @run main Ordered 2\n"
      " * @clean V\n * @run main/fail Ordered 2",
      "if (V.n != Integer.parseInt(args[0])) throw new Error();");
  for (const char* name : {"UserA", "UserB"})
    add(name, "@library /shared/lib", "if (util.Seven.get() != 7) throw new Error();");
  write("tree/patch/java.base/java/lang/Inside.java",
        "package java.lang; public class Inside { public static int n; }");
  add("Patched", "@library patch\n * @build java.base/java.lang.Inside\n * @run main Patched", "Inside.n++;");
  write("tree/Made.jasm", "class Made version 55:0 { static Field n:I; }");
  add("Assembled", "@compile Made.jasm\n * @run main Assembled", "Made.n++;");
  write("tree/script.sh",
        "#!/bin/sh\n\n# @test\n# @build UserA\n# @library /shared/lib\n# @run shell script.sh 'two words'\n\n"
        "test -f \"$TESTCLASSES/UserA.class\" && test \"$1\" = 'two words'\n");

  check_says(run("tree"), {"6 passed, 0 failed\n"});
  CHECK(std::ranges::count(files_in(path("cache")), "Aside.class", &Path::filename) == 1);
  write("shared/lib/util/Seven.java", "package util; public class Seven { public static int get() { return 8; } }");
  check_says(run("tree/UserA.java"), {"apart tree/UserA.java"});
}

TEST_CASE_FIXTURE(Tree, "an action with a policy runs under a security manager") {
  constexpr int kLastReleaseWithSecurityManager = 23;
  if (chosen_jdk().release > kLastReleaseWithSecurityManager) return;
  write("tree/allow", R"(grant { permission java.util.PropertyPermission "user.home", "read"; };)");
  add("Guarded", "@run main/policy=allow Guarded user.home\n * @run main/policy=allow/fail Guarded user.name",
      "System.getProperty(args[0]);");
  check_says(run("tree"), {"1 passed, 0 failed\n"});
}

TEST_CASE_FIXTURE(Tree, "TestNG and JUnit tests run by a header or by their folder") {
  const std::string check =
      R"(public void works() { if (Boolean.getBoolean("faulty")) throw new Error("says " + util.Seven.get()); } })";
  write("tree/ng/TEST.properties", "TestNG.dirs = .\nlib.dirs = /shared/lib\nmodules = java.base/jdk.internal.misc\n");
  write("tree/ng/p/InGroup.java",
        "package p; public class InGroup { jdk.internal.misc.VM vm; @org.testng.annotations.Test " + check);
  write("tree/ByHeader.java",
        "/* @test @library /shared/lib @run junit ByHeader */ public class ByHeader { @org.junit.Test " + check);
  check_says(run("tree"), {"2 passed, 0 failed\n"});
  check_says(run("tree", "java -Dfaulty=true"),
             {"works: java.lang.Error: says 7", "works(ByHeader): java.lang.Error: says 7", "0 passed, 2 failed\n"});
}

TEST_CASE_FIXTURE(Tree, "problem lists and keywords exclude tests") {
  write("tree/Twice.java", "/* @test @ignore first */ /* @test @ignore second */ /* @test id=named @ignore third */");
  write("tree/deep/er/Deep.java", "/* @test */");
  write("tree/Keyed.java", "/* @test @key lengthy */");
  write("tree/Elsewhere.java", "/* @test @ignore not listed */");
  write("problems",
        "# A comment.\nTwice.java#id1 11 linux-x64\nTwice.java#named 12 macosx-all,generic-all more words\ndeep/\n"
        "Elsewhere.java 13 windows-all,linux-aarch64\n");
  check_says(run("tree --exclude problems --exclude-key lengthy"),
             {"@ignore first", "excluded by problems: 11", "excluded by problems: 12", "excluded by problems\n",
              "excluded by the keyword lengthy", "@ignore not listed", "6 skipped"});
}

TEST_CASE_FIXTURE(Tree, "the reference's verdict is cached, unless a larger budget may change it") {
  add("Any", "");
  write_script("reference", "echo run >>" + path("runs").string() + "; test -f " + path("quick").string() +
                                " && exit 95; while :; do :; done");
  write_script("vm", "exit 95");
  const std::string arguments = "tree --reference ./reference --budget ";
  for (int i = 0; i < 2; i++)
    check_says(run(arguments + "0.3", "./vm"), {"0 passed, 0 failed, 1 set apart as too slow"});
  write("quick", "");
  for (const char* budget : {"5", "6"}) check_says(run(arguments + budget, "./vm"), {"1 passed, 0 failed\n"});
  CHECK(read_file(path("runs")) == "run\nrun\n");
}

TEST_CASE_FIXTURE(Tree, "a native action looks for its libraries in the folder that is given") {
  add("Native", "@run main/native Native",
      R"(if (!System.getProperty("java.library.path").contains("/built")) throw new Error();)");
  write("built/libany.so", "");
  check_says(run("tree"), {"/native needs --native FOLDER"});
  check_says(run("tree --native built"), {"1 passed, 0 failed\n"});
}

TEST_CASE_FIXTURE(Tree, "the JDK's launchers are told to start the VM under test") {
  add("Any", "");
  write("home/lib/minispot/libjvm.so", "");
  write_script("home/bin/vm", "echo \"forks use $JDK_ALTERNATE_VM\"; exit 97");
  check_says(run("tree", "home/bin/vm"), {"forks use " + fs::canonical(path("home/lib/minispot")).string()});
}

}  // namespace
}  // namespace minispot::jtreg
