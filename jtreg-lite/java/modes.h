// The ways to run the VM under test.
#pragma once

#include "jtreg-lite/support/text.h"

namespace minispot::jtreg {

struct Mode {
  static constexpr std::string_view kDefault = "default";

  std::string name;
  Words flags;
  Words groups;
  double timeout_factor = 1;
};

// From a list such as "main,xcomp", of modes and groups.
std::vector<Mode> select_modes(std::string_view names);
bool is_list_of_modes(std::string_view text);

std::string describe_modes();

}  // namespace minispot::jtreg
