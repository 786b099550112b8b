#include "runtime/classes/metadata_arena.h"

#include <algorithm>
#include <cstring>
#include <map>

#include "base/address_space.h"
#include "base/check.h"

namespace minispot {
namespace {

// Deals out the metadata range in whole pages, all zero.
class PagePool {
 public:
  uintptr_t take(size_t size) {
    const std::lock_guard guard(lock_);
    in_use_ += size;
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
    in_use_ -= pages.size;
    free_by_size_.emplace(pages.size, pages.start);
  }

  size_t in_use() const { return in_use_; }

 private:
  uintptr_t take_fresh(size_t size) {
    if (top_ == kMetadataRange.start && !map_fixed(kMetadataRange)) fatal("cannot map the memory for classes");
    if (size > kMetadataRange.end() - top_)
      fatal("out of memory for classes: the limit is {} MB", kMetadataRange.size / kMiB);
    return std::exchange(top_, top_ + size);
  }

  std::mutex lock_;
  uintptr_t top_ = kMetadataRange.start;
  std::atomic<size_t> in_use_ = 0;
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
  // The arena may itself live in its first chunk.
  for (Chunk* chunk = last_; chunk != nullptr;) {
    const AddressRange pages{reinterpret_cast<uintptr_t>(chunk), chunk->size};
    chunk = chunk->previous;
    page_pool.give_back(pages);
  }
}

size_t MetadataArena::total_bytes() { return page_pool.in_use(); }

}  // namespace minispot
