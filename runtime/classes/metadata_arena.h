// Memory for metadata: zeroed, below 1 GiB, and freed all at once with the loader that owns it.
#pragma once

#include <cstddef>
#include <memory>
#include <mutex>
#include <span>
#include <string_view>
#include <utility>

namespace minispot {

// Thread-safe, and never reaches a safepoint. Destructors never run.
class MetadataArena {
 public:
  // Aligned to 8 bytes.
  void* allocate(size_t size);

  template <typename T, typename... Args>
  T* make(Args&&... arguments) {
    return new (allocate(sizeof(T))) T(std::forward<Args>(arguments)...);
  }
  // The elements are all zero bits. Their pages are not touched.
  template <typename T>
  std::span<T> make_array(size_t count) {
    return {static_cast<T*>(allocate(count * sizeof(T))), count};
  }
  template <typename T>
  std::span<T> copy(std::span<const T> source) {
    std::span<T> result = make_array<T>(source.size());
    std::uninitialized_copy(source.begin(), source.end(), result.begin());
    return result;
  }
  // The copy is followed by a NUL.
  std::string_view copy(std::string_view text);

  // Hands every chunk back for other arenas to use.
  void release();
  // Bytes that all arenas hold.
  static size_t total_bytes();
  // How much of kMetadataRange they have ever held, from its start.
  static size_t extent();

 private:
  struct Chunk;
  void add_chunk(size_t at_least);

  std::mutex lock_;
  Chunk* last_ = nullptr;
  std::byte* top_ = nullptr;
  std::byte* end_ = nullptr;
};

}  // namespace minispot
