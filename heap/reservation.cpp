#include "heap/reservation.h"

#include <sys/mman.h>

#include "base/address_space.h"

namespace minispot {

void* reserve_memory(size_t bytes) {
  void* start = mmap(nullptr, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  if (start == MAP_FAILED) report_refused_memory();
  return start;
}

void release_memory(void* start, size_t bytes) { munmap(start, bytes); }

// A short program stays within the first of them, and so does not pay for whole huge pages.
void prefer_huge_pages(void* start, size_t bytes) {
  constexpr size_t kBytesInSmallPages = 4 * kMiB;
  if (bytes <= kBytesInSmallPages) return;
  madvise(static_cast<char*>(start) + kBytesInSmallPages, bytes - kBytesInSmallPages, MADV_HUGEPAGE);
}

void discard_memory(void* start, size_t bytes) {
  const auto address = reinterpret_cast<uintptr_t>(start);
  const uintptr_t first = align_down(address, kPageSize);
  discard_pages({first, align_up(address + bytes, kPageSize) - first});
}

}  // namespace minispot
