// Lists of tests not to run, in jtreg's form. A line is `PATH[#ID] [BUGS [PLATFORMS]]`, and its path, which may be a
// folder's, starts at the root of the tree.
#pragma once

#include <map>

#include "jtreg-lite/suite/test.h"

namespace minispot::jtreg {

class ProblemList {
 public:
  explicit ProblemList(const Words& files);

  // The name of a list that has the test, and what it gives as the bugs.
  std::optional<std::string> reason_to_exclude(const Test& test) const;

 private:
  std::map<std::string, std::string> reasons_;
};

}  // namespace minispot::jtreg
