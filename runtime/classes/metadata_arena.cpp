#include "runtime/classes/metadata_arena.h"

#include <algorithm>
#include <cstring>
#include <map>

#include "base/address_space.h"
#include "base/check.h"
#include "base/image_data.h"

namespace minispot {
namespace {

IN_IMAGE uintptr_t pool_top = kMetadataRange.start;
IN_IMAGE std::atomic<size_t> bytes_in_use = 0;

// Deals out the metadata range in whole pages, all zero.
class PagePool {
 public:
  uintptr_t take(size_t size) {
    const std::lock_guard guard(lock_);
    bytes_in_use += size;
    const auto fit = free_by_size_.lower_bound(size);
    if (fit == free_by_size_.end()) return take_fresh(size);
    const auto [found_size, start] = *fit;
    free_by_size_.erase(fit);
    if (found_size > size) free_by_size_.emplace(found_size - size, start + size);
    return start;
  }

  void give_back(AddressRange pages) {
    discard_pages(pages);
    const std::lock_guard guard(lock_);
    bytes_in_use -= pages.size;
    free_by_size_.emplace(pages.size, pages.start);
  }

 private:
  static uintptr_t take_fresh(size_t size) {
    if (pool_top == kMetadataRange.start && !map_fixed(kMetadataRange)) fatal("cannot map the memory for classes");
    if (size > kMetadataRange.end() - pool_top)
      fatal("out of memory for classes: the limit is {} MB", kMetadataRange.size / kMiB);
    return std::exchange(pool_top, pool_top + size);
  }

  std::mutex lock_;
  std::multimap<size_t, uintptr_t> free_by_size_;
};

PagePool page_pool;

}  // namespace

struct MetadataArena::Chunk {
  Chunk* previous;
  size_t size;
};

void* MetadataArena::allocate(size_t size) {
  size = align_up(size, alignof(void*));
  const std::lock_guard guard(lock_);
  if (size > static_cast<size_t>(end_ - top_)) add_chunk(size);
  return std::exchange(top_, top_ + size);
}

void MetadataArena::add_chunk(size_t at_least) {
  // Most loaders hold one small class, and a few hold thousands.
  constexpr size_t kLargestStep = 256 * kKiB;
  const size_t step = last_ == nullptr ? kPageSize : std::min(2 * last_->size, kLargestStep);
  const size_t size = align_up(std::max(step, sizeof(Chunk) + at_least), kPageSize);
  auto* memory = reinterpret_cast<std::byte*>(page_pool.take(size));
  last_ = new (memory) Chunk{last_, size};
  top_ = memory + sizeof(Chunk);
  end_ = memory + size;
}

std::string_view MetadataArena::copy(std::string_view text) {
  auto* characters = static_cast<char*>(allocate(text.size() + 1));
  text.copy(characters, text.size());
  return {characters, text.size()};
}

void MetadataArena::release() {
  for (Chunk* chunk = last_; chunk != nullptr;) {
    const AddressRange pages{reinterpret_cast<uintptr_t>(chunk), chunk->size};
    chunk = chunk->previous;
    page_pool.give_back(pages);
  }
}

size_t MetadataArena::total_bytes() { return bytes_in_use; }

size_t MetadataArena::extent() { return pool_top - kMetadataRange.start; }

}  // namespace minispot
