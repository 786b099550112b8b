#include "base/arena.h"

#include <doctest/doctest.h>

#include "base/bit_set.h"

using namespace minispot;

TEST_CASE("arrays of an arena keep their values while it grows") {
  Arena arena;
  std::vector<std::span<size_t>> arrays;
  for (size_t length = 1; length < 50'000; length *= 3) {
    arrays.push_back(arena.make_array<size_t>(length));
    CHECK(arrays.back().back() == 0);
    std::ranges::fill(arrays.back(), length);
  }
  for (std::span<size_t> array : arrays) CHECK(std::ranges::count(array, array.size()) == array.size());
}

TEST_CASE("a union of bit sets says whether it added a member") {
  Arena arena;
  BitSet small(arena, 130);
  BitSet large(arena, 130);
  small.add(64);
  large.add(64);
  large.add(129);
  CHECK_FALSE(large.add_all(small));
  CHECK(small.add_all(large));
  std::vector<size_t> members;
  small.for_each([&](size_t member) { members.push_back(member); });
  CHECK(members == std::vector<size_t>{64, 129});
}
