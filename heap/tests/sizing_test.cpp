#include "heap/sizing.h"

#include <doctest/doctest.h>

using namespace minispot;
using namespace std::chrono_literals;

namespace {

constexpr HeapSizes kSizes{.limit = 4 * kGiB};

// Each takes a millisecond for each megabyte that survives.
void collect_often(Sizing& sizing, int times, std::chrono::duration<double> mutator_time, auto survivors_of) {
  for (int i = 0; i < times; i++) {
    const size_t survivors = survivors_of(sizing.eden_size());
    const std::chrono::duration<double> pause = 1.0ms * survivors / kMiB;
    sizing.after_young_collection({pause, pause + mutator_time}, {sizing.eden_size(), survivors, 0, 0});
  }
}

}  // namespace

TEST_CASE("eden stays small while pauses are cheap, grows while they are not, and shrinks again") {
  Sizing sizing(kSizes);
  const size_t first = sizing.eden_size();
  collect_often(sizing, 1000, 5ms, [](size_t) { return 10 * kKiB; });
  CHECK(sizing.eden_size() == first);
  collect_often(sizing, 1000, 15ms, [](size_t) { return kMiB; });
  CHECK(sizing.eden_size() == 128 * kMiB);
  collect_often(sizing, 1000, 5ms, [](size_t) { return kMiB; });
  CHECK(sizing.eden_size() == kGiB);
  collect_often(sizing, 1000, 100ms, [](size_t) { return 10 * kKiB; });
  CHECK(sizing.eden_size() == first);
}

TEST_CASE("data that is being built is promoted at once, and eden grows slowly for it") {
  Sizing sizing(kSizes);
  collect_often(sizing, 8, 1ms, [](size_t eden) { return eden; });
  CHECK(sizing.young_plan().tenuring_age == 0);
  CHECK(sizing.eden_size() <= 16 * kMiB);
}

TEST_CASE("objects age only while they die in the survivor space") {
  Sizing sizing(kSizes);
  sizing.after_young_collection({1ms, 1s}, {4 * kMiB, kMiB, kMiB, kMiB});
  CHECK(sizing.young_plan().tenuring_age == 1);
  sizing.after_young_collection({1ms, 1s}, {4 * kMiB, kMiB, kMiB, kKiB});
  CHECK(sizing.young_plan().tenuring_age > 1);
}

TEST_CASE("eden makes room for large arrays that fill the old space with garbage") {
  Sizing sizing(kSizes);
  sizing.make_room_for_large(3 * kMiB, kMiB);
  CHECK(sizing.eden_size() >= 12 * kMiB);
}

TEST_CASE("-Xmn fixes eden's size") {
  Sizing sizing({.limit = kGiB, .young = 10 * kMiB});
  collect_often(sizing, 100, 1ms, [](size_t) { return kMiB; });
  CHECK(sizing.eden_size() == 8 * kMiB);
}
