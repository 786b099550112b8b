#include "heap/sizing.h"

#include <unistd.h>

#include <algorithm>
#include <cstdio>

namespace minispot {
namespace {

constexpr size_t kFirstEdenSize = 4 * kMiB;
constexpr size_t kLargestEdenSize = 256 * kMiB;
constexpr size_t kSmallestYoungSize = 256 * kKiB;
constexpr size_t kSmallestOldGrowth = 32 * kMiB;

constexpr double kShareThatGrowsEden = 0.02;
constexpr double kShareThatShrinksEden = 0.002;

constexpr uint32_t kTenuringAge = 3;
constexpr uint32_t kTenuringAgeWhenCrowded = 1;

// SIZE_MAX if the file is missing or says "max".
size_t read_container_limit(const char* path) {
  FILE* file = std::fopen(path, "re");
  if (file == nullptr) return SIZE_MAX;
  size_t limit = 0;
  const bool is_number = std::fscanf(file, "%zu", &limit) == 1;
  std::fclose(file);
  return is_number ? limit : SIZE_MAX;
}

SpaceLimits limits_for(const HeapSizes& sizes) {
  if (sizes.young == 0) {
    const size_t eden = align_down(std::min(sizes.limit / 3, kLargestEdenSize), kPageSize);
    return {sizes.limit, eden, eden / 2};
  }
  // HotSpot's proportions, 8:1:1.
  const size_t young = std::max(std::min(sizes.young, sizes.limit), kSmallestYoungSize);
  const size_t survivor = align_down(young / 10, kPageSize);
  return {sizes.limit, align_down(young - 2 * survivor, kPageSize), survivor};
}

}  // namespace

size_t available_memory() {
  const auto physical = static_cast<size_t>(sysconf(_SC_PHYS_PAGES)) * kPageSize;
  return std::min({physical, read_container_limit("/sys/fs/cgroup/memory.max"),
                   read_container_limit("/sys/fs/cgroup/memory/memory.limit_in_bytes")});
}

Sizing::Sizing(const HeapSizes& sizes)
    : limits_(limits_for(sizes)),
      initial_size_(sizes.initial),
      smallest_eden_(sizes.young != 0 ? limits_.eden : std::min(kFirstEdenSize, limits_.eden)),
      eden_size_(smallest_eden_) {
  after_full_collection(0);
}

size_t Sizing::survivor_size() const { return std::min(eden_size_ / 2, limits_.survivor); }

YoungCollectionPlan Sizing::young_plan() const {
  return {survivor_size(), survivors_are_crowded_ ? kTenuringAgeWhenCrowded : kTenuringAge};
}

void Sizing::after_young_collection(int64_t pause, int64_t interval, size_t survivor_bytes) {
  const double share = static_cast<double>(pause) / static_cast<double>(std::max<int64_t>(interval, 1));
  pause_share_ = (pause_share_ + share) / 2;
  if (std::min(share, pause_share_) > kShareThatGrowsEden) {
    eden_size_ = std::min(eden_size_ * 2, limits_.eden);
    pause_share_ /= 2;
  } else if (pause_share_ < kShareThatShrinksEden) {
    eden_size_ = std::max(align_down(eden_size_ / 2, kPageSize), smallest_eden_);
    pause_share_ *= 2;
  }
  survivors_are_crowded_ = survivor_bytes > survivor_size() / 2;
}

void Sizing::after_full_collection(size_t live_bytes) {
  const size_t wanted = std::max({2 * live_bytes, live_bytes + kSmallestOldGrowth, initial_size_});
  // Near the limit, a quarter of the free memory stays with eden.
  const size_t most = limits_.heap - (limits_.heap - live_bytes) / 4;
  old_size_ = std::min(wanted, most);
}

void Sizing::shrink_eden() { eden_size_ = std::max(align_down(eden_size_ / 4, kPageSize), smallest_eden_); }

}  // namespace minispot
