#include "runtime/threads/stack_region.h"

#include <array>
#include <atomic>
#include <unordered_set>
#include <vector>

#include "heap/object_fields.h"

namespace minispot {
namespace {

constexpr size_t kRegionSize = 1 * kMiB;

std::array<std::atomic<bool>, StackRegion::kRange.size / kRegionSize> is_taken;

}  // namespace

void StackRegion::claim(uintptr_t stack_base) {
  static const bool is_mapped = map_fixed(kRange);
  for (size_t i = 0; is_mapped && i < is_taken.size(); i++) {
    if (is_taken[i].exchange(true)) continue;
    memory = {kRange.start + i * kRegionSize, kRegionSize};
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
