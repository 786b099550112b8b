// Standard containers whose memory is metadata, for the VM's own tables that a boot image has to hold.
#pragma once

#include <cstddef>
#include <functional>
#include <new>
#include <unordered_map>
#include <vector>

namespace minispot {

// Thread-safe. Freed blocks are used again, and never go back to the system.
void* allocate_table_memory(size_t size);
void free_table_memory(void* block, size_t size);

template <typename T>
struct MetadataAllocator {
  using value_type = T;

  MetadataAllocator() = default;
  template <typename Other>
  MetadataAllocator(const MetadataAllocator<Other>& /*other*/) {}

  T* allocate(size_t count) { return static_cast<T*>(allocate_table_memory(count * sizeof(T))); }
  void deallocate(T* block, size_t count) { free_table_memory(block, count * sizeof(T)); }
  bool operator==(const MetadataAllocator&) const = default;
};

template <typename T>
using MetadataVector = std::vector<T, MetadataAllocator<T>>;
template <typename Key, typename Value>
using MetadataMap =
    std::unordered_map<Key, Value, std::hash<Key>, std::equal_to<>, MetadataAllocator<std::pair<const Key, Value>>>;

// A global that is made in metadata on first use, and never destroyed. Its first users must exclude each other.
template <typename T>
class InMetadata {
 public:
  T& operator*() {
    if (value_ == nullptr) value_ = new (allocate_table_memory(sizeof(T))) T();
    return *value_;
  }
  T* operator->() { return &**this; }

 private:
  T* value_ = nullptr;
};

}  // namespace minispot
