#include "runtime/classes/metadata_pool.h"

#include <atomic>
#include <cstring>
#include <mutex>
#include <utility>

#include "base/free_ranges.h"
#include "base/growing_range.h"

namespace minispot {
namespace {

struct MetadataPool {
  bool has_room_at_top(size_t size) { return range.grow_to(top - kMetadataRange.start + size); }

  // Returns the free memory that the chunk is now part of.
  AddressRange put_back(AddressRange chunk) {
    in_use -= chunk.size;
    const AddressRange hole = holes.add(chunk);
    if (hole.end() == top) {
      holes.remove(hole);
      top = hole.start;
    }
    return hole;
  }

  std::mutex lock;
  GrowingRange range{kMetadataRange};
  uintptr_t end_of_image = kMetadataRange.start;
  uintptr_t top = kMetadataRange.start;
  FreeRanges holes;  // below `top`
  std::atomic<size_t> in_use = 0;
};

MetadataPool metadata_pool;

void zero_between(uintptr_t start, uintptr_t end) {
  if (start < end) std::memset(reinterpret_cast<void*>(start), 0, end - start);
}

// Discards those pages of `chunk` that lie wholly in `hole`, and writes zeros over the rest.
void wipe(AddressRange chunk, AddressRange hole) {
  const uintptr_t first = std::max(align_down(chunk.start, kPageSize), align_up(hole.start, kPageSize));
  const uintptr_t end = std::min(align_up(chunk.end(), kPageSize), align_down(hole.end(), kPageSize));
  if (first >= end) return zero_between(chunk.start, chunk.end());
  zero_between(chunk.start, first);
  discard_pages({first, end - first});
  zero_between(end, chunk.end());
}

}  // namespace

bool reserve_metadata_range() { return metadata_pool.range.reserve(); }

AddressRange set_metadata_aside(size_t size) {
  const AddressRange range{metadata_pool.top, align_up(size, kPageSize)};
  metadata_pool.top = metadata_pool.end_of_image = range.end();
  return range;
}

AddressRange take_metadata(size_t size) {
  size = align_up(size, kMetadataGranule);
  const std::lock_guard guard(metadata_pool.lock);
  const std::optional<uintptr_t> in_hole = metadata_pool.holes.take(size);
  if (!in_hole && !metadata_pool.has_room_at_top(size)) report_refused_memory();
  metadata_pool.in_use += size;
  return {in_hole ? *in_hole : std::exchange(metadata_pool.top, metadata_pool.top + size), size};
}

bool can_take_metadata(size_t size) {
  const std::lock_guard guard(metadata_pool.lock);
  return metadata_pool.holes.largest() >= size || metadata_pool.has_room_at_top(size);
}

void return_metadata(AddressRange chunk) {
  const std::lock_guard guard(metadata_pool.lock);
  if (chunk.start >= metadata_pool.end_of_image) wipe(chunk, metadata_pool.put_back(chunk));
}

void return_unused_metadata(AddressRange chunk) {
  const std::lock_guard guard(metadata_pool.lock);
  metadata_pool.put_back(chunk);
}

void count_metadata(ptrdiff_t change) { metadata_pool.in_use += change; }

size_t metadata_in_use() { return metadata_pool.in_use; }

size_t metadata_extent() { return metadata_pool.top - kMetadataRange.start; }

}  // namespace minispot
