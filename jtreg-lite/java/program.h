// A compiled Java program, how it is started on a VM, and whether two VMs agree on it.
#pragma once

#include "jtreg-lite/support/process.h"

namespace minispot::jtreg {

// One start of a VM.
struct Run {
  static constexpr double kDefaultTimeoutSeconds = 120;

  Words flags{};
  Words main_and_arguments{};
  double timeout_seconds = kDefaultTimeoutSeconds;
  bool expects_failure = false;
};

struct Program {
  Words common_flags{};  // The class path, and the properties of a test.
  Words vm_flags{};      // For the VM under test alone.
  std::vector<Run> runs{};
  Path input{};
  Path folder{};  // Where it runs. If this is empty, its runs share a new folder.
};

// A VM with its flags. A run's own flags come between the two lists, and the last flag wins.
struct Vm {
  Vm with(const Words& more_flags) const;
  Vm forcing(const Words& more_flags) const;

  Words command{};
  Words forced_flags{};
  double timeout_factor = 1;
  bool is_reference = false;
};

Words command_for(const Vm& vm, const Program& program, const Run& run);

// An outcome for each run.
using Outcomes = std::vector<Outcome>;
Outcomes run_program(const Vm& vm, const Program& program);

// Nothing if standard output and exit code are equal. Otherwise some lines that show the first difference, of which the
// first can stand alone.
std::optional<std::string> find_difference(const Outcome& actual, const Outcome& expected);
std::optional<std::string> find_difference(const Outcomes& actual, const Outcomes& expected);

// The start of its standard error, to show below a failure.
std::string quote_errors(const Outcome& outcome);

// Fails unless the reference ran each to its end, since only then is there something to compare with.
void require_complete(const Outcomes& expected);

}  // namespace minispot::jtreg
