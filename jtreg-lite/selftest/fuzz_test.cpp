#include "jtreg-lite/fuzz/generator.h"
#include "jtreg-lite/fuzz/shrink.h"
#include "jtreg-lite/selftest/fixture.h"
#include "jtreg-lite/support/resources.h"

namespace minispot::jtreg {
namespace {

TEST_CASE("a program depends on its number alone") {
  const Grammar grammar(kFuzzGrammar, chosen_jdk().release);
  CHECK(text_of(generate_program(grammar, 5).code) == text_of(generate_program(grammar, 5).code));
  CHECK(text_of(generate_program(grammar, 5).code) != text_of(generate_program(grammar, 6).code));
}

TEST_CASE("programs yield and match patterns only where the JDK can") {
  for (const int release : {17, 21}) {
    const Grammar grammar(kFuzzGrammar, release);
    std::vector<FuzzProgram> programs;
    for (uint64_t number = 0; number < 20; number++) programs.push_back(generate_program(grammar, number));
    const std::string java = text_of(assemble("Fuzz", programs, release));
    for (const char* text : {"inVirtualThread(() ->", "Thread.yield()", "case Leaf(", " when "}) {
      CHECK_MESSAGE(contains_text(java, text) == (release == 21), text);
    }
  }
}

TEST_CASE_FIXTURE(Fixture, "programs compile, and give the same results each time") {
  check_says(run("fuzz --count 10 --modes default --timeout-factor 10"), {"10 passed, 0 failed"});
}

TEST_CASE("shrinking keeps what fails, and little else") {
  const Grammar grammar(kFuzzGrammar, chosen_jdk().release);
  auto fails = [](const Code& code) { return contains_text(text_of(code), "Math.max"); };
  int shrunk = 0;
  for (uint64_t number = 0; number < 40; number++) {
    Code code = generate_program(grammar, number).code;
    if (!fails(code)) continue;
    shrink(code, code, grammar, fails);
    CHECK(fails(code));
    CHECK(text_of(code).size() < 1000);
    shrunk++;
  }
  CHECK(shrunk > 5);
}

TEST_CASE_FIXTURE(Fixture, "a failure is shrunk, and saved as a valid test") {
  // It prints what the reference does, but then fails if the class has a lock.
  write_script("reference", "seq 6");
  write_script("vm",
               R"(seq 6; while [[ $1 != -cp ]]; do shift; done; ! grep -qs 'synchronized (' "$2"/*.java || exit 3)");
  const Outcome outcome = run("fuzz --seed 3 --count 6 --modes c2 --reference ./reference", "./vm");
  CHECK(outcome.exited_with(1));
  check_says(outcome, {"FAIL program 3000005 [c2]", "shrank ./Fuzz3000005.java", "1 failed"});
  const std::string saved = read_file(path("Fuzz3000005.java"));
  CHECK(contains_text(saved, "synchronized ("));
  const std::string code = saved.substr(saved.find("*/"));
  CHECK(code.size() < kFuzzHarness.size());
  check_says(run("Fuzz3000005.java"), {"1 passed, 0 failed"});
}

}  // namespace
}  // namespace minispot::jtreg
