// Makes random programs from the grammar, and test files from programs.
#pragma once

#include <span>

#include "jtreg-lite/fuzz/code.h"
#include "jtreg-lite/fuzz/grammar.h"

namespace minispot::jtreg {

struct FuzzProgram {
  uint64_t number = 0;
  Code code{};  // The members of its class.
};

// The same grammar and number always gives the same program.
FuzzProgram generate_program(const Grammar& grammar, uint64_t number);

// A class called `name`: the harness with these programs. Its main prints a line for each, starting with its number.
Code assemble(const std::string& name, std::span<const FuzzProgram> programs, int release);

}  // namespace minispot::jtreg
