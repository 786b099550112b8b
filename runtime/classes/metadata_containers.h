// Standard containers for the VM's own tables that an image has to hold. Their memory is metadata only in the process
// that makes the image. In any other, a table that grows moves to the C heap, and gives back what it has outgrown.
#pragma once

#include <cstddef>
#include <functional>
#include <new>
#include <unordered_map>
#include <vector>

namespace minispot {

// Thread-safe.
void* allocate_table_memory(size_t size);
void free_table_memory(void* block);

template <typename T>
struct MetadataAllocator {
  using value_type = T;

  MetadataAllocator() = default;
  template <typename Other>
  MetadataAllocator(const MetadataAllocator<Other>& /*other*/) {}

  T* allocate(size_t count) { return static_cast<T*>(allocate_table_memory(count * sizeof(T))); }
  void deallocate(T* block, size_t /*count*/) { free_table_memory(block); }
  bool operator==(const MetadataAllocator&) const = default;
};

template <typename T>
using MetadataVector = std::vector<T, MetadataAllocator<T>>;
template <typename Key, typename Value>
using MetadataMap =
    std::unordered_map<Key, Value, std::hash<Key>, std::equal_to<>, MetadataAllocator<std::pair<const Key, Value>>>;

// A global that is made in such memory on first use, and never destroyed. Its first users must exclude each other.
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
