// What became of one test in one mode.
#pragma once

#include <span>
#include <string>

namespace minispot::jtreg {

struct Result {
  enum class Status : uint8_t { Passed, Failed, Skipped, FailsOnReference, SlowOnReference };

  std::string test{};
  std::string mode{};
  Status status = Status::Passed;
  std::string message{};  // Why it failed or was skipped, or a warning. Its first line can stand alone.
  double seconds = 0;
};

size_t count_results(std::span<const Result> results, Result::Status status);

// "3 passed, 0 failed", and how many were skipped or set apart if any were.
std::string summary_of(std::span<const Result> results);

std::string junit_xml(std::span<const Result> results);

}  // namespace minispot::jtreg
