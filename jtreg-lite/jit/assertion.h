// The `// @jit` comments of a test. docs/testing.md has their syntax.
#pragma once

#include "jtreg-lite/java/source.h"
#include "jtreg-lite/jit/event_log.h"
#include "jtreg-lite/support/text.h"

namespace minispot::jtreg {

struct Assertion {
  std::string text{};
  int line = 0;
  std::string method{};

  bool wants_osr = false;
  bool wants_last = false;
  std::string subject{};
  Words operands{};
  std::string comparison = ">";
  double number = 0;
  std::string pass{};  // Empty for the final graph.
  bool is_before_pass = false;
  std::string unless_flag{};
};

// Fails if a comment is malformed.
std::vector<Assertion> parse_assertions(const std::vector<Comment>& comments);

// The VM flags that the comments call for in every mode.
Words compile_commands_in(const std::vector<Comment>& comments);

// Nothing if it holds; otherwise what was found instead. Fails if it names a pass or an operation that does not exist.
std::optional<std::string> check(const Assertion& assertion, const RunLog& log);

}  // namespace minispot::jtreg
