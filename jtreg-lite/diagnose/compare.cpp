// Runs a program in each mode, one at a time so that the times mean something.
#include <fmt/core.h>

#include "jtreg-lite/commands.h"
#include "jtreg-lite/diagnose/user_program.h"
#include "jtreg-lite/support/console.h"

namespace minispot::jtreg {
namespace {

void print_row(std::string_view mode, std::string_view result, const Outcomes& outcomes) {
  say(fmt::format("{:13}{:12}{:7.2f} s\n", mode, result, total_seconds(outcomes)));
}

}  // namespace

bool compare(const Options& options) {
  const UserProgram user(options);
  say(fmt::format("{:13}{:12}{:>9}\n", "mode", "result", "time"));
  print_row("reference", "", user.expected());

  std::string differences;
  for (const Mode& mode : options.modes) {
    show_progress(mode.name);
    const Outcomes outcomes = run_program(options.vm_in(mode), user.program());
    const std::optional<std::string> difference = find_difference(outcomes, user.expected());
    print_row(mode.name, difference ? "different" : "same", outcomes);
    if (difference) differences += fmt::format("\n{}:\n{}", mode.name, prefix_lines(*difference, "    "));
  }

  const Outcome& last = user.expected().back();
  if (last.code != 0) say(fmt::format("\nwarning: the reference ends with {}\n{}", last.ending(), quote_errors(last)));
  if (differences.empty()) return true;
  say(differences);
  say(user.is_repeatable()
          ? "\n`jtreg-lite bisect`, with the same arguments, looks for the cause.\n"
          : "\nThe reference's own result changes from run to run, so these differences prove nothing.\n");
  return false;
}

}  // namespace minispot::jtreg
