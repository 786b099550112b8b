#include "heap/chosen_sizes.h"

#include <algorithm>

#include "base/flags.h"
#include "base/machine.h"
#include "base/warning.h"

namespace minispot {
namespace {

constexpr size_t kSmallestHeap = 2 * kMiB;
constexpr size_t kLargestHeap = 30 * kGiB;
// Below this the limit goes by MinRAMPercentage.
constexpr size_t kSmallHeap = 96 * kMiB * 13 / 10;

// The older flag, a divisor, counts unless the percentage is set too.
double percentage(double Flags::*percent, int64_t fraction) {
  return fraction != 0 && flags.*percent == Flags().*percent ? 100.0 / static_cast<double>(fraction) : flags.*percent;
}

size_t share_of_memory(double percent) {
  if (percent == 0) return 0;
  static const size_t memory = flags.MaxRAM != 0 ? flags.MaxRAM : available_memory();
  return static_cast<size_t>(std::min(static_cast<double>(memory) * percent / 100, static_cast<double>(kLargestHeap)));
}

size_t limit_for_memory() {
  const size_t if_small = share_of_memory(percentage(&Flags::MinRAMPercentage, flags.MinRAMFraction));
  if (if_small < kSmallHeap) return std::max(if_small, kSmallestHeap);
  return std::max(share_of_memory(percentage(&Flags::MaxRAMPercentage, flags.MaxRAMFraction)), kSmallHeap);
}

// What `ulimit -v` and `ulimit -d` leave after the fixed ranges, the JDK's files and the first threads.
size_t mappable_memory() {
  constexpr size_t kOtherAddresses = 1536 * kMiB;
  constexpr size_t kOtherData = 256 * kMiB;
  const auto left = [](size_t limit, size_t taken) { return limit - std::min(limit, taken); };
  return std::min(left(address_space_limit(), kOtherAddresses), left(data_limit(), kOtherData));
}

}  // namespace

const char* choose_heap_sizes(HeapSizes& sizes) {
  if (std::max({flags.MaxRAMPercentage, flags.MinRAMPercentage, flags.InitialRAMPercentage}) > 100) {
    return "MaxRAMPercentage, MinRAMPercentage and InitialRAMPercentage must be from 0 to 100";
  }
  sizes = {.limit = flags.MaxHeapSize, .initial = flags.InitialHeapSize, .young = flags.NewSize};
  sizes.mappable = mappable_memory();
  sizes.free_ratios = {flags.MinHeapFreeRatio, flags.MaxHeapFreeRatio};
  if (flags.MaxGCPauseMillis < 1) return "MaxGCPauseMillis must be at least 1";
  sizes.pause_goal = std::chrono::milliseconds(flags.MaxGCPauseMillis);
  if (sizes.limit == 0) {
    // Half stays for threads and native code.
    sizes.limit = std::min(limit_for_memory(), largest_limit_within(sizes.mappable / 2));
    sizes.limit = std::max({sizes.limit, sizes.initial, sizes.young});
  }
  if (sizes.limit < kSmallestHeap) return "Too small maximum heap";
  if (sizes.initial > sizes.limit) return "Initial heap size set to a larger value than the maximum heap size";
  if (sizes.limit > kLargestHeap) {
    warn("the heap is limited to {} GB, the most that minispot's references can address", kLargestHeap / kGiB);
    sizes.limit = kLargestHeap;
  }
  if (const size_t most = largest_limit_within(sizes.mappable); sizes.limit > most) {
    warn("the heap is limited to {} MB, to fit `ulimit -v` and `ulimit -d`", most / kMiB);
    sizes.limit = most;
  }
  sizes.limit = align_up(sizes.limit, kMiB);
  if (sizes.initial == 0)
    sizes.initial = share_of_memory(percentage(&Flags::InitialRAMPercentage, flags.InitialRAMFraction));
  sizes.initial = std::min(sizes.initial, sizes.limit);
  return nullptr;
}

}  // namespace minispot
