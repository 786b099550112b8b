#include "jtreg-lite/java/program.h"

#include <algorithm>

#include "jtreg-lite/support/error.h"

namespace minispot::jtreg {
namespace {

constexpr size_t kErrorLinesShown = 15;
constexpr size_t kColumnsBeforeDifference = 60;
constexpr size_t kColumnsShown = 160;

// The line that starts at `start`, cut down to what is near the byte `focus`, with its control characters made visible.
std::string show_line(std::string_view text, size_t start, size_t focus) {
  if (start == text.size()) return "(no more output)";
  const size_t first = std::max(start, focus - std::min(focus, kColumnsBeforeDifference));
  const size_t end = std::min(text.find('\n', start), text.size());
  std::string shown = first > start ? "..." : "";
  for (const unsigned char letter : text.substr(first, std::min(end - first, kColumnsShown))) {
    shown += std::iscntrl(letter) != 0 ? fmt::format("\\x{:02x}", letter) : std::string(1, static_cast<char>(letter));
  }
  if (end - first > kColumnsShown) return shown + "...";
  return end == text.size() ? shown + " (no line end)" : shown;
}

std::string describe_output_difference(std::string_view actual, std::string_view expected) {
  const size_t focus = std::ranges::mismatch(actual, expected).in1 - actual.begin();
  const std::string_view common = actual.substr(0, focus);
  const size_t start = common.rfind('\n') + 1;  // npos + 1 is 0.
  return fmt::format("output differs at line {}\n  reference: {}\n  this VM:   {}\n",
                     std::ranges::count(common, '\n') + 1, show_line(expected, start, focus),
                     show_line(actual, start, focus));
}

}  // namespace

Vm Vm::with(const Words& more_flags) const {
  Vm vm = *this;
  vm.command = concat({command, more_flags});
  return vm;
}

Vm Vm::forcing(const Words& more_flags) const {
  Vm vm = *this;
  vm.forced_flags = concat({forced_flags, more_flags});
  return vm;
}

Words command_for(const Vm& vm, const Program& program, const Run& run) {
  const bool has_vm_flags =
      std::ranges::any_of(run.flags, [](const std::string& flag) { return flag.starts_with("-XX:"); });
  const Words for_reference =
      has_vm_flags ? Words{"-XX:+IgnoreUnrecognizedVMOptions", "-XX:+UnlockDiagnosticVMOptions"} : Words{};
  return concat({vm.command,
                 vm.is_reference ? for_reference : program.vm_flags,
                 {"-Dtest.vm=" + vm.command.front()},
                 program.common_flags,
                 run.flags,
                 vm.forced_flags,
                 run.main_and_arguments});
}

Outcomes run_program(const Vm& vm, const Program& program) {
  const ScratchFolder scratch;
  Outcomes outcomes;
  for (const Run& run : program.runs) {
    outcomes.push_back(run_process({.words = command_for(vm, program, run),
                                    .folder = program.folder.empty() ? scratch.path() : program.folder,
                                    .input = program.input,
                                    .timeout_seconds = run.timeout_seconds * vm.timeout_factor}));
  }
  return outcomes;
}

std::optional<std::string> find_difference(const Outcome& actual, const Outcome& expected) {
  std::string difference;
  if (actual.end != expected.end || actual.code != expected.code) {
    difference += fmt::format("{} (the reference: {})\n", actual.ending(), expected.ending());
  }
  if (actual.output != expected.output) difference += describe_output_difference(actual.output, expected.output);
  if (difference.empty()) return std::nullopt;
  return difference + quote_errors(actual);
}

std::optional<std::string> find_difference(const Outcomes& actual, const Outcomes& expected) {
  for (size_t i = 0; i < actual.size(); i++) {
    if (const std::optional<std::string> difference = find_difference(actual[i], expected[i])) {
      return actual.size() == 1 ? *difference : fmt::format("run {}: {}", i + 1, *difference);
    }
  }
  return std::nullopt;
}

std::string quote_errors(const Outcome& outcome) {
  return prefix_lines(std::string_view(outcome.errors).substr(0, kErrorLinesShown * kColumnsShown), "| ",
                      kErrorLinesShown);
}

void require_complete(const Outcomes& expected) {
  for (const Outcome& outcome : expected) {
    if (outcome.end != Outcome::End::Exited) {
      fail("the reference gave no result: {}\n{}", outcome.ending(), quote_errors(outcome));
    }
  }
}

}  // namespace minispot::jtreg
