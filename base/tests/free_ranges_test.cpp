#include "base/free_ranges.h"

#include <doctest/doctest.h>

#include <algorithm>
#include <random>
#include <vector>

using namespace minispot;

TEST_CASE("free ranges give the smallest hole that fits") {
  FreeRanges holes;
  holes.add({100, 30});
  holes.add({200, 10});
  CHECK(holes.take(31) == std::nullopt);
  CHECK(holes.take(8) == 200);
  CHECK(holes.take(8) == 100);
  CHECK(holes.largest() == 22);
}

TEST_CASE("free ranges merge again, in whatever order they come back") {
  constexpr AddressRange kWhole{4096, 1'000'000};
  std::mt19937 random(1);
  FreeRanges holes;
  holes.add(kWhole);
  std::vector<AddressRange> taken;
  for (int step = 0; step < 5000; step++) {
    const size_t size = 1 + random() % 100;
    taken.push_back({holes.take(size).value(), size});
    if (random() % 3 != 0) continue;
    std::swap(taken[random() % taken.size()], taken.back());
    holes.add(taken.back());
    taken.pop_back();
  }
  std::ranges::sort(taken, {}, &AddressRange::start);
  const auto overlap = [](AddressRange first, AddressRange second) { return first.end() > second.start; };
  CHECK(std::ranges::adjacent_find(taken, overlap) == taken.end());

  std::ranges::shuffle(taken, random);
  for (const AddressRange range : taken) holes.add(range);
  CHECK(holes.take(kWhole.size) == kWhole.start);
}
