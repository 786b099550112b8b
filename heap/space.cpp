#include "heap/space.h"

#include <algorithm>

#include "base/check.h"
#include "heap/object_fields.h"
#include "heap/page_toucher.h"
#include "heap/reservation.h"

namespace minispot {
namespace {

constexpr size_t kFewestBytesTouchedAhead = 2 * kMiB;

}  // namespace

Space::Space(AddressRange range) : range_(range), top_(range.start), untouched_(range.start), expected_(range.start) {
  prefer_huge_pages(reinterpret_cast<void*>(range.start), range.size);
}

size_t Space::stale_bytes_of(AddressRange allocated) const {
  return allocated.start >= untouched_ ? 0 : std::min(allocated.size, untouched_ - allocated.start);
}

void Space::for_each_object(FunctionRef<void(Object*)> visit) const {
  for (uintptr_t address = start(); address < top();) {
    Object* object = object_at(address);
    const bool is_unused = object->shape() == nullptr;
    if (!is_unused) visit(object);
    address += is_unused ? kObjectAlignment : object->size();
  }
}

void Space::set_top(uintptr_t top) {
  ASSERT(top >= start() && top <= range_.end());
  untouched_ = std::max({untouched_, this->top(), top});
  top_.store(top, std::memory_order_relaxed);
}

void Space::expect(size_t bytes) {
  const uintptr_t first = align_up(std::max({top(), untouched_, expected_}), kPageSize);
  const uintptr_t end = start() + align_down(std::min(bytes, range_.size), kPageSize);
  if (end < first + kFewestBytesTouchedAhead) return;
  touch_soon({first, end - first});
  expected_ = end;
}

void Space::trim_to(size_t bytes) {
  const uintptr_t first_unwanted = align_up(std::max(top(), start() + bytes), kPageSize);
  const uintptr_t end = align_up(std::max(untouched_, expected_), kPageSize);
  if (first_unwanted >= end) return;
  if (expected_ > first_unwanted) stop_touching();
  discard_pages({first_unwanted, end - first_unwanted});
  untouched_ = std::min(untouched_, first_unwanted);
  expected_ = std::min(expected_, first_unwanted);
}

}  // namespace minispot
