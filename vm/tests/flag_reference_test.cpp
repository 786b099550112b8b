#include <doctest/doctest.h>

#include <fstream>
#include <sstream>

#include "vm/flag_parser.h"

TEST_CASE("docs/flags.md is current; scripts/update-flag-reference rewrites it") {
  std::ostringstream page;
  page << std::ifstream("docs/flags.md").rdbuf();
  const bool ends_with_the_table = page.str().ends_with(minispot::describe_flags());
  CHECK(ends_with_the_table);
}
