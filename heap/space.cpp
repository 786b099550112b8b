#include "heap/space.h"

#include <sys/mman.h>

#include <algorithm>
#include <cstring>

#include "base/check.h"

namespace minispot {
namespace {

// A short program stays within these, and so does not pay for whole huge pages.
constexpr size_t kBytesInSmallPages = 4 * kMiB;

}  // namespace

Space::Space(AddressRange range) : range_(range), top_(range.start), untouched_(range.start) {
  if (range.size <= kBytesInSmallPages) return;
  madvise(reinterpret_cast<void*>(range.start + kBytesInSmallPages), range.size - kBytesInSmallPages, MADV_HUGEPAGE);
}

void Space::zero(AddressRange allocated) const {
  if (allocated.start >= untouched_) return;
  std::memset(reinterpret_cast<void*>(allocated.start), 0, std::min(allocated.size, untouched_ - allocated.start));
}

void Space::set_top(uintptr_t top) {
  ASSERT(top >= start() && top <= range_.end());
  untouched_ = std::max({untouched_, this->top(), top});
  top_.store(top, std::memory_order_relaxed);
}

void Space::trim_to(size_t bytes) {
  const uintptr_t first_unwanted = align_up(std::max(top(), start() + bytes), kPageSize);
  if (first_unwanted >= untouched_) return;
  discard_pages({first_unwanted, align_up(untouched_, kPageSize) - first_unwanted});
  untouched_ = first_unwanted;
}

}  // namespace minispot
