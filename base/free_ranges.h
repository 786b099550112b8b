// The holes in a range of addresses. Neighbours are merged, so no two touch. Each operation takes logarithmic time.
#pragma once

#include <cstdlib>
#include <map>
#include <new>
#include <optional>
#include <set>

#include "base/address_space.h"

namespace minispot {

class FreeRanges {
 public:
  // The start of the smallest hole that has `size` bytes, and of the lowest among equals.
  std::optional<uintptr_t> take(size_t size);
  // Returns the hole that `range` is now part of. If there is no memory to note a new hole, it is lost.
  AddressRange add(AddressRange range) noexcept;
  // `hole` is what `add` has just returned.
  void remove(AddressRange hole);
  size_t largest() const { return by_size_.empty() ? 0 : by_size_.rbegin()->first; }

 private:
  // Unlike `new`, it fails with no effect on the thread: memory is often freed because something else has just failed.
  template <typename T>
  struct Malloc {
    using value_type = T;

    Malloc() = default;
    template <typename Other>
    Malloc(const Malloc<Other>& /*other*/) {}

    T* allocate(size_t count) {
      if (void* block = std::malloc(count * sizeof(T))) return static_cast<T*>(block);
      throw std::bad_alloc();
    }
    void deallocate(T* block, size_t /*count*/) { std::free(block); }
    bool operator==(const Malloc&) const = default;
  };
  using SizeAndStart = std::pair<size_t, uintptr_t>;

  void note(AddressRange hole) noexcept;

  std::map<uintptr_t, size_t, std::less<>, Malloc<std::pair<const uintptr_t, size_t>>> by_start_;
  std::set<SizeAndStart, std::less<>, Malloc<SizeAndStart>> by_size_;
};

}  // namespace minispot
