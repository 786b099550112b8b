// jtreg-lite's command line.
#pragma once

#include "jtreg-lite/java/modes.h"
#include "jtreg-lite/java/program.h"

namespace minispot::jtreg {

struct Options {
  enum class Task : uint8_t { Test, Compare, Bisect, Fuzz, Help, Version };

  // The VM under test in that mode.
  Vm vm_in(const Mode& mode) const;

  Task task = Task::Test;
  Words operands;  // Paths of tests, or a program and its arguments.

  Vm vm;
  Vm reference{.is_reference = true};
  std::vector<Mode> modes;
  Path cache;
  int jobs = 1;
  Words repeating_command;  // jtreg-lite, with the options that a failure needs to happen again.

  // For tests.
  Words keys;
  Words excluded_keys;
  Words problem_lists;
  int shard = 1;
  int shard_count = 1;
  Path junit;
  bool checks_assertions = true;
  bool refreshes_reference = false;
  double budget = HUGE_VAL;  // The processor time that a tree's test may take on the reference.
  Path kept_folder;
  Path native_folder;

  // For compare and bisect.
  Path input;
  std::string class_path;

  // For fuzz.
  uint64_t seed = 1;
  size_t count = 0;
  size_t most_failures = 0;
  Path output;
  bool prints_programs = false;
};

// `arguments` starts with the program's name.
Options parse_options(const Words& arguments);

std::string usage();

}  // namespace minispot::jtreg
