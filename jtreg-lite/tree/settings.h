// What a tree's TEST.ROOT, and the TEST.properties files below it, say about the tests in one folder.
#pragma once

#include "jtreg-lite/support/files.h"
#include "jtreg-lite/support/text.h"

namespace minispot::jtreg {

struct TreeSettings {
  // `folder` is absolute.
  static TreeSettings of(const Path& folder);

  // Each Java file in a group is a test, with or without a header.
  bool is_in_group() const { return !group_root.empty(); }

  Path root{};                        // Empty if there is no TEST.ROOT.
  bool is_for_jtreg = false;          // Whether any of these files sets a property.
  std::vector<Path> library_roots{};  // Where a library that starts with / may be.
  Words libraries{};                  // lib.dirs
  Words library_classes{};            // lib.build
  Words modules{};                    // For a test that has no @modules.
  Path group_root{};                  // The root of the packages, from TestNG.dirs or JUnit.dirs.
  std::string group_action{};         // "testng" or "junit"
  bool is_exclusive = false;          // exclusiveAccess.dirs
};

}  // namespace minispot::jtreg
