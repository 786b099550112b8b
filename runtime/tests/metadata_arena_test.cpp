#include "runtime/classes/metadata_arena.h"

#include <doctest/doctest.h>

#include <algorithm>
#include <array>
#include <random>
#include <vector>

#include "runtime/classes/metadata_pool.h"

using namespace minispot;

TEST_CASE("metadata is zero when it is used again, is disturbed by no release, and all comes back") {
  struct Owner {
    MetadataArena arena;
    std::vector<std::span<uint8_t>> blocks;
  };
  const size_t in_use_before = metadata_in_use();
  const size_t extent_before = metadata_extent();
  std::mt19937 random(1);
  std::array<Owner, 20> owners;
  const auto holds_only = [](std::span<uint8_t> block, size_t value) {
    return static_cast<size_t>(std::ranges::count(block, value)) == block.size();
  };
  const auto release = [&](size_t index) {
    for (const std::span<uint8_t> block : std::exchange(owners[index].blocks, {}))
      REQUIRE(holds_only(block, index + 1));
    owners[index].arena.release();
  };

  for (int step = 0; step < 3000; step++) {
    const size_t index = random() % owners.size();
    const bool is_definition = random() % 2 == 0;
    MetadataArena draft;
    if (is_definition) draft.expect(random() % 20'000);
    const size_t size = 1 + random() % (random() % 8 == 0 ? 30'000 : 300);
    const std::span<uint8_t> block = (is_definition ? draft : owners[index].arena).make_array<uint8_t>(size);
    REQUIRE(holds_only(block, 0));
    std::ranges::fill(block, index + 1);
    owners[index].blocks.push_back(block);
    draft.trim();
    owners[index].arena.adopt(draft);
    if (random() % 10 == 0) release(index);
  }
  for (size_t index = 0; index < owners.size(); index++) release(index);
  CHECK(metadata_in_use() == in_use_before);
  CHECK(metadata_extent() == extent_before);
}
