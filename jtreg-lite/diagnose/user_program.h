// The program that `compare` and `bisect` are given, with the reference's result for it.
#pragma once

#include "jtreg-lite/options.h"

namespace minispot::jtreg {

class UserProgram {
 public:
  // Takes a jar or a source file. A file with a jtreg header and no arguments runs as that says.
  explicit UserProgram(const Options& options);

  const Program& program() const { return program_; }
  const Outcomes& expected() const { return expected_; }

  // Whether the reference gives the same result a second time.
  bool is_repeatable() const;

 private:
  void read_input();

  const Options& options_;
  ScratchFolder scratch_;
  Program program_;
  Outcomes expected_;
};

double total_seconds(const Outcomes& outcomes);

}  // namespace minispot::jtreg
