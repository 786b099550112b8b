#include "runtime/threads/stack_region.h"

#include <array>
#include <atomic>
#include <unordered_set>
#include <vector>

#include "heap/object_fields.h"

namespace minispot {
namespace {

constexpr size_t kRegionSize = 1 * kMiB;

constexpr size_t kRegionCount = StackRegion::kRange.size / kRegionSize;

std::array<std::atomic<bool>, kRegionCount> is_taken;
std::array<bool, kRegionCount> is_mapped;

}  // namespace

void StackRegion::claim(uintptr_t stack_base) {
  for (size_t i = 0; i < kRegionCount; i++) {
    if (is_taken[i].exchange(true)) continue;
    const AddressRange region{kRange.start + i * kRegionSize, kRegionSize};
    is_mapped[i] = is_mapped[i] || map_fixed(region);
    if (!is_mapped[i]) {
      is_taken[i] = false;
      return;
    }
    memory = region;
    bias = (memory.end() >> kRefShift) - stack_base;
    frame_limit = stack_base - (kRegionSize >> kRefShift) + kMaxFrameWords;
    return;
  }
}

void StackRegion::release() {
  if (memory.size == 0) return;
  discard_pages(memory);
  is_taken[(memory.start - kRange.start) / kRegionSize] = false;
  *this = {};
}

void visit_through_stack_region(FunctionRef<void(RefVisitor)> visit_roots, RefVisitor visitor) {
  std::unordered_set<Ref> seen;
  std::vector<const Object*> pending;
  const auto visit = [&](Ref& slot) {
    if (!StackRegion::holds(slot)) return visitor(slot);
    if (seen.insert(slot).second) pending.push_back(decode(slot));
  };
  visit_roots(visit);
  while (!pending.empty()) {
    const Object* object = pending.back();
    pending.pop_back();
    for_each_reference(object, *object->shape(), visit);
  }
}

}  // namespace minispot
