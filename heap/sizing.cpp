#include "heap/sizing.h"

#include <algorithm>
#include <bit>

#include "heap/heap.h"
#include "heap/root_group.h"

namespace minispot {
namespace {

constexpr size_t kFirstEdenSize = 4 * kMiB;
constexpr size_t kLargeEdenSize = 128 * kMiB;
constexpr size_t kLargestEdenSize = 1 * kGiB;
constexpr size_t kSmallestYoungSize = 256 * kKiB;
constexpr size_t kFewestYoungAddresses = 8 * kMiB;
constexpr size_t kSmallestOldGrowth = 32 * kMiB;

constexpr double kShareThatShrinksEden = 0.002;

constexpr double kLeastShareAvoidable = 0.1;
constexpr double kSecondsToTouchMiB = 0.0003;
constexpr std::chrono::seconds kMemory{2};  // Older pauses fade.

// The share of the time that collections may take before eden grows. The more memory it holds, the more they may.
double share_tolerated(size_t eden_size) {
  if (eden_size < kLargeEdenSize / 8) return 0.02;
  return eden_size < kLargeEdenSize ? 0.04 : 0.08;
}

double ratio(size_t part, size_t whole) {
  return whole == 0 ? 1 : static_cast<double>(part) / static_cast<double>(whole);
}

// The old space, the collections' stack and their smaller tables.
constexpr size_t mapped_besides_young(size_t limit) { return 2 * limit + limit / 8 + kRootSlotRange.size; }

SpaceLimits limits_for(const HeapSizes& sizes) {
  const size_t mappable = std::max(sizes.mappable, mapped_besides_young(sizes.limit) + kFewestYoungAddresses);
  const size_t addresses_left = align_down(
      std::min(Heap::kCollectedRange.size - sizes.limit, mappable - mapped_besides_young(sizes.limit)), 8 * kMiB);
  if (sizes.young == 0) {
    const size_t eden = align_down(std::min({sizes.limit / 3, kLargestEdenSize, addresses_left / 2}), kPageSize);
    return {sizes.limit, eden, eden / 2};
  }
  // HotSpot's proportions, 8:1:1.
  const size_t young = std::max(std::min({sizes.young, sizes.limit, addresses_left}), kSmallestYoungSize);
  const size_t survivor = align_down(young / 10, kPageSize);
  return {sizes.limit, align_down(young - 2 * survivor, kPageSize), survivor};
}

}  // namespace

size_t largest_limit_within(size_t mappable) {
  constexpr size_t kWorthTrying = 16 * kMiB;
  constexpr size_t kForEachMiB = mapped_besides_young(kMiB) - mapped_besides_young(0) + kMiB / 8;
  const size_t left = mappable - std::min(mappable, mapped_besides_young(0) + kFewestYoungAddresses);
  return std::max(left / kForEachMiB * kMiB, kWorthTrying);
}

Sizing::Sizing(const HeapSizes& sizes)
    : limits_(limits_for(sizes)),
      initial_size_(sizes.initial),
      free_ratios_(sizes.free_ratios),
      smallest_eden_(sizes.young != 0 ? limits_.eden : std::min(kFirstEdenSize, limits_.eden)),
      eden_size_(smallest_eden_),
      tenuring_age_(kLongTenuringAge) {
  size_old_space(0);
}

YoungCollectionPlan Sizing::young_plan() const { return {std::min(eden_size_ / 2, limits_.survivor), tenuring_age_}; }

void Sizing::after_young_collection(PauseTimes times, const Survival& survival) {
  review_tenuring(survival);
  // Data that lives on is copied whatever eden's size. The last survivors show how much of it there is.
  const double lasting = survival.in_survivor_space != 0
                             ? ratio(survival.from_survivor_space, survival.in_survivor_space)
                             : ratio(survival.from_eden, survival.in_eden);
  const double share_avoidable = std::max(1 - lasting, kLeastShareAvoidable);
  avoidable_seconds_ += times.pause.count() * share_avoidable;
  doubtful_seconds_ += times.pause.count() * (1 - share_avoidable);
  review_eden(times);
}

void Sizing::after_full_collection(PauseTimes times, size_t old_bytes_before, size_t live_bytes) {
  size_old_space(live_bytes);
  // What died in the old space might have died in a larger eden.
  const double share_dead = 1 - ratio(std::min(live_bytes, old_bytes_before), old_bytes_before);
  avoidable_seconds_ += (times.pause.count() + doubtful_seconds_) * share_dead;
  doubtful_seconds_ = 0;
  review_eden(times);
}

void Sizing::make_room_for_large(size_t size, size_t live_bytes) {
  size_old_space(live_bytes + size);
  const size_t wanted = std::bit_ceil(4 * size);
  if (wanted <= std::min(kLargeEdenSize, limits_.eden) && wanted <= old_size_ - live_bytes && wanted > eden_size_)
    resize_eden(wanted);
}

void Sizing::shrink_eden(size_t live_bytes) { resize_eden(std::min(eden_size_ / 2, live_bytes)); }

void Sizing::resize_eden(size_t size) {
  eden_size_ = std::max(align_down(std::min(size, limits_.eden), kPageSize), smallest_eden_);
  recent_ = {};
}

void Sizing::review_eden(PauseTimes times) {
  recent_ = {recent_.pause + times.pause, recent_.interval + times.interval};
  const double share = recent_.pause / recent_.interval;
  const double price = ratio(eden_size_, kMiB) * kSecondsToTouchMiB;
  // Savings for the next two steps at most, so that a long run does not make growth free.
  avoidable_seconds_ = std::min(avoidable_seconds_, 3 * price);
  if (share > share_tolerated(eden_size_) && avoidable_seconds_ > price && eden_size_ < limits_.eden) {
    avoidable_seconds_ -= price;
    resize_eden(eden_size_ * 2);
  } else if (recent_.interval > kMemory && share < kShareThatShrinksEden) {
    resize_eden(eden_size_ / 2);
  } else if (recent_.interval > kMemory) {
    recent_ = {recent_.pause / 2, recent_.interval / 2};
  }
}

void Sizing::review_tenuring(const Survival& survival) {
  if (survival.from_eden > survival.in_eden / 2) {
    tenuring_age_ = 0;
  } else {
    tenuring_age_ = survival.from_survivor_space > survival.in_survivor_space / 2 ? 1 : kLongTenuringAge;
  }
}

void Sizing::size_old_space(size_t live_bytes) {
  const auto size_with_free = [&](int64_t percent) {
    return percent == 100 ? limits_.heap : std::min(live_bytes * 100 / (100 - percent), limits_.heap);
  };
  const size_t usual = std::max(2 * live_bytes, live_bytes + kSmallestOldGrowth);
  const size_t wanted = std::max(std::min(usual, size_with_free(free_ratios_.max)), initial_size_);
  // Near the limit, a quarter of the free memory stays with eden.
  const size_t most = limits_.heap - (limits_.heap - live_bytes) / 4;
  old_size_ = std::max(std::min(wanted, most), size_with_free(free_ratios_.min));
}

}  // namespace minispot
