#include <fmt/core.h>

#include "jtreg-lite/commands.h"
#include "jtreg-lite/support/console.h"

namespace minispot::jtreg {
namespace {

constexpr int kExitError = 2;

bool perform(const Options& options) {
  switch (options.task) {
    case Options::Task::Test: return run_tests(options);
    case Options::Task::Compare: return compare(options);
    case Options::Task::Bisect: return bisect(options);
    case Options::Task::Fuzz: return fuzz(options);
    case Options::Task::Help: say(usage()); break;
    case Options::Task::Version: say("jtreg-lite " MINISPOT_VERSION "\n"); break;
  }
  return true;
}

int exit_code_for(const Words& arguments) {
  try {
    return perform(parse_options(arguments)) ? EXIT_SUCCESS : EXIT_FAILURE;
  } catch (const std::exception& error) {
    say("");
    fmt::print(stderr, "jtreg-lite: {}\n", trim(error.what()));
    return kExitError;
  }
}

}  // namespace
}  // namespace minispot::jtreg

int main(int argc, char** argv) {
  minispot::jtreg::clean_up_on_interrupt();
  const int exit_code = minispot::jtreg::exit_code_for({argv, argv + argc});
  minispot::jtreg::kill_descendants();
  return exit_code;
}
