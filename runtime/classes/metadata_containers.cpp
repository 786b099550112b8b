#include "runtime/classes/metadata_containers.h"

#include <algorithm>
#include <bit>
#include <limits>

#include "base/image_data.h"
#include "runtime/classes/metadata_arena.h"

namespace minispot {
namespace {

struct FreeBlock {
  FreeBlock* next;
};

std::mutex free_lists_lock;
IN_IMAGE MetadataArena table_memory;
// Block sizes are powers of two, and the exponent is the index.
IN_IMAGE FreeBlock* free_lists[std::numeric_limits<uint32_t>::digits] = {};

size_t block_size_for(size_t size) { return std::bit_ceil(std::max(size, sizeof(FreeBlock))); }
FreeBlock*& free_list_for(size_t size) { return free_lists[std::countr_zero(block_size_for(size))]; }

}  // namespace

void* allocate_table_memory(size_t size) {
  const std::lock_guard guard(free_lists_lock);
  FreeBlock*& first = free_list_for(size);
  return first != nullptr ? std::exchange(first, first->next) : table_memory.allocate(block_size_for(size));
}

void free_table_memory(void* block, size_t size) {
  const std::lock_guard guard(free_lists_lock);
  FreeBlock*& first = free_list_for(size);
  first = new (block) FreeBlock{first};
}

}  // namespace minispot
