// The copies against the C library's, at every size and alignment where they change their method.
#include "heap/element_copy.h"

#include <doctest/doctest.h>

#include <algorithm>
#include <cstring>
#include <random>
#include <vector>

#include "base/flags.h"

namespace minispot {
namespace {

constexpr size_t kMargin = 200;

std::vector<size_t> telling_sizes() {
  std::vector<size_t> sizes;
  for (size_t size = 0; size <= 530; size++) sizes.push_back(size);
  for (size_t size = 4090; size <= 4170; size++) sizes.push_back(size);
  return sizes;
}

std::vector<uint8_t> random_bytes(size_t count) {
  std::mt19937 random(count);
  std::vector<uint8_t> bytes(count);
  std::ranges::generate(bytes, [&] { return static_cast<uint8_t>(random()); });
  return bytes;
}

// Calls `check(bytes, to, from)` with ranges that overlap in both directions, and that do not.
template <typename Check>
void for_each_placement(size_t size, Check check) {
  const std::vector<uint8_t> bytes = random_bytes(2 * (size + kMargin));
  for (const size_t low : {0, 1, 8, 30, 63}) {
    for (const size_t distance : {size_t{0}, size_t{1}, size_t{4}, size_t{31}, size_t{130}, size, size + 7}) {
      check(bytes, low, low + distance);
      check(bytes, low + distance, low);
    }
  }
}

TEST_CASE("a copy by whole elements gives what memmove gives") {
  const auto given_level = flags.UseAVX;
  SUBCASE("with masks, where the processor has them") {}
  SUBCASE("without masks") { flags.UseAVX = 2; }
  for (const size_t size : telling_sizes()) {
    for_each_placement(size, [&](std::vector<uint8_t> bytes, size_t to, size_t from) {
      std::vector<uint8_t> expected = bytes;
      std::memmove(&expected[to], &expected[from], size);
      copy_whole_elements(&bytes[to], &bytes[from], size);
      REQUIRE_MESSAGE((bytes == expected), size, " bytes from ", from, " to ", to);
    });
  }
  flags.UseAVX = given_level;
}

TEST_CASE("a swapping copy reverses each element") {
  constexpr size_t kSize = 40;
  for (const size_t element : {2, 4, 8}) {
    for_each_placement(kSize, [&](std::vector<uint8_t> bytes, size_t to, size_t from) {
      std::vector<uint8_t> expected = bytes;
      std::memmove(&expected[to], &expected[from], kSize);
      for (size_t at = to; at < to + kSize; at += element) std::reverse(&expected[at], &expected[at + element]);
      copy_swapped_elements(&bytes[to], &bytes[from], kSize, element);
      REQUIRE_MESSAGE((bytes == expected), element, " bytes each from ", from, " to ", to);
    });
  }
}

TEST_CASE("a fill by whole elements gives what memset gives") {
  for (const size_t size : telling_sizes()) {
    for_each_placement(size, [&](std::vector<uint8_t> bytes, size_t to, size_t value) {
      std::vector<uint8_t> expected = bytes;
      std::memset(&expected[to], static_cast<uint8_t>(value), size);
      fill_whole_elements(&bytes[to], static_cast<uint8_t>(value), size);
      REQUIRE_MESSAGE((bytes == expected), size, " bytes at ", to);
    });
  }
}

}  // namespace
}  // namespace minispot
