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
// The young spaces and the young collection's stack take this many times the addresses of the spaces.
constexpr size_t kMappedForYoung = 3;
constexpr size_t kFewestYoungAddresses = kMappedForYoung * 8 * kMiB;
constexpr size_t kSmallestOldGrowth = 32 * kMiB;

constexpr double kShareThatShrinksEden = 0.002;

constexpr double kLeastShareAvoidable = 0.1;
constexpr double kSecondsToTouchMiB = 0.0003;
constexpr std::chrono::seconds kMemory{2};  // Older pauses fade.

// To copy in a young collection. A card is a quarter of its size in work.
constexpr size_t kLeastBytesForThread = 1 * kMiB;
// Of the old space, much of which is dead or stays where it is.
constexpr double kBytesCompactedInSecond = 5.0 * kGiB;
// Pauses vary, and marking may need a part.
constexpr double kShareOfGoalAimedAt = 0.85;
// The price of new pages can triple from one pause to the next.
constexpr double kShareOfGoalWhileGrowing = 0.55;
// The part of a pause beyond these goes to the roots, and a smaller eden would not shorten it.
constexpr Seconds kMostTimeToCopyByte = std::chrono::nanoseconds(3);
constexpr Seconds kMostTimeToScanCard = std::chrono::nanoseconds(400);

// The share of the time that collections may take before eden grows. The more memory it holds, the more they may.
double share_tolerated(size_t eden_size) {
  if (eden_size < kLargeEdenSize / 8) return 0.02;
  return eden_size < kLargeEdenSize ? 0.04 : 0.08;
}

double ratio(size_t part, size_t whole) {
  return whole == 0 ? 1 : static_cast<double>(part) / static_cast<double>(whole);
}

// The old space, the marker's stack and the smaller tables.
constexpr size_t mapped_besides_young(size_t limit) { return 2 * limit + limit / 8 + kRootSlotRange.size; }

SpaceLimits limits_for(const HeapSizes& sizes) {
  // Most of what the system leaves stays for threads and native code.
  const size_t spare = sizes.mappable - std::min(sizes.mappable, mapped_besides_young(sizes.limit));
  const size_t for_young = std::max(spare / 4, kFewestYoungAddresses) / kMappedForYoung;
  const size_t addresses_left = align_down(std::min(Heap::kCollectedRange.size - sizes.limit, for_young), 8 * kMiB);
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
      pause_goal_(sizes.pause_goal),
      is_eden_fixed_(sizes.young != 0),
      wanted_eden_(smallest_eden_),
      room_for_eden_(limits_.eden),
      eden_for_goal_(limits_.eden),
      tenuring_age_(kLongTenuringAge) {
  size_old_space();
}

YoungCollectionPlan Sizing::young_plan() const {
  return {survivor_size_for(eden_size()), tenuring_age_, old_extent_ < limits_.heap - limits_.heap / 8};
}

bool Sizing::is_quick_to_compact(size_t old_bytes) const {
  return static_cast<double>(old_bytes) <= pause_goal_.count() * kBytesCompactedInSecond;
}

// Useless gaps bring a marking forward only if the top would come near the limit otherwise.
size_t Sizing::due_size(size_t useless_gap_bytes) const {
  if (useless_gap_bytes == 0) return due_size_;
  const size_t live_bytes = std::min(live_bytes_.value_or(0), due_size_);
  const size_t unfilled = std::min(limits_.heap / 12 + useless_gap_bytes + growth_in_marking_, limits_.heap);
  return std::clamp(limits_.heap - unfilled, live_bytes + (due_size_ - live_bytes) / 4, due_size_);
}

MarkingPace Sizing::marking_pace(OldFill fill) const {
  const size_t room = most_for_old_space() - std::min(fill.occupied, most_for_old_space());
  // The top seldom comes down again, so some room stays above it.
  const size_t room_at_top = (limits_.heap - std::min(fill.extent, limits_.heap)) / 4 * 3;
  const size_t runway = std::min(room, std::max(fill.occupied / 2, 8 * eden_size()));
  return {fill, runway, {room, room_at_top}, live_bytes_.value_or(fill.occupied)};
}

// Eden leaves as much again to the survivor spaces, and as much to what it promotes.
void Sizing::fit_eden_beside(size_t old_extent) {
  constexpr size_t kEdensInFullHeap = 64;
  old_extent_ = old_extent;
  const size_t left = limits_.heap - old_extent;
  const size_t room = is_eden_fixed_ ? left - std::min(left, 2 * limits_.survivor) : left / 3;
  room_for_eden_ = align_down(std::max({room, limits_.heap / kEdensInFullHeap, kSmallestYoungSize}), kPageSize);
}

void Sizing::after_young_collection(PauseTimes times, const Survival& survival) {
  review_tenuring(survival);
  const size_t work = survival.from_eden + survival.from_survivor_space + survival.cards_scanned * kCardSize / 4;
  threads_worth_waking_ = std::max<size_t>(work / kLeastBytesForThread, 1);
  // Data that lives on is copied whatever eden's size. The last survivors show how much of it there is.
  const double lasting = survival.in_survivor_space != 0
                             ? ratio(survival.from_survivor_space, survival.in_survivor_space)
                             : ratio(survival.from_eden, survival.in_eden);
  const double share_avoidable = std::max(1 - lasting, kLeastShareAvoidable);
  avoidable_seconds_ += times.pause.count() * share_avoidable;
  doubtful_seconds_ += times.pause.count() * (1 - share_avoidable);
  review_goal(times.pause, survival);
  review_eden(times);
}

void Sizing::after_major_collection(PauseTimes times, size_t old_bytes_before, size_t live_bytes) {
  live_bytes_ = live_bytes;
  size_old_space();
  // What died in the old space might have died in a larger eden.
  const double share_dead = 1 - ratio(std::min(live_bytes, old_bytes_before), old_bytes_before);
  avoidable_seconds_ += (times.pause.count() + doubtful_seconds_) * share_dead;
  doubtful_seconds_ = 0;
  review_eden(times);
}

void Sizing::make_room_for_large(size_t size, size_t live_bytes) {
  live_bytes_ = std::min(live_bytes + size, limits_.heap);
  size_old_space();
  const size_t wanted = std::bit_ceil(4 * size);
  if (wanted <= std::min(kLargeEdenSize, limits_.eden) && wanted <= old_size_ - live_bytes && wanted > wanted_eden_)
    resize_eden(wanted);
}

void Sizing::shrink_eden(size_t live_bytes) { resize_eden(std::min(wanted_eden_ / 2, live_bytes)); }

void Sizing::resize_eden(size_t size) {
  wanted_eden_ = std::max(align_down(std::min(size, limits_.eden), kPageSize), smallest_eden_);
  recent_ = {};
}

// A long pause cuts eden at once, and short ones let it grow back by steps.
void Sizing::review_goal(Seconds pause, const Survival& survival) {
  if (is_quick_to_compact(live_bytes_.value_or(old_extent_ / 2) / 2)) {
    eden_for_goal_ = limits_.eden;
    return;
  }
  const size_t copied = survival.from_eden + survival.from_survivor_space;
  const Seconds for_data = std::min(pause, kMostTimeToCopyByte * copied + kMostTimeToScanCard * survival.cards_scanned);
  const bool is_growing = survival.rise_of_old_top > copied / 2;
  const double aim = (is_growing ? kShareOfGoalWhileGrowing : kShareOfGoalAimedAt) * pause_goal_.count();
  const double fitting = static_cast<double>(survival.in_eden) * aim / std::max(for_data.count(), aim / 1000);
  // A collection that came early says little, unless it was long.
  if (for_data.count() < aim && survival.in_eden < eden_size() / 2) return;
  const size_t size = std::min({static_cast<size_t>(fitting), eden_for_goal_ + eden_for_goal_ / 4, limits_.eden});
  eden_for_goal_ = std::max(align_down(size, kPageSize), smallest_eden_);
  if (wanted_eden_ > 4 * eden_for_goal_) resize_eden(2 * eden_for_goal_);
}

void Sizing::review_eden(PauseTimes times) {
  recent_ = {recent_.pause + times.pause, recent_.interval + times.interval};
  const double share = recent_.pause / recent_.interval;
  const double price = ratio(wanted_eden_, kMiB) * kSecondsToTouchMiB;
  // Savings for the next two steps at most, so that a long run does not make growth free.
  avoidable_seconds_ = std::min(avoidable_seconds_, 3 * price);
  if (share > share_tolerated(wanted_eden_) && avoidable_seconds_ > price &&
      wanted_eden_ < std::min({limits_.eden, room_for_eden_, eden_for_goal_})) {
    avoidable_seconds_ -= price;
    resize_eden(wanted_eden_ * 2);
  } else if (recent_.interval > kMemory && share < kShareThatShrinksEden) {
    resize_eden(wanted_eden_ / 2);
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

// Near the limit, a quarter of the free memory stays with eden.
size_t Sizing::most_for_old_space() const { return limits_.heap - (limits_.heap - live_bytes_.value_or(0)) / 4; }

void Sizing::size_old_space() {
  const size_t live_bytes = live_bytes_.value_or(0);
  const auto size_with_free = [&](int64_t percent) {
    return percent == 100 ? limits_.heap : std::min(live_bytes * 100 / (100 - percent), limits_.heap);
  };
  const size_t usual = std::max(2 * live_bytes, live_bytes + kSmallestOldGrowth);
  const size_t wanted = std::max(std::min(usual, size_with_free(free_ratios_.max)), initial_size_);
  const size_t most = most_for_old_space();
  old_size_ = std::max(std::min(wanted, most), size_with_free(free_ratios_.min));
  const size_t free = most - live_bytes;
  const size_t runway = std::clamp(growth_in_marking_ + growth_in_marking_ / 2, free / 2, free - free / 8);
  due_size_ = is_quick_to_compact(old_size_) ? old_size_ : std::min(old_size_, most - runway);
}

}  // namespace minispot
